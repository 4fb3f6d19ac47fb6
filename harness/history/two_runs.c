#include "history/two_runs.h"

#include "base/heap.h"
#include "history/noise.h"

#include <math.h>

/* A short series' noise is mostly what is assumed of any, as it is under `compare`. */
#define LEAST_FREEDOM 30.0

/* A smaller share of the machine's is not worth a note. */
#define LEAST_CORRECTION 0.01

bool *runs_up_to(const history *past, size_t place) {
    const stored_run *chosen = &past->runs[place];
    bool *within = heap_zeroed(past->run_count, sizeof *within);
    for (size_t at = 0; at <= place; at++) {
        within[at] = true;
    }
    for (size_t at = 0; at < past->run_count && place + 1 < past->run_count; at++) {
        const stored_run *peer = &past->runs[at];
        if (runs_share_code(peer, chosen) && !runs_are_alike(peer, chosen)) {
            for (size_t i = 0; i < past->run_count; i++) {
                within[i] = runs_are_alike(&past->runs[i], peer) ? i <= at : within[i];
            }
        }
    }
    return within;
}

/* A series of a few runs, such as one for each release, has too few to show a small step. So its
 * values are held to each other as `compare` would, unless something knows better. */
chance_spread trend_chance(const review *reviewed, const trend *benchmark) {
    const series *line = benchmark->line;
    double deviation = M_SQRT2 * benchmark->levels.noise;
    double freedom = fmax(benchmark->levels.freedom, LEAST_FREEDOM);
    bool stands_alone =
        line->count <= BRIEF_RUNS + 1 &&
        (benchmark->lead == benchmark || line->gauge.metric == METRIC_INSTRUCTIONS) &&
        !reviewed->past.runs[series_last(line)->run].is_night;
    double tails = FALSE_ALARM_RATE / (double)reviewed->past.series_count;
    return (chance_spread){{0, deviation * deviation, freedom},
                           stands_alone ? deviation * student_critical(tails, freedom) : INFINITY};
}

change_shares shares_of(const change *step) {
    double seen = step->after->level - step->after[-1].level;
    if (step->kind == CHANGE_UNCONFIRMED) {
        return (change_shares){0};
    }
    if (step->kind == CHANGE_MACHINE) {
        return (change_shares){0, seen};
    }
    bool is_shared = step->confirmation || step->size.value != step->after->step.value;
    return (change_shares){step->size.value, is_shared ? seen - step->size.value : 0};
}

static size_t points_within(const series *line, const bool *within) {
    size_t count = line->count;
    while (count > 0 && !within[line->points[count - 1].run]) {
        count--;
    }
    return count;
}

static judgement judge_points(const review *reviewed, const trend *benchmark, size_t older,
                              size_t newer) {
    const series *line = benchmark->line;
    change_shares total = {0};
    for (size_t i = 0; i < benchmark->change_count; i++) {
        size_t first = benchmark->changes[i].after->first;
        if (first > older && first <= newer) {
            change_shares shares = shares_of(&benchmark->changes[i]);
            total = (change_shares){total.code + shares.code, total.machine + shares.machine};
        }
    }
    chance_spread chance = trend_chance(reviewed, benchmark);
    estimate difference = chance.noise;
    difference.value = gauge_cost(&line->gauge, line->points[newer].value) -
                       gauge_cost(&line->gauge, line->points[older].value) - total.machine;
    bool has_stepped = fabs(total.code) >= line->gauge.threshold;
    bool is_real =
        (has_stepped && total.code * difference.value > 0) || fabs(difference.value) >= chance.sure;
    judgement judged =
        judge_change(line->name, line->gauge, line->points[older].value, difference, is_real);
    judged.new_value = line->points[newer].value;
    if (has_stepped && judged.verdict == SPEED_UNCHANGED) {
        judged.verdict = SPEED_INCONCLUSIVE;
    }
    if (!judged.note && fabs(total.machine) >= LEAST_CORRECTION) {
        judged.note = "corrected for a change in the machine's speed";
    } else if (!judged.note && !is_real && fabs(difference.value) >= line->gauge.threshold) {
        judged.note = "it may be noise, going by the other runs";
    }
    return judged;
}

/* Whether it was gone by then, and not merely waiting for its turn. */
static bool is_gone(const history *past, const trend *benchmark, const bool *within) {
    size_t last = series_last(benchmark->line)->run;
    bool has_run_since = false;
    for (size_t at = last + 1; benchmark->is_missing && at < past->run_count; at++) {
        has_run_since |= within[at] && runs_are_alike(&past->runs[at], &past->runs[last]);
    }
    return has_run_since;
}

static judged_pair judge_present(const review *reviewed, const trend *benchmark, size_t older,
                                 size_t newer) {
    const series *line = benchmark->line;
    const stored_run *runs = reviewed->past.runs;
    return (judged_pair){judge_points(reviewed, benchmark, older, newer),
                         &runs[line->points[older].run], &runs[line->points[newer].run]};
}

/* One that began later is new, unless it has regressed since. */
static judged_pair judge_newcomer(const review *reviewed, const trend *benchmark, size_t newer) {
    const series *line = benchmark->line;
    judged_pair pair = judge_present(reviewed, benchmark, 0, newer);
    if (pair.judged.verdict != SPEED_REGRESSION) {
        pair = (judged_pair){judge_absent(line->name, line->gauge, NAN, line->points[newer].value)};
        pair.judged.note = line->restart_reason;
    }
    return pair;
}

bool judge_between(const review *reviewed, const trend *benchmark, const bool *by_old,
                   const bool *by_new, judged_pair *pair) {
    const series *line = benchmark->line;
    size_t older = points_within(line, by_old);
    size_t newer = points_within(line, by_new);
    bool has_gone = is_gone(&reviewed->past, benchmark, by_new);
    if (newer == 0 || is_gone(&reviewed->past, benchmark, by_old) || (older == 0 && has_gone)) {
        return false;
    }
    if (older == 0) {
        *pair = judge_newcomer(reviewed, benchmark, newer - 1);
    } else if (newer > older && !has_gone) {
        *pair = judge_present(reviewed, benchmark, older - 1, newer - 1);
    } else {
        *pair = (judged_pair){
            judge_absent(line->name, line->gauge, line->points[older - 1].value, NAN)};
        pair->judged.verdict = has_gone ? SPEED_MISSING : SPEED_INCONCLUSIVE;
        pair->judged.note = has_gone ? NULL : "it was not measured again";
    }
    return true;
}
