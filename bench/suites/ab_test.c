#include "bench/suites/ab_test.h"

#include "base/interrupt.h"
#include "base/machine.h"
#include "bench/suites/turns.h"
#include "result/verdicts.h"
#include "target/building.h"

#include <math.h>
#include <string.h>

enum {
    FEWEST_ROUNDS = 16,
    MOST_ROUNDS = 120,
    RECOUNTS = 2, /* with the first count, enough to see a program's own scatter */
};

ab_rules ab_usual_rules(double threshold_percent, const rule_list *rules, int jobs) {
    return (ab_rules){.how.deadline = INFINITY,
                      .least = {threshold_percent, threshold_percent, rules},
                      .fewest_rounds = FEWEST_ROUNDS,
                      .most_rounds = MOST_ROUNDS,
                      .seconds = INFINITY,
                      .jobs = jobs};
}

static void pair_units(ab_test *ab) {
    size_t most = ab->units[OLD_SIDE].count + ab->units[NEW_SIDE].count;
    ab->pairs = heap_zeroed(most, sizeof *ab->pairs);
    json_t *places = json_object();
    for (size_t side = SIDES; side-- > 0;) {
        for (size_t i = 0; i < ab->units[side].count; i++) {
            bench_unit *each = &ab->units[side].items[i];
            char *key = heap_format(
                "%d %s", target_is_spar(each->suite) ? TARGET_PROGRAM : each->suite->kind,
                each->name);
            if (!json_object_get(places, key)) {
                json_object_set_new_nocheck(places, key, json_integer((json_int_t)ab->count++));
            }
            unit_pair *pair = &ab->pairs[json_integer_value(json_object_get(places, key))];
            pair->sides[side] = each;
            pair->counted[side].unit = each;
            free(key);
        }
    }
    json_decref(places);
}

static const char *refusal_of(const unit_pair *pair) {
    const char *refusal = pair->counted[NEW_SIDE].refusal;
    return refusal ? refusal : pair->counted[OLD_SIDE].refusal;
}

/* On every side that has it. */
static bool is_counted(const unit_pair *pair) {
    return (!pair->sides[OLD_SIDE] || count_succeeded(&pair->counted[OLD_SIDE])) &&
           (!pair->sides[NEW_SIDE] || count_succeeded(&pair->counted[NEW_SIDE]));
}

static void count_pairs(ab_test *ab, const bool *wanted) {
    count_job **jobs = heap_zeroed(SIDES * ab->count, sizeof(count_job *));
    size_t count = 0;
    for (size_t i = 0; i < ab->count; i++) {
        for (size_t side = 0; wanted[i] && side < SIDES; side++) {
            if (ab->pairs[i].sides[side]) {
                jobs[count] = &ab->pairs[i].counted[side];
                count_job_clear(jobs[count++]);
            }
        }
    }
    count_all(jobs, count, ab->rules.jobs, &ab->rules.how);
    for (size_t i = 0; i < count; i++) {
        ab->was_cut |= !count_succeeded(jobs[i]) && !jobs[i]->refusal;
    }
    free(jobs);
}

static bool has_count_changed(const unit_pair *pair, double threshold_percent) {
    double ratio = pair->counted[NEW_SIDE].counts.total / pair->counted[OLD_SIDE].counts.total;
    return pair->sides[OLD_SIDE] && pair->sides[NEW_SIDE] &&
           fabs(log(ratio)) >= log_threshold(threshold_percent);
}

/* A program that hashes at random, or reads the clock, counts differently each time. So a change is
 * counted again before it is believed. */
static void count_into_results(ab_test *ab) {
    bool *wanted = heap_zeroed(ab->count, sizeof *wanted);
    memset(wanted, true, ab->count * sizeof *wanted);
    for (int pass = 0; pass <= (ab->rules.counts_once ? 0 : RECOUNTS); pass++) {
        count_pairs(ab, wanted);
        for (size_t i = 0; i < ab->count; i++) {
            unit_pair *pair = &ab->pairs[i];
            wanted[i] = wanted[i] && is_counted(pair);
            for (size_t side = 0; wanted[i] && side < SIDES; side++) {
                if (pair->sides[side]) {
                    count_add_to(&ab->results[side], &pair->counted[side]);
                }
            }
            wanted[i] =
                wanted[i] && (pass > 0 || has_count_changed(pair, ab->rules.least.instructions));
        }
    }
    free(wanted);
}

static void choose_timed(ab_test *ab) {
    for (unit_pair *pair = ab->pairs; pair < ab->pairs + ab->count; pair++) {
        pair->is_being_timed = !ab->rules.by_instructions || refusal_of(pair);
        if (refusal_of(pair)) {
            pair->note = heap_format("judged by time, since %s", refusal_of(pair));
        }
    }
}

static unit_pair *pair_of(const ab_test *ab, const compared_benchmark *benchmark) {
    for (unit_pair *pair = ab->pairs; pair < ab->pairs + ab->count; pair++) {
        if (pair->sides[NEW_SIDE] && unit_covers(pair->sides[NEW_SIDE], benchmark->metrics->name)) {
            return pair;
        }
    }
    return NULL;
}

