#include "bench/supervise.h"

#include "base/files.h"
#include "base/interrupt.h"
#include "base/machine.h"
#include "base/process.h"
#include "base/units.h"
#include "bench/inputs.h"

#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

static const double POLL_SECONDS = 0.05;

static _Noreturn void be_child(const trial *job, int results) {
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    signal(SIGTTOU, SIG_IGN);
    dup2(STDERR_FILENO, STDOUT_FILENO); /* a solver's debugging prints must not spoil the JSON */
    spar_text json = {0};
    trial_end end = trial_run(job, &json);
    if (!write_fully(results, text_string(&json), json.length)) {
        failure_set_errno(&job->watch->error, STATUS_ENVIRONMENT, "cannot pass on the timings");
        end = TRIAL_BROKEN;
    }
    job->watch->end = end;
    _exit(0);
}

static bool start_child(const trial *job, process *child, spar_text *json, failure *error) {
    int results = memfd_create("spar-timings", MFD_CLOEXEC);
    trial_announce(job, STAGE_HARNESS, 0, 1);
    fflush(NULL);
    pid_t pid = results < 0 ? -1 : fork();
    if (pid == 0) {
        be_child(job, results);
    }
    if (pid < 0) {
        failure_set_errno(error, STATUS_ENVIRONMENT, "cannot start a process for the benchmarks");
        if (results >= 0) {
            close(results);
        }
        return false;
    }
    setpgid(pid, pid);
    *child = (process){.pid = pid, .running = true, .texts = {json}, .captures = {results, -1}};
    return true;
}

static bool is_out_of_time(const trial *job) {
    return interrupted() || clock_seconds() >= job->settings.deadline;
}

static char *describe_fault(const trial *job, verdict kind, int wait_status) {
    const trial_watch *watch = job->watch;
    if (kind == VERDICT_TIMEOUT) {
        return heap_format("no result within the --time-limit of %s",
                           format_duration(job->settings.time_limit).text);
    }
    if (kind == VERDICT_CRASH) {
        return describe_wait_status(wait_status);
    }
    return watch->stage == STAGE_PARSER
               ? heap_copy("parsed and printed again, the input is not the same")
               : heap_format("the expected answer is that of %s", watch->arbiter->name);
}

static void make_finding(const trial *job, verdict kind, const char *fault, finding *found) {
    const trial_watch *watch = job->watch;
    bool by_solver = watch->stage == STAGE_SOLVER;
    *found =
        (finding){.verdict = kind, .solver = heap_copy(by_solver ? watch->solver->name : "parse")};
    found->detail = heap_format(
        "%s%s", fault, watch->among_others ? "; it took several inputs in a row to show" : "");
    if (by_solver && kind == VERDICT_WRONG_ANSWER) {
        found->expected = heap_copy(watch->expected);
        found->actual = heap_copy(watch->actual);
    }
    workload_text(job->work, watch->input, &found->input);
}

/* A fault in what the solvers are held to is no finding: the benchmark itself is broken. */
static trial_outcome assign_blame(const trial *job, verdict kind, int wait_status, finding *found,
                                  failure *error) {
    const trial_watch *watch = job->watch;
    char *fault = describe_fault(job, kind, wait_status);
    bool in_reference =
        watch->stage == STAGE_SOLVER && watch->solver == job->work->problem->references;
    bool broken = in_reference || watch->stage == STAGE_HARNESS;
    if (broken) {
        failure_set(error, STATUS_ENVIRONMENT, "the %s failed (%s): %s",
                    in_reference ? "reference" : "generator", verdict_name(kind), fault);
    } else {
        make_finding(job, kind, fault, found);
    }
    free(fault);
    return broken ? OUTCOME_FAILED : OUTCOME_FINDING;
}

static trial_outcome judge_ending(const trial *job, const process *child, bool hung, finding *found,
                                  failure *error) {
    switch (job->watch->end) {
    case TRIAL_DONE:
        return OUTCOME_TIMED;
    case TRIAL_TOO_SLOW:
        return OUTCOME_NO_TIME;
    case TRIAL_WRONG:
        return assign_blame(job, VERDICT_WRONG_ANSWER, 0, found, error);
    case TRIAL_BROKEN:
        failure_set(error, STATUS_ENVIRONMENT, "%s", job->watch->error.message);
        return OUTCOME_FAILED;
    default:
        break;
    }
    if (is_out_of_time(job)) {
        return OUTCOME_NO_TIME;
    }
    int code = process_exit_code(child);
    if (!hung && (code == STATUS_ENVIRONMENT || code == 128 + SIGKILL)) {
        failure_set(error, STATUS_ENVIRONMENT, "memory ran out");
        return OUTCOME_FAILED;
    }
    return assign_blame(job, hung ? VERDICT_TIMEOUT : VERDICT_CRASH, child->wait_status, found,
                        error);
}

trial_outcome supervise_trial(trial job, json_t *rows, finding *found, failure *error) {
    if (is_out_of_time(&job)) {
        return OUTCOME_NO_TIME;
    }
    void *shared =
        mmap(NULL, sizeof *job.watch, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    job.watch = heap_checked(shared == MAP_FAILED ? NULL : shared);
    process child;
    spar_text json = {0};
    trial_outcome outcome = OUTCOME_FAILED;
    if (start_child(&job, &child, &json, error)) {
        bool hung = false;
        while (!hung && !process_wait(&child, POLL_SECONDS) && !is_out_of_time(&job)) {
            hung = clock_seconds() > job.watch->due;
        }
        process_stop(&child, 0);
        outcome = judge_ending(&job, &child, hung, found, error);
    }
    if (outcome == OUTCOME_TIMED) {
        json_t *timed = json_loadb(text_string(&json), json.length, 0, NULL);
        json_array_extend(rows, timed);
        json_decref(timed);
    }
    text_free(&json);
    munmap(shared, sizeof *job.watch);
    return outcome;
}
