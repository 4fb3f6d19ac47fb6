#include "history/noise.h"

#include "base/heap.h"
#include "bench/stats/stats.h"

#include <math.h>
#include <string.h>

#define LEAST_NOISE 0.005     /* so that a series of equal values is not infinitely certain */
#define EXPECTED_WEIGHT 8.0   /* how many values the expected noise counts for */
#define EXPECTED_FREEDOM 20.0 /* it is pooled over a suite, so it is surer than its weight says */
#define SPIKE_DEVIATIONS (3 * M_SQRT2) /* three deviations of the difference of two values */
#define ALIKE 0.6 /* of a step: nearer to the new level than to the old, with a margin */

static size_t least_of(size_t a, size_t b) {
    return a < b ? a : b;
}

window noise_window(const noise_profile *noise, size_t place) {
    return place > NOISE_RUNS ? (window){place - NOISE_RUNS, place}
                              : (window){0, least_of(NOISE_RUNS, noise->count)};
}

/* The neighbourhood narrows towards the ends, so that a step in the last runs is followed too. */
static double departure(const double *values, size_t count, size_t at) {
    size_t radius = least_of(BRIEF_RUNS, least_of(at, count - 1 - at));
    double around[2 * BRIEF_RUNS + 1];
    memcpy(around, &values[at - radius], (2 * radius + 1) * sizeof *around);
    return values[at] - median(around, 2 * radius + 1);
}

static double blend(double expected, double squares, double count) {
    double variance = (EXPECTED_WEIGHT * expected * expected + squares) / (EXPECTED_WEIGHT + count);
    return fmax(LEAST_NOISE, sqrt(variance));
}

/* How far a value near `place` must stand from its neighbours to be a spike. The differences of
 * neighbours show that, since a step or a spike disturbs only one or two of them. */
static double spike_height(const noise_profile *noise, const double *values, size_t place) {
    window near = noise_window(noise, least_of(place + NOISE_RUNS / 2, noise->count));
    double differences[NOISE_RUNS];
    size_t count = 0;
    for (size_t i = near.first + 1; i < near.end; i++) {
        differences[count++] = (values[i] - values[i - 1]) / M_SQRT2;
    }
    count = count < 4 ? 0 : count; /* of fewer, a spike's two would be half */
    double deviation = count ? robust_deviation(differences, count) : 0;
    return SPIKE_DEVIATIONS *
           blend(noise->expected, deviation * deviation * (double)count, (double)count);
}

/* A spike is one value far to the same side of both its neighbours. It becomes the nearer one. */
static void remove_spikes(noise_profile *noise, const double *values) {
    double height = 0;
    for (size_t i = 1; i + 1 < noise->count; i++) {
        height = i % (NOISE_RUNS / 4) == 1 ? spike_height(noise, values, i) : height;
        double low = fmin(noise->clean[i - 1], values[i + 1]);
        double high = fmax(noise->clean[i - 1], values[i + 1]);
        double nearest = fmin(fmax(values[i], low), high);
        if (fabs(values[i] - nearest) > height) {
            noise->clean[i] = nearest;
            noise->widest_spike = fmax(noise->widest_spike, fabs(noise->departures[i]));
        }
    }
}

/* `inward` is the first of the three values next to the end. */
static void remove_spike_at_end(noise_profile *noise, const double *values, size_t end,
                                size_t inward, double precedent) {
    double beside[] = {noise->clean[inward], noise->clean[inward + 1], noise->clean[inward + 2]};
    double jump = fabs(values[end] - noise->clean[end == 0 ? 1 : end - 1]);
    if (jump > spike_height(noise, values, end) && jump < UNPRECEDENTED * precedent) {
        noise->clean[end] = median(beside, COUNT_OF(beside));
    }
}

/* It then bears out the value before it, and claims nothing of its own. */
static void hold_back_last(noise_profile *noise, const double *values) {
    size_t last = noise->count - 1;
    if (fabs(values[last] - noise->clean[last - 1]) > spike_height(noise, values, last)) {
        noise->clean[last] = noise->clean[last - 1];
    }
}

noise_profile noise_measure(const double *values, size_t count, double expected, double known_spike,
                            bool doubts_last) {
    noise_profile noise = {count, expected, heap_zeroed(count, sizeof(double)),
                           heap_zeroed(count, sizeof(double)),
                           heap_zeroed(count + 1, sizeof(double))};
    for (size_t i = 0; i < count; i++) {
        noise.clean[i] = values[i];
        noise.departures[i] = departure(values, count, i);
        noise.widest = fmax(noise.widest, fabs(noise.departures[i]));
    }
    remove_spikes(&noise, values);
    if (count > 3) {
        remove_spike_at_end(&noise, values, 0, 1, fmax(known_spike, noise.widest));
    }
    if (doubts_last && count > 1) {
        hold_back_last(&noise, values);
    } else if (count > 3) {
        remove_spike_at_end(&noise, values, count - 1, count - 4, fmax(known_spike, noise.widest));
    }
    for (size_t i = 0; i < count; i++) {
        double distance = departure(noise.clean, count, i);
        noise.squares[i + 1] = noise.squares[i] + distance * distance;
    }
    return noise;
}

void noise_free(noise_profile *noise) {
    free(noise->clean);
    free(noise->departures);
    free(noise->squares);
}

/* The ends depart from nothing, and their neighbours from little, so three values do not count. */
static double informative(window near) {
    return fmax(0, (double)(near.end - near.first) - 3);
}

double noise_in(const noise_profile *noise, window near) {
    return blend(noise->expected, noise->squares[near.end] - noise->squares[near.first],
                 informative(near));
}

double noise_freedom(window near) {
    return EXPECTED_FREEDOM + informative(near);
}

double noise_share_like(const noise_profile *noise, window near, double step) {
    double alike = 0;
    for (size_t i = near.first; i < near.end; i++) {
        alike += noise->departures[i] / step >= ALIKE;
    }
    /* Half a run is taken off, so that one spike in the past does not excuse two in a row. */
    return fmax(0, alike - 0.5) / (double)(near.end - near.first);
}
