#include "cli/measure_options.h"

#include "base/files.h"
#include "base/interrupt.h"
#include "base/machine.h"
#include "base/output/style.h"
#include "base/paths.h"
#include "bench/suites/suite_sweep.h"
#include "cli/history_options.h"
#include "cli/publish.h"
#include "cli/resolve.h"
#include "history/commit_order.h"
#include "history/project_suite.h"
#include "history/record.h"
#include "target/revision.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

typedef struct backfill {
    const invocation *call;
    project base;
    char *db, *machine, *suite;
    run_result result;
    suite_sweep_rules rules;
    string_list measured, known; /* commits */
    json_t *skipped;
} backfill;

/* Oldest first. They are counted back from the newest, which is so always among them. */
static bool choose_commits(const backfill *job, string_list *chosen, failure *error) {
    const char *range = job->call->operands.items[0];
    const char *dots = strstr(range, "..");
    if (!dots || dots == range || dots[2] == '.') {
        return FAIL(error, STATUS_USAGE, "expected a range such as v1.0..main, found '%s'", range);
    }
    const repository *within = &job->base.repo;
    char *start = heap_format("%.*s", (int)(dots - range), range);
    char *first = repository_resolve(within, start, error);
    char *last = first ? repository_resolve(within, dots[2] ? dots + 2 : "HEAD", error) : NULL;
    string_list all = {0};
    bool ok = last && git_lines(within->top,
                                GIT_WORDS("rev-list", "--first-parent", "--reverse", last, "--not",
                                          first, "--"),
                                &all, error);
    uint64_t every = option_integer(job->call, "every", 1);
    for (size_t i = 0; i < all.count; i++) {
        if ((all.count - 1 - i) % every == 0) {
            string_list_add(chosen, all.items[i]);
        }
    }
    string_list_free(&all);
    free(last);
    free(first);
    free(start);
    return ok &&
           (chosen->count > 0 || FAIL(error, STATUS_USAGE, "there are no commits in %s", range));
}

#define RUNS_OF_COMMITS                                                                            \
    "FROM runs JOIN machines ON machines.id = machine_id WHERE machines.name = ?1 AND suite = ?2 " \
    "AND NOT is_dirty"

/* Those at which this machine has timed all that is asked for, by an earlier backfill or a night.
 */
static bool find_known(backfill *job, string_list *commits, failure *error) {
    database *store = database_begin(job->db, DATABASE_CREATE, error);
    if (!store) {
        return false;
    }
    job->suite = project_suite(store, &job->base);
    sqlite3_stmt *rows = database_query(store,
                                        "SELECT commit_id " RUNS_OF_COMMITS
                                        " AND commit_id NOT NULL AND (part IS NULL OR part = ?3)"
                                        " AND (source = 'backfill' OR runs.id IN (SELECT run_id "
                                        "FROM results UNION SELECT run_id FROM readings))",
                                        "sss", job->machine, job->suite, job->rules.chosen.filter);
    while (database_next(store, rows)) {
        string_list_take(commits, column_copy(rows, 0));
    }
    return database_end(store, error);
}

/* The benchmarks that runs of a part of the project have timed at this commit. */
static bool find_timed(const backfill *job, const char *commit, string_list *names,
                       failure *error) {
    database *store = database_begin(job->db, DATABASE_READ, error);
    if (!store) {
        return false;
    }
    sqlite3_stmt *rows = database_query(
        store,
        "SELECT DISTINCT name FROM (SELECT run_id, series_id FROM results UNION ALL SELECT run_id, "
        "series_id FROM readings) JOIN series ON series.id = series_id WHERE run_id IN"
        " (SELECT runs.id " RUNS_OF_COMMITS " AND commit_id = ?3)",
        "sss", job->machine, job->suite, commit);
    while (database_next(store, rows)) {
        string_list_take(names, column_copy(rows, 0));
    }
    return database_end(store, error);
}

