#include "output/junit.h"

#include "base/files.h"
#include "output/finding_text.h"

#include <stdlib.h>
#include <string.h>

static void add_escaped(spar_text *xml, const char *string) {
    spar_text printable = {0};
    text_add_printable(&printable, string, strlen(string));
    for (const char *at = text_string(&printable); *at; at++) {
        if (strchr("<>&\"", *at)) {
            spar_printf(xml, "&#%d;", *at);
        } else {
            spar_write(xml, at, 1);
        }
    }
    text_free(&printable);
}

static void add_failure(spar_text *xml, const finding *found, const char *problem) {
    const char *kind = verdict_name(found->verdict);
    const char *element = found->ignored ? "skipped" : "failure";
    spar_printf(xml, "      <%s type=\"%s\" message=\"%s\">", element, kind, kind);
    spar_text description = {0};
    finding_describe(found, problem, false, &description);
    add_escaped(xml, text_string(&description));
    text_free(&description);
    spar_printf(xml, "</%s>\n", element);
}

static void open_case(spar_text *xml, const char *problem, const char *solver) {
    text_add(xml, "    <testcase classname=\"");
    add_escaped(xml, problem);
    text_add(xml, "\" name=\"");
    add_escaped(xml, solver ? solver : "");
    text_add(xml, "\">\n");
}

static bool has_finding(const problem_result *result, const char *solver) {
    for (size_t i = 0; i < result->finding_count; i++) {
        if (result->findings[i].solver && strcmp(result->findings[i].solver, solver) == 0) {
            return true;
        }
    }
    return false;
}

/* CI systems show only one test case of each name. A solver's first finding keeps the plain name.
 */
static char *case_name(const problem_result *result, size_t position) {
    const finding *found = &result->findings[position];
    size_t earlier = 0;
    for (size_t i = 0; i < position; i++) {
        earlier += strcmp(result->findings[i].solver, found->solver) == 0;
    }
    return earlier ? heap_format("%s (%zu: %s)", found->solver, earlier + 1,
                                 verdict_name(found->verdict))
                   : heap_copy(found->solver);
}

static void add_suite(spar_text *xml, const problem_result *result) {
    spar_text cases = {0};
    size_t tests = result->finding_count;
    for (size_t i = 0; i < result->finding_count; i++) {
        char *name = case_name(result, i);
        open_case(&cases, result->name, name);
        free(name);
        add_failure(&cases, &result->findings[i], result->name);
        text_add(&cases, "    </testcase>\n");
    }
    for (size_t i = 0; i < result->solvers.count; i++) {
        if (!has_finding(result, result->solvers.items[i])) {
            open_case(&cases, result->name, result->solvers.items[i]);
            text_add(&cases, "    </testcase>\n");
            tests++;
        }
    }
    text_add(xml, "  <testsuite name=\"");
    add_escaped(xml, result->name);
    spar_printf(xml, "\" tests=\"%zu\" failures=\"%zu\" errors=\"0\" time=\"%.3f\">\n%s", tests,
                result_failures(result), result->seconds, text_string(&cases));
    text_add(xml, "  </testsuite>\n");
    text_free(&cases);
}

bool junit_write(const run_result *run, const char *path, failure *error) {
    spar_text xml = {0};
    text_add(&xml, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    spar_printf(&xml, "<testsuites name=\"spar\" time=\"%.3f\">\n", run->seconds);
    for (size_t i = 0; i < run->problem_count; i++) {
        add_suite(&xml, &run->problems[i]);
    }
    text_add(&xml, "</testsuites>\n");
    bool ok = file_replace(path, xml.data, xml.length, error);
    text_free(&xml);
    return ok;
}
