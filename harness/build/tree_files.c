#include "build/tree_files.h"

#include "base/files.h"
#include "base/hash/seen.h"
#include "build/git.h"

#include <dirent.h>
#include <string.h>
#include <sys/stat.h>

#define LIST_IGNORED "ls-files", "-z", "-o", "-i", "--directory", "--exclude-standard"

typedef struct tree_walk {
    const char *const *left_out;
    seen_set ignored;
    string_list *paths;
} tree_walk;

/* Outside a repository, or in a folder that one ignores whole, an empty repository stands in. Where
 * there is no git, nothing is ignored. */
static void list_ignored(const char *folder, spar_text *listing) {
    failure ignored;
    if (git_run(folder, GIT_WORDS(LIST_IGNORED), listing, &ignored) &&
        strcmp(text_string(listing), "./") != 0) {
        return;
    }
    text_truncate(listing, 0);
    char *empty = folder_make_temporary(&ignored);
    if (empty) {
        if (git_run(empty, GIT_WORDS("--git-dir=.", "init", "--quiet"), NULL, &ignored)) {
            git_run(folder, GIT_WORDS("--git-dir", empty, "--work-tree=.", LIST_IGNORED), listing,
                    &ignored);
        }
        folder_remove(empty);
    }
    free(empty);
}

static void learn_ignored(tree_walk *walk, const char *folder) {
    spar_text listing = {0};
    spar_text path = {0};
    list_ignored(folder, &listing);
    for (size_t at = 0; at < listing.length; at += strlen(listing.data + at) + 1) {
        text_truncate(&path, 0);
        spar_printf(&path, "%s/%s", folder, listing.data + at);
        text_truncate(&path, path.length - ends_with(path.data, "/"));
        seen_add(&walk->ignored, &path, NULL);
    }
    text_free(&path);
    text_free(&listing);
}

static bool is_left_out(const tree_walk *walk, char *path, const struct stat *status) {
    for (const char *const *each = walk->left_out; S_ISDIR(status->st_mode) && each && *each;
         each++) {
        struct stat other;
        if (stat(*each, &other) == 0 && other.st_dev == status->st_dev &&
            other.st_ino == status->st_ino) {
            return true;
        }
    }
    bool is_copyable =
        S_ISREG(status->st_mode) || S_ISDIR(status->st_mode) || S_ISLNK(status->st_mode);
    return !is_copyable || seen_has(&walk->ignored, &(spar_text){path, strlen(path)});
}

static bool is_repository(const char *folder) {
    char *path = heap_format("%s/.git", folder);
    bool exists = is_file(path) || is_folder(path);
    free(path);
    return exists;
}

static bool walk_folder(tree_walk *walk, const char *folder, failure *error) {
    DIR *listing = opendir(folder);
    if (!listing) {
        return FAIL_ERRNO(error, STATUS_USAGE, "cannot read the folder %s", folder);
    }
    bool ok = true;
    for (const struct dirent *entry; ok && (entry = readdir(listing));) {
        const char *name = entry->d_name;
        char *path = heap_format("%s/%s", folder, name);
        struct stat status;
        if (strcmp(name, ".") != 0 && strcmp(name, "..") != 0 && strcmp(name, ".git") != 0 &&
            lstat(path, &status) == 0 && !is_left_out(walk, path, &status)) {
            string_list_add(walk->paths, path);
            if (walk->left_out && S_ISDIR(status.st_mode) && is_repository(path)) {
                learn_ignored(walk, path); /* a submodule has its own rules */
            }
            ok = !S_ISDIR(status.st_mode) || walk_folder(walk, path, error);
        }
        free(path);
    }
    closedir(listing);
    return ok;
}

bool tree_files(const char *folder, const char *const *left_out, string_list *paths,
                failure *error) {
    tree_walk walk = {left_out, .paths = paths};
    if (left_out) {
        learn_ignored(&walk, folder);
    }
    bool ok = walk_folder(&walk, folder, error);
    string_list_sort(paths);
    seen_free(&walk.ignored);
    return ok;
}
