#include "nightly/stage.h"

#include "base/interrupt.h"
#include "base/locate.h"
#include "base/machine.h"
#include "base/process.h"
#include "base/units.h"
#include "output/progress.h"
#include "json/lenient_json.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* For a stage that is told to stop, to print what it has. */
#define GRACE_SECONDS 10.0

const char *stage_outcome_name(stage_outcome outcome) {
    static const char *const names[] = {[STAGE_SKIPPED] = "skipped",
                                        [STAGE_DONE] = "done",
                                        [STAGE_FAILED] = "failed",
                                        [STAGE_INTERRUPTED] = "interrupted"};
    return names[outcome];
}

void stage_summarize(stage *part, const char *format, ...) {
    if (!part->summary) {
        va_list arguments;
        va_start(arguments, format);
        int length = vasprintf(&part->summary, format, arguments);
        va_end(arguments);
        part->summary = heap_checked(length < 0 ? NULL : part->summary);
    }
}

/* The error with which the child ended; NULL if it did not say one. */
static const char *last_error(const char *errors) {
    const char *found = NULL;
    for (const char *line = errors; line; line = strchr(line, '\n')) {
        line += *line == '\n';
        if (starts_with(line, "spar: ") && !starts_with(line, "spar: warning: ")) {
            found = line + strlen("spar: ");
        }
    }
    return found;
}

static void explain_failure(stage *part, const process *child, const char *errors) {
    const char *error = last_error(errors);
    if (error) {
        stage_summarize(part, "%.*s", (int)strcspn(error, "\n"), error);
    }
    char *ending = describe_wait_status(child->wait_status);
    stage_summarize(part, "it ended with %s", ending);
    free(ending);
}

static bool await(const stage *part, process *child, double expected, double limit) {
    progress line = progress_start(part->name, NULL);
    double started = clock_seconds();
    while (!process_wait(child, 0.2) && !interrupted() && clock_seconds() - started < limit) {
        progress_update(&line, 0, fmin(0.99, (clock_seconds() - started) / expected));
    }
    progress_clear(&line);
    bool ended = !child->running;
    process_stop(child, GRACE_SECONDS);
    return ended;
}

static void conclude(stage *part, const process *child, bool ended, const spar_text *output,
                     const char *errors) {
    failure unreadable = {0};
    part->result = lenient_json_parse(text_string(output), output->length, part->name, &unreadable);
    part->exit_code = process_exit_code(child);
    if (ended && part->result && part->exit_code <= STATUS_FINDING) {
        part->outcome = STAGE_DONE;
    } else if (interrupted()) {
        part->outcome = STAGE_INTERRUPTED;
    } else if (!ended) {
        stage_summarize(part, "it ran far past its time, and was stopped");
    } else {
        explain_failure(part, child, errors);
    }
}

double stage_limit(double expected) {
    return 1.25 * expected + 60;
}

void stage_run(stage *part, const string_list *arguments, double expected) {
    string_list argv = {0};
    string_list_take(&argv, locate_self());
    for (size_t i = 0; i < arguments->count; i++) {
        string_list_add(&argv, arguments->items[i]);
    }
    string_list_add(&argv, "--json");

    spar_text output = {0};
    spar_text errors = {0};
    failure error = {0};
    process child;
    double started = clock_seconds();
    part->outcome = STAGE_FAILED;
    if (process_start(&child,
                      &(process_spec){.argv = argv.items, .output = &output, .errors = &errors},
                      &error)) {
        /* Shrinking a finding comes on top of a stage's time, so only a hang is cut short. */
        bool ended = await(part, &child, expected, stage_limit(expected));
        conclude(part, &child, ended, &output, text_string(&errors));
    } else {
        stage_summarize(part, "%s", error.message);
    }
    part->seconds = clock_seconds() - started;
    if (part->outcome == STAGE_FAILED) {
        fputs(text_string(&errors), stderr);
    }
    text_free(&output);
    text_free(&errors);
    string_list_free(&argv);
}

void stage_free(stage *part) {
    json_decref(part->result);
    free(part->summary);
    string_list_free(&part->notes);
}
