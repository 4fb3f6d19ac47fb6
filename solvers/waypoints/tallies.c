#include "solvers/waypoints/tallies.h"

#include <string.h>

void tallies_place(tally_list *list, const workspace *space) {
    list->ways_used = 0;
    for (size_t i = 0; i < list->count; i++) {
        list->items[i].start = list->ways_used;
        list->ways_used += (size_t)list->items[i].last_number + 1;
    }
    if (list->ways_used > list->ways_capacity) {
        list->ways_capacity = list->ways_used + list->ways_used / 8 + 256;
        list->ways = space->resize(space->owner, list->ways, list->ways_capacity * sizeof(uint128));
    }
}

static void add(uint128 *restrict sums, const uint128 *restrict ways, size_t last) {
    for (size_t number = FIRST_NUMBER; number <= last; number++) {
        sums[number] += ways[number];
    }
}

static void add_renumbered(uint128 *restrict sums, const uint128 *restrict ways, size_t last,
                           const uint32_t *numbers) {
    for (size_t number = FIRST_NUMBER; number <= last; number++) {
        sums[numbers[number]] += ways[number];
    }
}

static void add_renumbered_twice(uint128 *restrict sums, const uint128 *restrict ways, size_t last,
                                 const uint32_t *first, const uint32_t *second) {
    for (size_t number = FIRST_NUMBER; number <= last; number++) {
        sums[second[first[number]]] += ways[number];
    }
}

static void add_term(uint128 *sums, term added, const tally_list *now,
                     const renumbering *renumberings) {
    const tally *from = &now->items[added.tally];
    const uint128 *ways = now->ways + from->start;
    const renumbering *own =
        added.renumbering != SAME_NUMBERS ? &renumberings[added.renumbering] : NULL;
    if (from->deferred && own) {
        add_renumbered_twice(sums, ways, from->last_number, from->deferred->numbers, own->numbers);
    } else if (from->deferred || own) {
        add_renumbered(sums, ways, from->last_number, (own ? own : from->deferred)->numbers);
    } else {
        add(sums, ways, from->last_number);
    }
}

static void add_up(tally *sum, uint128 *all_sums, const tally_list *now,
                   const renumbering *renumberings) {
    uint128 *sums = all_sums + sum->start;
    memset(sums, 0, ((size_t)sum->last_number + 1) * sizeof *sums);
    for (int i = 0; i < sum->term_count; i++) {
        add_term(sums, sum->terms[i], now, renumberings);
    }
    /* Pairings that no route has reached yet are the newest, so they come last. */
    while (sum->last_number != DEAD_NUMBER && sums[sum->last_number] == 0) {
        sum->last_number--;
    }
}

typedef struct sums_job {
    tally_list *next;
    const tally_list *now;
    const renumbering *renumberings;
} sums_job;

/* Each tally writes only its own counts, and reads only the frontier before. */
static void add_up_some(void *data, size_t first, size_t end) {
    const sums_job *job = data;
    for (size_t i = first; i < end; i++) {
        add_up(&job->next->items[i], job->next->ways, job->now, job->renumberings);
    }
}

void tallies_add_up(tally_list *next, const tally_list *now, const renumbering *renumberings,
                    team *threads) {
    sums_job job = {next, now, renumberings};
    if (threads) {
        team_run(threads, add_up_some, &job, next->count);
    } else {
        add_up_some(&job, 0, next->count);
    }
}
