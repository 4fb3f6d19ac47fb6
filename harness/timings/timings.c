#include "timings/timings.h"

#include "base/files.h"
#include "timings/stats.h"
#include "json/lenient_json.h"

#include <math.h>

bool timings_parse(timings *sweep, const char *bytes, size_t length, const char *source,
                   failure *error) {
    json_t *document = lenient_json_parse(bytes, length, source, error);
    bool added = document && timings_add(sweep, document, source, error);
    json_decref(document);
    return added;
}

bool timings_read(timings *sweep, const char *path, failure *error) {
    spar_text text = {0};
    bool added = file_read(path, &text, error) &&
                 timings_parse(sweep, text_string(&text), text.length, path, error);
    text_free(&text);
    return added;
}

const timing *timings_find(const timings *sweep, const char *name) {
    const json_t *place = json_object_get(sweep->index, name);
    return place ? &sweep->items[json_integer_value(place)] : NULL;
}

void timings_free(timings *sweep) {
    for (size_t i = 0; i < sweep->count; i++) {
        free(sweep->items[i].name);
        free(sweep->items[i].workload);
        free(sweep->items[i].repetitions);
    }
    free(sweep->items);
    free(sweep->host);
    free(sweep->cpu);
    free(sweep->isa);
    free(sweep->program);
    free(sweep->commit);
    free(sweep->compiler);
    free(sweep->flags);
    json_decref(sweep->index);
    string_list_free(&sweep->left_out);
    *sweep = (timings){0};
}

static double summarize(const timing *measured, double (*statistic)(double *, size_t)) {
    double *seconds = heap_zeroed(measured->count, sizeof *seconds);
    for (size_t i = 0; i < measured->count; i++) {
        seconds[i] = measured->repetitions[i].seconds;
    }
    double result = statistic(seconds, measured->count);
    free(seconds);
    return result;
}

double *timing_by_process(const timing *measured, size_t *processes) {
    double *medians = heap_zeroed(measured->count, sizeof *medians);
    *processes = 0;
    for (size_t first = 0; first < measured->count;) {
        timing part = {.repetitions = &measured->repetitions[first]};
        while (first + part.count < measured->count &&
               part.repetitions[part.count].process == part.repetitions[0].process) {
            part.count++;
        }
        medians[(*processes)++] = summarize(&part, median);
        first += part.count;
    }
    return medians;
}

double timing_median(const timing *measured) {
    if (measured->count == 0) {
        double given = measured->aggregates.median;
        return given > 0 ? given : measured->aggregates.mean;
    }
    size_t processes = 0;
    double *medians = timing_by_process(measured, &processes);
    double seconds = median(medians, processes);
    free(medians);
    return seconds;
}

double timing_spread(const timing *measured) {
    double deviation = measured->count > 1 ? summarize(measured, robust_deviation)
                                           : measured->aggregates.deviation;
    return measured->count > 1 || deviation > 0 ? deviation / timing_median(measured) : NAN;
}

double timing_repetitions(const timing *measured) {
    return measured->count > 0 ? (double)measured->count : fmax(1, measured->aggregates.count);
}
