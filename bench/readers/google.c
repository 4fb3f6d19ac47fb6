#include "bench/readers/google.h"

#include <math.h>
#include <string.h>

const char *google_cut_aggregate(char *name) {
    static const char *const kinds[] = {"mean", "median", "stddev", "cv", "BigO", "RMS"};
    char *suffix = strrchr(name, '_');
    for (size_t i = 0; suffix && i < COUNT_OF(kinds); i++) {
        if (strcmp(suffix + 1, kinds[i]) == 0) {
            *suffix = '\0';
            return kinds[i];
        }
    }
    return NULL;
}

static timing *add_value(reading *from, const google_row *row, metric measured) {
    double value = row->values[measured];
    if (!row->aggregate) {
        return add_repetition(from, row->name, measured, value);
    }
    return add_aggregates(from, row->name, measured,
                          (aggregates){strcmp(row->aggregate, "median") == 0 ? value : 0,
                                       strcmp(row->aggregate, "mean") == 0 ? value : 0,
                                       strcmp(row->aggregate, "stddev") == 0 ? value : 0,
                                       row->repetitions});
}

/* Rates are by the CPU's time, unless the name says that the benchmark goes by another. */
static double work_of(const google_row *row) {
    if (row->knows_work) {
        return row->work;
    }
    bool by_cpu = row->values[METRIC_CPU_TIME] > 0 && !strstr(row->name, "/real_time") &&
                  !strstr(row->name, "/manual_time");
    return row->values[METRIC_RATE] * row->values[by_cpu ? METRIC_CPU_TIME : METRIC_WALL_TIME];
}

void google_add_row(reading *from, const google_row *row) {
    for (metric each = 0; each < METRICS; each++) {
        timing *item = add_value(from, row, each);
        if (item) {
            keep_text(&item->workload, row->workload);
            timing_keep_work(item, work_of(row));
        } else if (each == METRIC_WALL_TIME) {
            if (!row->aggregate) {
                leave_out(from, row->name, "\"real_time\" is not a number above 0");
            }
            return;
        }
    }
}
