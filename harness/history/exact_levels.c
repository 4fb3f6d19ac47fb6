#include "history/exact_levels.h"

#include "bench/stats/judgement.h"
#include "history/noise.h"

#include <math.h>

/* Of the threshold. A size creeps with most commits, but by far less than noise would move it. */
#define USUAL_MOVE 0.1
#define EXACT_FREEDOM 100.0

static double cost_at(const series *line, size_t place) {
    return gauge_cost(&line->gauge, line->points[place].value);
}

/* The last move is left out, since it may be the step that is to be judged. */
bool series_is_exact(const series *line) {
    const point *last = series_last(line);
    size_t moves = 0;
    size_t large = 0;
    for (size_t at = line->count - 1; at > 1 && moves < NOISE_RUNS; at--, moves++) {
        large += fabs(cost_at(line, at - 1) - cost_at(line, at - 2)) >
                 USUAL_MOVE * line->gauge.threshold;
    }
    bool repeats = last->variance == 0 && gauge_is_exact(&line->gauge, 1);
    return repeats || (last->is_single && gauge_is_exact(&line->gauge, last->value) &&
                       large <= (moves + 1) / 2);
}

segmentation exact_levels(const series *line) {
    segmentation found = {.noise = EXACT_NOISE,
                          .freedom = EXACT_FREEDOM,
                          .last = cost_at(line, line->count - 1),
                          .alpha = FALSE_ALARM_RATE};
    for (size_t at = 0; at < line->count; at++) {
        double cost = cost_at(line, at);
        double step = at ? cost - cost_at(line, found.stretches[found.count - 1].first) : 0;
        if (at == 0 || fabs(step) >= line->gauge.threshold) {
            found.stretches = heap_grow(found.stretches, found.count, sizeof(stretch));
            found.stretches[found.count++] =
                (stretch){at, at, cost, {step, EXACT_NOISE * EXACT_NOISE, EXACT_FREEDOM}};
        }
        found.stretches[found.count - 1].end++;
    }
    return found;
}
