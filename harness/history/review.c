#include "history/review.h"

#include "base/heap.h"
#include "history/blame.h"
#include "history/levels.h"
#include "history/overrule.h"
#include "history/project_suite.h"
#include "history/standing.h"
#include "history/stored_rules.h"

#include <math.h>
#include <string.h>

enum {
    /* For how many runs a suite that lost most of its benchmarks needs attention: a week of nights,
     * after which the loss is taken to be meant. */
    VANISHED_RUNS = 7
};

const char *change_kind_name(change_kind kind) {
    static const char *const names[] = {
        [CHANGE_REGRESSION] = "regression",   [CHANGE_ACCEPTED] = "accepted",
        [CHANGE_UNDONE] = "undone",           [CHANGE_RECOVERY] = "recovery",
        [CHANGE_IMPROVEMENT] = "improvement", [CHANGE_MACHINE] = "machine",
        [CHANGE_UNCONFIRMED] = "unconfirmed", [CHANGE_NEUTRAL] = "neutral",
    };
    return names[kind];
}

static size_t whole_runs_after(const history *past, const series *line, size_t run) {
    size_t count = 0;
    for (const point *each = series_last(line); each->run > run; each--) {
        count += !past->runs[each->run].is_part;
    }
    return count;
}

/* A suite may be imported in parts, each from its own file. So a benchmark is missing only if one
 * that it last ran with has run again since, in a run that tried them all. */
static void find_missing(const history *past, trend *trends, size_t count) {
    const series **survivors = heap_zeroed(past->run_count, sizeof(series *));
    for (size_t i = 0; i < count; i++) {
        const series *line = trends[i].line;
        for (size_t at = 0; at < line->count; at++) {
            const series **survivor = &survivors[line->points[at].run];
            if (!*survivor || series_last(line)->run > series_last(*survivor)->run) {
                *survivor = line;
            }
        }
    }
    size_t present = 0;
    size_t vanished = 0;
    for (trend *each = trends; each < trends + count; each++) {
        size_t last_run = series_last(each->line)->run;
        size_t runs_since = whole_runs_after(past, survivors[last_run], last_run);
        const stored_run *latest = &past->runs[series_last(survivors[last_run])->run];
        each->first_missed = runs_since == 1 && !latest->is_part ? latest->id : 0;
        each->is_missing = runs_since > 0;
        each->has_vanished = runs_since > 0 && runs_since <= VANISHED_RUNS;
        present += !each->is_missing;
        vanished += each->has_vanished;
    }
    for (size_t i = 0; i < count; i++) {
        trends[i].has_vanished &= vanished > present;
    }
    free(survivors);
}

/* A project's peak memory is resident memory. Other tools may count bytes exactly. */
static void excuse_cached_pages(const series *line, change *step) {
    double before = gauge_value(&line->gauge, step->after[-1].level);
    double after = gauge_value(&line->gauge, step->after->level);
    if (line->gauge.metric == METRIC_PEAK_MEMORY && is_project_suite(line->suite) &&
        fabs(after - before) < LEAST_MEMORY_CHANGE) {
        step->kind = CHANGE_MACHINE;
    }
}

bool was_postponed(const review *reviewed, const series *line, size_t at) {
    char *key =
        heap_format("%lld %s", (long long)reviewed->past.runs[line->points[at].run].id, line->name);
    bool is_there = json_object_get(reviewed->postponed, key) != NULL;
    free(key);
    return is_there;
}

/* A step that still waits to be measured again counts for nothing so far. */
static void judge_or_wait(const review *reviewed, trend *benchmark) {
    const series *line = benchmark->line;
    change *last =
        benchmark->change_count ? &benchmark->changes[benchmark->change_count - 1] : NULL;
    bool waits = last && last->kind != CHANGE_MACHINE && last->kind != CHANGE_NEUTRAL &&
                 !last->confirmation &&
                 line->points[last->after->first].run >= line->alerted_before &&
                 was_postponed(reviewed, line, line->count - 1);
    if (waits) {
        last->kind = CHANGE_MACHINE;
    }
    judge_standing(benchmark);
    if (waits) {
        last->kind = CHANGE_UNCONFIRMED;
    }
    if (waits && !benchmark->cause && !benchmark->is_missing) {
        benchmark->judged =
            judge_change(line->name, line->gauge, gauge_value(&line->gauge, last->after[-1].level),
                         last->size, false);
        benchmark->judged.verdict = SPEED_INCONCLUSIVE;
        benchmark->judged.note = "the next night will measure it again";
    }
}

static void review_group(const review *reviewed, trend *trends, size_t count) {
    link_references(trends, count);
    find_missing(&reviewed->past, trends, count);
    find_levels(reviewed, trends, count);
    for (trend *each = trends; each < trends + count; each++) {
        each->confirmations = confirmations_of(&reviewed->confirmations, each->line->id);
        cut_at_confirmations(reviewed, each);
        each->change_count = each->levels.count - 1;
        each->changes = heap_zeroed(each->change_count, sizeof *each->changes);
        for (size_t i = 0; i < each->change_count; i++) {
            each->changes[i] =
                assign_blame(reviewed, trends, count, each, &each->levels.stretches[i + 1]);
            excuse_cached_pages(each->line, &each->changes[i]);
            if (each->line->gauge.better == BETTER_UNKNOWN) {
                each->changes[i].kind = CHANGE_NEUTRAL;
            }
        }
        overrule_changes(reviewed, each);
        judge_or_wait(reviewed, each);
    }
}

