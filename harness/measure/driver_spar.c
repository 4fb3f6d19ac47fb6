/* A spar program's own `bench`, of this release or an earlier one. Kernel tests are one too. */
#include "measure/driver.h"

#include "base/pattern.h"
#include "judge/words.h"
#include "json/json.h"

#include <string.h>

/* Under Valgrind, where a pass is fifty times as slow. A fixed number keeps the workload the same.
 */
#define COUNTED_INPUTS "4"

static string_list start_command(const bout *match) {
    string_list argv = {0};
    split_command(match->suite->command, strlen(match->suite->command), &argv);
    string_list_add(&argv, "--json");
    return argv;
}

/* The problem is named so that a spar.yaml in the folder is not taken for what is meant. */
static string_list command_for(const bout *match, const effort *how) {
    string_list argv = start_command(match);
    char *pattern = pattern_for_names(&match->own, 1);
    string_list_take(&argv, heap_format("%.*s", (int)strcspn(match->own, "/"), match->own));
    string_list_take(&argv, heap_format("--filter=%s", pattern));
    if (how->spar_options) {
        words_append(&argv, how->spar_options);
    }
    free(pattern);
    return argv;
}

/* Its first line, which for a source that does not compile comes before the compiler's. */
static bool refuse_listing(const suite_output *output, failure *error) {
    const char *said = text_string(&output->errors);
    said += starts_with(said, "spar: ") ? strlen("spar: ") : 0;
    return FAIL(error, output->exit_code == STATUS_USAGE ? STATUS_USAGE : STATUS_ENVIRONMENT,
                "%.*s", (int)strcspn(said, "\n"), said);
}

static bool list_names(const bout *whole, double deadline, string_list *names, failure *error) {
    if (!source_entry_check(&(source_entry){.fault = whole->suite->fault}, error)) {
        return false;
    }
    string_list argv = start_command(whole);
    string_list_add(&argv, "--list");
    suite_output output = {0};
    bool ok = suite_run(whole, &argv, deadline, &output, error) == BOUT_DONE &&
              (output.exit_code == 0 || refuse_listing(&output, error));
    json_t *document = ok ? json_loads(text_string(&output.printed), 0, NULL) : NULL;
    const json_t *listed = json_object_get(document, "names");
    for (size_t i = 0; json_is_string(json_array_get(listed, i)); i++) {
        string_list_add(names, json_string_value(json_array_get(listed, i)));
    }
    json_decref(document);
    suite_output_free(&output);
    string_list_free(&argv);
    return ok;
}

static bout_outcome explain_failure(const suite_output *output, const json_t *document,
                                    failure *error) {
    json_t *problem = json_array_get(json_object_get(document, "problems"), 0); /* the only one */
    json_t *found = json_array_get(json_object_get(problem, "findings"), 0);
    if (output->exit_code == STATUS_FINDING && member_text(found, "replay")) {
        failure_set(error, STATUS_FINDING, "it fails a check, so it is not timed; see: %s",
                    member_text(found, "replay"));
        return BOUT_FAILED;
    }
    if (output->exit_code == STATUS_OK) {
        failure_set(error, STATUS_USAGE, "it is no spar program: `bench --json` gave no JSON");
        return BOUT_FAILED;
    }
    return suite_refuse_ending(output, error);
}

/* Wrong usage means that the program does not have the benchmark. */
static bout_outcome read_output(bout *match, const suite_output *output, timings *part,
                                failure *error) {
    if (output->exit_code == STATUS_USAGE) {
        return BOUT_DONE;
    }
    json_t *document = json_loads(text_string(&output->printed), 0, NULL);
    bout_outcome outcome = BOUT_FAILED;
    if (output->exit_code != STATUS_OK || !document) {
        outcome = explain_failure(output, document, error);
    } else if (timings_add(part, document, "its output", error)) {
        json_t *row = json_array_get(json_object_get(document, "benchmarks"), 0);
        size_t inputs = (size_t)json_integer_value(json_object_get(row, "spar_inputs"));
        match->tuned.inputs = match->tuned.is_known ? match->tuned.inputs : inputs;
        outcome = BOUT_DONE;
    }
    json_decref(document);
    return outcome;
}

static bout_outcome time_benchmark(bout *match, const effort *how, timings *part, failure *error) {
    string_list argv = command_for(match, how);
    size_t inputs = how->inputs ? how->inputs : match->tuned.inputs;
    string_list_take(&argv, heap_format("--each=%.9fs", effort_seconds(how)));
    if (inputs) {
        string_list_take(&argv, heap_format("--inputs=%zu", inputs));
    }
    if (how->repetitions) {
        string_list_take(&argv, heap_format("--repetitions=%d", how->repetitions));
    }
    suite_output output = {0};
    bout_outcome outcome = suite_run(match, &argv, how->deadline, &output, error);
    if (outcome == BOUT_DONE) {
        outcome = read_output(match, &output, part, error);
    }
    suite_output_free(&output);
    string_list_free(&argv);
    return outcome;
}

/* As for Google Benchmark, which times these too: one pass a repetition, and the second counts. */
static bool plan_count(const bout *match, const effort *how, const char *results, count_plan *plan,
                       failure *error) {
    (void)results, (void)error;
    *plan = (count_plan){command_for(match, how), .has_timed_loop = true, .prints_results = true};
    string_list_add(&plan->argv, "--each=0.000000001s");
    string_list_add(&plan->argv, "--repetitions=2");
    string_list_add(&plan->argv, "--inputs=" COUNTED_INPUTS);
    return true;
}

const suite_driver spar_driver = {list_names, time_benchmark, plan_count};
