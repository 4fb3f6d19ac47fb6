/* A variant may hold an instruction from beyond the features that it names, which no run on a newer
 * CPU can show. So each is also run on the oldest x86 CPU that has those, as QEMU plays it. */
#pragma once

#include "result/result.h"
#include "verify/job.h"

/* For a job that verify_subject has done. It does nothing for a problem, or after a finding. */
void verify_on_older_cpus(const verify_job *job, problem_result *result);
