#include "bench/worker/timing_job.h"

/* A call that handles many cases is a repetition, which should take a fraction of its row's time.
 */
static const double REPETITION_SLACK = 10;

void timing_announce(const timing_job *job, size_t input, uint64_t cases) {
    const timing_settings *settings = &job->settings;
    status_set_cases(input, input + cases);
    status_allow_extra(cases > 1 ? REPETITION_SLACK * settings->each + settings->time_limit : 0);
}

void timing_begin_reply(const timing_job *job, timing_end end) {
    PACKET_PUT(job->reply, end);
}

bool timing_report_wrong(const timing_job *job, const mismatch *found) {
    timing_begin_reply(job, TIMING_WRONG);
    mismatch_put(job->reply, found);
    return false;
}

bool timing_report_broken(const timing_job *job, const failure *cause) {
    timing_begin_reply(job, TIMING_BROKEN);
    PACKET_PUT(job->reply, *cause);
    return false;
}
