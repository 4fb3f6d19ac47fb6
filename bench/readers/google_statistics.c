/* Telling Google Benchmark's statistics from its benchmarks, by where they stand. A benchmark's
 * repetitions are followed by NAME_mean, NAME_median, NAME_stddev and any others, all with one
 * count of iterations. A family's complexity is NAME_BigO and then NAME_RMS. */
#include "bench/readers/google.h"

#include <math.h>
#include <string.h>

typedef struct listing {
    google_listed *rows;
    size_t count;
} listing;

/* The first `length` bytes of a row's name. */
typedef struct stem {
    const char *text;
    size_t length;
} stem;

/* What follows the stem in the name of the row at `at`; NULL if it starts otherwise. */
static const char *ending_at(listing list, size_t at, stem start) {
    bool matches = at < list.count && strncmp(list.rows[at].name, start.text, start.length) == 0;
    return matches ? list.rows[at].name + start.length : NULL;
}

static bool ends_at(listing list, size_t at, stem start, const char *ending) {
    const char *own = ending_at(list, at, start);
    return own && strcmp(own, ending) == 0;
}

static bool counts_differ(const google_listed *a, const google_listed *b) {
    return fabs(a->iterations - b->iterations) > 0;
}

/* Whether the "_mean" at `at` has repetitions before it, or the other statistics after it. The
 * first versions had no median. */
static bool is_true_mean(listing list, size_t at, stem start) {
    size_t deviation = at + 1 + ends_at(list, at + 1, start, "_median");
    return (at >= 2 && ends_at(list, at - 1, start, "") && ends_at(list, at - 2, start, "")) ||
           (ends_at(list, deviation, start, "_stddev") &&
            (list.rows[deviation].iterations == 0 ||
             !counts_differ(&list.rows[at], &list.rows[deviation])));
}

/* The benchmark whose statistics start at `at`; one without a text if none do. */
static stem statistics_at(listing list, size_t at) {
    const char *name = list.rows[at].name;
    const char *mark = strrchr(name, '_');
    stem start = {name, mark ? (size_t)(mark - name) : 0};
    bool is_mean = ends_at(list, at, start, "_mean") && is_true_mean(list, at, start);
    bool is_complexity = ends_at(list, at, start, "_BigO") && ends_at(list, at + 1, start, "_RMS");
    return is_mean || is_complexity ? start : (stem){0};
}

bool google_is_usual(const char *statistic) {
    static const char *const kinds[] = {"mean", "median", "stddev", "cv", "BigO", "RMS"};
    bool is_one = false;
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        is_one |= strcmp(statistic, kinds[i]) == 0;
    }
    return is_one;
}

/* Whether the row at `at` is one more statistic, and not the next benchmark with a longer name. */
static bool goes_on(listing list, size_t first, size_t at, stem start) {
    const char *ending = ending_at(list, at, start);
    if (!ending || ending[0] != '_' || statistics_at(list, at).text ||
        ends_at(list, at + 1, start, ending)) {
        return false;
    }
    return google_is_usual(ending + 1) || (ends_at(list, first, start, "_mean") &&
                                           !counts_differ(&list.rows[first], &list.rows[at]));
}

void google_find_statistics(google_listed *rows, size_t count) {
    listing list = {rows, count};
    stem start = {0};
    for (size_t at = 0, first = 0; at < count; at++) {
        if (!start.text || !goes_on(list, first, at, start)) {
            start = statistics_at(list, at);
            first = at;
        }
        rows[at].statistic = start.text ? rows[at].name + start.length + 1 : NULL;
    }
}

char *google_benchmark_of(const google_listed *row) {
    return row->statistic ? heap_format("%.*s", (int)(row->statistic - 1 - row->name), row->name)
                          : heap_copy(row->name);
}

void google_correct(timings *sweep, const google_listed *row) {
    bool was_a_benchmark = row->statistic && !google_is_usual(row->statistic);
    bool was_cut =
        !row->statistic && (ends_with(row->name, "_mean") || ends_with(row->name, "_median"));
    if (!was_a_benchmark && !was_cut) {
        return;
    }
    char *whole = heap_copy(row->name);
    char *cut = heap_format("%.*s", (int)(strrchr(whole, '_') - whole), whole);
    for (metric each = 0; each < METRICS; each++) {
        timings_add_correction(sweep, was_cut ? (correction){cut, each, whole, each, 1}
                                              : (correction){whole, each});
    }
    free(cut);
    free(whole);
}
