#include "bench/stats/namesakes.h"

#include <string.h>

char *name_without_scope(const char *name, const char *scope_name) {
    char *ending = heap_format(" (%s)", scope_name);
    size_t length = strlen(name) - (ends_with(name, ending) ? strlen(ending) : 0);
    free(ending);
    return heap_format("%.*s", (int)length, name);
}

char *name_with_scope(const char *name, const char *scope_name) {
    char *bare = name_without_scope(name, scope_name);
    char *full = heap_format("%s (%s)", bare, scope_name);
    free(bare);
    return full;
}

static bool needs_scope(const timing *item, const char *full_name, const timings *other) {
    const timing *rival = timings_lead(other, item->name);
    return timings_lead(other, full_name) || json_object_get(other->failures, full_name) ||
           (rival && item->scope.is_binding && rival->scope.name &&
            strcmp(rival->scope.name, item->scope.name) != 0);
}

static json_t *names_to_lengthen(const timings *sweep, const timings *other) {
    json_t *names = json_object();
    for (size_t at = 0; at < sweep->count; at++) {
        const timing *item = &sweep->items[at];
        char *full = item->scope.name ? name_with_scope(item->name, item->scope.name) : NULL;
        if (full && !timings_lead(sweep, full) && needs_scope(item, full, other)) {
            json_object_set_new_nocheck(names, item->name, json_string_nocheck(full));
        }
        free(full);
    }
    return names;
}

void align_namesakes(timings *before, timings *after) {
    json_t *old_names = names_to_lengthen(before, after);
    json_t *new_names = names_to_lengthen(after, before);
    timings_rename(before, old_names);
    timings_rename(after, new_names);
    json_decref(old_names);
    json_decref(new_names);
}
