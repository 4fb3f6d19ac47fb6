/* gdb on one case, stopped at its fault. runtime/subject/debugged.h is the other side. */
#pragma once

#include "result/finding.h"

typedef struct debug_order {
    const subject *tested;
    char *const *command;        /* of a program that calls debugged_run, ended by NULL */
    const string_list *settings; /* NAME=VALUE, for that program */
    const char *path;
    case_form form;
    const finding *fault; /* that a replay has just shown; NULL if there was none */
    double time_limit;
    const char *entry; /* the function in which to stop if there is no fault; optional */
} debug_order;

/* gdb takes this process's place, so it returns only if that fails. */
bool debugger_open(const debug_order *order, failure *error);
