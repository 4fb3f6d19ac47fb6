#include "run/status.h"

#include <stdio.h>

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

void status_note_shortage(const char *message) {
    /* A thread that a solver started has no slot. The first one stands in for it. */
    int slot = status_own == &unread_slot ? 0 : (int)(status_own - status_shared->slots);
    int nobody = 0;
    if (atomic_compare_exchange_strong(&status_shared->starved, &nobody, slot + 1)) {
        snprintf(status_shared->shortage, sizeof status_shared->shortage, "%s", message);
    }
}
