#include "build/clone_cache.h"

#include "base/files.h"
#include "base/hash/hash.h"
#include "base/interrupt.h"
#include "base/machine.h"
#include "base/paths.h"
#include "build/cache.h"

#include <fcntl.h>
#include <math.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    /* A build can be large. This many hold a bisection's two ends and its last few steps. */
    MOST_CLONES = 6,
    /* A compiler or a library may have been upgraded since, so no night trusts the last one's. */
    TRUSTED_SECONDS = 12 * 3600,
    RETRY_MICROSECONDS = 100 * 1000,
};

static const char LOCK_SUFFIX[] = ".lock";

/* Since the file was last changed; INFINITY if it is not there. */
static double age_of(const char *folder, const char *name) {
    char *path = path_from(folder, name);
    double changed = file_time(path);
    free(path);
    return changed > 0 ? calendar_seconds() - changed : INFINITY;
}

static void remove_unless_in_use(const char *cache, const char *lock_name) {
    char *path = path_from(cache, lock_name);
    int lock = open(path, O_RDONLY | O_CLOEXEC);
    if (lock >= 0 && flock(lock, LOCK_EX | LOCK_NB) == 0) {
        char *folder = heap_format("%.*s", (int)(strlen(path) - strlen(LOCK_SUFFIX)), path);
        folder_unseal(folder); /* first, in case we are killed halfway */
        folder_remove(folder);
        unlink(path);
        free(folder);
    }
    if (lock >= 0) {
        close(lock);
    }
    free(path);
}

/* A lock file is as old as the last use of its folder. */
static void remove_least_used(const char *cache) {
    string_list names = names_in_folder(cache);
    double *ages = heap_zeroed(names.count, sizeof *ages);
    for (size_t i = 0; i < names.count; i++) {
        ages[i] = ends_with(names.items[i], LOCK_SUFFIX) ? age_of(cache, names.items[i]) : NAN;
    }
    for (size_t i = 0; i < names.count; i++) {
        size_t younger = 0;
        for (size_t other = 0; other < names.count; other++) {
            younger += ages[other] < ages[i];
        }
        if (younger >= MOST_CLONES) {
            remove_unless_in_use(cache, names.items[i]);
        }
    }
    free(ages);
    string_list_free(&names);
}

/* One that is too old still serves while another run uses it. False if it is being filled, or its
 * lock has just been removed. */
static bool try_to_lock(clone_slot *slot) {
    bool is_alone = flock(slot->lock, LOCK_EX | LOCK_NB) == 0;
    if (!is_alone && flock(slot->lock, LOCK_SH | LOCK_NB) != 0) {
        return false;
    }
    double sealed = folder_seal_time(slot->folder);
    slot->is_ready =
        is_alone ? calendar_seconds() - sealed < TRUSTED_SECONDS && folder_is_intact(slot->folder)
                 : sealed > 0;
    struct stat status;
    return (is_alone || slot->is_ready) && fstat(slot->lock, &status) == 0 && status.st_nlink > 0;
}

static bool await_lock(clone_slot *slot, const char *path, double deadline, failure *error) {
    while ((slot->lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666)) >= 0) {
        if (try_to_lock(slot)) {
            return true;
        }
        close(slot->lock);
        slot->lock = -1;
        if (interrupted()) {
            return FAIL(error, STATUS_INTERRUPTED, "interrupted");
        }
        if (clock_seconds() >= deadline) {
            return FAIL(error, STATUS_ENVIRONMENT, "another spar is still building in %s",
                        slot->folder);
        }
        usleep(RETRY_MICROSECONDS);
    }
    return FAIL_ERRNO(error, STATUS_ENVIRONMENT, "cannot write %s", path);
}

static bool share(const clone_slot *slot, failure *error) {
    return flock(slot->lock, LOCK_SH) == 0 ||
           FAIL_ERRNO(error, STATUS_ENVIRONMENT, "cannot lock %s", slot->folder);
}

static bool empty(const clone_slot *slot, failure *error) {
    folder_unseal(slot->folder);
    folder_remove(slot->folder);
    return folder_make(slot->folder, error);
}

bool clone_slot_take(clone_slot *slot, uint64_t key, double deadline, failure *error) {
    const char *root = cache_folder(error);
    if (!root) {
        return false;
    }
    char *cache = path_from(root, "clones");
    *slot = (clone_slot){path_from(cache, format_hash(key).text), .lock = -1};
    char *path = heap_format("%s%s", slot->folder, LOCK_SUFFIX);
    bool ok = folder_make(cache, error) && await_lock(slot, path, deadline, error);
    if (ok) {
        futimens(slot->lock, NULL);
        remove_least_used(cache);
        ok = slot->is_ready ? share(slot, error) : empty(slot, error);
    }
    free(path);
    free(cache);
    return ok;
}

bool clone_slot_mark_ready(clone_slot *slot, failure *error) {
    slot->is_ready = folder_seal(slot->folder, error) && share(slot, error);
    return slot->is_ready;
}

void clone_slot_release(clone_slot *slot) {
    if (slot->folder && slot->lock >= 0) {
        close(slot->lock);
    }
    free(slot->folder);
    *slot = (clone_slot){0};
}
