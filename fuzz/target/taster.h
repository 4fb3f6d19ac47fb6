/* libFuzzer runs inputs in its own process, so a crash costs it all that it has learnt, and it must
 * read the corpus again. Where crashes are frequent, a fork tastes each input first, and libFuzzer
 * runs only those that the fork has survived. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* It serves until so many inputs in a row have done no harm. */
void taster_hire(uint64_t inputs);

/* Whether the journal's last input is safe to run. Without a taster, any is taken to be. */
bool taster_approves(void);
