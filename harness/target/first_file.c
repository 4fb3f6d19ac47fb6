#include "target/first_file.h"

#include "base/files.h"
#include "base/pattern.h"
#include "base/words.h"
#include "target/inventory.h"

#include <string.h>

typedef struct draft {
    spar_text *text;
    inventory found;
    string_list keys; /* of every entry so far */
} draft;

/* In single quotes, where YAML has only the quote itself to escape, unless it is plainly a word. */
static void add_scalar(spar_text *text, const char *value) {
    bool is_plain = pattern_matches("^[-A-Za-z0-9_./][-A-Za-z0-9_./*+ ]*$", value) &&
                    !ends_with(value, " ") && !starts_with(value, "- ");
    text_add(text, is_plain ? "" : "'");
    for (const char *at = value; *at; at++) {
        spar_printf(text, "%s%c", *at == '\'' ? "'" : "", *at);
    }
    text_add(text, is_plain ? "" : "'");
}

static void add_field(spar_text *text, const char *key, const char *value) {
    if (value && value[0]) {
        spar_printf(text, "    %s: ", key);
        add_scalar(text, value);
        text_add(text, "\n");
    }
}

/* Named after the file, with a number if that name is taken. */
static void start_entry(draft *file, const char *path) {
    char *stem = stem_part(path);
    const char *name = stem + strspn(stem, "-");
    name = name[0] ? name : "entry";
    char *key = heap_copy(name);
    for (int number = 2; string_list_has(&file->keys, key); number++) {
        free(key);
        key = heap_format("%s%d", name, number);
    }
    text_add(file->text, "  ");
    add_scalar(file->text, key);
    text_add(file->text, ":\n");
    string_list_take(&file->keys, key);
    free(stem);
}

static void add_build(draft *file) {
    static const char *const systems[][2] = {
        {"CMakeLists.txt",
         "cmake -S . -B build -DCMAKE_BUILD_TYPE=Release && cmake --build build -j \"$(nproc)\""},
        {"meson.build", "meson setup build --buildtype=release && meson compile -C build"},
        {"configure", "./configure && make -j \"$(nproc)\""},
        {"Makefile", "make -j \"$(nproc)\""},
        {"makefile", "make -j \"$(nproc)\""},
        {"GNUmakefile", "make -j \"$(nproc)\""},
    };
    for (size_t i = 0; i < COUNT_OF(systems); i++) {
        if (string_list_has(&file->found.files, systems[i][0])) {
            spar_printf(file->text, "build: %s\n", systems[i][1]);
            return;
        }
    }
    text_add(file->text, "# build: make\n");
}

/* The first file that matches, of those whose path has `word` in it if any has; or NULL. */
static const char *find_file(const inventory *found, const char *pattern, const char *word) {
    const char *first = NULL;
    for (size_t i = 0; i < found->files.count; i++) {
        const char *path = found->files.items[i];
        if (pattern_matches(pattern, path)) {
            if (strstr(path, word)) {
                return path;
            }
            first = first ? first : path;
        }
    }
    return first;
}

static void add_benchmarks(draft *file) {
    static const char *const runners[][3] = {
        {"^benches/.*\\.rs$", "cargo", "cargo bench"},
        {"^go\\.mod$", "go", "go test -run=NONE -bench=. ./..."}};
    size_t before = file->keys.count;
    string_list executables = {0};
    text_add(file->text, "\nbenchmarks:\n");
    for (size_t i = 0; i < file->found.benchmarks.count; i++) {
        char *path = guess_executable(&file->found, file->found.benchmarks.items[i]);
        if (!string_list_has(&executables, path)) {
            start_entry(file, path);
            add_field(file->text, "google-benchmark", path);
        }
        string_list_take(&executables, path);
    }
    for (size_t i = 0; i < COUNT_OF(runners); i++) {
        if (find_file(&file->found, runners[i][0], "")) {
            start_entry(file, runners[i][1]);
            add_field(file->text, "run", runners[i][2]);
        }
    }
    if (file->keys.count == before) {
        text_add(file->text, "  # codec: {google-benchmark: build/codec_bench}\n"
                             "  # cli: {command: build/tool big.json}\n");
    }
    string_list_free(&executables);
}

