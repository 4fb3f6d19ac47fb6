#include "fuzz/target/observed.h"

#include "base/draws.h"
#include "base/heap.h"

#include <pthread.h>
#include <string.h>

/* Neither on the heap nor among the globals, both of which the search for leaks goes through. */
static char *buffer;
static size_t filled;
static observation dropped; /* of the bytes that have made room */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* Each step is a bijection, so outputs that differ in one word never share a digest. */
static uint64_t digest_buffer(uint64_t digest) {
    size_t at = 0;
    for (uint64_t word = 0; at + sizeof word <= filled; at += sizeof word) {
        memcpy(&word, buffer + at, sizeof word);
        digest = draws_scramble(digest ^ word) + GOLDEN_GAMMA;
    }
    uint64_t rest = 0;
    if (at < filled) {
        memcpy(&rest, buffer + at, filled - at);
    }
    return seed_for(digest ^ rest, filled);
}

void observed_clear(void) {
    buffer = buffer ? buffer : shared_memory(LONGEST_OUTPUT);
    filled = 0;
    dropped = (observation){0};
}

void observed_add(const void *bytes, size_t length) {
    for (const char *rest = bytes; buffer && length > 0;) {
        if (filled == LONGEST_OUTPUT) {
            dropped = observed_summary();
            filled = 0;
        }
        size_t piece = length < LONGEST_OUTPUT - filled ? length : LONGEST_OUTPUT - filled;
        memcpy(buffer + filled, rest, piece);
        filled += piece;
        rest += piece;
        length -= piece;
    }
}

void spar_observe_bytes(const void *bytes, size_t length);

void spar_observe_bytes(const void *bytes, size_t length) {
    pthread_mutex_lock(&lock);
    observed_add(bytes, length);
    pthread_mutex_unlock(&lock);
}

void observed_set_status(int status) {
    dropped.status = status;
    dropped.is_cut = filled == LONGEST_OUTPUT;
}

observation observed_summary(void) {
    return (observation){digest_buffer(dropped.digest), dropped.length + filled, dropped.status,
                         dropped.is_cut};
}

spar_text observed_bytes(void) {
    return (spar_text){buffer, filled};
}
