#include "cli/history_options.h"

#include "base/suggest.h"
#include "history/report/report.h"
#include "result/result_text.h"

#include <string.h>

static bool check_format(const invocation *call, const char *format, failure *error) {
    string_list known = {0};
    string_list_add(&known, "html");
    string_list_add(&known, "markdown");
    string_list_add(&known, "csv");
    bool is_known = string_list_has(&known, format);
    if (!is_known) {
        failure_set_unknown(error, "format", format, &known);
    }
    string_list_free(&known);
    return is_known &&
           (strcmp(format, "html") == 0 ||
            options_exclusive(call, (const char *const[]){"format", "json", NULL}, error));
}

static bool present_page(const invocation *call, const review *reviewed, json_t *summary,
                         failure *error) {
    bool is_written = write_report(call, reviewed, summary, error);
    if (option_given(call, "json")) {
        json_print(json_incref(summary));
        return is_written;
    }
    run_result latest = {0};
    unchecked_read(&latest.unchecked, json_object_get(summary, "unchecked"));
    unchecked_print_reasons(&latest);
    result_free(&latest);
    return is_written;
}

static bool present(const invocation *call, const char *format, const review *reviewed,
                    json_t *summary, failure *error) {
    if (strcmp(format, "markdown") == 0) {
        report_print_markdown(summary);
    } else if (strcmp(format, "csv") == 0) {
        report_print_csv(summary);
    } else {
        return present_page(call, reviewed, summary, error);
    }
    return true;
}

static bool compare_if_asked(const invocation *call, database *store, const review *reviewed,
                             json_t *summary, failure *error) {
    const char *since = option_text(call, "since", NULL);
    const char *until = option_text(call, "until", NULL);
    if (reviewed->past.run_count == 0) {
        return FAIL(error, STATUS_USAGE, "the history holds no runs yet");
    }
    if (!since) {
        return !until || FAIL(error, STATUS_USAGE, "--until needs --since");
    }
    return report_compare(store, reviewed, summary, since, until, error);
}

static bool report_on(const invocation *call, const char *format, database *store, failure *error) {
    review reviewed = review_history(store, option_threshold(call));
    json_t *summary = report_summary(store, &reviewed, call->program);
    bool is_whole = compare_if_asked(call, store, &reviewed, summary, error);
    bool done =
        database_end(store, error) && is_whole && present(call, format, &reviewed, summary, error);
    json_decref(summary);
    review_free(&reviewed);
    return done;
}

static exit_status run_report(const invocation *call, failure *error) {
    const char *format = option_text(call, "format", "html");
    char *path = option_db(call);
    database *store =
        check_format(call, format, error) ? database_begin(path, DATABASE_READ, error) : NULL;
    bool done = store && report_on(call, format, store, error);
    free(path);
    return done ? STATUS_OK : error->status;
}

const command report_command = {
    .name = "report",
    .summary = "write the history as a page, or print it as Markdown or CSV",
    .operands = "",
    .example = "report --since v1.2 --format markdown",
    .options =
        (const option[]){
            {"since", OPTION_TEXT, "REVISION",
             "show what has changed since this commit, tag or date"},
            {"until", OPTION_TEXT, "REVISION", "and up to this one (default: the last run)"},
            DB_OPTION,
            {"format", OPTION_TEXT, "FORMAT",
             "html (default: report.html in the --out folder), markdown or csv"},
            THRESHOLD_OPTION,
            OUT_OPTION,
            JSON_OPTION,
            {0}},
    .run = run_report,
};
