#include "base/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MAX_FILE_BYTES = 1 << 30,
    MAX_FOLDER_DEPTH = 32,
};

static bool read_to_end(int descriptor, size_t most, spar_text *text) {
    char block[1 << 16];
    struct stat status;
    bool is_too_large = fstat(descriptor, &status) == 0 && (size_t)status.st_size > most;
    for (size_t total = 0; !is_too_large; is_too_large = total > most) {
        ssize_t got = read(descriptor, block, sizeof block);
        if (got == 0 || (got < 0 && errno != EINTR)) {
            return got == 0;
        }
        if (got > 0) {
            spar_write(text, block, (size_t)got);
            total += (size_t)got;
        }
    }
    errno = EFBIG;
    return false;
}

bool file_read_up_to(const char *path, size_t most, spar_text *text, failure *error) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    bool ok = descriptor >= 0 && read_to_end(descriptor, most, text);
    if (!ok && errno == EFBIG) {
        failure_set(error, STATUS_USAGE, "%s: too large: such a file may hold up to %zu MiB", path,
                    most >> 20);
    } else if (!ok) {
        failure_set_errno(error, STATUS_USAGE, "cannot read %s", path);
    }
    if (descriptor >= 0) {
        close(descriptor);
    }
    return ok;
}

bool file_read(const char *path, spar_text *text, failure *error) {
    return file_read_up_to(path, MAX_FILE_BYTES, text, error);
}

bool file_mentions(const char *path, const char *string) {
    spar_text bytes = {0};
    bool mentions = is_file(path) && file_read(path, &bytes, &(failure){0}) &&
                    memmem(text_string(&bytes), bytes.length, string, strlen(string));
    text_free(&bytes);
    return mentions;
}

bool write_fully(int descriptor, const void *bytes, size_t length) {
    for (size_t done = 0; done < length;) {
        ssize_t written = write(descriptor, (const char *)bytes + done, length - done);
        if (written < 0 && errno != EINTR) {
            return false;
        }
        done += written > 0 ? (size_t)written : 0;
    }
    return true;
}

static bool write_file(const char *path, const void *bytes, size_t length) {
    int descriptor = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (descriptor < 0) {
        return false;
    }
    bool written = write_fully(descriptor, bytes, length);
    return close(descriptor) == 0 && written;
}

bool folder_make_above(const char *path, failure *error) {
    const char *slash = strrchr(path, '/');
    if (!slash || slash == path) {
        return true;
    }
    char *parent = heap_format("%.*s", (int)(slash - path), path);
    bool ok = folder_make(parent, error);
    free(parent);
    return ok;
}

bool file_replace(const char *path, const void *bytes, size_t length, failure *error) {
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode)) {
        /* Renaming over /dev/null or a pipe would destroy it. */
        return write_file(path, bytes, length) ||
               FAIL_ERRNO(error, STATUS_ENVIRONMENT, "cannot write %s", path);
    }
    if (!folder_make_above(path, error)) {
        return false;
    }
    char *resolved = realpath(path, NULL); /* a link stays a link */
    const char *target = resolved ? resolved : path;
    char *draft = heap_format("%s.%ld.tmp", target, (long)gettid());
    bool ok = write_file(draft, bytes, length) && rename(draft, target) == 0;
    if (!ok) {
        failure_set_errno(error, STATUS_ENVIRONMENT, "cannot write %s", path);
        unlink(draft);
    }
    free(draft);
    free(resolved);
    return ok;
}

bool file_copy(const char *from, const char *to, failure *error) {
    spar_text text = {0};
    bool ok = file_read(from, &text, error) && file_replace(to, text.data, text.length, error);
    text_free(&text);
    return ok;
}

bool is_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool is_system_file(const char *path) {
    static const char *const folders[] = {"/usr/include/", "/usr/local/include/", "/usr/lib/",
                                          "/usr/bin/",     "/usr/libexec/",       "/lib/",
                                          "/lib64/"};
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        if (starts_with(path, folders[i])) {
            return true;
        }
    }
    return false;
}

