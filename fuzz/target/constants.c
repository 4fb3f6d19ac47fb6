#include "fuzz/target/constants.h"

#include "base/draws.h"
#include "base/heap.h"
#include "base/quoted.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <string.h>

enum {
    SHORTEST_TOKEN = 2,
    LONGEST_TOKEN = 32,
    MOST_CONSTANTS = 1024,
    SLOTS = 1 << 18,
    SMALL_NUMBER = 1 << 16, /* the engines try those near 0 by themselves */
};

typedef struct constant {
    char bytes[LONGEST_TOKEN];
    size_t length;
    uint64_t number; /* 0 if it is none */
} constant;

typedef struct constant_table {
    bool is_known[SLOTS];
    constant items[MOST_CONSTANTS];
    atomic_size_t count;
    size_t taken;
} constant_table;

static constant_table *table;

/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl*): the linker's names */
extern const char __executable_start[], edata[];

void constants_start(void) {
    table = shared_memory(sizeof *table);
}

/* NULL if the key is known, or there is no room. */
static constant *new_constant(uint64_t key) {
    bool *is_known = &table->is_known[draws_scramble(key) % SLOTS];
    if (*is_known) {
        return NULL;
    }
    *is_known = true;
    size_t position = table->count++;
    return position < MOST_CONSTANTS ? &table->items[position] : NULL;
}

void constants_add_number(uint64_t value, size_t width) {
    uint64_t largest = width < sizeof value ? UINT32_MAX : UINT64_MAX;
    bool is_large = value >= SMALL_NUMBER && value <= largest - SMALL_NUMBER;
    constant *added = is_large ? new_constant(value) : NULL;
    if (added) {
        added->number = value;
        added->length = value > UINT32_MAX ? sizeof(uint64_t) : sizeof(uint32_t);
        memcpy(added->bytes, &value, sizeof value);
    }
}

/* A constant lies in the program's own file. */
void constants_add_bytes(const char *bytes, size_t most, bool is_string) {
    if (bytes < __executable_start || bytes >= edata) {
        return;
    }
    size_t length = 0;
    while (length < most && length <= LONGEST_TOKEN && (bytes[length] || !is_string)) {
        length++;
    }
    bool fits = length >= SHORTEST_TOKEN && length <= LONGEST_TOKEN;
    constant *added = fits ? new_constant((uintptr_t)bytes) : NULL;
    if (added) {
        added->length = length;
        memcpy(added->bytes, bytes, length);
    }
}

/* No engine can trace a parsed number back to its digits, so a number is also given in decimal. */
void constants_take(spar_text *lines) {
    for (; table->taken < table->count && table->taken < MOST_CONSTANTS; table->taken++) {
        const constant *each = &table->items[table->taken];
        text_add_quoted(lines, each->bytes, each->length);
        text_add(lines, "\n");
        if (each->number > 0) {
            spar_printf(lines, "\"%" PRIu64 "\"\n", each->number);
        }
    }
}
