#include "history/merge.h"

#include "history/commit_order.h"
#include "history/lineage.h"
#include "history/project_suite.h"
#include "history/row_copy.h"
#include "history/stored_rules.h"

/* Of the runs with these ids, either of which may be NULL. They go by position if both have one. */
#define LATER_RUN(a, b)                                                                            \
    "(SELECT id FROM runs WHERE id IN (" a ", " b ")"                                              \
    " ORDER BY iif(count(position) OVER () = 2, position, 0) DESC, date DESC, id DESC LIMIT 1)"

#define DATE_OF(run) "(SELECT date FROM runs WHERE id = " run ")"

/* Our suite for the project of this row; or NULL. Its folder may differ from machine to machine,
 * and without git only its keys tell it. */
static char *known_suite(database *ours, const row_copy *copy) {
    sqlite3_stmt *rows = database_query(
        ours,
        "SELECT suite FROM projects WHERE path = ?1 OR (inner_path = ?2 AND (root_commit = ?3"
        " OR remote = ?4 OR ((root_commit IS NULL OR ?3 = '') AND (remote IS NULL OR ?4 = '') AND "
        "keys = ?5)))"
        " ORDER BY path = ?1 DESC LIMIT 1",
        "sssss", row_text(copy, "path"), row_text(copy, "inner_path"),
        row_text(copy, "root_commit"), row_text(copy, "remote"), row_text(copy, "keys"));
    char *suite = NULL;
    while (database_next(ours, rows)) {
        suite = column_copy(rows, 0);
    }
    return suite;
}

/* The first project of every history has the same suite, so another project needs a new one. */
static void merge_projects(row_source *source) {
    row_copy copy = row_copy_start(source, "projects", "DO NOTHING");
    while (row_copy_next(&copy)) {
        const char *theirs = row_text(&copy, "suite");
        char *suite = known_suite(source->ours, &copy);
        if (!suite && DATABASE_RUN(source->ours, "SELECT count(*) FROM projects WHERE suite = ?",
                                   "s", theirs)) {
            suite = heap_format(PROJECT_FILE_NAME " in %s", row_text(&copy, "path"));
        }
        if (suite) {
            json_object_set_new_nocheck(source->suites, theirs, json_string_nocheck(suite));
        }
        row_copy_insert(&copy);
        free(suite);
    }
    row_copy_end(&copy);
}

static void merge_machines(row_source *source) {
    row_copy copy = row_copy_start(source, "machines", "DO UPDATE SET cpus = cpus");
    while (row_copy_next(&copy)) {
        id_map_add(&source->machines, (id_pair){row_integer(&copy, "id"), row_copy_insert(&copy)});
    }
    row_copy_end(&copy);
}

static bool is_theirs_too(const json_t *shared, int64_t run) {
    return json_object_get(shared, format_count((uint64_t)run).text);
}

/* Two runs of one history may be alike in all this, so each of ours stands for only one of theirs.
 */
static int64_t same_run(const row_copy *copy, const json_t *shared) {
    const row_source *source = copy->source;
    sqlite3_stmt *rows = database_query(
        source->ours,
        "SELECT id FROM runs WHERE fingerprint = ? AND date = ? AND machine_id = ? AND suite = ?"
        " AND coalesce(commit_id, '') = ? AND coalesce(part, '') = ? ORDER BY id",
        "ssisss", row_text(copy, "fingerprint"), row_text(copy, "date"),
        id_map_find(&source->machines, row_integer(copy, "machine_id")).ours,
        our_suite(source, row_text(copy, "suite")), row_text(copy, "commit_id"),
        row_text(copy, "part"));
    int64_t found = 0;
    while (database_next(source->ours, rows)) {
        int64_t run = sqlite3_column_int64(rows, 0);
        found = found || is_theirs_too(shared, run) ? found : run;
    }
    return found;
}

