#include "history/blame.h"

#include "base/heap.h"
#include "bench/stats/benchmark_name.h"

#include <math.h>
#include <string.h>

enum {
    NEARBY_RUNS = 9 /* on each side of a step; further off, a witness may have steps of its own */
};

/* A project puts its entry's key in front of PROBLEM/SOLVER/FAMILY/SIZE. Other tools' names may
 * have fewer parts, or more behind. */
static const json_t *find_reference(const json_t *places, const char *name) {
    const char *solver = strchr(name, '/');
    const char *rest = solver ? strchr(solver + 1, '/') : NULL;
    char *names[] = {benchmark_name_with(name, "reference"),
                     rest ? heap_format("%.*s/reference%s", (int)(solver - name), name, rest)
                          : NULL};
    const json_t *place = NULL;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        place = place || !names[i] ? place : json_object_get(places, names[i]);
        free(names[i]);
    }
    return place;
}

void link_references(trend *trends, size_t count) {
    json_t *places = json_object();
    for (size_t i = 0; i < count; i++) {
        json_object_set_new_nocheck(places, trends[i].line->name, json_integer((json_int_t)i));
    }
    for (size_t i = 0; i < count; i++) {
        const json_t *place = find_reference(places, trends[i].line->name);
        trends[i].reference = place ? trends[json_integer_value(place)].line : NULL;
    }
    json_decref(places);
}

/* The witness's level in the runs of the suspect's points [first, end); NAN if it was in none. */
static double level_beside(const series *witness, const series *suspect, size_t first, size_t end) {
    double values[NEARBY_RUNS];
    size_t count = 0;
    for (size_t at = first; at < end; at++) {
        const point *seen = series_at(witness, suspect->points[at].run);
        if (seen) {
            values[count++] = seen->value;
        }
    }
    return gauge_cost(&witness->gauge, median(values, count));
}

static double step_beside(const series *witness, const series *suspect, const stretch *after) {
    size_t at = after->first;
    size_t first = at - after[-1].first > NEARBY_RUNS ? at - NEARBY_RUNS : after[-1].first;
    size_t end = after->end - at > NEARBY_RUNS ? at + NEARBY_RUNS : after->end;
    return level_beside(witness, suspect, at, end) - level_beside(witness, suspect, first, at);
}

/* A solver's own witness is its reference, and a reference's are the solvers that it stands for. */
static bool is_own_witness(const trend *witness, const trend *suspect) {
    return witness->line == suspect->reference || witness->reference == suspect->line;
}

static bool is_reference(const trend *witness, const trend *suspect) {
    (void)suspect;
    return witness->reference == witness->line;
}

/* The median step of the chosen witnesses; NAN if there are none. */
static double witnessed_step(const trend *trends, size_t count, const trend *suspect,
                             const stretch *after, bool (*chosen)(const trend *, const trend *)) {
    double *steps = heap_zeroed(count, sizeof *steps);
    size_t heard = 0;
    for (const trend *witness = trends; witness < trends + count; witness++) {
        if (witness != suspect && chosen(witness, suspect)) {
            steps[heard] = step_beside(witness->line, suspect->line, after);
            heard += isnan(steps[heard]) ? 0 : 1;
        }
    }
    double step = median(steps, heard);
    free(steps);
    return step;
}

change assign_blame(const review *reviewed, const trend *trends, size_t count, const trend *suspect,
                    const stretch *after) {
    estimate step = after->step;
    change blamed = {step.value > 0 ? CHANGE_REGRESSION : CHANGE_IMPROVEMENT, after, step};
    /* The sweep times memcpy as a yardstick for the parsers. It is none of the project's code. */
    if (series_times(suspect->line, "memcpy")) {
        return (change){CHANGE_MACHINE, after, step};
    }
    const point *first = &suspect->line->points[after->first];
    const stored_run *runs = reviewed->past.runs;
    if (suspect->line->gauge.metric == METRIC_INSTRUCTIONS &&
        runs[first[-1].run].counting != runs[first->run].counting) {
        return (change){CHANGE_MACHINE, after, step};
    }
    /* Another compiler or other flags move the references too, and that is not the machine. */
    if (build_changed(&reviewed->past, suspect->line, after->first)) {
        return blamed;
    }
    double share = fmax(witnessed_step(trends, count, suspect, after, is_own_witness) / step.value,
                        witnessed_step(trends, count, suspect, after, is_reference) / step.value);
    if (!(share > 0.5)) {
        return blamed;
    }
    /* What the machine leaves unexplained carries the witness's noise too. */
    estimate rest = {step.value * fmax(0, 1 - share), 2 * step.variance, step.freedom};
    if (fabs(rest.value) >= suspect->line->gauge.threshold &&
        estimate_p(rest) < suspect->levels.alpha) {
        blamed.size = rest;
    } else {
        blamed.kind = CHANGE_MACHINE;
    }
    return blamed;
}
