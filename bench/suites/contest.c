#include "bench/suites/contest.h"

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

contest_rules contest_usual_rules(double threshold_percent, int jobs) {
    return (contest_rules){.how.deadline = INFINITY,
                           .least = {threshold_percent, threshold_percent},
                           .fewest_rounds = FEWEST_ROUNDS,
                           .most_rounds = MOST_ROUNDS,
                           .seconds = INFINITY,
                           .jobs = jobs};
}

static void pair_bouts(contest *match) {
    size_t most = match->bouts[OLD_SIDE].count + match->bouts[NEW_SIDE].count;
    match->pairs = heap_zeroed(most, sizeof *match->pairs);
    json_t *places = json_object();
    for (size_t side = SIDES; side-- > 0;) {
        for (size_t i = 0; i < match->bouts[side].count; i++) {
            bout *each = &match->bouts[side].items[i];
            char *key = heap_format(
                "%d %s", target_is_spar(each->suite) ? TARGET_PROGRAM : each->suite->kind,
                each->name);
            if (!json_object_get(places, key)) {
                json_object_set_new_nocheck(places, key, json_integer((json_int_t)match->count++));
            }
            rivals *pair = &match->pairs[json_integer_value(json_object_get(places, key))];
            pair->sides[side] = each;
            pair->counted[side].match = each;
            free(key);
        }
    }
    json_decref(places);
}

static const char *refusal_of(const rivals *pair) {
    const char *refusal = pair->counted[NEW_SIDE].refusal;
    return refusal ? refusal : pair->counted[OLD_SIDE].refusal;
}

/* On every side that has it. */
static bool is_counted(const rivals *pair) {
    return (!pair->sides[OLD_SIDE] || count_succeeded(&pair->counted[OLD_SIDE])) &&
           (!pair->sides[NEW_SIDE] || count_succeeded(&pair->counted[NEW_SIDE]));
}

static void count_pairs(contest *match, const bool *wanted) {
    count_job **jobs = heap_zeroed(SIDES * match->count, sizeof(count_job *));
    size_t count = 0;
    for (size_t i = 0; i < match->count; i++) {
        for (size_t side = 0; wanted[i] && side < SIDES; side++) {
            if (match->pairs[i].sides[side]) {
                jobs[count] = &match->pairs[i].counted[side];
                count_job_clear(jobs[count++]);
            }
        }
    }
    count_all(jobs, count, match->rules.jobs, &match->rules.how);
    for (size_t i = 0; i < count; i++) {
        match->was_cut |= !count_succeeded(jobs[i]) && !jobs[i]->refusal;
    }
    free(jobs);
}

static bool has_count_changed(const rivals *pair, double threshold_percent) {
    double ratio = pair->counted[NEW_SIDE].counts.total / pair->counted[OLD_SIDE].counts.total;
    return pair->sides[OLD_SIDE] && pair->sides[NEW_SIDE] &&
           fabs(log(ratio)) >= log_threshold(threshold_percent);
}

/* A program that hashes at random, or reads the clock, counts differently each time. So a change is
 * counted again before it is believed. */
static void count_into_results(contest *match) {
    bool *wanted = heap_zeroed(match->count, sizeof *wanted);
    memset(wanted, true, match->count * sizeof *wanted);
    for (int pass = 0; pass <= (match->rules.counts_once ? 0 : RECOUNTS); pass++) {
        count_pairs(match, wanted);
        for (size_t i = 0; i < match->count; i++) {
            rivals *pair = &match->pairs[i];
            wanted[i] = wanted[i] && is_counted(pair);
            for (size_t side = 0; wanted[i] && side < SIDES; side++) {
                if (pair->sides[side]) {
                    count_add_to(&match->results[side], &pair->counted[side]);
                }
            }
            wanted[i] =
                wanted[i] && (pass > 0 || has_count_changed(pair, match->rules.least.instructions));
        }
    }
    free(wanted);
}

static void choose_timed(contest *match) {
    for (rivals *pair = match->pairs; pair < match->pairs + match->count; pair++) {
        pair->is_being_timed = !match->rules.by_instructions || refusal_of(pair);
        if (refusal_of(pair)) {
            pair->note = heap_format("judged by time, since %s", refusal_of(pair));
        }
    }
}

