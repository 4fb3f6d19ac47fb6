#include "cli/bench_shards.h"

#include "base/hash.h"
#include "base/interrupt.h"
#include "bench/sweep.h"
#include "bench/sweep_table.h"
#include "output/style.h"
#include "report/timings_table.h"
#include "json/json.h"

bool shard_takes(const shard_label *shard, size_t position) {
    return shard->count == 0 || position % shard->count == shard->index - 1;
}

static char *identity_of(const json_t *document, const string_list *all_names) {
    uint64_t hash = 0;
    for (size_t i = 0; i < all_names->count; i++) {
        hash = hash_string(all_names->items[i], hash);
    }
    const char *commit = member_text(json_object_get(document, "context"), "spar_commit");
    return heap_format("bench of %zu names, %s%s%s", all_names->count, format_hash(hash).text,
                       commit ? ", at " : "", commit ? commit : "");
}

void bench_mark_shard(json_t *document, const shard_label *shard, const string_list *all_names,
                      bool is_sound) {
    if (shard->count == 0) {
        return;
    }
    char *run = identity_of(document, all_names);
    json_t *mark = shard_label_json(&(shard_label){shard->index, shard->count, run});
    json_object_set_new(mark, "names", json_strings(all_names));
    json_object_set_new(mark, "complete", json_boolean(is_sound && !interrupted()));
    json_object_set_new(document, "shard", mark);
    free(run);
}

bool is_bench_shard(const json_t *document) {
    return json_object_get(document, "benchmarks") != NULL;
}

bool bench_shard_read(const json_t *document, const char *name, shard_label *shard,
                      failure *error) {
    const json_t *mark = json_object_get(document, "shard");
    if (!shard_label_read(document, name, "bench", shard, error)) {
        return false;
    }
    if (!json_is_array(json_object_get(mark, "names")) ||
        !json_is_array(json_object_get(document, "benchmarks")) ||
        !json_is_array(json_object_get(json_object_get(document, "context"), "spar_left_out"))) {
        return FAIL(error, STATUS_USAGE, "%s is a damaged shard; run that shard again", name);
    }
    return json_is_true(json_object_get(mark, "complete")) ||
           FAIL(error, STATUS_USAGE,
                "%s: that shard was interrupted, or ended with an error; run it again", name);
}

static json_t *list_under(json_t *lists, const char *key) {
    if (!json_object_get(lists, key)) {
        json_object_set_new(lists, key, json_array());
    }
    return json_object_get(lists, key);
}

/* In the order of the whole sweep. A `run` suite's names were not known then, and come last. */
static json_t *joined_rows(const json_t *documents) {
    json_t *by_name = json_object();
    const json_t *names =
        json_object_get(json_object_get(json_array_get(documents, 0), "shard"), "names");
    for (size_t i = 0; json_is_string(json_array_get(names, i)); i++) {
        list_under(by_name, json_string_value(json_array_get(names, i)));
    }
    for (size_t i = 0; i < json_array_size(documents); i++) {
        const json_t *rows = json_object_get(json_array_get(documents, i), "benchmarks");
        for (size_t at = 0; at < json_array_size(rows); at++) {
            json_t *row = json_array_get(rows, at);
            json_array_append(list_under(by_name, member_or_empty(row, "run_name")), row);
        }
    }
    json_t *groups = json_array();
    const char *name = NULL;
    json_t *group = NULL;
    json_object_foreach(by_name, name, group) {
        json_array_append(groups, group);
    }
    json_t *rows = sweep_join_rows(groups);
    json_decref(groups);
    json_decref(by_name);
    return rows;
}

static void add_problem(json_t *by_name, json_t *problem) {
    json_t *known = json_object_get(by_name, member_or_empty(problem, "name"));
    if (!known) {
        json_object_set(by_name, member_or_empty(problem, "name"), problem);
        return;
    }
    static const char *const lists[] = {"solvers", "notes", "findings"};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        json_array_extend(json_object_get(known, lists[i]), json_object_get(problem, lists[i]));
    }
}