double file_time(const char *path) {
    struct stat status;
    return stat(path, &status) == 0
               ? (double)status.st_mtim.tv_sec + 1e-9 * (double)status.st_mtim.tv_nsec
               : 0;
}

double file_change_time(const char *path) {
    struct stat status = {0};
    stat(path, &status);
    return (double)status.st_ctim.tv_sec + 1e-9 * (double)status.st_ctim.tv_nsec;
}

bool folder_make(const char *path, failure *error) {
    if (is_folder(path)) {
        return true;
    }
    if (!folder_make_above(path, error)) {
        return false;
    }
    return mkdir(path, 0777) == 0 || (errno == EEXIST && is_folder(path)) ||
           FAIL_ERRNO(error, STATUS_ENVIRONMENT, "cannot make the folder %s", path);
}

static bool find_below(const char *folder, const char *suffix, int depth, string_list *paths,
                       failure *error) {
    if (depth > MAX_FOLDER_DEPTH) {
        return FAIL(error, STATUS_USAGE, "%s: folders nest too deeply; is a link circular?",
                    folder);
    }
    DIR *listing = opendir(folder);
    if (!listing) {
        return FAIL_ERRNO(error, STATUS_USAGE, "cannot read the folder %s", folder);
    }
    bool ok = true;
    for (const struct dirent *entry; ok && (entry = readdir(listing));) {
        if (entry->d_name[0] == '.') {
            continue;
        }
        char *path =
            heap_format("%s%s%s", folder, ends_with(folder, "/") ? "" : "/", entry->d_name);
        if (is_folder(path)) {
            ok = find_below(path, suffix, depth + 1, paths, error);
        } else if (ends_with(path, suffix)) {
            string_list_add(paths, path);
        }
        free(path);
    }
    closedir(listing);
    return ok;
}

bool folder_find(const char *folder, const char *suffix, string_list *paths, failure *error) {
    bool ok = find_below(folder, suffix, 0, paths, error);
    string_list_sort(paths);
    return ok;
}

char *folder_make_temporary(failure *error) {
    const char *root = getenv("TMPDIR");
    root = root && root[0] ? root : P_tmpdir;
    char *whole = realpath(root, NULL); /* it is used from other folders too */
    char *path = heap_format("%s/spar-XXXXXX", whole ? whole : root);
    free(whole);
    if (!mkdtemp(path)) {
        failure_set_errno(error, STATUS_ENVIRONMENT, "cannot make a temporary folder in %s", root);
        free(path);
        return NULL;
    }
    return path;
}

bool temporary_folder_check(failure *error) {
    char *folder = folder_make_temporary(error);
    bool can_be_made = folder && rmdir(folder) == 0;
    free(folder);
    return can_be_made;
}

/* Go's module cache, for one, makes its folders read-only. */
static void remove_at(int parent, const char *name) {
    struct stat status;
    if (fstatat(parent, name, &status, AT_SYMLINK_NOFOLLOW) != 0 || !S_ISDIR(status.st_mode)) {
        unlinkat(parent, name, 0);
        return;
    }
    fchmodat(parent, name, S_IRWXU, 0);
    int folder = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    DIR *listing = folder >= 0 ? fdopendir(folder) : NULL;
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0) {
            remove_at(folder, entry->d_name);
        }
    }
    if (listing) {
        closedir(listing);
    }
    unlinkat(parent, name, AT_REMOVEDIR);
}

void folder_remove(const char *path) {
    remove_at(AT_FDCWD, path);
}

char *answer_file_for(const char *input_path) {
    static const char *const endings[] = {"ans", "out"};
    for (size_t i = 0; i < COUNT_OF(endings) && ends_with(input_path, ".in"); i++) {
        char *path = heap_format("%.*s%s", (int)strlen(input_path) - 2, input_path, endings[i]);
        if (is_file(path)) {
            return path;
        }
        free(path);
    }
    return NULL;
}
