#include "bench/stats/metric.h"

#include <math.h>
#include <string.h>

const char *metric_name(metric measured) {
    static const char *const names[] = {
        [METRIC_WALL_TIME] = "wall_time",
        [METRIC_CPU_TIME] = "cpu_time",
        [METRIC_INSTRUCTIONS] = "instructions",
        [METRIC_PEAK_MEMORY] = "peak_memory",
        [METRIC_RATE] = "rate",
    };
    return names[measured];
}

metric metric_named(const char *name) {
    metric each = 0;
    while (each < METRICS && strcmp(name, metric_name(each)) != 0) {
        each++;
    }
    return each;
}

double metric_cost(metric measured, double value) {
    return measured == METRIC_RATE ? -log(value) : log(value);
}

double metric_value(metric measured, double cost) {
    return exp(measured == METRIC_RATE ? -cost : cost);
}

bool metric_raises_alarms(metric measured, bool leads) {
    return leads || measured == METRIC_INSTRUCTIONS || measured == METRIC_PEAK_MEMORY;
}

label format_metric(metric measured, double value) {
    if (isnan(value)) {
        return (label){0};
    }
    uint64_t whole = (uint64_t)fmin(value, 0x1p63);
    switch (measured) {
    case METRIC_INSTRUCTIONS:
        return format_count(whole);
    case METRIC_PEAK_MEMORY:
        return format_size(whole);
    case METRIC_RATE:
        return format_rate(value);
    default:
        return format_duration(value);
    }
}
