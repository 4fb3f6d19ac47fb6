#include "cli/history_options.h"

#include "base/files.h"
#include "base/interrupt.h"
#include "base/locate.h"
#include "base/machine.h"
#include "bench/against.h"
#include "bench/budget.h"
#include "bench/sweep.h"
#include "bench/sweep_table.h"
#include "output/finding_text.h"

#include <math.h>
#include <string.h>

enum {
    MOST_REPETITIONS = 10000,
    MOST_INPUTS = 1000000,
    USUAL_PROCESSES = 30,
    QUICK_PROCESSES = 8,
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
    return options_exclusive(call, (const char *[]){"quick", "each", NULL}, error);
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

static exit_status list_names(const invocation *call, const sweep_plan *plan) {
    json_t *names = json_array();
    for (const workload *work = plan->workloads; work < plan->workloads + plan->count; work++) {
        for (const plan_row *row = work->rows; row < work->rows + work->row_count; row++) {
            if (!row->left_out && option_given(call, "json")) {
                json_array_append_new(names, json_text(row->name));
            } else if (!row->left_out) {
                puts(row->name);
            }
        }
    }
    if (option_given(call, "json")) {
        json_t *document = json_document();
        json_object_set(document, "names", names);
        json_print(document);
    }
    json_decref(names);
    return STATUS_OK;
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
    size_t left_out = json_array_size(json_object_get(context, "spar_left_out"));
    if (left_out > 0) {
        printf("\nLeft out: %zu benchmark%s, which --json names.\n", left_out,
               left_out == 1 ? "" : "s");
    }
}

static exit_status sweep_status(const sweep_result *result, failure *error) {
    json_t *left_out =
        json_object_get(json_object_get(result->document, "context"), "spar_left_out");
    *error = result->first_error;
    if (interrupted() || result_status(&result->findings) != STATUS_OK) {
        return interrupted() ? STATUS_INTERRUPTED : STATUS_FINDING;
    }
    if (error->status == STATUS_OK &&
        json_array_size(json_object_get(result->document, "benchmarks")) == 0) {
        failure_set(error, STATUS_USAGE, "nothing was timed: %s",
                    json_array_size(left_out) ? "--time is too short for even one benchmark"
                                              : "the chosen solvers do not take these inputs");
    }
    return error->status;
}

static exit_status run_sweep(const invocation *call, sweep_plan *plan, timing_settings settings,
                             failure *error) {
    bool whole =
        !option_given(call, "filter") && !option_given(call, "each") && !option_given(call, "time");
    sweep_options options = {settings, whole, call->program, option_out(call)};
    sweep_result result;
    if (!sweep_run(plan, &options, &result, error)) {
        return error->status;
    }
    if (option_given(call, "json")) {
        json_print(json_incref(result.document));
    } else {
        print_for_people(plan, &result);
    }
    exit_status status = sweep_status(&result, error);
    sweep_free(&result);
    return status;
}

/* Repetitions of a millisecond or two are seldom pre-empted, so their median bears a busy machine.
 */
static string_list options_for_both_sides(const invocation *call) {
    static const char *const defaults[][2] = {
        {"each", "24ms"}, {"repetitions"}, {"time-limit"}, {"memory"}, {"out"}};
    string_list arguments = {0};
    for (size_t i = 0; i < COUNT_OF(defaults); i++) {
        const char *value = option_text(call, defaults[i][0], defaults[i][1]);
        if (value) {
            string_list_take(&arguments, heap_format("--%s=%s", defaults[i][0], value));
        }
    }
    return arguments;
}

/* As a shell would, except that a file in this folder needs no "./". */
static char *find_other(const char *name, failure *error) {
    char *path = is_file(name)       ? realpath(name, NULL)
                 : strchr(name, '/') ? NULL
                                     : locate_program(name);
    if (!path) {
        failure_set(error, STATUS_USAGE, "--against: there is no program '%s'", name);
    }
    return path;
}

static exit_status run_against(const invocation *call, const sweep_plan *plan,
                               timing_settings settings, failure *error) {
    char *other = find_other(option_text(call, "against", NULL), error);
    string_list passed_on = options_for_both_sides(call);
    uint64_t rounds = option_given(call, "quick") ? QUICK_PROCESSES : USUAL_PROCESSES;
    against_options options = {other, &passed_on, settings.inputs,
                               option_integer(call, "processes", rounds), settings.deadline};
    timings theirs = {0};
    timings ours = {0};
    bool ran = other && against_run(plan, &options, &theirs, &ours, error);
    exit_status status = ran ? comparison_report(call, &theirs, &ours, error) : error->status;
    timings_free(&theirs);
    timings_free(&ours);
    string_list_free(&passed_on);
    free(other);
    return interrupted() ? STATUS_INTERRUPTED : status;
}

static exit_status run_plan(const invocation *call, sweep_plan *plan, timing_settings settings,
                            failure *error) {
    if (plan->count == 0) {
        return refuse_empty_plan(call, error);
    }
    bool against = option_given(call, "against");
    if (!against) {
        plan_fit(plan, option_real(call, "time", INFINITY));
    } else if (!option_given(call, "filter")) {
        against_choose_default(plan);
    }
    if (option_given(call, "list")) {
        return list_names(call, plan);
    }
    interrupt_catch();
    return against ? run_against(call, plan, settings, error)
                   : run_sweep(call, plan, settings, error);
}

static exit_status run_bench(const invocation *call, failure *error) {
    const spar_problem **problems = operand_problems(call, error);
    timing_settings settings;
    sweep_plan plan = {0};
    bool ready = problems && read_settings(call, &settings, error) &&
                 plan_make(&plan, problems, option_text(call, "filter", NULL), error);
    exit_status status = ready ? run_plan(call, &plan, settings, error) : error->status;
    plan_free(&plan);
    free(problems);
    return status;
}

const command bench_command = {
    .name = "bench",
    .summary = "time the solvers, references and parsers",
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
            {"against", OPTION_PATH, "OTHER_SPAR", "judge this build against an older one"},
            {"processes", OPTION_COUNT, "N", "with --against, for each side (default: 30)"},
            THRESHOLD_OPTION,
            SOURCE_OPTIONS,
            OUT_OPTION,
            JSON_OPTION,
            {0}},
    .run = run_bench,
};
