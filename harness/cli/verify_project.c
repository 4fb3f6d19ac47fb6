#include "cli/verify_project.h"

#include "base/interrupt.h"
#include "base/locate.h"
#include "base/process.h"
#include "cli/project_operands.h"
#include "cli/shard_option.h"
#include "cli/verify_output.h"
#include "judge/words.h"
#include "output/style.h"
#include "project/paths.h"
#include "json/json.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#define GRACE_SECONDS 10.0 /* for a child that is told to stop, to print what it has */

typedef struct project_run {
    const invocation *call;
    project plan;
    string_list *chosen; /* for each entry, the names of its kernels to verify */
    size_t chosen_count; /* in all */
    run_result whole;
    spar_text identity; /* for a shard's label */
    failure first_error;
} project_run;

/* An entry that is broken costs only itself. */
static void note_error(project_run *run, const source_entry *entry, const failure *cause) {
    if (run->first_error.status != STATUS_OK) {
        print_printable_warning("%s: %s", entry->name, cause->message);
    } else if (cause->starts_with_place) {
        run->first_error = *cause;
    } else {
        failure_set(&run->first_error, cause->status, "%s: %s", entry->name, cause->message);
    }
}

static string_list command_for(const char *name, const source_entry *entry) {
    string_list argv = {0};
    string_list_take(&argv, locate_self());
    string_list_add(&argv, name);
    source_entry_add_words(entry, &argv);
    string_list_add(&argv, "--json");
    return argv;
}

/* What the child printed, if that is JSON. It may have failed all the same. */
static json_t *ask_child(project_run *run, const source_entry *entry, const string_list *argv) {
    spar_text output = {0};
    spar_text errors = {0};
    process spar;
    failure cause = {0};
    process_spec spec = {argv->items, .folder = run->plan.folder, .output = &output,
                         .errors = &errors};
    if (process_start(&spar, &spec, &cause)) {
        process_wait(&spar, INFINITY);
        process_stop(&spar, GRACE_SECONDS);
        int code = process_exit_code(&spar);
        const char *said = text_string(&errors);
        said += starts_with(said, "spar: ") ? strlen("spar: ") : 0;
        if (code > STATUS_FINDING && !interrupted()) {
            failure_set(&cause, code == STATUS_USAGE ? STATUS_USAGE : STATUS_ENVIRONMENT, "%.*s",
                        (int)(strlen(said) - ends_with(said, "\n")), said);
        } else {
            fputs(text_string(&errors), stderr);
        }
    }
    if (cause.status != STATUS_OK) {
        note_error(run, entry, &cause);
    }
    json_t *document = json_loadb(text_string(&output), output.length, JSON_ALLOW_NUL, NULL);
    text_free(&output);
    text_free(&errors);
    return document;
}

/* Listing an entry's kernels also builds it, which so does not count against --time. */
static void choose_kernels(project_run *run, size_t index, string_list *known) {
    const source_entry *entry = &run->plan.kernels[index];
    failure fault;
    if (!source_entry_check(entry, &fault)) {
        note_error(run, entry, &fault);
        return;
    }
    string_list argv = command_for("list", entry);
    json_t *document = ask_child(run, entry, &argv);
    const json_t *problems = json_object_get(document, "problems");
    for (size_t i = 0; i < json_array_size(problems); i++) {
        const char *name = member_or_empty(json_array_get(problems, i), "name");
        string_list_add(known, name);
        if (operands_choose(run->call, entry->name) || operands_choose(run->call, name)) {
            string_list_add(&run->chosen[index], name);
            run->chosen_count++;
        }
    }
    json_decref(document);
    string_list_free(&argv);
}

static bool choose_all(project_run *run, failure *error) {
    string_list known = {0};
    for (size_t i = 0; i < run->plan.kernel_count; i++) {
        string_list_add(&known, run->plan.kernels[i].name);
    }
    bool names_only_keys = check_project_operands(run->call, "kernel", &known, &(failure){0});
    for (size_t i = 0; i < run->plan.kernel_count && !interrupted(); i++) {
        if (!names_only_keys || operands_choose(run->call, run->plan.kernels[i].name)) {
            choose_kernels(run, i, &known);
        }
    }
    /* A broken entry may be what has the name. */
    bool ok = interrupted() || run->first_error.status != STATUS_OK ||
              check_project_operands(run->call, "kernel", &known, error);
    string_list_free(&known);
    return ok;
}

static bool is_passed_on(const option *each) {
    static const char *const kept[] = {"project", "json", "junit", "time", "seed", "shard", "out"};
    for (size_t i = 0; i < COUNT_OF(kept); i++) {
        if (strcmp(each->name, kept[i]) == 0) {
            return false;
        }
    }
    return true;
}

