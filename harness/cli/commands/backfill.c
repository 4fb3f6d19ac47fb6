#include "cli/measure_options.h"

#include "base/interrupt.h"
#include "base/machine.h"
#include "cli/history_options.h"
#include "history/commit_order.h"
#include "history/record.h"
#include "measure/survey.h"
#include "output/style.h"

#include <math.h>
#include <string.h>

typedef struct backfill {
    const invocation *call;
    codebase base;
    char *db, *machine;
    survey_rules rules;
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

/* Those that this machine has timed already, by an earlier backfill or a night. */
static bool find_known(const backfill *job, string_list *commits, failure *error) {
    database *store = database_begin(job->db, DATABASE_CREATE, error);
    if (!store) {
        return false;
    }
    sqlite3_stmt *rows =
        database_query(store,
                       "SELECT commit_id FROM runs JOIN machines ON machines.id = machine_id"
                       " WHERE name = ? AND suite = ? AND commit_id NOT NULL AND NOT is_dirty"
                       " AND (source = 'backfill' OR runs.id IN (SELECT run_id FROM results))",
                       "ss", job->machine, PROJECT_FILE_NAME);
    while (database_next(store, rows)) {
        string_list_take(commits, column_copy(rows, 0));
    }
    return database_end(store, error);
}

/* The run has the commit's date, so that the charts show when a change was made. */
static bool record(backfill *job, const char *commit, const timings *results, failure *error) {
    char *date = git_answer(job->base.repo.top, GIT_WORDS("log", "-1", "--no-show-signature",
                                                          "--format=%ct", commit, "--"));
    run_origin origin = {.source = "backfill",
                         .machine = job->machine,
                         .commit = commit,
                         .project = job->base.present.file,
                         .date = date ? strtoll(date, NULL, 10) : 0};
    free(date);
    database *store = database_begin(job->db, DATABASE_UPDATE, error);
    if (!store) {
        return false;
    }
    record_commit_depth(store, record_run(store, results, &origin), job->base.repo.top);
    return database_end(store, error);
}

static void skip(backfill *job, const char *commit, const char *why) {
    print_printable_warning("skipped: %s", why);
    json_array_append_new(job->skipped,
                          json_pack("{ss so}", "commit", commit, "why", json_text(why)));
}

static bool keep_sweep(backfill *job, const char *commit, const survey *sweep, failure *error) {
    const string_list *faults = &sweep->bouts.faults;
    size_t timed = timings_benchmark_count(&sweep->results);
    if (timed == 0) {
        char *why = heap_format("%s has nothing that can be timed%s%s", short_commit(commit).text,
                                faults->count ? ": " : "", faults->count ? faults->items[0] : "");
        skip(job, commit, why);
        free(why);
        return true;
    }
    for (size_t i = 0; i < faults->count; i++) {
        print_printable_warning("at %s, %s", short_commit(commit).text, faults->items[i]);
    }
    if (!record(job, commit, &sweep->results, error)) {
        return false;
    }
    fprintf(stderr, "%s: %zu benchmark%s timed\n", short_commit(commit).text, timed,
            timed == 1 ? "" : "s");
    string_list_add(&job->measured, commit);
    return true;
}

/* A commit that is cut short is not stored, so that the next run takes it whole. */
static bool measure_commit(backfill *job, const char *commit, failure *error) {
    revision built = {0};
    survey sweep = {0};
    failure cause = {0};
    bool ok = true;
    if (revision_build(&built, &job->base, commit, INFINITY, &cause)) {
        bouts_find(&sweep.bouts, &built.plan, &job->rules.chosen, INFINITY);
        survey_run(&sweep, &job->rules);
        ok = interrupted() || keep_sweep(job, commit, &sweep, error);
    } else if (!interrupted()) {
        skip(job, commit, cause.message);
    }
    survey_free(&sweep);
    revision_free(&built);
    return ok;
}

static exit_status conclude(const backfill *job, size_t total, failure *error) {
    size_t skipped = json_array_size(job->skipped);
    size_t left = total - job->measured.count - job->known.count - skipped;
    if (option_given(job->call, "json")) {
        json_t *document = json_document();
        json_object_update_new(document,
                               json_pack("{so so sO sI}", "measured", json_strings(&job->measured),
                                         "known", json_strings(&job->known), "skipped",
                                         job->skipped, "left", (json_int_t)left));
        json_print(document);
    } else {
        printf("%zu measured, %zu already in the history, %zu skipped", job->measured.count,
               job->known.count, skipped);
        if (left > 0) {
            printf("; the same command goes on with the other %zu", left);
        }
        putchar('\n');
    }
    if (!interrupted() && skipped == total) {
        failure_set(error, STATUS_ENVIRONMENT, "no commit could be measured");
    }
    return interrupted() ? STATUS_INTERRUPTED : error->status;
}

static exit_status fill(backfill *job, failure *error) {
    double last_start = clock_seconds() + option_real(job->call, "time", INFINITY);
    string_list commits = {0};
    string_list stored = {0};
    bool ok = choose_commits(job, &commits, error) && find_known(job, &stored, error);
    for (size_t i = 0; ok && i < commits.count; i++) {
        bool has_time = job->measured.count == 0 || clock_seconds() < last_start;
        if (string_list_has(&stored, commits.items[i])) {
            string_list_add(&job->known, commits.items[i]);
        } else if (has_time && !interrupted()) {
            ok = measure_commit(job, commits.items[i], error);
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
    job.rules = survey_rules_for_history(option_real(call, "each", 0), option_jobs(call));
    interrupt_catch();
    bool ok = open_codebase(call, true, &job.base, error) && codebase_open_git(&job.base, error) &&
              option_filter(call, &job.rules.chosen.filter, error);
    string_list spar_options = ok ? spar_options_for(call, &job.base, NULL) : (string_list){0};
    job.rules.how.spar_options = &spar_options;
    exit_status status = ok ? fill(&job, error) : error->status;
    string_list_free(&spar_options);
    string_list_free(&job.measured);
    string_list_free(&job.known);
    json_decref(job.skipped);
    codebase_free(&job.base);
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
                         {0}},
    .run = run_backfill,
};
