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
#define RETIME_SHARE 0.15
#define LEAST_VERIFY_SHARE 0.1
#define REPORT_SHARE 0.04

#define SHORTEST_STAGE 0.5
#define LONGEST_RETIME 600.0
#define LONGEST_REPORT 30.0

void add_option(string_list *arguments, const char *name, const char *value) {
    if (value) {
        string_list_take(arguments, heap_format("%s=%s", name, value));
    }
}

string_list step_arguments(const night *tonight, const char *command, double seconds,
                           bool solvable_only) {
    string_list arguments = {0};
    string_list_add(&arguments, command);
    for (const spar_problem *const *each = tonight->plan.problems; *each; each++) {
        if (!solvable_only || problem_is_solvable(*each)) {
            string_list_add(&arguments, (*each)->name);
        }
    }
    string_list_take(&arguments, heap_format("--time=%.0fms", ceil(seconds * 1000)));
    add_option(&arguments, "--out", tonight->plan.out);
    return arguments;
}

static bool has_solvable_problem(const night_plan *plan) {
    const spar_problem *const *each = plan->problems;
    while (*each && !problem_is_solvable(*each)) {
        each++;
    }
    return *each != NULL;
}

static bool may_start(stage *part, bool skipped, double seconds) {
    if (skipped) {
        stage_summarize(part, "left out by --skip");
    } else if (interrupted()) {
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

/* The sweep goes first, on a machine that nothing has warmed or is still using. Verifying goes
 * last, since it can fill exactly the time that remains. */
night night_run(const night_plan *plan) {
    double budget = plan->seconds;
    night tonight = {.plan = *plan,
                     .deadline =
                         clock_seconds() + budget - fmin(REPORT_SHARE * budget, LONGEST_REPORT),
                     .bench.name = "bench",
                     .fuzz.name = "fuzz",
                     .verify.name = "verify",
                     .fixed = json_array(),
                     .still_failing = json_array(),
                     .superseded = json_array()};
    if (!has_solvable_problem(plan)) {
        stage_summarize(&tonight.verify, "there are only parsers, and no solvers to verify");
    }
    bool verifies = !plan->skip_verify && !tonight.verify.summary;

    double share =
        budget * (verifies || !plan->skip_fuzz ? BENCH_SHARE : 1 - REPORT_SHARE - RETIME_SHARE);
    if (may_start(&tonight.bench, plan->skip_bench, share)) {
        step_bench(&tonight, share);
    }
    string_list suspects = find_suspects(&tonight);
    double retime = suspects.count ? fmin(RETIME_SHARE * budget, LONGEST_RETIME) : 0;

    share = (time_left(&tonight) - retime) / (verifies ? 2 : 1);
    if (may_start(&tonight.fuzz, plan->skip_fuzz, share)) {
        step_search(&tonight, &tonight.fuzz, share);
    }
    share = fmax(time_left(&tonight) - retime, LEAST_VERIFY_SHARE * budget);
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
    timings_free(&tonight->sweep);
    json_decref(tonight->fixed);
    json_decref(tonight->still_failing);
    json_decref(tonight->superseded);
}
