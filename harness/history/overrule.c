#include "history/overrule.h"

#include "base/heap.h"

#include <math.h>
#include <string.h>

/* The places, among a series' points, at which a stretch may start within a confirmation's span. */
typedef struct span {
    size_t first, last;
} span;

size_t place_of_run(const history *past, const series *line, int64_t run) {
    for (size_t at = line->count; at-- > 0;) {
        if (past->runs[line->points[at].run].id == run) {
            return at;
        }
    }
    return line->count;
}

/* False if either run is gone, or they have since changed places. */
static bool find_span(const review *reviewed, const series *line, const confirmation *made,
                      span *found) {
    *found = (span){place_of_run(&reviewed->past, line, made->after_run) + 1,
                    place_of_run(&reviewed->past, line, made->run)};
    return found->first <= found->last && found->last < line->count;
}

static bool is_within(span range, const stretch *part) {
    return part->first >= range.first && part->first <= range.last;
}

/* A report may be asked for at a higher threshold than the night's. */
static bool found_step(const series *line, const confirmation *made) {
    return made->is_step && fabs(made->change.value) >= line->gauge.threshold;
}

/* The stretch whose start fits the confirmation's step best: the largest step that goes the same
 * way, or else one at the span's very end. 0 if there is neither. */
static size_t best_cut(const segmentation *levels, span range, const confirmation *made) {
    size_t best = 0;
    double largest = 0;
    for (size_t i = 1; i < levels->count; i++) {
        const stretch *part = &levels->stretches[i];
        double size = part->step.value * made->change.value;
        if (is_within(range, part) &&
            (size > largest || (best == 0 && part->first == range.last))) {
            best = i;
            largest = size;
        }
    }
    return best;
}

static void measure_level(const series *line, stretch *part) {
    double *costs = heap_zeroed(part->end - part->first, sizeof *costs);
    for (size_t at = part->first; at < part->end; at++) {
        costs[at - part->first] = gauge_cost(&line->gauge, line->points[at].value);
    }
    part->level = median(costs, part->end - part->first);
    free(costs);
}

static void split_at(trend *benchmark, size_t place, estimate step) {
    segmentation *levels = &benchmark->levels;
    size_t index = 0;
    while (levels->stretches[index].end <= place) {
        index++;
    }
    if (levels->stretches[index].first == place) {
        levels->stretches[index].step = step;
        return;
    }
    levels->stretches = heap_resize(levels->stretches, levels->count + 1, sizeof(stretch));
    stretch *before = &levels->stretches[index];
    memmove(before + 1, before, (levels->count++ - index) * sizeof *before);
    before[0].end = before[1].first = place;
    before[1].step = step;
    measure_level(benchmark->line, &before[0]);
    measure_level(benchmark->line, &before[1]);
}

/* Where in the span the values rise or fall most in the confirmation's direction; the last of
 * equals. */
static size_t likeliest_place(const series *line, span range, const confirmation *made) {
    size_t best = range.last;
    double largest = 0;
    for (size_t at = range.last; at >= range.first; at--) {
        double rise = gauge_cost(&line->gauge, line->points[at].value) -
                      gauge_cost(&line->gauge, line->points[at - 1].value);
        if (rise * made->change.value > largest) {
            best = at;
            largest = rise * made->change.value;
        }
    }
    return best;
}

void cut_at_confirmations(const review *reviewed, trend *benchmark) {
    for (size_t i = 0; i < benchmark->confirmations.count; i++) {
        const confirmation *made = &benchmark->confirmations.items[i];
        span range;
        if (found_step(benchmark->line, made) &&
            find_span(reviewed, benchmark->line, made, &range) &&
            best_cut(&benchmark->levels, range, made) == 0) {
            split_at(benchmark, likeliest_place(benchmark->line, range, made), made->change);
        }
    }
}

static void overrule_span(const review *reviewed, trend *benchmark, const confirmation *made,
                          span range) {
    size_t chosen =
        found_step(benchmark->line, made) ? best_cut(&benchmark->levels, range, made) : 0;
    for (size_t i = 0; i < benchmark->change_count; i++) {
        change *step = &benchmark->changes[i];
        if (i + 1 == chosen) {
            *step = (change){made->change.value > 0 ? CHANGE_REGRESSION : CHANGE_IMPROVEMENT,
                             step->after, made->change, made};
        } else if (is_within(range, step->after) && !step->confirmation &&
                   !build_changed(&reviewed->past, benchmark->line, step->after->first)) {
            step->kind = CHANGE_MACHINE;
        }
    }
}

void overrule_changes(const review *reviewed, trend *benchmark) {
    for (size_t i = 0; i < benchmark->confirmations.count; i++) {
        const confirmation *made = &benchmark->confirmations.items[i];
        span range;
        if (find_span(reviewed, benchmark->line, made, &range)) {
            overrule_span(reviewed, benchmark, made, range);
            benchmark->last_confirmation = range.last + 1 == benchmark->line->count ? made : NULL;
        }
    }
}
