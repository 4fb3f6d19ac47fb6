#include "result/result_text.h"

#include "base/hash/hash.h"
#include "base/output/table.h"

#include <inttypes.h>

static void add_verdict(table *rows, const problem_result *result) {
    size_t count = result_failures(result);
    if (count > 0) {
        table_add(rows, STYLE_BAD, "%zu finding%s", count, count == 1 ? "" : "s");
    } else if (result->finding_count > 0) {
        table_add(rows, STYLE_WARNING, "%zu ignored", result->finding_count);
    } else if (!result_checked_something(result)) {
        table_add(rows, STYLE_WARNING, "not checked");
    } else if (result->verified->checked.unreached > 0) {
        table_add(rows, STYLE_WARNING, "ok so far");
    } else {
        table_add(rows, STYLE_GOOD, "ok");
    }
}

static void add_row(table *rows, const problem_result *result) {
    table_add(rows, STYLE_PLAIN, "%s", result->name);
    table_add(rows, STYLE_PLAIN, "%zu", result->solvers.count);
    table_add(rows, STYLE_PLAIN, "%s", format_count(result->cases).text);
    table_add(rows, STYLE_PLAIN, "%s%s", result->distinct < result->cases ? "~" : "",
              format_count(result->distinct).text);
    double rate = result->seconds > 0 ? (double)result->cases / result->seconds : 0;
    table_add(rows, STYLE_PLAIN, "%s", format_rate(rate).text);
    table_add(rows, STYLE_FAINT, "%s", format_hash(result->verified->checked.digest).text);
    add_verdict(rows, result);
}

static void describe(const problem_result *result, spar_text *text) {
    static const char *const kinds[CHECK_KINDS] = {
        "against the reference", "against answer files", "against each other",  "by relations",
        "by its own checks",     "on several threads",   "as nearly valid text"};
    spar_printf(text, "%s:", result->name);
    for (size_t i = 0; i < result->solvers.count; i++) {
        spar_printf(text, "%s %s", i ? "," : "", result->solvers.items[i]);
    }
    const char *separator = "\n  checked";
    for (int kind = 0; kind < CHECK_KINDS; kind++) {
        uint64_t count = result->verified->checked.checks[kind];
        if (count > 0) {
            spar_printf(text, "%s %s %s", separator, format_count(count).text, kinds[kind]);
            separator = ",";
        }
    }
    for (size_t i = 0; i < result->notes.count; i++) {
        spar_printf(text, "\n  %s", result->notes.items[i]);
    }
}

void verify_print(const run_result *run) {
    table rows = {.alignment = "lrrrrll"};
    table_add_headings(&rows, (const char *const[]){"problem", "solvers", "cases", "distinct",
                                                    "rate", "digest", "result"});
    findings_print(run);
    for (size_t i = 0; i < run->problem_count; i++) {
        add_row(&rows, &run->problems[i]);
        spar_text raw = {0};
        spar_text shown = {0};
        describe(&run->problems[i], &raw);
        text_add_printable(&shown, raw.data, raw.length);
        puts(text_string(&shown));
        text_free(&raw);
        text_free(&shown);
    }
    printf("\nseed %" PRIu64 ", %s%s\n", run->seed, format_duration(run->seconds).text,
           run->interrupted ? ", interrupted" : "");
    table_print(&rows);
}
