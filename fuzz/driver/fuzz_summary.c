#include "fuzz/driver/fuzz_summary.h"

#include "base/machine.h"
#include "base/units.h"
#include "fuzz/driver/coverage_summary.h"
#include "output/finding_text.h"
#include "output/result_json.h"
#include "output/table.h"

#include <inttypes.h>
#include <math.h>

static double rate(const fuzz_tally *tally) {
    return tally->seconds > 0 ? (double)tally->executions / tally->seconds : 0;
}

static double since_last_new(const fuzz_tally *tally) {
    return fmax(0, calendar_seconds() - tally->last_new);
}

static json_t *tally_json(const fuzz_tally *tally) {
    return json_pack("{sI sI sf so}", "edges", (json_int_t)tally->edges, "total_edges",
                     (json_int_t)tally->total_edges, "rate", rate(tally), "since_last_new",
                     tally->last_new > 0 ? json_real(since_last_new(tally)) : json_null());
}

static json_t *targets_json(const problem_tally *tally) {
    json_t *targets = json_array();
    for (target_kind kind = 0; kind < TARGET_KINDS; kind++) {
        const fuzz_tally *own = &tally->targets[kind];
        if (own->seconds > 0) {
            json_t *target = json_pack("{ss sI sf}", "name", target_kind_name(kind), "cases",
                                       (json_int_t)own->executions, "seconds", own->seconds);
            json_object_update_new(target, tally_json(own));
            json_array_append_new(targets, target);
        }
    }
    return targets;
}

void fuzz_print_json(const run_result *run, const entry_list *entries, const problem_tally *tallies,
                     const line_coverage *coverages) {
    json_t *problems = json_array();
    for (size_t i = 0; i < run->problem_count; i++) {
        json_t *problem =
            problem_to_json(&run->problems[i], (finding_style){.parser_name = "parser"});
        json_object_update_new(problem, tally_json(&tallies[i].all));
        json_object_set_new(problem, "targets", targets_json(&tallies[i]));
        if (entries->items[i].error) {
            json_object_set_new(problem, "error", json_text(entries->items[i].error));
        } else if (coverages) {
            json_object_set_new(problem, "coverage", coverage_to_json(&coverages[i]));
        }
        json_array_append_new(problems, problem);
    }
    json_print(run_to_json(run, problems));
}

static void add_findings(table *rows, const problem_result *result, bool is_built) {
    size_t failures = result_failures(result);
    size_t ignored = result->finding_count - failures;
    if (ignored > 0) {
        table_add(rows, failures ? STYLE_BAD : STYLE_GOOD, "%zu, and %zu ignored", failures,
                  ignored);
    } else if (failures > 0) {
        table_add(rows, STYLE_BAD, "%zu", failures);
    } else if (result->cases > 0) {
        table_add(rows, STYLE_GOOD, "none");
    } else {
        table_add(rows, STYLE_WARNING, is_built ? "not run" : "not built");
    }
}

static void add_row(table *rows, const fuzz_entry *entry, const problem_result *result,
                    const fuzz_tally *tally) {
    table_add(rows, STYLE_PLAIN, "%s", result->name);
    table_add(rows, STYLE_PLAIN, "%s", format_count(tally->executions).text);
    table_add(rows, STYLE_PLAIN, "%s", format_rate(rate(tally)).text);
    table_add(rows, STYLE_PLAIN, "%s of %s", format_count(tally->edges).text,
              format_count(tally->total_edges).text);
    if (tally->last_new > 0) {
        table_add(rows, STYLE_PLAIN, "%s ago", format_duration(since_last_new(tally)).text);
    } else {
        table_add(rows, STYLE_PLAIN, "never");
    }
    add_findings(rows, result, !entry->error);
}

void fuzz_print_notes(const run_result *run) {
    for (size_t i = 0; i < run->problem_count; i++) {
        for (size_t j = 0; j < run->problems[i].notes.count; j++) {
            printf("%s: %s\n", run->problems[i].name, run->problems[i].notes.items[j]);
        }
    }
}

void fuzz_print_text(const run_result *run, const entry_list *entries,
                     const problem_tally *tallies) {
    table rows = {.alignment = "lrrrrl"};
    table_add_headings(&rows, (const char *[]){"problem", "executions", "rate", "edges",
                                               "last new edge", "findings"});
    for (size_t i = 0; i < run->problem_count; i++) {
        const problem_result *result = &run->problems[i];
        for (size_t j = 0; j < result->finding_count; j++) {
            finding_print(&result->findings[j], result->name);
        }
        add_row(&rows, &entries->items[i], result, &tallies[i].all);
    }
    table_print(&rows);
    fuzz_print_notes(run);
    printf("%s after %s, seed %" PRIu64 "\n", run->interrupted ? "interrupted" : "finished",
           format_duration(run->seconds).text, run->seed);
}
