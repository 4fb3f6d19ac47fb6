/* Inputs that lie in files: the one asked for, saved counterexamples, and a package's tests. */
#include "base/files.h"
#include "base/output/progress.h"
#include "check/session.h"

#include <string.h>
#include <sys/stat.h>

/* Times the search's patience, so that an answer which it got is sure to come again. */
static const double REPLAY_PATIENCE = 3;

enum {
    /* Whoever asks for shrinking expects a failure, and one that comes half the time is then missed
     * once in 65,000. */
    REPEATS_BEFORE_SHRINKING = 16,
    LONGEST_SMALL_INPUT = 200 /* in bytes: what a small size makes of numbers with many digits */
};

typedef struct file_run {
    session *check;
    const solution *tested;
    const string_list *paths; /* or NULL for the package's tests */
    size_t count;
    unsigned wanted;
    trial *other;
    progress line;
} file_run;

static off_t size_of(const char *path) {
    struct stat status = {0};
    stat(path, &status);
    return status.st_size;
}

static bool next_file(void *data, trial *fresh) {
    const file_run *files = data;
    return fresh->number < files->count;
}

static bool read_answer(const char *path, trial *attempt, failure *error) {
    attempt->has_answer = true;
    return file_read(path, &attempt->answer, error);
}

static bool load_test(const file_run *files, trial *attempt, failure *error) {
    const package_test *test = &files->check->package.tests[attempt->number];
    spar_printf(&attempt->origin, "test %s", test->input_path);
    attempt->settings = &test->settings;
    attempt->files = test->files;
    return file_read(test->input_path, &attempt->input, error) &&
           read_answer(test->answer_path, attempt, error);
}

/* A saved copy of one of the package's tests has that test's answer and flags. */
static bool adopt_test(const package *tests, trial *attempt, failure *error) {
    bool ok = true;
    for (size_t i = 0; ok && !attempt->has_answer && i < tests->test_count; i++) {
        const package_test *test = &tests->tests[i];
        spar_text input = {0};
        if (size_of(test->input_path) == (off_t)attempt->input.length &&
            (ok = file_read(test->input_path, &input, error)) &&
            text_equal(&input, &attempt->input)) {
            attempt->settings = &test->settings;
            attempt->files = test->files;
            spar_printf(&attempt->origin, ", which is test %s", test->input_path);
            ok = read_answer(test->answer_path, attempt, error);
        }
        text_free(&input);
    }
    return ok;
}

/* What cannot be judged is STATUS_USAGE. */
static bool load_file(const session *check, worker *self, const char *path, trial *attempt,
                      failure *error) {
    const jury *judges = &check->jury;
    text_add(&attempt->origin, path);
    spar_text objection = {0};
    bool ok = file_read(path, &attempt->input, error) &&
              (!judges->tested.read ||
               remote_lay_out(&self->methods, &attempt->input, path, NULL, error)) &&
              adopt_test(&check->package, attempt, error) &&
              jury_validate(judges, self, attempt, &objection, error) &&
              (!objection.length || FAIL(error, STATUS_USAGE, "%s: %s", path, objection.data));
    text_free(&objection);
    /* It may be one that was too much for the reference when it was found. */
    attempt->patience = check->request->format ? REPLAY_PATIENCE * session_patience(check) : 0;
    attempt->size = attempt->input.length > LONGEST_SMALL_INPUT ? SMALL_SIZE + 1 : 0;
    if (!ok || attempt->has_answer || judges->tested.answer || judges->reference.name) {
        return ok;
    }
    char *answer = answer_file_for(path);
    ok = answer ? read_answer(answer, attempt, error)
                : !check->package.folder ||
                      FAIL(error, STATUS_USAGE,
                           "%s has no answer: it is none of the tests, and there is no reference",
                           path);
    free(answer);
    return ok;
}

static bool examine_file(void *data, worker *self, trial *attempt, failure *error) {
    const file_run *files = data;
    const session *check = files->check;
    if (!files->paths) {
        return load_test(files, attempt, error) &&
               jury_judge(&check->jury, files->tested, self, attempt, error);
    }
    if (load_file(check, self, files->paths->items[attempt->number % files->paths->count], attempt,
                  error)) {
        return jury_judge(&check->jury, files->tested, self, attempt, error);
    }
    /* The same folder has verify's inputs, which may be past the contest's bounds or kill the
     * parser.
     */
    bool is_unreadable =
        error->status == STATUS_USAGE || self->methods.outcome.running == CALLBACK_PARSE;
    attempt->skipped = !check->request->input && is_unreadable;
    return attempt->skipped;
}

