#include "cli/history_options.h"

#include "base/output/style.h"
#include "bench/stats/date.h"
#include "cli/publish.h"
#include "history/alarm.h"
#include "history/commit_order.h"
#include "history/merge.h"
#include "history/record.h"
#include "history/report/report.h"
#include "result/verdicts.h"

#include <string.h>
#include <sys/stat.h>
#include <time.h>

typedef struct import {
    const invocation *call;
    char *path; /* of the history */
    run_origin origin;
    run_result result;
    size_t added, duplicates;
    int64_t first_run;    /* the least id among the files' runs */
    int64_t runs;         /* in the history afterwards */
    bool ordered_by_date; /* although --commit was given */
} import;

/* What one operand holds. */
typedef struct input {
    timings sweep;
    database *other; /* a whole history, in place of that */
} input;

static bool read_origin(const invocation *call, run_origin *origin, failure *error) {
    origin->machine = option_text(call, "machine", NULL);
    origin->commit = option_text(call, "commit", NULL);
    origin->suite = option_text(call, "suite", NULL);
    const char *date = option_text(call, "date", NULL);
    return !date || date_parse(date, strlen(date), &origin->date) ||
           FAIL(error, STATUS_USAGE,
                "--date: expected a date such as 2026-03-01 or 2026-03-01T02:30:00+01:00, found "
                "'%s'",
                date);
}

static bool check_origin(const run_origin *origin, const timings *sweep, const char *path,
                         failure *error) {
    if (sweep->run_count > 1 && (origin->commit || origin->date)) {
        return FAIL(error, STATUS_USAGE, "%s holds many runs, so --commit and --date cannot apply",
                    path);
    }
    return !sweep->unclear_date || origin->date ||
           FAIL(error, STATUS_USAGE,
                "%s: the date '%.40s' is not clear; give it as --date YYYY-MM-DD", path,
                sweep->unclear_date);
}

static bool open_other(const run_origin *origin, input *given, const char *path, failure *error) {
    if (origin->commit || origin->date || origin->machine || origin->suite) {
        return FAIL(error, STATUS_USAGE,
                    "%s is a history, so --commit, --date, --machine and --suite cannot apply",
                    path);
    }
    given->other = database_begin(path, DATABASE_INSPECT, error);
    return given->other != NULL;
}

static bool close_other(input *given, failure *error) {
    bool sound = !given->other || database_abandon(given->other, error);
    given->other = NULL;
    return sound;
}

static bool read_files(const import *job, input *inputs, failure *error) {
    const string_list *paths = &job->call->operands;
    bool judges = option_given(job->call, "judge");
    for (size_t i = 0; i < paths->count; i++) {
        const char *path = paths->items[i];
        if (is_database_file(path)
                ? !open_other(&job->origin, &inputs[i], path, error)
                : !read_results(&inputs[i].sweep, path, judges, error) ||
                      !check_origin(&job->origin, &inputs[i].sweep, path, error)) {
            return false;
        }
    }
    return true;
}

static int64_t modified(const char *path) {
    struct stat facts;
    return stat(path, &facts) == 0 ? facts.st_mtime : time(NULL);
}

/* Returns the run's id if it is new, and otherwise 0. */
static int64_t store_run(import *job, database *store, const timings *sweep) {
    int64_t known = find_recorded_run(store, sweep, &job->origin);
    int64_t run = known ? known : record_run(store, sweep, &job->origin);
    job->first_run = run < job->first_run ? run : job->first_run;
    job->duplicates += known != 0;
    job->added += known == 0;
    return known ? 0 : run;
}

/* A file that holds a whole history has put its runs in order already. */
static void store_file(import *job, database *store, const timings *sweep, const char *source) {
    job->origin.source = source;
    job->origin.fallback_date = modified(source);
    run_result own = {0};
    result_take_warnings(&own, sweep, source);
    note_idle_rules(&own.unchecked, job->origin.rules, sweep);
    int64_t last = 0;
    for (size_t i = 0; i < sweep->run_count; i++) {
        last = store_run(job, store, &sweep->runs[i]);
    }
    int64_t run = sweep->run_count == 0 ? store_run(job, store, sweep) : 0;
    if (run && !record_position(store, run, NULL)) {
        job->ordered_by_date = job->origin.commit && !job->origin.date;
    }
    if (run || last) {
        record_unchecked(store, run ? run : last, &own.unchecked);
    }
    result_merge(&job->result, &own);
}

