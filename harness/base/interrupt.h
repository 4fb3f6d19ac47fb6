/* Ctrl-C as a request: long work polls `interrupted`, wraps up and keeps what it found. */
#pragma once

#include <stdbool.h>

/* Catches SIGINT, SIGTERM and SIGHUP from now on. Blocking calls return with EINTR. */
void interrupt_catch(void);

bool interrupted(void);
