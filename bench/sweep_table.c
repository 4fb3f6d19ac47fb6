#include "bench/sweep_table.h"

#include "base/heap.h"
#include "base/units.h"
#include "output/table.h"
#include "timings/stats.h"
#include "json/json.h"

#include <math.h>
#include <string.h>

/* One benchmark's repetitions, boiled down. */
typedef struct summary {
    const char *problem, *solver, *family;
    double size;
    double seconds; /* the median for one case */
    double spread;  /* the robust deviation over the median; NAN for one repetition */
    double bytes;   /* of one case */
} summary;

typedef struct summaries {
    summary *items;
    size_t count;
    bool is_whole; /* the plan had every benchmark of the document */
} summaries;

/* A benchmark's repetitions stand together, starting at `first`. */
static summary summarise(const json_t *rows, size_t first, const workload *work,
                         const plan_row *planned) {
    const json_t *row = json_array_get(rows, first);
    size_t count = (size_t)fmin(fmax(1, member_number(row, "repetitions")),
                                (double)(json_array_size(rows) - first));
    double *times = heap_zeroed(count, sizeof *times);
    for (size_t i = 0; i < count; i++) {
        times[i] = 1e-9 * member_number(json_array_get(rows, first + i), "real_time");
    }
    summary result = {work->tested->name, planned->label, workload_family_name(work), work->size,
                      .seconds = median(times, count)};
    result.spread = count > 1 ? robust_deviation(times, count) / result.seconds : NAN;
    result.bytes = member_number(row, "bytes_per_second") / member_number(row, "items_per_second");
    free(times);
    return result;
}

static bool is_in_series(const summary *other, const summary *row, const char *solver) {
    return strcmp(other->problem, row->problem) == 0 && strcmp(other->family, row->family) == 0 &&
           strcmp(other->solver, solver) == 0;
}

static void add_spread(table *rows, double spread) {
    if (isnan(spread)) {
        table_add(rows, STYLE_PLAIN, "%s", "");
    } else {
        table_add(rows, spread > 0.05 ? STYLE_WARNING : STYLE_FAINT, "±%.1f%%", 100 * spread);
    }
}

static void add_speed_up(table *rows, const summaries *all, const summary *row) {
    bool is_parser = strcmp(row->solver, "parse") == 0;
    bool is_yardstick = strcmp(row->solver, "memcpy") == 0 || strcmp(row->solver, "reference") == 0;
    for (size_t i = 0; !is_yardstick && i < all->count; i++) {
        const summary *other = &all->items[i];
        if (other->size == row->size &&
            is_in_series(other, row, is_parser ? "memcpy" : "reference")) {
            double ratio = other->seconds / row->seconds;
            style look = is_parser ? STYLE_FAINT : ratio < 1 ? STYLE_BAD : STYLE_GOOD;
            table_add(rows, look, "%.*f×%s", (ratio < 100) + (ratio < 10) + (ratio < 0.1), ratio,
                      is_parser ? " memcpy" : "");
            add_spread(rows, hypot(row->spread, other->spread));
            return;
        }
    }
    table_add(rows, STYLE_PLAIN, "%s", "");
    add_spread(rows, NAN);
}

/* The power of the size that explains the step from the next smaller one. */
static void add_growth(table *rows, const summaries *all, const summary *row) {
    const summary *smaller = NULL;
    for (size_t i = 0; i < all->count; i++) {
        const summary *other = &all->items[i];
        if (is_in_series(other, row, row->solver) && other->size < row->size &&
            (!smaller || other->size > smaller->size)) {
            smaller = other;
        }
    }
    if (smaller) {
        table_add(rows, STYLE_FAINT, "n^%.1f",
                  log(row->seconds / smaller->seconds) / log(row->size / smaller->size));
    } else {
        table_add(rows, STYLE_PLAIN, "%s", "");
    }
}

static void add_row(table *rows, const summaries *all, const summary *row) {
    table_add(rows, strcmp(row->solver, "best") == 0 ? STYLE_STRONG : STYLE_PLAIN, "%s/%s/%s/%.0f",
              row->problem, row->solver, row->family, row->size);
    table_add(rows, STYLE_PLAIN, "%s", format_duration(row->seconds).text);
    add_spread(rows, row->spread);
    table_add(rows, STYLE_PLAIN, "%s", format_rate(1 / row->seconds).text);
    table_add(rows, STYLE_PLAIN, "%s",
              row->bytes > 0 ? format_rate(row->bytes / row->seconds).text : "");
    add_speed_up(rows, all, row);
    add_growth(rows, all, row);
}

static void print_context(const json_t *context) {
    printf("%s, %s", member_or_empty(context, "spar_cpu"), member_or_empty(context, "spar_isa"));
    if (member_or_empty(context, "spar_compiler")[0]) {
        printf("; %s %s", member_or_empty(context, "spar_compiler"),
               member_or_empty(context, "spar_flags"));
    }
    if (member_or_empty(context, "spar_commit")[0]) {
        printf("; commit %.12s%s", member_or_empty(context, "spar_commit"),
               json_is_true(json_object_get(context, "spar_dirty")) ? " with changes" : "");
    }
    puts("\n");
}

/* The document has its benchmarks in the plan's order, less those that were not timed. */
static summaries summarise_all(const sweep_plan *plan, const json_t *entries) {
    summaries all = {0};
    size_t at = 0;
    for (const workload *work = plan->workloads; work < plan->workloads + plan->count; work++) {
        for (const plan_row *row = work->rows; row < work->rows + work->row_count; row++) {
            size_t first = at;
            while (member_is(json_array_get(entries, at), "run_name", row->name)) {
                at++;
            }
            if (at > first) {
                all.items = heap_grow(all.items, all.count, sizeof *all.items);
                all.items[all.count++] = summarise(entries, first, work, row);
            }
        }
    }
    all.is_whole = at == json_array_size(entries);
    return all;
}

bool sweep_print_table(const sweep_plan *plan, const json_t *document) {
    summaries all = summarise_all(plan, json_object_get(document, "benchmarks"));
    if (all.count == 0 || !all.is_whole) {
        free(all.items);
        return all.is_whole;
    }
    print_context(json_object_get(document, "context"));
    table rows = {.alignment = "lrrrrrrr"};
    table_add_headings(&rows, (const char *[]){"benchmark", "a case", "", "cases", "bytes",
                                               "speed-up", "", "growth"});
    for (size_t i = 0; i < all.count; i++) {
        add_row(&rows, &all, &all.items[i]);
    }
    table_print(&rows);
    free(all.items);
    return true;
}