/* Within a suite the series are in the order of their metrics, so a lead is met first. */
static void link_metrics(trend *trends, size_t count) {
    json_t *latest = json_object();
    for (trend *each = trends; each < trends + count; each++) {
        char *key = series_key(each->line, METRIC_WALL_TIME);
        const json_t *place = json_object_get(latest, key);
        each->lead = each;
        if (place) {
            each->lead = trends[json_integer_value(place)].lead;
            trends[json_integer_value(place)].next_metric = each;
        }
        json_object_set_new_nocheck(latest, key, json_integer(each - trends));
        free(key);
    }
    json_decref(latest);
}

void review_judge(review *reviewed) {
    const series *lines = reviewed->past.series;
    size_t count = reviewed->past.series_count;
    reviewed->trends = heap_zeroed(count, sizeof *reviewed->trends);
    for (size_t i = 0, first = 0; i < count; i++) {
        reviewed->trends[i].line = &lines[i];
        if (i + 1 == count || series_group_order(&lines[i], &lines[i + 1]) != 0) {
            review_group(reviewed, &reviewed->trends[first], i + 1 - first);
            first = i + 1;
        }
    }
    link_metrics(reviewed->trends, count);
}

/* One that fails is not merely missing. An open regression stays what it is. */
static void mark_failing(review *reviewed) {
    json_t *messages = json_object();
    for (size_t i = 0; i < reviewed->failing.count; i++) {
        const failing_benchmark *each = &reviewed->failing.items[i];
        series line = {.machine = history_machine(&reviewed->past, each->last->machine),
                       .name = each->name,
                       .suite = each->last->suite};
        char *key = series_key(&line, METRIC_WALL_TIME);
        json_object_set_new_nocheck(messages, key, json_integer((json_int_t)i));
        free(key);
    }
    for (trend *each = reviewed->trends; each < reviewed->trends + reviewed->past.series_count;
         each++) {
        char *key = series_key(each->line, METRIC_WALL_TIME);
        const json_t *place = json_object_get(messages, key);
        if (place && each->judged.verdict != SPEED_REGRESSION) {
            each->judged = judge_absent(each->line->name, each->line->gauge,
                                        series_last(each->line)->value, NAN);
            each->judged.verdict = SPEED_FAILED;
            each->judged.note = reviewed->failing.items[json_integer_value(place)].message;
            each->has_vanished = false;
        }
        free(key);
    }
    json_decref(messages);
}

static json_t *load_postponed(database *store) {
    json_t *set = json_object();
    sqlite3_stmt *rows = database_query(
        store, "SELECT run_id || ' ' || what FROM unchecked WHERE why = ?", "s", NOT_CONFIRMED);
    while (database_next(store, rows)) {
        json_object_set_new_nocheck(set, (const char *)sqlite3_column_text(rows, 0), json_true());
    }
    return set;
}

/* The series of one suite are neighbours, so its rules are loaded once for each machine. */
static void apply_rules(database *store, review *reviewed) {
    rule_list rules = {0};
    series *lines = reviewed->past.series;
    for (size_t i = 0; i < reviewed->past.series_count; i++) {
        if (i == 0 || strcmp(lines[i].suite, lines[i - 1].suite) != 0) {
            rules_free(&rules);
            rules = rules_load(store, lines[i].suite);
        }
        lines[i].gauge =
            gauge_for(&rules, lines[i].name, lines[i].gauge.metric, reviewed->threshold_percent);
    }
    rules_free(&rules);
}

review review_history(database *store, double threshold_percent) {
    review reviewed = {.past = history_load(store), .threshold_percent = threshold_percent};
    reviewed.failing = failing_load(store, &reviewed.past);
    reviewed.confirmations = confirmations_load(store);
    reviewed.postponed = load_postponed(store);
    apply_rules(store, &reviewed);
    review_judge(&reviewed);
    mark_failing(&reviewed);
    return reviewed;
}

void review_free(review *reviewed) {
    for (size_t i = 0; i < reviewed->past.series_count; i++) {
        free(reviewed->trends[i].levels.stretches);
        free(reviewed->trends[i].changes);
    }
    free(reviewed->trends);
    failing_free(&reviewed->failing);
    confirmations_free(&reviewed->confirmations);
    json_decref(reviewed->postponed);
    history_free(&reviewed->past);
    *reviewed = (review){0};
}

bool trend_repeats_lead(const trend *benchmark) {
    const trend *lead = benchmark->lead;
    if (lead == benchmark || benchmark->line->gauge.metric != METRIC_INSTRUCTIONS ||
        !benchmark->cause) {
        return false;
    }
    const change *latest = benchmark->unreported ? benchmark->unreported : benchmark->cause;
    bool repeats = false;
    for (size_t i = 0; i < lead->change_count; i++) {
        const change *step = &lead->changes[i];
        bool start_together = lead->line->points[step->after->first].run ==
                              benchmark->line->points[latest->after->first].run;
        repeats |= step->kind == CHANGE_REGRESSION && step->confirmation &&
                   (start_together ||
                    (latest->confirmation && step->confirmation->run == latest->confirmation->run));
    }
    return repeats;
}

bool trend_counts(const trend *benchmark) {
    return benchmark->lead == benchmark ||
           (benchmark->judged.verdict == SPEED_REGRESSION && benchmark->line->gauge.is_watched &&
            !trend_repeats_lead(benchmark));
}

void trend_mark_accepted(database *store, const review *reviewed, const trend *benchmark) {
    DATABASE_RUN(store, "UPDATE series SET accepted_run = ? WHERE id = ?", "ii",
                 reviewed->past.runs[series_last(benchmark->line)->run].id, benchmark->line->id);
}
