#include "history/report/movers.h"

#include "bench/stats/judgement.h"
#include "history/report/caption.h"
#include "history/report/verdict_table.h"

#include <math.h>
#include <string.h>

enum {
    LONGEST_BAR = 12
};

/* A rise from 0 counts as tenfold. */
static double size_of(const json_t *entry) {
    double size = fabs(log(member_number(entry, "ratio")));
    return isfinite(size) ? size : log(10);
}

/* What is gone says more than what is in doubt. */
static int rank_of(const json_t *entry) {
    return verdict_of(entry) == SPEED_INCONCLUSIVE ? SPEED_NEW * 2 + 1 : (int)verdict_of(entry) * 2;
}

static int by_size(const void *left, const void *right) {
    const json_t *a = *(const json_t *const *)left;
    const json_t *b = *(const json_t *const *)right;
    int order = rank_of(a) - rank_of(b);
    order = order ? order : (size_of(a) < size_of(b)) - (size_of(a) > size_of(b));
    return order ? order : strcmp(member_or_empty(a, "name"), member_or_empty(b, "name"));
}

json_t *ranked_movers(const json_t *changes) {
    json_t *entries = ranked_entries(json_object_get(changes, "benchmarks"));
    size_t count = json_array_size(entries);
    json_t **order = heap_zeroed(count, sizeof(json_t *));
    for (size_t i = 0; i < count; i++) {
        order[i] = json_array_get(entries, i);
    }
    qsort(order, count, sizeof(json_t *), by_size);
    json_t *movers = json_array();
    for (size_t i = 0; i < count; i++) {
        json_array_append(movers, order[i]);
    }
    free(order);
    json_decref(entries);
    return movers;
}

static bool has_moved(const json_t *entry) {
    return verdict_of(entry) == SPEED_REGRESSION || verdict_of(entry) == SPEED_IMPROVEMENT;
}

void text_add_bar(spar_text *text, const json_t *entry, const json_t *movers) {
    double largest = 0;
    for (size_t i = 0; has_moved(entry) && i < json_array_size(movers); i++) {
        const json_t *other = json_array_get(movers, i);
        largest = has_moved(other) ? fmax(largest, size_of(other)) : largest;
    }
    long length = largest > 0 ? lround(fmax(1, LONGEST_BAR * size_of(entry) / largest)) : 0;
    for (long i = 0; i < length; i++) {
        text_add(text, verdict_of(entry) == SPEED_REGRESSION ? "█" : "░");
    }
}

/* Sizes and a project's own figures are not faster or slower. */
static bool is_all_speed(const json_t *changes) {
    const json_t *benchmarks = json_object_get(changes, "benchmarks");
    bool is_speed = true;
    for (size_t i = 0; i < json_array_size(benchmarks); i++) {
        const char *name = member_text(json_array_get(benchmarks, i), "metric");
        is_speed &= !name || metric_is_speed(metric_named(name));
    }
    return is_speed;
}

char *overall_change(const json_t *changes, const json_t *part) {
    double ratio = member_number(part, "ratio");
    if (isnan(ratio)) {
        return heap_copy("no benchmark was measured in both runs");
    }
    const char *cost = is_all_speed(changes) ? "time" : "cost";
    if (fabs(ratio - 1) < 0.0005) {
        return heap_format("the same %s overall", cost);
    }
    if (ratio >= 2) {
        return heap_format("%s the %s overall", format_factor(ratio).text, cost);
    }
    return heap_format("%.1f%% %s %s overall", fabs(ratio - 1) * 100, ratio < 1 ? "less" : "more",
                       cost);
}

const char *finding_change(const json_t *found) {
    if (member_is(found, "change", "came")) {
        return "new";
    }
    return member_is(found, "change", "went") ? "fixed" : "found and fixed";
}
