/* Criterion.rs: its console's "NAME  time: [LOW UNIT ESTIMATE UNIT HIGH UNIT]", and the messages of
 * `cargo criterion --message-format=json`. */
#include "bench/readers/reading.h"

#include "base/json/json.h"

#include <math.h>
#include <string.h>

/* The console does not say how many samples there were. This is Criterion's default. */
#define USUAL_SAMPLES 100.0
#define NORMAL_95_PERCENT 1.96

static char *words_before(const char *line, const char *end) {
    char *start = heap_format("%.*s", (int)(end - line), line);
    string_list words = split_words(start);
    char *joined = join_words(&words, words.count);
    string_list_free(&words);
    free(start);
    return joined;
}

/* The interval becomes the deviation of samples that would have given it. The "time:" under
 * "change:" is in percent, and so is passed over. */
static bool read_interval(const char *bracket, aggregates *given) {
    char *inside = heap_format("%.*s", (int)strcspn(bracket + 1, "]"), bracket + 1);
    string_list words = split_words(inside);
    double error = (seconds_at(&words, 4) - seconds_at(&words, 0)) / (2 * NORMAL_95_PERCENT);
    *given = (aggregates){.mean = seconds_at(&words, 2),
                          .deviation = error * sqrt(USUAL_SAMPLES),
                          .count = USUAL_SAMPLES};
    string_list_free(&words);
    free(inside);
    return !isnan(given->mean + error);
}

void read_criterion(reading *from, const string_list *lines) {
    for (size_t i = 0; i < lines->count; i++) {
        const char *mark = strstr(lines->items[i], " time:   [");
        aggregates given;
        if (!mark || !read_interval(strchr(mark, '['), &given)) {
            continue;
        }
        char *written = words_before(lines->items[i], mark);
        if (!written[0] && i > 0) { /* a long name has the line above to itself */
            free(written);
            written = words_before(lines->items[i - 1], strchr(lines->items[i - 1], 0));
        }
        char *name = distinct_name(from, written, (double)i);
        add_wall_summary(from, name, given);
        free(name);
        free(written);
    }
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
