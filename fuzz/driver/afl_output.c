#include "fuzz/driver/afl_output.h"

#include "base/files.h"

#include <dirent.h>
#include <string.h>

enum {
    NEVER_TAKEN = 0xFF /* in fuzz_bitmap */
};

/* The path of `name` in each instance's folder, where it exists. */
static string_list instance_paths(const char *folder, const char *name) {
    string_list paths = {0};
    DIR *listing = opendir(folder);
    if (!listing) {
        return paths;
    }
    for (const struct dirent *entry; (entry = readdir(listing));) {
        char *path = heap_format("%s/%s/%s", folder, entry->d_name, name);
        if (entry->d_name[0] != '.' && (is_file(path) || is_folder(path))) {
            string_list_add(&paths, path);
        }
        free(path);
    }
    closedir(listing);
    return paths;
}

bool afl_list(const char *folder, const char *kind, string_list *paths, failure *error) {
    string_list folders = instance_paths(folder, kind);
    bool ok = true;
    for (size_t i = 0; ok && i < folders.count; i++) {
        ok = folder_find(folders.items[i], "", paths, error);
    }
    string_list_free(&folders);
    return ok;
}

uint64_t afl_statistic(const char *stats, const char *key) {
    size_t length = strlen(key);
    for (const char *line = stats; *line; line += strcspn(line, "\n"), line += *line == '\n') {
        if (strncmp(line, key, length) == 0 && line[length] == ' ') {
            return strtoull(line + length + strspn(line + length, " :"), NULL, 10);
        }
    }
    return 0;
}

static void add_statistics(const spar_text *stats, afl_figures *figures) {
    uint64_t total = afl_statistic(text_string(stats), "total_edges");
    figures->total_edges = total > figures->total_edges ? total : figures->total_edges;
}

static void add_bitmap(const spar_text *bitmap, afl_figures *figures) {
    spar_text *reached = &figures->reached;
    for (size_t i = 0; i < bitmap->length; i++) {
        if (i == reached->length) {
            *text_extend(reached, 1) = 0;
        }
        if ((uint8_t)bitmap->data[i] != NEVER_TAKEN) {
            reached->data[i] = 1;
        }
    }
}

/* An instance that was stopped before it had begun has no such file, and adds nothing. */
static void add_each(const char *folder, const char *name,
                     void (*add)(const spar_text *, afl_figures *), afl_figures *figures) {
    string_list paths = instance_paths(folder, name);
    for (size_t i = 0; i < paths.count; i++) {
        spar_text text = {0};
        failure ignored;
        if (file_read(paths.items[i], &text, &ignored)) {
            add(&text, figures);
        }
        text_free(&text);
    }
    string_list_free(&paths);
}

void afl_add_figures(const char *folder, afl_figures *figures) {
    add_each(folder, "fuzzer_stats", add_statistics, figures);
    add_each(folder, "fuzz_bitmap", add_bitmap, figures);
}

uint64_t afl_edges(const afl_figures *figures) {
    uint64_t edges = 0;
    for (size_t i = 0; i < figures->reached.length; i++) {
        edges += figures->reached.data[i] != 0;
    }
    return edges;
}

/* A queued input's name says where it came from, and ends in "+cov" if it took a new edge. */
double afl_last_new_edge(const char *folder) {
    string_list paths = {0};
    afl_list(folder, "queue", &paths, &(failure){0});
    double last = 0;
    for (size_t i = 0; i < paths.count; i++) {
        const char *name = basename(paths.items[i]);
        double time =
            ends_with(name, "+cov") && !strstr(name, "sync:") ? file_time(paths.items[i]) : 0;
        last = time > last ? time : last;
    }
    string_list_free(&paths);
    return last;
}
