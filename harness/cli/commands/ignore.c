#include "cli/command.h"

#include "faults/ignored.h"

#include <stdio.h>

static exit_status run_ignore(const invocation *call, failure *error) {
    if (!options_exclusive(call, (const char *[]){"why", "undo", NULL}, error)) {
        return error->status;
    }
    const char *path = call->operands.items[0];
    const char *why = option_text(call, "why", NULL);
    if (!why && !option_given(call, "undo")) {
        failure_set(error, STATUS_USAGE, "say why %s may be ignored, with --why TEXT", path);
        return error->status;
    }
    if (why ? !ignore_set(path, why, error) : !ignore_clear(path, error)) {
        return error->status;
    }
    printf(why ? "The cause of %s is still listed, and fails no run.\n"
               : "The cause of %s fails a run again.\n",
           path);
    return STATUS_OK;
}

const command ignore_command = {
    .name = "ignore",
    .summary = "set a finding's cause aside, so that it fails no run",
    .operands = "FILE",
    .min_operands = 1,
    .max_operands = 1,
    .example = "ignore spar-out/findings/read/0f3b6e1c9a7d2458.bytes --why 'fixed upstream'",
    .options = (const option[]){{"why", OPTION_TEXT, "TEXT", "the reason, which every run repeats"},
                                {"undo", OPTION_FLAG, NULL, "let it fail runs again"},
                                {"out", OPTION_PATH, "DIR", "not needed, since FILE lies in it"},
                                {0}},
    .run = run_ignore,
};
