#include "result/result_text.h"

#include "base/machine.h"
#include "base/output/table.h"
#include "base/units.h"

#include <inttypes.h>
#include <math.h>

static double since_last_new(const fuzz_tally *tally) {
    return fmax(0, calendar_seconds() - tally->last_new);
}

static void add_findings(table *rows, const problem_result *result) {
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
        table_add(rows, STYLE_WARNING, result->error ? "not built" : "not run");
    }
}

static void add_row(table *rows, const problem_result *result) {
    const fuzz_tally *tally = &result->fuzzed->all;
    table_add(rows, STYLE_PLAIN, "%s", result->name);
    table_add(rows, STYLE_PLAIN, "%s", format_count(tally->executions).text);
    table_add(rows, STYLE_PLAIN, "%s", format_rate(fuzz_rate(tally)).text);
    table_add(rows, STYLE_PLAIN, "%s of %s", format_count(tally->edges).text,
              format_count(tally->total_edges).text);
    if (tally->last_new > 0) {
        table_add(rows, STYLE_PLAIN, "%s ago", format_duration(since_last_new(tally)).text);
    } else {
        table_add(rows, STYLE_PLAIN, "never");
    }
    add_findings(rows, result);
}

void fuzz_print(const run_result *run) {
    table rows = {.alignment = "lrrrrl"};
    table_add_headings(&rows, (const char *[]){"problem", "executions", "rate", "edges",
                                               "last new edge", "findings"});
    findings_print(run);
    for (size_t i = 0; i < run->problem_count; i++) {
        add_row(&rows, &run->problems[i]);
    }
    table_print(&rows);
    notes_print(run);
    printf("%s after %s, seed %" PRIu64 "\n", run->interrupted ? "interrupted" : "finished",
           format_duration(run->seconds).text, run->seed);
}
