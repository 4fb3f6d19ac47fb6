/* A walk is a head and a tail that meet at a joint. The obvious code tries every pair. Here a mask
 * says which heads a tail has not yet run into, so one AND tries hundreds of pairs. */
#include "solvers/hexant/hexant.h"

#include "solvers/hexant/heads.h"
#include "solvers/hexant/tails.h"

#include <stdatomic.h>

enum {
    MOST_FREE_STEPS = 14, /* keeps a block's masks in the second-level cache */
    MOST_TAIL_STEPS = 18,
    FEWEST_STEMS_FOR_THREADS = 4,
};

typedef struct worker {
    const mask_operations *operations;
    head_block *heads;
    uint64_t *spare_masks; /* one for each step of a tail */
} worker;

/* Counts the walks that stop among the nodes from `node` to `end`, given the heads still `alive`
 * above them and the `closures` that those heads are already owed. */
static uint64_t count_stops(const worker *self, const tail_node *node, const tail_node *end,
                            const uint64_t *alive, uint64_t *spare, uint64_t closures) {
    const head_block *heads = self->heads;
    const mask_operations *operations = self->operations;
    uint64_t stops = 0;
    while (node < end) {
        const uint64_t *visitors = heads->visitors[node->vertex];
        if (!(node->patches & heads->patches)) {
            closures += node->closures_below;
        } else if (!visitors) {
            closures += node++->closures;
            continue;
        } else if (node->is_last) {
            stops += operations->count_common(alive, visitors, heads->words);
        } else if (visitors != heads->all &&
                   operations->subtract(spare, alive, visitors, heads->words)) {
            stops += count_stops(self, node + 1, node + node->size, spare, spare + heads->words,
                                 node->closures);
        }
        node += node->size;
    }
    return closures ? stops + closures * operations->count_common(alive, alive, heads->words)
                    : stops;
}

typedef struct count_job {
    const tail_node *tails;
    int stem_steps, free_steps;
    uint32_t stems;
    atomic_uint next_stem;
    const workspace *space;
} count_job;

static uint64_t work(count_job *job, const worker *self, bool reports) {
    uint64_t stops = 0;
    for (uint32_t stem; (stem = atomic_fetch_add(&job->next_stem, 1)) < job->stems;) {
        if (head_block_fill(self->heads, stem, job->stem_steps, job->free_steps)) {
            stops += count_stops(self, job->tails, job->tails + job->tails->size, self->heads->all,
                                 self->spare_masks, 0);
        }
        if (reports) {
            job->space->progress(job->space->owner, stem + 1, job->stems);
        }
    }
    return stops;
}

int hexant_best_head(int turns) {
    int tail_steps = (turns + 1) / 2;
    return turns + 1 - (tail_steps < MOST_TAIL_STEPS ? tail_steps : MOST_TAIL_STEPS);
}

uint64_t hexant_count(int turns, int head_steps, const mask_operations *operations,
                      const workspace *space) {
    int tail_steps = turns + 1 - head_steps;
    count_job job = {.tails = tails_build(tail_steps, space), .space = space};
    job.free_steps = head_steps - 1 < MOST_FREE_STEPS ? head_steps - 1 : MOST_FREE_STEPS;
    job.stem_steps = head_steps - job.free_steps;
    job.stems = 1U << (job.stem_steps - 1);

    int threads = job.stems >= FEWEST_STEMS_FOR_THREADS ? space->threads(space->owner) : 1;
    worker *workers = workspace_allocate(space, (size_t)threads, sizeof *workers);
    for (int i = 0; i < threads; i++) {
        head_block *heads = head_block_new(job.free_steps, space);
        uint64_t *spare =
            workspace_allocate(space, (size_t)tail_steps * heads->room, sizeof *spare);
        workers[i] = (worker){operations, heads, spare};
    }
    /* The tails that leave the joint the other way are these tails' mirror images. */
    const uint64_t mirrored = 2;
    if (threads == 1) {
        return mirrored * work(&job, workers, true);
    }
    uint64_t stops = 0;
#pragma omp parallel for num_threads(threads) reduction(+ : stops)
    for (int i = 0; i < threads; i++) {
        stops += work(&job, &workers[i], i == 0);
    }
    return mirrored * stops;
}
