/* Where a commit stands in its project's history, by the git checkout in `folder`, or for NULL
 * the one that spar is run in. */
#pragma once

#include "history/database.h"

/* Stores the run's `commit_depth`: how many commits lead up to its own, which is more for a commit
 * than for any of its ancestors. False if git cannot tell. If it can, it is also asked about the
 * suite's recent runs that it has not been asked about. */
bool record_commit_depth(database *store, int64_t run, const char *folder);
