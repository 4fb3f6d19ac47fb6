/* A night's findings: one for each cause among those of its stages, and the older ones replayed. */
#include "nightly/night.h"
#include "nightly/steps.h"

#include "base/files.h"
#include "base/hash.h"
#include "base/interrupt.h"
#include "findings/finding.h"
#include "json/json.h"

#include <math.h>
#include <string.h>

#define REPLAY_SECONDS 10.0

size_t count_unignored(const json_t *findings) {
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(findings); i++) {
        count += !member_text(json_array_get(findings, i), "ignored");
    }
    return count;
}

/* A saved file is named after a hash of what it holds. */
static label finding_digest(const json_t *found) {
    const char *file = member_text(found, "file");
    return format_hash(hash_string(file ? basename(file) : member_or_empty(found, "input"), 0));
}

/* The position among the findings of one that has this cause; or their count. */
static size_t find_cause(const json_t *findings, const char *problem, const char *cause) {
    size_t at = 0;
    while (at < json_array_size(findings) &&
           !(member_is(json_array_get(findings, at), "problem", problem) &&
             same_cause(member_or_empty(json_array_get(findings, at), "cause"), cause))) {
        at++;
    }
    return at;
}

/* A large input is left out of the JSON. */
static size_t input_length(const json_t *found) {
    const json_t *input = json_object_get(found, "input");
    return input ? json_string_length(input) : SIZE_MAX;
}

/* One fault is one finding, whichever stages met it. The smallest input shows it, and of equals,
 * the one with a sanitizer's word on where it happens. */
static void add_finding(json_t *all, json_t *found) {
    const char *cause = member_or_empty(found, "cause");
    size_t at = find_cause(all, member_or_empty(found, "problem"), cause);
    const json_t *known = json_array_get(all, at);
    if (!known) {
        json_array_append(all, found);
    } else if (input_length(found) < input_length(known) ||
               (input_length(found) == input_length(known) && cause_site(cause))) {
        json_array_set(all, at, found);
    }
    json_decref(found);
}

static void gather_findings(json_t *all, const stage *part) {
    const json_t *problems = json_object_get(part->result, "problems");
    for (size_t i = 0; i < json_array_size(problems); i++) {
        const json_t *problem = json_array_get(problems, i);
        const json_t *findings = json_object_get(problem, "findings");
        for (size_t each = 0; each < json_array_size(findings); each++) {
            json_t *found = json_copy(json_array_get(findings, each));
            json_object_update_new(
                found, json_pack("{ss ss ss}", "problem", member_or_empty(problem, "name"), "stage",
                                 part->name, "digest", finding_digest(found).text));
            add_finding(all, found);
        }
    }
}

json_t *tonights_findings(const night *tonight) {
    json_t *all = json_array();
    gather_findings(all, &tonight->bench);
    gather_findings(all, &tonight->fuzz);
    gather_findings(all, &tonight->verify);
    return all;
}

bool night_has_findings(const night *tonight) {
    json_t *all = tonights_findings(tonight);
    size_t count = count_unignored(all) + json_array_size(tonight->still_failing);
    json_decref(all);
    return count > 0;
}

static bool is_among(const json_t *findings, const json_t *earlier) {
    for (size_t i = 0; i < json_array_size(findings); i++) {
        const json_t *found = json_array_get(findings, i);
        if (member_is(found, "problem", member_or_empty(earlier, "problem")) &&
            member_is(found, "solver", member_or_empty(earlier, "solver")) &&
            member_is(found, "digest", member_or_empty(earlier, "digest"))) {
            return true;
        }
    }
    return false;
}

/* A project's problems are known only from what its stages have built. */
static bool was_built(const stage *part, const char *name) {
    const json_t *problems = json_object_get(part->result, "problems");
    bool is_there = false;
    for (size_t i = 0; i < json_array_size(problems); i++) {
        const json_t *problem = json_array_get(problems, i);
        is_there |= member_is(problem, "name", name) && !member_text(problem, "error");
    }
    return is_there;
}

static bool is_planned(const night *tonight, const json_t *earlier) {
    const stage *part = member_is(earlier, "stage", "fuzz") ? &tonight->fuzz : &tonight->verify;
    if (tonight->plan.base) {
        return was_built(part, member_or_empty(earlier, "problem"));
    }
    subject *const *each = tonight->plan.problems;
    while (*each && !member_is(earlier, "problem", (*each)->name)) {
        each++;
    }
    return *each && part->outcome != STAGE_SKIPPED;
}

