#include "project/inventory.h"

#include "base/files.h"
#include "base/pattern.h"
#include "judge/words.h"
#include "project/git.h"
#include "sources/source_kind.h"

#include <string.h>

#define FOREIGN_PATH                                                                               \
    "(^|/)(third[_-]?party|vendor|externa?l?|deps|_deps|subprojects|node_modules|CMakeFiles)/"
#define AUXILIARY_PATH                                                                             \
    "(^|[/_.-])(tests?|unittests?|examples?|bench|benchmarks?|fuzz|fuzzers?|fuzzing|docs?)([/"     \
    "_.-]|$)"
#define HAS_MAIN "(^|[[:space:]])main[[:space:]]*\\([^;]*\\{"
#define HAS_HARNESS "LLVMFuzzerTestOneInput[[:space:]]*\\([^;]*\\)[[:space:]]*\\{"
#define HAS_BENCHMARK "BENCHMARK[A-Z_]*[[:space:]]*\\("

char *folder_part(const char *path) {
    return heap_format("%.*s", (int)(path_name(path) - path), path);
}

char *stem_part(const char *path) {
    const char *name = path_name(path);
    return heap_format("%.*s", (int)strcspn(name, "."), name);
}

static bool list_files(string_list *files, failure *error) {
    spar_text listing = {0};
    string_list all = {0};
    bool in_git =
        git_run(NULL, GIT_WORDS("ls-files", "-z", "--cached", "--others", "--exclude-standard"),
                &listing, &(failure){0});
    for (size_t at = 0; in_git && at < listing.length; at += strlen(listing.data + at) + 1) {
        string_list_add(&all, listing.data + at);
    }
    bool ok = all.count > 0 || folder_find(".", "", &all, error);
    for (size_t i = 0; i < all.count; i++) {
        const char *path = all.items[i] + (starts_with(all.items[i], "./") ? strlen("./") : 0);
        if (is_file(path) && !pattern_matches(FOREIGN_PATH, path)) {
            string_list_add(files, path);
        }
    }
    string_list_sort(files);
    string_list_free(&all);
    text_free(&listing);
    return ok;
}

/* The list that a source belongs in; or NULL. */
static string_list *role_of(inventory *found, const char *path, const char *text) {
    if (strstr(text, "LLVMFuzzerTestOneInput") && pattern_matches(HAS_HARNESS, text)) {
        return &found->harnesses;
    }
    if (strstr(text, "benchmark/benchmark.h")) {
        return pattern_matches(HAS_BENCHMARK, text) ? &found->benchmarks : NULL;
    }
    if (strstr(text, "spar/kernel.h")) {
        return &found->kernel_tests;
    }
    bool is_program =
        strstr(text, "SPAR_MAIN") || (strstr(text, "main") && pattern_matches(HAS_MAIN, text));
    return is_program || pattern_matches(AUXILIARY_PATH, path) ? NULL : &found->library;
}

static void classify(inventory *found, const char *path) {
    bool is_source = file_kind_of(path) == FILE_C || file_kind_of(path) == FILE_CXX;
    spar_text text = {0};
    if ((is_source || ends_with(path, ".sh")) && file_read(path, &text, &(failure){0})) {
        bool builds_fuzzers = strstr(text_string(&text), "LIB_FUZZING_ENGINE") != NULL;
        string_list *role = is_source        ? role_of(found, path, text_string(&text))
                            : builds_fuzzers ? &found->fuzz_scripts
                                             : NULL;
        if (role) {
            string_list_add(role, path);
        }
    }
    text_free(&text);
}

bool inventory_take(inventory *found, failure *error) {
    bool ok = list_files(&found->files, error);
    for (size_t i = 0; ok && i < found->files.count; i++) {
        classify(found, found->files.items[i]);
    }
    return ok;
}

void inventory_free(inventory *found) {
    string_list_free(&found->files);
    string_list_free(&found->benchmarks);
    string_list_free(&found->kernel_tests);
    string_list_free(&found->harnesses);
    string_list_free(&found->fuzz_scripts);
    string_list_free(&found->library);
}

/* The first word within the nearest add_executable( or target_sources( before the source's name. */
static char *cmake_target(const char *text, const char *source_name) {
    static const char *const calls[] = {"add_executable(", "target_sources("};
    const char *mention = strstr(text, source_name);
    for (const char *at = mention; at && at >= text && (at == mention || *at != ')'); at--) {
        for (size_t i = 0; i < COUNT_OF(calls); i++) {
            if (starts_with(at, calls[i])) {
                const char *target = at + strlen(calls[i]);
                target += strspn(target, " \t\r\n\"");
                return *target == '$'
                           ? NULL
                           : heap_format("%.*s", (int)strcspn(target, " \t\r\n\")"), target);
            }
        }
        if (at == text) {
            break;
        }
    }
    return NULL;
}

/* The target of the first rule that has the source, or its object, on its line, and is neither. */
static char *make_target(const char *text, const char *source) {
    char *stem = stem_part(source);
    char *object = heap_format("%s.o", stem);
    char *target = NULL;
    for (const char *at = text; *at && !target; at += *at == '\n') {
        char *line = heap_format("%.*s", (int)strcspn(at, "\n"), at);
        size_t length = strcspn(line, ": \t=$%#");
        const char *needs = line + length + strspn(line + length, " ");
        bool is_rule = length > 0 && needs[0] == ':' && needs[1] != '=' &&
                       (strstr(needs, path_name(source)) || strstr(needs, object));
        at += strlen(line);
        line[length] = '\0';
        target = is_rule && !ends_with(line, ".o") ? heap_copy(line) : NULL;
        free(line);
    }
    free(object);
    free(stem);
    return target;
}

static char *executable_by(const char *build_file, const char *source) {
    bool is_cmake = strcmp(path_name(build_file), "CMakeLists.txt") == 0;
    spar_text text = {0};
    char *target = NULL;
    if ((is_cmake || strcasecmp(path_name(build_file), "Makefile") == 0) &&
        file_read(build_file, &text, &(failure){0})) {
        target = is_cmake ? cmake_target(text_string(&text), path_name(source))
                          : make_target(text_string(&text), source);
    }
    char *folder = folder_part(build_file);
    char *path = target ? heap_format("%s%s%s", is_cmake ? "build/" : "", folder, target) : NULL;
    free(folder);
    free(target);
    text_free(&text);
    return path;
}

char *guess_executable(const inventory *found, const char *source) {
    char *path = NULL;
    for (size_t i = 0; !path && i < found->files.count; i++) {
        path = executable_by(found->files.items[i], source);
    }
    char *stem = stem_part(source);
    path = path ? path : heap_format("build/%s", stem);
    free(stem);
    return path;
}
