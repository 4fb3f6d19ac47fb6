/* What afl-cmin does, which refuses folders under /tmp. */
#include "fuzz/driver/corpus.h"

#include "base/files.h"
#include "base/interrupt.h"
#include "base/machine.h"
#include "fuzz/driver/afl.h"
#include "process/process.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

/* A feature is a number that stands for an edge, and roughly how often it was taken. */
enum {
    MOST_FEATURES = 1 << 27
};

static const double STARTING_SECONDS = 5;
static const double POLL_SECONDS = 0.02;

typedef struct candidate {
    const char *map;
    char *path;
    off_t length;
} candidate;

static int shortest_first(const void *a, const void *b) {
    const candidate *left = a;
    const candidate *right = b;
    return left->length != right->length ? (left->length > right->length ? 1 : -1)
                                         : strcmp(left->path, right->path);
}

/* Each map is named after its input. */
static candidate *by_length(const corpus *inputs, const string_list *maps) {
    candidate *candidates = heap_zeroed(maps->count, sizeof *candidates);
    for (size_t i = 0; i < maps->count; i++) {
        char *path = heap_format("%s%s", inputs->folder, strrchr(maps->items[i], '/'));
        struct stat status;
        candidates[i] =
            (candidate){maps->items[i], path, stat(path, &status) == 0 ? status.st_size : 0};
    }
    qsort(candidates, maps->count, sizeof *candidates, shortest_first);
    return candidates;
}

/* Marks the features in a map, one number to a line; true if any of them was new. */
static bool cover(uint8_t *covered, const char *map) {
    bool any_new = false;
    for (char *end = NULL;; map = end) {
        uint64_t feature = strtoull(map, &end, 10) % MOST_FEATURES;
        if (end == map) {
            return any_new;
        }
        uint8_t bit = (uint8_t)(1 << feature % 8);
        any_new |= !(covered[feature / 8] & bit);
        covered[feature / 8] |= bit;
    }
}

/* However short the budget and busy the machine, some input gets run. */
static bool await_maps(process *started, const char *maps, double deadline, string_list *written,
                       failure *error) {
    process_wait(started, deadline - clock_seconds());
    while (folder_find(maps, "", written, error)) {
        if (written->count > 0 || !started->running || interrupted() ||
            clock_seconds() > deadline + STARTING_SECONDS) {
            return true;
        }
        process_wait(started, POLL_SECONDS);
    }
    return false;
}

/* With -Z, an input that crashes, hangs or is rejected gets an empty map. So may every input that
 * is left when afl-showmap is stopped, which is why the maps are listed first. */
static bool write_maps(const corpus *inputs, const string_list *settings, char *maps,
                       string_list *written, failure *error) {
    spar_text log = {0};
    process_spec spec = {.argv = (char *[]){"afl-showmap", "-Z", "-t", AFL_TIMEOUT_MS, "-i",
                                            inputs->folder, "-o", maps, "--",
                                            inputs->target->entry->program, NULL},
                         .environment = settings->items,
                         .output = &log,
                         .errors = &log};
    process started;
    bool ok = process_start(&started, &spec, error);
    if (ok) {
        ok = await_maps(&started, maps, inputs->deadline, written, error);
        process_stop(&started, 1);
    }
    text_free(&log);
    return ok;
}

static bool keep_or_drop(const char *path, const spar_text *map, const corpus *suspects,
                         uint8_t *covered, failure *error) {
    if (cover(covered, text_string(map))) {
        return true;
    }
    return (map->length > 0 || corpus_add_file(suspects, path, error)) &&
           (remove(path) == 0 || FAIL_ERRNO(error, STATUS_ENVIRONMENT, "cannot remove %s", path));
}

static bool choose(const corpus *inputs, const string_list *maps, const corpus *suspects,
                   failure *error) {
    candidate *candidates = by_length(inputs, maps);
    uint8_t *covered = heap_zeroed(MOST_FEATURES / 8, 1);
    bool ok = true;
    for (size_t i = 0; i < maps->count; i++) {
        spar_text map = {0};
        ok = ok && file_read(candidates[i].map, &map, error) &&
             keep_or_drop(candidates[i].path, &map, suspects, covered, error);
        text_free(&map);
        free(candidates[i].path);
    }
    free(covered);
    free(candidates);
    return ok;
}

bool corpus_cull(const corpus *inputs, const corpus *suspects, int counters, failure *error) {
    char *folder = folder_make_temporary(error);
    if (!folder) {
        return false;
    }
    string_list maps = {0};
    string_list settings = afl_environment(inputs->target, suspects->folder, counters);
    bool ok = write_maps(inputs, &settings, folder, &maps, error) &&
              choose(inputs, &maps, suspects, error);
    string_list_free(&settings);
    string_list_free(&maps);
    folder_remove(folder);
    free(folder);
    return ok;
}
