#include "target/inventory.h"

#include "base/files.h"
#include "base/pattern.h"
#include "base/words.h"
#include "build/git.h"
#include "build/source_kind.h"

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

/* The first argument of the CMake call that names the source, if that makes or extends a target. */
static char *cmake_target(const char *text, const char *source_name) {
    const char *mention = strstr(text, source_name);
    const char *opening = mention ? memrchr(text, '(', (size_t)(mention - text)) : NULL;
    if (!opening) {
        return NULL;
    }
    char *before = heap_format("%.*s", (int)(opening - text), text);
    bool names_target = ends_with(before, "add_executable") || ends_with(before, "target_sources");
    free(before);
    const char *target = opening + 1 + strspn(opening + 1, " \t\r\n\"");
    int length = (int)strcspn(target, " \t\r\n\")");
    return names_target && target[0] != '$' ? heap_format("%.*s", length, target) : NULL;
}

/* The target of a line that is a Makefile's rule, and needs the source or its object; or NULL. */
static char *rule_target(const char *line, const char *source, const char *object) {
    size_t length = strcspn(line, ": \t=$%#");
    const char *needs = line + length + strspn(line + length, " ");
    bool is_rule = length > 0 && needs[0] == ':' && needs[1] != '=';
    bool makes_object = length > strlen(".o") && starts_with(line + length - strlen(".o"), ".o");
    bool is_wanted = is_rule && !makes_object && (strstr(needs, source) || strstr(needs, object));
    return is_wanted ? heap_format("%.*s", (int)length, line) : NULL;
}

static char *make_target(const char *text, const char *source) {
    char *stem = stem_part(source);
    char *object = heap_format("%s.o", stem);
    string_list lines = {0};
    split_into_lines(text, &lines);
    char *target = NULL;
    for (size_t i = 0; !target && i < lines.count; i++) {
        target = rule_target(lines.items[i], path_name(source), object);
    }
    string_list_free(&lines);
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
