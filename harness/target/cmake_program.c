#include "target/cmake_program.h"

#include "base/files.h"
#include "base/machine.h"
#include "base/paths.h"
#include "base/words.h"
#include "process/process.h"

#include <math.h>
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

/* What CMake derives by itself is left for it to derive again, as is any path into the build. */
static bool is_setting(const char *line, const char *build) {
    const char *type = strchr(line, ':');
    const char *value = type ? strchr(type, '=') : NULL;
    return value && !strchr("#/\"", line[0]) && !starts_with(type, ":INTERNAL=") &&
           !starts_with(type, ":STATIC=") && !path_is_under(value + 1, build);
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
static void add_build(spar_text *command, const char *folder, const char *name) {
    char *start = shell_line((const char *const[]){"cmake", "--build", folder, NULL});
    spar_printf(command, "{ %s --parallel %d --target ", start, machine_cpus());
    text_add_shell_word(command, name);
    spar_printf(command, " || %s --parallel %d; }", start, machine_cpus());
    free(start);
}

static void describe(project *made, const char *sources, const char *executable, const char *build,
                     const char *cache) {
    spar_text command = {0};
    char *generator = internal_value(cache, "CMAKE_GENERATOR");
    text_add(&command, "cmake -S . -B " CLONE_BUILD);
    text_add_shell_words(&command, (const char *const[]){generator ? "-G" : NULL, generator, NULL});
    add_settings(&command, cache, build);
    text_add(&command, " && ");
    add_build(&command, CLONE_BUILD, path_name(executable));
    project_of_one(made, sources, TARGET_PROGRAM)->program =
        heap_format(CLONE_BUILD "%s", executable + strlen(build));
    made->build = text_release(&command);
    free(generator);
}

bool project_of_cmake_program(project *made, const char *executable, failure *error) {
    char *build = find_build_folder(executable);
    if (!build) {
        return FAIL(error, STATUS_USAGE,
                    "cannot tell how to build another revision: there is no spar.yaml here, and "
                    "this program does not lie in a CMake build folder");
    }
    char *path = path_from(build, CACHE_NAME);
    spar_text cache = {0};
    bool ok = file_read(path, &cache, error);
    char *sources = internal_value(text_string(&cache), "CMAKE_HOME_DIRECTORY");
    ok = ok && (sources || FAIL(error, STATUS_USAGE, "%s names no source folder", path));
    if (ok) {
        describe(made, sources, executable, build, text_string(&cache));
    }
    free(sources);
    text_free(&cache);
    free(path);
    free(build);
    return ok;
}

/* hyperfine 1 exports the label of -n in place of the command, and a label must not be run. */
static bool is_label(const char *benchmark) {
    size_t length = strcspn(benchmark, " ");
    char *word = heap_format("%.*s", (int)length, benchmark);
    bool is_name =
        strspn(word, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.:+-") ==
        length;
    int code = 0;
    spar_text path = {0};
    process_spec spec = {(char *[]){"sh", "-c", "command -v \"$0\"", word, NULL}, .output = &path};
    bool is_unknown = is_name && process_run(&spec, INFINITY, &code, &(failure){0}) && code != 0;
    text_free(&path);
    free(word);
    return is_unknown;
}

bool project_of_imported(project *made, const char *program, const char *benchmark,
                         failure *error) {
    const char *build = getenv("SPAR_BUILD_COMMAND");
    const char *command = getenv("SPAR_COMMAND");
    bool is_command = strcmp(program, "hyperfine") == 0;
    char *top = git_answer(NULL, GIT_WORDS("rev-parse", "--show-toplevel"));
    target *only = project_of_one(made, top, is_command ? TARGET_COMMAND : TARGET_PROGRAM);
    free(top);
    made->build =
        heap_copy(build && build[0] ? build
                                    : "cmake -S . -B build -DCMAKE_BUILD_TYPE=Release "
                                      "-DSPAR_TESTS=OFF && cmake --build build --parallel ||"
                                      " { echo 'error: CMake does not build it, so export "
                                      "SPAR_BUILD_COMMAND' >&2; exit 1; }");
    if (!is_command) {
        only->program = heap_copy(program);
        return true;
    }
    heap_replace(&only->name, benchmark);
    only->command.text = heap_copy(command && command[0] ? command : benchmark);
    return (command && command[0]) || !is_label(benchmark) ||
           FAIL(error, STATUS_USAGE,
                "'%s' is a label; export SPAR_COMMAND with the command that it stands for",
                benchmark);
}
