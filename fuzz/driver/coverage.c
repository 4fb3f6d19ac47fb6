#include "fuzz/driver/coverage.h"

#include "base/files.h"
#include "base/machine.h"
#include "base/words.h"
#include "faults/probe.h"
#include "fuzz/driver/workspace.h"
#include "process/locate.h"
#include "process/process.h"

#include <math.h>
#include <string.h>

enum {
    CASES_AT_ONCE = 256,
    MOST_DEMANGLED = 100, /* more than any output shows */
};
/* Every input of a corpus took far less, under the sanitizers. A saved hang is stopped here. */
static const double INPUT_SECONDS = 0.5;

typedef struct measurement {
    const fuzz_entry *entry;
    subject *const *subjects;
    const char *out;
    char *scratch, *profiles, *merged;
    problem_result *result;
    line_coverage *coverage;
} measurement;

static bool run_tool(char *const *argv, spar_text *output, failure *error) {
    spar_text complaints = {0};
    int code = 0;
    process_spec spec = {argv, .output = output ? output : &complaints, .errors = &complaints};
    bool ok = process_run(&spec, INFINITY, &code, error) &&
              (code == 0 || FAIL(error, STATUS_ENVIRONMENT, "%s failed:\n%s", basename(argv[0]),
                                 text_string(&complaints)));
    text_free(&complaints);
    return ok;
}

/* Starts a command with the tool of clang's own version, since only that reads its profiles. */
static bool start_llvm_tool(const char *name, string_list *command, failure *error) {
    char *question = heap_format("-print-prog-name=%s", name);
    spar_text answer = {0};
    run_tool((char *[]){"clang", question, NULL}, &answer, &(failure){0});
    text_truncate(&answer, strcspn(text_string(&answer), "\n"));
    bool is_found = text_string(&answer)[0] == '/' && is_file(answer.data);
    char *path = is_found ? heap_copy(answer.data) : locate_program(name);
    text_free(&answer);
    free(question);
    if (!path) {
        return FAIL(error, STATUS_ENVIRONMENT, "--coverage needs %s (on Debian: apt install llvm)",
                    name);
    }
    string_list_take(command, path);
    return true;
}

/* ---- Running the corpus ---- */

static bool run_files(probe *runner, case_form form, const string_list *paths, failure *error) {
    test_case cases[CASES_AT_ONCE];
    bool ok = true;
    for (size_t at = 0, count = 0; ok && at < paths->count; at += count) {
        count = paths->count - at < CASES_AT_ONCE ? paths->count - at : CASES_AT_ONCE;
        for (size_t i = 0; i < count; i++) {
            cases[i] = (test_case){form};
            ok = ok && file_read(paths->items[at + i], &cases[i].text, error);
        }
        ok = ok && probe_run_all(runner, cases, count, error);
        for (size_t i = 0; i < count; i++) {
            case_free(&cases[i]);
        }
    }
    return ok;
}

/* All that a run of the fuzzer would start from, gathered in a folder of its own. */
static bool list_inputs(const measurement *self, const fuzz_target *target, string_list *paths,
                        failure *error) {
    workspace place = workspace_in(self->out, target);
    corpus all = {target, heap_format("%s/%s", self->scratch, fuzz_kind_name(target->kind))};
    string_list found = {0};
    bool ok = workspace_list_inputs(&place, &found, error) &&
              corpus_add_files(&all, &found, error) &&
              corpus_seed(&all, self->out, self->result, error) && corpus_list(&all, paths, error);
    if (found.count == 0) {
        result_leave(self->result, UNCHECKED_DOUBT, NULL,
                     "its %s target has not been fuzzed into %s, so only the empty input and any "
                     "seeds were run",
                     fuzz_kind_name(target->kind), self->out);
    }
    string_list_add(paths, "/dev/null");
    string_list_free(&found);
    free(all.folder);
    workspace_free(&place);
    return ok;
}

static bool run_target(const measurement *self, const fuzz_target *target, failure *error) {
    subject tested = entry_subject(self->entry);
    string_list settings = fuzz_environment(target, FOR_REPLAY);
    string_list_take(&settings, heap_format("LLVM_PROFILE_FILE=%s/%%p%%c", self->profiles));
    probe runner = {&tested, INPUT_SECONDS, .memory = self->entry->memory,
                    .program = self->entry->program, .quick_settings = settings.items};
    string_list paths = {0};
    bool ok =
        list_inputs(self, target, &paths, error) &&
        run_files(&runner, target->kind == FUZZ_PARSER ? CASE_BYTES : CASE_DRAWS, &paths, error);
    self->result->cases += paths.count;
    probe_close(&runner);
    string_list_free(&paths);
    string_list_free(&settings);
    return ok;
}

/* ---- Reading the counts ---- */

