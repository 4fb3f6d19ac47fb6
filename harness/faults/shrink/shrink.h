/* Finds a smaller case that fails in the same way. There is one loop; faults/shrink/proposer.h has
 * the sources of its candidates. The user's callbacks run in a child, so one that dies or hangs
 * costs only the candidates that it would have made. */
#pragma once

#include "faults/shrink/job.h"
#include "result/finding.h"

/* Replaces `failing` with the smallest failing case that it finds, in the same form. If it is
 * CASE_TEXT within the contest's bounds, every candidate is. */
shrink_outcome shrink_case(const shrink_job *job, test_case *failing);