/* A wildcard where it would take nothing but the library, so that the file outlives a new source.
 */
static char *library_pattern(const inventory *found, const char *source) {
    char *folder = folder_part(source);
    const char *extension = strrchr(source, '.');
    bool takes_more = strpbrk(folder, "*?[\\") != NULL;
    for (size_t i = 0; i < found->files.count; i++) {
        const char *path = found->files.items[i];
        takes_more |= starts_with(path, folder) && !strchr(path + strlen(folder), '/') &&
                      ends_with(path, extension) && !string_list_has(&found->library, path);
    }
    char *pattern = takes_more ? heap_copy(source) : heap_format("%s*%s", folder, extension);
    free(folder);
    return pattern;
}

static void add_include_flags(draft *file) {
    string_list flags = {0};
    if (is_folder("include")) {
        string_list_add(&flags, "-Iinclude");
    }
    for (size_t i = 0; i < file->found.library.count; i++) {
        const char *source = file->found.library.items[i];
        size_t top = strchr(source, '/') ? strcspn(source, "/") : 0;
        char *flag = top ? heap_format("-I%.*s", (int)top, source) : heap_copy("-I.");
        string_list_add_once(&flags, flag);
        free(flag);
    }
    char *line = flags.count ? shell_line((const char *const *)flags.items) : NULL;
    add_field(file->text, "flags", line);
    free(line);
    string_list_free(&flags);
}

static void add_sources(draft *file, const char *own) {
    string_list sources = {0};
    string_list_add(&sources, own);
    for (size_t i = 0; i < file->found.library.count; i++) {
        char *pattern = library_pattern(&file->found, file->found.library.items[i]);
        string_list_add_once(&sources, pattern);
        free(pattern);
    }
    start_entry(file, own);
    for (size_t i = 0; i < sources.count; i++) {
        text_add(file->text, i ? ", " : "    sources: [");
        add_scalar(file->text, sources.items[i]);
    }
    text_add(file->text, "]\n");
    add_include_flags(file);
    string_list_free(&sources);
}

static void add_harness(draft *file, const char *harness) {
    char *stem = stem_part(harness);
    const char *seed = find_file(&file->found, "(^|[/_-])(corpus|seeds|inputs)/", stem);
    char *seeds = seed ? folder_part(seed) : NULL;
    add_sources(file, harness);
    add_field(file->text, "seeds", seeds);
    add_field(file->text, "dictionary", find_file(&file->found, "\\.dict$", stem));
    free(seeds);
    free(stem);
}

/* A project's own script knows how to build its harnesses better than a guess does. */
static void add_fuzz(draft *file) {
    const inventory *found = &file->found;
    text_add(file->text, "\nfuzz:\n");
    for (size_t i = 0; i < found->fuzz_scripts.count; i++) {
        start_entry(file, found->fuzz_scripts.items[i]);
        add_field(file->text, "script", found->fuzz_scripts.items[i]);
    }
    for (size_t i = 0; found->fuzz_scripts.count == 0 && i < found->harnesses.count; i++) {
        add_harness(file, found->harnesses.items[i]);
    }
    if (found->fuzz_scripts.count + found->harnesses.count == 0) {
        text_add(file->text, "  # read: {sources: [fuzz/read.c, src/*.c], flags: -Iinclude}\n");
    }
}

bool first_file_write(spar_text *text, size_t *entries, failure *error) {
    draft file = {text};
    bool ok = inventory_take(&file.found, error);
    if (ok) {
        text_add(text, "# For spar. Paths and commands start from this folder.\n");
        add_build(&file);
        add_benchmarks(&file);
        text_add(text, file.found.kernel_tests.count ? "\nkernels:\n" : "");
        for (size_t i = 0; i < file.found.kernel_tests.count; i++) {
            add_sources(&file, file.found.kernel_tests.items[i]);
        }
        add_fuzz(&file);
    }
    *entries = file.keys.count;
    string_list_free(&file.keys);
    inventory_free(&file.found);
    return ok;
}
