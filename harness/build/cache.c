#include "build/cache.h"

#include "base/files.h"
#include "base/hash/hash.h"
#include "base/machine.h"
#include "base/paths.h"
#include "base/words.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#define SEAL_NAME ".seal"
/* Tells a child spar of its parent's temporary cache. */
#define TEMPORARY_VARIABLE "SPAR_TEMPORARY_CACHE"

enum {
    UNUSED_SECONDS_KEPT = 14 * 24 * 3600,
    LEAST_FREE_BYTES = 1 << 20,
};

static char *cache;
static pid_t temporary_owner;

static void remove_temporary_cache(void) {
    if (getpid() == temporary_owner) {
        folder_remove(cache);
    }
}

static char *users_cache(void) {
    const char *root = getenv("XDG_CACHE_HOME");
    const char *home = getenv("HOME");
    char *folder = root && root[0] == '/'   ? heap_format("%s/spar/programs-1", root)
                   : home && home[0] == '/' ? heap_format("%s/.cache/spar/programs-1", home)
                                            : NULL;
    if (folder && !(folder_make(folder, &(failure){0}) && access(folder, W_OK) == 0)) {
        heap_replace(&folder, NULL);
    }
    return folder;
}

static char *temporary_cache(failure *error) {
    const char *inherited = getenv(TEMPORARY_VARIABLE);
    if (inherited && is_folder(inherited)) {
        return heap_copy(inherited);
    }
    char *folder = folder_make_temporary(error);
    if (folder) {
        temporary_owner = getpid();
        setenv(TEMPORARY_VARIABLE, folder, 1);
        atexit(remove_temporary_cache);
    }
    return folder;
}

const char *cache_folder(failure *error) {
    if (!cache && !(cache = users_cache())) {
        cache = temporary_cache(error);
    }
    return cache;
}

/* ---- Seals ---- */

bool folder_seal(const char *folder, failure *error) {
    spar_text names = {0};
    FTS *walk =
        heap_checked(fts_open((char *[]){(char *)folder, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL));
    for (const FTSENT *entry; (entry = fts_read(walk));) {
        if (entry->fts_info == FTS_F) {
            const char *name = entry->fts_path + strlen(folder) + 1;
            spar_write(&names, name, strlen(name) + 1);
        }
    }
    fts_close(walk);
    char *seal = path_from(folder, SEAL_NAME);
    bool ok = file_replace(seal, names.data, names.length, error);
    free(seal);
    text_free(&names);
    return ok;
}

/* False if there is no such list. */
static bool read_list(const char *path, string_list *names) {
    spar_text text = {0};
    bool exists = file_read(path, &text, &(failure){0});
    split_on_nul(&text, names);
    text_free(&text);
    return exists;
}

bool folder_is_intact(const char *folder) {
    char *seal = path_from(folder, SEAL_NAME);
    string_list names = {0};
    bool is_intact = read_list(seal, &names);
    for (size_t i = 0; is_intact && i < names.count; i++) {
        is_intact = path_exists(folder, names.items[i]);
    }
    string_list_free(&names);
    free(seal);
    return is_intact;
}

void folder_unseal(const char *folder) {
    char *seal = path_from(folder, SEAL_NAME);
    unlink(seal);
    free(seal);
}

double folder_seal_time(const char *folder) {
    char *seal = path_from(folder, SEAL_NAME);
    double time = file_time(seal);
    free(seal);
    return time;
}

/* ---- Products ---- */

static char *listing_path(uint64_t recipe) {
    return heap_format("%s/%s.inputs", cache, format_hash(recipe).text);
}

static char *product_path(uint64_t recipe, const string_list *inputs) {
    for (size_t i = 0; i < inputs->count; i++) {
        recipe = hash_input(inputs->items[i], recipe);
    }
    return heap_format("%s/%s", cache, format_hash(recipe).text);
}

static bool mark_used(const char *path) {
    return utimensat(AT_FDCWD, path, NULL, 0) == 0;
}

static char *find(uint64_t recipe, build_inputs *read) {
    char *path = listing_path(recipe);
    string_list inputs = {0};
    char *product = read_list(path, &inputs) ? product_path(recipe, &inputs) : NULL;
    if (product && !(folder_is_intact(product) && mark_used(product) && mark_used(path))) {
        heap_replace(&product, NULL);
    }
    for (size_t i = 0; product && i < inputs.count; i++) {
        inputs_add(read, inputs.items[i]);
    }
    string_list_free(&inputs);
    free(path);
    return product;
}

static void drop_unused(void) {
    string_list names = names_in_folder(cache);
    for (size_t i = 0; i < names.count; i++) {
        char *path = path_from(cache, names.items[i]);
        double used = file_time(path);
        if (used > 0 && calendar_seconds() - used > UNUSED_SECONDS_KEPT) {
            folder_remove(path);
        }
        free(path);
    }
    string_list_free(&names);
}

static bool can_be_trusted(const build_inputs *read, double started) {
    bool is_sure = !read->is_partial;
    for (size_t i = 0; is_sure && i < read->paths.count; i++) {
        is_sure =
            !is_file(read->paths.items[i]) || file_change_time(read->paths.items[i]) <= started;
    }
    return is_sure;
}

/* If the product is there and intact, another run has just built the same. */
static bool move_into_place(const char *draft, const char *product, failure *error) {
    if (is_folder(product) && !folder_is_intact(product)) {
        folder_remove(product);
    }
    return rename(draft, product) == 0 || errno == ENOTEMPTY || errno == EEXIST ||
           FAIL_ERRNO(error, STATUS_ENVIRONMENT, "cannot write %s", product);
}

/* What was built from inputs that are not all known, or that changed meanwhile, gets a name that no
 * later run will look for. */
static char *keep(uint64_t recipe, const char *draft, double started, const build_inputs *read,
                  failure *error) {
    char *product = product_path(recipe, &read->paths);
    if (!can_be_trusted(read, started)) {
        free(product);
        product = heap_format("%s-once", draft);
    }
    char *path = listing_path(recipe);
    spar_text listing = {0};
    join_with_nul(&read->paths, &listing);
    if (!folder_seal(draft, error) || !move_into_place(draft, product, error) ||
        !file_replace(path, listing.data, listing.length, error)) {
        heap_replace(&product, NULL);
    }
    text_free(&listing);
    free(path);
    return product;
}

char *cache_get(uint64_t recipe, cache_maker *make, void *data, build_inputs *read,
                failure *error) {
    if (!cache_folder(error)) {
        return NULL;
    }
    char *product = find(recipe, read);
    if (product) {
        return product;
    }
    drop_unused();
    char *draft = heap_format("%s/draft-XXXXXX", cache);
    if (mkdtemp(draft) || FAIL_ERRNO(error, STATUS_ENVIRONMENT, "cannot write in %s", cache)) {
        double started = file_change_time(draft);
        product = make(data, draft, read, error) ? keep(recipe, draft, started, read, error) : NULL;
        folder_remove(draft);
    }
    free(draft);
    return product;
}

bool ran_out_of_disk(const char *folder, const char *messages) {
    static const char *const signs[] = {"No space left on device", "Disk quota exceeded",
                                        "File size limit exceeded", "File too large"};
    struct statvfs disk;
    bool is_full = statvfs(folder, &disk) == 0 && disk.f_blocks > 0 &&
                   disk.f_bavail * disk.f_frsize < LEAST_FREE_BYTES;
    for (size_t i = 0; i < COUNT_OF(signs); i++) {
        is_full |= strstr(messages, signs[i]) != NULL;
    }
    return is_full;
}
