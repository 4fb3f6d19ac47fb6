/* One execution under a fuzzer, which knows of no way to fail but to die. */
#pragma once

#include "runtime/subject/examiner.h"

/* Examines the bytes as CASE_BYTES or CASE_DRAWS, and aborts at a mismatch. `judge` starts from
 * {0}, and keeps its memory from one execution to the next. */
void execute(examiner *judge, const subject *tested, case_form form, uint64_t memory,
             const uint8_t *bytes, size_t length);
