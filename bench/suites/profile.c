#include "bench/suites/profile.h"

#include "base/heap.h"
#include "base/units.h"

#include <math.h>
#include <string.h>

/* Growth below this share of the whole comes from paths and the environment, not from the code. */
#define LEAST_GROWTH 0.001

enum {
    MOST_FUNCTIONS = 10
};

typedef struct growth {
    const char *name;
    double before, after;
} growth;

static double count_of(const profile *counts, const char *function) {
    return json_number_value(json_object_get(counts->functions, function));
}

void profile_add(profile *counts, const char *function, double instructions) {
    counts->functions = counts->functions ? counts->functions : json_object();
    json_object_set_new_nocheck(counts->functions, function,
                                json_real(count_of(counts, function) + instructions));
    counts->total += instructions;
}

void profile_add_all(profile *counts, const profile *more) {
    const char *name = NULL;
    json_t *count = NULL;
    json_object_foreach(more->functions, name, count) {
        profile_add(counts, name, json_real_value(count));
    }
}

void profile_divide(profile *counts, double divisor) {
    const char *name = NULL;
    json_t *count = NULL;
    json_object_foreach(counts->functions, name, count) {
        json_real_set(count, json_real_value(count) / divisor);
    }
    counts->total /= divisor;
}

void profile_free(profile *counts) {
    json_decref(counts->functions);
    *counts = (profile){0};
}

static int by_growth(const void *left, const void *right) {
    const growth *a = left;
    const growth *b = right;
    double excess = (b->after - b->before) - (a->after - a->before);
    return excess != 0 ? (excess > 0) - (excess < 0) : strcmp(a->name, b->name);
}

static growth *grown_functions(const profile *before, const profile *after, size_t *count) {
    growth *grown = heap_zeroed(json_object_size(after->functions), sizeof *grown);
    const char *name = NULL;
    json_t *instructions = NULL;
    *count = 0;
    json_object_foreach(after->functions, name, instructions) {
        growth each = {name, count_of(before, name), json_real_value(instructions)};
        if (each.after - each.before >= LEAST_GROWTH * before->total) {
            grown[(*count)++] = each;
        }
    }
    qsort(grown, *count, sizeof *grown, by_growth);
    return grown;
}

static char *describe_growth(const growth *most) {
    if (most->before == 0) {
        return heap_format("`%s` did not run before, and now runs %s instructions", most->name,
                           format_count((uint64_t)ceil(most->after)).text);
    }
    double ratio = most->after / most->before;
    if (ratio >= 2) {
        return heap_format("`%s` runs %.*f times the instructions", most->name, ratio < 10, ratio);
    }
    return heap_format("`%s` runs %.*f%% more instructions", most->name, ratio < 1.1,
                       100 * (ratio - 1));
}

static char *describe(const profile *before, const profile *after, const growth *grown,
                      size_t count) {
    double change = after->total / before->total - 1;
    if (change < LEAST_GROWTH) {
        return heap_format("its instructions %s, so the cause is memory, branches or the machine",
                           change > -LEAST_GROWTH ? "did not change" : "fell");
    }
    return count > 0 ? describe_growth(grown)
                     : heap_format("it runs %.1f%% more instructions, spread over many functions",
                                   100 * change);
}

/* Whole counts stay whole numbers in the JSON. */
static json_t *count_json(double count) {
    return count == floor(count) && count < 0x1p53 ? json_integer((json_int_t)count)
                                                   : json_real(count);
}

json_t *profile_explain(const profile *before, const profile *after) {
    size_t count = 0;
    growth *grown = grown_functions(before, after, &count);
    json_t *functions = json_array();
    for (size_t i = 0; i < count && i < MOST_FUNCTIONS; i++) {
        json_array_append_new(functions, json_pack("{so so so}", "name", json_text(grown[i].name),
                                                   "old", count_json(grown[i].before), "new",
                                                   count_json(grown[i].after)));
    }
    char *sentence = describe(before, after, grown, count);
    json_t *cause = json_pack("{so so so so}", "functions", functions, "old_instructions",
                              count_json(before->total), "new_instructions",
                              count_json(after->total), "explanation", json_text(sentence));
    free(sentence);
    free(grown);
    return cause;
}

json_t *profile_explain_absence(const char *reason) {
    char *sentence = heap_format("its instructions were not counted: %s", reason);
    json_t *cause = json_pack("{so}", "explanation", json_text(sentence));
    free(sentence);
    return cause;
}
