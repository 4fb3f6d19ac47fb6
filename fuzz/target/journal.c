#include "fuzz/target/journal.h"

#include "base/heap.h"
#include "fuzz/target/protocol.h"

#include <string.h>

enum {
    /* Twice the longest input, and little enough to leave the processor's cache to the target. */
    JOURNAL_BYTES = 2 * (LONGEST_FUZZ_INPUT + sizeof(size_t))
};

typedef struct journal {
    size_t length, last;
    char entries[JOURNAL_BYTES];
} journal;

static journal *kept;

void journal_start(void) {
    kept = shared_memory(sizeof *kept);
}

void journal_clear(void) {
    kept->length = kept->last = 0;
}

static size_t length_at(size_t at) {
    size_t length = 0;
    memcpy(&length, kept->entries + at, sizeof length);
    return length;
}

static void drop_older_half(void) {
    size_t first = 0;
    while (kept->length - first > JOURNAL_BYTES / 2) {
        first += sizeof(size_t) + length_at(first);
    }
    kept->length -= first;
    memmove(kept->entries, kept->entries + first, kept->length);
}

void journal_add(const uint8_t *bytes, size_t length) {
    length = length < LONGEST_FUZZ_INPUT ? length : LONGEST_FUZZ_INPUT;
    if (kept->length + sizeof length + length > JOURNAL_BYTES) {
        drop_older_half();
    }
    kept->last = kept->length;
    memcpy(kept->entries + kept->last, &length, sizeof length);
    memcpy(kept->entries + kept->last + sizeof length, bytes, length);
    kept->length += sizeof length + length;
}

void journal_drop_last(void) {
    kept->length = kept->last;
}

spar_text journal_last(void) {
    return (spar_text){kept->entries + kept->last + sizeof(size_t), length_at(kept->last)};
}

spar_text journal_whole(void) {
    return (spar_text){kept->entries, kept->length};
}
