#include "history/report/trend_json.h"

#include "base/text.h"
#include "bench/stats/timings.h"
#include "history/overrule.h"
#include "history/project_suite.h"
#include "history/report/cause_json.h"
#include "history/report/outlook.h"
#include "history/review.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static json_t *command_json(spar_text *line) {
    json_t *string = json_text(text_string(line));
    text_free(line);
    return string;
}

static bool is_revision(const char *commit) {
    return commit && commit[0] != '-';
}

static void add_threshold(spar_text *line, const review *reviewed) {
    if (reviewed->threshold_percent != DEFAULT_THRESHOLD) {
        spar_printf(line, " --threshold %g", reviewed->threshold_percent);
    }
}

static void add_name(spar_text *line, const char *name) {
    text_add(line, name[0] == '-' ? " --" : "");
    text_add_shell_words(line, (const char *const[]){name, NULL});
}

/* NULL unless there are two different commits, and a way to measure them. A project knows how to
 * build itself, and so does this program. Imported results name the executable that made them. */
static json_t *bisect_json(const review *reviewed, const char *program, const series *slow,
                           const char *good, const stored_run *bad) {
    bool is_project = is_project_suite(bad->suite);
    metric measured = slow->gauge.metric;
    bool has_program = bad->program || workload_is_digest(slow->workload);
    bool can_measure = is_project || measured == METRIC_WALL_TIME || metric_is_counter(measured) ||
                       (measured == METRIC_INSTRUCTIONS && workload_is_digest(slow->workload));
    if (!is_revision(good) || !is_revision(bad->commit) || strcmp(good, bad->commit) == 0 ||
        !can_measure || !(is_project || has_program)) {
        return NULL;
    }
    spar_text line = {0};
    text_add_shell_words(&line, (const char *const[]){program, "bisect", "--good", good, "--bad",
                                                      bad->commit, NULL});
    if (!is_project) {
        text_add_shell_words(
            &line, (const char *const[]){"--program", bad->program ? bad->program : "spar", NULL});
    } else if (bad->project && strcmp(bad->project, PROJECT_FILE_NAME) != 0) {
        text_add_shell_words(&line, (const char *const[]){"--project", bad->project, NULL});
    }
    if (measured != METRIC_WALL_TIME) {
        text_add_shell_words(&line, (const char *const[]){"--metric", metric_name(measured), NULL});
    }
    add_threshold(&line, reviewed);
    add_name(&line, slow->command && !is_project ? slow->command : slow->name);
    return command_json(&line);
}

static json_t *accept_json(const database *store, const review *reviewed, const char *program,
                           const series *accepted) {
    spar_text line = {0};
    text_add_shell_word(&line, program);
    text_add(&line, " accept");
    if (strcmp(database_path(store), "spar-out/history.db") != 0) {
        text_add_shell_words(&line, (const char *const[]){"--db", database_path(store), NULL});
    }
    add_threshold(&line, reviewed);
    if (reviewed->past.machine_count > 1) {
        text_add_shell_words(&line,
                             (const char *const[]){"--machine", accepted->machine->label, NULL});
    }
    if (accepted->suite[0]) {
        text_add_shell_words(&line, (const char *const[]){"--suite", accepted->suite, NULL});
    }
    add_name(&line, accepted->name);
    return command_json(&line);
}

static json_t *place_json(const review *reviewed, const char *program, const series *line,
                          const change *step) {
    const stored_run *good = &reviewed->past.runs[line->points[step->after->first - 1].run];
    const stored_run *bad = &reviewed->past.runs[line->points[step->after->first].run];
    const confirmation *made = step->confirmation;
    const stored_run *surely_bad =
        made
            ? &reviewed->past.runs[line->points[place_of_run(&reviewed->past, line, made->run)].run]
            : bad;
    stored_run end = *surely_bad;
    const char *start = made ? made->good_commit : good->commit;
    if (made && made->search_good && made->search_bad) { /* a night has narrowed it this far */
        start = made->search_good;
        end.commit = made->search_bad;
    }
    json_t *bisect =
        step->kind == CHANGE_REGRESSION ? bisect_json(reviewed, program, line, start, &end) : NULL;
    bool is_rebuilt = build_changed(&reviewed->past, line, step->after->first);
    json_t *place = json_pack("{so so so sb so*}", "since", json_text(run_name(bad)), "since_date",
                              json_text(bad->date), "last_good", json_text(run_name(good)),
                              "build_changed", is_rebuilt, "bisect", bisect);
    if (is_rebuilt) {
        json_object_update_new(place, json_pack("{so so}", "old_build", json_text(good->build),
                                                "new_build", json_text(bad->build)));
    }
    if (made) {
        json_object_update_new(place, cause_json(line, step));
    }
    return place;
}

