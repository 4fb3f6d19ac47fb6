/* The night's sweep. A spar program times itself, and a project's suites are timed from outside. */
#include "nightly/steps.h"

#include "base/files.h"
#include "base/interrupt.h"
#include "base/machine.h"
#include "base/paths.h"
#include "base/pattern.h"
#include "bench/suites/suite_sweep.h"
#include "history/alarm.h"
#include "result/verdicts.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#define SHORTEST_RETIMING 1.0
#define LEAST_SPARE_SECONDS 1.0 /* worth another process: the nominal cost of two benchmarks */

enum {
    RETIMING_PROCESSES = 2, /* with the sweep's own, the median of three */
};

/* `names` is NULL for all that the plan takes. Beyond what one pattern holds, they are left out. */
static void sweep_program(const night *tonight, const string_list *names, double seconds,
                          run_result *run) {
    size_t count = !names                                 ? 0
                   : names->count < MOST_NAMES_IN_PATTERN ? names->count
                                                          : MOST_NAMES_IN_PATTERN;
    char *filter = names ? pattern_for_names((const char *const *)names->items, count) : NULL;
    string_list shard = {0};
    if (!names && tonight->plan.shard.count > 0) {
        string_list_take(&shard, heap_format("--shard=%" PRIu64 "/%" PRIu64,
                                             tonight->plan.shard.index, tonight->plan.shard.count));
    }
    night_ask(tonight,
              (request){BY_BENCH, .passed_on = &shard,
                        .filter = names ? filter : tonight->plan.filter, .seconds = seconds,
                        .each = tonight->plan.each},
              run);
    for (size_t i = count; names && i < names->count; i++) {
        result_leave_out(run, names->items[i]);
    }
    string_list_free(&shard);
    free(filter);
}

static void forget_left_out(run_result *run) {
    unchecked_list kept = {0};
    for (size_t i = 0; i < run->unchecked.count; i++) {
        if (strcmp(run->unchecked.items[i].why, NOT_TIMED) != 0) {
            unchecked_add_all(&kept, &(unchecked_list){&run->unchecked.items[i], 1});
        }
    }
    unchecked_free(&run->unchecked);
    run->unchecked = kept;
    string_list_free(&run->left_out);
}

/* The sweep chooses by nominal costs, and usually ends early. Further sweeps take those that it
 * left out. After a finding, those include the wrong solver, which must not be timed. */
static void use_spare_time(night *tonight, double deadline) {
    run_result *run = &tonight->bench.result;
    bool goes_on = true;
    while (goes_on && run->left_out.count > 0 && result_status(run, false) == STATUS_OK &&
           deadline - clock_seconds() >= LEAST_SPARE_SECONDS) {
        run_result more;
        sweep_program(tonight, &run->left_out, deadline - clock_seconds(), &more);
        goes_on = more.error.status == STATUS_OK && more.left_out.count < run->left_out.count;
        if (more.error.status == STATUS_OK) {
            forget_left_out(run);
            result_merge(run, &more);
        }
        result_free(&more);
    }
}

static suite_sweep_rules rules_for(const night *tonight, const string_list *names, double seconds) {
    const night_plan *plan = &tonight->plan;
    suite_sweep_rules rules =
        suite_sweep_rules_for_history(plan->each, plan->jobs ? plan->jobs : machine_cpus());
    rules.chosen = (selection){plan->names, plan->filter, names};
    rules.counts = !names;
    rules.how.out = tonight->whole_out;
    rules.how.deadline = clock_seconds() + seconds;
    return rules;
}

/* One whose change waits to be confirmed goes before all others. */
static void recall_turns(night *tonight) {
    database *store = database_begin(tonight->plan.db, DATABASE_READ, &(failure){0});
    for (bench_unit *each = tonight->units.items;
         store && each < tonight->units.items + tonight->units.count; each++) {
        sqlite3_stmt *row = database_query(
            store,
            "SELECT iif(EXISTS (SELECT 1 FROM unchecked WHERE unchecked.run_id = turns.run_id AND "
            "why = ?4 AND what = name), -1, run_id),"
            " seconds FROM turns WHERE (machine, suite, name) = (?1, ?2, ?3)",
            "ssss", tonight->plan.origin.machine, tonight->suite, each->name, NOT_CONFIRMED);
        while (database_next(store, row)) {
            each->last_turn = sqlite3_column_int64(row, 0);
            each->usual_seconds = sqlite3_column_double(row, 1);
        }
    }
    if (store) {
        database_end(store, &(failure){0});
    }
}

