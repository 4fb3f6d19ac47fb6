#include "nightly/suspects.h"

#include "base/heap.h"
#include "history/overrule.h"
#include "history/review.h"

#include <math.h>

enum {
    RECENT_RUNS =
        5 /* that tonight's is held to, and the furthest back that a good commit is sought */
};

/* More instructions than this are a reason to look at the time, whatever that seems to do. */
#define TELLING_GROWTH 0.01

static double cost_at(const series *line, size_t place) {
    return gauge_cost(&line->gauge, line->points[place].value);
}

/* How much worse the last point is than the one before it, or than the recent ones' median. */
static double rise_of(const series *line) {
    double costs[RECENT_RUNS];
    size_t last = line->count - 1;
    size_t count = 0;
    for (; count < RECENT_RUNS && count < last; count++) {
        costs[count] = cost_at(line, last - 1 - count);
    }
    return count ? cost_at(line, last) - fmin(cost_at(line, last - 1), median(costs, count)) : 0;
}

/* Noise may hide half of a slowdown. CPU time and instructions show through it. */
static bool looks_worse(const trend *benchmark, double threshold) {
    if (benchmark->lead != benchmark) {
        return rise_of(benchmark->line) >= threshold;
    }
    bool any = false;
    for (const trend *each = benchmark; each; each = each->next_metric) {
        const series *line = each->line;
        bool is_count = line->gauge.metric == METRIC_INSTRUCTIONS;
        bool tells = each == benchmark || is_count || line->gauge.metric == METRIC_CPU_TIME;
        any |= tells && series_last(line)->run == series_last(benchmark->line)->run &&
               rise_of(line) >= (is_count ? fmin(TELLING_GROWTH, threshold) : threshold / 2);
    }
    return any;
}

/* A gain that no night has confirmed could be lost again unseen. It is less urgent, so the bar is
 * higher. */
static bool looks_better(const trend *benchmark, double threshold) {
    const series *line = benchmark->line;
    return benchmark->lead == benchmark &&
           cost_at(line, line->count - 1) - cost_at(line, line->count - 2) <= -2 * threshold;
}

/* A step that the values show and no confirmation has explained: a regression that would raise an
 * alarm, a recent improvement, or what may be only the end of the machine's slow spell. NULL if
 * there is none. */
static const change *unexplained_step(const trend *benchmark) {
    if (benchmark->unreported && !benchmark->unreported->confirmation) {
        return benchmark->unreported;
    }
    const change *last =
        benchmark->change_count ? &benchmark->changes[benchmark->change_count - 1] : NULL;
    if (!last || last->kind != CHANGE_IMPROVEMENT || last->confirmation) {
        return NULL;
    }
    bool ends_spell = benchmark->change_count > 1 && last[-1].kind == CHANGE_MACHINE;
    return ends_spell || benchmark->line->count - last->after->first <= RECENT_RUNS ? last : NULL;
}

/* Its repair may be as hard to see in the values as it was itself. */
static bool has_confirmed_regression(const trend *benchmark) {
    bool any = false;
    for (size_t i = 0; i < benchmark->change_count; i++) {
        any |=
            benchmark->changes[i].kind == CHANGE_REGRESSION && benchmark->changes[i].confirmation;
    }
    return any;
}

/* No confirmation may reach back over the place of the last step that one found. */
static size_t last_confirmed(const review *reviewed, const trend *benchmark, bool steps_only) {
    for (size_t i = benchmark->confirmations.count; i-- > 0;) {
        const confirmation *made = &benchmark->confirmations.items[i];
        size_t place = place_of_run(&reviewed->past, benchmark->line, made->run);
        if (place + 1 < benchmark->line->count && (made->is_step || !steps_only)) {
            return place;
        }
    }
    return 0;
}

static size_t later(size_t a, size_t b) {
    return a > b ? a : b;
}

/* The night before, if the recent ones agree. Otherwise noise may have hidden the slowdown on one
 * of them, and it is the oldest that no confirmation and no step has settled. */
static size_t last_good_place(const review *reviewed, const trend *benchmark, double threshold) {
    const series *line = benchmark->line;
    size_t last = line->count - 1;
    size_t first = later(last > RECENT_RUNS ? last - RECENT_RUNS : 0,
                         last_confirmed(reviewed, benchmark, false));
    for (size_t i = 0; i < benchmark->change_count; i++) {
        size_t start = benchmark->changes[i].after->first;
        first = start < last ? later(first, start) : first;
    }
    double lowest = INFINITY;
    double highest = -INFINITY;
    for (size_t at = first; at < last; at++) {
        lowest = fmin(lowest, cost_at(line, at));
        highest = fmax(highest, cost_at(line, at));
    }
    return highest - lowest < threshold ? last - 1 : first;
}

