/* A project's own figures, one to a line: NAME VALUE UNIT. A log has lines of that shape too, such
 * as "Took 3 s", so those that read as a sentence are left out. */
#include "bench/readers/reading.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#define LOWER_CASE "abcdefghijklmnopqrstuvwxyz"
#define DIGITS "0123456789"

enum {
    NAME,
    VALUE,
    UNIT,
    WORDS,
};

typedef enum line_kind {
    LINE_BLANK, /* or a comment */
    LINE_OTHER,
    LINE_FIGURE,
    LINE_PHRASE,    /* a figure, but its name is like the start of a sentence */
    LINE_REPORT,    /* such as "Compiled 3 s" or "running 2 tests" */
    LINE_STRAY,     /* its name is a word that only logs use */
    LINE_MISSHAPEN, /* it ends in a known unit, and may have been meant as a figure */
    LINE_KINDS,
} line_kind;

static bool is_log_word(const char *name) {
    static const char *const words[] = {"took", "elapsed",  "ran",    "wrote",   "built",
                                        "done", "finished", "waited", "warning", "error"};
    size_t length = strlen(name) - ends_with(name, ":");
    bool is_one = false;
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        is_one |= strlen(words[i]) == length && strncasecmp(name, words[i], length) == 0;
    }
    return is_one || name[0] == '[';
}

static line_kind kind_of_figure(const char *name, const char *unit) {
    bool is_word = name[1] && !name[1 + strspn(name + 1, LOWER_CASE)];
    bool is_capital = is_word && name[0] >= 'A' && name[0] <= 'Z';
    bool tells_of_work = unit_is_known(unit)
                             ? is_capital && ends_with(name, "ed")
                             : is_word && (ends_with(name, "ed") || ends_with(name, "ing"));
    return is_log_word(name)                    ? LINE_STRAY
           : tells_of_work                      ? LINE_REPORT
           : is_capital || ends_with(name, ":") ? LINE_PHRASE
                                                : LINE_FIGURE;
}

static bool is_unit(const char *word) {
    return !strchr(DIGITS "+-.([", word[0]) && !strchr(".,:;!", word[strlen(word) - 1]);
}

/* Whether the line ends in a known unit, with something that is nearly a number before it. */
static bool is_misshapen(const string_list *words) {
    const char *last = words->items[words->count - 1];
    const char *unit = last + strspn(last, DIGITS ".,");
    bool has_value = unit > last
                         ? words->count == VALUE + 1
                         : words->count == WORDS ||
                               (words->count > WORDS && !isnan(number_at(words, words->count - 2)));
    return has_value && unit_is_known(unit);
}

static line_kind kind_of(const string_list *words) {
    if (words->count == 0 || words->items[NAME][0] == '#') {
        return LINE_BLANK;
    }
    if (words->count == WORDS && !isnan(number_at(words, VALUE)) && is_unit(words->items[UNIT])) {
        return kind_of_figure(words->items[NAME], words->items[UNIT]);
    }
    return is_misshapen(words) ? LINE_MISSHAPEN : LINE_OTHER;
}

static void read_line(reading *from, const string_list *words, const bool counts[LINE_KINDS]) {
    line_kind kind = kind_of(words);
    if (counts[kind]) {
        double scale = 1;
        metric measured = metric_of_unit(words->items[UNIT], &scale);
        add_figure(from, words->items[NAME], measured, number_at(words, VALUE) * scale);
    } else if (kind == LINE_MISSHAPEN) {
        leave_out(from, words->items[NAME],
                  "its line is not NAME VALUE UNIT, as three words with a value such as 1234.5");
    } else if (kind > LINE_OTHER) {
        leave_out(from, words->items[NAME], "it reads like a line of a log, and not like a name");
    }
}

void read_plain(reading *from, const string_list *lines) {
    bool has[LINE_KINDS] = {0};
    for (size_t i = 0; i < lines->count; i++) {
        string_list words = split_words(lines->items[i]);
        has[kind_of(&words)] = true;
        string_list_free(&words);
    }
    bool is_log = has[LINE_OTHER] || has[LINE_STRAY];
    bool counts[LINE_KINDS] = {[LINE_FIGURE] = true,
                               [LINE_PHRASE] = !is_log || !has[LINE_FIGURE],
                               [LINE_REPORT] = !is_log};
    bool is_meant = has[LINE_FIGURE] || has[LINE_PHRASE] || !has[LINE_OTHER];
    for (size_t i = 0; is_meant && i < lines->count; i++) {
        string_list words = split_words(lines->items[i]);
        read_line(from, &words, counts);
        string_list_free(&words);
    }
}
