#include "fuzz/driver/workspace.h"

#include "base/files.h"
#include "faults/store.h"
#include "fuzz/driver/afl_output.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

static char *path_in(const char *out, const fuzz_target *target, const char *name) {
    return heap_format("%s/fuzz/%s/%s/%s", out, target->entry->name, fuzz_kind_name(target->kind),
                       name);
}

workspace workspace_in(const char *out, const fuzz_target *target) {
    return (workspace){.target = target,
                       .afl = path_in(out, target, "afl"),
                       .tokens = path_in(out, target, "tokens.dict"),
                       .last_new = path_in(out, target, "last-new"),
                       .inputs = {target, path_in(out, target, "corpus"), INFINITY},
                       .suspects = {target, path_in(out, target, "suspects")},
                       .lock = -1};
}

void workspace_free(workspace *place) {
    if (place->lock >= 0) {
        close(place->lock);
    }
    free(place->afl);
    free(place->tokens);
    free(place->last_new);
    free(place->inputs.folder);
    free(place->suspects.folder);
}

bool workspace_lock(workspace *place, failure *error) {
    const char *folder = place->inputs.folder;
    if (!folder_make(folder, error)) {
        return false;
    }
    place->lock = open(folder, O_RDONLY | O_CLOEXEC);
    if (place->lock < 0) {
        return FAIL_ERRNO(error, STATUS_ENVIRONMENT, "cannot open %s", folder);
    }
    return flock(place->lock, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK ||
           FAIL(error, STATUS_ENVIRONMENT, "another run is using %s; give this one its own --out",
                folder);
}

bool workspace_list_inputs(const workspace *place, string_list *paths, failure *error) {
    return corpus_list(&place->inputs, paths, error) && afl_list(place->afl, "queue", paths, error);
}

/* Hangs come last, since each takes long to settle. */
bool workspace_list_suspects(const workspace *place, string_list *paths, failure *error) {
    string_list rest[2] = {0};
    bool ok = afl_list(place->afl, "crashes", paths, error) &&
              corpus_list(&place->suspects, &rest[0], error) &&
              afl_list(place->afl, "hangs", &rest[1], error);
    for (size_t i = 0; i < COUNT_OF(rest); i++) {
        for (size_t each = 0; each < rest[i].count; each++) {
            string_list_add(paths, rest[i].items[each]);
        }
        string_list_free(&rest[i]);
    }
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
              corpus_add_files(&own.inputs, &inputs, error) &&
              corpus_add_files(&own.suspects, &suspects, error);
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

static bool export_target(const fuzz_target *target, const char *out, const char *folder,
                          size_t *count, failure *error) {
    workspace place = workspace_in(out, target);
    string_list all = {0};
    string_list kept = {0};
    bool ok = workspace_list_inputs(&place, &all, error) &&
              (all.count == 0 ||
               (workspace_lock(&place, error) && corpus_add_files(&place.inputs, &all, error) &&
                corpus_cull(&place.inputs, &place.suspects, -1, error) &&
                corpus_list(&place.inputs, &kept, error) &&
                corpus_add_files(&(corpus){target, (char *)folder}, &kept, error)));
    *count += kept.count;
    string_list_free(&kept);
    string_list_free(&all);
    workspace_free(&place);
    return ok;
}

bool workspace_export(const fuzz_entry *entry, const char *out, const char *folder, size_t *count,
                      failure *error) {
    for (fuzz_kind kind = 0; kind < FUZZ_KINDS; kind++) {
        if (entry_has_target(entry, kind) &&
            !export_target(&(fuzz_target){entry, kind}, out, folder, count, error)) {
            return false;
        }
    }
    return true;
}
