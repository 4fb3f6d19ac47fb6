#include "cli/command.h"

#include "output/style.h"
#include "problem/problem.h"
#include "read/input.h"

static exit_status validate_file(const spar_problem *problem, const char *path, read_mode mode,
                                 spar_context *context) {
    parse_error cause;
    context_clear(context);
    if (input_load(problem, path, mode, context, &cause)) {
        printf("%s: ok\n", path ? path : "<stdin>");
        return STATUS_OK;
    }
    failure error;
    failure_set_parse(&error, path, &cause);
    fflush(stdout);
    print_failure(&error);
    return cause.unreadable ? STATUS_USAGE : STATUS_FINDING;
}

static exit_status run_validate(const invocation *call, failure *error) {
    const spar_problem *problem = problem_find(call->problems, call->operands.items[0], error);
    if (!problem) {
        return error->status;
    }
    read_mode mode = option_given(call, "strict") ? READ_STRICT : READ_TOLERANT;
    spar_context context = {0};
    exit_status worst = STATUS_OK;
    /* With no file, the list's closing NULL stands for standard input. */
    for (size_t i = 1; i == 1 || i < call->operands.count; i++) {
        exit_status status = validate_file(problem, call->operands.items[i], mode, &context);
        worst = status > worst ? status : worst;
    }
    context_free(&context);
    return worst;
}

const command validate_command = {
    .name = "validate",
    .summary = "say whether files are valid inputs, and where they are not",
    .operands = "PROBLEM [FILE...]",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .example = "validate deadend tests/*.in --strict",
    .options =
        (const option[]){
            {"strict", OPTION_FLAG, NULL, "accept only the judge's exact layout and bounds"},
            {0},
        },
    .run = run_validate,
};
