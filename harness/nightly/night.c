#include "nightly/night.h"
#include "nightly/steps.h"

#include "base/interrupt.h"
#include "base/machine.h"
#include "base/units.h"
#include "problem/problem.h"

#include <math.h>
#include <stdio.h>

/* Of the whole budget. What a stage does not use goes to those after it. */
#define BENCH_SHARE 0.4
#define LONE_SURVEY_SHARE 0.5 /* a project with only benchmarks keeps the rest for its suspects */
#define RETIME_SHARE 0.15
#define LEAST_VERIFY_SHARE 0.1
#define REPORT_SHARE 0.04

/* Of what is left when they start, if other stages are still to come. */
#define BISECT_SHARE 0.6
#define COVERAGE_SHARE 0.1

#define SHORTEST_STAGE 0.5
#define LONGEST_RETIME 600.0
#define LONGEST_REPORT 30.0

void add_option(string_list *arguments, const char *name, const char *value) {
    if (value) {
        string_list_take(arguments, heap_format("%s=%s", name, value));
    }
}

static string_list problem_arguments(const night_plan *plan, const char *command,
                                     bool solvable_only) {
    string_list arguments = {0};
    string_list_add(&arguments, command);
    for (subject *const *each = plan->problems; *each; each++) {
        if (!solvable_only || subject_is_solvable(*each)) {
            string_list_add(&arguments, (*each)->name);
        }
    }
    add_option(&arguments, "--out", plan->out);
    return arguments;
}

string_list step_arguments(const night *tonight, const char *command, double seconds,
                           bool solvable_only) {
    string_list arguments =
        tonight->plan.base
            ? project_arguments(tonight, command, solvable_only ? PART_KERNELS : PART_FUZZ)
            : problem_arguments(&tonight->plan, command, solvable_only);
    string_list_take(&arguments, heap_format("--time=%.0fms", ceil(seconds * 1000)));
    return arguments;
}

static bool has_solvable_problem(const night_plan *plan) {
    subject *const *each = plan->problems;
    while (*each && !subject_is_solvable(*each)) {
        each++;
    }
    return *each != NULL;
}

static bool may_start(stage *part, bool skipped, double seconds) {
    if (skipped) {
        stage_summarize(part, "left out by --skip");
    } else if (interrupted() && !part->summary) {
        part->outcome = STAGE_INTERRUPTED;
        stage_summarize(part, "the night ended before it");
    } else if (seconds < SHORTEST_STAGE) {
        stage_summarize(part, "no time was left for it");
    }
    if (!part->summary) {
        fprintf(stderr, "%s: up to %s\n", part->name, format_duration(seconds).text);
    }
    return !part->summary;
}

static double time_left(const night *tonight) {
    return tonight->deadline - clock_seconds();
}

static void skip_if_empty(const night_plan *plan, project_part part, const char *what, stage *own) {
    string_list keys = project_keys(plan, part);
    if (keys.count == 0) {
        stage_summarize(own, "there are no %s%s", what,
                        plan->keys->count ? " among those named" : "");
    }
    string_list_free(&keys);
}

static night start_night(const night_plan *plan) {
    double budget = plan->seconds;
    night tonight = {.plan = *plan,
                     .deadline =
                         clock_seconds() + budget - fmin(REPORT_SHARE * budget, LONGEST_REPORT),
                     .bench.name = "bench",
                     .fuzz.name = "fuzz",
                     .verify.name = "verify",
                     .coverage.name = "coverage",
                     .fixed = json_array(),
                     .still_failing = json_array(),
                     .superseded = json_array()};
    if (plan->base) {
        skip_if_empty(plan, PART_BENCHMARKS, "benchmarks", &tonight.bench);
        skip_if_empty(plan, PART_FUZZ, "fuzz targets", &tonight.fuzz);
        skip_if_empty(plan, PART_KERNELS, "kernels", &tonight.verify);
    } else if (!has_solvable_problem(plan)) {
        stage_summarize(&tonight.verify, "there are only parsers, and no solvers to verify");
    }
    if (plan->base && plan->base->repo.top) {
        tonight.head = repository_resolve(&plan->base->repo, "HEAD", &(failure){0});
        tonight.is_dirty = repository_is_dirty(&plan->base->repo);
    }
    return tonight;
}

/* Returns the benchmarks to time again at the end of the night. A project's are settled at once. */
static string_list run_bench_stage(night *tonight, bool others_follow) {
    const night_plan *plan = &tonight->plan;
    double alone = plan->base ? LONE_SURVEY_SHARE : 1 - REPORT_SHARE - RETIME_SHARE;
    double share = plan->seconds * (others_follow ? BENCH_SHARE : alone);
    if (!may_start(&tonight->bench, plan->skip_bench, share)) {
        return (string_list){0};
    }
    if (!plan->base) {
        step_bench(tonight, share);
        return find_suspects(tonight);
    }
    step_survey(tonight, share);
    step_investigate(tonight, others_follow ? BISECT_SHARE : 1);
    return (string_list){0};
}

static void run_fuzz_stage(night *tonight, double share) {
    double coverage = tonight->plan.base ? COVERAGE_SHARE * share : 0;
    if (may_start(&tonight->fuzz, tonight->plan.skip_fuzz, share)) {
        step_search(tonight, &tonight->fuzz, share - coverage);
    }
    if (tonight->plan.base && tonight->fuzz.result && !interrupted()) {
        step_coverage(tonight, coverage);
    }
}

/* The sweep goes first, on a machine that nothing has warmed or is still using. Verifying goes
 * last, since it can fill exactly the time that remains. */
night night_run(const night_plan *plan) {
    night tonight = start_night(plan);
    bool verifies = !plan->skip_verify && !tonight.verify.summary;
    bool fuzzes = !plan->skip_fuzz && !tonight.fuzz.summary;
    string_list suspects = run_bench_stage(&tonight, verifies || fuzzes);
    double retime = suspects.count ? fmin(RETIME_SHARE * plan->seconds, LONGEST_RETIME) : 0;

    run_fuzz_stage(&tonight, (time_left(&tonight) - retime) / (verifies ? 2 : 1));
    double share = fmax(time_left(&tonight) - retime, LEAST_VERIFY_SHARE * plan->seconds);
    if (may_start(&tonight.verify, plan->skip_verify, share)) {
        step_search(&tonight, &tonight.verify, share);
    }
    step_recheck(&tonight);
    if (suspects.count) {
        step_retime(&tonight, &suspects, retime);
    }
    string_list_free(&suspects);
    return tonight;
}

void night_free(night *tonight) {
    stage_free(&tonight->bench);
    stage_free(&tonight->fuzz);
    stage_free(&tonight->verify);
    stage_free(&tonight->coverage);
    free(tonight->head);
    checks_free(&tonight->checks);
    timings_free(&tonight->sweep);
    json_decref(tonight->fixed);
    json_decref(tonight->still_failing);
    json_decref(tonight->superseded);
}
