/* Checks one subject's solvers against its references. */
#pragma once

#include "result/result.h"
#include "verify/job.h"

/* Fills `result`, with its findings shrunk and saved, even if the run then fails. Ctrl-C is no
 * failure. */
bool verify_subject(const verify_job *job, problem_result *result, failure *error);
