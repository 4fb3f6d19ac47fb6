/* PELT (Killick, Fearnhead and Eckley, 2012) proposes cuts generously, and then those that are too
 * small or too doubtful are removed, weakest first. A search that only ever halves the series would
 * miss a short slow spell in a long history. */
#include "history/change_points.h"

#include "base/heap.h"
#include "history/noise.h"

#include <math.h>
#include <string.h>

/* A cut is proposed if it saves this many variances: three deviations, well below what is kept. */
#define CUT_PRICE 9.0
/* How many values the noise before a step counts for, against the scatter after it. */
#define BEFORE_WEIGHT 2.0
/* Steps are tested one way, so the chance of a spell of noise may be this many times the p-value.
 */
#define SPELL_ALLOWANCE 4.0
/* A series has calmed if its deviation has fallen this many times over. */
#define CALMED 3.0
/* Single timings on shared machines have tails like those of Student's t with about this freedom.
 */
#define SINGLE_FREEDOM 4.0

enum {
    /* PELT prunes nothing on a level series, and would be quadratic. A start this old is kept only
     * while it is the best; settle_cut makes up for what that misses. */
    OLDEST_RIVAL = 2 * NOISE_RUNS,
    STEADY_RUNS = NOISE_RUNS / 2,
};

typedef struct fit {
    const double *raw;
    noise_profile noise;
    double *sums; /* sums[i] is that of the first i clean values */
    size_t length;
    segmentation_rules rules;
    segmentation found;
} fit;

/* The squared error of fitting one level to [first, end), but for a term that no cut changes. */
static double cost(const fit *line, size_t first, size_t end) {
    double sum = line->sums[end] - line->sums[first];
    return -sum * sum / (double)(end - first);
}

/* The runs that say how noisy the series was before `place`. A machine that has been steady since
 * `since`, for long enough to show it, is no longer held to the noise that it had earlier. */
static window window_for(const fit *line, size_t since, size_t place) {
    window usual = noise_window(&line->noise, place);
    window lately = {since, place};
    bool has_calmed = since > usual.first && place - since >= STEADY_RUNS &&
                      CALMED * noise_in(&line->noise, lately) < noise_in(&line->noise, usual);
    return has_calmed ? lately : usual;
}

/* For each `end`, where the last stretch starts in the best cutting of the first `end` values. */
static size_t *best_starts(const fit *line) {
    size_t *starts = heap_zeroed(line->length + 1, sizeof *starts);
    size_t *candidates = heap_zeroed(line->length + 1, sizeof *candidates);
    double *best = heap_zeroed(line->length + 1, sizeof *best);
    size_t alive = 1;
    for (size_t end = 1; end <= line->length; end++) {
        window near = window_for(line, end > STEADY_RUNS ? end - STEADY_RUNS : 0, end);
        double penalty = CUT_PRICE * pow(noise_in(&line->noise, near), 2);
        double least = INFINITY;
        size_t kept = 0;
        for (size_t i = 0; i < alive; i++) {
            double total = best[candidates[i]] + cost(line, candidates[i], end);
            if (total < least) {
                least = total;
                starts[end] = candidates[i];
            }
            /* A start that is worse by more than the price of a cut can never catch up. */
            candidates[kept] = candidates[i];
            kept += total <= least + penalty &&
                    (end - candidates[i] < OLDEST_RIVAL || candidates[i] == starts[end - 1]);
        }
        best[end] = least + penalty;
        candidates[kept] = end;
        alive = kept + 1;
    }
    free(candidates);
    free(best);
    return starts;
}

static void propose_cuts(fit *line) {
    size_t *starts = best_starts(line);
    size_t count = 0;
    for (size_t end = line->length; end > 0; end = starts[end]) {
        count++;
    }
    line->found.stretches = heap_zeroed(count, sizeof(stretch));
    line->found.count = count;
    for (size_t end = line->length; end > 0; end = starts[end]) {
        line->found.stretches[--count] = (stretch){.first = starts[end], .end = end};
    }
    free(starts);
}

static double length_of(const stretch *part) {
    return (double)(part->end - part->first);
}

static void measure_level(const fit *line, stretch *part) {
    part->level = (line->sums[part->end] - line->sums[part->first]) / length_of(part);
}

/* The variance of the level's error. The stretch may be noisier than what came before it, and two
 * spikes in a row give themselves away by their different heights. A level wanders a little, so
 * more than NOISE_RUNS values do not make it surer. */
static double variance_after(const fit *line, const stretch *part, double before) {
    const double *values = length_of(part) == 2 ? line->raw : line->noise.clean;
    double count = fmin(length_of(part), NOISE_RUNS);
    double squares = 0;
    for (size_t at = part->first; at < part->first + (size_t)count; at++) {
        squares += pow(values[at] - part->level, 2);
    }
    return fmax(before, (BEFORE_WEIGHT * before + squares) / (BEFORE_WEIGHT + count - 1)) / count;
}

/* Whether the shorter side of the step is no more than the series has done before. Real noise has
 * several levels and spikes, which no standard deviation describes. */
