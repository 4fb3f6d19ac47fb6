#include "process/keeper.h"

#include "base/files.h"
#include "base/machine.h"
#include "process/descendants.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* Comes when spar dies, and also when only the thread that forked the keeper ends. */
#define PARENT_GONE SIGUSR2

/* In this time a tool that prints without end writes some tens of megabytes. */
static const struct timespec TRIM_INTERVAL = {.tv_nsec = 20L * 1000 * 1000};
/* Once spar is gone, a tool has this long to tidy up. */
static const double ORPHAN_SECONDS = 1;

typedef struct keeper {
    const keeper_task *task;
    sigset_t heeded, tools_mask;
    pid_t tool; /* 0 once it has ended */
    double started;
    double last_moment; /* when everything is killed */
} keeper;

static _Noreturn void become_tool(const keeper *self, int failure_pipe) {
    const process_spec *spec = self->task->spec;
    int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
    int output = spec->drops_output ? nothing : self->task->streams[0];
    signal(SIGPIPE, SIG_DFL);
    signal(SIGTTOU, SIG_IGN);
    if (setpgid(0, 0) == 0 && prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 &&
        sigprocmask(SIG_SETMASK, &self->tools_mask, NULL) == 0 &&
        dup2(nothing, STDIN_FILENO) >= 0 && dup2(output, STDOUT_FILENO) >= 0 &&
        dup2(self->task->streams[1], STDERR_FILENO) >= 0 &&
        (!spec->folder || chdir(spec->folder) == 0)) {
        execvpe(spec->program ? spec->program : spec->argv[0], spec->argv, self->task->settings);
    }
    int cause = errno;
    _exit(write_fully(failure_pipe, &cause, sizeof cause) ? 127 : 126);
}

/* Returns 0, or the errno that kept the tool from starting. */
static int start_tool(keeper *self) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        return errno;
    }
    self->started = clock_seconds();
    self->tool = fork();
    if (self->tool == 0) {
        become_tool(self, ends[1]);
    }
    int cause = self->tool < 0 ? errno : 0;
    close(ends[1]);
    TEMP_FAILURE_RETRY(read(ends[0], &cause, sizeof cause));
    close(ends[0]);
    return cause;
}

static double seconds_of(struct timeval time) {
    return (double)time.tv_sec + 1e-6 * (double)time.tv_usec;
}

/* The group is killed before its leader is reaped, while its number cannot have been reused. */
static void report_ending(keeper *self) {
    tool_ending ending = {.usage.seconds = clock_seconds() - self->started};
    kill(-self->tool, SIGKILL);
    struct rusage used = {0};
    wait4(self->tool, &ending.wait_status, 0, &used);
    ending.usage.cpu_seconds = seconds_of(used.ru_utime) + seconds_of(used.ru_stime);
    ending.usage.peak_memory = (uint64_t)used.ru_maxrss * 1024;
    self->tool = 0;
    write_fully(self->task->report, &ending, sizeof ending);
}

/* False once no child is left. */
static bool reap_children(keeper *self) {
    siginfo_t ended = {0};
    while (waitid(P_ALL, 0, &ended, WEXITED | WNOHANG | WNOWAIT) == 0) {
        if (ended.si_pid == 0) {
            return true;
        }
        if (ended.si_pid == self->tool) {
            report_ending(self);
        } else {
            waitpid(ended.si_pid, NULL, 0);
        }
        ended.si_pid = 0;
    }
    return false;
}

/* Gives back the memory of all but the end of each capture. Offsets stay as they are. */
static void trim_captures(const keeper_task *task) {
    for (int stream = 0; stream < 2; stream++) {
        off_t kept = (off_t)task->kept[stream];
        off_t written = kept ? lseek(task->streams[stream], 0, SEEK_CUR) : 0;
        if (written > kept) {
            fallocate(task->streams[stream], FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0,
                      written - kept);
        }
    }
}

static bool is_orphan(const keeper *self) {
    return getppid() != self->task->parent;
}

static void heed_signal(keeper *self) {
    int number = sigtimedwait(&self->heeded, NULL, &TRIM_INTERVAL);
    if (number == SIGINT && self->tool) {
        kill(self->task->spec->interrupts_all ? -self->tool : self->tool, SIGINT);
    } else if (number == KEEPER_KILL || (is_orphan(self) && !self->tool)) {
        self->last_moment = 0;
    } else if (is_orphan(self) && isinf(self->last_moment)) {
        kill(self->tool, SIGTERM);
        self->last_moment = clock_seconds() + ORPHAN_SECONDS;
    }
}

static void block_signals(keeper *self) {
    static const int numbers[] = {SIGCHLD, SIGINT, KEEPER_KILL, PARENT_GONE};
    sigemptyset(&self->heeded);
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        sigaddset(&self->heeded, numbers[i]);
    }
    sigprocmask(SIG_BLOCK, &self->heeded, &self->tools_mask);
}

/* A keeper that outlasts its tool must not hold spar's locks and pipes. */
static void close_all_but_own(const keeper_task *task) {
    unsigned highest = (unsigned)task->report;
    for (int stream = 0; stream < 2; stream++) {
        highest =
            (unsigned)task->streams[stream] > highest ? (unsigned)task->streams[stream] : highest;
    }
    for (int each = 0; each < (int)highest; each++) {
        bool is_capture = (each == task->streams[0] && task->kept[0]) ||
                          (each == task->streams[1] && task->kept[1]);
        if (each != task->report && !is_capture) {
            close(each);
        }
    }
    closefrom((int)highest + 1);
}

/* A server that a build has started may be meant for the benchmarks, so it lives as long as spar.
 */
void keeper_run(const keeper_task *task) {
    keeper self = {task, .last_moment = INFINITY};
    block_signals(&self);
    setpgid(0, 0);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    prctl(PR_SET_PDEATHSIG, PARENT_GONE);
    int cause = start_tool(&self);
    close_all_but_own(task);
    write_fully(task->report, &cause, sizeof cause);
    while (reap_children(&self)) {
        heed_signal(&self);
        trim_captures(task);
        if (clock_seconds() >= self.last_moment) {
            descendants_kill();
        }
    }
    if (is_orphan(&self) && task->spec->scratch) {
        folder_remove(task->spec->scratch);
    }
    _exit(STATUS_OK);
}
