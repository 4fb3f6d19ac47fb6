#include "fuzz/driver/fuzz_summary.h"

#include "base/units.h"
#include "output/finding_text.h"
#include "output/result_json.h"
#include "output/table.h"

#include <inttypes.h>

static double rate(const fuzz_tally *tally) {
    return tally->seconds > 0 ? (double)tally->executions / tally->seconds : 0;
}

static json_t *tally_json(const fuzz_tally *tally) {
    return json_pack("{sI sI sf}", "edges", (json_int_t)tally->edges, "total_edges",
                     (json_int_t)tally->total_edges, "rate", rate(tally));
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

void fuzz_print_json(const run_result *run, const problem_tally *tallies) {
    json_t *problems = json_array();
    for (size_t i = 0; i < run->problem_count; i++) {
        json_t *problem =
            problem_to_json(&run->problems[i], (finding_style){.parser_name = "parser"});
        json_object_update_new(problem, tally_json(&tallies[i].all));
        json_object_set_new(problem, "targets", targets_json(&tallies[i]));
        json_array_append_new(problems, problem);
    }
    json_print(run_to_json(run, problems));
}

static void add_row(table *rows, const problem_result *result, const fuzz_tally *tally) {
    table_add(rows, STYLE_PLAIN, "%s", result->name);
    table_add(rows, STYLE_PLAIN, "%s", format_count(tally->executions).text);
    table_add(rows, STYLE_PLAIN, "%s", format_rate(rate(tally)).text);
    table_add(rows, STYLE_PLAIN, "%s of %s", format_count(tally->edges).text,
              format_count(tally->total_edges).text);
    if (result->finding_count > 0) {
        table_add(rows, STYLE_BAD, "%zu", result->finding_count);
    } else if (tally->executions > 0) {
        table_add(rows, STYLE_GOOD, "none");
    } else {
        table_add(rows, STYLE_WARNING, "not run");
    }
}

void fuzz_print_text(const run_result *run, const problem_tally *tallies) {
    table rows = {.alignment = "lrrrl"};
    table_add_headings(&rows,
                       (const char *[]){"problem", "executions", "rate", "edges", "findings"});
    for (size_t i = 0; i < run->problem_count; i++) {
        const problem_result *result = &run->problems[i];
        for (size_t j = 0; j < result->finding_count; j++) {
            finding_print(&result->findings[j], result->name);
        }
        add_row(&rows, result, &tallies[i].all);
    }
    table_print(&rows);
    for (size_t i = 0; i < run->problem_count; i++) {
        for (size_t j = 0; j < run->problems[i].notes.count; j++) {
            printf("%s: %s\n", run->problems[i].name, run->problems[i].notes.items[j]);
        }
    }
    printf("%s after %s, seed %" PRIu64 "\n", run->interrupted ? "interrupted" : "finished",
           format_duration(run->seconds).text, run->seed);
}