/* Returns the set of our runs that they have too. */
static json_t *merge_runs(row_source *source) {
    json_t *shared = json_object();
    row_copy copy = row_copy_start(source, "runs", "DO NOTHING");
    while (row_copy_next(&copy)) {
        int64_t known = same_run(&copy, shared);
        int64_t run = known ? known : row_copy_insert(&copy);
        if (!known) { /* their positions count their runs, and not ours */
            DATABASE_RUN(source->ours, "UPDATE runs SET position = NULL WHERE id = ?", "i", run);
        } else if (row_integer(&copy, "position")) {
            DATABASE_RUN(source->ours,
                         "UPDATE runs SET commit_hash = nullif(?, ''), commit_depth = ?"
                         " WHERE id = ? AND position IS NULL",
                         "sii", row_text(&copy, "commit_hash"), row_integer(&copy, "commit_depth"),
                         run);
        }
        if (run) {
            id_map_add(&source->runs, (id_pair){row_integer(&copy, "id"), run, !known});
            json_object_set_new(shared, format_count((uint64_t)run).text, json_true());
        }
    }
    row_copy_end(&copy);
    return shared;
}

static bool is_placed(database *store, int64_t run) {
    return DATABASE_RUN(store, "SELECT position NOT NULL FROM runs WHERE id = ?", "i", run);
}

/* Each history keeps its own order of runs within the whole. */
static void merge_order(const row_source *source) {
    id_map order = {0};
    sqlite3_stmt *rows = database_query(
        source->theirs,
        "SELECT id FROM runs WHERE position NOT NULL ORDER BY machine_id, suite, position", "");
    while (database_next(source->theirs, rows)) {
        id_map_add(&order, id_map_find(&source->runs, sqlite3_column_int64(rows, 0)));
    }
    for (size_t at = 0, next = 0; at < order.count; at++) {
        next = next > at ? next : at;
        while (next < order.count && !is_placed(source->ours, order.pairs[next].ours)) {
            next++;
        }
        if (next > at) {
            place_between(source->ours, order.pairs[at].ours, at ? order.pairs[at - 1].ours : 0,
                          next < order.count ? order.pairs[next].ours : 0);
        }
    }
    free(order.pairs);
}

#define LATER_ALERT LATER_RUN("alerted_run", "excluded.alerted_run")
#define LATER_ACCEPTANCE LATER_RUN("accepted_run", "excluded.accepted_run")

static void merge_series(row_source *source) {
    static const char conflict[] =
        "DO UPDATE SET alerted_run = " LATER_ALERT ", accepted_run = " LATER_ACCEPTANCE ","
        " command = coalesce(command, excluded.command), is_cost = max(is_cost, excluded.is_cost),"
        " is_retired = excluded.is_retired OR (is_retired AND excluded.is_inherited)";
    row_copy copy = row_copy_start(source, "series", conflict);
    while (row_copy_next(&copy)) {
        series_set set = {source->ours,
                          id_map_find(&source->machines, row_integer(&copy, "machine_id")).ours,
                          our_suite(source, row_text(&copy, "suite"))};
        char *scope_name = heap_copy(row_text(&copy, "scope"));
        if (scope_name[0]) {
            lineage_follow_scope(&set, row_text(&copy, "name"),
                                 &(scope){scope_name, .is_binding = true});
        }
        id_map_add(&source->series, (id_pair){row_integer(&copy, "id"), row_copy_insert(&copy)});
        free(scope_name);
    }
    row_copy_end(&copy);
}

/* A table without `conflict` is written once with its run, so only a new run's rows are copied. */
static void merge_table(const row_source *source, const char *table, const char *conflict) {
    row_copy copy = row_copy_start(source, table, conflict ? conflict : "DO NOTHING");
    while (row_copy_next(&copy)) {
        if (conflict || id_map_find(&source->runs, row_integer(&copy, "run_id")).is_new) {
            row_copy_insert(&copy);
        }
    }
    row_copy_end(&copy);
}

