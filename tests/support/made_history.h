/* A history of one benchmark, made in a transaction that is never committed. Night n has the id n,
 * and the commit "cn". */
#pragma once

#include "base/files.h"
#include "history/record.h"
#include "history/review.h"
#include "unit.h"

#include <math.h>

typedef struct made_history {
    char *folder, *path;
    database *store;
    int64_t nights;
    const char *compiler; /* of the nights that are added from now on */
    review reviewed;
} made_history;

static inline made_history history_start(void) {
    failure error;
    made_history made = {folder_make_temporary(&error), .compiler = "cc 1"};
    assert_non_null(made.folder);
    made.path = heap_format("%s/history.db", made.folder);
    made.store = database_begin(made.path, DATABASE_CREATE, &error);
    assert_non_null(made.store);
    return made;
}

static inline void add_nights(made_history *made, int count, double seconds) {
    for (int night = 0; night < count; night++) {
        timings sweep = {0};
        heap_replace(&sweep.compiler, made->compiler);
        for (int i = 0; i < 9; i++) {
            timings_add_value(&sweep, "parse", METRIC_WALL_TIME, seconds * (1 + 0.001 * i));
        }
        char *commit = heap_format("c%d", (int)++made->nights);
        record_run(made->store, &sweep,
                   &(run_origin){"nightly", "here", commit, .date = made->nights});
        free(commit);
        timings_free(&sweep);
    }
}

/* The last night has measured itself beside the one before. */
static inline void confirm_last(const made_history *made, double ratio) {
    confirmation measured = {1,      made->nights - 1,       made->nights,
                             "good", {log(ratio), 1e-6, 10}, ratio != 1};
    confirmations_store(made->store, &(confirmation_list){&measured, 1}, 0);
}

static inline void postpone_last(const made_history *made) {
    unchecked_item item = {UNCHECKED_BUDGET, "parse", NOT_CONFIRMED};
    record_unchecked(made->store, made->nights, &(unchecked_list){&item, 1});
}

static inline const trend *judge_nights(made_history *made) {
    review_free(&made->reviewed);
    made->reviewed = review_history(made->store, 5);
    return made->reviewed.trends;
}

static inline void history_end(made_history *made) {
    review_free(&made->reviewed);
    assert_true(database_abandon(made->store, &(failure){0}));
    folder_remove(made->folder);
    free(made->folder);
    free(made->path);
}
