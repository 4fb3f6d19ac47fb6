#include "cli/history_options.h"

#include "history/alarm.h"
#include "history/record.h"
#include "report/report.h"
#include "report/verdict_table.h"

#include <limits.h>
#include <unistd.h>

char *option_db(const invocation *call) {
    const char *path = option_text(call, "db", NULL);
    return path ? heap_copy(path) : heap_format("%s/history.db", option_out(call));
}

char *option_machine(const invocation *call) {
    char host[HOST_NAME_MAX + 1] = UNNAMED_MACHINE;
    gethostname(host, sizeof host - 1);
    return heap_copy(option_text(call, "machine", host));
}

double option_threshold(const invocation *call) {
    return option_real(call, "threshold", DEFAULT_THRESHOLD);
}

bool read_results(timings *sweep, const char *path, bool may_all_fail, failure *error) {
    failure cause = {0};
    if (!timings_read(sweep, path, &cause) && !(may_all_fail && sweep->only_failures)) {
        *error = cause;
        return false;
    }
    for (size_t i = 0; i < sweep->warnings.count; i++) {
        print_printable_warning("%s: %s", path, sweep->warnings.items[i]);
    }
    return true;
}

exit_status deliver_alarms(const char *db, const review *reviewed, int64_t first_run) {
    if (!review_raises_alarm(reviewed, first_run)) {
        return STATUS_OK;
    }
    failure error = {0};
    if (fflush(stdout) == 0 && !ferror(stdout) &&
        !alarms_mark_reported(db, reviewed, first_run, &error)) {
        print_warning("the next run will report this again: %s", error.message);
    }
    return STATUS_FINDING;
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

exit_status comparison_publish(const invocation *call, const comparison *compared, failure *error) {
    if (option_given(call, "json")) {
        json_print(comparison_json(compared));
    } else {
        comparison_print(compared);
    }
    if (compared->lacks_repetitions) {
        fflush(stdout);
        print_warning(
            "with one repetition only large changes show; repeat each benchmark ten times or more");
    }
    return comparison_status(compared, error);
}
