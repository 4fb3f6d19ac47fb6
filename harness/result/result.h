/* What a command has found, timed and left unchecked.
 *
 * Shards, MPI ranks, a night's stages and a project's entries are all parts of one result. They
 * cross between processes by result/result_json.h, and are joined by result_merge. */
#pragma once

#include "bench/stats/timings.h"
#include "result/coverage.h"
#include "result/finding.h"
#include "result/sketch.h"
#include "result/unchecked.h"
#include "runtime/subject/tally.h"

/* What only verify knows of a problem. */
typedef struct verify_totals {
    case_tally checked;
    sketch inputs;
    bool lacks_sketch; /* only a shard's JSON carries it */
} verify_totals;

/* The two ways to fuzz a problem. A harness has only the first. */
typedef enum fuzz_kind {
    FUZZ_PARSER,
    FUZZ_SOLVER,
    FUZZ_KINDS
} fuzz_kind;

const char *fuzz_kind_name(fuzz_kind kind);

typedef struct fuzz_tally {
    uint64_t executions, edges, total_edges;
    double seconds;
    double last_new; /* when any run last found a new edge, in seconds since 1970; 0 for never */
} fuzz_tally;

static inline double fuzz_rate(const fuzz_tally *tally) {
    return tally->seconds > 0 ? (double)tally->executions / tally->seconds : 0;
}

/* For two builds or two targets, whose edges may be the same ones. So the greater number counts. */
void fuzz_tally_add(fuzz_tally *sum, const fuzz_tally *more);

typedef enum fuzz_engine {
    ENGINE_AFL,
    ENGINE_LIBFUZZER,
    ENGINES
} fuzz_engine;

typedef unsigned engine_set;
enum {
    BOTH_ENGINES = (1 << ENGINES) - 1
};

static inline engine_set engine_bit(fuzz_engine engine) {
    return 1U << engine;
}

const char *fuzz_engine_name(fuzz_engine engine);  /* "afl" */
const char *fuzz_engine_title(fuzz_engine engine); /* "AFL++" */

typedef struct engine_tally {
    uint64_t executions, new_edges;
    double seconds;
} engine_tally;

/* What came of holding a harness's outputs to an old revision's. */
typedef struct output_tally {
    bool is_compared;
    bool is_doubted;            /* so that none of them counts as the same */
    bool has_observed, was_cut; /* only the run that compared them knows these */
    uint64_t same, different;
    uint64_t unjudged; /* the old build failed on them, or did not get to them */
} output_tally;

static inline uint64_t outputs_known_same(const output_tally *outputs) {
    return outputs->is_doubted ? 0 : outputs->same;
}

/* What only fuzz knows of a problem. */
typedef struct fuzz_totals {
    fuzz_tally all, targets[FUZZ_KINDS];
    engine_tally engines[ENGINES];
    output_tally outputs;
    uint64_t patterns; /* that the search for growth has tried */
} fuzz_totals;

/* One problem, kernel test or harness. It owns all that it points to, but for `unchecked`. */
typedef struct problem_result {
    char *name;
    char *entry; /* its key in a project; or NULL */
    int generator_version;
    string_list solvers;
    string_list not_run; /* for want of a CPU feature */
    uint64_t cases;
    uint64_t distinct; /* 0 where it was not counted */
    double seconds;
    string_list notes; /* sentences for a person */
    finding *findings;
    size_t finding_count;
    char *error; /* why it could not be built; or NULL */
    /* Each of these is optional. */
    verify_totals *verified;
    fuzz_totals *fuzzed;
    line_coverage *coverage;

    unchecked_list *unchecked; /* the whole run's */
} problem_result;

typedef struct shard_label {
    uint64_t index, count; /* as in --shard I/N; the count is 0 for a whole run */
    char *run;             /* the same for all the shards of one run, and readable */
    string_list names;     /* of a whole sweep, in order */
    bool is_incomplete;    /* as read from a shard that was interrupted, or ended with an error */
} shard_label;

/* Start from {.command = ...}. It must not move once it has a problem. */
typedef struct run_result {
    searcher command; /* BY_NONE for one that only gives verdicts */
    uint64_t seed;
    double seconds;
    bool interrupted;
    problem_result *problems;
    size_t problem_count;

    timings timings;
    json_t *context,
        *rows; /* the same as Google Benchmark writes them, which is passed on as it is */
    string_list left_out; /* benchmarks that were planned, and have no rows */
    size_t judged,
        alarms; /* benchmarks that got a verdict on their speed; those that fail the run */

    bool is_listing;   /* under --list, there are only... */
    string_list names; /* ...the names of what would be checked */
    shard_label shard;
    unchecked_list unchecked;
    failure error; /* the first */
} run_result;

/* The pointer is good until the next call. */
problem_result *result_add_problem(run_result *run, const char *name);
/* NULL if there is none. `entry` is NULL outside a project. */
problem_result *result_find_problem(const run_result *run, const char *entry, const char *name);

/* Adds a sentence to the notes, unless it is there. */
void result_note(problem_result *result, const char *format, ...) SPAR_PRINTF(2, 3);

/* The same for a note that says what is unchecked: the problem, or its `part` unless that is NULL.
 */
void result_leave(problem_result *result, unchecked_kind kind, const char *part, const char *format,
                  ...) SPAR_PRINTF(4, 5);

/* For a benchmark that there was no time for. */
void result_leave_out(run_result *run, const char *name);

/* An error that keeps `what` from being checked, and costs nothing else. The first becomes the
 * run's own, and any other is shown at once. */
void result_fail(run_result *run, const char *what, const failure *cause);

/* Takes over what `found` owns. */
void result_add_finding(problem_result *result, finding *found);

/* Takes over Google Benchmark's `context` and `rows`, and reads the timings from them. */
void result_take_rows(run_result *run, json_t *context, json_t *rows);
/* The other way round. It empties `measured`. */
void result_take_timings(run_result *run, timings *measured);

/* Adds another part of the same run, and frees it. One fault that both have stays one finding, with
 * the smaller input. Parts are taken to have run side by side, so the longer time counts. */
void result_merge(run_result *run, run_result *part);

/* Sets `cases` and `distinct` from `verified`. */
void result_count_cases(problem_result *result);

/* Whether verify compared any two answers, or had only bytes that are no input to replay. */
bool result_checked_something(const problem_result *result);

/* It is an error if verify had nothing to compare for a problem. Only the whole run can tell, since
 * a shard may get none of one that has few cases, and another machine may run its variants. */
void result_require_checks(run_result *run);

/* The findings that are neither ignored nor old. */
size_t result_failures(const problem_result *result);

/* In this order: an interrupt, an error, a fault, something unchecked that fails a run, a pass.
 * Where speed is judged, a fault goes before an error. */
exit_status result_status(const run_result *run, bool is_strict);

void result_free(run_result *run);
