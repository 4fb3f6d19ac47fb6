#include "bench/profile/flame.h"

#include <math.h>
#include <string.h>

#define NARROWEST 0.01 /* of the whole, which is some ten pixels */

enum {
    DEEPEST = 24
};

enum {
    OLD,
    NEW,
    SIDES
};

/* A function on the way down from the root, with the instructions that it has on that way. */
typedef struct frame {
    const char *name;
    double instructions[SIDES];
    const struct frame *caller;
    int depth;
} frame;

typedef struct flame {
    const profile *sides[SIDES];
    double narrowest;
} flame;

/* `shares` goes from a name to an array with a number for each side. */
static void add_share(json_t *shares, const char *name, size_t side, double instructions) {
    if (!json_object_get(shares, name)) {
        json_object_set_new_nocheck(shares, name, json_pack("[f f]", 0.0, 0.0));
    }
    json_real_set(json_array_get(json_object_get(shares, name), side), instructions);
}

/* What each function ran without being called by another. */
static void add_roots(json_t *shares, const profile *counts, size_t side) {
    double *called = heap_zeroed(counts->count, sizeof *called);
    for (const profile_function *each = counts->functions; each < counts->functions + counts->count;
         each++) {
        for (size_t i = 0; i < each->call_count; i++) {
            called[each->calls[i].callee] += each->calls[i].instructions;
        }
    }
    for (size_t i = 0; i < counts->count; i++) {
        double rest = profile_inclusive(&counts->functions[i]) - called[i];
        add_share(shares, counts->functions[i].name, side, fmin(fmax(rest, 0), counts->total));
    }
    free(called);
}

static void add_callees(json_t *shares, const profile *counts, size_t side, const frame *at) {
    const profile_function *function = profile_find(counts, at->name);
    double whole = profile_inclusive(function);
    for (size_t i = 0; whole > 0 && i < function->call_count; i++) {
        add_share(shares, counts->functions[function->calls[i].callee].name, side,
                  at->instructions[side] * function->calls[i].instructions / whole);
    }
}

static bool is_running(const frame *at, const char *name) {
    while (at->caller && strcmp(at->name, name) != 0) {
        at = at->caller;
    }
    return at->caller != NULL;
}

static bool is_own(const flame *graph, const char *name) {
    const profile_function *function = profile_find(graph->sides[NEW], name);
    function = function ? function : profile_find(graph->sides[OLD], name);
    return function->is_own;
}

static json_t *frame_json(const frame *at, json_t *calls) {
    return json_pack("{so sf sf so}", "name", json_bytes(at->name, strcspn(at->name, "'")), "old",
                     round(10 * at->instructions[OLD]) / 10, "new",
                     round(10 * at->instructions[NEW]) / 10, "calls", calls);
}

/* Above the project's first function there is only the way into it, which is left out. */
static json_t *calls_json(const flame *graph, const frame *at) { /* NOLINT(misc-no-recursion) */
    json_t *shares = json_object();
    for (size_t side = 0; at->depth < DEEPEST && side < SIDES; side++) {
        if (at->caller) {
            add_callees(shares, graph->sides[side], side, at);
        } else {
            add_roots(shares, graph->sides[side], side);
        }
    }
    json_t *calls = json_array();
    const char *name = NULL;
    json_t *share = NULL;
    json_object_foreach(shares, name, share) {
        frame next = {name,
                      {json_real_value(json_array_get(share, OLD)),
                       json_real_value(json_array_get(share, NEW))},
                      at,
                      at->depth + 1};
        if (fmax(next.instructions[OLD], next.instructions[NEW]) < graph->narrowest ||
            is_running(at, name)) {
            continue;
        }
        next.depth = at->depth == 0 && !is_own(graph, name) ? 0 : next.depth;
        json_t *below = calls_json(graph, &next);
        if (next.depth == 0) {
            json_array_extend(calls, below);
            json_decref(below);
        } else {
            json_array_append_new(calls, frame_json(&next, below));
        }
    }
    json_decref(shares);
    return calls;
}

json_t *flame_json(const profile *before, const profile *after) {
    flame graph = {{before, after}, NARROWEST * fmax(before->total, after->total)};
    frame root = {"all", {before->total, after->total}};
    return frame_json(&root, calls_json(&graph, &root));
}