static json_t *joined_problems(const json_t *documents) {
    json_t *by_name = json_object();
    for (size_t i = 0; i < json_array_size(documents); i++) {
        const json_t *problems = json_object_get(json_array_get(documents, i), "problems");
        for (size_t at = 0; at < json_array_size(problems); at++) {
            add_problem(by_name, json_array_get(problems, at));
        }
    }
    json_t *problems = json_array();
    const char *name = NULL;
    json_t *problem = NULL;
    json_object_foreach(by_name, name, problem) {
        json_array_append(problems, problem);
    }
    json_decref(by_name);
    return problems;
}

static json_t *joined_context(const json_t *documents) {
    json_t *context = json_deep_copy(json_object_get(json_array_get(documents, 0), "context"));
    bool is_one_cpu = true;
    for (size_t i = 1; i < json_array_size(documents); i++) {
        const json_t *other = json_object_get(json_array_get(documents, i), "context");
        json_array_extend(json_object_get(context, "spar_left_out"),
                          json_object_get(other, "spar_left_out"));
        is_one_cpu =
            is_one_cpu && member_is(other, "spar_cpu", member_or_empty(context, "spar_cpu"));
    }
    if (!is_one_cpu) {
        print_warning("the shards ran on different CPUs, and the result names only the first's");
    }
    return context;
}

void print_left_out(size_t count) {
    if (count > 0) {
        printf("\nLeft out: %zu benchmark%s, which --json names.\n", count, count == 1 ? "" : "s");
    }
}

static json_t *all_findings(const json_t *whole) {
    json_t *findings = json_array();
    const json_t *problems = json_object_get(whole, "problems");
    for (size_t i = 0; i < json_array_size(problems); i++) {
        json_array_extend(findings, json_object_get(json_array_get(problems, i), "findings"));
    }
    return findings;
}

/* With speed-ups, if the benchmarks are this program's own. */
static void print_whole(const invocation *call, const json_t *whole, const timings *sweep,
                        const json_t *findings) {
    sweep_plan plan = {0};
    if (!member_text(json_object_get(whole, "context"), "spar_version") ||
        !plan_make(&plan, call->subjects, NULL, &(failure){0}) ||
        !sweep_print_table(&plan, whole)) {
        timings_print(sweep);
    }
    plan_free(&plan);
    spar_text text = {0};
    for (size_t i = 0; i < json_array_size(findings); i++) {
        const json_t *found = json_array_get(findings, i);
        char *line =
            heap_format("\n%s: %s; see: %s\n", member_or_empty(found, "verdict"),
                        member_or_empty(found, "solver"), member_or_empty(found, "replay"));
        text_add_styled(&text, STYLE_PLAIN, line);
        free(line);
    }
    fputs(text_string(&text), stdout);
    text_free(&text);
    print_left_out(
        json_array_size(json_object_get(json_object_get(whole, "context"), "spar_left_out")));
}

exit_status bench_shards_merge(const invocation *call, const json_t *documents, failure *error) {
    if (option_given(call, "junit")) {
        failure_set(error, STATUS_USAGE, "--junit applies only to the shards of verify");
        return error->status;
    }
    json_t *whole = json_document();
    json_object_set_new(whole, "context", joined_context(documents));
    json_object_set_new(whole, "benchmarks", joined_rows(documents));
    json_object_set_new(whole, "problems", joined_problems(documents));
    json_t *findings = all_findings(whole);
    timings sweep = {0};
    failure unusable = {0};
    bool has_times = timings_add(&sweep, whole, "the shards", &unusable);
    bool has_fault = json_array_size(findings) > 0 || sweep.failures;
    if (!has_times && !has_fault) {
        *error = unusable;
    } else if (option_given(call, "json")) {
        json_print(json_incref(whole));
    } else {
        print_whole(call, whole, &sweep, findings);
    }
    timings_free(&sweep);
    json_decref(findings);
    json_decref(whole);
    return has_fault ? STATUS_FINDING : error->status;
}
