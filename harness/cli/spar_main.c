/* Picks the command, runs it, and turns the outcome into an exit status. */
#include "base/json/json.h"
#include "base/machine.h"
#include "base/suggest.h"
#include "cli/cluster_relay.h"
#include "cli/command.h"
#include "cli/help.h"
#include "cli/publish.h"
#include "faults/stand_in.h"
#include "process/parent.h"
#include "runtime/kernel/examine.h"
#include "runtime/kernel/guest.h"
#include "runtime/kernel/registry.h"
#include "runtime/problem/problem.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

static const command *find_command(const char *name, failure *error) {
    for (const command *const *each = commands; *each; each++) {
        if (strcmp((*each)->name, name) == 0) {
            return *each;
        }
    }
    string_list known = {0};
    for (const command *const *each = commands; *each; each++) {
        string_list_add(&known, (*each)->name);
    }
    failure_set_unknown(error, "command", name, &known);
    string_list_free(&known);
    return NULL;
}

static bool check_setup(invocation *call, failure *error) {
    const char *guest = parent_of_process()->guest;
    call->subjects = guest ? stand_ins_for_arm(guest, error) : call->subjects;
    if (!call->subjects) {
        return false;
    }
    for (subject *const *each = call->subjects; *each; each++) {
        if (!subject_check(*each, error)) {
            return false;
        }
        for (subject *const *other = call->subjects; !(*each)->problem && other < each; other++) {
            if (strcmp((*other)->name, (*each)->name) == 0) {
                return FAIL(error, STATUS_ENVIRONMENT, "%s has a name that is taken: %s",
                            (*each)->summary, (*each)->name);
            }
        }
    }
    return isa_check_environment(error);
}

static exit_status dispatch(invocation *call, int count, char **arguments, failure *error) {
    if (count == 0) {
        help_print_overview(call, stderr);
        return STATUS_USAGE;
    }
    if (strcmp(arguments[0], "--version") == 0) {
        puts("spar " SPAR_VERSION);
        return STATUS_OK;
    }
    const char *first = arguments[0];
    call->wants_help =
        strcmp(first, "help") == 0 || strcmp(first, "--help") == 0 || strcmp(first, "-h") == 0;
    if (call->wants_help && count == 1) {
        help_print_overview(call, stdout);
        return STATUS_OK;
    }
    call->command = find_command(arguments[call->wants_help], error);
    bool ok = call->command &&
              (call->wants_help || invocation_parse(call, count - 1, arguments + 1, error));
    if (ok && !call->wants_help) {
        if (option_exists(call, "strict") && option_given(call, "strict")) {
            setenv(STRICT_VARIABLE, "1",
                   1); /* for every program that is asked, which gets no --strict */
        }
        return check_setup(call, error) ? call->command->run(call, error) : error->status;
    }
    if (call->ranks && call->ranks->rank != 0) {
        return STATUS_OK; /* every rank has the same arguments, and one says what there is to say */
    }
    if (ok) {
        help_print_command(call);
    }
    return error->status;
}

/* Or a file that we open would take the place of a closed stream. Each is opened the wrong way
 * round, so that using it still fails. */
static void hold_standard_streams(void) {
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++) {
        if (fcntl(stream, F_GETFD) < 0) {
            open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
        }
    }
}

int run_command_line(int argc, char **argv, const spar_problem *const *problems,
                     const cluster *ranks) {
    /* A closed pipe or a file size limit is then a failed write, which is reported. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    signal(SIGCHLD, SIG_DFL); /* were it inherited as ignored, no child would have a status */
    hold_standard_streams();
    json_check_allocations();
    parent_of_process();

    invocation call = {.program = argc > 0 ? argv[0] : "spar",
                       .subjects = program_subjects(problems),
                       .ranks = ranks};
    guest_serve_if_asked(call.subjects);
    failure error = {0};
    exit_status status = dispatch(&call, argc > 0 ? argc - 1 : 0, argv + 1, &error);
    string_list_free(&call.operands);

    errno = 0;
    bool written = fflush(stdout) == 0 && !ferror(stdout);
    const char *cause = errno ? strerror(errno) : "a write failed";
    if (status != STATUS_OK && error.message[0]) {
        publish_failure(&call, &error);
    }
    if (!written) {
        fprintf(stderr, "spar: cannot write to standard output: %s\n", cause);
        return STATUS_ENVIRONMENT;
    }
    return (int)status;
}

int spar_main(int argc, char **argv, const spar_problem *const *problems) {
    return run_command_line(argc, argv, problems, cluster_relay_join());
}
