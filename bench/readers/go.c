/* The output of `go test -bench`: BenchmarkNAME  ITERATIONS  VALUE UNIT  VALUE UNIT...
 * With -json, the same text comes in the "Output" of one event after another. */
#include "bench/readers/reading.h"

#include <math.h>
#include <string.h>

/* A rate has two decimals, so one below this says too little of the work. */
#define LEAST_TELLING_RATE 0.5e6

/* How far the output of one package has got. */
typedef struct package_run {
    double number;
    char *path;
    const char *cpu;
    char *name;        /* of a benchmark whose figures are still to come, after what it prints */
    const char *death; /* the line that says why the test program died */
    bool has_failure;
} package_run;

static char *name_in(reading *from, const package_run *package, const char *written) {
    return scoped_name(from, written, package->number, (scope){package->path, .is_binding = true});
}

metric metric_of_go_unit(const char *unit, double *scale) {
    bool is_time = strcmp(unit, "ns/op") == 0;
    bool is_rate = strcmp(unit, "MB/s") == 0;
    *scale = is_time ? 1e-9 : is_rate ? 1e6 : 1;
    return is_time ? METRIC_WALL_TIME : is_rate ? METRIC_RATE : metric_of_counter(unit);
}

/* Unlike a usable one, it may be negative, infinite or NaN. */
static bool is_go_value(const char *word) {
    char *end = NULL;
    (void)strtod(word, &end);
    return *end == '\0';
}

/* Iterations and then pairs of a value and a unit. Only ns/op, Go's own tabs or a name tell them
 * from a line of a log. */
static bool are_figures(const string_list *words, size_t first, const char *line) {
    bool is_marked = first > 0 || strstr(line, " ns/op") || strchr(line, '\t');
    return is_marked && words->count >= first + 3 &&
           parse_unsigned(words->items[first], &(uint64_t){0}) &&
           is_go_value(words->items[first + 1]) && !is_go_value(words->items[first + 2]);
}

static void read_figures(reading *from, const char *name, const string_list *words, size_t first) {
    double seconds = 0;
    double rate = 0;
    for (size_t at = first; at + 1 < words->count && is_go_value(words->items[at]); at += 2) {
        double scale = 1;
        metric measured = metric_of_go_unit(words->items[at + 1], &scale);
        double value = number_at(words, at) * scale;
        if (add_figure(from, name, measured, value)) {
            seconds = measured == METRIC_WALL_TIME ? value : seconds;
            rate = measured == METRIC_RATE ? value : rate;
        }
    }
    if (seconds > 0 && rate >= LEAST_TELLING_RATE) {
        timing_keep_work(timings_enter(from->sweep, name, METRIC_WALL_TIME),
                         (work_done){rate * seconds});
    }
}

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

/* A benchmark that ends before it has figures is named without the ending. */
static char *name_with_ending(reading *from, const package_run *package, const char *text,
                              const char *ending) {
    char *written = heap_format("%.*s", (int)strcspn(text, " \t"), text);
    char *whole = heap_format("%s%s", written, ends_with(written, ending) ? "" : ending);
    char *name = name_in(from, package, whole);
    free(whole);
    free(written);
    return name;
}

/* Reads a line such as "--- FAIL: BenchmarkX", whose message is on the next. */
static bool read_outcome(reading *from, package_run *package, const char *line, const char *next,
                         const char *ending) {
    const char *failure_mark = strstr(line, "--- FAIL: Benchmark");
    const char *mark = failure_mark ? failure_mark : strstr(line, "--- SKIP: Benchmark");
    if (!mark) {
        return false;
    }
    char *name = name_with_ending(from, package, strchr(mark, 'B'), ending);
    size_t indent = strspn(next, " \t");
    const char *message = indent > 0 && next[indent] ? next + indent : NULL;
    if (failure_mark) {
        add_failure(from, name, message ? message : "it failed");
    } else {
        leave_out(from, name, message ? message : "skipped");
    }
    package->has_failure |= failure_mark != NULL;
    heap_replace(&package->name, NULL);
    free(name);
    return true;
}

/* A panic or a failed test ends the program, and the benchmarks after it are never heard of. */
static void read_end(reading *from, package_run *package, const char *line, const char *ending) {
    if (!package->has_failure) {
        string_list words = split_words(line);
        char *name = package->name ? name_with_ending(from, package, package->name, ending)
                                   : heap_copy(words.items[words.count > 1]);
        add_failure(from, name, package->death ? package->death : "go test failed");
        free(name);
        string_list_free(&words);
    }
    heap_replace(&package->name, NULL);
    *package = (package_run){package->number, package->path};
}

static void read_benchmark(reading *from, package_run *package, const char *line) {
    string_list words = split_words(line);
    bool is_named = starts_with(line, "Benchmark");
    if (is_named) {
        heap_replace(&package->name, words.items[0]);
    }
    if (package->name && are_figures(&words, is_named, line)) {
        char *name = name_in(from, package, package->name);
        read_figures(from, name, &words, is_named + 1U);
        keep_text(&from->sweep->cpu, package->cpu);
        heap_replace(&package->name, NULL);
        free(name);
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
        const char *next = i + 1 < lines->count ? lines->items[i + 1] : "";
        package.cpu = starts_with(line, "cpu: ") ? line + strlen("cpu: ") : package.cpu;
        package.death = package.death ? package.death : death_in(line);
        if (starts_with(line, "pkg: ")) {
            free(package.path);
            package.path = tidy_words(line + strlen("pkg: "));
            package.number++;
        } else if (starts_with(line, "FAIL\t")) {
            read_end(from, &package, line, ending);
        } else if (!read_outcome(from, &package, line, next, ending)) {
            read_benchmark(from, &package, line);
        }
    }
    free(package.path);
    free(package.name);
    free(ending);
}

/* An event may hold only part of a line, so they are read together at the end. */
bool read_go_event(reading *from, const json_t *document) {
    text_add(&from->go_output, member_or_empty(document, "Output"));
    return true;
}
