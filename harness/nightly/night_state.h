/* A night's plan, and what its stages have brought so far. */
#pragma once

#include "history/checks.h"
#include "history/record.h"
#include "nightly/stage.h"
#include "project/codebase.h"
#include "subject/subject.h"

typedef struct night_plan {
    subject *const *problems; /* ended by NULL; or NULL for a project */
    double seconds;
    double threshold_percent;
    const char *out, *db;
    const char *filter, *each, *seed, *jobs; /* optional; passed on as they are */
    bool skip_bench, skip_fuzz, skip_verify;
    run_origin origin;

    /* For a project, whose benchmarks the night measures by itself. */
    const codebase *base;    /* whose `repo` is {0} outside a git checkout */
    const string_list *keys; /* of the entries to take; none for all */
    const string_list *spar_options;
    double each_seconds; /* or 0 */
    int job_count;
} night_plan;

typedef struct night {
    night_plan plan;
    double deadline;
    stage bench, fuzz, verify;
    timings sweep;
    stage coverage;    /* a project's, which counts as part of `fuzz` */
    char *head;        /* a project's commit; NULL outside a git checkout */
    bool is_dirty;     /* its tree has changes */
    check_list checks; /* tonight's, whose `run` is 0, and older ones whose search went on */
    json_t *fixed, *still_failing; /* the ids of earlier findings that were replayed one by one */
    json_t
        *superseded; /* pairs of such an "id" and the finding of tonight that it is replaced "by" */
} night;
