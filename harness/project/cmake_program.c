#include "project/cmake_program.h"

#include "base/files.h"
#include "base/machine.h"
#include "judge/words.h"
#include "project/paths.h"

#include <string.h>

#define CACHE_NAME "CMakeCache.txt"
#define CLONE_BUILD "spar-build" /* not "build", which may be one of the project's own files */

/* The nearest folder above the executable that CMake has configured; or NULL. */
static char *find_build_folder(const char *executable) {
    char *folder = heap_copy(executable);
    for (char *slash = NULL; (slash = strrchr(folder, '/'));) {
        *slash = '\0';
        if (path_exists(folder, CACHE_NAME)) {
            return folder;
        }
    }
    free(folder);
    return NULL;
}

/* An entry of the cache is a line of NAME:TYPE=VALUE. */
static char *internal_value(const char *cache, const char *name) {
    char *start = heap_format("\n%s:INTERNAL=", name);
    const char *found = strstr(cache, start);
    const char *value = found ? found + strlen(start) : NULL;
    free(start);
    return value ? heap_format("%.*s", (int)strcspn(value, "\n"), value) : NULL;
}

static bool is_under(const char *path, const char *folder) {
    return starts_with(path, folder) && strchr("/", path[strlen(folder)]);
}

/* What CMake derives by itself is left for it to derive again, as is any path into the build. */
static bool is_setting(const char *line, const char *build) {
    const char *type = strchr(line, ':');
    const char *value = type ? strchr(type, '=') : NULL;
    return value && !strchr("#/\"", line[0]) && !starts_with(type, ":INTERNAL=") &&
           !starts_with(type, ":STATIC=") && !is_under(value + 1, build);
}

static void add_settings(spar_text *command, const char *cache, const char *build) {
    string_list lines = {0};
    split_into_lines(cache, &lines);
    for (size_t i = 0; i < lines.count; i++) {
        if (is_setting(lines.items[i], build)) {
            text_add_shell_words(command, (const char *const[]){"-D", lines.items[i], NULL});
        }
    }
    string_list_free(&lines);
}

/* A target is nearly always named as its file is. Otherwise everything is built. */
static void add_build(spar_text *command, const char *folder, const char *target) {
    char *start = shell_line((const char *const[]){"cmake", "--build", folder, NULL});
    spar_printf(command, "{ %s --parallel %d --target ", start, machine_cpus());
    text_add_shell_word(command, target);
    spar_printf(command, " || %s --parallel %d; }", start, machine_cpus());
    free(start);
}

static void describe(cmake_program *found, const char *executable, const char *build,
                     const char *cache) {
    spar_text command = {0};
    add_build(&command, build, path_name(executable));
    found->rebuild = text_release(&command);

    char *generator = internal_value(cache, "CMAKE_GENERATOR");
    text_add(&command, "cmake -S . -B " CLONE_BUILD);
    text_add_shell_words(&command, (const char *const[]){generator ? "-G" : NULL, generator, NULL});
    add_settings(&command, cache, build);
    text_add(&command, " && ");
    add_build(&command, CLONE_BUILD, path_name(executable));
    found->build_anew = text_release(&command);
    found->path_in_clone = heap_format(CLONE_BUILD "%s", executable + strlen(build));
    free(generator);
}

bool cmake_program_find(cmake_program *found, const char *executable, failure *error) {
    char *build = find_build_folder(executable);
    if (!build) {
        return FAIL(error, STATUS_USAGE,
                    "cannot tell how to build another revision: there is no spar.yaml here, and "
                    "this program does not lie in a CMake build folder");
    }
    char *path = path_from(build, CACHE_NAME);
    spar_text cache = {0};
    bool ok = file_read(path, &cache, error);
    found->sources = internal_value(text_string(&cache), "CMAKE_HOME_DIRECTORY");
    ok = ok && (found->sources || FAIL(error, STATUS_USAGE, "%s names no source folder", path));
    if (ok) {
        describe(found, executable, build, text_string(&cache));
    }
    text_free(&cache);
    free(path);
    free(build);
    return ok;
}

void cmake_program_free(cmake_program *found) {
    free(found->sources);
    free(found->rebuild);
    free(found->build_anew);
    free(found->path_in_clone);
    *found = (cmake_program){0};
}
