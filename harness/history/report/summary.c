#include "history/report/report.h"

#include "base/json/json.h"
#include "bench/profile/cause.h"
#include "build/web_address.h"
#include "history/report/caption.h"
#include "history/report/findings_json.h"
#include "history/report/outlook.h"
#include "history/report/trend_json.h"

static json_t *machines_json(database *store, const review *reviewed, const json_t *findings) {
    const history *past = &reviewed->past;
    json_t *machines = json_array();
    for (const stored_machine *each = past->machines; each < past->machines + past->machine_count;
         each++) {
        json_t *machine = json_pack("{sI so so}", "id", (json_int_t)each->id, "name",
                                    json_text(each->name), "label", json_text(each->label));
        json_object_update_new(machine, outlook_json(store, reviewed, findings, each));
        json_array_append_new(machines, machine);
    }
    return machines;
}

static json_t *suites_json(database *store) {
    sqlite3_stmt *rows =
        database_query(store, "SELECT DISTINCT suite FROM series ORDER BY suite", "");
    json_t *suites = json_array();
    while (database_next(store, rows)) {
        json_array_append_new(suites, json_text((const char *)sqlite3_column_text(rows, 0)));
    }
    return suites;
}

static json_t *fuzzing_json(database *store) {
    return database_json(
        store,
        database_query(
            store,
            "SELECT date, commit_id AS 'commit', problem, cases, edges, total_edges, rate, name AS "
            "machine, machine_id"
            " FROM searches JOIN runs ON runs.id = run_id JOIN machines ON machines.id = machine_id"
            " WHERE stage = 'fuzz' AND edges > 0 ORDER BY date, runs.id",
            ""));
}

/* For each fuzz target on each machine, the files of the last night that counted its lines. */
static json_t *coverage_json(database *store) {
    json_t *targets = database_json(
        store,
        database_query(store,
                       "SELECT problem, name AS machine, machine_id, date, commit_id AS 'commit', "
                       "run_id AS run,"
                       " sum(lines) AS lines, sum(covered) AS covered FROM coverage"
                       " JOIN runs ON runs.id = run_id JOIN machines ON machines.id = machine_id"
                       " WHERE (problem, run_id) IN (SELECT problem, max(run_id) FROM coverage"
                       "  JOIN runs ON runs.id = run_id GROUP BY problem, machine_id)"
                       " GROUP BY problem, run_id ORDER BY problem, machine_id",
                       ""));
    for (size_t i = 0; i < json_array_size(targets); i++) {
        json_t *target = json_array_get(targets, i);
        sqlite3_stmt *files = database_query(store,
                                             "SELECT file, lines, covered FROM coverage WHERE "
                                             "run_id = ? AND problem = ? ORDER BY file",
                                             "is", (int64_t)member_number(target, "run"),
                                             member_or_empty(target, "problem"));
        json_object_set_new(target, "files", database_json(store, files));
    }
    return targets;
}

/* Within one machine, so that each machine's regressions stand by themselves. */
static void share_causes(const json_t *benchmarks) {
    json_t *machines = json_object();
    for (size_t i = 0; i < json_array_size(benchmarks); i++) {
        const json_t *benchmark = json_array_get(benchmarks, i);
        const char *machine = member_or_empty(benchmark, "machine_label");
        if (!json_object_get(machines, machine)) {
            json_object_set_new(machines, machine, json_object());
        }
        json_t *steps = open_steps(benchmark);
        for (size_t at = 0; at < json_array_size(steps); at++) {
            cause_share(json_object_get(machines, machine), json_array_get(steps, at),
                        member_or_empty(benchmark, "name"));
        }
        json_decref(steps);
    }
    json_decref(machines);
}

static json_t *benchmarks_json(database *store, const review *reviewed, const char *program) {
    json_t *benchmarks = json_array();
    for (size_t i = 0; i < reviewed->past.series_count; i++) {
        const trend *each = &reviewed->trends[i];
        if (each->lead == each) {
            json_array_append_new(benchmarks, trend_json(store, reviewed, each, program));
        }
    }
    share_causes(benchmarks);
    return benchmarks;
}

static json_t *checkout_json(database *store, const history *past) {
    repository checkout = history_checkout(store, past);
    char *remote = checkout.top ? repository_remote(&checkout) : NULL;
    char *address = remote ? commit_address(remote) : NULL;
    json_t *facts =
        json_pack("{so so}", "commit_url", json_text(address), "tags", tags_json(past, &checkout));
    if (past->run_count > 0) {
        json_object_set_new(facts, "present_run",
                            json_integer((json_int_t)present_run(past, &checkout).place + 1));
    }
    free(address);
    free(remote);
    repository_free(&checkout);
    return facts;
}

json_t *report_summary(database *store, const review *reviewed, const char *program) {
    json_t *findings = findings_json(store, reviewed);
    json_t *summary = json_document();
    json_object_set_new(summary, "runs", json_integer((json_int_t)reviewed->past.run_count));
    json_object_set_new(summary, "threshold", json_real(reviewed->threshold_percent));
    json_object_update_new(summary, outlook_json(store, reviewed, findings, NULL));
    json_object_update_new(summary, checkout_json(store, &reviewed->past));
    json_object_set_new(summary, "machines", machines_json(store, reviewed, findings));
    outlook_heed_machines(summary, json_object_get(summary, "machines"));
    json_object_set_new(summary, "suites", suites_json(store));
    json_object_set_new(summary, "findings", findings);
    json_object_set_new(summary, "benchmarks", benchmarks_json(store, reviewed, program));
    json_object_set_new(summary, "fuzzing", fuzzing_json(store));
    json_object_set_new(summary, "coverage", coverage_json(store));
    return summary;
}
