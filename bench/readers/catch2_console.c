/* Catch2's console reporter. A benchmark takes three lines, after any that a long name needs:
 *   NAME  SAMPLES  ITERATIONS  ESTIMATE
 *         MEAN     LOW         HIGH
 *         STD DEV  LOW         HIGH
 * Above its table, between two rules, stand the names of the test case and its sections. */
#include "bench/readers/reading.h"

#include <math.h>
#include <string.h>

enum {
    HEADING_WORDS = 4, /* two counts and a time */
    FIGURE_WORDS = 6,  /* three times */
    SHORTEST_RULE = 40,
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

/* The words of the lines from `first` up to `end`, and then those of `last`. */
static char *words_of(const string_list *lines, size_t first, size_t end, const char *last) {
    spar_text text = {0};
    for (size_t i = first; i < end; i++) {
        spar_printf(&text, "%s ", lines->items[i]);
    }
    text_add(&text, last);
    char *words = tidy_words(text_string(&text));
    text_free(&text);
    return words;
}

static double figure_on(const string_list *lines, size_t at, double (*read)(const string_list *)) {
    string_list words = split_words(at < lines->count ? lines->items[at] : "");
    double figure = read(&words);
    string_list_free(&words);
    return figure;
}

typedef struct console {
    const string_list *lines;
    size_t first;    /* the line after the last rule, blank line or benchmark */
    size_t rules[2]; /* the last two, of which the later is second */
    char *test_case; /* with its sections; NULL before the first */
    bool in_table;
    bool has_failed; /* the test case has, and that has been noted */
} console;

static const char *title_of(const console *state) {
    return state->test_case && state->test_case[0] ? state->test_case : "Catch2";
}

/* The whole of a wrapped name comes first, and `last` is its part of the line at `at`. */
static char *name_at(reading *from, const console *state, size_t at, const char *last) {
    char *written = words_of(state->lines, state->first, at, last);
    char *name =
        written[0] ? scoped_name(from, written, (double)at, (scope){state->test_case}) : NULL;
    free(written);
    return name;
}

static void read_benchmark(reading *from, console *state, size_t at) {
    double samples = figure_on(state->lines, at, samples_in);
    double mean = isnan(samples) ? NAN : figure_on(state->lines, at + 1, first_figure);
    if (isnan(mean)) {
        return;
    }
    string_list words = split_words(state->lines->items[at]);
    char *last = join_words(&words, words.count - HEADING_WORDS);
    char *name = name_at(from, state, at, last);
    add_wall_summary(from, name ? name : "unnamed",
                     (aggregates){0, mean, figure_on(state->lines, at + 2, first_figure), samples});
    state->first = at + 3;
    free(name);
    free(last);
    string_list_free(&words);
}

/* It is the failure of the benchmark whose name has just been printed, or else of the test case. */
static void note_failure(reading *from, console *state, size_t at, const char *last,
                         const char *message) {
    char *name = state->in_table ? name_at(from, state, at, last) : NULL;
    if (name || !state->has_failed) {
        add_failure(from, name ? name : title_of(state), message);
    }
    state->has_failed = true;
    state->first = at + 1;
    free(name);
}

/* The first line after an assertion's place that is indented says what went wrong. */
static char *message_at(const string_list *lines, size_t at) {
    const char *place = lines->items[at];
    size_t next = at + 1;
    next += next < lines->count && lines->items[next][0] != ' ';
    char *what = tidy_words(next < lines->count ? lines->items[next] : "");
    char *message = heap_format("%.*s %s", (int)(strrchr(place, ' ') - place), place, what);
    free(what);
    return message;
}

/* The closing line counts the test cases that were expected to fail apart from the others. */
static bool were_all_expected(const string_list *lines) {
    bool is_counted = false;
    for (size_t i = 0; i < lines->count; i++) {
        const char *line = lines->items[i];
        const char *failed = starts_with(line, "test cases:") ? strstr(line, " failed") : NULL;
        if (failed && !starts_with(failed, " failed as expected")) {
            return false;
        }
        is_counted |= failed != NULL;
    }
    return is_counted;
}

static void read_trouble(reading *from, console *state, size_t at, bool is_expected) {
    static const char thrown[] = "Benchmark failed (";
    const char *line = state->lines->items[at];
    const char *mark = strstr(line, thrown);
    bool is_skip = ends_with(line, ": SKIPPED:");
    if (mark) {
        const char *cause = mark + strlen(thrown);
        const char *end = strrchr(cause, ')');
        char *last = heap_format("%.*s", (int)(mark - line), line);
        char *message =
            heap_format("%.*s", (int)(end ? (size_t)(end - cause) : strlen(cause)), cause);
        note_failure(from, state, at, last, message);
        free(message);
        free(last);
    } else if (is_skip || ends_with(line, ": FAILED:")) {
        char *message = message_at(state->lines, at);
        if (is_skip || is_expected) {
            leave_out(from, title_of(state), message);
        } else {
            note_failure(from, state, at, "", message);
        }
        free(message);
    }
}

static bool is_row_of(const char *line, const char *mark) {
    return strspn(line, mark) >= SHORTEST_RULE && !line[strspn(line, mark)];
}

static void read_frame(reading *from, console *state, size_t at) {
    const char *line = state->lines->items[at];
    const char *banner = strstr(line, " is a Catch");
    if (banner) {
        char *program = heap_format("%.*s", (int)(banner - line), line);
        keep_program(from->sweep, program);
        free(program);
    } else if (is_row_of(line, "-")) {
        state->rules[0] = state->rules[1];
        state->rules[1] = at;
    } else if (is_row_of(line, ".") && state->rules[0] < state->rules[1] &&
               is_row_of(state->lines->items[state->rules[0]], "-")) {
        free(state->test_case);
        state->test_case = words_of(state->lines, state->rules[0] + 1, state->rules[1], "");
        state->rules[0] = state->rules[1];
        state->in_table = state->has_failed = false;
    }
    state->in_table |= starts_with(line, "benchmark name ");
    state->first = line[strspn(line, " -")] ? state->first : at + 1;
}

void read_catch2_console(reading *from, const string_list *lines) {
    console state = {lines};
    bool is_expected = were_all_expected(lines);
    for (size_t i = 0; i < lines->count; i++) {
        read_frame(from, &state, i);
        if (state.test_case || state.in_table) {
            read_trouble(from, &state, i, is_expected);
        }
        if (state.in_table) {
            read_benchmark(from, &state, i);
        }
    }
    free(state.test_case);
}