/* The run has the commit's date, so that the charts show when a change was made. */
static bool record(backfill *job, const char *commit, const run_result *sweep, bool is_rest,
                   failure *error) {
    const char *filter = job->rules.chosen.filter;
    char *date = git_answer(job->base.repo.top, GIT_WORDS("log", "-1", "--no-show-signature",
                                                          "--format=%ct", commit, "--"));
    run_origin origin = {.source = "backfill",
                         .machine = job->machine,
                         .commit = commit,
                         .suite = job->suite,
                         .project = job->base.file,
                         .rules = &job->base.rules,
                         .part = filter    ? filter
                                 : is_rest ? ""
                                           : NULL,
                         .date = date ? strtoll(date, NULL, 10) : 0};
    free(date);
    database *store = database_begin(job->db, DATABASE_UPDATE, error);
    if (!store) {
        return false;
    }
    record_position(store, record_run(store, &sweep->timings, &origin), job->base.repo.top);
    return database_end(store, error);
}

static void skip(backfill *job, const char *commit, const char *why) {
    print_printable_warning("skipped: %s", why);
    unchecked_add(&job->result.unchecked, UNCHECKED_BROKEN, short_commit(commit).text, "%s", why)
        ->is_excused = true;
    json_array_append_new(job->skipped,
                          json_pack("{ss so}", "commit", commit, "why", json_text(why)));
}

/* An old commit cannot be mended, so its troubles fail no run. */
static bool keep_sweep(backfill *job, const char *commit, const run_result *sweep, bool is_rest,
                       failure *error) {
    size_t timed = timings_benchmark_count(&sweep->timings);
    const char *trouble = sweep->error.message;
    if (timed == 0 && is_rest && !trouble[0]) {
        string_list_add(&job->known, commit);
        return true;
    }
    char *why = heap_format(timed ? "at %s%s%s" : "%s has nothing that can be timed%s%s",
                            short_commit(commit).text,
                            !trouble[0] ? ""
                            : timed     ? ", "
                                        : ": ",
                            trouble);
    if (timed == 0) {
        skip(job, commit, why);
    } else if (trouble[0]) {
        print_printable_warning("%s", why);
        unchecked_add(&job->result.unchecked, UNCHECKED_BROKEN, short_commit(commit).text, "%s",
                      trouble)
            ->is_excused = true;
    }
    free(why);
    bool ok = timed == 0 || record(job, commit, sweep, is_rest, error);
    if (ok && timed > 0) {
        fprintf(stderr, "%s: %zu benchmark%s timed\n", short_commit(commit).text, timed,
                timed == 1 ? "" : "s");
        string_list_add(&job->measured, commit);
    }
    return ok;
}

/* A commit that is cut short is not stored, so that the next run takes it whole. */
static bool measure_build(backfill *job, const char *commit, project *built, failure *error) {
    string_list timed = {0};
    suite_sweep_rules rules = job->rules;
    rules.chosen.except = &timed;
    unit_list units = {0};
    run_result sweep = {BY_BENCH};
    bool ok = find_timed(job, commit, &timed, error);
    if (ok && suite_sweep_find(&units, built, &rules, &sweep)) {
        suite_sweep_run(&units, &rules, commit, &sweep);
        ok = interrupted() || keep_sweep(job, commit, &sweep, timed.count > 0, error);
    } else if (ok) {
        *error = sweep.error;
        ok = interrupted();
    }
    result_free(&sweep);
    units_free(&units);
    string_list_free(&timed);
    return ok;
}

/* What is the machine's fault, such as a full disk, would befall every other commit too. */
static bool measure_commit(backfill *job, const char *commit, failure *error) {
    revision built = {0};
    bool ok = revision_build(&built, &job->base, commit, NULL, INFINITY, error);
    if (ok) {
        ok = measure_build(job, commit, &built.plan, error);
    } else if (error->status == STATUS_USAGE) {
        skip(job, commit, error->message);
        ok = true;
    }
    revision_free(&built);
    return ok;
}

