#include "bench/profile/cause.h"

#include "base/units.h"
#include "bench/profile/flame.h"

#include <math.h>
#include <string.h>

/* Of all instructions. Less than this says nothing of the code. */
#define LEAST_CHANGE 0.001

/* Of the whole change. A function below the first is only a part of the cause. One above the second
 * has taken work over from another, and the cause is then a function that calls both. */
#define LEAST_SHARE 0.6
#define MOST_SHARE 1.5

enum {
    MOST_FUNCTIONS = 10
};

typedef struct growth {
    const char *name;
    double before, after; /* with all that it calls */
    double share;         /* of the whole change */
    bool is_passed_on;    /* one of the project's functions that it calls has nearly all of it */
} growth;

static double change_in(const profile *before, const profile *after, const char *name) {
    return profile_inclusive(profile_find(after, name)) -
           profile_inclusive(profile_find(before, name));
}

static bool passes_on(const profile *before, const profile *after, const profile *larger,
                      const profile_function *caller) {
    double change = change_in(before, after, caller->name);
    bool any = false;
    for (size_t i = 0; i < caller->call_count; i++) {
        const profile_function *callee = &larger->functions[caller->calls[i].callee];
        double share = change_in(before, after, callee->name) / change;
        any |= callee->is_own && share > 0.9 && share < MOST_SHARE;
    }
    return any;
}

static int by_share(const void *left, const void *right) {
    const growth *a = left;
    const growth *b = right;
    return a->share != b->share ? (a->share < b->share) - (a->share > b->share)
                                : strcmp(a->name, b->name);
}

/* The project's own that changed as the whole did, the most first. */
static growth *changed_functions(const profile *before, const profile *after, size_t *count) {
    const profile *larger = after->total > before->total ? after : before;
    growth *changed = heap_zeroed(larger->count, sizeof *changed);
    *count = 0;
    for (const profile_function *each = larger->functions; each < larger->functions + larger->count;
         each++) {
        double change = change_in(before, after, each->name);
        double share = change / (after->total - before->total);
        if (each->is_own && !strchr(each->name, '\'') && share > 0 && share < MOST_SHARE &&
            fabs(change) >= LEAST_CHANGE * before->total) {
            changed[(*count)++] =
                (growth){each->name, profile_inclusive(profile_find(before, each->name)),
                         profile_inclusive(profile_find(after, each->name)), share,
                         passes_on(before, after, larger, each)};
        }
    }
    qsort(changed, *count, sizeof *changed, by_share);
    return changed;
}

/* The smallest of those that account for most of the change; failing that, the one that changed
 * most. */
static size_t innermost_cause(const growth *changed, size_t count) {
    size_t best = 0;
    for (size_t i = 1; i < count && changed[i].share >= LEAST_SHARE; i++) {
        best = changed[i].before + changed[i].after < changed[best].before + changed[best].after
                   ? i
                   : best;
    }
    return best;
}

static char *describe_growth(const growth *most) {
    if (most->before == 0) {
        return heap_format("`%s` is new or no longer inlined, and runs %s instructions", most->name,
                           format_count((uint64_t)fmin(ceil(most->after), 0x1p63)).text);
    }
    if (most->after == 0) {
        return heap_format("`%s` no longer runs", most->name);
    }
    double ratio = most->after / most->before;
    if (ratio >= 2) {
        return heap_format("`%s` runs %.*f times the instructions", most->name, ratio < 10, ratio);
    }
    return heap_format("`%s` runs %.*f%% %s instructions", most->name, fabs(ratio - 1) < 0.1,
                       100 * fabs(ratio - 1), ratio > 1 ? "more" : "fewer");
}

/* Whole counts stay whole numbers in the JSON. */
static json_t *count_json(double count) {
    return count == floor(count) && count < 0x1p53 ? json_integer((json_int_t)count)
                                                   : json_real(count);
}

/* Fills `functions`, and returns the sentence. Those that changed more than the cause call it. */
static char *blame(const profile *before, const profile *after, json_t *functions) {
    size_t count = 0;
    growth *changed = changed_functions(before, after, &count);
    size_t cause = innermost_cause(changed, count);
    for (size_t i = cause; i < count && json_array_size(functions) < MOST_FUNCTIONS; i++) {
        if (i == cause || !changed[i].is_passed_on) {
            json_array_append_new(functions,
                                  json_pack("{so so so}", "name", json_text(changed[i].name), "old",
                                            count_json(changed[i].before), "new",
                                            count_json(changed[i].after)));
        }
    }
    double change = after->total / before->total - 1;
    char *sentence =
        count > 0
            ? describe_growth(&changed[cause])
            : heap_format("it runs %.1f%% %s instructions, in no one function of the project's",
                          100 * fabs(change), change > 0 ? "more" : "fewer");
    free(changed);
    return sentence;
}

json_t *cause_from_profiles(const profile *before, const profile *after, bool is_gain) {
    double change = after->total / before->total - 1;
    bool explains = (is_gain ? -change : change) >= LEAST_CHANGE;
    json_t *functions = json_array();
    char *sentence =
        explains
            ? blame(before, after, functions)
            : heap_format("its instructions %s, so the cause is memory, branches or the machine",
                          fabs(change) < LEAST_CHANGE ? "did not change"
                          : is_gain                   ? "rose"
                                                      : "fell");
    json_t *cause = json_pack("{so so so so so*}", "functions", functions, "old_instructions",
                              count_json(before->total), "new_instructions",
                              count_json(after->total), "explanation", json_text(sentence), "flame",
                              explains ? flame_json(before, after) : NULL);
    free(sentence);
    return cause;
}

json_t *cause_unknown(const char *reason) {
    char *sentence = heap_format("its instructions were not counted: %s", reason);
    json_t *cause = json_pack("{so}", "explanation", json_text(sentence));
    free(sentence);
    return cause;
}

void cause_share(json_t *firsts, json_t *cause, const char *benchmark) {
    const char *function =
        member_text(json_array_get(json_object_get(cause, "functions"), 0), "name");
    const char *commit = member_or_empty(cause, "commit");
    if (!function && !commit[0]) {
        return;
    }
    char *key = heap_format("%s %s", commit, function ? function : "");
    json_t *first = json_object_get(firsts, key);
    if (!first) {
        json_object_set_new(cause, "shared_with", json_array());
        json_object_set_new(firsts, key,
                            json_pack("{so sO}", "name", json_text(benchmark), "others",
                                      json_object_get(cause, "shared_with")));
    } else if (!member_is(first, "name", benchmark)) {
        json_array_append_new(json_object_get(first, "others"), json_text(benchmark));
        json_object_set(cause, "same_cause_as", json_object_get(first, "name"));
    }
    free(key);
}
