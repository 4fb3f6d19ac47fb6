#include "runtime/status.h"

#include "base/failure.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static status_page unread_page;
static status_slot unread_slot;

status_page *status_shared = &unread_page;
_Thread_local status_slot *status_own = &unread_slot;

void status_attach(status_page *page) {
    status_shared = page;
    status_take_slot(0);
    on_out_of_memory = status_note_shortage;
}

void status_take_slot(int thread) {
    status_own = &status_shared->slots[thread];
}

static void complain(const char *message, bool is_starved) {
    /* A thread that a solver started has no slot. The first one stands in for it. */
    int slot = status_own == &unread_slot ? 0 : (int)(status_own - status_shared->slots);
    int nobody = 0;
    if (atomic_compare_exchange_strong(&status_shared->complainer, &nobody, slot + 1)) {
        status_shared->is_starved = is_starved;
        snprintf(status_shared->complaint, sizeof status_shared->complaint, "%s", message);
    }
}

void status_note_expected(const char *answer) {
    if (status_own == status_shared->slots) {
        snprintf(status_shared->expected, sizeof status_shared->expected, "%s", answer);
    }
}

void status_note_shortage(const char *message) {
    complain(message, true);
}

void status_give_up(const char *cause) {
    if (status_shared == &unread_page) {
        fprintf(stderr, "spar: %s\n", cause);
    }
    complain(cause, false);
    _Exit(STATUS_ENVIRONMENT);
}

const char *runtime_folder(void) {
    static char path[] = __FILE__;
    strrchr(path, '/')[1] = '\0';
    const char *start = path + strlen(path);
    for (int slashes = 0; slashes < 3 && start > path;) {
        slashes += *--start == '/';
    }
    return start;
}
