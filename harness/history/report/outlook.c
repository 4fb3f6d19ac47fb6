#include "history/report/outlook.h"

#include "bench/stats/date.h"
#include "history/record.h"
#include "history/report/verdict_table.h"
#include "result/unchecked.h"

#include <string.h>

#define ALL_CLEAR "Nothing needs attention"

/* A machine that runs once a week is never stale. */
#define STALE_SECONDS (7.5 * 24 * 60 * 60)

/* In each query, ?1 is a machine's id, or 0 for any. */
#define LATEST_RUN                                                                                 \
    "(SELECT id FROM runs WHERE ?1 IN (0, machine_id) ORDER BY date DESC, id DESC LIMIT 1)"

/* That run; and if it is one of N shards, the last run of each of the others. */
#define LATEST_SHARDS                                                                              \
    "(SELECT id FROM (SELECT runs.id,"                                                             \
    " row_number() OVER (PARTITION BY runs.part ORDER BY runs.date DESC, runs.id DESC) AS age"     \
    " FROM runs, runs AS latest WHERE latest.id = " LATEST_RUN " AND ?1 IN (0, runs.machine_id)"   \
    " AND (runs.id = latest.id OR (runs.suite = latest.suite AND instr(latest.part, '/') AND"      \
    " substr(runs.part, instr(runs.part, '/')) = substr(latest.part, instr(latest.part, '/')))))"  \
    " WHERE age = 1)"

static json_t *latest_json(database *store, int64_t machine) {
    json_t *rows = database_json(
        store,
        database_query(store,
                       "SELECT date, source, commit_id AS 'commit', compiler, flags, machine_id,"
                       " name AS machine, cpu, cpus, isa FROM runs"
                       " JOIN machines ON machines.id = machine_id WHERE runs.id = " LATEST_RUN,
                       "i", machine));
    json_t *latest = json_incref(json_array_get(rows, 0));
    json_decref(rows);
    return latest;
}

/* Those of the latest run, and those that went wrong in any machine's last night. A night on a
 * machine without a name is taken to be any machine's. */
static json_t *stages_json(database *store, int64_t machine) {
    return database_json(
        store,
        database_query(
            store,
            "WITH nights AS (SELECT runs.id, machine_id, date, name AS machine,"
            " row_number() OVER (PARTITION BY name ORDER BY date DESC, runs.id DESC) AS own_age,"
            " row_number() OVER (ORDER BY date DESC, runs.id DESC) AS age"
            " FROM runs JOIN machines ON machines.id = machine_id WHERE source = 'nightly')"
            " SELECT name, outcome, seconds, summary, notes, machine, machine_id, date FROM stages"
            " JOIN nights ON nights.id = run_id WHERE run_id IN " LATEST_SHARDS
            " OR (outcome IN ('failed', 'interrupted') AND ?1 IN (0, machine_id)"
            " AND iif(machine = '" UNNAMED_MACHINE "', age, own_age) = 1)"
            " ORDER BY age, stages.rowid",
            "i", machine));
}

static json_t *last_runs_json(database *store, int64_t machine) {
    int64_t timed =
        DATABASE_RUN(store,
                     "SELECT count(DISTINCT name) FROM series WHERE id IN"
                     " (SELECT series_id FROM results WHERE run_id = " LATEST_RUN
                     " UNION SELECT series_id FROM readings WHERE run_id = " LATEST_RUN ")",
                     "i", machine);
    json_t *unchecked = database_json(
        store, database_query(
                   store, "SELECT what, why, kind FROM unchecked WHERE run_id IN " LATEST_SHARDS,
                   "i", machine));
    return json_pack("{so* so so sI}", "latest", latest_json(store, machine), "stages",
                     stages_json(store, machine), "unchecked", unchecked, "timed",
                     (json_int_t)timed);
}

bool is_long_ago(const history *past, const char *date) {
    const char *newest = past->runs[past->run_count - 1].date;
    int64_t then = 0;
    int64_t now = 0;
    return date_parse(date, strlen(date), &then) && date_parse(newest, strlen(newest), &now) &&
           (double)(now - then) > STALE_SECONDS;
}

typedef struct tally {
    size_t verdicts[SPEED_VERDICTS];
    size_t advisory, vanished, findings;
} tally;

