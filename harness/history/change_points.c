/* PELT (Killick, Fearnhead and Eckley, 2012) proposes cuts generously, and then those that are too
 * small or too doubtful are removed, weakest first. A search that only ever halves the series would
 * miss a short slow spell in a long history. */
#include "history/change_points.h"

#include "base/heap.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

#define LEAST_NOISE 0.005   /* so that a series of equal values is not infinitely certain */
#define EXPECTED_WEIGHT 8.0 /* how many values the expected noise counts for */
#define EXPECTED_FREEDOM 20.0
#define BLIP_DEVIATIONS (3 * M_SQRT2)

typedef struct fit {
    const double *raw;
    double *clean; /* without blips */
    double *sums;  /* sums[i] is that of the first i clean values */
    size_t length;
    segmentation_rules rules;
    segmentation found;
    double raw_noise; /* blips included */
} fit;

static double blend_noise(const fit *line, double squares, double freedom) {
    double expected = line->rules.expected_noise;
    double variance =
        (EXPECTED_WEIGHT * expected * expected + squares) / (EXPECTED_WEIGHT + freedom);
    return fmax(LEAST_NOISE, sqrt(variance));
}

/* From the differences of neighbours, of which a step disturbs only one. */
static double first_noise(const fit *line) {
    size_t count = line->length - 1;
    if (count < 4) {
        return blend_noise(line, 0, 0);
    }
    double *differences = heap_zeroed(count, sizeof *differences);
    for (size_t i = 0; i < count; i++) {
        differences[i] = (line->raw[i + 1] - line->raw[i]) / M_SQRT2;
    }
    double noise = robust_deviation(differences, count);
    free(differences);
    return blend_noise(line, noise * noise * (double)count, (double)count);
}

/* A blip is one value far to the same side of both its neighbours. It becomes the nearer one. */
static void remove_blips(fit *line, double noise) {
    memcpy(line->clean, line->raw, line->length * sizeof *line->clean);
    for (size_t i = 1; i + 1 < line->length; i++) {
        double low = fmin(line->clean[i - 1], line->raw[i + 1]);
        double high = fmax(line->clean[i - 1], line->raw[i + 1]);
        double nearest = fmin(fmax(line->raw[i], low), high);
        if (fabs(line->raw[i] - nearest) > BLIP_DEVIATIONS * noise) {
            line->clean[i] = nearest;
        }
    }
    for (size_t i = 0; i < line->length; i++) {
        line->sums[i + 1] = line->sums[i] + line->clean[i];
    }
}

/* The squared error of fitting one level to [first, end), but for a term that no cut changes. */
static double cost(const fit *line, size_t first, size_t end) {
    double sum = line->sums[end] - line->sums[first];
    return -sum * sum / (double)(end - first);
}

/* For each `end`, where the last stretch starts in the best cutting of the first `end` values. */
static size_t *best_starts(const fit *line, double penalty) {
    size_t *starts = heap_zeroed(line->length + 1, sizeof *starts);
    size_t *candidates = heap_zeroed(line->length + 1, sizeof *candidates);
    double *best = heap_zeroed(line->length + 1, sizeof *best);
    size_t alive = 1;
    for (size_t end = 1; end <= line->length; end++) {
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
            kept += total <= least + penalty;
        }
        best[end] = least + penalty;
        candidates[kept] = end;
        alive = kept + 1;
    }
    free(candidates);
    free(best);
    return starts;
}

static void propose_cuts(fit *line, double noise) {
    size_t *starts = best_starts(line, noise * noise * (4 + 2 * log((double)line->length)));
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

static void measure_levels(fit *line) {
    double squares = 0;
    double raw_squares = 0;
    for (size_t i = 0; i < line->found.count; i++) {
        stretch *part = &line->found.stretches[i];
        part->level =
            (line->sums[part->end] - line->sums[part->first]) / (double)(part->end - part->first);
        for (size_t at = part->first; at < part->end; at++) {
            squares += (line->clean[at] - part->level) * (line->clean[at] - part->level);
            raw_squares += (line->raw[at] - part->level) * (line->raw[at] - part->level);
        }
    }
    double freedom = (double)(line->length - line->found.count);
    line->found.noise = blend_noise(line, squares, freedom);
    line->raw_noise = blend_noise(line, raw_squares, freedom);
    line->found.freedom = EXPECTED_FREEDOM + freedom;
}

static void measure_steps(fit *line) {
    for (size_t i = 1; i < line->found.count; i++) {
        stretch *after = &line->found.stretches[i];
        const stretch *before = after - 1;
        double sizes[] = {(double)(before->end - before->first),
                          (double)(after->end - after->first)};
        /* A lone value may be a blip, so it has to stand out from this series' blips as well. */
        double noise = fmin(sizes[0], sizes[1]) > 1 ? line->found.noise : line->raw_noise;
        after->step =
            (estimate){after->level - before->level, noise * noise * (1 / sizes[0] + 1 / sizes[1]),
                       line->found.freedom};
    }
}

/* Of the steps that break the rules, the one with the least evidence; 0 if there is none. */
static size_t weakest_step(const fit *line, double critical) {
    size_t weakest = 0;
    double least = INFINITY;
    for (size_t i = 1; i < line->found.count; i++) {
        estimate step = line->found.stretches[i].step;
        double evidence = fabs(step.value) / sqrt(step.variance);
        if (evidence < least && (evidence < critical || fabs(step.value) < line->rules.threshold)) {
            least = evidence;
            weakest = i;
        }
    }
    return weakest;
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

segmentation find_change_points(const double *values, size_t count, segmentation_rules rules) {
    fit line = {.raw = values,
                .clean = heap_zeroed(count, sizeof(double)),
                .sums = heap_zeroed(count + 1, sizeof(double)),
                .length = count,
                .rules = rules,
                .found.alpha = rules.alpha / fmax(1, (double)count - 1)};
    double noise = first_noise(&line);
    remove_blips(&line, noise);
    propose_cuts(&line, noise);
    for (;;) {
        measure_levels(&line);
        measure_steps(&line);
        size_t weakest =
            weakest_step(&line, student_critical(line.found.alpha, line.found.freedom));
        if (weakest == 0) {
            break;
        }
        remove_step(&line, weakest);
    }
    free(line.clean);
    free(line.sums);
    return line.found;
}