/* The pair of a benchmark that has become slower; otherwise NULL. */
static unit_pair *regressed_pair(const ab_test *ab, const compared_benchmark *benchmark) {
    bool has_regressed = benchmark->metrics->verdict == SPEED_REGRESSION;
    return has_regressed ? pair_of(ab, benchmark) : NULL;
}

static void count_regressions(ab_test *ab) {
    bool *wanted = heap_zeroed(ab->count, sizeof *wanted);
    for (size_t i = 0; i < ab->compared.count; i++) {
        const unit_pair *pair = regressed_pair(ab, &ab->compared.items[i]);
        if (pair) {
            wanted[pair - ab->pairs] = true;
        }
    }
    count_pairs(ab, wanted);
    free(wanted);
}

static void annotate(ab_test *ab) {
    for (size_t i = 0; i < ab->compared.count; i++) {
        compared_benchmark *benchmark = &ab->compared.items[i];
        judgement *lead = benchmark->metrics;
        const unit_pair *pair = pair_of(ab, benchmark);
        if (pair && pair->note && lead->verdict != SPEED_FAILED) {
            lead->note = pair->note;
        }
        if (!pair || lead->verdict != SPEED_REGRESSION) {
            continue;
        }
        if (refusal_of(pair)) {
            benchmark->cause = profile_explain_absence(refusal_of(pair));
        } else if (pair->sides[OLD_SIDE] && is_counted(pair)) {
            benchmark->cause =
                profile_explain(&pair->counted[OLD_SIDE].counts, &pair->counted[NEW_SIDE].counts);
        }
    }
}

static void find_side(ab_test *ab, size_t side, project *built) {
    const effort *how = &ab->rules.how;
    double seconds = how->longest > 0 ? fmax(how->longest, LEAST_LISTING_SECONDS) : INFINITY;
    units_find(&ab->units[side], built, &ab->rules.chosen,
               fmin(seconds, how->deadline - clock_seconds()));
}

bool ab_test_run(ab_test *ab, project *before, project *after, const ab_rules *rules,
                 failure *error) {
    *ab = (ab_test){*rules, .results = {{.took_turns = true}, {.took_turns = true}}};
    find_side(ab, OLD_SIDE, before);
    find_side(ab, NEW_SIDE, after);
    pair_units(ab);
    if (rules->by_instructions) {
        count_into_results(ab);
    }
    choose_timed(ab);
    if (!take_turns(ab, error)) {
        return false;
    }
    ab->compared = compare_timings(&ab->results[OLD_SIDE], &ab->results[NEW_SIDE], rules->least);
    if (rules->explains && !rules->by_instructions) {
        count_regressions(ab);
    }
    annotate(ab);
    ab->was_cut |= interrupted() || clock_seconds() >= rules->how.deadline;
    return true;
}

/* The old build cannot be mended, so its troubles fail no run. A shared program is the fault of
 * both. */
static void report_old_faults(const unit_list *old, run_result *run) {
    for (size_t i = 0; i < old->fault_count; i++) {
        const suite_fault *fault = &old->faults[i];
        if (fault->suite->shared_program) {
            target_fail(fault->suite, run, &fault->cause);
        } else {
            unchecked_add(&run->unchecked, UNCHECKED_BROKEN, target_label(fault->suite),
                          "in the old build, %s", fault->cause.message)
                ->is_excused = true;
        }
    }
}

void ab_test_report(const ab_test *ab, run_result *run) {
    units_report_faults(&ab->units[NEW_SIDE], run);
    report_old_faults(&ab->units[OLD_SIDE], run);
    for (const unit_pair *pair = ab->pairs; pair < ab->pairs + ab->count; pair++) {
        const bench_unit *either =
            pair->sides[NEW_SIDE] ? pair->sides[NEW_SIDE] : pair->sides[OLD_SIDE];
        if (pair->is_too_slow) {
            result_leave_out(run, either->name);
        } else if (pair->note) {
            unchecked_add(&run->unchecked, UNCHECKED_MACHINE, either->name, "%s", pair->note);
        }
    }
    result_take_comparison(run, &ab->compared, &ab->results[OLD_SIDE], &ab->results[NEW_SIDE]);
}

void ab_test_withdraw(ab_test *ab, const char *name) {
    json_object_del(ab->results[NEW_SIDE].failures, name);
    comparison_free(&ab->compared);
    ab->compared = compare_timings(&ab->results[OLD_SIDE], &ab->results[NEW_SIDE], ab->rules.least);
    annotate(ab);
}

void ab_test_free(ab_test *ab) {
    comparison_free(&ab->compared);
    for (unit_pair *pair = ab->pairs; pair < ab->pairs + ab->count; pair++) {
        count_job_clear(&pair->counted[OLD_SIDE]);
        count_job_clear(&pair->counted[NEW_SIDE]);
        free(pair->note);
    }
    free(ab->pairs);
    for (size_t side = 0; side < SIDES; side++) {
        timings_free(&ab->results[side]);
        units_free(&ab->units[side]);
    }
    *ab = (ab_test){0};
}
