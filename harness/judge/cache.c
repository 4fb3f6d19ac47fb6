#include "judge/cache.h"

#include "base/files.h"
#include "base/hash.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum {
    UNUSED_SECONDS_KEPT = 14 * 24 * 3600
};

/* An empty file in each draft, as old as the build. */
static const char START_MARK[] = ".started";

char *cache_folder(const char *fallback) {
    const char *root = getenv("XDG_CACHE_HOME");
    const char *home = getenv("HOME");
    char *folder = NULL;
    if (root && root[0] == '/') {
        folder = heap_format("%s/spar/programs-1", root);
    } else if (home && home[0] == '/') {
        folder = heap_format("%s/.cache/spar/programs-1", home);
    }
    failure ignored;
    if (folder && folder_make(folder, &ignored) && access(folder, W_OK) == 0) {
        return folder;
    }
    free(folder);
    return heap_copy(fallback);
}

uint64_t hash_file(const char *path, uint64_t hash) {
    spar_text content = {0};
    failure ignored;
    hash += file_read(path, &content, &ignored);
    hash = hash_bytes(text_string(&content), content.length, hash);
    text_free(&content);
    return hash;
}

static char *listing_path(const char *cache, uint64_t recipe) {
    return heap_format("%s/%s.deps", cache, format_hash(recipe).text);
}

/* In a listing, a NUL ends each path. */
static char *product_path(const char *cache, uint64_t recipe, const spar_text *listing) {
    for (size_t at = 0; at < listing->length; at += strlen(listing->data + at) + 1) {
        recipe = hash_file(listing->data + at, recipe);
    }
    return heap_format("%s/%s", cache, format_hash(recipe).text);
}

static bool mark_used(const char *path) {
    return utimensat(AT_FDCWD, path, NULL, 0) == 0;
}

char *cache_find(const char *cache, uint64_t recipe) {
    char *path = listing_path(cache, recipe);
    spar_text listing = {0};
    failure ignored;
    char *product = NULL;
    if (file_read(path, &listing, &ignored)) {
        product = product_path(cache, recipe, &listing);
    }
    if (product && !(mark_used(product) && mark_used(path))) {
        free(product);
        product = NULL;
    }
    text_free(&listing);
    free(path);
    return product;
}

static void drop_unused(const char *cache) {
    DIR *listing = opendir(cache);
    if (!listing) {
        return;
    }
    for (const struct dirent *entry; (entry = readdir(listing));) {
        char *path = heap_format("%s/%s", cache, entry->d_name);
        struct stat status;
        if (entry->d_name[0] != '.' && lstat(path, &status) == 0 &&
            time(NULL) - status.st_mtime > UNUSED_SECONDS_KEPT) {
            folder_remove(path);
        }
        free(path);
    }
    closedir(listing);
}

char *cache_draft(const char *cache, failure *error) {
    drop_unused(cache);
    char *draft = heap_format("%s/draft-XXXXXX", cache);
    bool ok = mkdtemp(draft) || FAIL_ERRNO(error, STATUS_ENVIRONMENT, "cannot write in %s", cache);
    char *mark = heap_format("%s/%s", draft, START_MARK);
    if (ok && !file_replace(mark, "", 0, error)) {
        folder_remove(draft);
        ok = false;
    }
    free(mark);
    if (!ok) {
        free(draft);
        return NULL;
    }
    return draft;
}

static double changed_at(const char *path) {
    struct stat status = {0};
    stat(path, &status);
    return (double)status.st_ctim.tv_sec + 1e-9 * (double)status.st_ctim.tv_nsec;
}

char *cache_keep(const char *cache, uint64_t recipe, const char *draft, const string_list *read,
                 failure *error) {
    char *mark = heap_format("%s/%s", draft, START_MARK);
    double started = changed_at(mark);
    free(mark);
    spar_text listing = {0};
    bool outdated = false;
    for (size_t i = 0; i < read->count; i++) {
        spar_write(&listing, read->items[i], strlen(read->items[i]) + 1);
        outdated |= changed_at(read->items[i]) > started;
    }
    char *product = product_path(cache, outdated ? hash_string(draft, recipe) : recipe, &listing);
    char *path = listing_path(cache, recipe);
    /* If the product is there, another run has just built the same. */
    bool ok = rename(draft, product) == 0 || errno == ENOTEMPTY || errno == EEXIST ||
              FAIL_ERRNO(error, STATUS_ENVIRONMENT, "cannot write %s", product);
    if (!ok || !file_replace(path, text_string(&listing), listing.length, error)) {
        free(product);
        product = NULL;
    }
    text_free(&listing);
    free(path);
    return product;
}
