#include "sources/tree_files.h"

#include "base/files.h"
#include "base/process.h"
#include "base/seen.h"

#include <dirent.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>

typedef struct tree_walk {
    const char *const *left_out;
    seen_set ignored;
    string_list *paths;
} tree_walk;

/* Replaces `listing`. False also where there is no git, which then ignores nothing. */
static bool run_git(char *const *argv, const char *folder, char *const *settings,
                    spar_text *listing) {
    spar_text complaints = {0};
    int code = 0;
    text_truncate(listing, 0);
    bool ok = process_run(&(process_spec){argv, settings, folder, listing, &complaints}, INFINITY,
                          &code, &(failure){0});
    text_free(&complaints);
    return ok && code == 0;
}

/* Outside a repository, or in a folder that one ignores whole, an empty repository stands in. */
static void list_ignored(const char *folder, spar_text *listing) {
    char *list[] = {"git", "ls-files", "-z", "-o", "-i", "--directory", "--exclude-standard", NULL};
    if (run_git(list, folder, NULL, listing) && strcmp(text_string(listing), "./") != 0) {
        return;
    }
    text_truncate(listing, 0);
    char *empty = folder_make_temporary(&(failure){0});
    if (empty) {
        char *settings[] = {heap_format("GIT_DIR=%s", empty), "GIT_WORK_TREE=.", NULL};
        if (run_git((char *[]){"git", "init", "--quiet", NULL}, folder, settings, listing)) {
            run_git(list, folder, settings, listing);
        }
        free(settings[0]);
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
    for (const char *const *each = walk->left_out; S_ISDIR(status->st_mode) && *each; each++) {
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
    if (strcmp(folder, ".") == 0 || is_repository(folder)) { /* a submodule has its own rules */
        learn_ignored(walk, folder);
    }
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
            ok = !S_ISDIR(status.st_mode) || walk_folder(walk, path, error);
        }
        free(path);
    }
    closedir(listing);
    return ok;
}

bool tree_files(const char *const *left_out, string_list *paths, failure *error) {
    tree_walk walk = {left_out, .paths = paths};
    bool ok = walk_folder(&walk, ".", error);
    string_list_sort(paths);
    seen_free(&walk.ignored);
    return ok;
}
