#include "bench/readers/reading.h"

#include "bench/stats/date.h"

#include <math.h>
#include <string.h>

/* The bounds keep every ratio of two values, and its square, finite. */
static bool is_usable(double value) {
    return value > 1e-30 && value < 1e30;
}

static bool is_value_of(metric measured, double value) {
    return is_usable(value) || (value == 0 && !metric_is_built_in(measured));
}

static bool has_room_for(reading *from, metric measured) {
    size_t at = 0;
    while (at < from->metric_count && at < MOST_METRICS && from->metrics[at] != measured) {
        at++;
    }
    if (at < MOST_METRICS) {
        from->metrics[at] = measured;
    }
    from->metric_count += at == from->metric_count;
    return at < MOST_METRICS;
}

/* The history and the JSON know a metric by its name, which a counter and a unit may share. A
 * benchmark without a name could not be read back from the JSON. */
static bool can_hold(reading *from, const char *name, metric measured) {
    if (!name[0]) {
        leave_out(from, "a figure", "it has no name");
        return false;
    }
    bool is_clear = has_room_for(from, measured);
    const timing *other = NULL;
    for (size_t i = 0; is_clear && (other = timings_nth(from->sweep, name, i)); i++) {
        is_clear = other->metric == measured ||
                   strcmp(metric_name(other->metric), metric_name(measured)) != 0;
    }
    return is_clear;
}

timing *add_repetition(reading *from, const char *name, metric measured, double value) {
    if (!is_value_of(measured, value) || !can_hold(from, name, measured)) {
        return NULL;
    }
    from->usable++;
    timing *item = timings_enter(from->sweep, name, measured);
    item->repetitions = heap_grow(item->repetitions, item->count, sizeof *item->repetitions);
    item->repetitions[item->count++] = (repetition){value, from->sweep->processes};
    return item;
}

timing *add_aggregates(reading *from, const char *name, metric measured, aggregates given) {
    bool has_centre = is_value_of(measured, given.median) || is_value_of(measured, given.mean);
    if (has_centre ? !can_hold(from, name, measured) : !timings_find(from->sweep, name, measured)) {
        return NULL;
    }
    from->usable += has_centre;
    timing *item = timings_enter(from->sweep, name, measured);
    aggregates *kept = &item->aggregates;
    kept->median = is_usable(given.median) ? given.median : kept->median;
    kept->mean = is_usable(given.mean) ? given.mean : kept->mean;
    if (is_usable(given.deviation)) {
        kept->deviation = given.deviation;
        kept->count = given.count >= 2 && given.count < 1e9 ? given.count : 2;
    }
    return item;
}

timing *add_figure(reading *from, const char *name, metric measured, double value) {
    timing *item = add_repetition(from, name, measured, value);
    if (!item && name[0] && from->metric_count <= MOST_METRICS) {
        char *why = heap_format("a value of its %s is not a number %s", metric_name(measured),
                                metric_is_built_in(measured) ? "above 0" : "of 0 or more");
        leave_out(from, name, why);
        free(why);
    }
    return item;
}

void add_wall_summary(reading *from, const char *name, aggregates given) {
    if (!add_aggregates(from, name, METRIC_WALL_TIME, given)) {
        leave_out(from, name, "no usable time");
    }
}

static void set_member(json_t **object, const char *key, json_t *value) {
    *object = *object ? *object : json_object();
    json_object_set_new_nocheck(*object, key, value);
}

void add_warning(reading *from, const char *name, const char *what) {
    char *line = heap_format("%s: %s", name, what);
    if (!json_object_get(from->file->warned, line)) {
        set_member(&from->file->warned, line, json_true());
        string_list_add(&from->file->warnings, line);
    }
    free(line);
}

void leave_out(reading *from, const char *name, const char *why) {
    char *subject = heap_format("not counted: %s", name);
    add_warning(from, subject, why);
    free(subject);
}

void add_failure(reading *from, const char *name, const char *message) {
    leave_out(from, name, message);
    timings_add_failure(from->sweep, name, message);
}

void keep_text(char **field, const char *text) {
    if (text && !*field) {
        *field = heap_copy(text);
    }
}

void keep_date(timings *sweep, const char *text) {
    if (text && sweep->date == 0 && !date_parse(text, strlen(text), &sweep->date) &&
        !date_parse_local(text, &sweep->date)) {
        keep_text(&sweep->unclear_date, text);
    }
}

void keep_program(timings *sweep, const char *path) {
    const char *name = path ? basename(path) : NULL;
    const char *backslash = name ? strrchr(name, '\\') : NULL;
    keep_text(&sweep->program, backslash ? backslash + 1 : name);
}

void keep_cpus(timings *sweep, double cpus) {
    sweep->cpus = cpus >= 1 && cpus < 1e6 ? (int)cpus : sweep->cpus;
}

double member_figure(const json_t *object, const char *key) {
    double value = member_number(object, key);
    return !isnan(value) || parse_real(member_or_empty(object, key), &value) ? value : NAN;
}

string_list split_words(const char *line) {
    string_list words = {0};
    while (*(line += strspn(line, " \t"))) {
        size_t width = strcspn(line, " \t");
        string_list_take(&words, heap_checked(strndup(line, width)));
        line += width;
    }
    return words;
}

char *join_words(const string_list *words, size_t count) {
    spar_text joined = {0};
    for (size_t i = 0; i < count; i++) {
        spar_printf(&joined, "%s%s", i ? " " : "", words->items[i]);
    }
    return text_release(&joined);
}

char *tidy_words(const char *text) {
    string_list words = split_words(text);
    char *joined = join_words(&words, words.count);
    string_list_free(&words);
    return joined;
}

double number_at(const string_list *words, size_t place) {
    double value = 0;
    return place < words->count && parse_real(words->items[place], &value) ? value : NAN;
}

double seconds_at(const string_list *words, size_t place) {
    double value = number_at(words, place);
    return isnan(value) || place + 1 == words->count ? NAN
                                                     : value * seconds_per(words->items[place + 1]);
}
