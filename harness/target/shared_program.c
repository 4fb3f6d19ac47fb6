#include "target/shared_program.h"

#include "base/files.h"
#include "base/paths.h"
#include "base/words.h"
#include "process/locate.h"
#include "process/process.h"

#include <string.h>
#include <unistd.h>
#include <wordexp.h>

#define LISTING_SECONDS 30.0

/* As in $HOME/bin/tool. Nothing is run. */
static char *expanded(const char *word) {
    wordexp_t found;
    if (!strpbrk(word, "$~") || strpbrk(word, "(*?[") || wordexp(word, &found, WRDE_NOCMD) != 0) {
        return heap_copy(word);
    }
    char *first = heap_copy(found.we_wordc > 0 ? found.we_wordv[0] : word);
    wordfree(&found);
    return first;
}

/* Adds the real paths of the files that the words of a text name. */
static void add_named_files(string_list *files, const char *folder, const char *text) {
    string_list words = {0};
    split_command(text, strlen(text), &words);
    for (char **word = words.items; word && *word; word++) {
        char *name = expanded(*word);
        char *path = strchr(name, '/') || path_exists(folder, name) ? path_from(folder, name)
                                                                    : locate_program(name);
        char *real = path && is_file(path) ? realpath(path, NULL) : NULL;
        if (real) {
            string_list_add_once(files, real);
        }
        free(real);
        free(path);
        free(name);
    }
    string_list_free(&words);
}

/* A script names what it runs, and ldd what a program loads. */
static void add_files_behind(string_list *files, const char *folder, char *path) {
    spar_text text = {0};
    bool is_read = file_read_up_to(path, LARGEST_SETTINGS_FILE, &text, &(failure){0});
    bool is_script = is_read && (starts_with(text_string(&text), "#!") || ends_with(path, ".sh"));
    if (!is_script) {
        text_truncate(&text, 0);
    }
    if (!is_script && access(path, X_OK) == 0) {
        process_spec spec = {(char *[]){"ldd", path, NULL}, .folder = folder, .output = &text,
                             .errors = &text};
        process_run(&spec, LISTING_SECONDS, &(int){0}, &(failure){0});
    }
    add_named_files(files, folder, text_string(&text));
    text_free(&text);
}

/* It was written by this build, or is the user's own copy of a file that the revision has too. */
static bool is_shared(const char *path, const char *top, const repository *users, double started) {
    bool is_code = access(path, X_OK) == 0 || strstr(path_name(path), ".so");
    return is_code && !path_is_under(path, top) &&
           (file_change_time(path) >= started ||
            (path_is_under(path, users->top) && path_exists(top, path + strlen(users->top) + 1)));
}

char *find_shared_program(const target *suite, const char *top, const repository *users,
                          double started) {
    string_list files = {0};
    add_named_files(&files, suite->folder, suite->command.text ? suite->command.text : "");
    char *real_top = heap_checked(realpath(top, NULL));
    char *shared = NULL;
    for (size_t i = 0; !shared && i < files.count; i++) {
        if (is_shared(files.items[i], real_top, users, started)) {
            shared = heap_copy(files.items[i]);
        } else if (path_is_under(files.items[i], real_top)) {
            add_files_behind(&files, suite->folder, files.items[i]);
        }
    }
    free(real_top);
    string_list_free(&files);
    return shared;
}
