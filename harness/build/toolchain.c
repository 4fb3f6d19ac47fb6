#include "build/toolchain.h"

#include "base/files.h"
#include "process/locate.h"

#include <stdlib.h>
#include <string.h>

static char *resolve(const char *manifest, const char *path) {
    int folder = path[0] == '/' ? 0 : (int)(strrchr(manifest, '/') + 1 - manifest);
    char *joined = heap_format("%.*s%s", folder, manifest, path);
    char *real = realpath(joined, NULL);
    free(joined);
    return real;
}

static void read_line(toolchain *tools, const char *manifest, char *line) {
    const char *key = strsep(&line, "=");
    char **path = strcmp(key, "include") == 0           ? &tools->include
                  : strcmp(key, "library") == 0         ? &tools->library
                  : strcmp(key, "runtime") == 0         ? &tools->runtime
                  : strcmp(key, "harness_runtime") == 0 ? &tools->harness_runtime
                                                        : NULL;
    if (line && path) {
        free(*path);
        *path = resolve(manifest, line);
    } else if (line && strcmp(key, "link") == 0) {
        string_list_add(&tools->link_flags, line);
    } else if (line && strcmp(key, "runtime_file") == 0 && tools->runtime) {
        string_list_take(&tools->runtime_files, heap_format("%s/%s", tools->runtime, line));
    }
}

bool toolchain_load(toolchain *tools, failure *error) {
    *tools = (toolchain){0};
    char *manifest = locate_data("toolchain");
    if (!manifest) {
        return FAIL(
            error, STATUS_USAGE,
            "only spar itself builds sources, and this program has no share/spar/toolchain");
    }
    spar_text text = {0};
    bool ok = file_read(manifest, &text, error);
    for (char *rest = text.data, *line; ok && (line = strsep(&rest, "\n"));) {
        read_line(tools, manifest, line);
    }
    ok = ok && ((tools->include && tools->library && tools->runtime && tools->harness_runtime) ||
                FAIL(error, STATUS_ENVIRONMENT,
                     "%s names files that are missing; build or install spar again", manifest));
    text_free(&text);
    free(manifest);
    return ok;
}

void toolchain_free(toolchain *tools) {
    free(tools->include);
    free(tools->library);
    free(tools->runtime);
    free(tools->harness_runtime);
    string_list_free(&tools->link_flags);
    string_list_free(&tools->runtime_files);
}
