/* Catch2's console reporter. A benchmark takes three lines, after any that a long name needs:
 *   NAME  SAMPLES  ITERATIONS  ESTIMATE
 *         MEAN     LOW         HIGH
 *         STD DEV  LOW         HIGH */
#include "bench/readers/reading.h"

#include <math.h>
#include <string.h>

enum {
    HEADING_WORDS = 4, /* two counts and a time */
    FIGURE_WORDS = 6,  /* three times */
};

/* The first of the three times with which the line ends; NAN if it does not. */
static double first_figure(const string_list *words) {
    size_t at = words->count - FIGURE_WORDS;
    return words->count < FIGURE_WORDS ||
                   isnan(seconds_at(words, at + 2) + seconds_at(words, at + 4))
               ? NAN
               : seconds_at(words, at);
}

static double samples_in(const string_list *words) {
    size_t at = words->count - HEADING_WORDS;
    return words->count < HEADING_WORDS ||
                   isnan(number_at(words, at + 1) + seconds_at(words, at + 2))
               ? NAN
               : number_at(words, at);
}

static void add_words(spar_text *name, const string_list *words, size_t count) {
    for (size_t i = 0; i < count; i++) {
        spar_printf(name, "%s%s", name->length ? " " : "", words->items[i]);
    }
}

/* The whole of a wrapped name comes first, and its last line has the counts. */
static char *name_at(const string_list *lines, size_t first, size_t last) {
    spar_text name = {0};
    for (size_t i = first < last ? first : last; i <= last; i++) {
        string_list words = split_words(lines->items[i]);
        add_words(&name, &words, words.count - (i == last ? HEADING_WORDS : 0));
        string_list_free(&words);
    }
    return text_release(&name);
}

static double figure_on(const string_list *lines, size_t at, double (*read)(const string_list *)) {
    string_list words = split_words(at < lines->count ? lines->items[at] : "");
    double figure = read(&words);
    string_list_free(&words);
    return figure;
}

void read_catch2_console(reading *from, const string_list *lines) {
    bool in_table = false;
    size_t first = 0; /* the line after the last rule or blank line */
    for (size_t i = 0; i < lines->count; i++) {
        const char *line = lines->items[i];
        const char *banner = strstr(line, " is a Catch");
        if (banner) {
            char *program = heap_format("%.*s", (int)(banner - line), line);
            keep_program(from->sweep, program);
            free(program);
        }
        in_table |= starts_with(line, "benchmark name ");
        first = line[strspn(line, " -")] ? first : i + 1;
        double samples = in_table ? figure_on(lines, i, samples_in) : NAN;
        double mean = isnan(samples) ? NAN : figure_on(lines, i + 1, first_figure);
        if (!isnan(mean)) {
            char *written = name_at(lines, first, i);
            char *name = distinct_name(from, written, (double)i);
            add_wall_summary(from, name,
                             (aggregates){0, mean, figure_on(lines, i + 2, first_figure), samples});
            free(name);
            free(written);
            first = i + 3;
        }
    }
}
