#include "project/checkout.h"

#include "base/files.h"
#include "project/paths.h"

#include <string.h>

enum {
    SHA1_DIGITS = 40
};

static bool write_in(const char *folder, const char *name, const char *text, failure *error) {
    char *path = path_from(folder, name);
    bool ok = file_replace(path, text, strlen(text), error);
    free(path);
    return ok;
}

/* The list of a shallow clone's oldest commits goes with its objects. */
static bool borrow_objects(const repository *source, const char *folder, failure *error) {
    char *objects = heap_format("%s/objects\n", source->store);
    char *shallow = path_from(source->store, "shallow");
    spar_text boundary = {0};
    bool ok =
        write_in(folder, ".git/objects/info/alternates", objects, error) &&
        (!source->is_shallow || (file_read(shallow, &boundary, error) &&
                                 write_in(folder, ".git/shallow", text_string(&boundary), error)));
    text_free(&boundary);
    free(shallow);
    free(objects);
    return ok;
}

/* Builds often run `git describe`, and a submodule's address may be relative to the origin's. */
static bool copy_tags_and_origin(const repository *source, const char *folder, failure *error) {
    spar_text tags = {0};
    char *origin = git_answer(source->top, GIT_WORDS("config", "remote.origin.url"));
    bool ok =
        git_run(source->top,
                GIT_WORDS("for-each-ref", "--format=%(objectname) %(refname)", "refs/tags"), &tags,
                error) &&
        (tags.length == 0 || write_in(folder, ".git/packed-refs", tags.data, error)) &&
        git_run(folder, GIT_WORDS("config", "remote.origin.url", origin ? origin : source->top),
                NULL, error);
    free(origin);
    text_free(&tags);
    return ok;
}

static bool has_commit(const repository *within, const char *commit) {
    char *found = repository_resolve(within, commit, &(failure){0});
    bool has = found != NULL;
    free(found);
    return has;
}

/* From the user's own copy where that has the commit, and otherwise from where the project says.
 * One that the user has left empty is not needed. */
static bool checkout_submodule(const repository *source, const char *folder, const char *path,
                               const char *commit, failure *error) {
    char *own = path_from(source->top, path);
    char *target = path_from(folder, path);
    repository inner = {0};
    bool is_filled = path_exists(own, ".git") && repository_open(&inner, own, error);
    bool ok = true;
    if (is_filled && has_commit(&inner, commit)) {
        ok = checkout_commit(&inner, commit, target, error);
    } else if (is_filled || !is_folder(own)) {
        ok = git_run(folder, GIT_WORDS("submodule", "update", "--init", "--recursive", "--", path),
                     NULL, error);
    }
    repository_free(&inner);
    free(target);
    free(own);
    return ok;
}

/* Each entry of the listing is "MODE HASH STAGE\tPATH", ended by a NUL. */
static bool checkout_submodules(const repository *source, const char *folder, failure *error) {
    static const char mode[] = "160000 ";
    spar_text listing = {0};
    bool ok = !path_exists(folder, ".gitmodules") ||
              git_run(folder, GIT_WORDS("ls-files", "--stage", "-z"), &listing, error);
    for (size_t at = 0; ok && at < listing.length; at += strlen(listing.data + at) + 1) {
        const char *entry = listing.data + at;
        const char *tab = strchr(entry, '\t');
        if (tab && starts_with(entry, mode)) {
            const char *hash = entry + strlen(mode);
            char *commit = heap_format("%.*s", (int)strcspn(hash, " "), hash);
            ok = checkout_submodule(source, folder, tab + 1, commit, error);
            free(commit);
        }
    }
    text_free(&listing);
    return ok;
}

bool checkout_commit(const repository *source, const char *commit, const char *folder,
                     failure *error) {
    const char *format =
        strlen(commit) == SHA1_DIGITS ? "--object-format=sha1" : "--object-format=sha256";
    return folder_make(folder, error) &&
           git_run(folder, GIT_WORDS("init", "--quiet", "--template=", format), NULL, error) &&
           borrow_objects(source, folder, error) && copy_tags_and_origin(source, folder, error) &&
           git_run(folder, GIT_WORDS("checkout", "--quiet", "--detach", commit), NULL, error) &&
           checkout_submodules(source, folder, error);
}
