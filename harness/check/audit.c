/* A package's own submissions. */
#include "base/interrupt.h"
#include "base/units.h"
#include "check/session.h"
#include "judge/words.h"

#include <string.h>

typedef struct expectation {
    const char *folder, *name;
    unsigned verdicts; /* one of which must come up somewhere; none for an accepted submission */
    verdict usual;
} expectation;

/* The package format counts running out of memory as a run-time error. */
static const expectation expectations[] = {
    {"accepted", "accepted"},
    {"wrong_answer", "wrong-answer", 1 << VERDICT_WRONG_ANSWER, VERDICT_WRONG_ANSWER},
    {"time_limit_exceeded", "timeout", 1 << VERDICT_TIMEOUT, VERDICT_TIMEOUT},
    {"run_time_error", "crash", 1 << VERDICT_CRASH | 1 << VERDICT_MEMORY_LIMIT, VERDICT_CRASH},
    {"rejected", "any-failure", ANY_FAILURE, VERDICT_WRONG_ANSWER},
};

static string_list submissions_in(const session *check, const char *folder) {
    char *subfolder = heap_format("submissions/%s", folder);
    string_list paths = package_programs(&check->package, subfolder);
    free(subfolder);
    return paths;
}

/* One that does not compile, or fails a test, is for the audit to report. */
static bool time_accepted(session *check, const char *path, failure *error) {
    solution tested = {0};
    trial fault = {0};
    bool ok = true;
    if (session_enter(check, path, &tested, &(failure){0})) {
        tested.limits.seconds = check->jury.limits.seconds;
        ok = run_package_tests(check, &tested, ANY_FAILURE, &fault, NULL, error);
    }
    trial_free(&fault);
    program_free(&tested.program);
    return ok;
}

bool derive_time_limit(session *check, failure *error) {
    package *given = &check->package;
    if (given->limits.seconds > 0 || check->request->limits.seconds > 0) {
        return true;
    }
    string_list accepted = submissions_in(check, "accepted");
    bool ok = true;
    for (size_t i = 0; ok && i < accepted.count; i++) {
        ok = time_accepted(check, accepted.items[i], error);
    }
    string_list_free(&accepted);
    if (ok && check->report->slowest.origin) {
        double slowest = check->report->slowest.value;
        uint64_t steps = (uint64_t)(slowest * given->time_multiplier / given->time_resolution) + 1;
        given->limits.seconds = (double)steps * given->time_resolution;
        check->tested.limits.seconds = given->limits.seconds;
        result_note(check->result,
                    "the time limit of %s comes from the slowest accepted submission",
                    format_duration(given->limits.seconds).text);
    }
    session_clear_tally(check);
    return ok;
}

static void report_missing_verdict(const session *check, const solution *tested,
                                   const expectation *wanted) {
    finding found = {wanted->usual,
                     heap_copy(tested->program.name),
                     .expected = heap_copy(wanted->name),
                     .actual = heap_copy("accepted"),
                     .detail = heap_format("it lies in %s/, but passes every test", wanted->folder),
                     .replay = heap_copy(check->request->replay)};
    result_add_finding(check->result, &found);
}

static bool record_submission(session *check, const solution *tested, const expectation *wanted,
                              const trial *fault, failure *error) {
    check_report *report = check->report;
    bool as_expected = wanted->verdicts ? wanted->verdicts >> fault->verdict & 1 : !fault->verdict;
    report->submissions =
        heap_grow(report->submissions, report->submission_count, sizeof *report->submissions);
    report->submissions[report->submission_count++] = (submission_result){
        heap_format("%s/%s", wanted->folder, path_name(tested->program.name)), wanted->name,
        fault->verdict ? verdict_name(fault->verdict) : "accepted",
        heap_copy(text_string(&fault->origin)), as_expected};
    string_list_add(&check->result->solvers, tested->program.name);
    if (!as_expected && !fault->verdict) {
        report_missing_verdict(check, tested, wanted);
    }
    if (as_expected || !fault->verdict) {
        return true;
    }
    fault_report unexpected;
    fault_report_open(&unexpected, check, tested, fault);
    return fault_report_close(&unexpected, check, error);
}

static bool audit(session *check, const char *path, const expectation *wanted, failure *error) {
    if (!program_is_known(path)) {
        result_note(check->result, "%s is left out: spar cannot run it", path);
        return true;
    }
    solution tested = {0};
    trial fault = {0};
    trial other = {0};
    unsigned stop_at = wanted->verdicts ? wanted->verdicts : ANY_FAILURE;
    bool ok = session_enter(check, path, &tested, error) &&
              run_package_tests(check, &tested, stop_at, &fault, &other, error) &&
              (interrupted() ||
               record_submission(check, &tested, wanted, fault.verdict ? &fault : &other, error));
    check->report->limits = tested.limits;
    trial_free(&fault);
    trial_free(&other);
    program_free(&tested.program);
    return ok;
}

static void note_unknown_folders(const session *check) {
    string_list folders = package_programs(&check->package, "submissions");
    for (size_t i = 0; i < folders.count; i++) {
        bool known = false;
        for (size_t kind = 0; kind < COUNT_OF(expectations); kind++) {
            known |= strcmp(path_name(folders.items[i]), expectations[kind].folder) == 0;
        }
        if (!known) {
            result_note(check->result, "%s is left out: its name is no verdict", folders.items[i]);
        }
    }
    string_list_free(&folders);
}

bool audit_submissions(session *check, failure *error) {
    bool ok = true;
    for (size_t kind = 0; ok && kind < COUNT_OF(expectations); kind++) {
        string_list paths = submissions_in(check, expectations[kind].folder);
        for (size_t i = 0; ok && i < paths.count && !interrupted(); i++) {
            ok = audit(check, paths.items[i], &expectations[kind], error);
        }
        string_list_free(&paths);
    }
    note_unknown_folders(check);
    return ok && (check->report->submission_count > 0 || interrupted() ||
                  FAIL(error, STATUS_USAGE, "%s has no submissions; name a solution to check",
                       check->package.folder));
}
