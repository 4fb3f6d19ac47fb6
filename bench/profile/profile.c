#include "bench/profile/profile.h"

const profile_function *profile_find(const profile *counts, const char *name) {
    const json_t *place = json_object_get(counts->places, name);
    return place ? &counts->functions[json_integer_value(place)] : NULL;
}

size_t profile_enter(profile *counts, const char *name, bool is_own) {
    const profile_function *known = profile_find(counts, name);
    if (known) {
        return (size_t)(known - counts->functions);
    }
    counts->places = counts->places ? counts->places : json_object();
    json_object_set_new_nocheck(counts->places, name, json_integer((json_int_t)counts->count));
    counts->functions = heap_grow(counts->functions, counts->count, sizeof *counts->functions);
    counts->functions[counts->count] = (profile_function){heap_copy(name), is_own};
    return counts->count++;
}

void profile_add_cost(profile *counts, size_t function, double instructions) {
    counts->functions[function].alone += instructions;
    counts->total += instructions;
}

/* Overloads and a compiler's copies share a name. What one spends in another is there already. */
void profile_add_call(profile *counts, size_t caller, size_t callee, double instructions) {
    if (caller == callee) {
        return;
    }
    profile_function *from = &counts->functions[caller];
    size_t at = 0;
    while (at < from->call_count && from->calls[at].callee != callee) {
        at++;
    }
    if (at == from->call_count) {
        from->calls = heap_grow(from->calls, from->call_count, sizeof *from->calls);
        from->calls[from->call_count++] = (profile_call){callee};
    }
    from->calls[at].instructions += instructions;
}

double profile_inclusive(const profile_function *function) {
    double sum = function ? function->alone : 0;
    for (size_t i = 0; function && i < function->call_count; i++) {
        sum += function->calls[i].instructions;
    }
    return sum;
}

void profile_divide(profile *counts, double divisor) {
    for (profile_function *each = counts->functions; each < counts->functions + counts->count;
         each++) {
        each->alone /= divisor;
        for (size_t i = 0; i < each->call_count; i++) {
            each->calls[i].instructions /= divisor;
        }
    }
    counts->total /= divisor;
}

void profile_free(profile *counts) {
    for (size_t i = 0; i < counts->count; i++) {
        free(counts->functions[i].name);
        free(counts->functions[i].calls);
    }
    free(counts->functions);
    json_decref(counts->places);
    *counts = (profile){0};
}
