#include "cli/history_options.h"

#include "report/report.h"
#include "report/verdict_table.h"

#include <string.h>

char *option_db(const invocation *call) {
    const char *path = option_text(call, "db", NULL);
    return path ? heap_copy(path) : heap_format("%s/history.db", option_out(call));
}

double option_threshold(const invocation *call) {
    return option_real(call, "threshold", DEFAULT_THRESHOLD);
}

void warn_of_left_out(const timings *sweep, const char *path) {
    for (size_t i = 0; i < sweep->left_out.count; i++) {
        spar_text line = {0};
        text_add_printable(&line, sweep->left_out.items[i], strlen(sweep->left_out.items[i]));
        print_warning("%s: not counted: %s", path, text_string(&line));
        text_free(&line);
    }
}

bool publish_report(const invocation *call, const review *reviewed, json_t *summary,
                    failure *error) {
    char *path = heap_format("%s/report.html", option_out(call));
    bool written = report_write_page(reviewed, summary, path, error);
    json_object_set_new(summary, "report", json_text(written ? path : NULL));
    if (option_given(call, "json")) {
        json_print(json_incref(summary));
    } else {
        report_print_text(summary);
    }
    free(path);
    return written;
}

exit_status comparison_report(const invocation *call, const timings *before, const timings *after,
                              failure *error) {
    comparison compared = compare_timings(before, after, option_threshold(call));
    if (option_given(call, "json")) {
        json_print(comparison_json(&compared));
    } else {
        comparison_print(&compared);
    }
    exit_status status = comparison_status(&compared, error);
    comparison_free(&compared);
    return status;
}
