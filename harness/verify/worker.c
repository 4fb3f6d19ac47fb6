/* Threads take the range in order, a few cases at a time. So when they are told to stop, what has
 * been checked is the range up to some case, with no holes. */
#include "verify/examine.h"

#include <omp.h>

enum {
    LARGEST_SHARE = 4096,
    LARGEST_CHEAP_SIZE = 64,
    SHARES_PER_THREAD = 16, /* at least, so that a short range is still spread out */
    SLOW_START = 64,        /* a share is at most the part of the range behind it, over this */
};

/* One fixed size may make every case slow. */
static bool may_be_costly(const case_mix *mix) {
    return mix->size > mix->sizes.max || mix->size > LARGEST_CHEAP_SIZE;
}

/* The first cases of a mix include its largest, and an enumeration may be mostly gaps, so shares
 * start small and grow. */
static uint64_t share_at(const round_plan *plan, uint64_t next) {
    uint64_t most = plan->source->kind == SOURCE_ENUMERATED ? LARGEST_SHARE : 4 * BATCH_CASES;
    uint64_t fair = (plan->end - plan->first) / ((uint64_t)plan->threads * SHARES_PER_THREAD);
    uint64_t share = next / SLOW_START < fair ? next / SLOW_START : fair;
    if (share == 0 || plan->one_by_one || may_be_costly(&plan->source->mix)) {
        return 1;
    }
    return share < most ? share : most;
}

static void work(const round_plan *plan, board *shared, examiner *self) {
    failure error;
    while (!atomic_load_explicit(&shared->stop, memory_order_relaxed)) {
        uint64_t share = share_at(plan, atomic_load_explicit(&shared->next, memory_order_relaxed));
        uint64_t first = atomic_fetch_add(&shared->next, share);
        if (first >= plan->end) {
            return;
        }
        uint64_t end = share < plan->end - first ? first + share : plan->end;
        if (!examine_range(self, first, end, &error)) {
            atomic_store(&shared->stop, true);
#pragma omp critical(totals)
            shared->error = error;
        }
    }
}

void worker_run(const round_plan *plan, board *shared) {
#pragma omp parallel num_threads(plan->threads)
    {
        examiner self;
        examiner_start(&self, plan, shared, &shared->lanes[omp_get_thread_num()]);
        work(plan, shared, &self);
#pragma omp critical(totals)
        {
            tally_add(&shared->checked, &self.checked);
            shared->ran |= self.ran;
        }
        examiner_free(&self);
    }
    shared->finished = true;
}
