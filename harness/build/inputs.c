#include "build/inputs.h"

#include "base/files.h"
#include "base/hash/hash.h"
#include "base/paths.h"
#include "base/words.h"
#include "process/locate.h"

#include <fnmatch.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    LARGEST_HASHED = 1 << 20,
    PROGRAM_WORDS = 2, /* as in `ccache gcc` */
};

/* False if it was there already. */
static bool add_once(build_inputs *read, const char *path) {
    bool is_new = seen_add(&read->seen, &(spar_text){(char *)path, strlen(path)}, NULL);
    if (is_new) {
        string_list_add(&read->paths, path);
    }
    return is_new;
}

void inputs_add(build_inputs *read, const char *path) {
    add_once(read, path);
}

/* One missing folder stands for all that would lie in it. */
void inputs_add_candidate(build_inputs *read, const char *folder, const char *name) {
    char *path = path_from(folder, name);
    for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        if (!is_folder(path)) {
            break;
        }
    }
    inputs_add(read, path);
    free(path);
}

static void add_response_file(build_inputs *read, const char *path) {
    spar_text text = {0};
    string_list words = {0};
    if (add_once(read, path) && file_read_up_to(path, LARGEST_HASHED, &text, &(failure){0})) {
        split_command(text_string(&text), text.length, &words);
        inputs_add_named(read, &words);
    }
    string_list_free(&words);
    text_free(&text);
}

/* As in -Wl,@FILE, -specs=FILE and -cp FILE:FILE. */
static void add_files_in_word(build_inputs *read, const char *word) {
    char *copy = heap_copy(word);
    for (char *rest = copy, *piece; (piece = strsep(&rest, is_file(word) ? "" : ",=:"));) {
        if (piece[0] == '@') {
            add_response_file(read, piece + 1);
        } else if (is_file(piece)) {
            inputs_add(read, piece);
        }
    }
    free(copy);
}

/* For the caller to free; NULL if the word is no program. */
static char *program_at(const string_list *words, size_t position) {
    const char *word = words->items[position];
    if (position >= PROGRAM_WORDS) {
        return NULL;
    }
    return !strchr(word, '/')        ? locate_program(word)
           : access(word, X_OK) == 0 ? heap_copy(word)
                                     : NULL;
}

void inputs_add_named(build_inputs *read, const string_list *words) {
    for (size_t i = 0; i < words->count; i++) {
        char *program = program_at(words, i);
        add_files_in_word(read, program ? program : words->items[i]);
        free(program);
    }
}

void inputs_release(build_inputs *read) {
    string_list_free(&read->paths);
    seen_free(&read->seen);
    *read = (build_inputs){0};
}

uint64_t hash_file(const char *path, uint64_t hash) {
    spar_text content = {0};
    failure ignored;
    hash += file_read(path, &content, &ignored);
    hash = hash_bytes(text_string(&content), content.length, hash);
    text_free(&content);
    return hash;
}

uint64_t hash_input(const char *path, uint64_t hash) {
    struct stat status = {0};
    stat(path, &status);
    if (S_ISREG(status.st_mode) && status.st_size <= LARGEST_HASHED && !is_system_file(path)) {
        return hash_file(path, hash + (status.st_mode & S_IXUSR));
    }
    const int64_t facts[] = {status.st_mode & S_IFMT, status.st_size,
                             status.st_mtim.tv_sec,   status.st_mtim.tv_nsec,
                             status.st_ctim.tv_sec,   status.st_ctim.tv_nsec};
    return hash_bytes(facts, S_ISREG(status.st_mode) ? sizeof facts : sizeof facts[0], hash);
}

static bool is_among(const char *setting, const char *const *patterns) {
    while (*patterns && fnmatch(*patterns, setting, 0) != 0) {
        patterns++;
    }
    return *patterns != NULL;
}

/* A sum, since their order means nothing. */
static uint64_t hash_settings(const char *const *patterns, bool wanted, uint64_t hash) {
    uint64_t sum = 0;
    for (char **setting = environ; *setting; setting++) {
        sum += is_among(*setting, patterns) == wanted ? hash_string(*setting, 0) : 0;
    }
    return hash_bytes(&sum, sizeof sum, hash);
}

uint64_t hash_environment(uint64_t hash) {
    static const char *const incidental[] = {"_=*",
                                             "PWD=*",
                                             "OLDPWD=*",
                                             "SHLVL=*",
                                             "TMPDIR=*",
                                             "SPAR_*",
                                             "GIT_*",
                                             "NO_COLOR=*",
                                             "COLUMNS=*",
                                             "LINES=*",
                                             "TERM*",
                                             "TMUX*",
                                             "STY=*",
                                             "WINDOWID=*",
                                             "DISPLAY=*",
                                             "SSH_*",
                                             "XDG_SESSION_*",
                                             "DBUS_*",
                                             "INVOCATION_ID=*",
                                             "JOURNAL_STREAM=*",
                                             "SYSTEMD_*",
                                             "GITHUB_*",
                                             "RUNNER_*",
                                             "CI_*",
                                             NULL};
    return hash_settings(incidental, false, hash);
}

static bool is_script(const char *path) {
    char start[3] = "";
    FILE *file = fopen(path, "rbe");
    bool has_mark = file && fgets(start, sizeof start, file) && strcmp(start, "#!") == 0;
    if (file) {
        fclose(file);
    }
    return has_mark;
}

uint64_t hash_command(const string_list *words, uint64_t hash) {
    static const char *const read_by_compilers[] = {"PATH=*",
                                                    "CPATH=*",
                                                    "C_INCLUDE_PATH=*",
                                                    "CPLUS_INCLUDE_PATH=*",
                                                    "LIBRARY_PATH=*",
                                                    "COMPILER_PATH=*",
                                                    "SOURCE_DATE_EPOCH=*",
                                                    "LD_*",
                                                    "GCC_*",
                                                    "CCC_*",
                                                    "CCACHE_*",
                                                    "NIX_*",
                                                    "AFL_*",
                                                    "RUST*",
                                                    "GO*",
                                                    "CGO_*",
                                                    "JAVA*",
                                                    "CLASSPATH=*",
                                                    NULL};
    for (size_t i = 0; i < words->count; i++) {
        char *program = program_at(words, i);
        hash = hash_string(program ? program : words->items[i], hash);
        hash = program && is_script(program) ? hash_environment(hash) : hash;
        free(program);
    }
    return hash_settings(read_by_compilers, true, hash);
}
