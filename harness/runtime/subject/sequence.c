#include "runtime/subject/sequence.h"

#include "base/heap.h"
#include "base/quoted.h"

#include <string.h>

static const char HEADING[] = "# spar runs these inputs in one process, in this order\n";

bool is_sequence(const spar_text *text) {
    return text->length >= strlen(HEADING) && memcmp(text->data, HEADING, strlen(HEADING)) == 0;
}

void sequence_add(sequence *list, const char *bytes, size_t length) {
    list->inputs = heap_grow(list->inputs, list->count, sizeof *list->inputs);
    list->inputs[list->count] = (spar_text){0};
    spar_write(&list->inputs[list->count++], bytes, length);
}

sequence sequence_read(const spar_text *text) {
    sequence list = {0};
    spar_text input = {0};
    for (size_t at = 0, width = 0; at < text->length; at += width + 1) {
        const char *line = text->data + at;
        const char *end = memchr(line, '\n', text->length - at);
        width = end ? (size_t)(end - line) : text->length - at;
        const char *close = width > 1 && *line == '"' ? memrchr(line + 1, '"', width - 1) : NULL;
        text_truncate(&input, 0);
        if (close && !text_add_unquoted(&input, line + 1, (size_t)(close - line) - 1)) {
            sequence_add(&list, text_string(&input), input.length);
        }
    }
    text_free(&input);
    return list;
}

void sequence_write_heading(spar_text *text) {
    text_add(text, HEADING);
}

void sequence_write_input(spar_text *text, const char *bytes, size_t length) {
    text_add_quoted(text, bytes, length);
    text_add(text, "\n");
}

void sequence_free(sequence *list) {
    for (size_t i = 0; i < list->count; i++) {
        text_free(&list->inputs[i]);
    }
    free(list->inputs);
    *list = (sequence){0};
}
