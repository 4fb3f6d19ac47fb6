/* Google Benchmark's table: NAME  12.3 ns  12.1 ns  ITERATIONS  COUNTER=VALUE... */
#include "bench/readers/google.h"

#include <math.h>
#include <string.h>

enum {
    FIGURE_WORDS = 5 /* two times and the iterations */
};

/* Rows are read only once all are known, since their neighbours tell the statistics. */
typedef struct table {
    google_listed *listed;
    google_row *rows;
    size_t count;
    string_list names;   /* which `listed` borrows */
    string_list columns; /* the counters that the last heading names, in a table of them */
} table;

/* As in "1.5Gi/s", "2.5k", "30m" or "4.1ns"; NAN if it is no such thing. Before 1.8.3, bytes went
 * by 1024 without the "i". */
static double counter_in(const char *text, const char *name) {
    static const char prefixes[] = "afpnum kMGTPE";
    char *end = NULL;
    double value = strtod(text, &end);
    const char *prefix = *end ? strchr(prefixes, *end == 'K' ? 'k' : *end) : NULL;
    const char *rest = end + (prefix != NULL);
    bool is_binary = *rest == 'i' || strcmp(name, "bytes_per_second") == 0;
    rest += *rest == 'i';
    if (end == text || (*rest && strcmp(rest, "s") != 0 && strcmp(rest, "/s") != 0)) {
        return NAN;
    }
    double power = prefix ? (double)(prefix - strchr(prefixes, ' ')) : 0;
    return value * pow(is_binary ? 1024 : 1000, power);
}

/* A label may follow the counters, and is passed over. */
static void read_counters(google_row *row, const string_list *words, size_t first,
                          const string_list *columns) {
    for (size_t at = first; at < words->count; at++) {
        const char *word = words->items[at];
        const char *sign = strrchr(word, '=');
        if (sign && sign > word) {
            char *name = heap_format("%.*s", (int)(sign - word), word);
            if (!isnan(counter_in(sign + 1, name)) || strstr(sign, "nan")) {
                google_take_counter(row, name, counter_in(sign + 1, name));
            }
            free(name);
        } else if (at - first < columns->count) {
            const char *name = columns->items[at - first];
            google_take_counter(row, name, counter_in(word, name));
        }
    }
}

/* A template's name may hold spaces, so the figures are found by their shape. */
static void read_row(table *found, const string_list *words) {
    for (size_t at = 1; at + FIGURE_WORDS <= words->count; at++) {
        double count = number_at(words, at + FIGURE_WORDS - 1);
        google_row row = {.iterations = count, .repetitions = count};
        row.values[METRIC_WALL_TIME] = seconds_at(words, at);
        row.values[METRIC_CPU_TIME] = seconds_at(words, at + 2);
        if (!isnan(row.values[METRIC_WALL_TIME] + row.values[METRIC_CPU_TIME] + count)) {
            read_counters(&row, words, at + FIGURE_WORDS, &found->columns);
            char *name = join_words(words, at);
            string_list_take(&found->names, name);
            found->listed = heap_grow(found->listed, found->count, sizeof *found->listed);
            found->rows = heap_grow(found->rows, found->count, sizeof *found->rows);
            found->listed[found->count] = (google_listed){name, count};
            found->rows[found->count++] = row;
            return;
        }
    }
}

static void add_rows(reading *from, table *found) {
    google_find_statistics(found->listed, found->count);
    for (size_t i = 0; i < found->count; i++) {
        char *name = google_benchmark_of(&found->listed[i]);
        found->rows[i].name = name;
        found->rows[i].aggregate = found->listed[i].statistic;
        google_add_row(from, &found->rows[i]);
        google_correct(from->sweep, &found->listed[i]);
        free(name);
    }
    free(found->listed);
    free(found->rows);
    string_list_free(&found->names);
    string_list_free(&found->columns);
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
    table found = {0};
    bool in_table = false;
    for (size_t i = 0; i < lines->count; i++) {
        const char *line = lines->items[i];
        if (starts_with(line, "Run on (")) {
            read_context(from->sweep, lines, i);
        } else if (starts_with(line, "Benchmark ") && strstr(line, " Iterations")) {
            const char *columns = strstr(line, " Iterations") + strlen(" Iterations");
            string_list_free(&found.columns);
            found.columns = split_words(strstr(columns, "UserCounters...") ? "" : columns);
            in_table = true;
        } else if (in_table && !read_trouble(from, line, " ERROR OCCURRED: '", add_failure) &&
                   !read_trouble(from, line, " SKIPPED: '", leave_out)) {
            string_list words = split_words(line);
            read_row(&found, &words);
            string_list_free(&words);
        }
    }
    add_rows(from, &found);
}
