#include "base/pattern.h"

#include "base/heap.h"
#include "base/text.h"

#include <regex.h>
#include <stdlib.h>
#include <string.h>

/* regcomp recurses for each bracket, writes out each counted repetition, and takes memory by the
 * square of the operators. A pattern for the names of MOST_NAMES_IN_PATTERN benchmarks fits. */
enum {
    DEEPEST_GROUP = 64,
    MOST_OPERATORS = 4096,
    MOST_CHARACTERS = 256 * 1024,
    LONGEST_QUOTE = 80,
};

typedef struct pattern_size {
    double characters, operators;
} pattern_size;

/* The last character of the escape or the [set] that starts here. */
static const char *atom_end(const char *at) {
    if (*at == '\\') {
        return at + (at[1] != '\0');
    }
    const char *first = *at == '[' ? at + 1 + (at[1] == '^') : NULL;
    const char *end = first && *first ? strchr(first + 1, ']') : NULL;
    return end ? end : at;
}

/* The larger bound in {M,N}, and one more if there is no upper one. */
static double copies_in(const char *brace) {
    char *rest = NULL;
    double least = (double)strtoul(brace + 1, &rest, 10);
    double most = *rest == ',' ? (double)strtoul(rest + 1, NULL, 10) : least;
    return most > least ? most : least + (*rest == ',');
}

/* Adds up what the pattern comes to once its repetitions are written out. */
static bool is_small_enough(const char *pattern) {
    pattern_size total = {0};
    pattern_size before_atom = {0};
    pattern_size before_group[DEEPEST_GROUP];
    size_t depth = 0;
    for (const char *at = pattern; *at; at++) {
        if (*at == '(' && depth == DEEPEST_GROUP) {
            return false;
        }
        if (*at == '(') {
            before_group[depth++] = total;
        } else if (*at == ')' && depth > 0) {
            before_atom = before_group[--depth];
        } else if (*at == '{' || *at == '+') {
            double more = *at == '+' ? 1 : copies_in(at) - (copies_in(at) > 0);
            total.characters += more * (total.characters - before_atom.characters);
            total.operators += more * (total.operators - before_atom.operators + 1);
            at += *at == '{' ? strspn(at + 1, "0123456789,}") : 0;
        } else if (!strchr("*?|", *at)) {
            before_atom = total;
            total.characters++;
        }
        total.operators += strchr("(*?|^$", *at) != NULL;
        if (total.characters > MOST_CHARACTERS || total.operators > MOST_OPERATORS) {
            return false;
        }
        at = atom_end(at);
    }
    return true;
}

static bool compile(regex_t *compiled, const char *pattern, failure *error) {
    const char *cut = strlen(pattern) > LONGEST_QUOTE ? "..." : "";
    if (!is_small_enough(pattern)) {
        return FAIL(error, STATUS_USAGE,
                    "'%.*s%s' is too large: a filter may nest %d deep, and have %d operators once "
                    "its repetitions are written out",
                    LONGEST_QUOTE, pattern, cut, DEEPEST_GROUP, MOST_OPERATORS);
    }
    int code = regcomp(compiled, pattern, REG_EXTENDED | REG_NOSUB);
    if (code == 0) {
        return true;
    }
    char cause[128];
    regerror(code, compiled, cause, sizeof cause);
    return FAIL(error, STATUS_USAGE, "'%.*s%s' is not a regular expression: %s", LONGEST_QUOTE,
                pattern, cut, cause);
}

bool pattern_check(const char *pattern, failure *error) {
    regex_t compiled;
    bool ok = compile(&compiled, pattern, error);
    if (ok) {
        regfree(&compiled);
    }
    return ok;
}

/* One pattern is held to hundreds of names in a row, so the last stays compiled. */
bool pattern_matches(const char *pattern, const char *name) {
    static char *last;
    static regex_t compiled;
    if (pattern && last && strcmp(last, pattern) != 0) {
        regfree(&compiled);
        heap_replace(&last, NULL);
    }
    if (pattern && !last && compile(&compiled, pattern, &(failure){0})) {
        last = heap_copy(pattern);
    }
    return !pattern || (last && regexec(&compiled, name, 0, NULL, 0) == 0);
}

/* A closing bracket or brace is not special, and std::regex refuses one that is escaped. */
char *pattern_for_names(const char *const *names, size_t count) {
    spar_text pattern = {0};
    text_add(&pattern, "^(");
    for (size_t i = 0; i < count; i++) {
        text_add(&pattern, i ? "|" : "");
        for (const char *at = names[i]; *at; at++) {
            spar_printf(&pattern, "%s%c", strchr("\\.[(){*+?|^$", *at) ? "\\" : "", *at);
        }
    }
    text_add(&pattern, ")$");
    return text_release(&pattern);
}
