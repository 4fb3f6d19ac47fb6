/* One night: its stages, run within a budget, and what they brought. */
#pragma once

#include "bench/suites/units.h"
#include "build/patch.h"
#include "history/confirmations.h"
#include "history/record.h"
#include "history/review.h"

typedef struct night_plan {
    project *targets;
    const string_list *names; /* of the entries or problems to take; none for all */
    double seconds, threshold_percent;
    const char *out, *db;
    const char *filter, *seed; /* optional */
    double each;               /* or 0 */
    int jobs;                  /* or 0 */
    shard_label shard;         /* of the sweep */
    bool skip_bench, skip_fuzz, skip_verify;
    run_origin origin;
} night_plan;

typedef enum stage_outcome {
    STAGE_SKIPPED,
    STAGE_DONE,
    STAGE_FAILED,
    STAGE_INTERRUPTED,
} stage_outcome;

typedef struct stage {
    const char *name;
    stage_outcome outcome;
    double seconds;
    char *summary; /* what it did, or why it did not */
    string_list notes;
    run_result result; /* less its findings and what is unchecked, which go to the night's */
} stage;

/* An open finding of an earlier night, and what has become of it. */
typedef struct earlier_finding {
    int64_t id;
    char *problem, *solver, *digest, *stage, *file;
    char *ignored; /* why; or NULL */
    json_t *facts; /* see docs/reference/stored-files.md */
    enum {
        EARLIER_UNTRIED,
        EARLIER_FAILS,
        EARLIER_FIXED,
        EARLIER_SUPERSEDED, /* by `successor`, which is one of tonight's and has the same cause */
    } fate;
    const finding *successor;
} earlier_finding;

/* It must not move. */
typedef struct night {
    night_plan plan;
    double deadline;
    double build_started; /* in seconds since 1970 */
    char *whole_out;      /* `out` from the root */
    char *suite;          /* a project's; or NULL */
    string_list solvable; /* without a project, the problems that can be verified */
    failure no_twin;

    stage bench, fuzz, verify;
    run_result coverage;
    run_result
        result; /* one finding for each fault, whichever stages met it; all that is unchecked */
    unit_list units;    /* a project's */
    string_list others; /* the names of those that other shards have */

    char *head; /* a project's commit; NULL outside a git checkout */
    tree_patch changes;
    char *against;   /* the commit that outputs are held to; or NULL */
    json_t *origins; /* by finding_key, what tonight has learnt of a finding's commit */
    confirmation_list
        confirmations; /* tonight's, whose `run` is 0, and older ones whose search went on */
    earlier_finding *earlier;
    size_t earlier_count;
} night;

/* Runs every stage, and stores nothing yet. False if the night cannot begin, or no stage could run;
 * the error is then its result's. Free it whatever the outcome. */
bool night_run(night *tonight, const night_plan *plan);

/* Adds the night to the history, and returns its id there. */
int64_t night_record(const night *tonight, database *store);

/* Judges the history, once the night is in it, and accepts what its commits' messages do. */
review night_review(const night *tonight, database *store, int64_t run);

/* For a night that the history could not take: writes its stages' results under the --out folder,
 * or else in a temporary one, and says where. */
void night_save_aside(const night *tonight);

void night_free(night *tonight);
