#include "base/interrupt.h"
#include "base/machine.h"
#include "check/session.h"

#include <inttypes.h>
#include <string.h>

enum {
    LONGEST_OUTPUT_SHOWN = 1 << 16
};

static char *shown_output(const spar_text *output) {
    spar_text start = {0};
    spar_text tidy = {0};
    bool is_cut = output->length > LONGEST_OUTPUT_SHOWN;
    spar_write(&start, text_string(output), is_cut ? LONGEST_OUTPUT_SHOWN : output->length);
    output_tidy(&start, &tidy);
    text_truncate(&start, 0);
    text_add_printable(&start, text_string(&tidy), tidy.length);
    text_add(&start, is_cut ? "..." : "");
    text_free(&tidy);
    return text_release(&start);
}

static void add_size(spar_text *command, const char *flag, uint64_t bytes) {
    bool whole = bytes % (1 << 20) == 0;
    spar_printf(command, " %s %" PRIu64 "%s", flag, whole ? bytes >> 20 : bytes, whole ? "M" : "");
}

static char *replay_command(const session *check, const solution *tested, const char *file) {
    spar_text command = {0};
    text_add(&command, check->request->replay);
    if (!check->request->solution) {
        text_add(&command, " ");
        text_add_shell_word(&command, tested->program.name);
    }
    spar_printf(&command, " --time-limit %gs", tested->limits.seconds);
    add_size(&command, "--memory-limit", tested->limits.memory);
    add_size(&command, "--output-limit", tested->limits.output);
    text_add(&command, " --input ");
    text_add_shell_word(&command, file);
    return text_release(&command);
}

/* Where expected and actual are one plain word each, saying how they differ adds nothing. */
static bool is_self_evident(const session *check, const finding *found) {
    static const char plain[] = "+-.0123456789";
    return found->verdict == VERDICT_WRONG_ANSWER && check->jury.checkers.count == 0 &&
           found->actual[0] && !found->actual[strspn(found->actual, plain)] &&
           !found->expected[strspn(found->expected, plain)] &&
           strcmp(found->actual, found->expected) != 0;
}

static char *describe(const session *check, const finding *found, const trial *fault) {
    spar_text detail = {0};
    const char *said = text_string(&fault->detail);
    if (is_self_evident(check, found)) {
        said += strcspn(said, "\n");
        said += *said != '\0';
    }
    spar_printf(&detail, "%s%sfirst seen: %s", said, *said ? "\n" : "",
                text_string(&fault->origin));
    return text_release(&detail);
}

bool session_report(session *check, const solution *tested, const trial *fault,
                    shrink_outcome outcome, failure *error) {
    finding found = {fault->verdict, heap_copy(tested->program.name),
                     .expected = shown_output(&fault->answer),
                     .actual = shown_output(&fault->output), .shrunk = outcome};
    spar_write(&found.input, text_string(&fault->input), fault->input.length);
    found.detail = describe(check, &found, fault);
    if (check->jury.problem) {
        finding_draw(&found, check->jury.problem);
    }
    bool saved = finding_save(&found, check->findings, ".in", error);
    /* A test of a plain folder may have its answer only beside the file that was named. */
    const char *named = check->request->shrink_seconds > 0 ? NULL : check->request->input;
    if (saved) {
        found.replay = replay_command(check, tested, named ? named : found.file);
    }
    result_add_finding(check->result, &found);
    return saved;
}

static bool find_failure(session *check, trial *fault, failure *error) {
    const check_request *request = check->request;
    if (request->input) {
        return replay_input(check, fault, error);
    }
    if (request->generator && !request->problem) {
        if (!session_find_reference(check, error)) {
            return false;
        }
        if (!check->jury.reference.name) {
            return FAIL(error, STATUS_USAGE, "%s has no accepted submission, so --gen needs --ref",
                        request->package);
        }
    }
    bool has_fresh = request->problem || request->generator;
    return replay_saved(check, fault, error) &&
           (fault->verdict || !request->package ||
            run_package_tests(check, &check->tested, ANY_FAILURE, fault, NULL, error)) &&
           (fault->verdict || !has_fresh || search_fresh(check, fault, error));
}

static bool check_solution(session *check, failure *error) {
    string_list_add(&check->result->solvers, check->tested.program.name);
    check->report->limits = check->tested.limits;
    trial fault = {0};
    shrink_outcome outcome = SHRINK_UNFINISHED;
    bool ok = find_failure(check, &fault, error);
    if (ok && fault.verdict) {
        /* What was found is kept even if the jury breaks down while it is being shrunk. */
        failure cause;
        if (!reduce_failure(check, &fault, &outcome, &cause) &&
            cause.status != STATUS_INTERRUPTED) {
            session_note(check, "shrinking stopped early: %s", cause.message);
            outcome = SHRINK_UNFINISHED;
        }
        ok = session_report(check, &check->tested, &fault, outcome, error);
    }
    if (check->passed_on_retry > 0) {
        session_note(check,
                     "%" PRIu64 " of the cases timed out once, and passed when run again alone",
                     check->passed_on_retry);
    }
    trial_free(&fault);
    return ok;
}

bool check_run(const check_request *request, check_report *report, failure *error) {
    double started = clock_seconds();
    *report = (check_report){.run = {.seed = request->seed}};
    session check = {request, report, result_add_problem(&report->run, "")};
    interrupt_catch();
    bool ok =
        session_open(&check, error) &&
        (!request->package ||
         ((request->input || validate_tests(&check, error)) && derive_time_limit(&check, error))) &&
        (request->solution ? check_solution(&check, error) : audit_submissions(&check, error));
    session_close(&check);
    report->run.interrupted = interrupted();
    report->run.seconds = check.result->seconds = clock_seconds() - started;
    if (!ok && error->status == STATUS_INTERRUPTED) {
        *error = (failure){0};
        return true;
    }
    return ok;
}

void check_report_free(check_report *report) {
    result_free(&report->run);
    free(report->slowest.origin);
    free(report->largest.origin);
    free(report->most_memory.origin);
    for (size_t i = 0; i < report->submission_count; i++) {
        free(report->submissions[i].name);
        free(report->submissions[i].test);
    }
    free(report->submissions);
}
