#include "base/interrupt.h"

#include <signal.h>
#include <stdatomic.h>
#include <stddef.h>

static atomic_bool requested;

static void note_request(int signal_number) {
    (void)signal_number;
    atomic_store(&requested, true);
}

void interrupt_catch(void) {
    struct sigaction action = {.sa_handler = note_request};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);

    struct sigaction hangup;
    bool under_nohup = sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler == SIG_IGN;
    if (!under_nohup) {
        sigaction(SIGHUP, &action, NULL);
    }
}

bool interrupted(void) {
    return atomic_load(&requested);
}
