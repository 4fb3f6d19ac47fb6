/* Cutting short the executions that run into a hang that is known already.
 *
 * Most mutants of an input that comes near a hang do hang, and an engine would wait a quarter of a
 * second for each. So once `spar fuzz` has met one, an execution may take only about twice as
 * long as the slowest that came to an end. Now and then one gets all the time, so that slow code
 * that is sound raises that limit. */
#pragma once

/* Call it before any fork. `give_up` is called from a signal handler, and must end
 * the process. */
void hang_cutoff_start(void (*give_up)(void));

void hang_cutoff_begin(void);
void hang_cutoff_end(void);
