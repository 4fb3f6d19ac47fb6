/* Which of tonight's benchmarks deserve a second look, and against which commit. The bar is low: a
 * look costs seconds and cannot raise a false alarm. */
#pragma once

#include "history/trend.h"

/* It borrows from the review. */
typedef struct suspect {
    const series *line;
    const char *good_commit;
    double offset;     /* how much worse than that commit the series is known to be already */
    int64_t after_run; /* the confirmation will span the runs after this one */
    /* Noise may have hidden a slowdown on its first nights, so that `good_commit` has it too. This
     * is an older run to fall back on; or NULL. */
    const stored_run *older;
    bool shows_step;    /* its values do, and would be reported */
    bool was_postponed; /* by the night before, which had no time */
    bool is_same_work;  /* its instructions have not moved since either of those commits */
    bool is_taken, is_second_look;
} suspect;

typedef struct suspect_list {
    suspect *items; /* for the caller to free; first those that were postponed, then those that
                       would raise an alarm */
    size_t count;
} suspect_list;

/* `run` is tonight's, which the review includes. */
suspect_list choose_suspects(const review *reviewed, int64_t run);
