#include "fuzz/parsers/parsers.h"

#include <string.h>

typedef struct entry {
    const char *word;
    int64_t number;
} entry;

static const void *parse_entry(spar_reader *reader, spar_context *context) {
    entry *parsed = spar_alloc(context, sizeof *parsed);
    if (!spar_read_int(reader, "a number", INT64_MIN, INT64_MAX, &parsed->number)) {
        return NULL;
    }
    parsed->word = spar_read_word(reader, "a word", 16);
    return parsed->word && spar_end_line(reader) ? parsed : NULL;
}

static void print_entry(const void *input, spar_text *text) {
    const entry *printed = input;
    spar_write_int(text, printed->number, ' ');
    spar_printf(text, "%s\n", printed->word);
}

const spar_problem words_problem = {.name = "words",
                                    .parse = parse_entry,
                                    .print = print_entry,
                                    .samples = (const char *const[]){"-12 caf\xc3\xa9\n", NULL}};

/* Refuses at the first '!', so that the fuzzer chooses the position. */
static const void *parse_raw(spar_reader *reader, spar_context *context) {
    (void)context;
    size_t length = 0;
    const char *text = spar_read_all(reader, &length);
    const char *mark = text ? memchr(text, '!', length) : NULL;
    return mark ? spar_reject_at(reader, (size_t)(mark - text), "expected no '!'") : text;
}

const spar_problem raw_problem = {
    .name = "raw", .parse = parse_raw, .samples = (const char *const[]){"a\r\nb\n!", NULL}};
