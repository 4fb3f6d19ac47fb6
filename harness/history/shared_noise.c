#include "history/shared_noise.h"

#include "base/heap.h"

#include <math.h>

enum {
    LEAST_SHARING = 5, /* benchmarks in a run: their median withstands two real changes at once */
    USUAL_RUNS = 9, /* whose median is a benchmark's usual cost; a longer memory lags its steps */
};

/* Until a benchmark has shown how far it follows the others, it is taken to follow in full, with
 * the weight of one shared move of 10%. */
#define FOLLOWING_WEIGHT 0.1

/* The runs that enough benchmarks were in, and the cost that they shared in each. */
typedef struct shared_costs {
    size_t *runs;
    double *costs;
    size_t count;
} shared_costs;

typedef struct member {
    size_t next;            /* its first point that has not been used */
    double own[USUAL_RUNS]; /* its last costs less the shared ones, as a ring */
    size_t seen;
} member;

static size_t earliest_unused_run(const series *lines, const member *members, size_t count) {
    size_t run = SIZE_MAX;
    for (size_t i = 0; i < count; i++) {
        if (members[i].next < lines[i].count && lines[i].points[members[i].next].run < run) {
            run = lines[i].points[members[i].next].run;
        }
    }
    return run;
}

static bool is_next_in(const series *line, const member *state, size_t run) {
    return state->next < line->count && line->points[state->next].run == run;
}

static double usual_cost(member state) {
    return median(state.own, state.seen < USUAL_RUNS ? state.seen : USUAL_RUNS);
}

/* Run by run, the median of how far each benchmark is from its usual cost. So benchmarks may come
 * and go without moving it. */
static shared_costs find_shared_costs(const series *lines, double *const *costs, size_t count) {
    shared_costs shared = {0};
    member *members = heap_zeroed(count, sizeof *members);
    double *moves = heap_zeroed(count, sizeof *moves);
    double cost = 0;
    for (size_t run; (run = earliest_unused_run(lines, members, count)) != SIZE_MAX;) {
        size_t present = 0;
        size_t moved = 0;
        for (size_t i = 0; i < count; i++) {
            present += is_next_in(&lines[i], &members[i], run);
            if (is_next_in(&lines[i], &members[i], run) && members[i].seen > 0) {
                moves[moved++] = costs[i][members[i].next] - usual_cost(members[i]);
            }
        }
        cost = moved >= LEAST_SHARING ? median(moves, moved) : cost;
        if (present >= LEAST_SHARING) {
            shared.runs = heap_grow(shared.runs, shared.count, sizeof *shared.runs);
            shared.costs = heap_grow(shared.costs, shared.count, sizeof *shared.costs);
            shared.runs[shared.count] = run;
            shared.costs[shared.count++] = cost;
        }
        for (size_t i = 0; i < count; i++) {
            if (is_next_in(&lines[i], &members[i], run)) {
                members[i].own[members[i].seen++ % USUAL_RUNS] = costs[i][members[i].next++] - cost;
            }
        }
    }
    free(moves);
    free(members);
    return shared;
}

static void keep_what_passes(shared_costs *shared, segmentation_rules rules) {
    segmentation levels = find_change_points(shared->costs, shared->count, rules);
    for (const stretch *part = levels.stretches; part < levels.stretches + levels.count; part++) {
        for (size_t at = part->first; at < part->end; at++) {
            shared->costs[at] -= part->level;
        }
    }
    free(levels.stretches);
}

/* Benchmarks answer a slower CPU differently, and some not at all. This is the slope of a
 * benchmark's moves against the shared ones, in which no single move, such as a spike, counts for
 * much. */
static double following(const double *costs, const double *passing, size_t count) {
    double followed = FOLLOWING_WEIGHT * FOLLOWING_WEIGHT;
    double weight = followed;
    for (size_t i = 1; i < count; i++) {
        double move = passing[i] - passing[i - 1];
        double reach = 3 * fmax(fabs(move), FOLLOWING_WEIGHT);
        followed += move * fmin(fmax(costs[i] - costs[i - 1], -reach), reach);
        weight += move * move;
    }
    return fmax(0, followed / weight);
}

static void remove_from(const series *line, double *costs, const shared_costs *shared) {
    double *passing = heap_zeroed(line->count, sizeof *passing);
    for (size_t i = 0, at = 0; i < line->count; i++) {
        while (at + 1 < shared->count && shared->runs[at] < line->points[i].run) {
            at++;
        }
        passing[i] = shared->runs[at] == line->points[i].run ? shared->costs[at] : 0;
    }
    double slope = following(costs, passing, line->count);
    for (size_t i = 0; i < line->count; i++) {
        costs[i] -= slope * passing[i];
    }
    free(passing);
}

void remove_shared_noise(const series *lines, double *const *costs, size_t count,
                         segmentation_rules rules) {
    shared_costs shared = find_shared_costs(lines, costs, count);
    if (shared.count > 0) {
        keep_what_passes(&shared, rules);
        for (size_t i = 0; i < count; i++) {
            remove_from(&lines[i], costs[i], &shared);
        }
    }
    free(shared.runs);
    free(shared.costs);
}
