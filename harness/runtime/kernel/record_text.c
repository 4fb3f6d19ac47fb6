/* A record as text:
 *
 *     param filter 2
 *     length 35
 *     input u8[35]: 0*33 255 7
 *     output f32[35]
 *
 * 0*33 is a run of 33 zeros. A line that starts with # is only for people. */
#include "runtime/kernel/record.h"

#include "base/heap.h"

#include <stdio.h>

enum {
    SHORTEST_RUN = 3
};

static const element_type COUNT_TYPE = {ELEMENT_UNSIGNED, 8};
static const element_type NUMBER_TYPES[] = {[ARGUMENT_LENGTH] = {ELEMENT_UNSIGNED, 8},
                                            [ARGUMENT_INT] = {ELEMENT_SIGNED, 8},
                                            [ARGUMENT_REAL] = {ELEMENT_FLOAT, 8},
                                            [ARGUMENT_PARAM] = {ELEMENT_SIGNED, 8}};

static void print_elements(const argument *item, const void *elements, spar_text *text) {
    for (size_t at = 0; at < item->count;) {
        uint64_t bits = element_get(item->type, elements, at);
        size_t run = 1;
        while (at + run < item->count && element_get(item->type, elements, at + run) == bits) {
            run++;
        }
        text_add(text, " ");
        element_print(item->type, bits, text);
        if (run >= SHORTEST_RUN) {
            spar_printf(text, "*%zu", run);
        }
        at += run >= SHORTEST_RUN ? run : 1;
    }
}

static void print_buffer(const argument *item, spar_text *text) {
    spar_printf(text, "%s[%zu]", element_type_name(item->type).text, item->count);
    if (item->kind != ARGUMENT_OUTPUT) {
        text_add(text, ":");
        print_elements(item, item->values, text);
    }
    if (item->passed) {
        text_add(text, "\n# as the test passes it:");
        print_elements(item, item->passed, text);
    }
}

void record_print(const kernel_record *record, spar_text *text) {
    for (size_t i = 0; i < record->count; i++) {
        const argument *item = &record->arguments[i];
        spar_printf(text, "%s ", argument_kind_name(item->kind));
        if (is_buffer(item)) {
            print_buffer(item, text);
        } else {
            spar_printf(text, "%s%s", item->name ? item->name : "", item->name ? " " : "");
            element_print(item->type, item->bits, text);
        }
        text_add(text, "\n");
    }
}

typedef struct record_reader {
    const char *at, *line_start;
    uint64_t line;
    spar_context *context;
    parse_error *refusal;
} record_reader;

static bool expected(const record_reader *reader, const char *what) {
    *reader->refusal = (parse_error){reader->line, (uint64_t)(reader->at - reader->line_start) + 1};
    snprintf(reader->refusal->message, sizeof reader->refusal->message, "expected %s", what);
    return false;
}

static void skip_blanks(record_reader *reader) {
    reader->at += strspn(reader->at, " \t\r");
}

static bool take_word(record_reader *reader, const char *word) {
    skip_blanks(reader);
    bool found = starts_with(reader->at, word);
    reader->at += found ? strlen(word) : 0;
    return found;
}

static bool take_number(record_reader *reader, element_type type, const char *what,
                        uint64_t *bits) {
    skip_blanks(reader);
    const char *end = element_parse(type, reader->at, bits);
    reader->at = end ? end : reader->at;
    return end || expected(reader, what);
}

static bool take_type(record_reader *reader, element_type *type) {
    static const element_type types[] = {
        {ELEMENT_UNSIGNED, 1}, {ELEMENT_UNSIGNED, 2}, {ELEMENT_UNSIGNED, 4}, {ELEMENT_UNSIGNED, 8},
        {ELEMENT_SIGNED, 1},   {ELEMENT_SIGNED, 2},   {ELEMENT_SIGNED, 4},   {ELEMENT_SIGNED, 8},
        {ELEMENT_FLOAT, 4},    {ELEMENT_FLOAT, 8}};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        if (take_word(reader, element_type_name(types[i]).text)) {
            *type = types[i];
            return true;
        }
    }
    return expected(reader, "a type such as u8, i16 or f32");
}

static bool take_elements(record_reader *reader, argument *item) {
    void *values = spar_alloc(reader->context, item->count * item->type.size);
    item->values = values;
    for (size_t at = 0; at < item->count;) {
        uint64_t bits = 0;
        uint64_t run = 1;
        if (!take_number(reader, item->type, "another element of the buffer's type", &bits) ||
            (take_word(reader, "*") &&
             !take_number(reader, COUNT_TYPE, "the length of a run", &run))) {
            return false;
        }
        if (run == 0 || run > item->count - at) {
            return expected(reader, "a run that ends within the buffer");
        }
        for (; run > 0; run--) {
            element_set(item->type, values, at++, bits);
        }
    }
    return true;
}

static bool take_buffer(record_reader *reader, argument *item) {
    uint64_t count = 0;
    if (!take_type(reader, &item->type) || !(take_word(reader, "[") || expected(reader, "[")) ||
        !take_number(reader, COUNT_TYPE, "the number of elements", &count)) {
        return false;
    }
    if (count > LARGEST_BUFFER / item->type.size) {
        return expected(reader, "a buffer of at most 64M");
    }
    item->count = count;
    if (item->kind == ARGUMENT_OUTPUT) {
        return take_word(reader, "]") || expected(reader, "]");
    }
    return (take_word(reader, "]:") || expected(reader, "]:")) && take_elements(reader, item);
}

static bool take_argument(record_reader *reader, argument *item) {
    item->line = reader->line;
    while (item->kind < ARGUMENT_KINDS && !take_word(reader, argument_kind_name(item->kind))) {
        item->kind++;
    }
    if (item->kind == ARGUMENT_KINDS) {
        return expected(reader, "length, int, real, param, input, output or inout");
    }
    if (is_buffer(item)) {
        return take_buffer(reader, item);
    }
    if (item->kind == ARGUMENT_PARAM) {
        skip_blanks(reader);
        size_t length = strcspn(reader->at, " \t\r\n");
        item->name = spar_string(reader->context, "%.*s", (int)length, reader->at).text;
        reader->at += length;
    }
    item->type = NUMBER_TYPES[item->kind];
    return take_number(reader, item->type, "a number", &item->bits);
}

const kernel_record *record_parse(const char *bytes, size_t length, spar_context *context,
                                  parse_error *refusal) {
    char *text = memcpy(spar_alloc(context, length + 1), bytes, length);
    text[length] = '\0';
    kernel_record *record = spar_alloc(context, sizeof *record);
    *record = (kernel_record){0};
    record_reader reader = {text, text, 1, context, refusal};
    take_word(&reader, "\uFEFF");
    for (; reader.at < text + length; reader.line_start = ++reader.at, reader.line++) {
        if (take_word(&reader, "#")) {
            reader.at += strcspn(reader.at, "\n");
        } else if (*reader.at && *reader.at != '\n' &&
                   !take_argument(&reader, record_add_argument(record, context))) {
            return NULL;
        }
        skip_blanks(&reader);
        if (*reader.at != '\n' && reader.at < text + length) {
            expected(&reader, "the end of the line");
            return NULL;
        }
    }
    return record;
}