static bool is_named_after(const char *path, const char *name) {
    for (const char *at = path; (at = strstr(at, name)); at++) {
        char next = at[strlen(name)];
        if (at > path && at[-1] == '/' && (next == '/' || next == '.')) {
            return true;
        }
    }
    return false;
}

/* A file that a script generated is gone by now. */
static bool is_users_file(const void *data, const covered_file *file) {
    const measurement *self = data;
    for (subject *const *each = self->subjects; self->entry->tested && *each; each++) {
        if (*each != self->entry->tested && file->covered == 0 &&
            is_named_after(file->path, (*each)->name)) {
            return false;
        }
    }
    return !is_system_file(file->path) && !strstr(file->path, "/include/spar/") &&
           is_file(file->path);
}

static bool start_llvm_cov(const measurement *self, const char *action, string_list *command,
                           failure *error) {
    if (!start_llvm_tool("llvm-cov", command, error)) {
        return false;
    }
    split_on_space(action, command);
    string_list_take(command, heap_format("-instr-profile=%s", self->merged));
    string_list_add(command, self->entry->program);
    return true;
}

static bool read_counts(const measurement *self, failure *error) {
    string_list merging = {0};
    string_list exporting = {0};
    spar_text lcov = {0};
    bool ok = start_llvm_tool("llvm-profdata", &merging, error);
    split_on_space("merge -o", &merging);
    string_list_add(&merging, self->merged);
    string_list_add(&merging, self->profiles);
    ok = ok && run_tool(merging.items, NULL, error) &&
         start_llvm_cov(self, "export -format=lcov", &exporting, error) &&
         run_tool(exporting.items, &lcov, error);
    lcov_read(text_string(&lcov), is_users_file, self, self->coverage);
    text_free(&lcov);
    string_list_free(&exporting);
    string_list_free(&merging);
    return ok;
}

/* Without c++filt, the names stay as the linker has them. */
static void demangle(line_coverage *coverage) {
    size_t count = coverage->unreached_count;
    string_list command = {0};
    split_on_space("c++filt --no-params --", &command);
    for (size_t i = 0; i < count && i < MOST_DEMANGLED; i++) {
        string_list_add(&command, coverage->unreached[i].name);
    }
    spar_text names = {0};
    if (count > 0 && run_tool(command.items, &names, &(failure){0})) {
        char *rest = names.data;
        for (size_t i = 0; i < count && rest && *rest; i++) {
            heap_replace(&coverage->unreached[i].name, strsep(&rest, "\n"));
        }
    }
    text_free(&names);
    string_list_free(&command);
}

static bool write_annotated(const measurement *self, failure *error) {
    const line_coverage *coverage = self->coverage;
    char *folder = heap_format("%s/coverage/%s", self->out, self->entry->name);
    string_list command = {0};
    bool ok = start_llvm_cov(self, "show -format=html -Xdemangler c++filt", &command, error);
    string_list_take(&command, heap_format("-output-dir=%s", folder));
    for (size_t i = 0; i < coverage->file_count; i++) {
        string_list_add(&command, coverage->files[i].path);
    }
    folder_remove(folder);
    ok = ok && (coverage->file_count == 0 || run_tool(command.items, NULL, error));
    string_list_free(&command);
    free(folder);
    return ok;
}

static bool measure(measurement *self, failure *error) {
    double started = clock_seconds();
    self->scratch = folder_make_temporary(error);
    if (!self->scratch) {
        return false;
    }
    self->profiles = heap_format("%s/profiles", self->scratch);
    self->merged = heap_format("%s/merged", self->scratch);
    bool ok = true;
    for (fuzz_kind kind = 0; ok && kind < FUZZ_KINDS; kind++) {
        ok = !entry_has_target(self->entry, kind) ||
             run_target(self, &(fuzz_target){self->entry, kind}, error);
    }
    ok = ok && read_counts(self, error) && write_annotated(self, error);
    demangle(self->coverage);
    folder_remove(self->scratch);
    free(self->scratch);
    free(self->profiles);
    free(self->merged);
    self->result->seconds = clock_seconds() - started;
    return ok;
}

bool coverage_measure(const entry_list *entries, subject *const *subjects, const char *out,
                      run_result *run, failure *error) {
    spar_text lcov = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < entries->count; i++) {
        if (!entries->items[i].error) {
            line_coverage *counted = run->problems[i].coverage = heap_zeroed(1, sizeof *counted);
            ok = measure(&(measurement){&entries->items[i], subjects, out,
                                        .result = &run->problems[i], .coverage = counted},
                         error);
            spar_write(&lcov, text_string(&counted->lcov), counted->lcov.length);
        }
    }
    char *path = heap_format("%s/coverage/lcov.info", out);
    ok = ok && file_replace(path, lcov.data, lcov.length, error);
    free(path);
    text_free(&lcov);
    return ok;
}
