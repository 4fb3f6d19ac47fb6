#include "measure/driver.h"

#include "base/files.h"
#include "base/interrupt.h"
#include "base/machine.h"
#include "project/paths.h"

#include <math.h>
#include <string.h>

#define USUAL_TIMEOUT 600.0

/* Short, since many short processes say more than a few long ones. */
#define USUAL_PROCESS_SECONDS 0.012

enum {
    LONGEST_QUOTE = 300,
    SIGNAL_EXIT_BASE = 128,
};

const suite_driver *driver_for(const bout *match) {
    static const suite_driver *const drivers[] = {[SUITE_GOOGLE_BENCHMARK] = &google_driver,
                                                  [SUITE_COMMAND] = &command_driver,
                                                  [SUITE_RUN] = &run_driver,
                                                  [SUITE_SPAR] = &spar_driver};
    return drivers[match->suite->kind];
}

double suite_timeout(const benchmark_suite *suite) {
    return suite->timeout > 0 ? suite->timeout : USUAL_TIMEOUT;
}

double effort_seconds(const effort *how) {
    return how->each > 0 ? how->each : USUAL_PROCESS_SECONDS;
}

int repetitions_within(const effort *how, double seconds, int most) {
    return how->repetitions ? how->repetitions
                            : (int)fmax(1, fmin(effort_seconds(how) / seconds, most));
}

bout_outcome suite_run(const bout *match, const string_list *argv, double deadline,
                       suite_output *output, failure *error) {
    double timeout = suite_timeout(match->suite);
    double left = deadline - clock_seconds();
    process_spec spec = {argv->items,
                         .folder = match->owner->folder,
                         .output = &output->printed,
                         .errors = &output->errors,
                         .drops_output = output->drops_printed,
                         .usage = &output->usage};
    if (left > 0 && !interrupted() &&
        process_run(&spec, fmin(timeout, left), &output->exit_code, error)) {
        return BOUT_DONE;
    }
    if (interrupted() || clock_seconds() >= deadline) {
        failure_set(error, STATUS_ENVIRONMENT, "no time was left for it");
        return BOUT_CUT;
    }
    if (output->usage.seconds >= timeout) {
        failure_set(error, STATUS_ENVIRONMENT, "it ran past its timeout of %s",
                    format_duration(timeout).text);
    }
    return BOUT_FAILED;
}

static const char *last_line(const spar_text *text) {
    const char *start = text_string(text);
    const char *at = start + strlen(start);
    while (at > start && is_space(at[-1])) {
        at--;
    }
    while (at > start && at[-1] != '\n') {
        at--;
    }
    return at;
}

bout_outcome suite_refuse_ending(const suite_output *output, failure *error) {
    int code = output->exit_code;
    const char *signal_name =
        code > SIGNAL_EXIT_BASE ? sigabbrev_np(code - SIGNAL_EXIT_BASE) : NULL;
    char *ending =
        signal_name ? heap_format("SIG%s", signal_name) : heap_format("exit status %d", code);
    const char *said = last_line(&output->errors);
    int length = (int)fmin((double)strcspn(said, "\n"), LONGEST_QUOTE);
    failure_set(error, STATUS_ENVIRONMENT, "it ended with %s%s%.*s", ending, length ? ": " : "",
                length, said);
    free(ending);
    return BOUT_FAILED;
}

void suite_output_free(suite_output *output) {
    text_free(&output->printed);
    text_free(&output->errors);
}

bout_outcome suite_with_results_file(results_user *use, bout *match, const effort *how,
                                     timings *part, failure *error) {
    char *folder = folder_make_temporary(error);
    if (!folder) {
        return BOUT_FAILED;
    }
    char *relative = heap_format("%s/results.json", folder);
    char *path = path_from_here(relative);
    bout_outcome outcome = use(path, match, how, part, error);
    folder_remove(folder);
    free(path);
    free(relative);
    free(folder);
    return outcome;
}
