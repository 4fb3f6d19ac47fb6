#include "base/process.h"

#include "base/files.h"
#include "base/interrupt.h"
#include "base/machine.h"
#include "base/units.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MOST_CAPTURED = 1 << 28,
    LONGEST_NAP_US = 5000,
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

/* Runs between fork and exec, so it allocates nothing. errno goes back through `report`. */
static _Noreturn void become(const process_spec *spec, char *const *settings, int output,
                             int errors, int report) {
    int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
    output = spec->drops_output ? nothing : output;
    signal(SIGPIPE, SIG_DFL);
    signal(SIGTTOU, SIG_IGN);
    if (setpgid(0, 0) == 0 && prctl(PR_SET_PDEATHSIG, SIGTERM) == 0 &&
        dup2(nothing, STDIN_FILENO) >= 0 && dup2(output, STDOUT_FILENO) >= 0 &&
        dup2(errors, STDERR_FILENO) >= 0 && (!spec->folder || chdir(spec->folder) == 0)) {
        execvpe(spec->argv[0], spec->argv, settings ? settings : environ);
    }
    int cause = errno;
    _exit(write(report, &cause, sizeof cause) < 0 ? 126 : 127);
}

/* Returns 0, or the errno that kept the program from starting. */
static int launch(process *child, const process_spec *spec, int output, int errors) {
    int report[2];
    if (output < 0 || errors < 0 || pipe2(report, O_CLOEXEC) != 0) {
        return errno;
    }
    string_list settings = environment_with(spec->environment);
    child->started = clock_seconds();
    child->pid = fork();
    if (child->pid == 0) {
        become(spec, settings.items, output, errors, report[1]);
    }
    int cause = child->pid < 0 ? errno : 0;
    close(report[1]);
    if (TEMP_FAILURE_RETRY(read(report[0], &cause, sizeof cause)) > 0) {
        TEMP_FAILURE_RETRY(waitpid(child->pid, NULL, 0));
    }
    close(report[0]);
    string_list_free(&settings);
    return cause;
}

static int capture(process *child, int stream, spar_text *text) {
    if (!text) {
        return STDERR_FILENO;
    }
    child->texts[stream] = text;
    child->captures[stream] = memfd_create("spar-capture", MFD_CLOEXEC);
    return child->captures[stream];
}

static void collect_captures(process *child) {
    for (int stream = 0; stream < 2; stream++) {
        if (child->captures[stream] >= 0) {
            read_capture(child->captures[stream], MOST_CAPTURED, child->texts[stream]);
            close(child->captures[stream]);
        }
    }
}

bool process_start(process *child, const process_spec *spec, failure *error) {
    *child = (process){.interrupts_all = spec->interrupts_all, .captures = {-1, -1}};
    int output = capture(child, 0, spec->output);
    int errors = spec->errors == spec->output ? output : capture(child, 1, spec->errors);
    int cause = launch(child, spec, output, errors);
    if (cause != 0) {
        collect_captures(child);
        return FAIL(error, STATUS_ENVIRONMENT, "cannot run %s: %s", spec->argv[0], strerror(cause));
    }
    child->running = true;
    return true;
}

static bool has_exited(const process *child) {
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)child->pid, &info, WEXITED | WNOHANG | WNOWAIT) != 0 ||
           info.si_pid != 0;
}

static double seconds_of(struct timeval time) {
    return (double)time.tv_sec + 1e-6 * (double)time.tv_usec;
}

/* The group is killed before its leader is reaped, while its number cannot have been reused. */
static void reap(process *child) {
    child->usage.seconds = clock_seconds() - child->started;
    kill(-child->pid, SIGKILL);
    struct rusage used = {0};
    TEMP_FAILURE_RETRY(wait4(child->pid, &child->wait_status, 0, &used));
    child->usage.cpu_seconds = seconds_of(used.ru_utime) + seconds_of(used.ru_stime);
    child->usage.peak_memory = (uint64_t)used.ru_maxrss * 1024;
    child->running = false;
    collect_captures(child);
}

/* The pidfd ends a nap as soon as the child does, so that a command can be timed. Where the kernel
 * has none, ppoll ignores the descriptor and only naps. */
static bool await_exit(const process *child, double seconds, bool heed_interrupt) {
    double deadline = clock_seconds() + seconds;
    struct pollfd watched = {(int)syscall(SYS_pidfd_open, child->pid, 0), POLLIN};
    bool ended = has_exited(child);
    for (long nap = 50; !ended && clock_seconds() < deadline && !(heed_interrupt && interrupted());
         nap += nap < LONGEST_NAP_US ? nap / 2 : 0) {
        long microseconds = watched.fd >= 0 ? LONGEST_NAP_US : nap;
        ppoll(&watched, 1, &(struct timespec){.tv_nsec = 1000 * microseconds}, NULL);
        ended = has_exited(child);
    }
    if (watched.fd >= 0) {
        close(watched.fd);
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
        kill(child->interrupts_all ? -child->pid : child->pid, SIGINT);
        await_exit(child, grace, false);
        reap(child);
    }
}

int process_exit_code(const process *child) {
    int status = child->wait_status;
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

/* A tool dies with us, but what it has started would not. So a second child waits, in a process
 * group of its own, and acts only if we die before the tool has ended. */
static pid_t start_guard(const process *child, const char *scratch) {
    pid_t parent = getpid();
    pid_t guard = fork();
    if (guard != 0) {
        return guard;
    }
    setpgid(0, 0);
    sigset_t orphaned;
    sigemptyset(&orphaned);
    sigaddset(&orphaned, SIGUSR1);
    sigprocmask(SIG_BLOCK, &orphaned, NULL);
    prctl(PR_SET_PDEATHSIG, SIGUSR1);
    while (getppid() == parent) {
        sigwaitinfo(&orphaned, NULL);
    }
    kill(-child->pid, SIGKILL);
    if (scratch) {
        folder_remove(scratch);
    }
    _exit(STATUS_OK);
}

bool process_run(const process_spec *spec, double seconds, int *exit_code, failure *error) {
    process child;
    if (!process_start(&child, spec, error)) {
        return false;
    }
    pid_t guard = start_guard(&child, spec->scratch);
    bool ended = process_wait(&child, seconds);
    process_stop(&child, 1);
    if (guard > 0) {
        kill(guard, SIGKILL);
        TEMP_FAILURE_RETRY(waitpid(guard, NULL, 0));
    }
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
