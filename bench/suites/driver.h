/* What each kind of suite has to provide. Only bench/suites includes this. */
#pragma once

#include "bench/suites/unit.h"
#include "process/process.h"

#define SAMPLED_SECONDS 0.006 /* which give some hundred samples */

typedef enum count_stage {
    COUNT_SAMPLED, /* a short run without Valgrind */
    COUNT_TWICE,   /* one iteration a repetition, and the second counts */
    COUNT_GROWING, /* ever longer loops, until bench/preload ends them; the last word names the
                      benchmark */
} count_stage;

/* How to count a unit's instructions. */
typedef struct count_plan {
    string_list argv;
    bool has_timed_loop; /* Google Benchmark's; when sampled, it writes its JSON to the results
                            file... */
    bool prints_results; /* ...or else to standard output */
} count_plan;

typedef struct suite_driver {
    /* Adds the benchmarks' own names. NULL if a suite is one unit. */
    bool (*list)(const bench_unit *whole, double deadline, string_list *names, failure *error);
    /* Runs one process, whose results go under the benchmarks' own names. It calibrates the unit if
     * that has not been done. */
    unit_outcome (*time)(bench_unit *unit, const effort *how, timings *part, failure *error);
    /* False, with the reason, if the unit cannot be counted. */
    bool (*plan_count)(const bench_unit *unit, const effort *how, count_stage stage,
                       const char *results, count_plan *plan, failure *error);
} suite_driver;

extern const suite_driver google_driver, command_driver, run_driver, spar_driver;

const suite_driver *driver_for(const bench_unit *unit);

/* What a process of a suite's left behind. Start from {0}. */
typedef struct suite_output {
    spar_text printed, errors;
    process_usage usage;
    int exit_code;
    bool drops_printed;
} suite_output;

/* Runs the suite's `prepare`, if it has one. */
unit_outcome suite_prepare(const bench_unit *unit, double deadline, failure *error);

/* After that, in the project's folder and within the suite's timeout. Any exit status is UNIT_DONE.
 */
unit_outcome suite_run(const bench_unit *unit, const string_list *argv, double deadline,
                       suite_output *output, failure *error);

/* Sets the error for a process that had to be stopped, for `deadline` or else for its timeout. */
unit_outcome suite_refuse_stop(const bench_unit *unit, double deadline, failure *error);

/* Sets the error for a process that ended badly, and returns UNIT_FAILED. */
unit_outcome suite_refuse_ending(const suite_output *output, failure *error);
void suite_output_free(suite_output *output);

double suite_timeout(const target *suite);

/* How long a process should spend on timing. */
double effort_seconds(const effort *how);

/* How many repetitions of this length fit into that, from 1 to `most`. */
int repetitions_within(const effort *how, double seconds, int most);

typedef unit_outcome results_user(const char *path, bench_unit *unit, const effort *how,
                                  timings *part, failure *error);

/* Calls `use` with the path of a file that does not exist yet, and then removes it. */
unit_outcome suite_with_results_file(results_user *use, bench_unit *unit, const effort *how,
                                     timings *part, failure *error);
