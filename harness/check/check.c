#include "check/check.h"

#include "base/interrupt.h"
#include "base/machine.h"
#include "base/units.h"
#include "check/session.h"

#include <inttypes.h>
#include <string.h>

static bool find_failure(session *check, trial *fault, failure *error) {
    const check_request *request = check->request;
    if (request->input) {
        return replay_input(check, fault, error);
    }
    bool has_fresh = request->problem || request->format || request->generators.count > 0;
    if (has_fresh && request->package) {
        if (!session_find_reference(check, error)) {
            return false;
        }
        if (!check->jury.reference.name) {
            return FAIL(error, STATUS_USAGE,
                        "%s has no accepted submission, so new inputs need --ref",
                        request->package);
        }
    }

    return replay_saved(check, fault, error) &&
           (fault->verdict || !request->package ||
            run_package_tests(check, &check->tested, ANY_FAILURE, fault, NULL, error)) &&
           (fault->verdict || !has_fresh || search_fresh(check, fault, error));
}

static bool check_solution(session *check, failure *error) {
    string_list_add(&check->result->solvers, check->tested.program.name);
    check->report->limits = check->tested.limits;
    trial fault = {0};
    bool ok = find_failure(check, &fault, error) &&
              (!fault.verdict || reduce_and_report(check, &fault, error));
    if (check->passed_on_retry > 0) {
        result_note(check->result,
                    "%" PRIu64 " of the cases timed out once, and passed when run again alone",
                    check->passed_on_retry);
    }
    if (ok && !fault.verdict && check->unjudged > 0 && !jury_has_reference(&check->jury)) {
        result_leave(check->result, UNCHECKED_DOUBT, NULL,
                     "without --ref or --checker, only crashes and limits were checked");
    } else if (ok && !fault.verdict && check->unjudged > 0) {
        result_leave(check->result, UNCHECKED_DOUBT, NULL,
                     "%s of the cases were too much for the reference, and were checked only for "
                     "crashes and limits",
                     format_count(check->unjudged).text);
    }
    trial_free(&fault);
    return ok;
}

bool check_run(const check_request *request, check_report *report, failure *error) {
    double started = clock_seconds();
    *report = (check_report){.run = {BY_CHECK, request->seed}};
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
