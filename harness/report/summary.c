#include "report/report.h"

#include "report/trend_json.h"
#include "report/verdict_table.h"
#include "json/lenient_json.h"

#define LATEST_RUN "(SELECT id FROM runs ORDER BY date DESC, id DESC LIMIT 1)"

static json_t *latest_json(database *store) {
    json_t *rows = database_json(
        store,
        database_query(store,
                       "SELECT date, source, commit_id AS 'commit', compiler, flags, machine_id,"
                       " name AS machine, cpu, cpus, isa FROM runs"
                       " JOIN machines ON machines.id = machine_id WHERE runs.id = " LATEST_RUN,
                       ""));
    json_t *latest = json_incref(json_array_get(rows, 0));
    json_decref(rows);
    return latest;
}

static json_t *stages_json(database *store) {
    return database_json(store,
                         database_query(store,
                                        "SELECT name, outcome, seconds, summary, notes FROM stages"
                                        " WHERE run_id = " LATEST_RUN " ORDER BY rowid",
                                        ""));
}

/* Every open finding, and the latest of the fixed ones. */
static json_t *findings_json(database *store) {
    return database_json(
        store,
        database_query(
            store,
            "SELECT iif(fixed_run IS NULL, 'open', 'fixed') AS status, problem, solver, stage,"
            " verdict, input, expected, actual, detail, drawing, file, replay,"
            " coalesce(found.commit_id, found.date) AS since, found.date AS since_date,"
            " coalesce(fixed.commit_id, fixed.date) AS fixed_in, fixed.date AS fixed_date"
            " FROM findings JOIN runs AS found ON found.id = first_run"
            " LEFT JOIN runs AS fixed ON fixed.id = fixed_run WHERE fixed_run IS NULL"
            " OR findings.id IN (SELECT id FROM findings ORDER BY fixed_run DESC LIMIT 20)"
            " ORDER BY fixed_run IS NOT NULL, fixed_run DESC, findings.id",
            ""));
}

static json_t *fuzzing_json(database *store) {
    return database_json(
        store, database_query(
                   store,
                   "SELECT date, commit_id AS 'commit', problem, cases, edges, total_edges, rate"
                   " FROM searches JOIN runs ON runs.id = run_id"
                   " WHERE stage = 'fuzz' AND edges > 0 ORDER BY date, runs.id",
                   ""));
}

static size_t count_with(const json_t *summary, const char *list, const char *key,
                         const char *value) {
    const json_t *items = json_object_get(summary, list);
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(items); i++) {
        count += member_is(json_array_get(items, i), key, value);
    }
    return count;
}

static void add_clause(spar_text *text, size_t count, const char *noun) {
    if (count > 0) {
        spar_printf(text, "%s%zu %s%s", text->length ? ", " : "", count, noun,
                    count > 1 ? "s" : "");
    }
}

static void conclude(json_t *summary, const size_t totals[SPEED_VERDICTS]) {
    spar_text headline = {0};
    add_clause(&headline, count_with(summary, "findings", "status", "open"), "open finding");
    add_clause(&headline, totals[SPEED_REGRESSION], "regression");
    const char *status = headline.length ? "attention" : "clear";
    size_t failed_stages = count_with(summary, "stages", "outcome", "failed");
    size_t cut_stages = count_with(summary, "stages", "outcome", "interrupted");
    status = !headline.length && failed_stages + cut_stages > 0 ? "incomplete" : status;
    add_clause(&headline, failed_stages, "failed stage");
    add_clause(&headline, cut_stages, "interrupted stage");
    text_add(&headline, headline.length ? "" : "Nothing needs attention");

    spar_text counts = {0};
    text_add_totals(&counts, totals);
    json_object_update_new(summary,
                           json_pack("{ss ss ss}", "status", status, "headline",
                                     text_string(&headline), "totals", text_string(&counts)));
    text_free(&counts);
    text_free(&headline);
}

json_t *report_summary(database *store, const review *reviewed, const char *program) {
    json_t *benchmarks = json_array();
    size_t totals[SPEED_VERDICTS] = {0};
    for (size_t i = 0; i < reviewed->past.series_count; i++) {
        json_array_append_new(benchmarks,
                              trend_json(store, reviewed, &reviewed->trends[i], program));
        totals[reviewed->trends[i].judged.verdict]++;
    }
    json_t *summary = json_document();
    json_object_set_new(summary, "runs", json_integer((json_int_t)reviewed->past.run_count));
    json_object_set_new(summary, "threshold", json_real(reviewed->threshold_percent));
    json_object_set_new(summary, "latest", latest_json(store));
    json_object_set_new(summary, "stages", stages_json(store));
    json_object_set_new(summary, "findings", findings_json(store));
    json_object_set_new(summary, "benchmarks", benchmarks);
    json_object_set_new(summary, "fuzzing", fuzzing_json(store));
    conclude(summary, totals);
    return summary;
}
