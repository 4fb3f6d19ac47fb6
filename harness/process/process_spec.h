/* What a tool is to be run with, and what it used. */
#pragma once

#include "base/text.h"

typedef struct process_usage {
    double seconds;       /* from its start until its end was seen */
    double cpu_seconds;   /* with those of the children that it waited for */
    uint64_t peak_memory; /* the most that it, or one of those children, had resident */
} process_usage;

typedef struct process_spec {
    char *const *argv;        /* argv[0] is looked up on PATH */
    char *const *environment; /* NAME=VALUE settings to add, ended by NULL; optional */
    const char *folder;       /* where it runs; optional */
    /* Where standard output and error go, once it has ended. They may be the same text; where one
     * is NULL, that stream goes to our standard error. Standard input is empty. */
    spar_text *output, *errors;
    const char *scratch; /* a folder to remove if we are killed meanwhile; optional */
    bool drops_output;   /* standard output goes nowhere, whatever `output` is */
    bool interrupts_all; /* SIGINT goes to all that it started, as make needs in order to tidy up */
    process_usage *usage; /* filled in by process_run; optional */
    const char *program;  /* what to run, if that is not argv[0] */
} process_spec;
