#include "nightly/steps.h"

#include "base/files.h"
#include "base/hash/hash.h"
#include "base/output/style.h"
#include "base/words.h"
#include "bench/stats/date.h"
#include "history/commit_order.h"
#include "result/result_json.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static void record_stage(database *store, int64_t run, const stage *part) {
    static const char *const outcomes[] = {[STAGE_SKIPPED] = "skipped",
                                           [STAGE_DONE] = "done",
                                           [STAGE_FAILED] = "failed",
                                           [STAGE_INTERRUPTED] = "interrupted"};
    spar_text notes = {0};
    for (size_t i = 0; i < part->notes.count; i++) {
        spar_printf(&notes, "%s%s", i ? "\n" : "", part->notes.items[i]);
    }
    DATABASE_RUN(store, "INSERT INTO stages VALUES (?, ?, ?, ?, ?, ?)", "issfss", run, part->name,
                 outcomes[part->outcome], part->seconds, part->summary, text_string(&notes));
    text_free(&notes);
}

static void record_search(database *store, int64_t run, const stage *part) {
    char *seed = heap_format("%" PRIu64, part->result.seed);
    for (size_t i = 0; i < part->result.problem_count; i++) {
        const problem_result *problem = &part->result.problems[i];
        const fuzz_tally *all = problem->fuzzed ? &problem->fuzzed->all : NULL;
        DATABASE_RUN(store, "INSERT INTO searches VALUES (?, ?, ?, ?, ?, ?, ?, ?)", "isssifff", run,
                     part->name, problem->name, seed, (int64_t)problem->cases,
                     all ? (double)all->edges : NAN, all ? (double)all->total_edges : NAN,
                     all ? fuzz_rate(all) : NAN);
    }
    free(seed);
}

/* A saved file is named after a hash of what it holds. */
label finding_digest(const finding *found) {
    return format_hash(
        hash_string(found->file ? path_name(found->file) : text_string(&found->input.text), 0));
}

/* One that was found before keeps its first run, unless it had been fixed and is back. */
static void record_finding(const night *tonight, database *store, int64_t run, const char *problem,
                           const finding *found) {
    const char *machine = tonight->plan.origin.machine;
    json_t *known = finding_facts(tonight, problem, found);
    char *facts = heap_checked(json_dumps(known, JSON_COMPACT));
    const char *file = found->file;
    spar_text content = {0};
    failure ignored = {0};
    bool has_content = file && file_read(file, &content, &ignored);
    DATABASE_RUN(
        store,
        "INSERT INTO findings (problem, solver, digest, stage, verdict, input, expected, actual,"
        " detail, drawing, file, content, replay, first_run, last_run, machine, ignored, facts)"
        " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?14, ?14, ?15, ?16, json_patch('{}', ?17))"
        " ON CONFLICT DO UPDATE SET last_run = ?14, fixed_run = NULL, verdict = ?5, actual = ?8, "
        "detail = ?9, ignored = ?16, file = ?11, replay = ?13, first_run = iif(fixed_run IS NULL, "
        "first_run, ?14), facts = json_patch(iif(fixed_run IS NULL, facts, '{}'), ?17)",
        "sssssssssssbsisss", problem, finding_solver_name(found), finding_digest(found).text,
        searcher_name(found->found_by), verdict_name(found->verdict),
        found->lacks_input || found->growth ? NULL : text_string(&found->input.text),
        found->expected, found->actual, found->detail, found->drawing, file,
        has_content ? &content : NULL, found->replay, run, machine, found->ignored, facts);
    free(facts);
    json_decref(known);
    text_free(&content);
}

/* The fault has been known since the earlier finding's first night, and links to that still hold.
 */
static void supersede(database *store, const char *machine, const earlier_finding *earlier) {
    DATABASE_RUN(
        store,
        "UPDATE findings SET (first_run, facts) = (SELECT min(findings.first_run, first_run),"
        " json_set(findings.facts, '$.first_digest', coalesce(json_extract(facts, "
        "'$.first_digest'), digest))"
        " FROM findings AS earlier WHERE id = ?)"
        " WHERE problem = ? AND solver = ? AND digest = ? AND machine = ?",
        "issss", earlier->id, earlier->problem, finding_solver_name(earlier->successor),
        finding_digest(earlier->successor).text, machine);
    DATABASE_RUN(store, "DELETE FROM findings WHERE id = ?", "i", earlier->id);
}

