/* Valgrind takes longer to start than most benchmarks take to count. So it starts once, and forks
 * for each benchmark before any of the program's own code has run. */
#include "bench/preload/folder.h"

#include <signal.h>
#include <stdbool.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#include <valgrind/valgrind.h>

/* A library may have started some, which a child would lack. */
static bool has_threads(void) {
    const nlink_t of_one_thread = 3;
    struct stat tasks;
    return stat("/proc/self/task", &tasks) == 0 && tasks.st_nlink > of_one_thread;
}

static char *map_batch(size_t *length) {
    int batch = open_shared(BATCH_FILE, O_RDONLY);
    *length = (size_t)lseek(batch, 0, SEEK_END);
    char *words = mmap(NULL, *length, PROT_READ | PROT_WRITE, MAP_PRIVATE, batch, 0);
    close(batch);
    if (words == MAP_FAILED) {
        _exit(EXIT_FAILURE);
    }
    return words;
}

static void await_success(pid_t child) {
    int status = 0;
    if (waitpid(child, &status, 0) < 0 || status != 0) {
        _exit(WIFSIGNALED(status) ? 128 + WTERMSIG(status)
              : status            ? WEXITSTATUS(status)
                                  : EXIT_FAILURE);
    }
    int done = open_shared(DONE_FILE, O_WRONLY | O_CREAT | O_APPEND);
    if (write(done, ".", 1) != 1) {
        _exit(EXIT_FAILURE);
    }
    close(done);
}

/* glibc hands a constructor the arguments that `main` will get. This process does the last job
 * itself, or any for which it cannot fork; spar then asks again for those that are left. */
__attribute__((constructor)) static void run_batch(int argc, char **argv) {
    char *job = getenv(PRELOAD_JOB);
    if (!RUNNING_ON_VALGRIND || !job || *job != '-') {
        return;
    }
    size_t length = 0;
    char *word = map_batch(&length);
    const char *end = word + length;
    for (*job = FIRST_JOB;; ++*job) {
        argv[argc - 1] = word;
        word += strlen(word) + 1;
        pid_t child = word < end && !has_threads() ? fork() : 0;
        if (child <= 0) {
            return;
        }
        await_success(child);
    }
}
