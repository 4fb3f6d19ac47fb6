/* What a C compiler, its assembler and its linker say of the files that they use. */
#pragma once

#include "base/heap.h"

/* Start from {0}. */
typedef struct driver_report {
    string_list include_folders, library_folders; /* in which it looks, even if they do not exist */
    string_list programs;                         /* that it runs, as it names them */
} driver_report;

/* From what gcc -v or clang -v prints on standard error. */
void driver_report_read(driver_report *report, const char *printed);
void driver_report_free(driver_report *report);

/* Adds what may be a path in the output of ld -t -t: a file, or an archive and its member. */
void linker_trace_read(const char *printed, string_list *paths);

/* Adds the names that a source asks about with __has_include. False if a macro gives one. */
bool has_include_read(const char *source, string_list *names);

/* Whether a source has the assembler read a file, which the compiler knows nothing of. */
bool has_assembler_include(const char *source);
