#include "process/workers.h"

#include "base/failure.h"
#include "runtime/status.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static _Noreturn void end_alike(int wait_status) {
    if (WIFSIGNALED(wait_status)) {
        signal(WTERMSIG(wait_status), SIG_DFL);
        raise(WTERMSIG(wait_status));
    }
    _exit(WEXITSTATUS(wait_status));
}

/* The code under test may call exit(0), so a status does not show that a worker has returned. */
void workers_run(int count, void (*work)(void *data, int number), void *data) {
    _Atomic pid_t *returned = shared_memory((size_t)count * sizeof *returned);
    pid_t own = getpid();
    fflush(NULL);
    for (int number = 0; number < count; number++) {
        pid_t pid = fork();
        if (pid < 0) {
            status_give_up("cannot start a process");
        }
        if (pid == 0 && prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid() == own) {
            work(data, number);
            fflush(NULL);
            returned[number] = getpid();
        }
        if (pid == 0) {
            _exit(STATUS_OK);
        }
    }
    for (int left = count; left > 0; left--) {
        int wait_status = 0;
        pid_t ended = (pid_t)TEMP_FAILURE_RETRY(wait(&wait_status));
        int number = 0;
        while (number < count && returned[number] != ended) {
            number++;
        }
        if (number == count) {
            end_alike(wait_status);
        }
    }
    shared_memory_free((void *)returned, (size_t)count * sizeof *returned);
}
