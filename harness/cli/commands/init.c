#include "cli/command.h"

#include "base/files.h"
#include "target/first_file.h"
#include "target/project.h"

#include <stdio.h>
#include <sys/stat.h>

static exit_status run_init(const invocation *call, failure *error) {
    struct stat status;
    if (lstat(PROJECT_FILE_NAME, &status) == 0) {
        failure_set(error, STATUS_USAGE,
                    PROJECT_FILE_NAME " is here already; edit it, or remove it to start again");
        return error->status;
    }
    spar_text text = {0};
    size_t entries = 0;
    if (first_file_write(&text, &entries, error) &&
        file_replace(PROJECT_FILE_NAME, text.data, text.length, error)) {
        spar_text shown = {0};
        text_add_printable(&shown, text.data, text.length);
        printf("%s\nThat is now " PROJECT_FILE_NAME ". ", text_string(&shown));
        text_free(&shown);
        if (entries > 0) {
            printf("Its paths are guesses: check them, have git ignore spar-out, and try `%s "
                   "nightly --time 1m`.\n",
                   call->program);
        } else {
            puts("No benchmark, kernel test or fuzz harness was found, so add your own.");
        }
    }
    text_free(&text);
    return error->status;
}

const command init_command = {
    .name = "init",
    .summary = "write a first spar.yaml from what this folder holds",
    .operands = "",
    .example = "init",
    .options = (const option[]){{0}},
    .run = run_init,
};
