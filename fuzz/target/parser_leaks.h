/* Leaks in a spar_problem's `parse`. */
#pragma once

#include "runtime/subject/subject.h"

/* Has each replay of bytes end with one more parse, which must lose no memory. */
void add_leak_check(subject *tested);
