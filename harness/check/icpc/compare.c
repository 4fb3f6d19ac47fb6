#include "check/icpc/compare.h"

#include "base/units.h"
#include "base/words.h"

#include <math.h>
#include <string.h>

enum {
    LONGEST_QUOTE = 60
};

typedef struct span {
    const char *bytes;
    size_t length;
} span;

typedef struct scanner {
    const char *at, *end;
    size_t line;
} scanner;

static bool parse_tolerance(match_rules *rules, const char *flag, const char *value,
                            failure *error) {
    bool both = strcmp(flag, "float_tolerance") == 0;
    bool absolute = both || strcmp(flag, "float_absolute_tolerance") == 0;
    bool relative = both || strcmp(flag, "float_relative_tolerance") == 0;
    if (!absolute && !relative) {
        return FAIL(error, STATUS_USAGE,
                    "unknown comparison flag '%s'; there are case_sensitive, "
                    "space_change_sensitive, float_tolerance, float_absolute_tolerance and "
                    "float_relative_tolerance",
                    flag);
    }
    double tolerance = 0;
    if (!value || !parse_real(value, &tolerance)) {
        return FAIL(error, STATUS_USAGE, "%s: expected a number from 0 up, found '%s'", flag,
                    value ? value : "");
    }
    rules->has_tolerance = true;
    rules->absolute = absolute ? tolerance : rules->absolute;
    rules->relative = relative ? tolerance : rules->relative;
    return true;
}

bool match_rules_parse(match_rules *rules, const string_list *flags, failure *error) {
    for (size_t i = 0; i < flags->count; i++) {
        const char *flag = flags->items[i];
        if (strcmp(flag, "case_sensitive") == 0) {
            rules->case_sensitive = true;
        } else if (strcmp(flag, "space_change_sensitive") == 0) {
            rules->space_sensitive = true;
        } else if (!parse_tolerance(rules, flag, flags->items[++i], error)) {
            return false;
        }
    }
    return true;
}

static scanner scan(const spar_text *text) {
    return (scanner){text_string(text), text_string(text) + text->length, 1};
}

/* The run of white space, or of anything else, that comes next. */
static span take(scanner *from, bool space) {
    const char *start = from->at;
    for (; from->at < from->end && is_space(*from->at) == space; from->at++) {
        from->line += *from->at == '\n';
    }
    return (span){start, (size_t)(from->at - start)};
}

static int folded(char byte, bool exact) {
    return !exact && byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte;
}

static bool same_text(span a, span b, bool exact) {
    size_t at = 0;
    while (at < a.length && at < b.length &&
           folded(a.bytes[at], exact) == folded(b.bytes[at], exact)) {
        at++;
    }
    return at == a.length && at == b.length;
}

/* Decimal and finite only: nan, inf and hexadecimal stay text. White space or a NUL follows every
 * token, so neither call reads past it. */
static bool read_number(span token, double *value) {
    if (token.length == 0 || strspn(token.bytes, "0123456789+-.eE") != token.length) {
        return false;
    }
    char *end = NULL;
    *value = strtod(token.bytes, &end);
    return end == token.bytes + token.length && isfinite(*value);
}

static bool tokens_agree(const match_rules *rules, span expected, span actual) {
    double wanted = 0;
    double given = 0;
    if (rules->has_tolerance && read_number(expected, &wanted) && read_number(actual, &given)) {
        double off = fabs(wanted - given);
        return off <= rules->absolute || off <= rules->relative * fabs(wanted);
    }
    return same_text(expected, actual, rules->case_sensitive);
}

static bool is_invisible(uint32_t character) {
    return character == 0xA0 || character == 0xAD || (character >= 0x2000 && character <= 0x200F) ||
           (character >= 0x2028 && character <= 0x202F) || character == 0x2060 ||
           character == 0x3000 || character == 0xFEFF;
}

static void add_quoted(spar_text *text, span part) {
    size_t at = 0;
    text_add(text, "\"");
    while (at < part.length && at < LONGEST_QUOTE) {
        uint32_t character = 0;
        size_t size = utf8_decode(part.bytes + at, part.length - at, &character);
        if (size == 1 && character >= '\t' && character <= '\r') {
            spar_printf(text, "\\%c", "tnvfr"[character - '\t']);
        } else if (size > 1 && is_invisible(character)) {
            spar_printf(text, "\\u%04X", character);
        } else {
            text_add_printable(text, part.bytes + at, size ? size : 1);
        }
        at += size ? size : 1;
    }
    text_add(text, at < part.length ? "\"..." : "\"");
}

static bool differ(spar_text *why, size_t line, span expected, span actual, const char *nothing) {
    const span parts[] = {expected, actual};
    spar_printf(why, "line %zu", line);
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        text_add(why, i ? ", found " : ": expected ");
        if (parts[i].length) {
            add_quoted(why, parts[i]);
        } else {
            text_add(why, nothing);
        }
    }
    return false;
}

bool outputs_agree(const match_rules *rules, const spar_text *expected, const spar_text *actual,
                   spar_text *why) {
    scanner answer = scan(expected);
    scanner output = scan(actual);
    while (answer.at < answer.end || output.at < output.end) {
        size_t line = output.line;
        span wanted = take(&answer, true);
        span given = take(&output, true);
        if (rules->space_sensitive && !same_text(wanted, given, true)) {
            return differ(why, line, wanted, given, "no white space");
        }
        wanted = take(&answer, false);
        given = take(&output, false);
        if (!tokens_agree(rules, wanted, given)) {
            return differ(why, given.length ? output.line : answer.line, wanted, given,
                          "the end of the output");
        }
    }
    return true;
}

static void trim(spar_text *text, bool newlines_too) {
    size_t length = text->length;
    while (length > 0 && is_space(text->data[length - 1]) &&
           (newlines_too || text->data[length - 1] != '\n')) {
        length--;
    }
    text_truncate(text, length);
}

void output_tidy(const spar_text *output, spar_text *tidy) {
    text_truncate(tidy, 0);
    for (scanner from = scan(output); from.at < from.end;) {
        const char *newline = memchr(from.at, '\n', (size_t)(from.end - from.at));
        spar_write(tidy, from.at, (size_t)((newline ? newline : from.end) - from.at));
        trim(tidy, false);
        text_add(tidy, "\n");
        from.at = newline ? newline + 1 : from.end;
    }
    trim(tidy, true);
}
