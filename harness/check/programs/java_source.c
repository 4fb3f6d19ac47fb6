#include "check/programs/java_source.h"

#include "base/heap.h"
#include "base/text.h"

#include <ctype.h>
#include <string.h>

enum {
    MOST_NESTED = 16
};

typedef struct lexer {
    const char *at, *end;
    const char *token;
    size_t length;
} lexer;

/* The types that enclose the present place. */
typedef struct nesting {
    spar_text name; /* Outer$Inner */
    struct {
        size_t outer_length;
        long depth; /* of the braces around its declaration */
    } types[MOST_NESTED];
    size_t count;
    long depth;
} nesting;

static bool is_word_byte(char byte) {
    return isalnum((unsigned char)byte) || byte == '_' || byte == '$' || byte == '.' ||
           (unsigned char)byte >= 0x80;
}

static bool skip_literal(lexer *source, const char *text) {
    size_t length = strlen(text);
    bool there = (size_t)(source->end - source->at) >= length && !memcmp(source->at, text, length);
    source->at += there ? length : 0;
    return there;
}

static bool skip_comment_or_string(lexer *source) {
    static const char *const pairs[][2] = {
        {"//", "\n"}, {"/*", "*/"}, {"\"\"\"", "\"\"\""}, {"\"", "\""}, {"'", "'"}};
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        if (skip_literal(source, pairs[i][0])) {
            bool has_escapes = pairs[i][0][0] != '/';
            while (source->at < source->end && !skip_literal(source, pairs[i][1])) {
                bool escape = has_escapes && *source->at == '\\' && source->end - source->at > 1;
                source->at += escape ? 2 : 1;
            }
            return true;
        }
    }
    return false;
}

/* Moves to the next dotted name or punctuation mark. */
static bool advance(lexer *source) {
    while (source->at < source->end) {
        if (isspace((unsigned char)*source->at)) {
            source->at++;
        } else if (!skip_comment_or_string(source)) {
            source->token = source->at++;
            while (is_word_byte(*source->token) && source->at < source->end &&
                   is_word_byte(*source->at)) {
                source->at++;
            }
            source->length = (size_t)(source->at - source->token);
            return true;
        }
    }
    return false;
}

static bool is(const lexer *source, const char *word) {
    return source->length == strlen(word) && memcmp(source->token, word, source->length) == 0;
}

/* Moves on only if a name comes next. */
static bool advance_to_name(lexer *source) {
    lexer next = *source;
    bool found = advance(&next) && is_word_byte(*next.token);
    *source = found ? next : *source;
    return found;
}

static void set_once(char **name, const char *bytes, size_t length) {
    *name = *name ? *name : heap_checked(strndup(bytes, length));
}

static bool declares_type(const lexer *source) {
    lexer next = *source;
    return (is(source, "class") || is(source, "interface") || is(source, "enum") ||
            is(source, "record")) &&
           advance_to_name(&next);
}

static void enter_type(nesting *inside, const lexer *name) {
    if (inside->count < MOST_NESTED) {
        inside->types[inside->count].outer_length = inside->name.length;
        inside->types[inside->count].depth = inside->depth;
        text_add(&inside->name, inside->count++ ? "$" : "");
        spar_write(&inside->name, name->token, name->length);
    }
}

static void follow_brace(nesting *inside, bool opens) {
    inside->depth += opens ? 1 : -1;
    if (!opens && inside->count > 0 && inside->types[inside->count - 1].depth >= inside->depth) {
        text_truncate(&inside->name, inside->types[--inside->count].outer_length);
    }
}

java_names java_names_scan(const char *bytes, size_t length) {
    java_names names = {0};
    nesting inside = {0};
    bool is_public = false;
    for (lexer source = {bytes, bytes + length}; advance(&source);) {
        if (is(&source, "{") || is(&source, "}")) {
            follow_brace(&inside, is(&source, "{"));
        } else if (is(&source, "public")) {
            is_public = inside.depth == 0;
        } else if (is(&source, "package") && advance_to_name(&source)) {
            set_once(&names.package, source.token, source.length);
        } else if (declares_type(&source) && advance(&source)) {
            enter_type(&inside, &source);
            if (is_public) {
                set_once(&names.public_type, source.token, source.length);
            }
            is_public = false;
        } else if (is(&source, "void") && advance_to_name(&source) && is(&source, "main") &&
                   inside.count > 0) {
            /* The public class's main is the program; others are often a library's demo. */
            if (names.public_type && strcmp(names.public_type, inside.name.data) == 0) {
                free(names.main_type);
                names.main_type = NULL;
            }
            set_once(&names.main_type, inside.name.data, inside.name.length);
        }
    }
    text_free(&inside.name);
    return names;
}

void java_names_free(java_names *names) {
    free(names->package);
    free(names->public_type);
    free(names->main_type);
    *names = (java_names){0};
}
