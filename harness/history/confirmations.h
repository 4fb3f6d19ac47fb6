/* What nights have learnt by measuring a suspect side by side with an earlier commit.
 *
 * A series of nights shows the code and the machine together, and a confirmation shows the code
 * alone. So for the runs that it spans, a confirmation overrules whatever the series seems to say.
 */
#pragma once

#include "bench/stats/stats.h"
#include "history/database.h"

/* Start from {0}. It owns all that it points to. */
typedef struct confirmation {
    int64_t series;
    int64_t after_run, run; /* it spans the runs after the one, up to and with the other */
    char *good_commit;      /* what that night's tree was measured against */
    estimate change;        /* in cost, over that span */
    bool is_step;           /* the change stood out from the noise, and reached the threshold */

    /* If the night's own commit cannot be the next confirmation's good one: the commit to use
     * instead, and how much worse than that the steps so far have made the series. Otherwise NULL
     * and 0. */
    char *anchor;
    double offset;

    /* What is left of the search for a regression's commit. With only `search_good`, the cause was
     * not committed yet, and the search waits for a later commit. */
    char *search_good, *search_bad;
    json_t *cause; /* as bisection_json or cause_from_profiles makes it; or NULL */
} confirmation;

typedef struct confirmation_list {
    confirmation
        *items; /* from checks_load: by series, and then in the order in which they were made */
    size_t count;
} confirmation_list;

confirmation_list confirmations_load(database *store);

/* The confirmations of one series, which stay the whole list's. */
confirmation_list confirmations_of(const confirmation_list *all, int64_t series);

/* NULL if there is none. */
confirmation *confirmations_find(const confirmation_list *list, int64_t series, int64_t run);

/* Adds a copy, in place of any confirmation of that series in that run. */
void confirmations_add(confirmation_list *list, const confirmation *original);

/* Adds or replaces each. One whose `run` is 0 belongs to `new_run`. */
void confirmations_store(database *store, const confirmation_list *list, int64_t new_run);

void confirmations_free(confirmation_list *list);
