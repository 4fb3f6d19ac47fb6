/* Lets one thread, the leader, share a series of short loops with others.
 *
 * An OpenMP loop waits for every thread at its end, and spins while it waits. On a busy machine
 * that makes two threads slower than one. Here the leader waits only for parts that a worker has
 * begun, and whoever waits gives up the CPU. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

/* Does the iterations from `first` up to, but not including, `end`. */
typedef void loop_body(void *data, size_t first, size_t end);

/* Start from all zeros. The counters count parts over all loops, and done <= taken <= offered. The
 * leader changes the loop only while they are equal. */
typedef struct team {
    loop_body *body;
    void *data;
    size_t length;
    atomic_size_t offered, taken, done;
    atomic_bool dismissed;
} team;

/* For the leader. It returns when the whole loop is done, by itself if need be. */
void team_run(team *threads, loop_body *body, void *data, size_t length);
void team_dismiss(team *threads);

/* For each worker. It returns once the team is dismissed. */
void team_serve(team *threads);
