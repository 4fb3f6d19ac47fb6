#include "base/pattern.h"

#include "base/text.h"

#include <string.h>

bool pattern_compile(regex_t *compiled, const char *pattern, failure *error) {
    int code = regcomp(compiled, pattern, REG_EXTENDED | REG_NOSUB);
    if (code == 0) {
        return true;
    }
    char cause[128];
    regerror(code, compiled, cause, sizeof cause);
    return FAIL(error, STATUS_USAGE, "'%s' is not a regular expression: %s", pattern, cause);
}

bool pattern_matches(const char *pattern, const char *name) {
    regex_t compiled;
    if (!pattern || !pattern_compile(&compiled, pattern, &(failure){0})) {
        return !pattern;
    }
    bool matches = regexec(&compiled, name, 0, NULL, 0) == 0;
    regfree(&compiled);
    return matches;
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
