#include "bench/sweep.h"

#include "base/machine.h"
#include "bench/budget.h"
#include "bench/provenance.h"
#include "bench/shim_load.h"
#include "bench/supervise.h"
#include "output/progress.h"
#include "output/result_json.h"
#include "output/style.h"

#include <string.h>

/* Under a budget, timing gets this much of a row's share. Preparing and slow rows need the rest. */
static const double TIMING_SHARE = 0.45;
static const double SHORTEST_ROW = 0.02;

typedef struct sweep {
    sweep_plan *plan;
    const sweep_options *options;
    sweep_result *result;
    const shim *timer;
    progress line;
} sweep;

static problem_result *result_for(sweep *run, const spar_problem *problem) {
    run_result *findings = &run->result->findings;
    for (size_t i = 0; i < findings->problem_count; i++) {
        if (strcmp(findings->problems[i].name, problem->name) == 0) {
            return &findings->problems[i];
        }
    }
    problem_result *added = result_add_problem(findings, problem->name);
    added->generator_version = problem->version;
    return added;
}

static void note_error(sweep *run, const workload *work, const failure *cause) {
    failure placed;
    failure_set(&placed, cause->status, "%s, %s, size %d: %s", work->problem->name,
                work->family ? work->family->name : "samples", work->size, cause->message);
    if (run->result->first_error.status == STATUS_OK) {
        run->result->first_error = placed;
    } else {
        progress_clear(&run->line);
        print_warning("%s", placed.message);
    }
}

static char *replay_command(const char *program, const spar_problem *problem,
                            const finding *found) {
    bool by_parser = strcmp(found->solver, "parse") == 0;
    const char *const parsing[] = {program, "validate", problem->name, found->file, NULL};
    const char *const solving[] = {program,     "verify",   problem->name, "--input",
                                   found->file, "--solver", found->solver, NULL};
    spar_text line = {0};
    text_add_shell_words(&line, by_parser ? parsing : solving);
    return text_release(&line);
}

static void keep_finding(sweep *run, const workload *work, finding *found) {
    /* Later runs parse every .in file there, so an input that breaks the parser is not one. */
    const char *suffix = strcmp(found->solver, "parse") == 0 ? ".txt" : ".in";
    char *folder = findings_folder(run->options->out, work->problem->name);
    failure cause;
    if (finding_save(found, folder, suffix, &cause)) {
        found->replay = replay_command(run->options->program, work->problem, found);
    } else {
        progress_clear(&run->line);
        print_warning("%s", cause.message);
    }
    free(folder);
    problem_result *result = result_for(run, work->problem);
    string_list_add(&result->solvers, found->solver);
    result_add_finding(result, found);
}

/* After each finding the workload starts again without the culprit. So one bug is one finding, and
 * a wrong solver is timed no more. */
static void run_workload(sweep *run, workload *work, trial_settings settings, json_t *rows) {
    trial_outcome outcome = OUTCOME_FINDING;
    failure cause;
    while (outcome == OUTCOME_FINDING) {
        const string_list *barred = &result_for(run, work->problem)->solvers;
        if (string_list_has(barred, "parse")) {
            return;
        }
        finding found;
        outcome =
            supervise_trial((trial){work, settings, barred, run->timer}, rows, &found, &cause);
        if (outcome == OUTCOME_FINDING) {
            keep_finding(run, work, &found);
        }
    }
    if (outcome == OUTCOME_FAILED) {
        note_error(run, work, &cause);
    }
    for (size_t i = 0; outcome != OUTCOME_TIMED && i < work->row_count; i++) {
        work->rows[i].left_out = true;
    }
}

/* What is left of the budget is shared anew before each workload, so an overrun is made up for. */
static trial_settings settings_for(const workload *work, const sweep_options *options,
                                   double cost_left) {
    trial_settings settings = options->settings;
    settings.each /= options->favour_headline && !workload_is_headline(work) ? 4 : 1;
    double share = TIMING_SHARE * (settings.deadline - clock_seconds()) * ROW_COST / cost_left;
    share = share > SHORTEST_ROW ? share : SHORTEST_ROW;
    settings.each = share < settings.each ? share : settings.each;
    return settings;
}

static void run_workloads(sweep *run, json_t *rows_by_workload) {
    double total = 0;
    for (size_t i = 0; i < run->plan->count; i++) {
        total += workload_nominal_cost(&run->plan->workloads[i]);
        json_array_append_new(rows_by_workload, json_array());
    }
    size_t *order = plan_order(run->plan);
    double spent = 0;
    for (size_t i = 0; i < run->plan->count; i++) {
        workload *work = &run->plan->workloads[order[i]];
        double cost = workload_nominal_cost(work);
        if (cost > 0) {
            progress_update(&run->line, i, spent / total);
            run_workload(run, work, settings_for(work, run->options, total - spent),
                         json_array_get(rows_by_workload, order[i]));
        }
        spent += cost;
    }
    progress_clear(&run->line);
    free(order);
}

/* Each process numbered its own benchmarks from 0, and compare.py sorts by those numbers. */
static json_t *join_rows(json_t *rows_by_workload) {
    json_t *rows = json_array();
    json_int_t family = -1;
    json_t *previous = NULL;
    for (size_t i = 0; i < json_array_size(rows_by_workload); i++) {
        json_array_extend(rows, json_array_get(rows_by_workload, i));
    }
    for (size_t i = 0; i < json_array_size(rows); i++) {
        json_t *row = json_array_get(rows, i);
        json_t *name = json_object_get(row, "run_name");
        family += !json_equal(name, previous);
        previous = name;
        json_object_set_new(row, "family_index", json_integer(family));
    }
    return rows;
}

static json_t *left_out_names(const sweep_plan *plan) {
    json_t *names = json_array();
    for (const workload *work = plan->workloads; work < plan->workloads + plan->count; work++) {
        for (size_t i = 0; i < work->row_count; i++) {
            if (work->rows[i].left_out) {
                json_array_append_new(names, json_text(work->rows[i].name));
            }
        }
    }
    return names;
}

static json_t *start_context(const shim *timer, const char *program) {
    spar_text text = {0};
    timer->start(program, spar_write, &text);
    json_t *clean = json_bytes(text_string(&text), text.length); /* a path need not be UTF-8 */
    json_t *document = json_loads(json_string_value(clean), 0, NULL);
    json_t *context = json_object();
    json_object_update(context, json_object_get(document, "context"));
    provenance_add(context);
    json_decref(document);
    json_decref(clean);
    text_free(&text);
    return context;
}

bool sweep_run(sweep_plan *plan, const sweep_options *options, sweep_result *result,
               failure *error) {
    *result = (sweep_result){0};
    sweep run = {plan, options, result, shim_load(error), progress_start("bench", NULL)};
    if (!run.timer) {
        return false;
    }
    json_t *context = start_context(run.timer, options->program);
    json_t *rows_by_workload = json_array();
    run_workloads(&run, rows_by_workload);
    json_object_set_new(context, "spar_left_out", left_out_names(plan));

    json_t *findings = result_to_json(&result->findings);
    result->document = json_document();
    json_object_set_new(result->document, "context", context);
    json_object_set_new(result->document, "benchmarks", join_rows(rows_by_workload));
    json_object_set(result->document, "problems", json_object_get(findings, "problems"));
    json_decref(findings);
    json_decref(rows_by_workload);
    return true;
}

void sweep_free(sweep_result *result) {
    json_decref(result->document);
    result_free(&result->findings);
}