static void merge_tables(const row_source *source) {
    static const char *const written_once[] = {"results", "readings", "repetitions", "work",
                                               "stages",  "searches", "coverage",    "unchecked"};
    for (size_t i = 0; i < COUNT_OF(written_once); i++) {
        merge_table(source, written_once[i], NULL);
    }
    merge_table(source, "failures", "DO UPDATE SET reported = max(reported, excluded.reported)");
    merge_table(source, "checks", "DO UPDATE SET * WHERE cause IS NULL OR excluded.cause NOT NULL");
    merge_table(source, "turns",
                "DO UPDATE SET * WHERE excluded.run_id = " LATER_RUN("run_id", "excluded.run_id"));
    /* Whichever saw a finding last says how it stands. */
    merge_table(source, "findings",
                "DO UPDATE SET *, first_run = iif(coalesce(fixed_run, excluded.fixed_run) IS NULL "
                "AND " DATE_OF("first_run") " < " DATE_OF(
                    "excluded.first_run") ", first_run, excluded.first_run)"
                                          " WHERE coalesce(excluded.fixed_run, excluded.last_run) "
                                          "= " LATER_RUN(
                                              "coalesce(fixed_run, last_run)",
                                              "coalesce(excluded.fixed_run, excluded.last_run)"));
}

/* A night deletes a finding when a smaller input of the same fault takes its place. */
static void drop_superseded(const row_source *source, const json_t *shared) {
    json_t *open =
        database_json(source->ours, database_query(source->ours,
                                                   "SELECT id, last_run, digest FROM findings"
                                                   " WHERE fixed_run IS NULL",
                                                   ""));
    for (size_t i = 0; i < json_array_size(open); i++) {
        const json_t *each = json_array_get(open, i);
        if (is_theirs_too(shared, (int64_t)member_count(each, "last_run")) &&
            !DATABASE_RUN(source->theirs, "SELECT count(*) FROM findings WHERE digest = ?", "s",
                          member_or_empty(each, "digest"))) {
            DATABASE_RUN(source->ours, "DELETE FROM findings WHERE id = ?", "i",
                         (int64_t)member_count(each, "id"));
        }
    }
    json_decref(open);
}

/* A suite's rules are those of its latest run. Only a project's run says that there are none. */
static void merge_rules(const row_source *source, const json_t *shared) {
    sqlite3_stmt *rows = database_query(source->theirs,
                                        "SELECT suite FROM rules UNION SELECT suite FROM runs "
                                        "WHERE project NOT NULL AND NOT is_inherited",
                                        "");
    while (database_next(source->theirs, rows)) {
        const char *theirs = (const char *)sqlite3_column_text(rows, 0);
        const char *suite = our_suite(source, theirs);
        int64_t latest = DATABASE_RUN(
            source->ours, "SELECT id FROM runs WHERE suite = ? ORDER BY date DESC, id DESC LIMIT 1",
            "s", suite);
        if (is_theirs_too(shared, latest)) {
            rule_list rules = rules_load(source->theirs, theirs);
            rules_store(source->ours, suite, &rules);
            rules_free(&rules);
        }
    }
}

merged_runs history_merge(database *ours, database *theirs) {
    row_source source = {ours, theirs, .suites = json_object()};
    merge_projects(&source);
    merge_machines(&source);
    json_t *shared = merge_runs(&source);
    merge_order(&source);
    merge_series(&source);
    merge_tables(&source);
    drop_superseded(&source, shared);
    merge_rules(&source, shared);
    merged_runs counted = {.first = INT64_MAX};
    for (size_t at = 0; at < source.runs.count; at++) {
        const id_pair *run = &source.runs.pairs[at];
        counted.added += run->is_new;
        counted.duplicates += !run->is_new;
        counted.first = run->ours < counted.first ? run->ours : counted.first;
    }
    json_decref(shared);
    row_source_free(&source);
    return counted;
}
