#include "bench/suites/turns.h"

#include "base/draws.h"
#include "base/interrupt.h"
#include "base/machine.h"
#include "base/output/progress.h"

#include <math.h>

enum {
    ROUNDS_FOR_NOISE = 3, /* below this the noise between processes cannot be measured */
    ROUNDS_IF_SLOW = 6,
};

/* A benchmark that has had this long gets no more than ROUNDS_IF_SLOW, unless they were fixed. */
#define SLOW_PAIR_SECONDS 60.0

/* The verdict is looked at after every round, and each look is a chance for noise to pass. So the
 * distance from the threshold must be this many times the 95% margin. */
#define SETTLED_MARGINS 2.0

static bench_unit *leader_of(const unit_pair *pair) {
    return pair->sides[NEW_SIDE] ? pair->sides[NEW_SIDE] : pair->sides[OLD_SIDE];
}

static bool time_side(ab_test *ab, unit_pair *pair, size_t side, timings *turn, bool *is_cut,
                      failure *error) {
    bench_unit *own = pair->sides[side];
    if (!own) {
        return true;
    }
    failure cause = {0};
    unit_outcome outcome = unit_time(own, &ab->rules.chosen, &ab->rules.how, turn, &cause);
    *is_cut = outcome == UNIT_CUT;
    ab->was_cut |= *is_cut && (interrupted() || clock_seconds() >= ab->rules.how.deadline);
    if (outcome == UNIT_BROKEN) {
        units_add_fault(&ab->units[NEW_SIDE], own->suite, &cause);
    }
    if (outcome != UNIT_FAILED) {
        return true;
    }
    timings_add_failure(turn, own->name, cause.message);
    return !ab->rules.is_strict || FAIL(error, cause.status, "%s, in the %s build: %s", own->name,
                                        side == OLD_SIDE ? "old" : "new", cause.message);
}

/* A side that ran past the longest that a process may take has hung, if the other is quick. */
static void judge_overrun(unit_pair *pair, const bool is_cut[SIDES], timings turn[SIDES]) {
    size_t side = is_cut[NEW_SIDE] ? NEW_SIDE : OLD_SIDE;
    const bench_unit *slow = pair->sides[side];
    const bench_unit *other = pair->sides[!side];
    pair->is_too_slow =
        !other || turn[!side].count == 0 || !has_hung(slow->seconds, other->seconds);
    if (!pair->is_too_slow) {
        char *message =
            heap_format("it hangs: it had not ended after %s, and takes %s in the other build",
                        format_duration(slow->seconds).text, format_duration(other->seconds).text);
        timings_add_failure(&turn[side], slow->name, message);
        free(message);
    }
}

/* A first turn only warms up, and the new side settles how both are run. It counts only if there
 * will be no other, since a side has nothing to time. */
static bool take_turn(ab_test *ab, unit_pair *pair, size_t first_side, failure *error) {
    bench_unit *leader = leader_of(pair);
    bool is_first = unit_needs_first_run(leader);
    size_t side = is_first ? NEW_SIDE : first_side;
    timings turn[SIDES] = {0};
    bool is_cut[SIDES] = {0};
    double started = clock_seconds();
    bool ok = time_side(ab, pair, side, &turn[side], &is_cut[side], error);
    if (is_first && pair->sides[OLD_SIDE]) {
        pair->sides[OLD_SIDE]->tuned = leader->tuned;
    }
    ok = ok && time_side(ab, pair, !side, &turn[!side], &is_cut[!side], error);
    if ((is_cut[OLD_SIDE] || is_cut[NEW_SIDE]) && !ab->was_cut) {
        judge_overrun(pair, is_cut, turn);
    }
    pair->seconds += clock_seconds() - started;
    pair->is_being_timed = turn[OLD_SIDE].count > 0 && turn[NEW_SIDE].count > 0;
    for (side = 0; side < SIDES; side++) {
        if (!ab->was_cut && !pair->is_too_slow && (!is_first || !pair->is_being_timed)) {
            timings_add_medians(&ab->results[side], &turn[side]);
        }
        timings_add_failures(&ab->results[side], &turn[side]);
        timings_free(&turn[side]);
    }
    return ok;
}

