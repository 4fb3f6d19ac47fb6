/* Where a run stands among the others of its suite, by the git checkout in `folder`, or for NULL
 * the one that spar is run in. */
#pragma once

#include "history/database.h"

/* Gives the run its `position`. A run of the branch as it stands comes last, whatever has become of
 * the commits before it. One of an older commit comes before those that descend from it.
 *
 * False if git cannot tell. If it can, it is also asked about the suite's recent runs that it has
 * not been asked about. */
bool record_position(database *store, int64_t run, const char *folder);

/* Places a run without git, between the two that another history had around it. Either may be 0, or
 * of another suite. */
void place_between(database *store, int64_t run, int64_t earlier, int64_t later);