static bool has_precedent(const fit *line, const stretch *after, window near) {
    double runs = fmin(length_of(after - 1), length_of(after));
    double step = after->step.value;
    if (runs == 1) {
        return fabs(step) < UNPRECEDENTED * fmax(line->noise.widest, line->rules.known_spike);
    }
    double share = noise_share_like(&line->noise, near, runs == length_of(after) ? step : -step);
    return pow(share, runs) > SPELL_ALLOWANCE * line->rules.alpha;
}

/* Whether a young step at the end rests on a doubted value alone, or that value speaks against it.
 */
static bool awaits_next_run(const fit *line, const stretch *after) {
    double last = line->raw[line->length - 1];
    return line->rules.doubts_last && after->end == line->length &&
           length_of(after) <= BRIEF_RUNS &&
           (length_of(after) == 1 || fabs(last - after[-1].level) < fabs(last - after->level));
}

/* Real noise has heavier tails than Student's, which only several runs average out. So a step with
 * a brief side has to be less likely, by the square of what that side falls short of lasting. */
static double alpha_for(const fit *line, const stretch *after) {
    double lasting = fmin(length_of(after - 1), length_of(after)) / (BRIEF_RUNS + 1);
    return line->rules.alpha * fmin(1, lasting * lasting);
}

/* Measures the step before `after`. Returns its evidence, in standard errors, if it breaks the
 * rules; and INFINITY if it may stay. */
static double weigh_step(const fit *line, stretch *after) {
    stretch *before = after - 1;
    measure_level(line, before);
    measure_level(line, after);
    window near = window_for(line, before->first, after->first);
    double noise = pow(noise_in(&line->noise, near), 2);
    after->step =
        (estimate){after->level - before->level,
                   noise / fmin(length_of(before), NOISE_RUNS) + variance_after(line, after, noise),
                   noise_freedom(near)};
    if (line->rules.doubts_last && length_of(after) <= BRIEF_RUNS) {
        after->step.freedom = fmin(after->step.freedom, SINGLE_FREEDOM * length_of(after));
    }
    double errors = fabs(after->step.value) / sqrt(after->step.variance);
    bool stays = fabs(after->step.value) >= line->rules.threshold && errors * errors > CUT_PRICE &&
                 estimate_p(after->step) < alpha_for(line, after) &&
                 !has_precedent(line, after, near) && !awaits_next_run(line, after);
    return stays ? INFINITY : errors;
}

/* Moves the cut before `after` to where it fits best, now that a neighbouring cut is gone. */
static void settle_cut(const fit *line, stretch *after) {
    stretch *before = after - 1;
    double least = INFINITY;
    for (size_t cut = before->first + 1; cut < after->end; cut++) {
        double total = cost(line, before->first, cut) + cost(line, cut, after->end);
        if (total < least) {
            least = total;
            before->end = after->first = cut;
        }
    }
}

static void remove_step(fit *line, size_t place) {
    stretch *parts = line->found.stretches;
    parts[place - 1].end = parts[place].end;
    line->found.count--;
    memmove(&parts[place], &parts[place + 1], (line->found.count - place) * sizeof *parts);
    if (place > 1) {
        settle_cut(line, &parts[place - 1]);
    }
    if (place < line->found.count) {
        settle_cut(line, &parts[place]);
    }
}

static void remove_weak_steps(fit *line) {
    segmentation *found = &line->found;
    double *evidence = heap_zeroed(found->count, sizeof *evidence);
    evidence[0] = INFINITY;
    for (size_t first = 1, end = found->count;;) {
        for (size_t i = first; i < end && i < found->count; i++) {
            evidence[i] = weigh_step(line, &found->stretches[i]);
        }
        size_t weakest = 0;
        for (size_t i = 1; i < found->count; i++) {
            weakest = evidence[i] < evidence[weakest] ? i : weakest;
        }
        if (weakest == 0) {
            break;
        }
        remove_step(line, weakest);
        memmove(&evidence[weakest], &evidence[weakest + 1],
                (found->count - weakest) * sizeof *evidence);
        /* The two cuts beside it have moved, which changes the steps beside those too. */
        first = weakest > 2 ? weakest - 2 : 1;
        end = weakest + 2;
    }
    free(evidence);
}

segmentation find_change_points(const double *values, size_t count, segmentation_rules rules) {
    fit line = {.raw = values,
                .noise = noise_measure(values, count, rules.expected_noise, rules.known_spike,
                                       rules.doubts_last),
                .sums = heap_zeroed(count + 1, sizeof(double)),
                .length = count,
                .rules = rules,
                .found.alpha = rules.alpha};
    for (size_t i = 0; i < count; i++) {
        line.sums[i + 1] = line.sums[i] + line.noise.clean[i];
    }
    propose_cuts(&line);
    remove_weak_steps(&line);
    measure_level(&line, line.found.stretches);
    window near = window_for(&line, line.found.stretches[line.found.count - 1].first, count);
    line.found.noise = noise_in(&line.noise, near);
    line.found.freedom = noise_freedom(near);
    line.found.last = line.noise.clean[count - 1];
    noise_free(&line.noise);
    free(line.sums);
    return line.found;
}