/* From the history's own copy, so that it does not matter where the saved file went. It keeps its
 * name, whose suffix tells `fuzz` how to read it. */
static char *restore_input(const night *tonight, const json_t *earlier, const char *folder) {
    failure ignored = {0};
    database *store = database_begin(tonight->plan.db, DATABASE_READ, &ignored);
    if (!store) {
        return NULL;
    }
    char *path = heap_format("%s/%s", folder, basename(member_or_empty(earlier, "file")));
    sqlite3_stmt *row =
        database_query(store, "SELECT content FROM findings WHERE id = ? AND content IS NOT NULL",
                       "i", (int64_t)member_number(earlier, "id"));
    const void *content = database_next(store, row) ? sqlite3_column_text(row, 0) : NULL;
    if (!content || !file_replace(path, content, (size_t)sqlite3_column_bytes(row, 0), &ignored)) {
        free(path);
        path = NULL;
    }
    database_end(store, &ignored);
    return path;
}

/* An earlier finding that still fails, for the same cause as one of tonight's, gives way to that.
 */
static void note_replay(night *tonight, const json_t *fresh, const json_t *earlier,
                        const stage *again) {
    json_t *id = json_object_get(earlier, "id");
    json_t *failures = json_array();
    gather_findings(failures, again);
    const char *cause = member_or_empty(json_array_get(failures, 0), "cause");
    json_t *successor =
        json_array_size(failures) == 1
            ? json_array_get(fresh, find_cause(fresh, member_or_empty(earlier, "problem"), cause))
            : NULL;
    if (successor) {
        json_array_append_new(tonight->superseded, json_pack("{sO sO}", "id", id, "by", successor));
    } else if (again->exit_code == STATUS_OK || !member_text(earlier, "ignored")) {
        json_array_append(again->exit_code == STATUS_OK ? tonight->fixed : tonight->still_failing,
                          id);
    }
    json_decref(failures);
}

static void replay(night *tonight, const json_t *fresh, const json_t *earlier, const char *folder) {
    char *input = restore_input(tonight, earlier, folder);
    if (!input) {
        return;
    }
    bool from_fuzzing = member_is(earlier, "stage", "fuzz");
    string_list arguments = {0};
    string_list_add(&arguments, from_fuzzing ? "fuzz" : "verify");
    string_list_add(&arguments, member_or_empty(earlier, "problem"));
    add_option(&arguments, from_fuzzing ? "--replay" : "--input", input);
    add_option(&arguments, "--out", folder);
    add_option(&arguments, "--project",
               tonight->plan.base ? tonight->plan.base->present.file : NULL);
    stage again = {.name = "replay"};
    stage_run(&again, &arguments, REPLAY_SECONDS);
    if (again.outcome == STAGE_DONE) {
        note_replay(tonight, fresh, earlier, &again);
    }
    stage_free(&again);
    string_list_free(&arguments);
    free(input);
}

/* NULL if the history cannot be read; recording the night will say why. */
static json_t *open_findings(const night *tonight) {
    failure ignored = {0};
    database *store = database_begin(tonight->plan.db, DATABASE_READ, &ignored);
    if (!store) {
        return NULL;
    }
    json_t *open = database_json(
        store,
        database_query(store,
                       "SELECT id, problem, solver, digest, stage, file, ignored FROM findings"
                       " WHERE fixed_run IS NULL AND machine IN (?, '" UNNAMED_MACHINE "')",
                       "s", tonight->plan.origin.machine));
    database_end(store, &ignored);
    return open;
}

void step_recheck(night *tonight) {
    json_t *open = open_findings(tonight);
    json_t *fresh = tonights_findings(tonight);
    failure ignored = {0};
    char *folder = json_array_size(open) ? folder_make_temporary(&ignored) : NULL;
    for (size_t i = 0; folder && i < json_array_size(open) && !interrupted(); i++) {
        const json_t *earlier = json_array_get(open, i);
        if (is_planned(tonight, earlier) && !is_among(fresh, earlier)) {
            replay(tonight, fresh, earlier, folder);
        }
    }
    if (folder) {
        folder_remove(folder);
    }
    free(folder);
    json_decref(fresh);
    json_decref(open);
}
