#include "bench/suites/driver.h"

#include "base/files.h"
#include "base/interrupt.h"
#include "base/machine.h"
#include "base/paths.h"

#include <math.h>
#include <string.h>

#define USUAL_TIMEOUT 600.0

/* Short, since many short processes say more than a few long ones. */
#define USUAL_PROCESS_SECONDS 0.012

enum {
    SIGNAL_EXIT_BASE = 128,
};

const suite_driver *driver_for(const bench_unit *unit) {
    static const suite_driver *const drivers[] = {[TARGET_GOOGLE_BENCHMARK] = &google_driver,
                                                  [TARGET_COMMAND] = &command_driver,
                                                  [TARGET_RUN] = &run_driver};
    return target_is_spar(unit->suite) ? &spar_driver : drivers[unit->suite->kind];
}

double suite_timeout(const target *suite) {
    return suite->timeout > 0 ? suite->timeout : USUAL_TIMEOUT;
}

double effort_seconds(const effort *how) {
    return how->each > 0 ? how->each : USUAL_PROCESS_SECONDS;
}

int repetitions_within(const effort *how, double seconds, int most) {
    return how->repetitions ? how->repetitions
                            : (int)fmax(1, fmin(effort_seconds(how) / seconds, most));
}

unit_outcome suite_refuse_stop(const bench_unit *unit, double deadline, failure *error) {
    if (interrupted() || clock_seconds() >= deadline) {
        failure_set(error, interrupted() ? STATUS_INTERRUPTED : STATUS_ENVIRONMENT,
                    "it did not end in the time that it had");
        return UNIT_CUT;
    }
    failure_set(error, STATUS_ENVIRONMENT, "it ran past its timeout of %s",
                format_duration(suite_timeout(unit->suite)).text);
    return UNIT_FAILED;
}

static unit_outcome run_once(const bench_unit *unit, const string_list *argv, double deadline,
                             suite_output *output, failure *error) {
    double timeout = suite_timeout(unit->suite);
    double left = deadline - clock_seconds();
    process_spec spec = {argv->items,
                         .folder = unit->suite->folder,
                         .output = &output->printed,
                         .errors = &output->errors,
                         .drops_output = output->drops_printed,
                         .usage = &output->usage};
    if (left > 0 && !interrupted() &&
        process_run(&spec, fmin(timeout, left), &output->exit_code, error)) {
        return UNIT_DONE;
    }
    bool has_started = output->usage.seconds > 0;
    return has_started || left <= 0 || interrupted() ? suite_refuse_stop(unit, deadline, error)
                                                     : UNIT_FAILED;
}

unit_outcome suite_prepare(const bench_unit *unit, double deadline, failure *error) {
    if (!unit->suite->prepare) {
        return UNIT_DONE;
    }
    string_list argv = {(char *[]){"sh", "-c", unit->suite->prepare, NULL}, 3};
    suite_output output = {.drops_printed = true};
    failure cause = {0};
    unit_outcome outcome = run_once(unit, &argv, deadline, &output, &cause);
    if (outcome == UNIT_DONE && output.exit_code != 0) {
        outcome = suite_refuse_ending(&output, &cause);
    }
    if (outcome != UNIT_DONE) {
        failure_set(error, cause.status, "in `prepare`, %s", cause.message);
    }
    suite_output_free(&output);
    return outcome;
}

unit_outcome suite_run(const bench_unit *unit, const string_list *argv, double deadline,
                       suite_output *output, failure *error) {
    unit_outcome prepared = suite_prepare(unit, deadline, error);
    return prepared == UNIT_DONE ? run_once(unit, argv, deadline, output, error) : prepared;
}

unit_outcome suite_refuse_ending(const suite_output *output, failure *error) {
    int code = output->exit_code;
    const char *signal_name =
        code > SIGNAL_EXIT_BASE ? sigabbrev_np(code - SIGNAL_EXIT_BASE) : NULL;
    char *ending =
        signal_name ? heap_format("SIG%s", signal_name) : heap_format("exit status %d", code);
    char *said = telling_line(text_string(&output->errors));
    failure_set(error, STATUS_ENVIRONMENT, "it ended with %s%s%s", ending, said[0] ? ": " : "",
                said);
    free(said);
    free(ending);
    return UNIT_FAILED;
}

void suite_output_free(suite_output *output) {
    text_free(&output->printed);
    text_free(&output->errors);
}

unit_outcome suite_with_results_file(results_user *use, bench_unit *unit, const effort *how,
                                     timings *part, failure *error) {
    char *folder = folder_make_temporary(error);
    if (!folder) {
        return UNIT_BROKEN;
    }
    char *path = path_from(folder, "results.json");
    unit_outcome outcome = use(path, unit, how, part, error);
    folder_remove(folder);
    free(path);
    free(folder);
    return outcome;
}
