#include "cli/command.h"

#include "base/files.h"
#include "base/interrupt.h"
#include "base/machine.h"
#include "cli/fuzz_entries.h"
#include "fuzz/driver/afl.h"
#include "fuzz/driver/coverage.h"
#include "fuzz/driver/coverage_summary.h"
#include "fuzz/driver/fuzz_summary.h"
#include "fuzz/driver/workspace.h"
#include "output/finding_text.h"
#include "output/style.h"
#include "problem/problem.h"

#include <stdio.h>
#include <string.h>

static const double DEFAULT_SECONDS = 60;

/* One use of the command. The run and the tallies have one element for each entry. */
typedef struct fuzz_job {
    const invocation *call;
    entry_list entries;
    run_result run;
    problem_tally *tallies;
} fuzz_job;

static void add_result(run_result *run, const fuzz_entry *entry) {
    problem_result *result = result_add_problem(run, entry->name);
    subject tested = entry_subject(entry);
    result->generator_version = tested.version;
    for (int i = tested.reference_count; i < tested.solver_count; i++) {
        if (tested.runnable & culprit_bit(i)) {
            string_list_add(&result->solvers, culprit_name(&tested, i));
        }
    }
}

static void add_results(fuzz_job *job) {
    for (size_t i = 0; i < job->entries.count; i++) {
        add_result(&job->run, &job->entries.items[i]);
    }
}

/* ---- Replaying ---- */

/* The only entry, or else the one whose folder the file is in. */
static fuzz_entry *entry_of_file(const entry_list *entries, const char *path) {
    fuzz_entry *innermost = entries->count == 1 ? entries->items : NULL;
    for (const char *part = path, *slash; (slash = strchr(part, '/')); part = slash + 1) {
        char *folder = heap_format("%.*s", (int)(slash - part), part);
        size_t position = entry_position(entries, folder);
        innermost = position < entries->count ? &entries->items[position] : innermost;
        free(folder);
    }
    return innermost;
}

static bool replay_file(fuzz_job *job, failure *error) {
    const char *path = option_text(job->call, "replay", NULL);
    fuzz_entry *entry = entry_of_file(&job->entries, path);
    if (!entry) {
        return FAIL(error, STATUS_USAGE,
                    "name the problem that %s is for: %s fuzz PROBLEM --replay FILE", path,
                    job->call->program);
    }
    if (entry->error) {
        return false;
    }
    add_result(&job->run, entry);
    problem_result *result = job->run.problems;
    fuzz_target target = {entry, entry->tested ? target_kind_of_file(path) : TARGET_PARSER};
    triage sorter = {option_out(job->call), .result = result};
    double started = clock_seconds();
    if (!triage_replay(&sorter, &target, path, error)) {
        return false;
    }
    job->run.seconds = result->seconds = clock_seconds() - started;
    if (option_given(job->call, "json")) {
        fuzz_print_json(&job->run, &(entry_list){entry, 1}, job->tallies, NULL);
        return true;
    }
    for (size_t i = 0; i < result->finding_count; i++) {
        finding_print(&result->findings[i], entry->name);
    }
    if (result->finding_count == 0) {
        printf("%s: no fault in %s's %s target\n", path, entry->name,
               target_kind_name(target.kind));
    }
    return true;
}

/* ---- Other runs' folders ---- */

static bool holds_entry(const char *out, const char *part, const fuzz_entry *entry) {
    char *folder = heap_format("%s/%s/%s", out, part, entry->name);
    bool holds = is_folder(folder);
    free(folder);
    return holds;
}

static bool pool_from(const fuzz_job *job, const char *other, failure *error) {
    bool has_any = false;
    for (size_t i = 0; i < job->entries.count; i++) {
        const fuzz_entry *entry = &job->entries.items[i];
        has_any |= holds_entry(other, "fuzz", entry) || holds_entry(other, "findings", entry);
        if (!workspace_pool(entry, option_out(job->call), other, error)) {
            return false;
        }
    }
    return has_any ||
           FAIL(error, STATUS_USAGE, "--pool: %s holds no run of %s; give that run's --out folder",
                other, job->entries.count == 1 ? job->entries.items->name : "these problems");
}

