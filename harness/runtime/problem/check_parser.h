#pragma once

#include "runtime/subject/examiner.h"

/* A problem's `examine_bytes`: what must hold of its parser for any bytes at all. It gives the
 * input if they are one and the parser is not at fault, or else NULL. */
const void *check_parser(examiner *self, const char *bytes, size_t length);