static bool record_file(void *data, trial *done) {
    file_run *files = data;
    session *check = files->check;
    if (files->paths && !check->request->input) {
        check->report->replayed += !done->skipped;
    } else {
        session_tally(check, done);
    }
    check->tests_run.verdicts |= 1U << done->verdict;
    if (done->verdict != VERDICT_TIMEOUT && done->seconds > check->tests_run.slowest) {
        check->tests_run.slowest = done->seconds;
    }
    progress_update(&files->line, done->number + 1, (double)done->number / (double)files->count);
    if (files->wanted >> done->verdict & 1) {
        return true;
    }
    if (done->verdict && (!files->other->verdict || done->number < files->other->number)) {
        trial_move(files->other, done);
    }
    return false;
}

static bool run_files(file_run files, trial *fault, failure *error) {
    files.line = progress_start(files.tested->program.name, "cases");
    bool ok = pool_run(&files.check->pool,
                       &(pool_job){&files, next_file, examine_file, record_file}, fault, error);
    progress_clear(&files.line);
    return ok;
}

static bool replay(session *check, string_list *paths, size_t runs, trial *fault, failure *error) {
    file_run files = {check, &check->tested, paths, runs, ANY_FAILURE};
    bool ok = paths->count == 0 ||
              (session_find_reference(check, error) && run_files(files, fault, error));
    string_list_free(paths);
    return ok;
}

bool replay_input(session *check, trial *fault, failure *error) {
    string_list paths = {0};
    const check_request *request = check->request;
    string_list_add(&paths, request->input);
    size_t usual = request->shrink_seconds > 0 ? REPEATS_BEFORE_SHRINKING : 1;
    return replay(check, &paths, request->repeats ? request->repeats : usual, fault, error);
}

static int compare_sizes(const void *first, const void *second) {
    const char *a = *(char *const *)first;
    const char *b = *(char *const *)second;
    off_t difference = size_of(a) - size_of(b);
    return difference ? (difference > 0) - (difference < 0) : strcmp(a, b);
}

bool replay_saved(session *check, trial *fault, failure *error) {
    string_list paths = {0};
    if (is_folder(check->findings) && !folder_find(check->findings, ".in", &paths, error)) {
        string_list_free(&paths);
        return false;
    }
    if (paths.count > 0) {
        qsort(paths.items, paths.count, sizeof *paths.items, compare_sizes);
    }
    return replay(check, &paths, paths.count, fault, error);
}

bool run_package_tests(session *check, const solution *tested, unsigned wanted, trial *fault,
                       trial *other, failure *error) {
    check->tests_run = (test_summary){0};
    file_run files = {check, tested, NULL, check->package.test_count, wanted, other};
    return run_files(files, fault, error);
}

static bool validate_test(void *data, worker *self, trial *attempt, failure *error) {
    const file_run *files = data;
    return load_test(files, attempt, error) &&
           jury_require_valid(&files->check->jury, self, attempt, error);
}

static bool refute_input(void *data, worker *self, trial *attempt, failure *error) {
    const session *check = ((file_run *)data)->check;
    const package_test *test = &check->package.invalid_inputs[attempt->number];
    attempt->settings = &test->settings;
    spar_text objection = {0};
    bool ok = file_read(test->input_path, &attempt->input, error) &&
              jury_validate(&check->jury, self, attempt, &objection, error) &&
              (objection.length > 0 ||
               FAIL(error, STATUS_ENVIRONMENT, "no validator refuses %s", test->input_path));
    text_free(&objection);
    return ok;
}

bool validate_tests(session *check, failure *error) {
    file_run files = {check, .count = check->jury.validators.count ? check->package.test_count : 0};
    file_run invalid = {check,
                        .count = check->validates_in_full ? check->package.invalid_count : 0};
    return pool_run(&check->pool, &(pool_job){&files, next_file, validate_test}, NULL, error) &&
           pool_run(&check->pool, &(pool_job){&invalid, next_file, refute_input}, NULL, error);
}
