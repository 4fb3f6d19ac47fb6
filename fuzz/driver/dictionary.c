#include "fuzz/driver/dictionary.h"

#include "base/files.h"
#include "base/json/lenient_json.h"
#include "base/quoted.h"
#include "process/locate.h"

#include <ctype.h>
#include <string.h>

enum {
    LARGEST_DICTIONARY = 16 << 20,
    LONGEST_TOKEN = 128, /* that AFL++ takes */
    MOST_COMPLAINTS = 10,
};

/* A name means nothing to the engines, and its @LEVEL would have AFL++ leave the token out. */
static void add_token(const char *line, const spar_text *token, spar_text *tokens) {
    size_t name = 0;
    while (isalnum((unsigned char)line[name]) || line[name] == '_') {
        name++;
    }
    spar_printf(tokens, "%.*s%s", (int)name, line, name > 0 ? "=" : "");
    text_add_quoted(tokens, token->data, token->length);
    text_add(tokens, "\n");
}

/* Why the line, which has no space at either end, is no token; or NULL. */
static const char *read_token(const char *line, size_t length, spar_text *tokens) {
    const char *open = memchr(line, '"', length);
    if (!open || open == line + length - 1 || line[length - 1] != '"') {
        return "expected a token in double quotes at the end of the line";
    }
    spar_text token = {0};
    const char *why = text_add_unquoted(&token, open + 1, length - (size_t)(open - line) - 2)
                          ? "the only escapes are \\\\, \\\" and \\xNN, as in \\x0a"
                      : token.length > LONGEST_TOKEN ? "a token may have at most 128 bytes"
                                                     : NULL;
    if (!why && token.length > 0) {
        add_token(line, &token, tokens);
    }
    text_free(&token);
    return why;
}

void dictionary_read(const char *name, const spar_text *text, spar_text *tokens,
                     string_list *complaints) {
    const char *end = text_string(text) + text->length;
    char line_end = memchr(text_string(text), '\n', text->length) ? '\n' : '\r';
    size_t number = 1;
    for (const char *line = text_string(text), *next; line < end; line = next + 1, number++) {
        next = memchr(line, line_end, (size_t)(end - line));
        const char *last = next = next ? next : end;
        while (line < last && is_space(*line)) {
            line++;
        }
        while (line < last && is_space(last[-1])) {
            last--;
        }
        const char *why =
            line < last && *line != '#' ? read_token(line, (size_t)(last - line), tokens) : NULL;
        if (why) {
            string_list_take(complaints, heap_format("%s:%zu: %s", name, number, why));
        }
    }
}

static bool add_file(const char *path, spar_text *tokens, string_list *complaints, failure *error) {
    spar_text bytes = {0};
    spar_text text = {0};
    bool ok = file_read_up_to(path, LARGEST_DICTIONARY, &bytes, error);
    /* No line starts with such a byte, so it is a byte order mark. Others are a token's own. */
    bool has_mark = (uint8_t)text_string(&bytes)[0] >= 0xEF;
    if (has_mark) {
        text_add_decoded(&text, bytes.data, bytes.length);
    }
    dictionary_read(path, has_mark ? &text : &bytes, tokens, complaints);
    text_free(&text);
    text_free(&bytes);
    return ok;
}

static bool add_shipped(const char *name, spar_text *tokens, string_list *complaints,
                        failure *error) {
    char *relative = heap_format("dictionaries/%s.dict", name);
    char *path = locate_data(relative);
    bool ok = !path || add_file(path, tokens, complaints, error);
    free(path);
    free(relative);
    return ok;
}

static void tell_of(const string_list *complaints, problem_result *result) {
    for (size_t i = 0; i < complaints->count && i < MOST_COMPLAINTS; i++) {
        result_leave(result, UNCHECKED_DOUBT, "dictionary", "%s; the line was left out",
                     complaints->items[i]);
    }
    if (complaints->count > MOST_COMPLAINTS) {
        result_leave(result, UNCHECKED_DOUBT, "dictionary", "%zu more lines were left out",
                     complaints->count - MOST_COMPLAINTS);
    }
}

bool dictionary_gather(const fuzz_target *target, spar_text *tokens, problem_result *result,
                       failure *error) {
    const fuzz_entry *entry = target->entry;
    string_list complaints = {0};
    text_add(tokens, "# spar writes this file anew in every run\n");
    dictionary_read(entry->program, &entry->description, tokens, &complaints);
    string_list_free(&complaints); /* the program may print as it starts */
    bool ok = !entry->tested || target->kind != FUZZ_PARSER ||
              (add_shipped("any-text", tokens, &complaints, error) &&
               add_shipped(entry->name, tokens, &complaints, error));
    for (size_t i = 0; ok && i < entry->dictionaries.count; i++) {
        ok = add_file(entry->dictionaries.items[i], tokens, &complaints, error);
    }
    tell_of(&complaints, result);
    string_list_free(&complaints);
    return ok;
}
