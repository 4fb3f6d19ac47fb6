/* The output of `go test -bench`: BenchmarkNAME  ITERATIONS  VALUE UNIT  VALUE UNIT... */
#include "bench/readers/reading.h"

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

/* How far the output of one package has got. */
typedef struct package_run {
    double number;
    const char *cpu;
    char *name;        /* of a benchmark whose figures are still to come, after what it prints */
    const char *death; /* the line that says why the test program died */
    bool has_failure;
} package_run;

/* Go ends each name with the number of CPUs, as in "-8", unless that is 1. Returns the ending that
 * all the names with figures share, for the caller to free. */
static char *shared_ending(const string_list *lines) {
    char *ending = NULL;
    for (size_t i = 0; i < lines->count; i++) {
        const char *line = lines->items[i];
        if (starts_with(line, "Benchmark") && strstr(line, " ns/op")) {
            const char *end = line + strcspn(line, " \t");
            const char *dash = memrchr(line, '-', (size_t)(end - line));
            bool is_count = dash && dash + 1 + strspn(dash + 1, "0123456789") == end;
            char *own = is_count ? heap_format("%.*s", (int)(end - dash), dash) : heap_copy("");
            heap_replace(&ending, !ending || strcmp(ending, own) == 0 ? own : "");
            free(own);
        }
    }
    return ending ? ending : heap_copy("");
}

/* A benchmark that fails at once is named without the ending. Its message is on the next line. */
static void read_failure(reading *from, const char *text, const char *next, const char *ending) {
    char *written = heap_format("%.*s", (int)strcspn(text, " \t"), text);
    char *name = heap_format("%s%s", written, ends_with(written, ending) ? "" : ending);
    size_t indent = strspn(next, " \t");
    add_failure(from, name, indent > 0 && next[indent] ? next + indent : "it failed");
    free(name);
    free(written);
}

/* A panic or a failed test ends the program, and the benchmarks after it are never heard of. */
static void read_end(reading *from, package_run *package, const char *line) {
    if (!package->has_failure) {
        string_list words = split_words(line);
        add_failure(from, package->name ? package->name : words.items[words.count > 1],
                    package->death ? package->death : "go test failed");
        string_list_free(&words);
    }
    heap_replace(&package->name, NULL);
    *package = (package_run){package->number};
}

static void read_benchmark(reading *from, package_run *package, const char *line) {
    string_list words = split_words(line);
    bool is_named = starts_with(line, "Benchmark");
    if (is_named) {
        free(package->name);
        package->name = distinct_name(from, words.items[0], package->number);
    }
    if (package->name && read_figures(from, package->name, &words, is_named)) {
        keep_text(&from->sweep->cpu, package->cpu);
        heap_replace(&package->name, NULL);
    }
    string_list_free(&words);
}

static const char *death_in(const char *line) {
    const char *panic = strstr(line, "panic: ");
    return panic ? panic : strstr(line, "fatal error: ");
}

void read_go(reading *from, const string_list *lines) {
    package_run package = {0};
    char *ending = shared_ending(lines);
    for (size_t i = 0; i < lines->count; i++) {
        const char *line = lines->items[i];
        const char *mark = strstr(line, "--- FAIL: Benchmark");
        package.number += starts_with(line, "pkg: ");
        package.cpu = starts_with(line, "cpu: ") ? line + strlen("cpu: ") : package.cpu;
        package.death = package.death ? package.death : death_in(line);
        if (mark) {
            read_failure(from, mark + strlen("--- FAIL: "),
                         i + 1 < lines->count ? lines->items[i + 1] : "", ending);
            package.has_failure = true;
        } else if (starts_with(line, "FAIL\t")) {
            read_end(from, &package, line);
        } else {
            read_benchmark(from, &package, line);
        }
    }
    free(package.name);
    free(ending);
}
