#include "cli/history_options.h"

#include "base/interrupt.h"
#include "cli/measure_options.h"
#include "cli/project_operands.h"
#include "nightly/night.h"
#include "output/style.h"
#include "report/report.h"

#include <string.h>
#include <time.h>

#define DEFAULT_SECONDS 600.0

static bool read_skips(const invocation *call, night_plan *plan, failure *error) {
    char *list = heap_copy(option_text(call, "skip", ""));
    bool known = true;
    char *rest = NULL;
    for (char *name = strtok_r(list, ",", &rest); known && name;
         name = strtok_r(NULL, ",", &rest)) {
        if (strcmp(name, "bench") == 0) {
            plan->skip_bench = true;
        } else if (strcmp(name, "fuzz") == 0) {
            plan->skip_fuzz = true;
        } else if (strcmp(name, "verify") == 0) {
            plan->skip_verify = true;
        } else {
            known = FAIL(error, STATUS_USAGE, "--skip: expected bench, fuzz or verify, found '%s'",
                         name);
        }
    }
    free(list);
    return known;
}

/* Better to refuse a history now than after eight hours. */
static bool check_history(const char *path, failure *error) {
    database *store = database_begin(path, DATABASE_CREATE, error);
    return store && database_end(store, error);
}

static exit_status status_of(const night *tonight, bool regressed, failure *error) {
    if (interrupted()) {
        return STATUS_INTERRUPTED;
    }
    if (regressed || night_has_findings(tonight)) {
        return STATUS_FINDING;
    }
    const stage *stages[] = {&tonight->bench, &tonight->fuzz, &tonight->verify};
    for (size_t i = 0; i < COUNT_OF(stages); i++) {
        if (stages[i]->outcome == STAGE_FAILED) {
            failure_set(error, STATUS_ENVIRONMENT, "the %s stage failed: %s", stages[i]->name,
                        stages[i]->summary);
            return error->status;
        }
    }
    return STATUS_OK;
}

static bool did_anything(const night *tonight, failure *error) {
    return tonight->bench.outcome != STAGE_SKIPPED || tonight->fuzz.outcome != STAGE_SKIPPED ||
           tonight->verify.outcome != STAGE_SKIPPED ||
           FAIL(error, STATUS_USAGE, "no stage ran (bench: %s; fuzz: %s; verify: %s)",
                tonight->bench.summary, tonight->fuzz.summary, tonight->verify.summary);
}

/* So that a full disk does not also hide how the night went. */
static void tell_of_stages(const night *tonight) {
    print_warning("this night could not be stored or reported; its findings are in %s/findings",
                  tonight->plan.out);
    print_warning("bench: %s; fuzz: %s; verify: %s", tonight->bench.summary, tonight->fuzz.summary,
                  tonight->verify.summary);
}

static exit_status salvage(const night *tonight, const failure *error) {
    tell_of_stages(tonight);
    night_save_aside(tonight);
    return error->status;
}

/* An interrupted night exits with 130, so it leaves its regressions for the next one to report. */
static exit_status report_night(const invocation *call, const night *tonight,
                                const review *reviewed, json_t *summary, int64_t run,
                                failure *error) {
    if (!publish_report(call, reviewed, summary, error)) {
        tell_of_stages(tonight);
        return error->status;
    }
    bool regressed =
        !interrupted() && deliver_alarms(tonight->plan.db, reviewed, run) == STATUS_FINDING;
    return status_of(tonight, regressed, error);
}

static exit_status conclude(const invocation *call, const night *tonight, failure *error) {
    database *store = database_begin(tonight->plan.db, DATABASE_CREATE, error);
    if (!store) {
        return salvage(tonight, error);
    }
    int64_t run = night_record(tonight, store);
    review reviewed = review_history(store, tonight->plan.threshold_percent);
    json_t *summary = report_summary(store, &reviewed, call->program);
    json_object_set(
        summary, "left_out",
        json_object_get(json_object_get(tonight->bench.result, "context"), "spar_left_out"));
    exit_status status = database_end(store, error)
                             ? report_night(call, tonight, &reviewed, summary, run, error)
                             : salvage(tonight, error);
    json_decref(summary);
    review_free(&reviewed);
    return status;
}

static exit_status run_night(const invocation *call, night_plan *plan, failure *error) {
    if (!read_skips(call, plan, error) || !check_history(plan->db, error)) {
        return error->status;
    }
    interrupt_catch();
    night tonight = night_run(plan);
    exit_status status =
        did_anything(&tonight, error) ? conclude(call, &tonight, error) : error->status;
    night_free(&tonight);
    return status;
}

static exit_status run_on_problems(const invocation *call, night_plan plan, failure *error) {
    subject **problems = operand_subjects(call, error);
    plan.problems = problems;
    exit_status status = problems ? run_night(call, &plan, error) : error->status;
    free(problems);
    return status;
}

/* Outside a git checkout the night runs all the same, and only the history judges it. */
static exit_status run_on_project(const invocation *call, night_plan plan, failure *error) {
    codebase base = {0};
    exit_status status = STATUS_OK;
    if (open_codebase(call, true, &base, error) &&
        check_any_project_operands(call, &base.present, error) &&
        option_filter(call, &plan.filter, error)) {
        codebase_open_git(&base, &(failure){0});
        string_list spar_options = spar_options_for(call, &base, NULL);
        plan.base = &base;
        plan.keys = &call->operands;
        plan.spar_options = &spar_options;
        plan.each_seconds = option_real(call, "each", 0);
        plan.job_count = option_jobs(call);
        status = run_night(call, &plan, error);
        string_list_free(&spar_options);
    } else {
        status = error->status;
    }
    codebase_free(&base);
    return status;
}

static exit_status run_nightly(const invocation *call, failure *error) {
    char *db = option_db(call);
    char *machine = option_machine(call);
    night_plan plan = {.seconds = option_real(call, "time", DEFAULT_SECONDS),
                       .threshold_percent = option_threshold(call),
                       .out = option_out(call),
                       .db = db,
                       .filter = option_text(call, "filter", NULL),
                       .each = option_text(call, "each", NULL),
                       .seed = option_text(call, "seed", NULL),
                       .jobs = option_text(call, "jobs", NULL),
                       .origin = {.source = "nightly",
                                  .machine = machine,
                                  .commit = option_text(call, "commit", NULL),
                                  .date = time(NULL)}};
    exit_status status = works_on_project(call) ? run_on_project(call, plan, error)
                                                : run_on_problems(call, plan, error);
    free(machine);
    free(db);
    return status;
}

const command nightly_command = {
    .name = "nightly",
    .summary = "benchmark, fuzz and verify within a budget; record, judge and report the night",
    .operands = PROBLEMS_OR_SOURCES,
    .max_operands = SIZE_MAX,
    .example = "nightly --time 8h",
    .options =
        (const option[]){
            {"time", OPTION_DURATION, "T", "the whole night's budget (default: 10m)"},
            {"skip", OPTION_TEXT, "STAGES",
             "leave out bench, fuzz or verify; separate several by commas"},
            {"filter", OPTION_TEXT, "REGEX", "time only the benchmarks that match"},
            {"each", OPTION_DURATION, "T", "time each benchmark for at most this long"},
            DB_OPTION,
            THRESHOLD_OPTION,
            MACHINE_OPTION,
            COMMIT_OPTION,
            SEED_OPTION,
            JOBS_OPTION,
            PROJECT_OPTION,
            SOURCE_OPTIONS,
            OUT_OPTION,
            JSON_OPTION,
            {0}},
    .run = run_nightly,
};
