#include "report/trend_json.h"

#include "base/locate.h"
#include "base/text.h"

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

/* NULL unless the runs name two different commits. */
static json_t *bisect_json(const stored_run *good, const stored_run *bad, const char *name,
                           double threshold_percent) {
    if (!is_revision(good->commit) || !is_revision(bad->commit) ||
        strcmp(good->commit, bad->commit) == 0) {
        return NULL;
    }
    char *script = locate_data("bisect");
    spar_text line = {0};
    text_add(&line, "git bisect start");
    text_add_shell_words(&line, (const char *const[]){bad->commit, good->commit, NULL});
    text_add(&line, " &&");
    if (threshold_percent != DEFAULT_THRESHOLD) {
        spar_printf(&line, " SPAR_THRESHOLD=%g", threshold_percent);
    }
    text_add(&line, " git bisect run");
    text_add_shell_words(
        &line, (const char *const[]){script ? script : "scripts/nightly-bisect", good->commit,
                                     bad->program ? bad->program : "spar", name, NULL});
    free(script);
    return command_json(&line);
}

static json_t *accept_json(const database *store, const review *reviewed, const char *program,
                           const series *accepted) {
    const char *name = accepted->name;
    spar_text line = {0};
    text_add_shell_word(&line, program);
    text_add(&line, " accept");
    if (strcmp(database_path(store), "spar-out/history.db") != 0) {
        text_add_shell_words(&line, (const char *const[]){"--db", database_path(store), NULL});
    }
    if (reviewed->threshold_percent != DEFAULT_THRESHOLD) {
        spar_printf(&line, " --threshold %g", reviewed->threshold_percent);
    }
    if (reviewed->past.machine_count > 1) {
        text_add_shell_words(&line,
                             (const char *const[]){"--machine", accepted->machine->label, NULL});
    }
    if (accepted->suite[0]) {
        text_add_shell_words(&line, (const char *const[]){"--suite", accepted->suite, NULL});
    }
    text_add(&line, name[0] == '-' ? " --" : "");
    text_add_shell_words(&line, (const char *const[]){name, NULL});
    return command_json(&line);
}

static json_t *run_name(const stored_run *run) {
    return json_text(run->commit ? run->commit : run->date);
}

static json_t *place_json(const review *reviewed, const series *line, const change *step) {
    const stored_run *good = &reviewed->past.runs[line->points[step->after->first - 1].run];
    const stored_run *bad = &reviewed->past.runs[line->points[step->after->first].run];
    bool can_bisect = step->kind == CHANGE_REGRESSION && line->metric == METRIC_WALL_TIME;
    json_t *bisect =
        can_bisect ? bisect_json(good, bad, line->name, reviewed->threshold_percent) : NULL;
    return json_pack("{so so so sb so*}", "since", run_name(bad), "since_date",
                     json_text(bad->date), "last_good", run_name(good), "build_changed",
                     strcmp(good->build, bad->build) != 0, "bisect", bisect);
}

static json_t *changes_json(const review *reviewed, const trend *benchmark) {
    json_t *changes = json_array();
    for (size_t i = 0; i < benchmark->change_count; i++) {
        const change *step = &benchmark->changes[i];
        json_t *object =
            json_pack("{ss so}", "kind", change_kind_name(step->kind), "ratio",
                      json_figure(metric_value(benchmark->line->metric, step->size.value)));
        json_object_update_new(object, place_json(reviewed, benchmark->line, step));
        json_array_append_new(changes, object);
    }
    return changes;
}

/* Only against the reference's time in the same run. */
static double speedup(const trend *benchmark) {
    const point *last = series_last(benchmark->line);
    bool solves = benchmark->line->metric == METRIC_WALL_TIME &&
                  !series_times(benchmark->line, "parse") &&
                  !series_times(benchmark->line, "memcpy");
    const point *obvious =
        solves && benchmark->reference ? series_at(benchmark->reference, last->run) : NULL;
    return obvious ? obvious->value / last->value : NAN;
}

static json_t *metric_json(const database *store, const review *reviewed, const trend *benchmark,
                           const char *program) {
    const series *line = benchmark->line;
    bool is_wall = line->metric == METRIC_WALL_TIME;
    double last = series_last(line)->value;
    json_t *object = judgement_json(&benchmark->judged);
    json_object_update_new(
        object,
        json_pack("{so sI so so so sI so}", "machine", json_text(line->machine->name), "machine_id",
                  (json_int_t)line->machine->id, "seconds", json_figure(is_wall ? last : NAN),
                  "speedup", json_figure(speedup(benchmark)), "noise",
                  json_figure(benchmark->levels.noise), "runs", (json_int_t)line->count, "changes",
                  changes_json(reviewed, benchmark)));
    json_object_update_new(object, json_pack("{so so sb}", "suite", json_text(line->suite),
                                             "machine_label", json_text(line->machine->label),
                                             "missing", benchmark->is_missing));
    if (!is_wall) {
        json_object_set_new(object, "value", json_figure(last));
    }
    if (benchmark->cause) {
        json_object_update_new(object, place_json(reviewed, line, benchmark->cause));
    }
    if (benchmark->judged.verdict == SPEED_REGRESSION) {
        json_object_set_new(object, "new", json_boolean(benchmark->unreported));
        json_object_set_new(object, "accept", accept_json(store, reviewed, program, line));
    }
    return object;
}

json_t *trend_json(const database *store, const review *reviewed, const trend *benchmark,
                   const char *program) {
    json_t *object = metric_json(store, reviewed, benchmark, program);
    for (const trend *each = benchmark; each; each = each->next_metric) {
        metric measured = each->line->metric;
        judgement_json_nest(
            object, measured,
            measured == METRIC_WALL_TIME ? NULL : metric_json(store, reviewed, each, program));
    }
    return object;
}
