#include "cli/history_options.h"

#include "base/interrupt.h"
#include "base/machine.h"
#include "bench/budget.h"
#include "bench/sweep.h"
#include "bench/sweep_table.h"
#include "cli/bench_against.h"
#include "cli/bench_builds.h"
#include "cli/bench_shards.h"
#include "cli/bench_survey.h"
#include "cli/measure_options.h"
#include "cli/project_operands.h"
#include "output/finding_text.h"

#include <math.h>

enum {
    MOST_REPETITIONS = 10000,
    MOST_INPUTS = 1000000,
};

static const double USUAL_ROW_SECONDS = 0.8;
static const double QUICK_ROW_SECONDS = 0.35; /* and about half a second with its preparation */
static const double LONGEST_ROW_SECONDS = 10;
static const double CASE_TIME_LIMIT = 120;

static bool read_settings(const invocation *call, timing_settings *settings, failure *error) {
    uint64_t repetitions = option_integer(call, "repetitions", 0);
    uint64_t inputs = option_integer(call, "inputs", 0);
    if (repetitions > MOST_REPETITIONS || inputs > MOST_INPUTS) {
        return FAIL(error, STATUS_USAGE, "--repetitions goes up to %d, and --inputs to %d",
                    MOST_REPETITIONS, MOST_INPUTS);
    }
    double each = option_given(call, "quick")  ? QUICK_ROW_SECONDS
                  : option_given(call, "time") ? LONGEST_ROW_SECONDS
                                               : USUAL_ROW_SECONDS;
    *settings = (timing_settings){
        .each = option_real(call, "each", each),
        .repetitions = (int)repetitions,
        .inputs = inputs,
        .time_limit = option_real(call, "time-limit", CASE_TIME_LIMIT),
        .memory = option_integer(call, "memory", machine_memory() / 2),
        .deadline = clock_seconds() + option_real(call, "time", INFINITY),
    };
    return options_exclusive(call, (const char *[]){"quick", "each", NULL}, error) &&
           options_exclusive(call, (const char *[]){"against", "shard", NULL}, error);
}

static exit_status refuse_empty_plan(const invocation *call, failure *error) {
    if (option_given(call, "filter")) {
        failure_set(error, STATUS_USAGE, "no benchmark matches '%s'; `%s bench --list` names them",
                    option_text(call, "filter", NULL), call->program);
    } else {
        failure_set(error, STATUS_USAGE,
                    "nothing to time: a problem needs `families` or `samples`");
    }
    return error->status;
}

static void print_for_people(const sweep_plan *plan, const sweep_result *result) {
    sweep_print_table(plan, result->document);
    for (size_t i = 0; i < result->findings.problem_count; i++) {
        const problem_result *problem = &result->findings.problems[i];
        for (size_t found = 0; found < problem->finding_count; found++) {
            putchar('\n');
            finding_print(&problem->findings[found], problem->name);
        }
    }
    json_t *context = json_object_get(result->document, "context");
    print_left_out(json_array_size(json_object_get(context, "spar_left_out")));
}

static exit_status sweep_status(const sweep_plan *plan, const sweep_result *result,
                                failure *error) {
    json_t *left_out =
        json_object_get(json_object_get(result->document, "context"), "spar_left_out");
    *error = result->first_error;
    if (interrupted() || result_status(&result->findings) != STATUS_OK) {
        return interrupted() ? STATUS_INTERRUPTED : STATUS_FINDING;
    }
    /* A shard may have no workload at all. */
    if (error->status == STATUS_OK && plan->count > 0 &&
        json_array_size(json_object_get(result->document, "benchmarks")) == 0) {
        failure_set(error, STATUS_USAGE, "nothing was timed: %s",
                    json_array_size(left_out) ? "--time is too short for even one benchmark"
                                              : "the chosen solvers do not take these inputs");
    }
    return error->status;
}

/* Workloads are dealt out from the most important down, so every shard has its share of each size.
 * A workload's rows stay together, and so each solver with its reference. */
static void keep_shard(sweep_plan *plan, const shard_label *shard) {
    size_t *order = plan_order(plan);
    bool *wanted = heap_zeroed(plan->count, sizeof *wanted);
    for (size_t i = 0; i < plan->count; i++) {
        wanted[order[i]] = shard_takes(shard, i);
    }
    plan_keep(plan, wanted);
    free(wanted);
    free(order);
}

