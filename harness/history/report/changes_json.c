/* The summary's "comparison" of two runs. page/two_runs.js makes the same for the page. */
#include "history/report/report.h"

#include "history/report/findings_json.h"
#include "history/report/verdict_table.h"
#include "history/two_runs.h"

#include <math.h>
#include <string.h>

/* The two runs, and those that had happened by each. */
typedef struct period {
    bool *by_old, *by_new;
    const stored_run *older, *newer;
} period;

static bool has_happened(const json_t *found, const char *key, const bool *within) {
    uint64_t run = member_count(found, key);
    return run > 0 && within[run - 1];
}

static bool is_during(const json_t *found, const char *key, const period *span) {
    return has_happened(found, key, span->by_new) && !has_happened(found, key, span->by_old);
}

static json_t *findings_during(const json_t *findings, const period *span) {
    json_t *list = json_array();
    for (size_t i = 0; i < json_array_size(findings); i++) {
        json_t *found = json_array_get(findings, i);
        bool came = is_during(found, "since_run", span);
        bool went = is_during(found, "fixed_run", span);
        if (came || went) {
            json_t *entry = json_copy(found);
            json_object_set_new(entry, "change",
                                json_text(!went  ? "came"
                                          : came ? "came and went"
                                                 : "went"));
            json_array_append_new(list, entry);
        }
    }
    return list;
}

/* The message of the benchmark's failure in the new run; or NULL. */
static const char *failure_of(const series *line, const json_t *findings, const period *span) {
    for (size_t i = 0; i < json_array_size(findings); i++) {
        const json_t *found = json_array_get(findings, i);
        if (member_is(found, "verdict", FAILING_BENCHMARK) &&
            member_is(found, "solver", line->name) && member_is(found, "problem", line->suite) &&
            member_is(found, "machine", line->machine->label) &&
            has_happened(found, "since_run", span->by_new) &&
            !has_happened(found, "fixed_run", span->by_new)) {
            return member_or_empty(found, "detail");
        }
    }
    return NULL;
}

static json_t *entry_json(const judgement *judged, const series *line) {
    json_t *entry = judgement_json(judged);
    json_object_update_new(entry, json_pack("{so so sI so}", "suite", json_text(line->suite),
                                            "machine", json_text(line->machine->name), "machine_id",
                                            (json_int_t)line->machine->id, "machine_label",
                                            json_text(line->machine->label)));
    return entry;
}

/* Runs without commits are alike if they are of one day. */
static void note_stand_in(json_t *entry, const char *end, const stored_run *used,
                          const stored_run *asked) {
    const int day = sizeof "2026-03-01" - 1;
    if (used->hash && asked->hash ? runs_share_code(used, asked)
                                  : strncmp(used->date, asked->date, day) == 0) {
        return;
    }
    char *note =
        heap_format("%s%sthe %s value is from %.*s%s%.*s", member_or_empty(entry, "note"),
                    member_text(entry, "note") ? "; " : "", end, day,
                    used->commit ? used->commit : "", used->commit ? " of " : "", day, used->date);
    json_object_set_new(entry, "note", json_text(note));
    free(note);
}

/* Start from {0}. */
typedef struct overall {
    size_t totals[SPEED_VERDICTS];
    double costs; /* the sum of the changes of those that are in the mean */
    size_t count;
} overall;

static void count_in(overall *sum, const judgement *judged, bool leads) {
    bool is_in_mean =
        leads && isfinite(log(judged->ratio)) && judged->gauge.better != BETTER_UNKNOWN;
    sum->totals[judged->verdict] +=
        leads || (judged->verdict == SPEED_REGRESSION && judged->gauge.is_watched);
    sum->costs += is_in_mean ? judged->change.value : 0;
    sum->count += is_in_mean;
}

static json_t *overall_json(const overall *sum) {
    spar_text totals = {0};
    text_add_totals(&totals, sum->totals);
    json_t *object = json_pack(
        "{so sI so}", "ratio", json_figure(sum->count ? exp(sum->costs / (double)sum->count) : NAN),
        "compared", (json_int_t)sum->count, "totals", json_text(text_string(&totals)));
    json_object_update_new(
        object, json_pack("{sI sI}", "regressions", (json_int_t)(sum->totals[SPEED_REGRESSION]),
                          "improvements", (json_int_t)sum->totals[SPEED_IMPROVEMENT]));
    json_object_set_new(object, "failed", json_integer((json_int_t)sum->totals[SPEED_FAILED]));
    text_free(&totals);
    return object;
}

/* A comparison in the making. */
typedef struct comparing {
    const review *reviewed;
    const json_t *findings;
    period span;
    overall all;
    overall *machines; /* one for each of the history's, and one for any that is gone */
} comparing;

static overall *machine_sum(const comparing *job, const stored_machine *machine) {
    const history *past = &job->reviewed->past;
    return &job->machines[machine->id ? (size_t)(machine - past->machines) : past->machine_count];
}

