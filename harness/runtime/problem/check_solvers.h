#pragma once

#include "runtime/subject/examiner.h"

/* A problem's `examine`: holds each solver to the expected answers, alone and in batches. */
void check_solvers(examiner *self);
