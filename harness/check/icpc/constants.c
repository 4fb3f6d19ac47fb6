#include "check/icpc/constants.h"

#include <string.h>

static const char *constant_named(const settings *constants, const char *name, size_t length) {
    static const char suffix[] = ".value";
    char *key = heap_format("constants.%.*s", (int)length, name);
    if (ends_with(key, suffix)) {
        key[strlen(key) - strlen(suffix)] = '\0';
    }
    char *longer = heap_format("%s%s", key, suffix);
    const char *value = settings_text(constants, key);
    value = value ? value : settings_text(constants, longer);
    free(longer);
    free(key);
    return value;
}

void constants_fill(const settings *constants, const spar_text *original, spar_text *filled) {
    const char *at = text_string(original);
    for (const char *end = at + original->length; at < end;) {
        size_t length = starts_with(at, "{{") ? strcspn(at + 2, "{} \n") : 0;
        const char *value = length > 0 && starts_with(at + 2 + length, "}}")
                                ? constant_named(constants, at + 2, length)
                                : NULL;
        spar_write(filled, value ? value : at, value ? strlen(value) : 1);
        at += value ? length + strlen("{{}}") : 1;
    }
}
