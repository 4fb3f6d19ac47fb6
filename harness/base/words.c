#include "base/words.h"

#include "base/text.h"

#include <string.h>

typedef struct splitter {
    spar_text word;
    bool in_word, needs_shell;
    char quote;
    string_list *words;
} splitter;

static void end_word(splitter *split) {
    if (split->in_word) {
        string_list_take(split->words, text_release(&split->word));
    }
    split->in_word = false;
}

static bool is_among(char byte, const char *set) {
    return byte != '\0' && strchr(set, byte) != NULL;
}

static bool means_more_to_a_shell(const splitter *split, char byte) {
    if (split->quote) {
        return split->quote == '"' && is_among(byte, "$`");
    }
    bool assigns = byte == '=' && split->words->count == 0;
    return assigns || is_among(byte, "|&;<>()$`*?[\n") || (!split->in_word && is_among(byte, "~#"));
}

static void take_byte(splitter *split, char byte) {
    split->needs_shell |= means_more_to_a_shell(split, byte);
    if (!split->quote && is_space(byte)) {
        end_word(split);
        return;
    }
    split->in_word = true;
    if (split->quote && byte == split->quote) {
        split->quote = '\0';
    } else if (!split->quote && is_among(byte, "'\"")) {
        split->quote = byte;
    } else {
        spar_write(&split->word, &byte, 1);
    }
}

command_shape split_command(const char *bytes, size_t length, string_list *words) {
    splitter split = {.words = words};
    for (size_t at = 0; at < length; at++) {
        bool escapes = bytes[at] == '\\' && at + 1 < length &&
                       (!split.quote || (split.quote == '"' && is_among(bytes[at + 1], "$`\"\\")));
        if (escapes) {
            spar_write(&split.word, &bytes[++at], 1);
            split.in_word = true;
        } else {
            take_byte(&split, bytes[at]);
        }
    }
    end_word(&split);
    if (split.needs_shell) {
        return COMMAND_NEEDS_SHELL;
    }
    return split.quote ? COMMAND_UNBALANCED : COMMAND_PLAIN;
}

void split_on_space(const char *string, string_list *words) {
    static const char spaces[] = " \t\n\v\f\r";
    for (string += strspn(string, spaces); *string; string += strspn(string, spaces)) {
        size_t length = strcspn(string, spaces);
        string_list_take(words, heap_checked(strndup(string, length)));
        string += length;
    }
}

void split_into_lines(const char *string, string_list *lines) {
    while (*string) {
        size_t length = strcspn(string, "\n");
        string_list_take(lines, heap_checked(strndup(string, length)));
        string += length + (string[length] == '\n');
    }
}

void split_on_nul(const spar_text *text, string_list *strings) {
    for (size_t at = 0; at < text->length; at += strlen(text->data + at) + 1) {
        string_list_add(strings, text->data + at);
    }
}

void join_with_nul(const string_list *strings, spar_text *text) {
    for (size_t i = 0; i < strings->count; i++) {
        spar_write(text, strings->items[i], strlen(strings->items[i]) + 1);
    }
}

void words_append(string_list *list, const string_list *more) {
    for (size_t i = 0; i < more->count; i++) {
        string_list_add(list, more->items[i]);
    }
}

const char *path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}
