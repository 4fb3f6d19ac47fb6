/* What afl-cmin does, which refuses folders under /tmp. */
#include "corpus.h"

#include "afl.h"
#include "files.h"
#include "machine.h"
#include "process.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

/* A feature is a number that stands for an edge, and roughly how often it was taken. */
enum {
    MOST_FEATURES = 1 << 27
};

typedef struct candidate {
    const char *path;
    off_t length;
} candidate;

static int shortest_first(const void *a, const void *b) {
    const candidate *left = a;
    const candidate *right = b;
    return left->length != right->length ? (left->length > right->length ? 1 : -1)
                                         : strcmp(left->path, right->path);
}

static candidate *by_length(const string_list *paths) {
    candidate *candidates = heap_zeroed(paths->count, sizeof *candidates);
    for (size_t i = 0; i < paths->count; i++) {
        struct stat status;
        candidates[i].path = paths->items[i];
        candidates[i].length = stat(paths->items[i], &status) == 0 ? status.st_size : 0;
    }
    qsort(candidates, paths->count, sizeof *candidates, shortest_first);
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

/* With -Z, an input that crashes or hangs gets an empty map. */
static bool write_maps(const corpus *inputs, char *maps, failure *error) {
    string_list settings = afl_environment(inputs->target);
    spar_text log = {0};
    process_spec spec = {.argv = (char *[]){"afl-showmap", "-Z", "-t", AFL_TIMEOUT_MS, "-i",
                                            inputs->folder, "-o", maps, "--",
                                            inputs->target->binary, NULL},
                         .environment = settings.items,
                         .output = &log,
                         .errors = &log};
    process child;
    bool ok = process_start(&child, &spec, error);
    if (ok) {
        process_wait(&child, inputs->deadline - clock_seconds());
        process_stop(&child, 1);
    }
    text_free(&log);
    string_list_free(&settings);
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

static bool choose(const string_list *paths, const char *maps, const corpus *suspects,
                   uint64_t *executions, failure *error) {
    candidate *candidates = by_length(paths);
    uint8_t *covered = heap_zeroed(MOST_FEATURES / 8, 1);
    bool ok = true;
    for (size_t i = 0; ok && i < paths->count; i++) {
        char *map_path = heap_format("%s%s", maps, strrchr(candidates[i].path, '/'));
        spar_text map = {0};
        if (is_file(map_path)) {
            ++*executions;
            ok = file_read(map_path, &map, error) &&
                 keep_or_drop(candidates[i].path, &map, suspects, covered, error);
        }
        text_free(&map);
        free(map_path);
    }
    free(covered);
    free(candidates);
    return ok;
}

bool corpus_cull(const corpus *inputs, const corpus *suspects, uint64_t *executions,
                 failure *error) {
    char *maps = folder_make_temporary(error);
    if (!maps) {
        return false;
    }
    string_list paths = {0};
    bool ok = corpus_list(inputs, &paths, error) && write_maps(inputs, maps, error) &&
              choose(&paths, maps, suspects, executions, error);
    string_list_free(&paths);
    folder_remove(maps);
    free(maps);
    return ok;
}