static exit_status conclude(backfill *job, size_t total, failure *error) {
    size_t skipped = json_array_size(job->skipped);
    size_t left = total - job->measured.count - job->known.count - skipped;
    if (!option_given(job->call, "json")) {
        printf("%zu measured, %zu already in the history, %zu skipped", job->measured.count,
               job->known.count, skipped);
        if (left > 0) {
            printf("; the same command goes on with the other %zu", left);
        }
        putchar('\n');
    }
    if (left > 0) {
        unchecked_add(&job->result.unchecked, UNCHECKED_BUDGET, job->call->operands.items[0],
                      "%zu of its commits are still to be measured", left);
    }
    if (skipped == total) {
        failure_set(&job->result.error, STATUS_ENVIRONMENT, "no commit could be measured");
    }
    return publish(job->call, &job->result,
                   json_pack("{so so sO sI}", "measured", json_strings(&job->measured), "known",
                             json_strings(&job->known), "skipped", job->skipped, "left",
                             (json_int_t)left),
                   error);
}

/* Two backfills at once would store each commit twice, and disturb each other's times. The lock
 * lasts as long as the process. */
static bool wait_for_others(const char *db, failure *error) {
    char *path = heap_format("%s.lock", db);
    database *store = database_begin(db, DATABASE_CREATE, error);
    int lock =
        store && database_end(store, error) ? open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666) : -2;
    if (lock >= 0 && flock(lock, LOCK_EX | LOCK_NB) != 0) {
        print_warning("waiting for another backfill of this history to end");
        while (flock(lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK && !interrupted()) {
            usleep(100 * 1000);
        }
    }
    bool ok =
        lock >= 0 || (lock == -1 && FAIL_ERRNO(error, STATUS_ENVIRONMENT, "cannot open %s", path));
    free(path);
    return ok;
}

static exit_status fill(backfill *job, failure *error) {
    double last_start = clock_seconds() + option_real(job->call, "time", INFINITY);
    string_list commits = {0};
    string_list stored = {0};
    bool ok = choose_commits(job, &commits, error) && wait_for_others(job->db, error) &&
              find_known(job, &stored, error);
    for (size_t i = 0; ok && i < commits.count; i++) {
        bool has_time = job->measured.count == 0 || clock_seconds() < last_start;
        failure cause;
        if (string_list_has(&stored, commits.items[i])) {
            string_list_add(&job->known, commits.items[i]);
        } else if (has_time && !interrupted() && job->result.error.status == STATUS_OK &&
                   !measure_commit(job, commits.items[i], &cause)) {
            result_fail(&job->result, short_commit(commits.items[i]).text, &cause);
        }
    }
    exit_status status = ok ? conclude(job, commits.count, error) : error->status;
    string_list_free(&stored);
    string_list_free(&commits);
    return status;
}

static exit_status run_backfill(const invocation *call, failure *error) {
    backfill job = {call, .db = option_db(call), .machine = option_machine(call),
                    .skipped = json_array()};
    job.rules = suite_sweep_rules_for_history(option_real(call, "each", 0), option_jobs(call));
    interrupt_catch();
    char *out = path_from_here(option_out(call));
    job.rules.how.out = out;
    bool ok = resolve_project(call, &job.base, error) && project_open_git(&job.base, error) &&
              option_filter(call, &job.rules.chosen.filter, error);
    job.base.build_seconds = 0; /* --time only keeps further commits from starting */
    exit_status status = ok ? fill(&job, error) : error->status;
    free(out);
    string_list_free(&job.measured);
    string_list_free(&job.known);
    json_decref(job.skipped);
    project_free(&job.base);
    result_free(&job.result);
    free(job.suite);
    free(job.machine);
    free(job.db);
    return status;
}

const command backfill_command = {
    .name = "backfill",
    .summary = "measure a project's past commits into the history",
    .operands = "A..B",
    .min_operands = 1,
    .max_operands = 1,
    .example = "backfill v1.0..main --every 10",
    .options =
        (const option[]){{"every", OPTION_COUNT, "N", "only every Nth commit, counted back from B"},
                         {"time", OPTION_DURATION, "T", "start no further commit after this long"},
                         {"filter", OPTION_TEXT, "REGEX", "time only the benchmarks that match"},
                         {"each", OPTION_DURATION, "T", "how long to time each benchmark"},
                         DB_OPTION,
                         MACHINE_OPTION,
                         JOBS_OPTION,
                         PROJECT_OPTION,
                         OUT_OPTION,
                         JSON_OPTION,
                         STRICT_OPTION,
                         {0}},
    .run = run_backfill,
};
