/* A YAML file as a flat list of keys such as `limits.memory`. Start from {0}. */
#pragma once

#include "base/failure.h"
#include "base/heap.h"

typedef struct setting {
    char *key;
    string_list values;
    bool is_list;
} setting;

typedef struct settings {
    setting *items;
    size_t count;
} settings;

/* Adds the keys of a YAML map. Each top-level key replaces what was under it before. `name` is for
 * the message, which is "name:line:column: cause". */
bool settings_parse(settings *known, const char *name, const char *bytes, size_t length,
                    failure *error);

/* The same for a file; one that is not there adds nothing. */
bool settings_load(settings *known, const char *path, failure *error);

/* The first value of the key, or NULL. */
const char *settings_text(const settings *known, const char *key);

/* Adds the items of a list, or the words of a string. */
void settings_add_words(const settings *known, const char *key, string_list *words);

void settings_free(settings *known);
