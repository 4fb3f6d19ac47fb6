#include "fuzz/driver/intake.h"

#include "base/files.h"
#include "base/interrupt.h"
#include "base/machine.h"
#include "base/paths.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

/* After Ctrl-C, what an engine has just found is still worth a moment. */
static const double LAST_SECONDS = 1;

typedef struct dated_path {
    double time;
    const char *path;
} dated_path;

static int oldest_first(const void *a, const void *b) {
    const dated_path *left = a;
    const dated_path *right = b;
    return left->time != right->time ? (left->time < right->time ? -1 : 1)
                                     : strcmp(left->path, right->path);
}

static void add_oldest_first(const string_list *paths, string_list *line) {
    dated_path *dated = heap_zeroed(paths->count + 1, sizeof *dated);
    for (size_t i = 0; i < paths->count; i++) {
        dated[i] = (dated_path){file_time(paths->items[i]), paths->items[i]};
    }
    qsort(dated, paths->count, sizeof *dated, oldest_first);
    for (size_t i = 0; i < paths->count; i++) {
        string_list_add(line, dated[i].path);
    }
    free(dated);
}

bool intake_line_up_incoming(intake *self, failure *error) {
    string_list paths = {0};
    bool ok = corpus_list(&self->chosen.place->incoming, &paths, error);
    add_oldest_first(&paths, &self->waiting);
    string_list_free(&paths);
    return ok;
}

bool intake_line_up(intake *self, uint64_t seed, failure *error) {
    string_list kept = {0};
    bool ok = intake_line_up_incoming(self, error) &&
              corpus_list(&self->chosen.place->inputs, &kept, error);
    for (size_t i = 0; i < kept.count; i++) {
        string_list_add(&self->waiting, kept.items[(seed % kept.count + i) % kept.count]);
    }
    string_list_free(&kept);
    return ok;
}

bool intake_waiting(intake *self, double deadline, failure *error) {
    bool ok = true;
    for (bool is_done = true; ok && is_done && intake_left(self) > 0 && !interrupted();) {
        const char *path = self->waiting.items[self->next];
        ok = survey_try(&self->chosen, path, deadline, &is_done, error);
        if (ok && is_done && path_is_under(path, self->chosen.place->incoming.folder)) {
            unlink(path);
        }
        self->next += ok && is_done;
    }
    return ok;
}

static bool take_found(intake *self, fuzz_engine engine, double deadline, bool *is_done,
                       failure *error) {
    string_list found = {0};
    string_list fresh = {0};
    string_list line = {0};
    bool ok = workspace_list_found(self->chosen.place, engine, &found, error);
    for (size_t i = 0; i < found.count; i++) {
        if (!seen_has(&self->taken, &(spar_text){found.items[i], strlen(found.items[i])})) {
            string_list_add(&fresh, found.items[i]);
        }
    }
    add_oldest_first(&fresh, &line);
    *is_done = true;
    for (char **path = line.items; ok && *is_done && path && *path; path++) {
        uint64_t edges = self->chosen.edges;
        deadline = interrupted() ? fmin(deadline, clock_seconds() + LAST_SECONDS) : deadline;
        ok = survey_try(&self->chosen, *path, deadline, is_done, error);
        if (*is_done) {
            seen_add(&self->taken, &(spar_text){*path, strlen(*path)}, NULL);
        }
        self->last_new =
            self->chosen.edges > edges ? fmax(self->last_new, file_time(*path)) : self->last_new;
    }
    string_list_free(&line);
    string_list_free(&fresh);
    string_list_free(&found);
    return ok;
}

bool intake_so_far(intake *self, fuzz_engine engine, double deadline, failure *error) {
    bool is_done = false;
    return take_found(self, engine, deadline, &is_done, error);
}

/* A file may have been read while it was being written, so all are looked at again. */
bool intake_all(intake *self, fuzz_engine engine, double deadline, bool *is_done, failure *error) {
    seen_free(&self->taken);
    bool ok = take_found(self, engine, deadline, is_done, error) &&
              (!*is_done || workspace_mark_taken(self->chosen.place, engine, error));
    seen_free(&self->taken);
    return ok;
}

void intake_close(intake *self) {
    survey_close(&self->chosen);
    string_list_free(&self->waiting);
    seen_free(&self->taken);
}

static bool choose_from_all(workspace *place, string_list *chosen, failure *error) {
    intake all = {0};
    survey_open(&all.chosen, place, -1);
    bool ok = workspace_lock(place, error) && intake_line_up(&all, 0, error) &&
              intake_waiting(&all, INFINITY, error);
    for (fuzz_engine engine = 0; ok && engine < ENGINES; engine++) {
        bool is_done = false;
        ok = intake_all(&all, engine, INFINITY, &is_done, error);
    }
    survey_list(&all.chosen, chosen);
    intake_close(&all);
    return ok;
}

static bool export_target(const fuzz_target *target, const char *out, const char *folder,
                          size_t *count, failure *error) {
    workspace place = workspace_in(out, target);
    string_list all = {0};
    string_list chosen = {0};
    bool ok = workspace_list_inputs(&place, &all, error) &&
              (all.count == 0 || choose_from_all(&place, &chosen, error)) &&
              corpus_add_files(&(corpus){target, (char *)folder}, &chosen, error);
    *count += chosen.count;
    string_list_free(&chosen);
    string_list_free(&all);
    workspace_free(&place);
    return ok;
}

bool intake_export(const fuzz_entry *entry, const char *out, const char *folder, size_t *count,
                   failure *error) {
    for (fuzz_kind kind = 0; kind < FUZZ_KINDS; kind++) {
        if (entry_has_target(entry, kind) &&
            !export_target(&(fuzz_target){entry, kind}, out, folder, count, error)) {
            return false;
        }
    }
    return true;
}
