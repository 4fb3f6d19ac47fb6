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

static bout *leader_of(const rivals *pair) {
    return pair->sides[NEW_SIDE] ? pair->sides[NEW_SIDE] : pair->sides[OLD_SIDE];
}

static bool time_side(contest *match, rivals *pair, size_t side, timings *turn, bool *is_cut,
                      failure *error) {
    bout *own = pair->sides[side];
    if (!own) {
        return true;
    }
    failure cause = {0};
    bout_outcome outcome = bout_time(own, &match->rules.chosen, &match->rules.how, turn, &cause);
    *is_cut = outcome == BOUT_CUT;
    match->was_cut |= *is_cut && (interrupted() || clock_seconds() >= match->rules.how.deadline);
    if (outcome == BOUT_BROKEN) {
        bouts_add_fault(&match->bouts[NEW_SIDE], own->suite, &cause);
    }
    if (outcome != BOUT_FAILED) {
        return true;
    }
    timings_add_failure(turn, own->name, cause.message);
    return !match->rules.is_strict ||
           FAIL(error, cause.status, "%s, in the %s build: %s", own->name,
                side == OLD_SIDE ? "old" : "new", cause.message);
}

/* A side that ran past the longest that a process may take has hung, if the other is quick. */
static void judge_overrun(rivals *pair, const bool is_cut[SIDES], timings turn[SIDES]) {
    size_t side = is_cut[NEW_SIDE] ? NEW_SIDE : OLD_SIDE;
    const bout *slow = pair->sides[side];
    const bout *other = pair->sides[!side];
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
static bool take_turn(contest *match, rivals *pair, size_t first_side, failure *error) {
    bout *leader = leader_of(pair);
    bool is_first = bout_needs_first_run(leader);
    size_t side = is_first ? NEW_SIDE : first_side;
    timings turn[SIDES] = {0};
    bool is_cut[SIDES] = {0};
    double started = clock_seconds();
    bool ok = time_side(match, pair, side, &turn[side], &is_cut[side], error);
    if (is_first && pair->sides[OLD_SIDE]) {
        pair->sides[OLD_SIDE]->tuned = leader->tuned;
    }
    ok = ok && time_side(match, pair, !side, &turn[!side], &is_cut[!side], error);
    if ((is_cut[OLD_SIDE] || is_cut[NEW_SIDE]) && !match->was_cut) {
        judge_overrun(pair, is_cut, turn);
    }
    pair->seconds += clock_seconds() - started;
    pair->is_being_timed = turn[OLD_SIDE].count > 0 && turn[NEW_SIDE].count > 0;
    for (side = 0; side < SIDES; side++) {
        if (!match->was_cut && !pair->is_too_slow && (!is_first || !pair->is_being_timed)) {
            timings_add_medians(&match->results[side], &turn[side]);
        }
        timings_add_failures(&match->results[side], &turn[side]);
        timings_free(&turn[side]);
    }
    return ok;
}

static bool is_settled(const judgement *judged, double threshold_percent) {
    if (isnan(judged->ratio)) {
        return true;
    }
    double distance = fabs(fabs(judged->change.value) - log_threshold(threshold_percent));
    return judged->verdict != SPEED_INCONCLUSIVE &&
           distance > SETTLED_MARGINS * estimate_margin(judged->change);
}

static bool is_in_doubt(const rivals *pair, const comparison *so_far) {
    for (size_t i = 0; i < so_far->count; i++) {
        const judgement *lead = &so_far->items[i].metrics[so_far->items[i].lead];
        if (bout_covers(pair->sides[NEW_SIDE], lead->name) &&
            !is_settled(lead, so_far->least.others)) {
            return true;
        }
    }
    return false;
}

/* Ends the pairs that have had enough after so many rounds, and counts the rest. */
static size_t retire_pairs(contest *match, uint64_t rounds) {
    const contest_rules *rules = &match->rules;
    bool may_settle = rounds >= rules->fewest_rounds;
    bool may_tire = rounds >= ROUNDS_IF_SLOW && rules->fewest_rounds < rules->most_rounds;
    comparison so_far = {0};
    if (may_settle) {
        so_far =
            compare_timings_at(&match->results[OLD_SIDE], &match->results[NEW_SIDE], rules->least);
    }
    size_t left = 0;
    for (rivals *pair = match->pairs; pair < match->pairs + match->count; pair++) {
        pair->is_being_timed = pair->is_being_timed && rounds < rules->most_rounds &&
                               !(may_tire && pair->seconds > SLOW_PAIR_SECONDS) &&
                               (!may_settle || is_in_doubt(pair, &so_far));
        left += pair->is_being_timed;
    }
    comparison_free(&so_far);
    return left;
}

static bool run_round(contest *match, draw_source *coin, failure *error) {
    bool ok = true;
    for (rivals *pair = match->pairs; ok && !match->was_cut && pair < match->pairs + match->count;
         pair++) {
        if (pair->is_being_timed && bout_needs_first_run(leader_of(pair))) {
            ok = take_turn(match, pair, NEW_SIDE, error);
        }
        if (ok && pair->is_being_timed) {
            ok = take_turn(match, pair, draws_next(coin, 1), error);
        }
    }
    return ok;
}

bool take_turns(contest *match, failure *error) {
    draw_source coin = draws_from_seed(seed_fresh());
    progress line = progress_start("bench", NULL);
    bool ok = true;
    double last_length = 0;
    /* The last quarter before a deadline is for counting a regression's functions. */
    double left = match->rules.how.deadline - clock_seconds();
    double last_round =
        clock_seconds() + fmin(match->rules.seconds, match->rules.explains ? 0.75 * left : left);
    for (uint64_t round = 0; ok && !match->was_cut && retire_pairs(match, round) > 0; round++) {
        double now = clock_seconds();
        if (round >= ROUNDS_FOR_NOISE && now + last_length > last_round) {
            break;
        }
        progress_update(&line, round, (double)round / (double)match->rules.most_rounds);
        ok = run_round(match, &coin, error);
        last_length = clock_seconds() - now;
    }
    progress_clear(&line);
    return ok;
}
