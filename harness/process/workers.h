/* Processes in place of threads, for a child whose work may have global state. */
#pragma once

/* Calls `work` in each of `count` forks, with the numbers from 0, and waits for them. If one ends
 * in any other way than by returning, this process ends in the same way. */
void workers_run(int count, void (*work)(void *data, int number), void *data);
