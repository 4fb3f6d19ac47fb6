#include "fuzz/target/suspects.h"

#include "base/draws.h"
#include "base/files.h"
#include "fuzz/target/foreign.h"
#include "fuzz/target/settings.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

enum {
    PLACES = 1 << 20,
    MOST_EDGES = 1 << 23, /* AFL++'s own largest map. Only the pages in use take memory. */
};

typedef struct first_failures {
    bool places[PLACES], edges[MOST_EDGES];
    uint64_t written;
} first_failures;

static first_failures *seen;

void suspects_start(void) {
    seen = shared_memory(sizeof *seen);
}

static bool mark(bool *slot) {
    bool is_new = !*slot;
    *slot = true;
    return is_new;
}

bool suspects_place_is_new(uint64_t place) {
    return mark(&seen->places[draws_scramble(place) % PLACES]);
}

/* Few edges are taken, so the map is skimmed a word at a time. AFL++ pads it to whole words. */
bool suspects_path_is_new(void) {
    size_t edges = __afl_map_size < MOST_EDGES ? __afl_map_size : MOST_EDGES;
    bool is_new = false;
    for (size_t at = 0; at < edges; at += sizeof(uint64_t)) {
        uint64_t word;
        memcpy(&word, __afl_area_ptr + at, sizeof word);
        for (size_t edge = at; word && edge < at + sizeof word; edge++) {
            is_new |= __afl_area_ptr[edge] && mark(&seen->edges[edge]);
        }
    }
    return is_new;
}

/* If it cannot be written, it becomes a crash, which AFL++ saves. */
void suspects_add(const uint8_t *bytes, size_t length) {
    char *path =
        heap_format("%s/%ld-%" PRIu64, settings()->suspects, (long)getpid(), seen->written++);
    if (!file_replace(path, bytes, length, &(failure){0})) {
        abort();
    }
    free(path);
}