static tally count_up(const review *reviewed, const json_t *findings,
                      const stored_machine *machine) {
    tally counts = {0};
    for (size_t i = 0; i < reviewed->past.series_count; i++) {
        const trend *each = &reviewed->trends[i];
        if (trend_counts(each) && (!machine || each->line->machine == machine)) {
            counts.verdicts[each->judged.verdict]++;
            counts.vanished += each->lead == each && each->has_vanished;
            counts.advisory +=
                each->judged.verdict == SPEED_REGRESSION && each->line->gauge.is_advisory;
        }
    }
    for (size_t i = 0; i < json_array_size(findings); i++) {
        const json_t *found = json_array_get(findings, i);
        counts.findings += member_is(found, "status", "open") &&
                           (!machine || member_is(found, "machine", machine->name) ||
                            member_is(found, "machine", machine->label));
    }
    return counts;
}

static size_t count_stages(const json_t *outlook, const char *outcome) {
    const json_t *stages = json_object_get(outlook, "stages");
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(stages); i++) {
        count += member_is(json_array_get(stages, i), "outcome", outcome);
    }
    return count;
}

static void add_clause(spar_text *text, size_t count, const char *noun) {
    if (count > 0) {
        spar_printf(text, "%s%zu %s%s", text->length ? ", " : "", count, noun,
                    count > 1 ? "s" : "");
    }
}

/* What the latest run left unchecked is the headline's last word. */
static void qualify(const json_t *outlook, spar_text *headline, const char **status) {
    unchecked_list list = {0};
    unchecked_read(&list, json_object_get(outlook, "unchecked"));
    bool is_broken = !headline->length && unchecked_any_fails(&list, false);
    char *clause = list.count ? unchecked_summary(&list, member_count(outlook, "timed")) : NULL;
    if (clause && strcmp(*status, "incomplete") != 0) {
        spar_printf(headline, "%s %s",
                    headline->length ? "; and"
                    : is_broken      ? "incomplete:"
                                     : "ok, but",
                    clause);
    }
    *status = is_broken ? "incomplete" : *status;
    free(clause);
    unchecked_free(&list);
}

static void conclude(json_t *outlook, const tally *counts) {
    spar_text headline = {0};
    add_clause(&headline, counts->findings, "open finding");
    add_clause(&headline, counts->verdicts[SPEED_REGRESSION] - counts->advisory, "regression");
    add_clause(&headline, counts->vanished, "missing benchmark");
    const char *status = headline.length ? "attention" : "clear";
    size_t failed_stages = count_stages(outlook, "failed");
    size_t cut_stages = count_stages(outlook, "interrupted");
    status = !headline.length && failed_stages + cut_stages > 0 ? "incomplete" : status;
    add_clause(&headline, failed_stages, "failed stage");
    add_clause(&headline, cut_stages, "interrupted stage");
    qualify(outlook, &headline, &status);
    text_add(&headline, headline.length ? "" : ALL_CLEAR);

    spar_text totals = {0};
    text_add_totals(&totals, counts->verdicts);
    json_object_update_new(outlook,
                           json_pack("{ss ss ss sI}", "status", status, "headline",
                                     text_string(&headline), "totals", text_string(&totals),
                                     "vanished", (json_int_t)counts->vanished));
    text_free(&totals);
    text_free(&headline);
}

/* Old news is no all-clear. */
static void mark_stale(json_t *outlook, const history *past) {
    const char *date = member_or_empty(json_object_get(outlook, "latest"), "date");
    bool is_stale = is_long_ago(past, date);
    bool was_clear = member_is(outlook, "status", "clear");
    json_object_set_new(outlook, "stale", json_boolean(is_stale));
    if (is_stale) {
        char *headline = heap_format("Stale: no run since %.10s%s%s", date, was_clear ? "" : "; ",
                                     was_clear ? "" : member_or_empty(outlook, "headline"));
        json_object_set_new(outlook, "headline", json_text(headline));
        free(headline);
    }
    if (is_stale && was_clear) {
        json_object_set_new(outlook, "status", json_text("incomplete"));
    }
}

void outlook_heed_machines(json_t *outlook, const json_t *machines) {
    size_t doubted = 0;
    for (size_t i = 0; i < json_array_size(machines); i++) {
        doubted += !member_is(json_array_get(machines, i), "headline", ALL_CLEAR);
    }
    if (doubted > 0 && member_is(outlook, "headline", ALL_CLEAR)) {
        json_object_set_new(outlook, "headline",
                            json_sprintf("ok, but %zu %s stale or not fully checked", doubted,
                                         doubted > 1 ? "machines are" : "machine is"));
    }
}

json_t *outlook_json(database *store, const review *reviewed, const json_t *findings,
                     const stored_machine *machine) {
    json_t *outlook = last_runs_json(store, machine ? machine->id : 0);
    tally counts = count_up(reviewed, findings, machine);
    conclude(outlook, &counts);
    if (machine && reviewed->past.run_count > 0) {
        mark_stale(outlook, &reviewed->past);
    }
    return outlook;
}
