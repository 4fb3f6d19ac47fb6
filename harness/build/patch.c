#include "build/patch.h"

#include "base/files.h"
#include "base/hash/hash.h"
#include "base/paths.h"
#include "base/words.h"
#include "build/cache.h"
#include "build/tree_files.h"

#include <ctype.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

/* `left_out` is as for tree_files. */
static bool add_files(tree_patch *patch, const repository *within, const char *path,
                      const char *const *left_out, failure *error) {
    char *whole = path_from(within->top, path);
    string_list inner = {0};
    struct stat status;
    bool exists = lstat(whole, &status) == 0;
    bool ok = !exists || !S_ISDIR(status.st_mode) || tree_files(whole, left_out, &inner, error);
    if (exists) {
        string_list_add(&patch->files, path);
    }
    for (size_t i = 0; i < inner.count; i++) {
        string_list_add(&patch->files, inner.items[i] + strlen(within->top) + 1);
    }
    string_list_free(&inner);
    free(whole);
    return ok;
}

bool patch_add(tree_patch *patch, const repository *within, const char *path, failure *error) {
    string_list_add(&patch->replaced, path);
    return add_files(patch, within, path, NULL, error);
}

/* ---- The changes since HEAD ---- */

static void add_real_path(string_list *folders, const char *path) {
    char *real = path ? realpath(path, NULL) : NULL;
    if (real) {
        string_list_take(folders, real);
    }
}

/* What CMake and Ninja have built is tied to the folder that it was configured in. Where that holds
 * the sources too, only the mark itself is left out. */
static void add_if_configured(string_list *unwanted, const repository *within, const char *path) {
    const char *name = path_name(path);
    if (strcmp(name, "CMakeCache.txt") == 0 || strcmp(name, ".ninja_log") == 0) {
        char *folder = heap_format("%s/%.*s.", within->top, (int)(name - path), path);
        char *mark = path_from(folder, name);
        add_real_path(unwanted,
                      name == path || path_exists(folder, "CMakeLists.txt") ? mark : folder);
        free(mark);
        free(folder);
    }
}

static bool is_wanted(const string_list *unwanted, const repository *within, const char *path) {
    char *whole = path_from(within->top, path);
    bool wanted = true;
    for (char *const *each = unwanted->items; each && *each; each++) {
        wanted &= !path_is_under(whole, *each) || strcmp(*each, within->top) == 0;
    }
    free(whole);
    return wanted;
}

/* Each entry is "XY PATH", and a repository within this one ends in a slash. */
static void sort_out(tree_patch *patch, const repository *within, const string_list *entries,
                     const char *out) {
    static const char untracked[] = "?? ";
    string_list unwanted = {0};
    add_real_path(&unwanted, out);
    add_real_path(&unwanted, cache_folder(&(failure){0}));
    for (char *const *entry = entries->items; entry && *entry; entry++) {
        (*entry)[strlen(*entry) - ends_with(*entry, "/")] = '\0';
        if (starts_with(*entry, untracked)) {
            add_if_configured(&unwanted, within, *entry + strlen(untracked));
        }
    }
    for (char *const *entry = entries->items; entry && *entry; entry++) {
        const char *path = *entry + strlen(untracked);
        if (!starts_with(*entry, untracked)) {
            string_list_add(&patch->replaced, path);
        } else if (is_wanted(&unwanted, within, path)) {
            string_list_add(&patch->untracked, path);
        }
    }
    string_list_free(&unwanted);
}

/* `git status` takes the user's word that these have not changed. Each entry is "TAG PATH". */
static bool add_assumed_unchanged(tree_patch *patch, const repository *within, failure *error) {
    string_list entries = {0};
    bool ok = git_paths(within->top, GIT_WORDS("ls-files", "-v", "-z"), &entries, error);
    for (char **entry = entries.items; entry && *entry; entry++) {
        bool is_assumed = islower((unsigned char)**entry) || **entry == 'S';
        if (is_assumed && path_exists(within->top, *entry + 2)) {
            string_list_add(&patch->replaced, *entry + 2);
        }
    }
    string_list_free(&entries);
    return ok;
}

bool patch_of_changes(tree_patch *patch, const repository *within, const char *out,
                      failure *error) {
    string_list entries = {0};
    bool ok = git_paths(within->top,
                        GIT_WORDS("status", "--porcelain", "-z", "--untracked-files=all",
                                  "--no-renames", "--ignore-submodules=none"),
                        &entries, error);
    sort_out(patch, within, &entries, out);
    string_list_free(&entries);
    ok = ok && add_assumed_unchanged(patch, within, error);
    const string_list *lists[] = {&patch->replaced, &patch->untracked};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        for (char *const *path = lists[i]->items; ok && path && *path; path++) {
            ok = add_files(patch, within, *path, (const char *[]){out, NULL}, error);
        }
    }
    return ok;
}

