/* Four faults are planted here for `spar fuzz` to find, each marked PLANTED. With -DJSON_FIXED, the
 * parser has none. */
#include "json.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#ifdef JSON_FIXED
#define PLANTED false
#else
#define PLANTED true
#endif

enum {
    DEEPEST = 64,
    LARGEST_EXPONENT = 400,
};

typedef struct parser {
    const char *at, *end;
    int depth;
} parser;

static bool parse_value(parser *in, json_value *value);

static int peek(const parser *in) {
    return in->at < in->end ? *in->at : -1;
}

static bool take(parser *in, char expected) {
    bool found = peek(in) == expected;
    in->at += found;
    return found;
}

static void skip_space(parser *in) {
    while (take(in, ' ') || take(in, '\n') || take(in, '\r') || take(in, '\t')) {
    }
}

static bool take_word(parser *in, const char *word) {
    size_t length = strlen(word);
    bool found = (size_t)(in->end - in->at) >= length && memcmp(in->at, word, length) == 0;
    in->at += found ? length : 0;
    return found;
}

static bool is_digit(int character) {
    return character >= '0' && character <= '9';
}

static int parse_exponent(parser *in) {
    bool negative = take(in, '-');
    if (!negative) {
        take(in, '+');
    }
    int exponent = 0;
    for (; is_digit(peek(in)); in->at++) {
        if (PLANTED || exponent < LARGEST_EXPONENT) { /* an int overflows */
            exponent = 10 * exponent + (*in->at - '0');
        }
    }
    exponent = exponent < 0 || exponent > LARGEST_EXPONENT ? LARGEST_EXPONENT : exponent;
    return negative ? -exponent : exponent;
}

static bool parse_number(parser *in, double *number) {
    double sign = take(in, '-') ? -1 : 1;
    if (!is_digit(peek(in))) {
        return false;
    }
    int exponent = 0;
    for (*number = 0; is_digit(peek(in)); in->at++) {
        *number = 10 * *number + sign * (*in->at - '0');
    }
    for (bool has_point = take(in, '.'); has_point && is_digit(peek(in)); in->at++, exponent--) {
        *number = 10 * *number + sign * (*in->at - '0');
    }
    exponent += take(in, 'e') || take(in, 'E') ? parse_exponent(in) : 0;
    for (; exponent != 0; exponent += exponent < 0 ? 1 : -1) {
        *number *= exponent < 0 ? 0.1 : 10;
    }
    return true;
}

/* The byte that an escape stands for, or 0. What is not ASCII becomes a question mark. */
static char parse_escape(parser *in) {
    static const char letters[] = "\"\\/bfnrt";
    static const char meanings[] = "\"\\/\b\f\n\r\t";
    if (take(in, 'u')) {
        if (!PLANTED && in->end - in->at < 4) { /* the input ends among the digits */
            return 0;
        }
        char digits[] = {in->at[0], in->at[1], in->at[2], in->at[3], '\0'};
        char *end = NULL;
        long code = strtol(digits, &end, 16);
        in->at += 4;
        return (char)(*end ? 0 : code > 0 && code < 0x80 ? code : '?');
    }
    const char *letter = peek(in) > 0 ? strchr(letters, *in->at++) : NULL;
    return (char)(letter ? meanings[letter - letters] : 0);
}

static bool parse_string(parser *in, char **text) {
    *text = take(in, '"') ? calloc((size_t)(in->end - in->at) + 1, 1) : NULL;
    for (char *out = *text; out && in->at < in->end && *in->at != '"'; out++) {
        if (take(in, '\\')) {
            *out = parse_escape(in);
        } else {
            *out = *in->at++;
        }
        if ((unsigned char)*out < ' ' && in->at[-1] == *out) {
            return false;
        }
    }
    return *text && take(in, '"');
}

static bool parse_member(parser *in, json_value *member) {
    char *key = NULL;
    skip_space(in);
    bool has_key = parse_string(in, &key);
    skip_space(in);
    if (PLANTED && has_key && peek(in) != ':') { /* the key is lost */
        return false;
    }
    member->key = key;
    return has_key && take(in, ':') && parse_value(in, member);
}

static bool parse_children(parser *in, json_value *parent, char closing) {
    skip_space(in);
    if (take(in, closing)) {
        return true;
    }
    json_value **link = &parent->first;
    do {
        json_value *child = *link = calloc(1, sizeof *child);
        if (!child || !(closing == '}' ? parse_member : parse_value)(in, child)) {
            return false;
        }
        link = &child->next;
    } while (take(in, ','));
    return take(in, closing);
}

/* A comment is no part of JSON, but people write them. */
static void skip_comment(parser *in) {
    if (take_word(in, "/*")) {
        while (!take_word(in, "*/") && (PLANTED || in->at < in->end)) { /* it is never closed */
            in->at += in->at < in->end;
        }
    }
}

static bool parse_bare_value(parser *in, json_value *value) {
    if (take(in, '[') || take(in, '{')) {
        value->kind = in->at[-1] == '[' ? JSON_ARRAY : JSON_OBJECT;
        return parse_children(in, value, value->kind == JSON_ARRAY ? ']' : '}');
    }
    if (peek(in) == '"') {
        value->kind = JSON_STRING;
        return parse_string(in, &value->text);
    }
    if (take_word(in, "null")) {
        return true;
    }
    value->number = take_word(in, "true");
    if (value->number > 0 || take_word(in, "false")) {
        value->kind = JSON_BOOLEAN;
        return true;
    }
    value->kind = JSON_NUMBER;
    return parse_number(in, &value->number);
}

static bool parse_value(parser *in, json_value *value) {
    skip_space(in);
    skip_comment(in);
    skip_space(in);
    bool ok = ++in->depth <= DEEPEST && parse_bare_value(in, value);
    in->depth--;
    skip_space(in);
    return ok;
}

json_value *json_parse(const char *bytes, size_t length) {
    parser in = {bytes, bytes + length, 0};
    json_value *value = calloc(1, sizeof *value);
    if (value && !(parse_value(&in, value) && in.at == in.end)) {
        json_free(value);
        return NULL;
    }
    return value;
}

const json_value *json_member(const json_value *object, const char *key) {
    const json_value *member = object->kind == JSON_OBJECT ? object->first : NULL;
    while (member && strcmp(member->key, key) != 0) {
        member = member->next;
    }
    return member;
}

void json_free(json_value *value) {
    while (value) {
        json_value *next = value->next;
        json_free(value->first);
        free(value->text);
        free(value->key);
        free(value);
        value = next;
    }
}