static exit_status run_sweep(const invocation *call, sweep_plan *plan, timing_settings settings,
                             const shard_label *shard, const string_list *all_names,
                             failure *error) {
    bool whole =
        !option_given(call, "filter") && !option_given(call, "each") && !option_given(call, "time");
    sweep_options options = {settings, whole, call->program, option_out(call)};
    sweep_result result;
    interrupt_catch();
    if (!sweep_run(plan, &options, &result, error)) {
        return error->status;
    }
    if (option_given(call, "json")) {
        bench_mark_shard(result.document, shard, all_names, result.first_error.status == STATUS_OK);
        json_print(json_incref(result.document));
    } else {
        print_for_people(plan, &result);
    }
    exit_status status = sweep_status(plan, &result, error);
    sweep_free(&result);
    return status;
}

static exit_status list_names(const invocation *call, const sweep_plan *plan) {
    string_list names = plan_names(plan);
    print_benchmark_names(call, &names);
    string_list_free(&names);
    return STATUS_OK;
}

static exit_status run_in_one_sweep(const invocation *call, sweep_plan *plan,
                                    timing_settings settings, failure *error) {
    shard_label shard = {0};
    if (!option_shard(call, &shard, error)) {
        return error->status;
    }
    string_list all_names = plan_names(plan);
    keep_shard(plan, &shard);
    plan_fit(plan, option_real(call, "time", INFINITY));
    exit_status status = option_given(call, "list")
                             ? list_names(call, plan)
                             : run_sweep(call, plan, settings, &shard, &all_names, error);
    string_list_free(&all_names);
    return status;
}

/* Each of these takes many processes, so without a filter only the headlines are taken. */
static exit_status run_one_by_one(const invocation *call, sweep_plan *plan, failure *error) {
    if (!option_given(call, "filter")) {
        plan_keep_headlines(plan);
    }
    string_list names = plan_names(plan);
    exit_status status = bench_own_build(call, &names, error);
    string_list_free(&names);
    return status;
}

static exit_status run_plan(const invocation *call, sweep_plan *plan, timing_settings settings,
                            failure *error) {
    bool counts = false;
    if (plan->count == 0) {
        return refuse_empty_plan(call, error);
    }
    if (!option_metric(call, &counts, error)) {
        return error->status;
    }
    return counts || option_given(call, "against") ? run_one_by_one(call, plan, error)
                                                   : run_in_one_sweep(call, plan, settings, error);
}

static exit_status run_bench(const invocation *call, failure *error) {
    timing_settings settings;
    if (!read_settings(call, &settings, error)) {
        return error->status;
    }
    if (works_on_project(call) && !against_names_spar_program(call)) {
        return bench_project(call, error);
    }
    subject **problems = operand_subjects(call, error);
    sweep_plan plan = {0};
    bool ready = problems && plan_make(&plan, problems, option_text(call, "filter", NULL), error);
    exit_status status = ready ? run_plan(call, &plan, settings, error) : error->status;
    plan_free(&plan);
    free(problems);
    return status;
}

const command bench_command = {
    .name = "bench",
    .summary = "time the solvers, references and parsers, or a project's benchmarks",
    .operands = PROBLEMS_OR_SOURCES,
    .max_operands = SIZE_MAX,
    .example = "bench --quick --filter '/(best|reference)/'",
    .options =
        (const option[]){
            {"filter", OPTION_TEXT, "REGEX",
             "only the names PROBLEM/SOLVER/FAMILY/SIZE that match"},
            {"list", OPTION_FLAG, NULL, "print the names and time nothing"},
            {"quick", OPTION_FLAG, NULL, "about half a second a benchmark"},
            {"time", OPTION_DURATION, "T",
             "fit the sweep into this, leaving out what matters least"},
            {"each", OPTION_DURATION, "T", "how long to time each benchmark (default: 800ms)"},
            {"repetitions", OPTION_COUNT, "N", "of each benchmark (default: 12, fewer if slow)"},
            {"inputs", OPTION_COUNT, "N", "how many to cycle through (default: by their size)"},
            {"time-limit", OPTION_DURATION, "T",
             "a case that takes longer is a finding (default: 2m)"},
            {"memory", OPTION_SIZE, "SIZE", "for one solver (default: half of what is available)"},
            {"against", OPTION_PATH, "REVISION",
             "judge this build against a git revision, or another spar program"},
            METRIC_OPTION,
            {"processes", OPTION_COUNT, "N",
             "for each benchmark and side (default: 16, and more while in doubt)"},
            {"shard", OPTION_TEXT, "I/N", "time part I of N; merge joins the parts' JSON"},
            THRESHOLD_OPTION,
            JOBS_OPTION,
            PROJECT_OPTION,
            SOURCE_OPTIONS,
            OUT_OPTION,
            JSON_OPTION,
            {0}},
    .run = run_bench,
};