static bool pool(const fuzz_job *job, failure *error) {
    string_list others = {0};
    option_values(job->call, "pool", &others);
    bool ok = true;
    for (size_t i = 0; ok && i < others.count; i++) {
        ok = pool_from(job, others.items[i], error);
    }
    string_list_free(&others);
    return ok;
}

/* Of several problems, each gets a folder. */
static bool export(fuzz_job *job, failure *error) {
    const char *root = option_text(job->call, "export", NULL);
    bool ok = true;
    size_t total = 0;
    for (size_t i = 0; ok && i < job->entries.count; i++) {
        const fuzz_entry *entry = &job->entries.items[i];
        char *folder =
            job->entries.count > 1 ? heap_format("%s/%s", root, entry->name) : heap_copy(root);
        size_t count = 0;
        ok = workspace_export(entry, option_out(job->call), folder, &count, error);
        result_note(&job->run.problems[i], "%zu inputs were exported to %s", count, folder);
        total += count;
        free(folder);
    }
    return ok && (total > 0 || option_given(job->call, "time") ||
                  FAIL(error, STATUS_USAGE, "%s holds no corpus to export; add --time to make one",
                       option_out(job->call)));
}

/* ---- Fuzzing ---- */

static bool check_tools(const fuzz_job *job, failure *error) {
    bool ok = afl_check_installed(error);
    for (size_t i = 0; ok && i < job->entries.count; i++) {
        const fuzz_entry *entry = &job->entries.items[i];
        bool is_checked = entry->tested && i > 0; /* problems share one program */
        ok = is_checked || afl_check_version(entry, error);
    }
    return ok;
}

static bool checked_anything(const fuzz_job *job, failure *error) {
    for (size_t i = 0; i < job->run.problem_count; i++) {
        const problem_result *result = &job->run.problems[i];
        if (result->cases > 0 || result_failures(result) > 0 || job->entries.items[i].error) {
            return true;
        }
    }
    return job->run.interrupted ||
           FAIL(error, STATUS_USAGE, "--time was over before any input had been run");
}

static bool run_campaign(fuzz_job *job, failure *error) {
    const invocation *call = job->call;
    campaign plan = {option_out(call), option_real(call, "time", DEFAULT_SECONDS), job->run.seed,
                     option_jobs(call)};
    bool ok = campaign_run(&plan, &job->entries, &job->run, job->tallies, error);
    job->run.interrupted = interrupted();
    return ok && checked_anything(job, error);
}

static void print_search(const fuzz_job *job, bool has_fuzzed) {
    if (option_given(job->call, "json")) {
        fuzz_print_json(&job->run, &job->entries, job->tallies, NULL);
    } else if (has_fuzzed) {
        fuzz_print_text(&job->run, &job->entries, job->tallies);
    } else {
        fuzz_print_notes(&job->run);
    }
}

static bool search(fuzz_job *job, failure *error) {
    bool exports = option_given(job->call, "export");
    bool fuzzes = !exports || option_given(job->call, "time");
    if (!check_tools(job, error) || !pool(job, error)) {
        return false;
    }
    add_results(job);
    double started = clock_seconds();
    bool ok =
        (!fuzzes || run_campaign(job, error)) && (!exports || interrupted() || export(job, error));
    job->run.seconds = clock_seconds() - started;
    /* What was found before a failure is still told. */
    if (ok || result_status(&job->run) == STATUS_FINDING) {
        print_search(job, fuzzes);
    }
    return ok;
}

