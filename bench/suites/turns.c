#include "bench/suites/turns.h"

#include "base/draws.h"
#include "base/interrupt.h"
#include "base/machine.h"
#include "base/output/progress.h"
#include "bench/stats/namesakes.h"

#include <math.h>

enum {
    ROUNDS_FOR_NOISE = 3, /* below this the noise between processes cannot be measured */
    ROUNDS_IF_SLOW = 6,
    OPENING_ROUNDS = 8, /* which settle a benchmark, where time is too short for all */
};

/* A benchmark that has had this long gets no more than ROUNDS_IF_SLOW, unless they were fixed. */
#define SLOW_PAIR_SECONDS 60.0

#define LEAST_OPENING_SECONDS 1.0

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
    bool counts = !ab->was_cut && !pair->is_too_slow && (!is_first || !pair->is_being_timed);
    pair->turns += counts;
    align_namesakes(&turn[OLD_SIDE], &turn[NEW_SIDE]);
    for (side = 0; side < SIDES; side++) {
        if (counts) {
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

/* Ends the pairs that have had enough, and counts the rest. */
static size_t retire_pairs(ab_test *ab, uint64_t fewest) {
    const ab_rules *rules = &ab->rules;
    comparison so_far =
        compare_timings(&ab->results[OLD_SIDE], &ab->results[NEW_SIDE], rules->least);
    size_t left = 0;
    for (unit_pair *pair = ab->pairs; pair < ab->pairs + ab->count; pair++) {
        bool is_tired = pair->turns >= ROUNDS_IF_SLOW &&
                        rules->fewest_rounds < rules->most_rounds &&
                        pair->seconds > SLOW_PAIR_SECONDS;
        pair->is_being_timed = pair->is_being_timed && pair->turns < rules->most_rounds &&
                               !is_tired &&
                               (pair->turns < fewest || is_in_doubt(ab, pair, &so_far));
        left += pair->is_being_timed;
    }
    comparison_free(&so_far);
    return left;
}

/* The turns of one A/B test. */
typedef struct turn_taker {
    ab_test *ab;
    draw_source coin;
    progress line;
    double started, last_start;
} turn_taker;

static bool give_turn(turn_taker *taker, unit_pair *pair, failure *error) {
    ab_test *ab = taker->ab;
    bool ok = !unit_needs_first_run(leader_of(pair)) || take_turn(ab, pair, NEW_SIDE, error);
    ok = ok && (!pair->is_being_timed || take_turn(ab, pair, draws_next(&taker->coin, 1), error));
    double used = (clock_seconds() - taker->started) / (taker->last_start - taker->started);
    progress_update(&taker->line, pair->turns,
                    fmax(used, (double)pair->turns / (double)ab->rules.most_rounds));
    return ok;
}

/* Under a budget each benchmark first has several turns in a row, since a few clear verdicts are
 * worth more than one turn for each of a thousand. A quarter of the time is kept for those that are
 * then in doubt. Returns how many were left out. */
static size_t open_pairs(turn_taker *taker, bool *ok, failure *error) {
    ab_test *ab = taker->ab;
    double seconds = 0.75 * (taker->last_start - taker->started);
    double share = fmax(seconds / (double)ab->count, LEAST_OPENING_SECONDS);
    uint64_t most = ab->rules.most_rounds < OPENING_ROUNDS ? ab->rules.most_rounds : OPENING_ROUNDS;
    size_t opened = 0;
    size_t left_out = 0;
    for (unit_pair *pair = ab->pairs; pair < ab->pairs + ab->count; pair++) {
        if (pair->is_being_timed && opened++ > 0 && clock_seconds() > taker->started + seconds) {
            pair->is_being_timed = false;
            left_out++;
        }
        while (*ok && !ab->was_cut && pair->is_being_timed && pair->turns < most &&
               (pair->turns < ROUNDS_FOR_NOISE || pair->seconds < share)) {
            *ok = give_turn(taker, pair, error);
        }
    }
    return left_out;
}

static bool has_time_for(const turn_taker *taker, const unit_pair *pair) {
    double usual = pair->turns ? pair->seconds / (double)pair->turns : 0;
    return !taker->ab->was_cut && clock_seconds() + usual < taker->last_start;
}

/* False if it failed, or there was time for no one. */
static bool run_round(turn_taker *taker, bool *ok, failure *error) {
    ab_test *ab = taker->ab;
    bool any = false;
    for (unit_pair *pair = ab->pairs; *ok && pair < ab->pairs + ab->count; pair++) {
        if (pair->is_being_timed && has_time_for(taker, pair)) {
            any = true;
            *ok = give_turn(taker, pair, error);
        }
    }
    return *ok && any;
}

bool take_turns(ab_test *ab, failure *error) {
    /* The last fifth before a deadline is for counting a regression's functions. */
    double now = clock_seconds();
    double left = (ab->rules.how.deadline - now) * (ab->rules.explains ? 0.8 : 1);
    turn_taker taker = {ab, draws_from_seed(seed_fresh()), progress_start("bench", NULL), now,
                        now + fmin(ab->rules.seconds, left)};
    bool ok = true;
    size_t left_out = isinf(taker.last_start) ? 0 : open_pairs(&taker, &ok, error);
    uint64_t fewest = left_out ? OPENING_ROUNDS : ab->rules.fewest_rounds;
    for (bool goes_on = ok; goes_on;) {
        goes_on = retire_pairs(ab, fewest) > 0 && run_round(&taker, &ok, error);
    }
    ab->was_cut |= left_out > 0;
    progress_clear(&taker.line);
    return ok;
}