/* Files are stamped by a clock that may lag by a tick. */
static bool has_build_written(const night *tonight) {
    const double tick = 0.01;
    const char *top = tonight->plan.targets->repo.top;
    string_list paths = {0};
    bool any =
        !git_paths(top, GIT_WORDS("ls-files", "-z", "--cached", "--others"), &paths, &(failure){0});
    for (size_t i = 0; !any && i < paths.count; i++) {
        char *path = path_from(top, paths.items[i]);
        any = !path_is_under(path, tonight->whole_out) &&
              file_change_time(path) >= tonight->build_started - tick;
        free(path);
    }
    string_list_free(&paths);
    return any;
}

/* make does not notice new flags or a new compiler. Until it builds again, the programs are those
 * of the old ones, and so is the run. */
static void keep_stale_build(night *tonight, timings *sweep) {
    database *store = tonight->head && tonight->plan.targets->build
                          ? database_begin(tonight->plan.db, DATABASE_READ, &(failure){0})
                          : NULL;
    if (!store) {
        return;
    }
    sqlite3_stmt *row = database_query(store,
                                       "SELECT compiler, flags FROM (SELECT compiler, flags FROM "
                                       "runs JOIN machines ON machines.id = machine_id"
                                       " WHERE name = ? AND suite = ? AND source = 'nightly' AND "
                                       "compiler NOT NULL ORDER BY runs.id DESC LIMIT 1)"
                                       " WHERE (compiler, flags) IS NOT (?, ?)",
                                       "ssss", tonight->plan.origin.machine, tonight->suite,
                                       sweep->compiler, sweep->flags);
    if (database_next(store, row) && sweep->count > 0 && !has_build_written(tonight)) {
        heap_replace(&sweep->compiler, (const char *)sqlite3_column_text(row, 0));
        heap_replace(&sweep->flags, (const char *)sqlite3_column_text(row, 1));
        unchecked_add(&tonight->result.unchecked, UNCHECKED_DOUBT, "build",
                      "the compiler or its flags are new, but it made nothing anew; remove what it "
                      "made before");
    }
    database_end(store, &(failure){0});
}

static void keep_shard(night *tonight) {
    size_t all = tonight->units.count;
    tonight->others = suite_sweep_keep_shard(&tonight->units, &tonight->plan.shard, true);
    if (tonight->plan.shard.count > 0) {
        string_list_take(&tonight->bench.notes,
                         heap_format("shard %" PRIu64 "/%" PRIu64
                                     " has %zu of the %zu benchmarks or suites",
                                     tonight->plan.shard.index, tonight->plan.shard.count,
                                     tonight->units.count, all));
    }
}

static void sweep_project(night *tonight, double seconds) {
    run_result *run = &tonight->bench.result;
    suite_sweep_rules rules = rules_for(tonight, NULL, seconds);
    if (!suite_sweep_find(&tonight->units, tonight->plan.targets, &rules, run)) {
        return;
    }
    bool has_any = tonight->units.count > 0;
    keep_shard(tonight);
    recall_turns(tonight);
    suite_sweep_order_by_wait(&tonight->units);
    rules.how.deadline = clock_seconds() + seconds;
    suite_sweep_run(&tonight->units, &rules, tonight->head, run);
    keep_stale_build(tonight, &run->timings);
    note_idle_rules(&run->unchecked, &tonight->plan.targets->rules, &run->timings);
    bool is_empty_shard = has_any && tonight->units.count == 0;
    if (run->timings.count == 0 && !is_empty_shard && result_status(run, false) == STATUS_OK) {
        failure cause;
        failure_set(&cause, STATUS_USAGE,
                    run->left_out.count ? "no benchmark finished in its time"
                                        : "no benchmark matches");
        result_fail(run, ALL_BENCHMARKS, &cause);
    }
}

void step_bench(night *tonight, double seconds) {
    stage *part = &tonight->bench;
    double started = clock_seconds();
    if (tonight->suite) {
        sweep_project(tonight, seconds);
    } else {
        sweep_program(tonight, NULL, seconds, &part->result);
        use_spare_time(tonight, started + seconds);
    }
    part->seconds += clock_seconds() - started;
    stage_conclude(tonight, part);
    size_t timed = timings_benchmark_count(&part->result.timings);
    stage_summarize(part, "%zu benchmark%s timed", timed, timed == 1 ? "" : "s");
    for (size_t i = 0; i < part->result.timings.warnings.count; i++) {
        string_list_add(&part->notes, part->result.timings.warnings.items[i]);
    }
}

static bool is_other_shards(const night *tonight, const char *name) {
    for (size_t i = 0; i < tonight->others.count; i++) {
        if (path_is_under(name, tonight->others.items[i])) {
            return true;
        }
    }
    return false;
}