static rivals *pair_of(const contest *match, const compared_benchmark *benchmark) {
    for (rivals *pair = match->pairs; pair < match->pairs + match->count; pair++) {
        if (pair->sides[NEW_SIDE] &&
            bout_covers(pair->sides[NEW_SIDE], benchmark->metrics[benchmark->lead].name)) {
            return pair;
        }
    }
    return NULL;
}

/* The pair of a benchmark that has become slower; otherwise NULL. */
static rivals *regressed_pair(const contest *match, const compared_benchmark *benchmark) {
    bool has_regressed = benchmark->metrics[benchmark->lead].verdict == SPEED_REGRESSION;
    return has_regressed ? pair_of(match, benchmark) : NULL;
}

static void count_regressions(contest *match) {
    bool *wanted = heap_zeroed(match->count, sizeof *wanted);
    for (size_t i = 0; i < match->compared.count; i++) {
        const rivals *pair = regressed_pair(match, &match->compared.items[i]);
        if (pair) {
            wanted[pair - match->pairs] = true;
        }
    }
    count_pairs(match, wanted);
    free(wanted);
}

static void annotate(contest *match) {
    for (size_t i = 0; i < match->compared.count; i++) {
        compared_benchmark *benchmark = &match->compared.items[i];
        judgement *lead = &benchmark->metrics[benchmark->lead];
        const rivals *pair = pair_of(match, benchmark);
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

static void find_side(contest *match, size_t side, project *built) {
    const effort *how = &match->rules.how;
    double seconds = how->longest > 0 ? fmax(how->longest, LEAST_LISTING_SECONDS) : INFINITY;
    bouts_find(&match->bouts[side], built, &match->rules.chosen,
               fmin(seconds, how->deadline - clock_seconds()));
}

bool contest_run(contest *match, project *before, project *after, const contest_rules *rules,
                 failure *error) {
    *match = (contest){*rules, .results = {{.took_turns = true}, {.took_turns = true}}};
    find_side(match, OLD_SIDE, before);
    find_side(match, NEW_SIDE, after);
    pair_bouts(match);
    if (rules->by_instructions) {
        count_into_results(match);
    }
    choose_timed(match);
    if (!take_turns(match, error)) {
        return false;
    }
    match->compared =
        compare_timings_at(&match->results[OLD_SIDE], &match->results[NEW_SIDE], rules->least);
    if (rules->explains && !rules->by_instructions) {
        count_regressions(match);
    }
    annotate(match);
    match->was_cut |= interrupted() || clock_seconds() >= rules->how.deadline;
    return true;
}

/* The old build cannot be mended, so its troubles fail no run. A shared program is the fault of
 * both. */
static void report_old_faults(const bout_list *old, run_result *run) {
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

void contest_report(const contest *match, run_result *run) {
    bouts_report_faults(&match->bouts[NEW_SIDE], run);
    report_old_faults(&match->bouts[OLD_SIDE], run);
    for (const rivals *pair = match->pairs; pair < match->pairs + match->count; pair++) {
        const bout *either = pair->sides[NEW_SIDE] ? pair->sides[NEW_SIDE] : pair->sides[OLD_SIDE];
        if (pair->is_too_slow) {
            result_leave_out(run, either->name);
        } else if (pair->note) {
            unchecked_add(&run->unchecked, UNCHECKED_MACHINE, either->name, "%s", pair->note);
        }
    }
    result_take_comparison(run, &match->compared, &match->results[OLD_SIDE],
                           &match->results[NEW_SIDE]);
}

void contest_withdraw(contest *match, const char *name) {
    json_object_del(match->results[NEW_SIDE].failures, name);
    comparison_free(&match->compared);
    match->compared = compare_timings_at(&match->results[OLD_SIDE], &match->results[NEW_SIDE],
                                         match->rules.least);
    annotate(match);
}

void contest_free(contest *match) {
    comparison_free(&match->compared);
    for (rivals *pair = match->pairs; pair < match->pairs + match->count; pair++) {
        count_job_clear(&pair->counted[OLD_SIDE]);
        count_job_clear(&pair->counted[NEW_SIDE]);
        free(pair->note);
    }
    free(match->pairs);
    for (size_t side = 0; side < SIDES; side++) {
        timings_free(&match->results[side]);
        bouts_free(&match->bouts[side]);
    }
    *match = (contest){0};
}