/* ---- Using a patch ---- */

uint64_t patch_hash(const tree_patch *patch, const repository *within, uint64_t hash) {
    for (size_t i = 0; i < patch->replaced.count; i++) {
        hash = hash_string(patch->replaced.items[i], hash);
    }
    for (size_t i = 0; i < patch->files.count; i++) {
        char *path = path_from(within->top, patch->files.items[i]);
        char link[PATH_MAX] = "";
        hash = hash_string(patch->files.items[i], hash);
        hash = readlink(path, link, sizeof link - 1) > 0 ? hash_string(link, hash)
                                                         : hash_input(path, hash);
        free(path);
    }
    return hash;
}

static bool copy_bytes(const char *from, const char *to, mode_t mode) {
    int source = open(from, O_RDONLY | O_CLOEXEC);
    int copy = source < 0 ? -1 : open(to, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, mode | S_IWUSR);
    ssize_t sent = copy < 0 ? -1 : 1;
    while (sent > 0) {
        sent = sendfile(copy, source, NULL, INT_MAX / 2);
    }
    if (source >= 0) {
        close(source);
    }
    return copy >= 0 && close(copy) == 0 && sent == 0;
}

static bool copy_entry(const char *from, const char *to, failure *error) {
    struct stat status;
    if (lstat(from, &status) != 0) {
        return true; /* it has just been deleted */
    }
    if (S_ISDIR(status.st_mode)) {
        return folder_make(to, error);
    }
    char link[PATH_MAX] = "";
    unlink(to);
    return folder_make_above(to, error) &&
           ((readlink(from, link, sizeof link - 1) > 0
                 ? symlink(link, to) == 0
                 : copy_bytes(from, to, status.st_mode & ACCESSPERMS)) ||
            FAIL_ERRNO(error, STATUS_ENVIRONMENT, "cannot copy %s to %s", from, to));
}

/* Through a link to a folder, a path in the checkout may lead to the user's own files. */
static char *path_within(const char *checkout, const char *relative) {
    char *path = path_from(checkout, relative);
    for (char *slash = path + strlen(checkout); (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        struct stat status;
        if (lstat(path, &status) == 0 && S_ISLNK(status.st_mode)) {
            unlink(path);
        }
    }
    return path;
}

/* An untracked file may be what an earlier build left, so it is made older than all that make
 * would build it from. */
static void make_old(const char *checkout, const string_list *paths) {
    static const struct timespec long_ago[] = {{.tv_sec = 1}, {.tv_sec = 1}};
    for (size_t i = 0; i < paths->count; i++) {
        char *path = path_from(checkout, paths->items[i]);
        utimensat(AT_FDCWD, path, long_ago, AT_SYMLINK_NOFOLLOW);
        free(path);
    }
}

bool patch_apply(const tree_patch *patch, const repository *within, const char *checkout,
                 failure *error) {
    for (size_t i = 0; i < patch->replaced.count; i++) {
        char *path = path_within(checkout, patch->replaced.items[i]);
        folder_remove(path);
        free(path);
    }
    bool ok = true;
    for (size_t i = 0; ok && i < patch->files.count; i++) {
        char *from = path_from(within->top, patch->files.items[i]);
        char *to = path_within(checkout, patch->files.items[i]);
        ok = copy_entry(from, to, error);
        free(to);
        free(from);
    }
    make_old(checkout, &patch->untracked);
    return ok;
}

static bool is_machine_code(const char *checkout, const char *relative) {
    char *path = path_from(checkout, relative);
    char start[8] = "";
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW);
    bool is_read = file >= 0 && read(file, start, sizeof start - 1) > 0;
    if (file >= 0) {
        close(file);
    }
    free(path);
    return is_read && (starts_with(start, "\177ELF") || starts_with(start, "!<arch>"));
}

bool age_committed_products(const char *checkout, failure *error) {
    string_list tracked = {0};
    bool ok = git_paths(checkout, GIT_WORDS("ls-files", "-z"), &tracked, error);
    for (size_t i = 0; i < tracked.count; i++) {
        if (is_machine_code(checkout, tracked.items[i])) {
            make_old(checkout, &(string_list){&tracked.items[i], 1});
        }
    }
    string_list_free(&tracked);
    return ok;
}

void patch_free(tree_patch *patch) {
    string_list_free(&patch->replaced);
    string_list_free(&patch->untracked);
    string_list_free(&patch->files);
}
