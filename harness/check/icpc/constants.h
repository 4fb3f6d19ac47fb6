/* The `constants` of a package's problem.yaml. */
#pragma once

#include "base/text.h"
#include "check/icpc/settings.h"

/* Appends `original` with each {{name}} that `constants` defines replaced by its value. */
void constants_fill(const settings *constants, const spar_text *original, spar_text *filled);
