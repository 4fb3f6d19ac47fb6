#include "build/checkout.h"

#include "base/files.h"
#include "base/paths.h"
#include "build/cache.h"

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
        /* That commit of the submodule may be gone for good, which is this revision's own trouble.
         */
        if (!ok && error->status == STATUS_ENVIRONMENT &&
            !ran_out_of_disk(folder, error->message)) {
            error->status = STATUS_USAGE;
        }
    }
    repository_free(&inner);
    free(target);
    free(own);
    return ok;
}

/* Each entry of the listing is "MODE HASH STAGE\tPATH". */
static bool checkout_submodules(const repository *source, const char *folder, failure *error) {
    static const char mode[] = "160000 ";
    string_list listing = {0};
    bool ok = !path_exists(folder, ".gitmodules") ||
              git_paths(folder, GIT_WORDS("ls-files", "--stage", "-z"), &listing, error);
    for (size_t i = 0; ok && i < listing.count; i++) {
        const char *entry = listing.items[i];
        const char *tab = strchr(entry, '\t');
        if (tab && starts_with(entry, mode)) {
            const char *hash = entry + strlen(mode);
            char *commit = heap_format("%.*s", (int)strcspn(hash, " "), hash);
            ok = checkout_submodule(source, folder, tab + 1, commit, error);
            free(commit);
        }
    }
    string_list_free(&listing);
    return ok;
}

/* The user's own settings say how to fetch what a partial clone lacks, and how files are filtered,
 * as by Git LFS. They are lent and not copied, since they may hold a token. */
static bool write_files(const repository *source, const char *commit, const char *folder,
                        failure *error) {
    char *settings = heap_format("include.path=%s/config", source->store);
    char *large_files = heap_format("lfs.storage=%s/lfs", source->store);
    bool ok = git_run(folder,
                      GIT_WORDS("-c", large_files, "-c", settings, "-c", "core.bare=false", "-c",
                                "core.sparseCheckout=false", "-c", "core.hooksPath=/dev/null", "-c",
                                "core.fsmonitor=false", "-c", "submodule.recurse=false", "checkout",
                                "--quiet", "--detach", commit),
                      NULL, error);
    free(large_files);
    free(settings);
    return ok;
}

static bool is_lfs_pointer(const char *folder, const char *name) {
    char *path = path_from(folder, name);
    spar_text text = {0};
    bool is_pointer = file_read_up_to(path, LARGEST_SETTINGS_FILE, &text, &(failure){0}) &&
                      starts_with(text_string(&text), "version https://git-lfs.");
    text_free(&text);
    free(path);
    return is_pointer;
}

/* git may leave a file out, or leave LFS's pointer to it, and still exit with 0. A pointer that the
 * user's own tree has too is not needed. */
static bool check_whole(const repository *source, const char *folder, failure *error) {
    string_list missing = {0};
    string_list large = {0};
    bool ok =
        git_paths(folder, GIT_WORDS("ls-files", "-z", "--deleted"), &missing, error) &&
        git_paths(folder, GIT_WORDS("ls-files", "-z", ":(attr:filter=lfs)"), &large, error) &&
        (missing.count == 0 ||
         FAIL(error, STATUS_ENVIRONMENT,
              "git cannot write %s; if the clone is partial, fetch it whole", missing.items[0]));
    for (char **name = large.items; ok && name && *name; name++) {
        ok = !is_lfs_pointer(folder, *name) || is_lfs_pointer(source->top, *name) ||
             FAIL(error, STATUS_ENVIRONMENT,
                  "Git LFS has left only a pointer to %s; run `git lfs install`, and unset "
                  "GIT_LFS_SKIP_SMUDGE",
                  *name);
    }
    string_list_free(&missing);
    string_list_free(&large);
    return ok;
}

bool checkout_commit(const repository *source, const char *commit, const char *folder,
                     failure *error) {
    const char *format =
        strlen(commit) == SHA1_DIGITS ? "--object-format=sha1" : "--object-format=sha256";
    return folder_make(folder, error) &&
           git_run(folder, GIT_WORDS("init", "--quiet", "--template=", format), NULL, error) &&
           borrow_objects(source, folder, error) && copy_tags_and_origin(source, folder, error) &&
           write_files(source, commit, folder, error) && check_whole(source, folder, error) &&
           checkout_submodules(source, folder, error);
}
