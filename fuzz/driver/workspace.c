#include "fuzz/driver/workspace.h"

#include "base/files.h"
#include "base/hash/hash.h"
#include "base/paths.h"
#include "base/words.h"
#include "faults/store.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#define TAKEN_MARK ".taken"

static char *path_in(const char *out, const fuzz_target *target, const char *name) {
    return heap_format("%s/fuzz/%s/%s/%s", out, target->entry->name, fuzz_kind_name(target->kind),
                       name);
}

workspace workspace_in(const char *out, const fuzz_target *target) {
    workspace place = {.target = target,
                       .start = path_in(out, target, "start"),
                       .tokens = path_in(out, target, "tokens.dict"),
                       .last_new = path_in(out, target, "last-new"),
                       .inputs = {target, path_in(out, target, "corpus")},
                       .incoming = {target, path_in(out, target, "incoming")},
                       .suspects = {target, path_in(out, target, "suspects")},
                       .lock = -1};
    for (fuzz_engine engine = 0; engine < ENGINES; engine++) {
        place.found[engine] = path_in(out, target, fuzz_engine_name(engine));
    }
    return place;
}

void workspace_unlock(workspace *place) {
    if (place->lock >= 0) {
        folder_remove(place->start);
        close(place->lock);
    }
    place->lock = -1;
}

void workspace_free(workspace *place) {
    workspace_unlock(place);
    char *paths[] = {place->found[ENGINE_AFL],
                     place->found[ENGINE_LIBFUZZER],
                     place->start,
                     place->tokens,
                     place->last_new,
                     place->inputs.folder,
                     place->incoming.folder,
                     place->suspects.folder};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        free(paths[i]);
    }
}

bool workspace_lock(workspace *place, failure *error) {
    const char *folder = place->inputs.folder;
    if (!folder_make(folder, error) || !folder_make(place->suspects.folder, error)) {
        return false;
    }
    int lock = open(folder, O_RDONLY | O_CLOEXEC);
    if (lock < 0) {
        return FAIL_ERRNO(error, STATUS_ENVIRONMENT, "cannot open %s", folder);
    }
    if (flock(lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        close(lock);
        return FAIL(error, STATUS_ENVIRONMENT,
                    "another run is using %s; give this one its own --out", folder);
    }
    place->lock = lock;
    return true;
}

string_list workspace_environment(const workspace *place, int counters) {
    string_list settings = fuzz_environment(place->target, FOR_FUZZING);
    char *suspects = path_from_here(place->suspects.folder); /* a harness may change its folder */
    string_list_take(&settings, heap_format(SUSPECTS_VARIABLE "=%s", suspects));
    string_list_take(&settings, heap_format(COUNTERS_VARIABLE "=%d", counters));
    free(suspects);
    return settings;
}

/* Each instance of afl-fuzz has a folder, with one for each kind of input. */
static bool list_of_afl(const workspace *place, const char *kind, string_list *paths,
                        failure *error) {
    string_list instances = names_in_folder(place->found[ENGINE_AFL]);
    bool ok = true;
    for (size_t i = 0; ok && i < instances.count; i++) {
        char *folder = heap_format("%s/%s/%s", place->found[ENGINE_AFL], instances.items[i], kind);
        ok = corpus_list(&(corpus){place->target, folder}, paths, error);
        free(folder);
    }
    string_list_free(&instances);
    return ok;
}

bool workspace_list_found(const workspace *place, fuzz_engine engine, string_list *paths,
                          failure *error) {
    if (engine == ENGINE_LIBFUZZER) {
        return corpus_list(&(corpus){place->target, place->found[engine]}, paths, error);
    }
    return path_exists(place->found[engine], TAKEN_MARK) ||
           list_of_afl(place, "queue", paths, error);
}

/* AFL++'s folder stays, for tools such as afl-whatsup. */
bool workspace_mark_taken(const workspace *place, fuzz_engine engine, failure *error) {
    if (engine == ENGINE_LIBFUZZER) {
        folder_remove(place->found[engine]);
        return true;
    }
    char *mark = path_from(place->found[engine], TAKEN_MARK);
    bool ok = !is_folder(place->found[engine]) || is_file(mark) || file_replace(mark, "", 0, error);
    free(mark);
    return ok;
}

bool workspace_list_inputs(const workspace *place, string_list *paths, failure *error) {
    return corpus_list(&place->inputs, paths, error) &&
           corpus_list(&place->incoming, paths, error) &&
           workspace_list_found(place, ENGINE_AFL, paths, error) &&
           workspace_list_found(place, ENGINE_LIBFUZZER, paths, error);
}

/* What only may leak comes late, since most of it does not, and a hang takes long to settle. */
bool workspace_list_suspects(const workspace *place, string_list *paths, failure *error) {
    string_list own = {0};
    bool ok =
        corpus_list(&place->suspects, &own, error) && list_of_afl(place, "crashes", paths, error);
    for (int may_leak = 0; may_leak <= 1; may_leak++) {
        for (size_t i = 0; i < own.count; i++) {
            if (ends_with(own.items[i], KEPT_MEMORY_SUFFIX) == may_leak) {
                string_list_add(paths, own.items[i]);
            }
        }
    }
    string_list_free(&own);
    return ok && list_of_afl(place, "hangs", paths, error);
}

bool workspace_prepare(const workspace *place, fuzz_engine engine, const string_list *chosen,
                       failure *error) {
    folder_remove(place->found[engine]);
    folder_remove(place->start);
    bool ok = folder_make(place->found[engine], error) && folder_make(place->start, error);
    for (size_t i = 0; ok && i < chosen->count; i++) {
        char *path = path_from(place->start, path_name(chosen->items[i]));
        ok = link(chosen->items[i], path) == 0 || !is_file(chosen->items[i]) ||
             file_copy(chosen->items[i], path, error);
        free(path);
    }
    return ok;
}

/* A suspect's suffix says how it is to be read. */
static bool pool_suspect(const workspace *own, const char *path, failure *error) {
    if (!ends_with(path, JOURNAL_SUFFIX)) {
        return corpus_add_file(&own->suspects, path, error);
    }
    char *copy = heap_format("%s/%s" JOURNAL_SUFFIX, own->suspects.folder,
                             format_hash(hash_string(path, 0)).text);
    bool ok = file_copy(path, copy, error);
    free(copy);
    return ok;
}

static bool pool_target(const fuzz_target *target, const char *out, const char *other,
                        failure *error) {
    workspace own = workspace_in(out, target);
    workspace theirs = workspace_in(other, target);
    string_list inputs = {0};
    string_list suspects = {0};
    bool ok = workspace_list_inputs(&theirs, &inputs, error) &&
              workspace_list_suspects(&theirs, &suspects, error) &&
              corpus_add_files(&own.incoming, &inputs, error);
    for (size_t i = 0; ok && i < suspects.count; i++) {
        ok = pool_suspect(&own, suspects.items[i], error);
    }
    string_list_free(&suspects);
    string_list_free(&inputs);
    workspace_free(&theirs);
    workspace_free(&own);
    return ok;
}

bool workspace_pool(const fuzz_entry *entry, const char *out, const char *other, failure *error) {
    char *own = findings_folder(out, entry->name);
    char *theirs = findings_folder(other, entry->name);
    bool ok = store_take_in(own, theirs, error);
    for (fuzz_kind kind = 0; ok && kind < FUZZ_KINDS; kind++) {
        ok = pool_target(&(fuzz_target){entry, kind}, out, other, error);
    }
    free(theirs);
    free(own);
    return ok;
}
