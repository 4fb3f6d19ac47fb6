#include "build/sanitizers.h"

#include "base/suggest.h"
#include "base/text.h"

#include <string.h>

#define FLAG_START "-fsanitize="

/* In the order of their bits. */
static const char *const NAMES[] = {"address", "memory", "undefined"};

static sanitizers named(const char *name) {
    for (size_t i = 0; i < COUNT_OF(NAMES); i++) {
        if (strcmp(NAMES[i], name) == 0) {
            return 1U << i;
        }
    }
    return 0;
}

/* It goes on past a name that it does not know, as a compiler's flag may hold one. */
bool sanitizers_add(sanitizers *set, const char *list, failure *error) {
    char *copy = heap_copy(list);
    bool ok = true;
    for (char *rest = copy, *name; (name = strsep(&rest, ","));) {
        name += strspn(name, " ");
        *set |= named(name);
        if (ok && !named(name)) {
            failure_set_unknown(error, "sanitizer", name,
                                &(string_list){(char **)NAMES, COUNT_OF(NAMES)});
            ok = false;
        }
    }
    free(copy);
    return ok;
}

sanitizers sanitizers_with_flags(sanitizers chosen, const string_list *flags) {
    sanitizers flagged = 0;
    for (size_t i = 0; i < flags->count; i++) {
        if (starts_with(flags->items[i], FLAG_START)) {
            sanitizers_add(&flagged, flags->items[i] + strlen(FLAG_START), &(failure){0});
        }
    }
    return flagged | (chosen ? chosen : USUAL_SANITIZERS);
}

sanitizers sanitizers_of_second_build(sanitizers set) {
    return set & SANITIZE_ADDRESS ? set & SANITIZE_MEMORY : 0;
}

sanitizers sanitizers_of_first_build(sanitizers set) {
    return set & ~sanitizers_of_second_build(set);
}

char *sanitizers_list(sanitizers set) {
    spar_text list = {0};
    for (size_t i = 0; i < COUNT_OF(NAMES); i++) {
        if (set & 1U << i) {
            spar_printf(&list, "%s%s", list.length ? "," : "", NAMES[i]);
        }
    }
    return text_release(&list);
}
