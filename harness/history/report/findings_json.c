#include "history/report/findings_json.h"

#include "base/hash/hash.h"

enum {
    FIXED_IN_FULL = 20 /* older ones lose their inputs, so that the page stays small */
};

/* It holds nothing that a later night or a merge of histories would change. */
static void add_id(json_t *found, const char *identity) {
    uint64_t hash = hash_string(identity, 0);
    const char *const keys[] = {"problem", "solver", "machine"};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        hash = hash_string(member_or_empty(found, keys[i]), hash);
    }
    json_object_set_new(found, "id", json_text(format_hash(hash).text));
}

static void add_runs(json_t *found, const history *past, int64_t first_id, int64_t fixed_id) {
    size_t first = runs_through(past, first_id);
    size_t fixed = runs_through(past, fixed_id);
    const stored_run *since = first ? &past->runs[first - 1] : &(stored_run){0};
    const stored_run *end = fixed ? &past->runs[fixed - 1] : &(stored_run){0};
    json_object_update_new(
        found, json_pack("{so so sI so so so}", "since", json_text(run_name(since)), "since_date",
                         json_text(since->date), "since_run", (json_int_t)first, "fixed_in",
                         json_text(run_name(end)), "fixed_date", json_text(end->date), "fixed_run",
                         fixed ? json_integer((json_int_t)fixed) : json_null()));
}

static json_t *stored_json(database *store, const history *past) {
    json_t *findings = database_json(
        store,
        database_query(store,
                       "SELECT iif(fixed_run NOT NULL, 'fixed', iif(ignored IS NULL, 'open',"
                       " 'ignored')) AS status, ignored, problem, solver, stage, facts, verdict,"
                       " input, expected, actual, detail, drawing, file, replay, machine,"
                       " digest AS id, first_run AS since_run, fixed_run FROM findings"
                       " ORDER BY ignored NOT NULL, findings.id",
                       ""));
    for (size_t i = 0; i < json_array_size(findings); i++) {
        json_t *found = json_array_get(findings, i);
        json_object_update_missing_new(found, json_loads(member_or_empty(found, "facts"), 0, NULL));
        json_object_del(found, "facts");
        add_id(found,
               member_or_empty(found, member_text(found, "first_digest") ? "first_digest" : "id"));
        json_object_del(found, "first_digest");
        add_runs(found, past, (int64_t)member_count(found, "since_run"),
                 (int64_t)member_count(found, "fixed_run"));
    }
    return findings;
}

/* A failing benchmark is a finding without an input, whose problem is its suite. */
static json_t *failing_json(const history *past, const failing_benchmark *benchmark) {
    const stored_run *since = benchmark->since;
    json_t *found =
        json_pack("{ss so so ss ss sn sn sn so sn sn sn so sb}", "status",
                  benchmark->fixed ? "fixed" : "open", "problem", json_text(since->suite), "solver",
                  json_text(benchmark->name), "stage", since->is_night ? "bench" : "import",
                  "verdict", FAILING_BENCHMARK, "input", "expected", "actual", "detail",
                  json_text(benchmark->message), "drawing", "file", "replay", "machine",
                  json_text(history_machine(past, since->machine)->label), "new",
                  !benchmark->reported && !benchmark->fixed);
    if (benchmark->is_advisory && !benchmark->fixed) {
        json_object_update_new(
            found, json_pack("{ss ss}", "status", "ignored", "ignored", "its rule is advisory"));
    }
    add_id(found, since->date);
    add_runs(found, past, since->id, benchmark->fixed ? benchmark->fixed->id : 0);
    return found;
}

static void add_failing(json_t *all, const history *past, const failing_list *list) {
    for (size_t i = 0; i < list->count; i++) {
        json_array_append_new(all, failing_json(past, &list->items[i]));
    }
}

static uint64_t recency(const json_t *found) {
    return member_is(found, "status", "fixed") ? member_count(found, "fixed_run") : UINT64_MAX;
}

/* Keeps the order of equals. */
static json_t *by_recency(const json_t *findings) {
    json_t *sorted = json_array();
    for (size_t i = 0; i < json_array_size(findings); i++) {
        json_t *found = json_array_get(findings, i);
        size_t at = i;
        while (at > 0 && recency(json_array_get(sorted, at - 1)) < recency(found)) {
            at--;
        }
        json_array_insert(sorted, at, found);
    }
    return sorted;
}

static void shorten_old(const json_t *findings) {
    const char *const keys[] = {"input", "expected", "actual", "detail", "drawing"};
    for (size_t i = 0, fixed = 0; i < json_array_size(findings); i++) {
        json_t *found = json_array_get(findings, i);
        fixed += member_is(found, "status", "fixed");
        for (size_t key = 0; fixed > FIXED_IN_FULL && key < COUNT_OF(keys); key++) {
            json_object_set_new(found, keys[key], json_null());
        }
    }
}

json_t *findings_json(database *store, const review *reviewed) {
    json_t *all = json_array();
    failing_list fixed = failing_load_fixed(store, &reviewed->past);
    add_failing(all, &reviewed->past, &reviewed->failing);
    add_failing(all, &reviewed->past, &fixed);
    failing_free(&fixed);
    json_t *stored = stored_json(store, &reviewed->past);
    json_array_extend(all, stored);
    json_decref(stored);
    json_t *sorted = by_recency(all);
    json_decref(all);
    shorten_old(sorted);
    return sorted;
}
