#include "nightly/night.h"
#include "nightly/steps.h"

#include "base/files.h"
#include "history/commit_order.h"
#include "output/style.h"
#include "timings/date.h"
#include "json/json.h"

#include <string.h>

static void record_stage(database *store, int64_t run, const stage *part) {
    spar_text notes = {0};
    for (size_t i = 0; i < part->notes.count; i++) {
        spar_printf(&notes, "%s%s", i ? "\n" : "", part->notes.items[i]);
    }
    DATABASE_RUN(store, "INSERT INTO stages VALUES (?, ?, ?, ?, ?, ?)", "issfss", run, part->name,
                 stage_outcome_name(part->outcome), part->seconds, part->summary,
                 text_string(&notes));
    text_free(&notes);
}

static void record_search(database *store, int64_t run, const stage *part) {
    const json_t *problems = json_object_get(part->result, "problems");
    for (size_t i = 0; i < json_array_size(problems); i++) {
        const json_t *problem = json_array_get(problems, i);
        DATABASE_RUN(store, "INSERT INTO searches VALUES (?, ?, ?, ?, coalesce(?, 0), ?, ?, ?)",
                     "isssffff", run, part->name, member_or_empty(problem, "name"),
                     member_text(part->result, "seed"), member_number(problem, "cases"),
                     member_number(problem, "edges"), member_number(problem, "total_edges"),
                     member_number(problem, "rate"));
    }
}

/* One that was found before keeps its first run, unless it had been fixed and is back. */
static void record_finding(database *store, int64_t run, const char *machine, const json_t *found) {
    const char *file = member_text(found, "file");
    spar_text content = {0};
    failure ignored = {0};
    bool has_content = file && file_read(file, &content, &ignored);
    DATABASE_RUN(
        store,
        "INSERT INTO findings (problem, solver, digest, stage, verdict, input, expected, actual,"
        " detail, drawing, file, content, replay, first_run, last_run, machine, ignored)"
        " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?14, ?14, ?15, ?16)"
        " ON CONFLICT DO UPDATE SET last_run = ?14, fixed_run = NULL, verdict = ?5, actual = ?8, "
        "detail = ?9, ignored = ?16, first_run = iif(fixed_run IS NULL, first_run, ?14)",
        "sssssssssssbsiss", member_or_empty(found, "problem"), member_or_empty(found, "solver"),
        member_or_empty(found, "digest"), member_or_empty(found, "stage"),
        member_or_empty(found, "verdict"), member_text(found, "input"),
        member_text(found, "expected"), member_text(found, "actual"), member_text(found, "detail"),
        member_text(found, "drawing"), file, has_content ? &content : NULL,
        member_text(found, "replay"), run, machine, member_text(found, "ignored"));
    text_free(&content);
}

static void update_findings(database *store, const char *sql, int64_t run, const json_t *ids) {
    for (size_t i = 0; i < json_array_size(ids); i++) {
        DATABASE_RUN(store, sql, "ii", run, (int64_t)json_integer_value(json_array_get(ids, i)));
    }
}

/* The fault has been known since the earlier finding's first night. */
static void supersede(database *store, const char *machine, const json_t *pair) {
    int64_t id = (int64_t)json_integer_value(json_object_get(pair, "id"));
    const json_t *successor = json_object_get(pair, "by");
    DATABASE_RUN(store,
                 "UPDATE findings SET first_run = min(first_run, (SELECT first_run FROM findings "
                 "WHERE id = ?))"
                 " WHERE problem = ? AND solver = ? AND digest = ? AND machine = ?",
                 "issss", id, member_or_empty(successor, "problem"),
                 member_or_empty(successor, "solver"), member_or_empty(successor, "digest"),
                 machine);
    DATABASE_RUN(store, "DELETE FROM findings WHERE id = ?", "i", id);
}

int64_t record_sweep(const night *tonight, database *store) {
    const codebase *base = tonight->plan.base;
    run_origin origin = tonight->plan.origin;
    if (base) {
        origin.commit = origin.commit ? origin.commit : tonight->head;
        origin.suite = PROJECT_FILE_NAME;
        origin.project = base->present.file;
        origin.is_dirty = tonight->is_dirty;
    }
    int64_t run = record_run(store, &tonight->sweep, &origin);
    record_commit_depth(store, run, base ? base->present.folder : NULL);
    return run;
}

static void record_coverage(database *store, int64_t run, const stage *part) {
    const json_t *problems = json_object_get(part->result, "problems");
    for (size_t i = 0; i < json_array_size(problems); i++) {
        const json_t *problem = json_array_get(problems, i);
        const json_t *files = json_object_get(json_object_get(problem, "coverage"), "files");
        for (size_t at = 0; at < json_array_size(files); at++) {
            const json_t *file = json_array_get(files, at);
            DATABASE_RUN(store, "INSERT OR IGNORE INTO coverage VALUES (?, ?, ?, ?, ?)", "issff",
                         run, member_or_empty(problem, "name"), member_or_empty(file, "file"),
                         member_number(file, "lines"), member_number(file, "covered"));
        }
    }
}

int64_t night_record(const night *tonight, database *store) {
    int64_t run = record_sweep(tonight, store);
    const char *machine = tonight->plan.origin.machine;
    checks_store(store, &tonight->checks, run);
    record_coverage(store, run, &tonight->coverage);
    /* Version 1 of the history did not always know where a night ran. */
    DATABASE_RUN(store,
                 "UPDATE OR REPLACE findings SET machine = ? WHERE machine = '" UNNAMED_MACHINE "'",
                 "s", machine);
    record_stage(store, run, &tonight->bench);
    record_stage(store, run, &tonight->fuzz);
    record_stage(store, run, &tonight->verify);
    record_search(store, run, &tonight->fuzz);
    record_search(store, run, &tonight->verify);
    json_t *findings = tonights_findings(tonight);
    for (size_t i = 0; i < json_array_size(findings); i++) {
        record_finding(store, run, machine, json_array_get(findings, i));
    }
    json_decref(findings);
    for (size_t i = 0; i < json_array_size(tonight->superseded); i++) {
        supersede(store, machine, json_array_get(tonight->superseded, i));
    }
    update_findings(store, "UPDATE findings SET fixed_run = ? WHERE id = ?", run, tonight->fixed);
    update_findings(store, "UPDATE findings SET last_run = ? WHERE id = ?", run,
                    tonight->still_failing);
    return run;
}

static bool save_stages(const night *tonight, const char *folder) {
    const stage *stages[] = {&tonight->bench, &tonight->fuzz, &tonight->verify};
    bool saved = true;
    for (size_t i = 0; saved && i < COUNT_OF(stages); i++) {
        char *text = stages[i]->result ? json_dumps(stages[i]->result, JSON_COMPACT) : NULL;
        char *path = heap_format("%s/%s.json", folder, stages[i]->name);
        failure ignored;
        saved = !text || file_replace(path, text, strlen(text), &ignored);
        free(path);
        free(text);
    }
    if (saved) {
        print_warning("its results are in %s; import takes the bench.json there", folder);
    }
    return saved;
}

void night_save_aside(const night *tonight) {
    char *folder = heap_format("%s/unsaved/%s", tonight->plan.out,
                               format_date(tonight->plan.origin.date).text);
    failure ignored;
    char *elsewhere = save_stages(tonight, folder) ? NULL : folder_make_temporary(&ignored);
    if (elsewhere) {
        save_stages(tonight, elsewhere);
    }
    free(elsewhere);
    free(folder);
}