static json_t *changes_json(const review *reviewed, const char *program, const trend *benchmark) {
    json_t *changes = json_array();
    for (size_t i = 0; i < benchmark->change_count; i++) {
        const change *step = &benchmark->changes[i];
        json_t *object =
            json_pack("{ss so}", "kind", change_kind_name(step->kind), "ratio",
                      json_figure(gauge_ratio(&benchmark->line->gauge, step->size.value)));
        json_object_update_new(object, place_json(reviewed, program, benchmark->line, step));
        json_array_append_new(changes, object);
    }
    return changes;
}

/* Only against the reference's time in the same run. */
static double speedup(const trend *benchmark) {
    const point *last = series_last(benchmark->line);
    bool solves = benchmark->line->gauge.metric == METRIC_WALL_TIME &&
                  !series_times(benchmark->line, "parse") &&
                  !series_times(benchmark->line, "memcpy");
    const point *obvious =
        solves && benchmark->reference ? series_at(benchmark->reference, last->run) : NULL;
    return obvious ? obvious->value / last->value : NAN;
}

/* Whether its last value is from long ago, or a night has since passed it by. */
static bool is_stale(const history *past, const series *line) {
    const stored_run *last = &past->runs[series_last(line)->run];
    bool was_passed = false;
    for (const stored_run *run = last + 1; run < past->runs + past->run_count; run++) {
        was_passed |= run->is_night && runs_are_alike(run, last) && !runs_are_apart(run, last);
    }
    return was_passed || is_long_ago(past, last->date);
}

/* `ratio` is over the level before its cause, or else over the rest of its last stretch. */
static json_t *dates_json(const history *past, const trend *benchmark) {
    const series *line = benchmark->line;
    size_t start = benchmark->levels.stretches[benchmark->levels.count - 1].first;
    size_t base = benchmark->cause ? benchmark->cause->after->first - 1 : start;
    const char *baseline =
        isnan(benchmark->judged.ratio) ? NULL : past->runs[line->points[base].run].date;
    return json_pack("{so so sb}", "date", json_text(past->runs[series_last(line)->run].date),
                     "baseline_date", json_text(baseline), "stale", is_stale(past, line));
}

/* What the accepted changes since its last other change to the code come to; or NAN. */
static double accepted_ratio(const trend *benchmark) {
    double total = 0;
    for (size_t i = 0; i < benchmark->change_count; i++) {
        const change *step = &benchmark->changes[i];
        if (step->kind != CHANGE_MACHINE) {
            total = step->kind == CHANGE_ACCEPTED ? total + step->size.value : 0;
        }
    }
    return total > 0 ? gauge_ratio(&benchmark->line->gauge, total) : NAN;
}

static json_t *metric_json(const database *store, const review *reviewed, const trend *benchmark,
                           const char *program) {
    const series *line = benchmark->line;
    bool is_wall = line->gauge.metric == METRIC_WALL_TIME;
    double last = series_last(line)->value;
    json_t *object = judgement_json(&benchmark->judged);
    json_object_update_new(
        object,
        json_pack("{so sI so so so sI so}", "machine", json_text(line->machine->name), "machine_id",
                  (json_int_t)line->machine->id, "seconds", json_figure(is_wall ? last : NAN),
                  "speedup", json_figure(speedup(benchmark)), "noise",
                  json_figure(benchmark->levels.noise), "runs", (json_int_t)line->count, "changes",
                  changes_json(reviewed, program, benchmark)));
    json_object_update_new(object, json_pack("{so so sb}", "suite", json_text(line->suite),
                                             "machine_label", json_text(line->machine->label),
                                             "missing", benchmark->is_missing));
    json_object_update_new(object, dates_json(&reviewed->past, benchmark));
    if (!is_wall) {
        json_object_set_new(object, "value", json_figure(last));
    }
    if (!isnan(accepted_ratio(benchmark))) {
        json_object_set_new(object, "accepted", json_figure(accepted_ratio(benchmark)));
    }
    if (benchmark->cause) {
        json_object_update_new(object, place_json(reviewed, program, line, benchmark->cause));
    }
    if (benchmark->judged.verdict == SPEED_REGRESSION) {
        if (trend_repeats_lead(benchmark)) {
            json_object_set_new(object, "repeats_lead", json_true());
        }
        json_object_set_new(object, "new", json_boolean(benchmark->unreported));
        json_object_set_new(object, "accept", accept_json(store, reviewed, program, line));
    }
    return object;
}

json_t *trend_json(const database *store, const review *reviewed, const trend *benchmark,
                   const char *program) {
    json_t *object = metric_json(store, reviewed, benchmark, program);
    for (const trend *each = benchmark; each; each = each->next_metric) {
        metric measured = each->line->gauge.metric;
        judgement_json_nest(
            object, measured,
            measured == METRIC_WALL_TIME ? NULL : metric_json(store, reviewed, each, program));
    }
    return object;
}