static void record_findings(const night *tonight, database *store, int64_t run) {
    const char *machine = tonight->plan.origin.machine;
    /* Version 1 of the history did not always know where a night ran. */
    DATABASE_RUN(store,
                 "UPDATE OR REPLACE findings SET machine = ? WHERE machine = '" UNNAMED_MACHINE "'",
                 "s", machine);
    const earlier_finding *end = tonight->earlier + tonight->earlier_count;
    for (const earlier_finding *each = tonight->earlier; each < end; each++) {
        DATABASE_RUN(store,
                     "UPDATE findings SET ignored = ?2, last_run = iif(?3, ?5, last_run), "
                     "fixed_run = iif(?4, ?5, NULL) WHERE id = ?1",
                     "isiii", each->id, each->ignored, (int64_t)(each->fate == EARLIER_FAILS),
                     (int64_t)(each->fate == EARLIER_FIXED), run);
    }
    for (size_t i = 0; i < tonight->result.problem_count; i++) {
        const problem_result *problem = &tonight->result.problems[i];
        for (size_t at = 0; at < problem->finding_count; at++) {
            record_finding(tonight, store, run, problem->name, &problem->findings[at]);
        }
    }
    for (const earlier_finding *each = tonight->earlier; each < end; each++) {
        if (each->fate == EARLIER_SUPERSEDED) {
            supersede(store, machine, each);
        }
    }
}

static bool tried_every_benchmark(const night *tonight) {
    return tonight->bench.outcome == STAGE_DONE && tonight->bench.result.left_out.count == 0 &&
           !tonight->plan.filter && tonight->plan.shard.count <= 1 &&
           tonight->plan.names->count == 0;
}

int64_t record_sweep(const night *tonight, database *store) {
    const project *plan = tonight->plan.targets;
    run_origin origin = tonight->plan.origin;
    origin.commit = origin.commit ? origin.commit : tonight->head;
    origin.suite = tonight->suite;
    origin.project = plan->file;
    origin.rules = plan->file ? &plan->rules : NULL;
    origin.is_dirty = tonight->changes.replaced.count > 0;
    char *shard =
        heap_format("%" PRIu64 "/%" PRIu64, tonight->plan.shard.index, tonight->plan.shard.count);
    origin.part = tried_every_benchmark(tonight)  ? NULL
                  : tonight->plan.shard.count > 1 ? shard
                                                  : "";
    int64_t run = record_run(store, &tonight->bench.result.timings, &origin);
    free(shard);
    record_position(store, run, plan->folder);
    confirmations_store(store, &tonight->confirmations, run);
    record_unchecked(store, run, &tonight->result.unchecked);
    return run;
}

static void record_coverage(database *store, int64_t run, const run_result *counted) {
    for (const problem_result *each = counted->problems;
         each < counted->problems + counted->problem_count; each++) {
        for (size_t i = 0; each->coverage && i < each->coverage->file_count; i++) {
            const covered_file *file = &each->coverage->files[i];
            DATABASE_RUN(store, "INSERT OR IGNORE INTO coverage VALUES (?, ?, ?, ?, ?)", "issii",
                         run, each->name, covered_file_name(file), (int64_t)file->lines,
                         (int64_t)file->covered);
        }
    }
}

static void record_turns(const night *tonight, database *store, int64_t run) {
    for (const bench_unit *each = tonight->units.items;
         each < tonight->units.items + tonight->units.count; each++) {
        if (each->had_turn) {
            DATABASE_RUN(store, "INSERT OR REPLACE INTO turns VALUES (?, ?, ?, ?, ?)", "sssif",
                         tonight->plan.origin.machine, tonight->suite, each->name, run,
                         each->usual_seconds);
        }
    }
}

int64_t night_record(const night *tonight, database *store) {
    int64_t run = record_sweep(tonight, store);
    record_turns(tonight, store, run);
    record_coverage(store, run, &tonight->coverage);
    record_stage(store, run, &tonight->bench);
    record_stage(store, run, &tonight->fuzz);
    record_stage(store, run, &tonight->verify);
    record_search(store, run, &tonight->fuzz);
    record_search(store, run, &tonight->verify);
    record_findings(tonight, store, run);
    return run;
}

static bool save_stages(const night *tonight, const char *folder) {
    const stage *stages[] = {&tonight->bench, &tonight->fuzz, &tonight->verify};
    bool saved = true;
    for (size_t i = 0; saved && i < COUNT_OF(stages); i++) {
        json_t *document =
            stages[i]->outcome != STAGE_SKIPPED ? result_to_json(&stages[i]->result) : NULL;
        char *text = document ? heap_checked(json_dumps(document, JSON_COMPACT)) : NULL;
        json_decref(document);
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