static bool is_settled(const judgement *judged) {
    if (isnan(judged->ratio) || judged->gauge.better == BETTER_UNKNOWN) {
        return true;
    }
    double distance = fabs(fabs(judged->change.value) - judged->gauge.threshold);
    return judged->verdict != SPEED_INCONCLUSIVE &&
           distance > SETTLED_MARGINS * estimate_margin(judged->change);
}

/* Peak memory is watched too, but earns no further turns: its pages come and go in steps. */
static bool is_unsettled(const compared_benchmark *benchmark, const char *focus) {
    const judgement *asked = focus ? compared_metric(benchmark, focus) : NULL;
    bool any = !is_settled(asked ? asked : benchmark->metrics);
    for (size_t i = 1; !focus && i < benchmark->count; i++) {
        const judgement *judged = &benchmark->metrics[i];
        any |= judged->gauge.is_watched && !metric_is_built_in(judged->gauge.metric) &&
               !is_settled(judged);
    }
    return any;
}

static bool is_in_doubt(const ab_test *ab, const unit_pair *pair, const comparison *so_far) {
    for (const compared_benchmark *each = so_far->items; each < so_far->items + so_far->count;
         each++) {
        if (unit_covers(pair->sides[NEW_SIDE], each->metrics->name) &&
            is_unsettled(each, ab->rules.focus)) {
            return true;
        }
    }
    return false;
}

/* Ends the pairs that have had enough after so many rounds, and counts the rest. */
static size_t retire_pairs(ab_test *ab, uint64_t rounds) {
    const ab_rules *rules = &ab->rules;
    bool may_settle = rounds >= rules->fewest_rounds;
    bool may_tire = rounds >= ROUNDS_IF_SLOW && rules->fewest_rounds < rules->most_rounds;
    comparison so_far = {0};
    if (may_settle) {
        so_far = compare_timings(&ab->results[OLD_SIDE], &ab->results[NEW_SIDE], rules->least);
    }
    size_t left = 0;
    for (unit_pair *pair = ab->pairs; pair < ab->pairs + ab->count; pair++) {
        pair->is_being_timed = pair->is_being_timed && rounds < rules->most_rounds &&
                               !(may_tire && pair->seconds > SLOW_PAIR_SECONDS) &&
                               (!may_settle || is_in_doubt(ab, pair, &so_far));
        left += pair->is_being_timed;
    }
    comparison_free(&so_far);
    return left;
}

static bool run_round(ab_test *ab, draw_source *coin, failure *error) {
    bool ok = true;
    for (unit_pair *pair = ab->pairs; ok && !ab->was_cut && pair < ab->pairs + ab->count; pair++) {
        if (pair->is_being_timed && unit_needs_first_run(leader_of(pair))) {
            ok = take_turn(ab, pair, NEW_SIDE, error);
        }
        if (ok && pair->is_being_timed) {
            ok = take_turn(ab, pair, draws_next(coin, 1), error);
        }
    }
    return ok;
}

bool take_turns(ab_test *ab, failure *error) {
    draw_source coin = draws_from_seed(seed_fresh());
    progress line = progress_start("bench", NULL);
    bool ok = true;
    double last_length = 0;
    /* The last quarter before a deadline is for counting a regression's functions. */
    double left = ab->rules.how.deadline - clock_seconds();
    double last_round =
        clock_seconds() + fmin(ab->rules.seconds, ab->rules.explains ? 0.75 * left : left);
    for (uint64_t round = 0; ok && !ab->was_cut && retire_pairs(ab, round) > 0; round++) {
        double now = clock_seconds();
        if (round >= ROUNDS_FOR_NOISE && now + last_length > last_round) {
            break;
        }
        progress_update(&line, round, (double)round / (double)ab->rules.most_rounds);
        ok = run_round(ab, &coin, error);
        last_length = clock_seconds() - now;
    }
    progress_clear(&line);
    return ok;
}
