#include "runtime/read/answer_file.h"

#include "runtime/read/input.h"
#include "runtime/read/reader.h"

enum {
    LONGEST_WORD = 1 << 26
};

static const void *read_words(spar_reader *reader, spar_context *context) {
    spar_text answer = {0};
    reader->layout = LAYOUT_LINES;
    const char *word = "";
    const char *gap = "";
    while (word && reader_seek_value(reader, "an answer") && !ends_line(reader_peek(reader))) {
        word = spar_read_word(reader, "an answer", LONGEST_WORD);
        spar_printf(&answer, "%s%s", gap, word ? word : "");
        reader_skip_spaces(reader);
        gap = ends_line(reader_peek(reader)) && spar_end_line(reader) ? "\n" : " ";
    }
    const char *text = word ? spar_string(context, "%s", text_string(&answer)).text : NULL;
    text_free(&answer);
    return text;
}

const char *answer_file_load(const char *path, spar_context *context, failure *error) {
    static const spar_problem answers = {.name = "answers", .parse = read_words};
    parse_error cause;
    const char *text = input_load(&answers, path, READ_TOLERANT, context, &cause);
    if (!text) {
        failure_set_parse(error, path, &cause);
    }
    return text;
}
