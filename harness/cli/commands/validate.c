#include "cli/command.h"

#include "base/files.h"
#include "base/output/style.h"
#include "check/format/format.h"
#include "check/format/validate.h"
#include "runtime/problem/problem.h"
#include "runtime/read/input.h"

#include <string.h>

/* A problem, or else a format. */
typedef struct validation {
    const spar_problem *problem;
    input_format format;
    read_mode mode;
    spar_context context;
} validation;

static exit_status read_by_problem(validation *job, const char *path, failure *error) {
    parse_error cause;
    if (input_load(job->problem, path, job->mode, &job->context, &cause)) {
        return STATUS_OK;
    }
    failure_set_parse(error, path, &cause);
    return cause.unreadable ? STATUS_USAGE : STATUS_FINDING;
}

static exit_status read_by_format(validation *job, const char *path, failure *error) {
    spar_text text = {0};
    parse_error cause;
    exit_status status = STATUS_OK;
    if (!file_read(path && strcmp(path, "-") != 0 ? path : "/dev/stdin", &text, error)) {
        status = STATUS_USAGE;
    } else if (!format_read(&job->format, text_string(&text), text.length, job->mode, &job->context,
                            &cause)) {
        failure_set_parse(error, path, &cause);
        status = STATUS_FINDING;
    }
    text_free(&text);
    return status;
}

static exit_status validate_file(validation *job, const char *path) {
    failure error;
    context_clear(&job->context);
    exit_status status = (job->problem ? read_by_problem : read_by_format)(job, path, &error);
    if (status == STATUS_OK) {
        printf("%s: ok\n", path ? path : "<stdin>");
    } else {
        fflush(stdout);
        print_failure(&error);
    }
    return status;
}

static bool find_rules(const invocation *call, validation *job, failure *error) {
    if (option_given(call, "input-format")) {
        return format_load(&job->format, option_text(call, "input-format", NULL), error);
    }
    if (call->operands.count == 0) {
        return FAIL(error, STATUS_USAGE, "validate needs PROBLEM or --input-format, as in: %s %s",
                    call->program, call->command->example);
    }
    const subject *named = subject_find(call->subjects, call->operands.items[0], error);
    job->problem = named ? named->problem : NULL;
    return named && subject_require_parser(named, error);
}

static exit_status run_validate(const invocation *call, failure *error) {
    validation job = {.mode = option_given(call, "strict") ? READ_STRICT : READ_TOLERANT};
    bool found = find_rules(call, &job, error);
    exit_status worst = found ? STATUS_OK : error->status;
    size_t first = job.problem ? 1 : 0;
    /* With no file, NULL stands for standard input. */
    for (size_t i = first; found && (i == first || i < call->operands.count); i++) {
        exit_status status =
            validate_file(&job, i < call->operands.count ? call->operands.items[i] : NULL);
        worst = status > worst ? status : worst;
    }
    context_free(&job.context);
    format_free(&job.format);
    return worst;
}

const command validate_command = {
    .name = "validate",
    .summary = "say whether files are valid inputs, and where they are not",
    .operands = "[PROBLEM] [FILE...]",
    .max_operands = SIZE_MAX,
    .example = "validate deadend tests/*.in --strict",
    .options =
        (const option[]){
            {"input-format", OPTION_PATH, "FORMAT", "in place of a problem: a format, or its file"},
            {"strict", OPTION_FLAG, NULL, "accept only the contest's exact layout and bounds"},
            {0},
        },
    .run = run_validate,
};
