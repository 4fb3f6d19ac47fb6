#include "cli/bench_survey.h"

#include "base/machine.h"
#include "cli/bench_shards.h"
#include "cli/measure_options.h"
#include "measure/survey.h"
#include "output/style.h"
#include "report/timings_table.h"

#include <math.h>
#include <string.h>

enum {
    USUAL_ROUNDS = 10,
    QUICK_ROUNDS = 3,
};

void print_benchmark_names(const invocation *call, const string_list *names) {
    if (option_given(call, "json")) {
        json_t *document = json_document();
        json_object_set_new(document, "names", json_strings(names));
        json_print(document);
        return;
    }
    for (size_t i = 0; i < names->count; i++) {
        puts(names->items[i]);
    }
}

static string_list names_of(const bout_list *bouts) {
    string_list names = {0};
    for (size_t i = 0; i < bouts->count; i++) {
        string_list_add(&names, bouts->items[i].name);
    }
    return names;
}

/* A spar program's names are PROBLEM/SOLVER/FAMILY/SIZE, and its solvers stay with their reference.
 */
static char *group_of(const bout *match) {
    const char *solver = match->suite->kind == SUITE_SPAR ? strchr(match->own, '/') : NULL;
    const char *rest = solver ? strchr(solver + 1, '/') : NULL;
    return rest ? heap_format("%.*s%s", (int)(solver - match->name), match->name, rest)
                : heap_copy(match->name);
}

static void keep_shard(bout_list *bouts, const shard_label *shard) {
    json_t *groups = json_object();
    size_t kept = 0;
    for (size_t i = 0; i < bouts->count; i++) {
        char *group = group_of(&bouts->items[i]);
        if (!json_object_get(groups, group)) {
            json_object_set_new_nocheck(groups, group,
                                        json_integer((json_int_t)json_object_size(groups)));
        }
        if (shard_takes(shard, (size_t)json_integer_value(json_object_get(groups, group)))) {
            bouts->items[kept++] = bouts->items[i];
        } else {
            free(bouts->items[i].name);
        }
        free(group);
    }
    bouts->count = kept;
    json_decref(groups);
}

static void publish(const invocation *call, const survey *sweep, const shard_label *shard,
                    const string_list *all_names) {
    if (option_given(call, "json")) {
        json_t *document = survey_json(sweep);
        bench_mark_shard(document, shard, all_names, sweep->bouts.faults.count == 0);
        json_print(document);
    } else if (sweep->bouts.count == 0 && all_names->count > 0) {
        puts("This shard has no benchmarks, since there are more shards than workloads.");
    } else {
        timings_print(&sweep->results);
        print_left_out(sweep->left_out.count);
    }
    fflush(stdout);
    for (size_t i = 0; i < sweep->notes.count; i++) {
        print_printable_warning("%s", sweep->notes.items[i]);
    }
}

/* The first suite that could not be listed is the error, unless a benchmark has failed. */
static exit_status status_of(const invocation *call, const survey *sweep, bool found_any,
                             failure *error) {
    const string_list *faults = &sweep->bouts.faults;
    bool has_finding = sweep->results.failures != NULL;
    for (size_t i = has_finding ? 0 : 1; i < faults->count; i++) {
        print_printable_warning("%s", faults->items[i]);
    }
    if (has_finding) {
        return STATUS_FINDING;
    }
    if (faults->count > 0) {
        *error = sweep->bouts.first_fault;
    } else if (!found_any && sweep->left_out.count > 0) {
        failure_set(error, STATUS_USAGE,
                    "nothing was timed: --time is too short for even one benchmark");
    } else if (!found_any) {
        failure_set(error, STATUS_USAGE, "no benchmark matches; `%s bench --list` names them",
                    call->program);
    }
    return error->status;
}

static void describe_commit(const codebase *base, timings *results) {
    const char *given = getenv("SPAR_COMMIT");
    results->commit = given && given[0] ? heap_copy(given)
                                        : git_answer(base->present.folder,
                                                     GIT_WORDS("rev-parse", "--verify", "HEAD"));
}

static survey_rules rules_for(const invocation *call, const selection *chosen, effort how) {
    uint64_t rounds = option_integer(call, "processes",
                                     option_given(call, "quick") ? QUICK_ROUNDS : USUAL_ROUNDS);
    how.each /= (double)rounds;
    how.deadline = clock_seconds() + option_real(call, "time", INFINITY);
    return (survey_rules){*chosen, how, rounds, .jobs = option_jobs(call)};
}

exit_status bench_survey(const invocation *call, const codebase *base, const selection *chosen,
                         effort how, failure *error) {
    shard_label shard = {0};
    bool counts = false;
    if (!option_metric(call, &counts, error) || !option_shard(call, &shard, error) ||
        !codebase_build(base, INFINITY, error)) {
        return error->status;
    }
    survey sweep = {0};
    bouts_find(&sweep.bouts, &base->present, chosen, INFINITY);
    string_list all_names = names_of(&sweep.bouts);
    keep_shard(&sweep.bouts, &shard);
    bool found_any = all_names.count > 0;
    if (option_given(call, "list")) {
        string_list names = names_of(&sweep.bouts);
        print_benchmark_names(call, &names);
        string_list_free(&names);
    } else {
        survey_rules rules = rules_for(call, chosen, how);
        rules.counts = counts;
        survey_run(&sweep, &rules);
        describe_commit(base, &sweep.results);
        publish(call, &sweep, &shard, &all_names);
        found_any = sweep.results.count > 0 || (found_any && sweep.bouts.count == 0);
    }
    exit_status status = status_of(call, &sweep, found_any, error);
    string_list_free(&all_names);
    survey_free(&sweep);
    return status;
}
