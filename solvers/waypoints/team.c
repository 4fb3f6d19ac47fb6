#include "solvers/waypoints/team.h"

#include <sched.h>

enum {
    PARTS = 64 /* of each loop; enough to even out iterations that differ in cost */
};

/* False if no part was left to take. */
static bool do_a_part(team *threads) {
    size_t ticket = atomic_load(&threads->taken);
    do {
        if (ticket >= atomic_load(&threads->offered)) {
            return false;
        }
    } while (!atomic_compare_exchange_weak(&threads->taken, &ticket, ticket + 1));
    size_t part = ticket % PARTS;
    threads->body(threads->data, threads->length * part / PARTS,
                  threads->length * (part + 1) / PARTS);
    atomic_fetch_add(&threads->done, 1);
    return true;
}

void team_run(team *threads, loop_body *body, void *data, size_t length) {
    threads->body = body;
    threads->data = data;
    threads->length = length;
    size_t offered = atomic_fetch_add(&threads->offered, PARTS) + PARTS;
    while (atomic_load(&threads->done) < offered) {
        if (!do_a_part(threads)) {
            sched_yield();
        }
    }
}

void team_dismiss(team *threads) {
    atomic_store(&threads->dismissed, true);
}

void team_serve(team *threads) {
    while (!atomic_load(&threads->dismissed)) {
        if (!do_a_part(threads)) {
            sched_yield();
        }
    }
}
