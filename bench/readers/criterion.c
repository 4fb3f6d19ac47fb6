/* Criterion.rs: its console's "NAME  time: [LOW UNIT ESTIMATE UNIT HIGH UNIT]", and the messages of
 * `cargo criterion --message-format=json`. */
#include "bench/readers/reading.h"

#include "base/json/json.h"

#include <math.h>
#include <string.h>

/* The console does not say how many samples there were. This is Criterion's default. */
#define USUAL_SAMPLES 100.0
#define NORMAL_95_PERCENT 1.96
#define INTERVAL_WORDS 6

static char *words_before(const char *line, const char *end) {
    char *start = heap_format("%.*s", (int)(end - line), line);
    char *joined = tidy_words(start);
    free(start);
    return joined;
}

/* The value at `place`, if the unit after it is of `*measured`; the first sets that. */
static double value_at(const string_list *words, size_t place, metric *measured) {
    double scale = 1;
    metric own = metric_as_cost(metric_of_unit(words->items[place + 1], &scale));
    *measured = place == 0 ? own : *measured;
    return own == *measured ? number_at(words, place) * scale : NAN;
}

/* The interval becomes the deviation of samples that would have given it. The "time:" under
 * "change:" has no units but percent signs, and so is passed over. */
static bool read_interval(const char *bracket, metric *measured, aggregates *given) {
    char *inside = heap_format("%.*s", (int)strcspn(bracket + 1, "]"), bracket + 1);
    string_list words = split_words(inside);
    bool is_interval = words.count >= INTERVAL_WORDS;
    if (is_interval) {
        double low = value_at(&words, 0, measured);
        double error = (value_at(&words, 4, measured) - low) / (2 * NORMAL_95_PERCENT);
        *given = (aggregates){NAN, value_at(&words, 2, measured), error * sqrt(USUAL_SAMPLES),
                              USUAL_SAMPLES};
    }
    string_list_free(&words);
    free(inside);
    return is_interval;
}

void read_criterion(reading *from, const string_list *lines) {
    char *executable = NULL;
    for (size_t i = 0; i < lines->count; i++) {
        note_cargo_executable(lines->items[i], &executable);
        const char *mark = strstr(lines->items[i], " time:   [");
        metric measured = METRIC_WALL_TIME;
        aggregates given;
        if (!mark || !read_interval(strchr(mark, '['), &measured, &given)) {
            continue;
        }
        char *written = words_before(lines->items[i], mark);
        if (!written[0] && i > 0) { /* a long name has the line above to itself */
            free(written);
            written = tidy_words(lines->items[i - 1]);
        }
        char *name = scoped_name(from, written, (double)i, (scope){executable});
        if (!add_aggregates(from, name, measured, given)) {
            leave_out(from, name, "no usable time");
        }
        free(name);
        free(written);
    }
    free(executable);
}

bool read_criterion_message(reading *from, const json_t *document) {
    const char *id = member_text(document, "id");
    if (!id) {
        return FAIL(from->error, STATUS_USAGE, "%s: a \"benchmark-complete\" message has no \"id\"",
                    from->source);
    }
    char *name = distinct_name(from, id, 0);
    const json_t *totals = json_object_get(document, "measured_values");
    const json_t *iterations = json_object_get(document, "iteration_count");
    double scale = seconds_per(member_or_empty(document, "unit"));
    for (size_t i = 0; i < json_array_size(totals); i++) {
        add_repetition(from, name, METRIC_WALL_TIME,
                       scale * json_number_value(json_array_get(totals, i)) /
                           fmax(1, json_number_value(json_array_get(iterations, i))));
    }
    if (!timings_find(from->sweep, name, METRIC_WALL_TIME)) {
        const json_t *typical = json_object_get(document, "typical");
        double unit = seconds_per(member_or_empty(typical, "unit"));
        add_wall_summary(from, name,
                         (aggregates){.mean = unit * member_number(typical, "estimate")});
    }
    free(name);
    return true;
}