static void add_path(string_list *argv, const char *name, const char *path) {
    char *whole = path_from_here(path);
    string_list_take(argv, heap_format("--%s=%s", name, whole));
    free(whole);
}

/* A shard's JSON is the form that can be read back, so the whole is asked for as shard 1 of 1. */
static void add_options(const project_run *run, double share, string_list *argv) {
    const invocation *call = run->call;
    for (const option *each = call->command->options; each->name; each++) {
        const char *value = is_passed_on(each) ? option_text(call, each->name, NULL) : NULL;
        if (value && each->kind == OPTION_PATH) {
            add_path(argv, each->name, value);
        } else if (value) {
            string_list_take(argv, heap_format("--%s%s%s", each->name, value[0] ? "=" : "", value));
        }
    }
    if (option_given(call, "time")) {
        string_list_take(
            argv, heap_format("--time=%.0fms", ceil(1000 * share * option_real(call, "time", 0))));
    }
    string_list_take(argv, heap_format("--seed=%" PRIu64, run->whole.seed));
    string_list_take(argv, heap_format("--shard=%s", option_text(call, "shard", "1/1")));
    add_path(argv, "out", option_out(call));
}

/* A replay names the sources as the file does, so it starts from the project's folder. */
static void place_replays(problem_result *result, const char *folder) {
    char *here = realpath(".", NULL);
    char *move = shell_line((const char *const[]){"cd", folder, NULL});
    for (size_t i = 0; (!here || strcmp(here, folder) != 0) && i < result->finding_count; i++) {
        char *replay = result->findings[i].replay;
        result->findings[i].replay = replay ? heap_format("%s && %s", move, replay) : NULL;
        free(replay);
    }
    free(move);
    free(here);
}

static void take_part(project_run *run, run_result *part, const shard_label *shard) {
    const char *problems = strstr(shard->run, "; ");
    text_add(&run->identity, run->identity.length && problems ? problems : shard->run);
    run->whole.seconds += part->seconds;
    for (size_t i = 0; i < part->problem_count; i++) {
        problem_result *result = result_add_problem(&run->whole, "");
        free(result->name);
        *result = part->problems[i];
        part->problems[i] = (problem_result){0};
        result_count_cases(result);
        place_replays(result, run->plan.folder);
    }
}

static void verify_entry(project_run *run, size_t index) {
    const source_entry *entry = &run->plan.kernels[index];
    string_list argv = command_for("verify", entry);
    words_append(&argv, &run->chosen[index]);
    add_options(run, (double)run->chosen[index].count / (double)run->chosen_count, &argv);
    json_t *document = ask_child(run, entry, &argv);
    run_result part = {0};
    shard_label shard = {0};
    failure unreadable;
    if (shard_from_json(document, "its result", &part, &shard, &unreadable)) {
        take_part(run, &part, &shard);
    } else if (run->first_error.status == STATUS_OK && !interrupted()) {
        note_error(run, entry, &unreadable);
    }
    result_free(&part);
    json_decref(document);
    string_list_free(&argv);
}

static exit_status verify_chosen(project_run *run, shard_label *shard, failure *error) {
    for (size_t i = 0; i < run->plan.kernel_count && !interrupted(); i++) {
        if (run->chosen[i].count > 0) {
            verify_entry(run, i);
        }
    }
    run->whole.interrupted = interrupted();
    *error = run->first_error;
    if (run->whole.problem_count == 0 && (interrupted() || error->status != STATUS_OK)) {
        return interrupted() ? STATUS_INTERRUPTED : error->status;
    }
    shard->run = text_string(&run->identity);
    bool is_shard = shard->count > 0 && error->status == STATUS_OK;
    return verify_conclude(run->call, &run->whole, is_shard ? shard : NULL, error);
}

exit_status verify_project(const invocation *call, failure *error) {
    project_run run = {call, .whole.seed = option_seed(call)};
    shard_label shard = {0};
    interrupt_catch();
    bool ok = invocation_project(call, &run.plan, error) && option_shard(call, &shard, error) &&
              (shard.count == 0 || option_given(call, "seed") ||
               FAIL(error, STATUS_USAGE, "--shard needs --seed, the same for every shard")) &&
              (run.plan.kernel_count > 0 ||
               FAIL(error, STATUS_USAGE, "%s has no `kernels` to verify", run.plan.file));
    run.chosen = heap_zeroed(run.plan.kernel_count, sizeof *run.chosen);
    exit_status status =
        ok && choose_all(&run, error) ? verify_chosen(&run, &shard, error) : error->status;
    for (size_t i = 0; i < run.plan.kernel_count; i++) {
        string_list_free(&run.chosen[i]);
    }
    free(run.chosen);
    text_free(&run.identity);
    result_free(&run.whole);
    project_free(&run.plan);
    return status;
}
