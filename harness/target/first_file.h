/* A first spar.yaml for the current folder. */
#pragma once

#include "base/failure.h"
#include "base/text.h"

/* `entries` counts the suites, kernel entries and fuzz entries in it. */
bool first_file_write(spar_text *text, size_t *entries, failure *error);
