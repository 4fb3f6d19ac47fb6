#include "bench/readers/google.h"

#include <math.h>
#include <string.h>

/* Of the two rates, the one in items is the built-in metric, and the other then a counter. */
void google_take_counter(google_row *row, const char *name, double value) {
    if (strcmp(name, "INSTRUCTIONS") == 0) {
        row->values[METRIC_INSTRUCTIONS] = value;
    } else if (strcmp(name, "max_bytes_used") == 0) {
        row->values[METRIC_PEAK_MEMORY] = value;
    } else if (strcmp(name, "items_per_second") == 0) {
        row->values[METRIC_RATE] = value;
    } else {
        row->counters = row->counters ? row->counters : json_object();
        json_object_set_new_nocheck(row->counters, name,
                                    isfinite(value) ? json_real(value) : json_null());
    }
}

static double value_if(const google_row *row, const char *aggregate, double value) {
    return strcmp(row->aggregate, aggregate) == 0 ? value : NAN;
}

timing *google_add_value(reading *from, const google_row *row, metric measured, double value) {
    timing *item =
        row->aggregate
            ? add_aggregates(from, row->name, measured,
                             (aggregates){value_if(row, "median", value),
                                          value_if(row, "mean", value),
                                          value_if(row, "stddev", value), row->repetitions})
        : metric_is_built_in(measured) ? add_repetition(from, row->name, measured, value)
                                       : add_figure(from, row->name, measured, value);
    if (item) {
        keep_text(&item->workload, row->workload);
    }
    return item;
}

/* Rates are by the CPU's time, unless the name says that the benchmark goes by another. An
 * aggregate does not give the iterations, without which the work is not sure. */
static work_done work_of(const google_row *row) {
    if (row->is_spars || row->aggregate) {
        return row->work;
    }
    bool by_cpu = row->values[METRIC_CPU_TIME] > 0 && !strstr(row->name, "/real_time") &&
                  !strstr(row->name, "/manual_time");
    double seconds = row->values[by_cpu ? METRIC_CPU_TIME : METRIC_WALL_TIME];
    return (work_done){row->values[METRIC_RATE] * seconds, fmax(0, row->iterations)};
}

static void add_values(reading *from, const google_row *row) {
    for (metric each = 0; each < METRICS; each++) {
        timing *item = google_add_value(from, row, each, row->values[each]);
        if (item) {
            timing_keep_work(item, work_of(row));
        } else if (each == METRIC_WALL_TIME && !row->is_spars) {
            if (!row->aggregate) {
                leave_out(from, row->name, "\"real_time\" is not a number above 0");
            }
            return;
        }
    }
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach(row->counters, name, value) {
        google_add_value(from, row, metric_of_counter(name), member_number(row->counters, name));
    }
}

void google_add_row(reading *from, google_row *row) {
    if (!(row->values[METRIC_RATE] > 0)) {
        row->values[METRIC_RATE] = member_number(row->counters, "bytes_per_second");
        json_object_del(row->counters, "bytes_per_second");
    }
    add_values(from, row);
    json_decref(row->counters);
    row->counters = NULL;
}
