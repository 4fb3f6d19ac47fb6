/* How things stand: on one machine, or on all of them together. */
#pragma once

#include "history/review.h"

/* {"status", "headline", "totals", "latest", "stages", "unchecked", "timed", "vanished"}. A
 * `machine` of NULL stands for all. */
json_t *outlook_json(database *store, const review *reviewed, const json_t *findings,
                     const stored_machine *machine);

/* The outlook for all goes by the last run alone, so it is no all-clear unless each machine's is.
 */
void outlook_heed_machines(json_t *outlook, const json_t *machines);

/* Whether the history has gone on for more than a week since this date. */
bool is_long_ago(const history *past, const char *date);
