/* Google Benchmark's table: NAME  12.3 ns  12.1 ns  ITERATIONS  COUNTER=VALUE... */
#include "bench/readers/google.h"

#include <math.h>
#include <string.h>

/* As in "1.5Gi/s", "1.5G/s" or "300/s". Before 1.8.3, bytes went by 1024 without the "i". */
static double rate_in(const char *text, bool is_bytes) {
    static const char prefixes[] = "kMGTP";
    char *end = NULL;
    double value = strtod(text, &end);
    const char *prefix = *end ? strchr(prefixes, *end == 'K' ? 'k' : *end) : NULL;
    return prefix ? value * pow(is_bytes ? 1024 : 1000, (double)(prefix - prefixes + 1)) : value;
}

static double rate_among(const string_list *words, size_t first) {
    double rate = 0;
    for (size_t i = first; i < words->count; i++) {
        const char *word = words->items[i];
        bool is_bytes = starts_with(word, "bytes_per_second=");
        if (starts_with(word, "items_per_second=") || (is_bytes && rate == 0)) {
            rate = rate_in(strchr(word, '=') + 1, is_bytes);
        }
    }
    return rate;
}

/* A template's name may hold spaces, so the figures are found by their shape. */
static void read_row(reading *from, const string_list *words) {
    for (size_t at = 1; at + 4 < words->count; at++) {
        google_row row = {.repetitions = number_at(words, at + 4)};
        row.values[METRIC_WALL_TIME] = seconds_at(words, at);
        row.values[METRIC_CPU_TIME] = seconds_at(words, at + 2);
        if (!isnan(row.values[METRIC_WALL_TIME] + row.values[METRIC_CPU_TIME] + row.repetitions)) {
            char *name = join_words(words, at);
            row.name = name;
            row.aggregate = google_cut_aggregate(name);
            row.values[METRIC_RATE] = rate_among(words, at + 5);
            google_add_row(from, &row);
            free(name);
            return;
        }
    }
}

static bool read_trouble(reading *from, const char *line, const char *mark,
                         void (*note)(reading *, const char *, const char *)) {
    const char *found = strstr(line, mark);
    if (!found) {
        return false;
    }
    const char *end = found;
    while (end > line && end[-1] == ' ') {
        end--;
    }
    char *name = heap_format("%.*s", (int)(end - line), line);
    const char *quoted = found + strlen(mark);
    char *message = heap_format("%.*s", (int)strlen(quoted) - ends_with(quoted, "'"), quoted);
    note(from, name, message);
    free(message);
    free(name);
    return true;
}

/* The date, "Running PROGRAM" and "Run on (N X ...)" are three lines in a row. */
static void read_context(timings *sweep, const string_list *lines, size_t at) {
    keep_cpus(sweep, strtod(lines->items[at] + strlen("Run on ("), NULL));
    if (at >= 1 && starts_with(lines->items[at - 1], "Running ")) {
        keep_program(sweep, lines->items[at - 1] + strlen("Running "));
        if (at >= 2 && strspn(lines->items[at - 2], "0123456789") >= 2) {
            keep_date(sweep, lines->items[at - 2]);
        }
    }
}

void read_google_console(reading *from, const string_list *lines) {
    bool in_table = false;
    for (size_t i = 0; i < lines->count; i++) {
        const char *line = lines->items[i];
        if (starts_with(line, "Run on (")) {
            read_context(from->sweep, lines, i);
        } else if (starts_with(line, "Benchmark ") && strstr(line, " Iterations")) {
            in_table = true;
        } else if (in_table && !read_trouble(from, line, " ERROR OCCURRED: '", add_failure) &&
                   !read_trouble(from, line, " SKIPPED: '", leave_out)) {
            string_list words = split_words(line);
            read_row(from, &words);
            string_list_free(&words);
        }
    }
}
