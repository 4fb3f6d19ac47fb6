#include "bench/profile/function_name.h"

#include "base/heap.h"
#include "base/text.h"

#include <string.h>

#define OPERATOR "operator"

/* Just past the bracket that closes the one at `at`; or the end. */
static const char *skip_brackets(const char *at) {
    int depth = 0;
    do {
        bool is_arrow = at[0] == '-' && at[1] == '>';
        depth += (strchr("<([{", *at) != NULL) - (strchr(">)]}", *at) != NULL);
        at += is_arrow ? 2 : 1;
    } while (*at && depth > 0);
    return at;
}

/* The brackets and spaces of operator<, operator() and operator new[] belong to the name. */
static const char *skip_operator(const char *at) {
    at += strlen(OPERATOR);
    if (starts_with(at, "()")) {
        return at + 2;
    }
    return at + (*at == ' ' ? strcspn(at, "(<") : strspn(at, "<>=!+-*/%&|^~[],"));
}

/* How much at `at` says nothing to a reader. */
static size_t length_of_noise(const char *at) {
    static const char *const noise[] = {
        "(anonymous namespace)::", "__cxx11::", "__1::", " const", " &&", " &", " <", " ["};
    for (size_t i = 0; i < COUNT_OF(noise); i++) {
        if (starts_with(at, noise[i])) {
            return strchr("<[", noise[i][1]) ? 1 : strlen(noise[i]);
        }
    }
    return strchr("<([", *at) ? (size_t)(skip_brackets(at) - at) : 0;
}

static bool starts_operator(const spar_text *name, const char *at) {
    return starts_with(at, OPERATOR) && (name->length == 0 || ends_with(name->data, ":")) &&
           (at[strlen(OPERATOR)] == ' ' || skip_operator(at) > at + strlen(OPERATOR));
}

char *short_function_name(const char *written) {
    if (written[0] == '(' && !strstr(written, "::")) {
        return heap_copy(written); /* such as "(below main)" */
    }
    spar_text name = {0};
    for (const char *at = written; *at && (at == written || !strchr(".@", *at));) {
        const char *next = at + 1;
        if (starts_operator(&name, at)) {
            next = skip_operator(at);
            spar_write(&name, at, (size_t)(next - at));
        } else if (length_of_noise(at) > 0) {
            next = at + length_of_noise(at);
        } else if (*at == '{') {
            next = skip_brackets(at);
            text_add(&name, "{lambda}");
        } else if (*at == ' ') {
            text_truncate(&name, 0); /* that was a template's result */
        } else {
            spar_write(&name, at, 1);
        }
        at = next;
    }
    text_add(&name, name.length ? "" : written);
    return text_release(&name);
}

/* The last are libc's, in a program that was linked statically. */
bool is_library_name(const char *name) {
    static const char *const starts[] = {
        "std::",  "benchmark::", "core::", "alloc::", "operator new", "operator delete",
        "(below", "__",          "_IO_",   "_int_",   "_dl_"};
    bool is_one = false;
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        is_one |= starts_with(name, starts[i]);
    }
    return is_one;
}
