/* A result as a person reads it, on standard output. */
#pragma once

#include "result/result.h"

/* Each prints the findings, and then a table. */
void verify_print(const run_result *run);
void fuzz_print(const run_result *run);
void bench_print(const run_result *run);

void coverage_print(const run_result *run, const char *out);
void timings_print(const timings *sweep);

void findings_print(const run_result *run);
void notes_print(const run_result *run);

/* What is unchecked, and a last line that sums it up: "ok, but 2 of 40 benchmarks were not timed".
 * It prints nothing if all was checked. */
void unchecked_print(const run_result *run, exit_status status);

/* The same without that line. */
void unchecked_print_reasons(const run_result *run);
