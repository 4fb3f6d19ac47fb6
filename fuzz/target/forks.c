#include "fuzz/target/forks.h"

#include "base/heap.h"

#include <signal.h>
#include <stdatomic.h>
#include <sys/prctl.h>
#include <sys/stat.h>

static atomic_bool *has_died;

/* The folder has a link for each thread, besides its own two. */
bool has_several_threads(void) {
    struct stat threads;
    return stat("/proc/self/task", &threads) == 0 && threads.st_nlink > 3;
}

void die_with_parent(void) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

void death_notes_start(void) {
    has_died = shared_memory(sizeof *has_died);
}

void death_note_leave(void) {
    if (has_died) {
        *has_died = true;
    }
}

bool death_note_take(void) {
    return atomic_exchange(has_died, false);
}
