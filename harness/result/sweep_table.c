#include "result/result_text.h"

#include "base/heap.h"
#include "base/json/json.h"
#include "base/output/table.h"
#include "base/units.h"
#include "bench/stats/benchmark_name.h"
#include "bench/stats/stats.h"

#include <math.h>
#include <string.h>

/* One benchmark's repetitions, boiled down. */
typedef struct summary {
    const char *name;
    benchmark_name parts;
    double size;
    double seconds; /* the median for one case */
    double spread;  /* the robust deviation over the median; NAN for one repetition */
    double bytes;   /* of one case */
    double cycles;  /* the same; NAN if they were not counted */
} summary;

typedef struct summaries {
    summary *items;
    size_t count;
    bool has_cycles;
} summaries;

/* A benchmark's repetitions stand together, starting at `first`. */
static summary summarise(const json_t *rows, size_t first) {
    const json_t *row = json_array_get(rows, first);
    size_t count = (size_t)fmin(fmax(1, member_number(row, "repetitions")),
                                (double)(json_array_size(rows) - first));
    double *times = heap_zeroed(count, sizeof *times);
    for (size_t i = 0; i < count; i++) {
        times[i] = 1e-9 * member_number(json_array_get(rows, first + i), "real_time");
    }
    summary result = {member_or_empty(row, "run_name"), .seconds = median(times, count)};
    result.parts = benchmark_name_split(result.name);
    result.size = strtod(result.parts.size, NULL);
    result.spread = count > 1 ? robust_deviation(times, count) / result.seconds : NAN;
    result.bytes = member_number(row, "bytes_per_second") / member_number(row, "items_per_second");
    result.cycles =
        result.seconds * 1e9 * member_number(row, "spar_cycles") / member_number(row, "real_time");
    free(times);
    return result;
}

static bool is_in_series(const summary *other, const summary *row, const char *solver) {
    return strcmp(other->parts.problem, row->parts.problem) == 0 &&
           strcmp(other->parts.family, row->parts.family) == 0 &&
           strcmp(other->parts.parameters, row->parts.parameters) == 0 &&
           strcmp(other->parts.solver, solver) == 0;
}

static void add_spread(table *rows, double spread) {
    if (isnan(spread)) {
        table_add(rows, STYLE_PLAIN, "%s", "");
    } else {
        table_add(rows, spread > 0.05 ? STYLE_WARNING : STYLE_FAINT, "±%.1f%%", 100 * spread);
    }
}

static void add_speed_up(table *rows, const summaries *all, const summary *row) {
    bool is_parser = strcmp(row->parts.solver, "parse") == 0;
    bool is_yardstick =
        strcmp(row->parts.solver, "memcpy") == 0 || strcmp(row->parts.solver, "reference") == 0;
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
        if (is_in_series(other, row, row->parts.solver) && other->size < row->size &&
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
    table_add(rows, strcmp(row->parts.solver, "best") == 0 ? STYLE_STRONG : STYLE_PLAIN, "%s",
              row->name);
    table_add(rows, STYLE_PLAIN, "%s", format_duration(row->seconds).text);
    add_spread(rows, row->spread);
    table_add(rows, STYLE_PLAIN, "%s", format_rate(1 / row->seconds).text);
    table_add(rows, STYLE_PLAIN, "%s",
              row->bytes > 0 ? format_rate(row->bytes / row->seconds).text : "");
    add_speed_up(rows, all, row);
    add_growth(rows, all, row);
    if (all->has_cycles) {
        table_add(rows, STYLE_PLAIN, "%s",
                  row->cycles > 0 ? format_count((uint64_t)llround(row->cycles)).text : "");
    }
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

static summaries summarise_all(const json_t *rows) {
    summaries all = {0};
    for (size_t at = 0; at < json_array_size(rows); at++) {
        if (all.count == 0 ||
            !member_is(json_array_get(rows, at), "run_name", all.items[all.count - 1].name)) {
            all.items = heap_grow(all.items, all.count, sizeof *all.items);
            all.items[all.count] = summarise(rows, at);
            all.has_cycles |= all.items[all.count++].cycles > 0;
        }
    }
    return all;
}

static void print_with_speed_ups(const run_result *run) {
    summaries all = summarise_all(run->rows);
    print_context(run->context);
    table rows = {.alignment = all.has_cycles ? "lrrrrrrrr" : "lrrrrrrr"};
    table_add_headings(&rows, (const char *[]){"benchmark", "a case", "", "cases", "bytes",
                                               "speed-up", "", "growth", "cycles"});
    for (size_t i = 0; i < all.count; i++) {
        add_row(&rows, &all, &all.items[i]);
    }
    table_print(&rows);
    for (size_t i = 0; i < all.count; i++) {
        benchmark_name_free(&all.items[i].parts);
    }
    free(all.items);
}

/* A spar program's own sweep has each solver beside its reference. */
void bench_print(const run_result *run) {
    findings_print(run);
    if (member_text(run->context, "spar_version") && json_array_size(run->rows) > 0) {
        print_with_speed_ups(run);
    } else {
        timings_print(&run->timings);
    }
}