/* An anchor that last night could not use may never build again. It is dropped, unless it stands
 * for a step that was not committed. */
static const confirmation *last_anchored(const review *reviewed, const trend *benchmark) {
    const confirmation_list *confirmations = &benchmark->confirmations;
    const confirmation *last =
        confirmations->count > 0 ? &confirmations->items[confirmations->count - 1] : NULL;
    bool is_fresh = last_confirmed(reviewed, benchmark, false) + 2 == benchmark->line->count;
    return last && last->anchor && (is_fresh || last->offset != 0) ? last : NULL;
}

/* For a step up in the values: a few runs before `place`, but in the stretch before the step. */
static const stored_run *older_run(const review *reviewed, const trend *benchmark,
                                   const change *step, size_t place) {
    if (!step || step->kind != CHANGE_REGRESSION) {
        return NULL;
    }
    size_t older =
        later(later(place > RECENT_RUNS ? place - RECENT_RUNS : 0, step->after[-1].first),
              last_confirmed(reviewed, benchmark, false));
    const stored_run *run = &reviewed->past.runs[benchmark->line->points[older].run];
    return older < place && run->commit ? run : NULL;
}

/* `since` is a run's position in the history. */
static bool has_same_instructions(const trend *benchmark, size_t since) {
    const trend *counted = benchmark->lead == benchmark ? benchmark->next_metric : NULL;
    while (counted && counted->line->gauge.metric != METRIC_INSTRUCTIONS) {
        counted = counted->next_metric;
    }
    if (!counted || series_last(counted->line)->run != series_last(benchmark->line)->run) {
        return false;
    }
    const series *line = counted->line;
    for (size_t at = line->count - 1;
         at-- > 0 && fabs(cost_at(line, at) - cost_at(line, line->count - 1)) < TELLING_GROWTH;) {
        if (line->points[at].run <= since) {
            return true;
        }
    }
    return false;
}

static suspect describe(const review *reviewed, const trend *benchmark, double threshold) {
    const change *step = unexplained_step(benchmark);
    const confirmation *anchored = last_anchored(reviewed, benchmark);
    size_t place = last_good_place(reviewed, benchmark, threshold);
    if (anchored) {
        place = last_confirmed(reviewed, benchmark, false);
    }
    if (step && step->after->first <= place) {
        place = later(step->after->first - 1, last_confirmed(reviewed, benchmark, true));
    }
    const stored_run *good = &reviewed->past.runs[benchmark->line->points[place].run];
    const stored_run *older = anchored ? NULL : older_run(reviewed, benchmark, step, place);
    size_t since = (size_t)((older ? older : good) - reviewed->past.runs);
    return (suspect){benchmark->line,
                     anchored ? anchored->anchor : good->commit,
                     anchored ? anchored->offset : 0,
                     good->id,
                     older,
                     .shows_step = step != NULL,
                     .was_postponed =
                         was_postponed(reviewed, benchmark->line, benchmark->line->count - 2),
                     has_same_instructions(benchmark, since)};
}

static bool is_suspect(const review *reviewed, const trend *benchmark, int64_t run) {
    const series *line = benchmark->line;
    bool can_be = line->count > 1 && reviewed->past.runs[series_last(line)->run].id == run &&
                  (line->gauge.is_watched || benchmark->lead == benchmark) &&
                  line->gauge.better != BETTER_UNKNOWN;
    return can_be && (unexplained_step(benchmark) || last_anchored(reviewed, benchmark) ||
                      has_confirmed_regression(benchmark) ||
                      looks_better(benchmark, benchmark->line->gauge.threshold) ||
                      looks_worse(benchmark, benchmark->line->gauge.threshold));
}

static int urgency_of(const review *reviewed, const trend *benchmark) {
    const series *line = benchmark->line;
    return line->count > 1 && was_postponed(reviewed, line, line->count - 2)
               ? 2
               : benchmark->unreported != NULL;
}

static void add_suspects(suspect_list *list, const review *reviewed, int64_t run, int urgency) {
    for (size_t i = 0; i < reviewed->past.series_count; i++) {
        const trend *benchmark = &reviewed->trends[i];
        if (urgency_of(reviewed, benchmark) == urgency && is_suspect(reviewed, benchmark, run)) {
            suspect found = describe(reviewed, benchmark, benchmark->line->gauge.threshold);
            list->items[list->count] = found;
            list->count += found.good_commit != NULL;
        }
    }
}

suspect_list choose_suspects(const review *reviewed, int64_t run) {
    suspect_list list = {heap_zeroed(reviewed->past.series_count, sizeof *list.items)};
    for (int urgency = 2; urgency >= 0; urgency--) {
        add_suspects(&list, reviewed, run, urgency);
    }
    return list;
}
