#include "cli/command.h"

#include "base/files.h"
#include "base/interrupt.h"
#include "base/machine.h"
#include "cli/fuzz_entries.h"
#include "cli/publish.h"
#include "fuzz/driver/afl.h"
#include "fuzz/driver/campaign.h"
#include "fuzz/driver/coverage.h"
#include "fuzz/driver/workspace.h"
#include "result/result_text.h"
#include "runtime/problem/problem.h"
#include "target/building.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static const double DEFAULT_SECONDS = 60;

/* One use of the command. The run has a problem for each entry. */
typedef struct fuzz_job {
    const invocation *call;
    entry_list entries;
    run_result run;
} fuzz_job;

static void add_result(run_result *run, const fuzz_entry *entry) {
    problem_result *result = result_add_problem(run, entry->name);
    subject tested = entry_subject(entry);
    result->generator_version = tested.version;
    result->fuzzed = heap_zeroed(1, sizeof *result->fuzzed);
    heap_replace(&result->error, entry->error);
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
        return true;
    }
    add_result(&job->run, entry);
    problem_result *result = job->run.problems;
    fuzz_target replayed = {entry, entry->tested ? fuzz_kind_of_file(path) : FUZZ_PARSER};
    triage sorter = {option_out(job->call), .result = result};
    double started = clock_seconds();
    if (!triage_replay(&sorter, &replayed, path, error)) {
        return false;
    }
    result->seconds = clock_seconds() - started;
    if (result->finding_count == 0) {
        result_note(result, "%s: no fault in %s's %s target", path, entry->name,
                    fuzz_kind_name(replayed.kind));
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
    bool ok = campaign_run(&plan, &job->entries, &job->run, error);
    job->run.interrupted = interrupted();
    return ok && checked_anything(job, error);
}

static bool fuzzes(const invocation *call) {
    return !option_given(call, "export") || option_given(call, "time");
}

static bool search(fuzz_job *job, failure *error) {
    if (!check_tools(job, error) || !pool(job, error)) {
        return false;
    }
    add_results(job);
    return (!fuzzes(job->call) || run_campaign(job, error)) &&
           (!option_given(job->call, "export") || interrupted() || export(job, error));
}

static bool measure_coverage(fuzz_job *job, failure *error) {
    add_results(job);
    return pool(job, error) && coverage_measure(&job->entries, job->call->subjects,
                                                option_out(job->call), &job->run, error);
}

static void fuzz_entries(fuzz_job *job) {
    const invocation *call = job->call;
    double started = clock_seconds();
    failure cause;
    if (!(option_given(call, "replay")     ? replay_file
          : option_given(call, "coverage") ? measure_coverage
                                           : search)(job, &cause)) {
        result_fail(&job->run, "the fuzzing", &cause);
    }
    job->run.seconds = clock_seconds() - started;
}

/* Their own program fuzzes them, by its instrumented twin. */
static void fuzz_problems(fuzz_job *job, chosen_targets *chosen) {
    target *sources = chosen->plan.targets;
    failure cause;
    if (target_build(&chosen->plan, sources, PROGRAM_PLAIN, &cause) &&
        target_build(&chosen->plan, sources, twin_kind(job->call), &cause)) {
        char *seed = heap_format("%" PRIu64, job->run.seed);
        delegate(job->call, sources, (request){BY_FUZZ, &chosen->names, .seed = seed},
                 (const char *[]){"strict", NULL}, &job->run);
        free(seed);
    } else {
        target_fail(sources, &job->run, &cause);
    }
}

static void print_replay(const run_result *run) {
    findings_print(run);
    for (size_t i = 0; run->problem_count > 0 && i < run->problems->notes.count; i++) {
        puts(run->problems->notes.items[i]);
    }
}

static void print_for_people(const invocation *call, const run_result *run) {
    if (option_given(call, "replay")) {
        print_replay(run);
    } else if (option_given(call, "coverage")) {
        coverage_print(run, option_out(call));
    } else {
        (fuzzes(call) ? fuzz_print : notes_print)(run);
    }
}

static exit_status do_job(fuzz_job *job, chosen_targets *chosen, failure *error) {
    if (job->entries.count > 0 && !interrupted()) {
        fuzz_entries(job);
    } else if (job->run.error.status == STATUS_OK && !interrupted()) {
        fuzz_problems(job, chosen);
    }
    if (wants_text(job->call, &job->run)) {
        print_for_people(job->call, &job->run);
    }
    return publish(job->call, &job->run, NULL, error);
}

static exit_status run_fuzz(const invocation *call, failure *error) {
    fuzz_job job = {call, .run = {BY_FUZZ, option_seed(call)}};
    chosen_targets chosen = {0};
    interrupt_catch();
    bool ok =
        options_exclusive(call, (const char *[]){"replay", "time", NULL}, error) &&
        options_exclusive(call, (const char *[]){"replay", "coverage", "export", NULL}, error) &&
        options_exclusive(call, (const char *[]){"replay", "pool", NULL}, error) &&
        options_exclusive(call, (const char *[]){"script", "project", NULL}, error) &&
        resolve(call, &chosen, error) &&
        find_fuzz_entries(call, &chosen, &job.entries, &job.run, error);
    exit_status status = ok ? do_job(&job, &chosen, error) : error->status;
    result_free(&job.run);
    entry_list_free(&job.entries);
    chosen_targets_free(&chosen);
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
            STRICT_OPTION,
            {0}},
    .run = run_fuzz,
};
