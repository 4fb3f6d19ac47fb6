/* The output of `go test -bench`: BenchmarkNAME  ITERATIONS  VALUE UNIT  VALUE UNIT... */
#include "timings/reading.h"

#include <math.h>
#include <string.h>

static double value_in(const string_list *words, size_t first, const char *unit) {
    for (size_t at = first; at + 1 < words->count; at += 2) {
        if (strcmp(words->items[at + 1], unit) == 0) {
            return number_at(words, at);
        }
    }
    return NAN;
}

/* `first` is the place of the iterations. False if no figures stand there. */
static bool read_figures(reading *from, const char *name, const string_list *words, size_t first) {
    double seconds = value_in(words, first + 1, "ns/op") * 1e-9;
    if (isnan(seconds + number_at(words, first))) {
        return false;
    }
    double rate = value_in(words, first + 1, "MB/s") * 1e6;
    timing *item = add_repetition(from, name, METRIC_WALL_TIME, seconds);
    if (item) {
        timing_keep_work(item, rate * seconds);
        add_repetition(from, name, METRIC_RATE, rate);
    } else {
        leave_out(from, name, "no usable time");
    }
    return true;
}

static void read_failure(reading *from, const char *line) {
    const char *mark = strstr(line, "--- FAIL: Benchmark");
    if (mark) {
        string_list words = split_words(mark + strlen("--- FAIL: "));
        add_failure(from, words.items[0], "it failed");
        string_list_free(&words);
    }
}

void read_go(reading *from, const string_list *lines) {
    double package = 0;
    const char *cpu = NULL;
    char *name = NULL; /* what a benchmark prints comes between its name and its figures */
    for (size_t i = 0; i < lines->count; i++) {
        const char *line = lines->items[i];
        package += starts_with(line, "pkg: ");
        cpu = starts_with(line, "cpu: ") ? line + strlen("cpu: ") : cpu;
        read_failure(from, line);
        string_list words = split_words(line);
        bool is_named = starts_with(line, "Benchmark");
        if (is_named) {
            free(name);
            name = distinct_name(from, words.items[0], package);
        }
        if (name && read_figures(from, name, &words, is_named)) {
            keep_text(&from->sweep->cpu, cpu);
            heap_replace(&name, NULL);
        }
        string_list_free(&words);
    }
    free(name);
}
