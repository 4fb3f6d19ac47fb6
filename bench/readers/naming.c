/* Names for the different benchmarks that a file calls alike. */
#include "bench/readers/reading.h"

#include <string.h>

/* The object under this key, which is made if it is not there. */
static json_t *object_at(json_t **parent, const char *key) {
    *parent = *parent ? *parent : json_object();
    if (!json_object_get(*parent, key)) {
        json_object_set_new_nocheck(*parent, key, json_object());
    }
    return json_object_get(*parent, key);
}

/* Which of those that bear the name it is, from 1. */
static int place_of(reading *from, const char *name, double identity) {
    json_t *known = object_at(&from->namesakes, name);
    char *key = heap_format("%zu %a", from->documents, identity);
    if (!json_object_get(known, key)) {
        json_object_set_new(known, key, json_integer((json_int_t)json_object_size(known) + 1));
    }
    int place = (int)json_integer_value(json_object_get(known, key));
    free(key);
    return place;
}

static char *numbered(const char *name, int place) {
    return place == 1 ? heap_copy(name) : heap_format("%s #%d", name, place);
}

char *distinct_name(reading *from, const char *name, double identity) {
    return numbered(name, place_of(from, name, identity));
}

char *scoped_name(reading *from, const char *name, double identity, scope within) {
    int place = place_of(from, name, identity);
    if (!within.name || !within.name[0]) {
        return numbered(name, place);
    }
    char *key = heap_format("%s\n%s", name, within.name);
    int turn = place_of(from, key, identity);
    char *bare = numbered(name, within.is_binding ? 1 : turn);
    char *full = heap_format("%s (%s)", bare, within.name);
    json_t *facts = object_at(&from->scoped, full);
    if (json_object_size(facts) == 0) {
        json_object_set_new(facts, "bare", json_string_nocheck(bare));
        json_object_set_new(facts, "scope", json_string_nocheck(within.name));
        json_object_set_new(facts, "place", json_integer(place));
        json_object_set_new(facts, "is_binding", json_boolean(within.is_binding));
    }
    json_object_set_new(facts, "is_repeated", json_boolean(within.is_binding && turn > 1));
    free(bare);
    free(key);
    return full;
}

static bool is_in(const timings *sweep, const char *name) {
    return timings_lead(sweep, name) || json_object_get(sweep->failures, name);
}

/* From each full name that has no namesake to its bare one. */
static json_t *short_names(const reading *from) {
    json_t *bearers = json_object();
    const char *full = NULL;
    json_t *facts = NULL;
    json_object_foreach(from->scoped, full, facts) {
        if (is_in(from->sweep, full)) {
            const char *bare = member_or_empty(facts, "bare");
            bool is_shared = json_object_get(bearers, bare) || is_in(from->sweep, bare);
            json_object_set_new_nocheck(bearers, bare,
                                        is_shared ? json_null() : json_string_nocheck(full));
        }
    }
    json_t *names = json_object();
    const char *bare = NULL;
    json_t *bearer = NULL;
    json_object_foreach(bearers, bare, bearer) {
        if (json_is_string(bearer)) {
            json_object_set_new_nocheck(names, json_string_value(bearer),
                                        json_string_nocheck(bare));
        }
    }
    json_decref(bearers);
    return names;
}

void settle_scopes(reading *from) {
    timings *sweep = from->sweep;
    for (size_t at = 0; at < sweep->count; at++) {
        timing *item = &sweep->items[at];
        const json_t *facts = json_object_get(from->scoped, item->name);
        if (facts && !item->scope.name) {
            item->scope = (scope){member_copy(facts, "scope"),
                                  json_is_true(json_object_get(facts, "is_binding")),
                                  json_is_true(json_object_get(facts, "is_repeated")),
                                  (int)member_count(facts, "place")};
        }
    }
    json_t *names = short_names(from);
    timings_rename(sweep, names);
    json_decref(names);
}
