/* The parts of a night that only a project has. */
#include "nightly/steps.h"

#include "base/interrupt.h"
#include "base/machine.h"
#include "measure/survey.h"

#include <math.h>

#define LEAST_LISTING_SECONDS 30.0 /* to list kernel tests is also to compile them */

static bool is_chosen(const night_plan *plan, const char *key) {
    return plan->keys->count == 0 || string_list_has(plan->keys, key);
}

string_list project_keys(const night_plan *plan, project_part part) {
    const project *present = &plan->base->present;
    const size_t counts[] = {[PART_BENCHMARKS] = present->suite_count,
                             [PART_FUZZ] = present->fuzz_count,
                             [PART_KERNELS] = present->kernel_count};
    string_list keys = {0};
    for (size_t i = 0; i < counts[part]; i++) {
        const char *key = part == PART_BENCHMARKS ? present->suites[i].name
                          : part == PART_FUZZ     ? present->fuzz[i].name
                                                  : present->kernels[i].name;
        if (is_chosen(plan, key)) {
            string_list_add(&keys, key);
        }
    }
    return keys;
}

contest_rules night_contest_rules(const night *tonight, double deadline) {
    contest_rules rules =
        contest_usual_rules(tonight->plan.threshold_percent, tonight->plan.job_count);
    rules.how.spar_options = tonight->plan.spar_options;
    rules.how.deadline = deadline;
    return rules;
}

static void fail_stage(stage *part, const char *why) {
    part->outcome = interrupted() ? STAGE_INTERRUPTED : STAGE_FAILED;
    stage_summarize(part, "%s", why);
}

/* A suite that is broken fails the stage, though the others' figures are kept. */
static void take_survey(night *tonight, survey *sweep) {
    stage *part = &tonight->bench;
    const string_list *faults = &sweep->bouts.faults;
    size_t timed = timings_benchmark_count(&sweep->results);
    part->outcome = interrupted() ? STAGE_INTERRUPTED : STAGE_DONE;
    part->result = survey_json(sweep);
    if (faults->count > 0) {
        fail_stage(part, faults->items[0]);
    } else if (timed == 0 && !sweep->results.failures) {
        fail_stage(part, sweep->left_out.count ? "no benchmark finished in its time"
                                               : "no benchmark matches");
    }
    stage_summarize(part, "%zu benchmark%s timed", timed, timed == 1 ? "" : "s");
    for (size_t i = 1; i < faults->count; i++) {
        string_list_add(&part->notes, faults->items[i]);
    }
    note_left_out(part);
    for (size_t i = 0; i < sweep->notes.count; i++) {
        string_list_add(&part->notes, sweep->notes.items[i]);
    }
    tonight->sweep = sweep->results;
    sweep->results = (timings){0};
}

void step_survey(night *tonight, double seconds) {
    const night_plan *plan = &tonight->plan;
    double started = clock_seconds();
    failure cause = {0};
    if (codebase_build(plan->base, started + stage_limit(plan->seconds), &cause)) {
        /* The build's time comes out of the whole night's, and not out of this stage's alone. */
        double now = clock_seconds();
        double share =
            seconds * fmax(0.5, (tonight->deadline - now) / (tonight->deadline - started));
        survey_rules rules = survey_rules_for_history(plan->each_seconds, plan->job_count);
        rules.chosen = (selection){plan->keys, plan->filter};
        rules.how.spar_options = plan->spar_options;
        survey sweep = {0};
        bouts_find(&sweep.bouts, &plan->base->present, &rules.chosen,
                   fmax(share, LEAST_LISTING_SECONDS));
        rules.how.deadline = clock_seconds() + share;
        survey_run(&sweep, &rules);
        take_survey(tonight, &sweep);
        survey_free(&sweep);
    } else {
        fail_stage(&tonight->bench, cause.message);
    }
    tonight->bench.seconds = clock_seconds() - started;
}

static void note_checks(night *tonight) {
    size_t made = 0;
    size_t worse = 0;
    for (const check *each = tonight->checks.items;
         each < tonight->checks.items + tonight->checks.count; each++) {
        made += each->run == 0;
        worse += each->run == 0 && each->is_step && each->change.value > 0;
    }
    if (made > 0) {
        string_list_take(
            &tonight->bench.notes,
            heap_format("%zu time%s measured again beside the last good commit; %zu got worse",
                        made, made == 1 ? " or count was" : "s or counts were", worse));
    }
}

void step_investigate(night *tonight, double search_share) {
    double started = clock_seconds();
    review reviewed = {0};
    int64_t run = tonight->head ? review_with_tonight(tonight, &reviewed) : 0;
    if (run) {
        step_confirm(tonight, &reviewed, run, tonight->deadline);
        double now = clock_seconds();
        step_bisect(tonight, &reviewed, run, now + search_share * (tonight->deadline - now));
        note_checks(tonight);
    }
    review_free(&reviewed);
    tonight->bench.seconds += clock_seconds() - started;
}

void step_coverage(night *tonight, double seconds) {
    string_list arguments = project_arguments(tonight, "fuzz", PART_FUZZ);
    string_list_add(&arguments, "--coverage");
    stage_run(&tonight->coverage, &arguments, seconds);
    string_list_free(&arguments);
    tonight->fuzz.seconds += tonight->coverage.seconds;
    if (tonight->coverage.outcome == STAGE_FAILED && tonight->fuzz.outcome != STAGE_FAILED) {
        string_list_take(&tonight->fuzz.notes,
                         heap_format("lines were not counted: %s", tonight->coverage.summary));
    }
}

string_list project_arguments(const night *tonight, const char *command, project_part part) {
    string_list arguments = {0};
    string_list keys = project_keys(&tonight->plan, part);
    string_list_add(&arguments, command);
    for (size_t i = 0; tonight->plan.keys->count > 0 && i < keys.count; i++) {
        string_list_add(&arguments, keys.items[i]);
    }
    add_option(&arguments, "--project", tonight->plan.base->present.file);
    add_option(&arguments, "--out", tonight->plan.out);
    string_list_free(&keys);
    return arguments;
}