/* NULL if it belongs to neither run. Instructions that grew with the time are one regression. */
static json_t *benchmark_json(comparing *job, const trend *lead) {
    json_t *entry = NULL;
    for (const trend *each = lead; each; each = each->next_metric) {
        judged_pair pair;
        if (!judge_between(job->reviewed, each, job->span.by_old, job->span.by_new, &pair)) {
            continue;
        }
        judgement judged = pair.judged;
        const char *message = entry ? NULL : failure_of(each->line, job->findings, &job->span);
        if (message) {
            judged = judge_absent(judged.name, judged.gauge, judged.old_value, NAN);
            judged.verdict = SPEED_FAILED;
            judged.note = message;
        }
        json_t *own = entry_json(&judged, each->line);
        if (pair.older && !message) {
            note_stand_in(own, "old", pair.older, job->span.older);
            note_stand_in(own, "new", pair.newer, job->span.newer);
        }
        if (judged.gauge.metric == METRIC_INSTRUCTIONS &&
            member_is(entry, "verdict", "regression")) {
            json_object_set_new(own, "repeats_lead", json_true());
        } else {
            count_in(&job->all, &judged, !entry);
            count_in(machine_sum(job, each->line->machine), &judged, !entry);
        }
        entry = entry ? entry : json_copy(own);
        judgement_json_nest(entry, judged.gauge.metric, own);
    }
    return entry;
}

static json_t *machines_json(const comparing *job) {
    const history *past = &job->reviewed->past;
    json_t *machines = json_array();
    for (size_t i = 0; i < past->machine_count; i++) {
        json_t *machine = overall_json(&job->machines[i]);
        json_object_update_new(machine, json_pack("{sI so}", "id", (json_int_t)past->machines[i].id,
                                                  "label", json_text(past->machines[i].label)));
        if (member_text(machine, "totals")) {
            json_array_append(machines, machine);
        }
        json_decref(machine);
    }
    return machines;
}

static json_t *changes_json(const review *reviewed, const json_t *findings, size_t older,
                            size_t newer) {
    const history *past = &reviewed->past;
    comparing job = {
        reviewed,
        findings,
        {runs_up_to(past, older), runs_up_to(past, newer), &past->runs[older], &past->runs[newer]},
        .machines = heap_zeroed(past->machine_count + 1, sizeof(overall))};
    json_t *benchmarks = json_array();
    for (const trend *each = reviewed->trends; each < reviewed->trends + past->series_count;
         each++) {
        json_t *entry = each->lead == each ? benchmark_json(&job, each) : NULL;
        if (entry) {
            json_array_append_new(benchmarks, entry);
        }
    }
    json_t *changes = overall_json(&job.all);
    json_object_update_new(changes,
                           json_pack("{so so so}", "machines", machines_json(&job), "benchmarks",
                                     benchmarks, "findings", findings_during(findings, &job.span)));
    free(job.machines);
    free(job.span.by_old);
    free(job.span.by_new);
    return changes;
}

/* Takes over the note. */
static void add_note(json_t *changes, char *note) {
    json_array_append_new(json_object_get(changes, "notes"), json_text(note));
    free(note);
}

static void add_end(json_t *changes, const char *end, const history *past, named_run found,
                    const char *name) {
    const stored_run *run = &past->runs[found.place];
    json_t *facts =
        json_pack("{so so so sI}", "", json_text(run_name(run)), "_name", json_text(name), "_date",
                  json_text(run->date), "_run", (json_int_t)found.place + 1);
    const char *suffix = NULL;
    json_t *value = NULL;
    json_object_foreach(facts, suffix, value) {
        char *key = heap_format("%s%s", end, suffix);
        json_object_set(changes, key, value);
        free(key);
    }
    json_decref(facts);
    if (name && !found.is_exact) {
        add_note(changes,
                 heap_format("%s was not measured, so the last run before it stands in.", name));
    }
}

static void note_oddities(json_t *changes, const history *past, const repository *checkout,
                          named_run older, named_run newer) {
    if (!newer.is_exact && !member_text(changes, "new_name")) {
        add_note(changes,
                 heap_copy("The last run is of another branch, so the last of this one is taken."));
    }
    if (older.place == newer.place) {
        add_note(changes, heap_copy("Both are the same run."));
    } else if (runs_have_diverged(checkout, &past->runs[older.place], &past->runs[newer.place])) {
        add_note(changes, heap_copy("The new run's commit does not descend from the old run's."));
    }
}

bool report_compare(database *store, const review *reviewed, json_t *summary, const char *since,
                    const char *until, failure *error) {
    const history *past = &reviewed->past;
    repository checkout = history_checkout(store, past);
    named_run older = {0};
    named_run newer = present_run(past, &checkout);
    bool are_found =
        (!until || find_run(past, &checkout, until, NULL, &newer, error)) &&
        find_run(past, &checkout, since, &past->runs[newer.place], &older, error) &&
        (older.place <= newer.place || FAIL(error, STATUS_USAGE, "%s comes after %s in the history",
                                            since, until ? until : "this branch's last run"));
    if (are_found) {
        json_t *changes = json_pack("{s[]}", "notes");
        add_end(changes, "old", past, older, since);
        add_end(changes, "new", past, newer, until);
        note_oddities(changes, past, &checkout, older, newer);
        json_object_update_new(changes, changes_json(reviewed, json_object_get(summary, "findings"),
                                                     older.place, newer.place));
        json_object_set_new(summary, "comparison", changes);
    }
    repository_free(&checkout);
    return are_found;
}