static bool measure_coverage(fuzz_job *job, failure *error) {
    const char *out = option_out(job->call);
    line_coverage *coverages = heap_zeroed(job->entries.count, sizeof *coverages);
    add_results(job);
    double started = clock_seconds();
    bool ok = pool(job, error) && coverage_measure(&job->entries, job->call->subjects, out,
                                                   &job->run, coverages, error);
    job->run.seconds = clock_seconds() - started;
    if (ok && option_given(job->call, "json")) {
        fuzz_print_json(&job->run, &job->entries, job->tallies, coverages);
    } else if (ok) {
        coverage_print_text(&job->run, coverages, out);
    }
    for (size_t i = 0; i < job->entries.count; i++) {
        coverage_free(&coverages[i]);
    }
    free(coverages);
    return ok;
}

/* True if there were none. */
static bool print_entry_errors(const entry_list *entries) {
    bool none = true;
    for (size_t i = 0; i < entries->count; i++) {
        if (entries->items[i].error) {
            failure error = {0};
            failure_set(&error, STATUS_USAGE, "%s: %s", entries->items[i].name,
                        entries->items[i].error);
            print_failure(&error);
            none = false;
        }
    }
    return none;
}

static exit_status do_job(fuzz_job *job, failure *error) {
    const invocation *call = job->call;
    *error = (failure){STATUS_USAGE};
    job->tallies = heap_zeroed(job->entries.count, sizeof *job->tallies);
    bool ok = (option_given(call, "replay")     ? replay_file
               : option_given(call, "coverage") ? measure_coverage
                                                : search)(job, error);
    free(job->tallies);
    bool is_whole = print_entry_errors(&job->entries);
    if (!ok) {
        return error->status;
    }
    *error = (failure){0};
    return is_whole || interrupted() ? result_status(&job->run) : STATUS_USAGE;
}

static exit_status run_fuzz(const invocation *call, failure *error) {
    fuzz_job job = {call, .run.seed = option_seed(call)};
    interrupt_catch();
    bool ok =
        options_exclusive(call, (const char *[]){"replay", "time", NULL}, error) &&
        options_exclusive(call, (const char *[]){"replay", "coverage", "export", NULL}, error) &&
        options_exclusive(call, (const char *[]){"replay", "pool", NULL}, error) &&
        options_exclusive(call, (const char *[]){"script", "project", NULL}, error) &&
        invocation_fuzz_entries(call, &job.entries, error);
    exit_status status = ok ? do_job(&job, error) : error->status;
    result_free(&job.run);
    entry_list_free(&job.entries);
    return status;
}

const command fuzz_command = {
    .name = "fuzz",
    .summary = "fuzz harnesses, parsers and solvers with AFL++ and the sanitizers",
    .operands = PROBLEMS_OR_SOURCES,
    .max_operands = SIZE_MAX,
    .example = "fuzz --time 10m",
    .options =
        (const option[]){
            {"time", OPTION_DURATION, "T", "the budget, not counting the build (default: 60s)"},
            JOBS_OPTION,
            {"script", OPTION_PATH, "FILE", "fuzz what this OSS-Fuzz build script makes"},
            {"replay", OPTION_PATH, "FILE", "run one saved input instead"},
            {"coverage", OPTION_FLAG, NULL, "say what the corpus so far reaches instead"},
            {"time-limit", OPTION_DURATION, "T", "an input that takes longer hangs (default: 2s)"},
            {"memory", OPTION_SIZE, "SIZE", "the most that an input may take (default: 1G)"},
            {"no-leaks", OPTION_FLAG, NULL, "do not look for memory leaks"},
            {"seeds", OPTION_PATH, "DIR", "more files to start from, in a folder or a zip file"},
            {"dictionary", OPTION_PATH, "FILE", "more tokens, in AFL++'s format"},
            {"pool", OPTION_FOLDERS, "OUT...", "first take in other runs' corpora and findings"},
            {"export", OPTION_PATH, "DIR", "copy the corpus there; with --time, after fuzzing"},
            {"seed", OPTION_NUMBER, "N", "for AFL++'s random choices (default: drawn)"},
            SOURCE_OPTIONS,
            PROJECT_OPTION,
            OUT_OPTION,
            JSON_OPTION,
            {0}},
    .run = run_fuzz,
};
