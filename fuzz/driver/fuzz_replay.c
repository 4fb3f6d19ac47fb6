#include "fuzz/driver/fuzz_replay.h"

#include "base/files.h"
#include "base/interrupt.h"
#include "base/machine.h"
#include "base/process.h"
#include "fuzz/driver/sanitizer_report.h"
#include "fuzz/target/protocol.h"

#include <string.h>

static const double POLL_SECONDS = 0.02;
static const double STARTING_SECONDS = 30;

static bool read_trace(const char *folder, const char *name, spar_text *text) {
    char *path = heap_format("%s/%s", folder, name);
    failure absent;
    bool present = file_read(path, text, &absent);
    free(path);
    return present;
}

static char *trace_string(const char *folder, const char *name) {
    spar_text text = {0};
    return read_trace(folder, name, &text) ? text_release(&text) : NULL;
}

/* A clock that stands still while the child waits for a CPU, so that load makes no false hangs. */
static double child_clock(const process *child) {
    char *folder = heap_format("/proc/%d", (int)child->pid);
    char *times = trace_string(folder, "schedstat"); /* nanoseconds running, then waiting */
    const char *waiting = times ? strchr(times, ' ') : NULL;
    double seconds = clock_seconds() - (waiting ? strtod(waiting, NULL) / 1e9 : 0);
    free(times);
    free(folder);
    return seconds;
}

/* Returns once the child has ended, one stage has taken `seconds`, or we are interrupted. */
static void follow_stages(process *child, const char *folder, double seconds) {
    spar_text stage = {0};
    double deadline = clock_seconds() + STARTING_SECONDS;
    while (!process_wait(child, POLL_SECONDS) && !interrupted() && child_clock(child) < deadline) {
        spar_text now = {0};
        if (read_trace(folder, TRACE_STAGE, &now) && !text_equal(&now, &stage)) {
            deadline = child_clock(child) + seconds;
        }
        text_free(&stage);
        stage = now;
    }
    text_free(&stage);
}

static void judge_timeout(const char *folder, replay *outcome) {
    spar_text excused = {0};
    read_trace(folder, TRACE_EXCUSED, &excused);
    if (strcmp(text_string(&excused), outcome->stage) != 0) {
        outcome->verdict = VERDICT_TIMEOUT;
        outcome->cause = heap_format("timeout in %s", outcome->stage);
        outcome->report = heap_copy("it did not finish within the time limit");
    }
    text_free(&excused);
}

static void judge_death(const process *child, const char *report, replay *outcome) {
    bool starved = process_exit_code(child) == STATUS_ENVIRONMENT ||
                   strstr(report, "Sanitizer: allocation-size-too-big") ||
                   strstr(report, "Sanitizer: out-of-memory");
    outcome->verdict = starved ? VERDICT_MEMORY_LIMIT : VERDICT_CRASH;
    spar_text site = {0};
    sanitizer_crash_site(report, &site);
    outcome->cause = heap_format("%s in %s", verdict_name(outcome->verdict),
                                 site.length ? site.data : outcome->stage);
    text_free(&site);
    outcome->report = sanitizer_tidy(report);
    if (!outcome->report[0]) {
        free(outcome->report);
        outcome->report = describe_wait_status(child->wait_status);
    }
}

static void judge_fault(const char *folder, char *fault, replay *outcome) {
    outcome->verdict = VERDICT_WRONG_ANSWER;
    outcome->cause = heap_format("%s: %s", outcome->stage, fault);
    outcome->expected = trace_string(folder, TRACE_EXPECTED);
    outcome->actual = trace_string(folder, TRACE_ACTUAL);
    outcome->report = fault;
}

static bool judge(const fuzz_target *target, const process *child, const char *folder,
                  const char *report, replay *outcome, failure *error) {
    outcome->stage = trace_string(folder, TRACE_STAGE);
    outcome->valid = read_trace(folder, TRACE_INPUT, &outcome->printed);
    if (process_exit_code(child) == 0) {
        return true;
    }
    if (!outcome->stage) {
        return FAIL(error, STATUS_ENVIRONMENT, "%s does not start; is it up to date?\n%s",
                    target->binary, report);
    }
    char *fault = trace_string(folder, TRACE_FAULT);
    if (fault) {
        judge_fault(folder, fault, outcome);
    } else if (outcome->cut_short) {
        judge_timeout(folder, outcome);
    } else {
        judge_death(child, report, outcome);
    }
    return true;
}

static bool run_in(const char *folder, const fuzz_target *target, const spar_text *input,
                   target_purpose purpose, double seconds, replay *outcome, failure *error) {
    char *path = heap_format("%s/bytes", folder);
    string_list settings = target_environment(target, purpose);
    string_list_take(&settings, heap_format(TRACE_VARIABLE "=%s", folder));
    spar_text chatter = {0};
    spar_text report = {0};
    process_spec spec = {.argv = (char *[]){target->binary, path, NULL},
                         .environment = settings.items,
                         .output = &chatter,
                         .errors = &report};
    process child;
    bool ok = file_replace(path, text_string(input), input->length, error) &&
              process_start(&child, &spec, error);
    if (ok) {
        follow_stages(&child, folder, seconds);
        outcome->cut_short = child.running;
        process_stop(&child, 0);
        ok = outcome->cut_short && interrupted()
                 ? FAIL(error, STATUS_INTERRUPTED, "interrupted")
                 : judge(target, &child, folder, text_string(&report), outcome, error);
    }
    text_free(&report);
    text_free(&chatter);
    string_list_free(&settings);
    free(path);
    return ok;
}

bool replay_run(const fuzz_target *target, const spar_text *input, target_purpose purpose,
                double seconds, replay *outcome, failure *error) {
    *outcome = (replay){0};
    char *folder = folder_make_temporary(error);
    if (!folder) {
        return false;
    }
    bool ok = run_in(folder, target, input, purpose, seconds, outcome, error);
    folder_remove(folder);
    free(folder);
    return ok;
}

bool replay_has_cause(const replay *outcome, const char *cause) {
    return outcome->cause && strcmp(outcome->cause, cause) == 0;
}

static void replace(char **field, const char *value) {
    free(*field);
    *field = value ? heap_copy(value) : NULL;
}

void replay_describe(const replay *outcome, finding *found) {
    found->verdict = outcome->verdict;
    replace(&found->solver, outcome->stage);
    replace(&found->expected, outcome->expected);
    replace(&found->actual, outcome->actual);
    replace(&found->detail, outcome->report);
}

void replay_free(replay *outcome) {
    free(outcome->stage);
    free(outcome->cause);
    free(outcome->expected);
    free(outcome->actual);
    free(outcome->report);
    text_free(&outcome->printed);
    *outcome = (replay){0};
}
