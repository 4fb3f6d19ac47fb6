#include "fuzz/target/edges.h"

#include "fuzz/target/foreign.h"

#include <string.h>

enum {
    MOST_MODULES = 4096 /* as in libFuzzer */
};

typedef struct module {
    uint8_t *counters;
    size_t count;
} module;

static module modules[MOST_MODULES];
static size_t module_count, total;

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl*): the compiler's name */
void __sanitizer_cov_8bit_counters_init(uint8_t *start, uint8_t *end);

/* A module's constructor calls it, before AFL++'s own makes a map of the size that it is told. */
void __sanitizer_cov_8bit_counters_init(uint8_t *start, uint8_t *end) {
    bool is_known = module_count > 0 && modules[module_count - 1].counters == start;
    if (start == end || is_known || module_count == MOST_MODULES) {
        return;
    }
    modules[module_count++] = (module){start, (size_t)(end - start)};
    total += (size_t)(end - start);
    libfuzzer_cov_8bit_counters_init(start, end);
    if (&__afl_final_loc) {
        __afl_final_loc += (uint32_t)(end - start);
    }
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl*) */

size_t edges_count(void) {
    return total;
}

void edges_clear(void) {
    for (const module *each = modules; each < modules + module_count; each++) {
        memset(each->counters, 0, each->count);
    }
}

void edges_forget(void) {
    edges_clear();
    if (module_count > 0) {
        modules->counters[0] = 1;
    }
}

void edges_copy(uint8_t *counts, size_t room) {
    for (size_t i = 0, at = 0; i < module_count && at < room; at += modules[i++].count) {
        size_t count = modules[i].count < room - at ? modules[i].count : room - at;
        memcpy(counts + at, modules[i].counters, count);
    }
}

void edges_restore(const uint8_t *counts, size_t room) {
    for (size_t i = 0, at = 0; i < module_count && at < room; at += modules[i++].count) {
        size_t count = modules[i].count < room - at ? modules[i].count : room - at;
        memcpy(modules[i].counters, counts + at, count);
    }
}

/* Few edges are taken, so the counters are skimmed a word at a time. */
void edges_each(void (*visit)(void *data, size_t edge, uint8_t count), void *data) {
    for (size_t i = 0, first = 0; i < module_count; first += modules[i++].count) {
        const uint8_t *counters = modules[i].counters;
        for (size_t at = 0; at < modules[i].count; at++) {
            uint64_t word = 1;
            if (at + sizeof word <= modules[i].count) {
                memcpy(&word, counters + at, sizeof word);
            }
            if (word == 0) {
                at += sizeof word - 1;
            } else if (counters[at]) {
                visit(data, first + at, counters[at]);
            }
        }
    }
}