static bool store_other(import *job, database *store, input *given, failure *error) {
    merged_runs runs = history_merge(store, given->other);
    job->first_run = runs.first < job->first_run ? runs.first : job->first_run;
    job->added += runs.added;
    job->duplicates += runs.duplicates;
    return close_other(given, error);
}

static json_t *outcome_json(const import *job) {
    return json_pack("{sI sI sI}", "imported", (json_int_t)job->added, "duplicates",
                     (json_int_t)job->duplicates, "runs", (json_int_t)job->runs);
}

/* `summary` is NULL unless the history was judged. */
static void print_outcome(const import *job, json_t *summary) {
    if (job->ordered_by_date && job->runs > 1) {
        print_warning("git cannot place the commit here, so the run is ordered by when it was "
                      "measured; for an old commit, import in a full checkout or give --date");
    }
    if (option_given(job->call, "json")) {
        return;
    }
    printf("imported %zu run%s", job->added, job->added == 1 ? "" : "s");
    if (job->duplicates > 0) {
        printf(" (%zu already there)", job->duplicates);
    }
    printf("; %s now holds %lld\n", job->path, (long long)job->runs);
    if (summary) {
        report_print_text(summary);
    }
}

static exit_status commit_and_judge(import *job, database *store, failure *error) {
    review reviewed = review_history(store, option_threshold(job->call));
    json_t *summary = report_summary(store, &reviewed, job->call->program);
    bool stored = database_end(store, error);
    if (stored) {
        print_outcome(job, summary);
        review_add_doubts(&reviewed, job->first_run, &job->result.unchecked);
        json_object_update_new(summary, outcome_json(job));
    }
    exit_status status = stored ? publish_alarms(job->call, job->path, &reviewed, job->first_run,
                                                 &job->result, summary, error)
                                : error->status;
    json_decref(summary);
    review_free(&reviewed);
    return status;
}

/* All the files go in, or none. */
static exit_status store_files(import *job, input *inputs, failure *error) {
    database *store = database_begin(job->path, DATABASE_CREATE, error);
    if (!store) {
        return error->status;
    }
    for (size_t i = 0; i < job->call->operands.count; i++) {
        if (!inputs[i].other) {
            store_file(job, store, &inputs[i].sweep, job->call->operands.items[i]);
        } else if (!store_other(job, store, &inputs[i], error)) {
            database_abandon(store, &(failure){0});
            return error->status;
        }
    }
    job->runs = DATABASE_RUN(store, "SELECT count(*) FROM runs", "");
    if (option_given(job->call, "judge")) {
        return commit_and_judge(job, store, error);
    }
    if (!database_end(store, error)) {
        return error->status;
    }
    print_outcome(job, NULL);
    return publish(job->call, &job->result, outcome_json(job), error);
}

static exit_status run_import(const invocation *call, failure *error) {
import job = {call, option_db(call), .first_run = INT64_MAX };
    input *inputs = heap_zeroed(call->operands.count, sizeof *inputs);
    project plan = {0};
    bool read = load_rules(call, &plan, &job.result.unchecked, error) &&
                read_origin(call, &job.origin, error) && read_files(&job, inputs, error);
    job.origin.rules = plan.file ? &plan.rules : NULL;
    exit_status status = read ? store_files(&job, inputs, error) : error->status;
    for (size_t i = 0; i < call->operands.count; i++) {
        timings_free(&inputs[i].sweep);
        close_other(&inputs[i], &(failure){0});
    }
    free(inputs);
    result_free(&job.result);
    project_free(&plan);
    free(job.path);
    return status;
}

const command import_command = {
    .name = "import",
    .summary = "add benchmark results, or another history, to the history",
    .operands = "FILE...",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .example = "import results.json --commit $(git rev-parse HEAD) --judge",
    .options =
        (const option[]){
            {"judge", OPTION_FLAG, NULL,
             "exit 1 for a regression or a failing benchmark that no earlier run reported"},
            THRESHOLD_OPTION,
            RULES_OPTION,
            DB_OPTION,
            COMMIT_OPTION,
            {"date", OPTION_TEXT, "ISO8601",
             "when it was measured (default: what the file says, or its age)"},
            MACHINE_OPTION,
            {"suite", OPTION_TEXT, "NAME",
             "the suite's name in the history (default: the executable's)"},
            OUT_OPTION,
            JSON_OPTION,
            STRICT_OPTION,
            {0}},
    .run = run_import,
};
