/* How a series of costs scatters, measured without knowing where its steps are.
 *
 * Each value is held against the median of its neighbours. That median follows a step which lasts,
 * and ignores a spell which does not, so whatever came and went counts as noise. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum {
    /* The longest spell that counts as noise: a working week of nights. */
    BRIEF_RUNS = 5,
    /* How many runs say how noisy a series is at one time. They fix a deviation to about 11%, and
     * forget replaced runners within six weeks. */
    NOISE_RUNS = 40,
};

/* A lone run has to go this many times as far as any before it, to be unlike them. The
 * widest of 40 normal values is about 2.5 deviations out, so this asks for nearly four. */
#define UNPRECEDENTED 1.5

typedef struct noise_profile {
    size_t count;
    double expected;     /* the standard deviation to assume until the values show their own */
    double *clean;       /* the values without their spikes */
    double *departures;  /* of each value from the median around it, spikes and all */
    double *squares;     /* squares[i] sums the first i squared departures of the clean values */
    double widest;       /* the largest departure */
    double widest_spike; /* the largest departure of a spike; 0 if there was none */
} noise_profile;

/* The first and last values have no neighbour on one side. Each is taken for a spike if it is like
 * an earlier departure, or like `known_spike`, which was seen elsewhere. With `doubts_last`, the
 * last needs no such precedent. */
noise_profile noise_measure(const double *values, size_t count, double expected, double known_spike,
                            bool doubts_last);
void noise_free(noise_profile *noise);

typedef struct window {
    size_t first, end;
} window;

/* The NOISE_RUNS before `place`, or near the start the first so many. */
window noise_window(const noise_profile *noise, size_t place);

/* The standard deviation of a clean value there, and how many values it rests on. */
double noise_in(const noise_profile *noise, window near);
double noise_freedom(window near);

/* The share of runs that departed about as far as `step`, and the same way. */
double noise_share_like(const noise_profile *noise, window near, double step);
