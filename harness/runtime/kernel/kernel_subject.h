#pragma once

#include "runtime/kernel/test.h"
#include "runtime/subject/subject.h"

/* Gives a subject, whose data is a kernel_test, its methods. */
void kernel_set_methods(subject *tested);
