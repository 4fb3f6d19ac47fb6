#include "base/suggest.h"

#include "base/text.h"

#include <ctype.h>
#include <string.h>

enum {
    LONGEST_NAME = 63
};

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

static size_t edit_distance(const char *typed, const char *name) {
    size_t length = strnlen(name, LONGEST_NAME);
    size_t row[LONGEST_NAME + 1];
    for (size_t j = 0; j <= length; j++) {
        row[j] = j;
    }
    for (; *typed; typed++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            bool differs = tolower((unsigned char)*typed) != tolower((unsigned char)name[j - 1]);
            size_t best = smaller(diagonal + differs, smaller(row[j], row[j - 1]) + 1);
            diagonal = row[j];
            row[j] = best;
        }
    }
    return row[length];
}

const char *nearest_name(const char *typed, const string_list *known) {
    const char *best = NULL;
    size_t best_distance = strlen(typed) / 4 + 2;
    for (size_t i = 0; i < known->count; i++) {
        bool begins_it = strlen(typed) >= 3 && starts_with(known->items[i], typed);
        size_t distance = begins_it ? 1 : edit_distance(typed, known->items[i]);
        if (distance < best_distance) {
            best = known->items[i];
            best_distance = distance;
        }
    }
    return best;
}

void failure_set_unknown(failure *error, const char *kind, const char *typed,
                         const string_list *known) {
    spar_text hint = {0};
    const char *guess = nearest_name(typed, known);
    if (guess) {
        spar_printf(&hint, "; did you mean '%s'?", guess);
    }
    for (size_t i = 0; !guess && i < known->count; i++) {
        spar_printf(&hint, "%s%s", i ? ", " : "; choose from ", known->items[i]);
    }
    failure_set(error, STATUS_USAGE, "unknown %s '%s'%s", kind, typed, text_string(&hint));
    text_free(&hint);
}