/* One that the project no longer has counts as tried. */
static bool was_tried(const night *tonight, const char *name) {
    const run_result *run = &tonight->bench.result;
    bool is_left = tonight->bench.outcome == STAGE_SKIPPED || interrupted() ||
                   tonight->plan.targets->build_error.status != STATUS_OK ||
                   !selection_takes(&(selection){tonight->plan.names, tonight->plan.filter},
                                    tonight->plan.targets, name) ||
                   is_other_shards(tonight, name);
    for (size_t i = 0; i < run->unchecked.count; i++) {
        const unchecked_item *item = &run->unchecked.items[i];
        is_left |= !starts_with(item->why, NOT_COUNTED) && unchecked_covers(item, name);
    }
    return timings_lead(&run->timings, name) || !is_left ||
           !selection_takes(&(selection){0}, tonight->plan.targets, name);
}

/* From the last night that was not another of tonight's shards. */
void carry_failures(night *tonight) {
    database *store =
        tonight->suite ? database_begin(tonight->plan.db, DATABASE_READ, &(failure){0}) : NULL;
    if (!store) {
        return;
    }
    sqlite3_stmt *rows =
        database_query(store,
                       "SELECT name, message FROM failures WHERE run_id = (SELECT max(runs.id) "
                       "FROM runs JOIN machines ON machines.id = machine_id"
                       " WHERE name = ? AND suite = ? AND source = 'nightly'"
                       " AND (coalesce(part, '') NOT LIKE '%/' || ?4 OR part = ?3 || '/' || ?4))",
                       "ssii", tonight->plan.origin.machine, tonight->suite,
                       (int64_t)tonight->plan.shard.index, (int64_t)tonight->plan.shard.count);
    while (database_next(store, rows)) {
        const char *name = (const char *)sqlite3_column_text(rows, 0);
        if (!was_tried(tonight, name)) {
            timings_add_failure(&tonight->bench.result.timings, name,
                                (const char *)sqlite3_column_text(rows, 1));
        }
    }
    database_end(store, &(failure){0});
}

int64_t review_with_tonight(const night *tonight, review *reviewed) {
    failure ignored = {0};
    database *store = tonight->bench.result.timings.count
                          ? database_begin(tonight->plan.db, DATABASE_CREATE, &ignored)
                          : NULL;
    if (!store) {
        return 0;
    }
    int64_t run = record_sweep(tonight, store);
    *reviewed = review_history(store, tonight->plan.threshold_percent);
    database_abandon(store, &ignored);
    return run;
}

string_list find_unconfirmed(const night *tonight) {
    string_list names = {0};
    review reviewed = {0};
    int64_t run = review_with_tonight(tonight, &reviewed);
    for (const trend *each = reviewed.trends; each < reviewed.trends + reviewed.past.series_count;
         each++) {
        if (trend_raises_alarm(&reviewed, each, run) && !each->unreported->confirmation) {
            string_list_add_once(&names, each->line->name);
            string_list_add_once(&names, (each->reference ? each->reference : each->line)->name);
        }
    }
    review_free(&reviewed);
    return names;
}

static void sweep_again(night *tonight, const string_list *names, double seconds,
                        run_result *again) {
    if (!tonight->suite) {
        sweep_program(tonight, names, seconds, again);
        return;
    }
    suite_sweep_rules rules = rules_for(tonight, names, seconds);
    unit_list units = {0};
    suite_sweep_find(&units, tonight->plan.targets, &rules, again);
    suite_sweep_run(&units, &rules, tonight->head, again);
    units_free(&units);
}

void step_retime(night *tonight, const string_list *names, double seconds) {
    double started = clock_seconds();
    string_list retimed = {0};
    for (int i = 0; i < RETIMING_PROCESSES && !interrupted(); i++) {
        run_result again = {BY_BENCH};
        sweep_again(tonight, names, fmax(seconds / RETIMING_PROCESSES, SHORTEST_RETIMING), &again);
        for (size_t at = 0; at < again.timings.count; at++) {
            string_list_add_once(&retimed, again.timings.items[at].name);
        }
        timings_merge(&tonight->bench.result.timings, &again.timings);
        result_free(&again);
    }
    for (size_t i = 0; i < names->count; i++) {
        if (!string_list_has(&retimed, names->items[i])) {
            unchecked_add(&tonight->result.unchecked, UNCHECKED_DOUBT, names->items[i],
                          "it was not timed again, so its verdict rests on one sweep");
        }
    }
    string_list_take(
        &tonight->bench.notes,
        heap_format("timed again: %zu of the %zu that looked slower or are their references",
                    retimed.count, names->count));
    tonight->bench.seconds += clock_seconds() - started;
    string_list_free(&retimed);
}
