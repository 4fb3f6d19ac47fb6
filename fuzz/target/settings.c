#include "fuzz/target/settings.h"

#include <stdlib.h>
#include <sys/mman.h>

static const char *text_of(const char *variable) {
    const char *text = getenv(variable);
    return text && text[0] ? text : NULL;
}

static uint64_t number_of(const char *variable, uint64_t fallback) {
    return text_of(variable) ? strtoull(text_of(variable), NULL, 10) : fallback;
}

static fuzz_counters *map_counters(void) {
    static fuzz_counters unread;
    void *shared = text_of(COUNTERS_VARIABLE)
                       ? mmap(NULL, sizeof unread, PROT_READ | PROT_WRITE, MAP_SHARED,
                              (int)number_of(COUNTERS_VARIABLE, 0), 0)
                       : MAP_FAILED;
    return shared == MAP_FAILED ? &unread : shared;
}

const target_settings *settings(void) {
    static target_settings read;
    if (!read.counters) {
        read = (target_settings){.memory = number_of(MEMORY_VARIABLE, DEFAULT_FUZZ_MEMORY),
                                 .longest = number_of(LONGEST_VARIABLE, LONGEST_FUZZ_INPUT),
                                 .looks_for_leaks = text_of(LEAKS_VARIABLE) != NULL,
                                 .serves_trials = text_of(TRIALS_VARIABLE) != NULL,
                                 .patience_ms = number_of(PATIENCE_VARIABLE, UINT64_MAX),
                                 .seed = number_of(SEED_VARIABLE, 0),
                                 .corpus_size = number_of(CORPUS_SIZE_VARIABLE, 0),
                                 .suspects = text_of(SUSPECTS_VARIABLE),
                                 .counters = map_counters()};
    }
    return &read;
}
