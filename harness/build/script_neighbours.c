#include "build/script_neighbours.h"

#include "base/files.h"
#include "base/paths.h"
#include "build/tree_files.h"

#include <ctype.h>
#include <string.h>
#include <unistd.h>

static bool is_name_byte(char byte) {
    return isalnum((unsigned char)byte) || (byte && strchr("_-.", byte));
}

static bool names(const char *text, const char *name) {
    for (const char *at = text; (at = strstr(at, name)); at++) {
        if ((at == text || !is_name_byte(at[-1])) && !is_name_byte(at[strlen(name)])) {
            return true;
        }
    }
    return false;
}

/* Whether the project is that folder, or with `or_below` lies in it. */
static bool holds_project(const char *folder, bool or_below) {
    char *here = realpath(".", NULL);
    char *there = realpath(folder, NULL);
    bool holds =
        here && there && (or_below ? path_is_under(here, there) : strcmp(here, there) == 0);
    free(there);
    free(here);
    return holds;
}

static bool add_tree(const char *path, const char *name, const char *const *left_out,
                     string_list *paths, failure *error) {
    string_list below = {0};
    bool ok = tree_files(path, left_out, &below, error);
    string_list_add(paths, name);
    for (size_t i = 0; i < below.count; i++) {
        string_list_take(paths, heap_format("%s%s", name, below.items[i] + strlen(path)));
    }
    string_list_free(&below);
    return ok;
}

/* A script may lie in any folder, such as a home, so folders are not taken unasked. */
bool script_neighbours(const char *script, const char *folder, const char *const *left_out,
                       string_list *paths, failure *error) {
    if (holds_project(folder, false)) {
        return true;
    }
    char *dockerfile = path_from(folder, "Dockerfile");
    spar_text recipe = {0};
    bool ok = file_read(script, &recipe, error) &&
              (!is_file(dockerfile) || file_read(dockerfile, &recipe, error));
    string_list entries = names_in_folder(folder);
    for (size_t i = 0; ok && i < entries.count; i++) {
        const char *name = entries.items[i];
        char *path = path_from(folder, name);
        if (is_file(path) && access(path, R_OK) == 0) {
            string_list_add(paths, name);
        } else if (is_folder(path) && names(text_string(&recipe), name) &&
                   !holds_project(path, true)) {
            ok = add_tree(path, name, left_out, paths, error);
        }
        free(path);
    }
    string_list_free(&entries);
    text_free(&recipe);
    free(dockerfile);
    return ok;
}
