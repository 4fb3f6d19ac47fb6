#include "process/process.h"

#include "base/files.h"
#include "base/interrupt.h"
#include "base/machine.h"
#include "base/units.h"
#include "process/keeper.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    NAP_MS = 5,
    LINGERING_MS = 200,
    LONGEST_TELLING_LINE = 300,
};

static bool is_overridden(const char *setting, char *const *additions) {
    size_t name_length = strcspn(setting, "=") + 1;
    for (; additions && *additions; additions++) {
        if (strncmp(setting, *additions, name_length) == 0) {
            return true;
        }
    }
    return false;
}

static string_list environment_with(char *const *additions) {
    string_list settings = {0};
    for (char **setting = environ; *setting; setting++) {
        if (!is_overridden(*setting, additions)) {
            string_list_add(&settings, *setting);
        }
    }
    for (; additions && *additions; additions++) {
        string_list_add(&settings, *additions);
    }
    return settings;
}

static bool read_report(const process *child, void *into, size_t length) {
    return TEMP_FAILURE_RETRY(read(child->report, into, length)) == (ssize_t)length;
}

static size_t kept_of(const process *child, int stream) {
    bool is_log = stream == 1 || child->texts[0] == child->texts[1];
    return child->captures[stream] < 0 ? 0 : is_log ? KEPT_LOG : KEPT_OUTPUT;
}

/* Returns 0, or the errno that kept the program from starting. */
static int launch(process *child, const process_spec *spec, int output, int errors) {
    int report[2];
    if (output < 0 || errors < 0 || pipe2(report, O_CLOEXEC) != 0) {
        return errno;
    }
    string_list settings = environment_with(spec->environment);
    keeper_task task = {spec,
                        settings.items ? settings.items : environ,
                        {output, errors},
                        {kept_of(child, 0), kept_of(child, 1)},
                        report[1],
                        getpid()};
    child->report = report[0];
    child->started = clock_seconds();
    child->pid = fork();
    if (child->pid == 0) {
        keeper_run(&task);
    }
    int cause = child->pid < 0 ? errno : 0;
    close(report[1]);
    read_report(child, &cause, sizeof cause);
    string_list_free(&settings);
    return cause;
}

/* The keeper's end closes its pipe. One that has a server to keep stays, and is not waited for. */
static void release_keeper(const process *child) {
    struct pollfd closed = {child->report};
    if (child->pid > 0 && TEMP_FAILURE_RETRY(poll(&closed, 1, LINGERING_MS)) > 0) {
        TEMP_FAILURE_RETRY(waitpid(child->pid, NULL, 0));
    }
    close(child->report);
}

static void close_down(process *child) {
    release_keeper(child);
    for (int stream = 0; stream < 2; stream++) {
        if (child->captures[stream] >= 0) {
            read_capture(child->captures[stream], kept_of(child, stream), child->texts[stream]);
            close(child->captures[stream]);
        }
    }
    child->running = false;
}

static int capture(process *child, int stream) {
    if (!child->texts[stream]) {
        return STDERR_FILENO;
    }
    child->captures[stream] = memfd_create("spar-capture", MFD_CLOEXEC);
    return child->captures[stream];
}

bool process_start(process *child, const process_spec *spec, failure *error) {
    *child = (process){.texts = {spec->output, spec->errors}, .captures = {-1, -1}, .report = -1};
    int output = capture(child, 0);
    int errors = spec->errors == spec->output ? output : capture(child, 1);
    int cause = launch(child, spec, output, errors);
    if (cause != 0) {
        close_down(child);
        return FAIL(error, STATUS_ENVIRONMENT, "cannot run %s: %s", spec->argv[0], strerror(cause));
    }
    child->running = true;
    return true;
}

/* A keeper that says nothing has been killed, and its tool with it. */
static void reap(process *child) {
    tool_ending ending = {SIGKILL, {clock_seconds() - child->started}};
    read_report(child, &ending, sizeof ending);
    child->wait_status = ending.wait_status;
    child->usage = ending.usage;
    close_down(child);
}

static bool await_exit(const process *child, double seconds, bool heed_interrupt) {
    double deadline = clock_seconds() + seconds;
    struct pollfd report = {child->report, POLLIN};
    bool ended = poll(&report, 1, 0) > 0;
    while (!ended && clock_seconds() < deadline && !(heed_interrupt && interrupted())) {
        ended = poll(&report, 1, NAP_MS) > 0;
    }
    return ended;
}

bool process_wait(process *child, double seconds) {
    if (child->running && await_exit(child, seconds, true)) {
        reap(child);
    }
    return !child->running;
}

void process_stop(process *child, double grace) {
    if (child->running) {
        kill(child->pid, SIGINT);
        await_exit(child, grace, false);
        kill(child->pid, KEEPER_KILL);
        reap(child);
    }
}

int process_exit_code(const process *child) {
    int status = child->wait_status;
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

bool process_run(const process_spec *spec, double seconds, int *exit_code, failure *error) {
    process child;
    if (!process_start(&child, spec, error)) {
        return false;
    }
    bool ended = process_wait(&child, seconds);
    process_stop(&child, 1);
    *exit_code = process_exit_code(&child);
    if (spec->usage) {
        *spec->usage = child.usage;
    }
    if (!ended && interrupted()) {
        return FAIL(error, STATUS_INTERRUPTED, "interrupted");
    }
    return ended || FAIL(error, STATUS_ENVIRONMENT, "%s did not finish in %s", spec->argv[0],
                         format_duration(seconds).text);
}

char *describe_wait_status(int wait_status) {
    if (WIFSIGNALED(wait_status)) {
        int number = WTERMSIG(wait_status);
        const char *name = sigabbrev_np(number);
        return heap_format("signal %d (SIG%s, %s)", number, name ? name : "RT", strsignal(number));
    }
    return heap_format("exit status %d", WEXITSTATUS(wait_status));
}

char *telling_line(const char *messages) {
    const char *at = strcasestr(messages, "error:");
    at = at ? at : strstr(messages, "fatal:");
    at = at ? at : messages + strlen(messages);
    while (at > messages && (*at == '\0' || is_space(*at))) {
        at--;
    }
    while (at > messages && at[-1] != '\n') {
        at--;
    }
    size_t length = strcspn(at, "\n");
    return heap_format("%.*s", length < LONGEST_TELLING_LINE ? (int)length : LONGEST_TELLING_LINE,
                       at);
}

void read_capture(int descriptor, size_t most, spar_text *text) {
    off_t end = lseek(descriptor, 0, SEEK_END);
    if (end <= 0) {
        return;
    }
    size_t wanted = (size_t)end < most ? (size_t)end : most;
    size_t before = text->length;
    ssize_t got = pread(descriptor, text_extend(text, wanted), wanted, end - (off_t)wanted);
    text_truncate(text, before + (got > 0 ? (size_t)got : 0));
}
