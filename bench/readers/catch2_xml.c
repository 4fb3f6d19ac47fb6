/* Catch2's XML reporter, whose times are in nanoseconds:
 * <BenchmarkResults name="" samples=""> <mean value=""/> <standardDeviation value=""/> ...
 * It escapes every "<" in text and writes a tag on one line, so tags need no parser to be found. */
#include "bench/readers/reading.h"

#include <math.h>
#include <string.h>

/* Appends the character or entity at `at`, and returns its length. */
static size_t add_unescaped(spar_text *text, const char *at) {
    static const char *const entities[][2] = {
        {"&lt;", "<"}, {"&gt;", ">"}, {"&amp;", "&"}, {"&quot;", "\""}, {"&apos;", "'"}};
    for (size_t i = 0; i < COUNT_OF(entities); i++) {
        if (starts_with(at, entities[i][0])) {
            text_add(text, entities[i][1]);
            return strlen(entities[i][0]);
        }
    }
    spar_write(text, at, 1);
    return 1;
}

/* `opening` is like ` name="`. Empty if the tag lacks it. The caller frees it. */
static char *attribute(const char *tag, const char *opening) {
    const char *at = memmem(tag, strcspn(tag + 1, "<") + 1, opening, strlen(opening));
    spar_text value = {0};
    for (at = at ? at + strlen(opening) : ""; *at && *at != '"';) {
        at += add_unescaped(&value, at);
    }
    return text_release(&value);
}

static double number_in(const char *tag, const char *opening) {
    char *text = attribute(tag, opening);
    double value = 0;
    bool is_number = parse_real(text, &value);
    free(text);
    return is_number ? value : NAN;
}

typedef struct element {
    char *name; /* NULL outside <BenchmarkResults> */
    aggregates given;
} element;

static void read_tag(reading *from, const char *tag, element *open, double place) {
    bool is_root = starts_with(tag, "<Catch2TestRun ") || starts_with(tag, "<Catch ");
    if (is_root || starts_with(tag, "<BenchmarkResults ")) {
        char *name = attribute(tag, " name=\"");
        if (is_root) {
            keep_program(from->sweep, name);
        } else {
            free(open->name);
            *open = (element){distinct_name(from, name, place),
                              {.count = number_in(tag, " samples=\"")}};
        }
        free(name);
    } else if (starts_with(tag, "<mean ")) {
        open->given.mean = number_in(tag, " value=\"") * 1e-9;
    } else if (starts_with(tag, "<standardDeviation ")) {
        open->given.deviation = number_in(tag, " value=\"") * 1e-9;
    } else if (open->name && starts_with(tag, "<failed ")) {
        char *message = attribute(tag, " message=\"");
        add_failure(from, open->name, message);
        free(message);
        heap_replace(&open->name, NULL);
    } else if (open->name && starts_with(tag, "</BenchmarkResults>")) {
        add_wall_summary(from, open->name, open->given);
        heap_replace(&open->name, NULL);
    }
}

void read_catch2_xml(reading *from, const string_list *lines) {
    element open = {0};
    size_t tags = 0;
    for (size_t i = 0; i < lines->count; i++) {
        for (const char *tag = lines->items[i]; (tag = strchr(tag, '<')); tag++) {
            read_tag(from, tag, &open, (double)tags++);
        }
    }
    free(open.name);
}
