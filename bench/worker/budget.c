#include "bench/worker/budget.h"

#include "runtime/problem/problem.h"

static const double OVERSIZED_ROW_COST = 3;

typedef enum tier {
    TIER_HEADLINE,
    TIER_SMALLER,
    TIER_OVERSIZED,
} tier;

static tier tier_of(const workload *work) {
    int largest = work->tested->sizes.max;
    if (!work->family || work->size == largest) {
        return TIER_HEADLINE;
    }
    return work->size < largest ? TIER_SMALLER : TIER_OVERSIZED;
}

bool workload_is_headline(const workload *work) {
    return tier_of(work) == TIER_HEADLINE;
}

/* How many of its problem's workloads in its tier come before it: those nearer the headline size,
 * then those of earlier families. Problems take turns, so a small budget still reaches them all. */
static size_t turn_of(const sweep_plan *plan, const workload *work) {
    int largest = work->tested->sizes.max;
    size_t turn = 0;
    for (size_t i = 0; i < plan->count; i++) {
        const workload *other = &plan->workloads[i];
        int nearer = abs(work->size - largest) - abs(other->size - largest);
        turn += other->tested == work->tested && tier_of(other) == tier_of(work) &&
                (nearer > 0 || (nearer == 0 && other < work));
    }
    return turn;
}

size_t *plan_order(const sweep_plan *plan) {
    size_t *order = heap_zeroed(plan->count, sizeof *order);
    size_t *ranks = heap_zeroed(plan->count, sizeof *ranks);
    for (size_t i = 0; i < plan->count; i++) {
        const workload *work = &plan->workloads[i];
        ranks[i] = tier_of(work) * plan->count + turn_of(plan, work);
        size_t at = i;
        for (; at > 0 && ranks[order[at - 1]] > ranks[i]; at--) {
            order[at] = order[at - 1];
        }
        order[at] = i;
    }
    free(ranks);
    return order;
}

static double row_cost(const workload *work) {
    return tier_of(work) == TIER_OVERSIZED ? OVERSIZED_ROW_COST : ROW_COST;
}

double workload_nominal_cost(const workload *work) {
    double cost = 0;
    for (size_t i = 0; i < work->row_count; i++) {
        cost += work->rows[i].left_out ? 0 : row_cost(work);
    }
    return cost;
}

/* The two rows that a workload is mainly there for. They stay or go together. */
static bool is_leading(const workload *work, const plan_row *row) {
    return !subject_is_solvable(work->tested) || row->kind == ROW_BEST ||
           row->kind == ROW_REFERENCE;
}

typedef struct budget {
    double left;
    bool bought; /* the first group is taken whatever it costs */
} budget;

static void buy_rows(workload *work, bool leading, budget *funds) {
    size_t rows = 0;
    for (size_t i = 0; i < work->row_count; i++) {
        rows += is_leading(work, &work->rows[i]) == leading;
    }
    funds->left -= (double)rows * row_cost(work);
    for (size_t i = 0; i < work->row_count; i++) {
        if (is_leading(work, &work->rows[i]) == leading) {
            work->rows[i].left_out = funds->bought && funds->left < 0;
        }
    }
    funds->bought |= rows > 0;
}

void plan_fit(sweep_plan *plan, double seconds) {
    static const struct {
        tier tier;
        bool leading;
    } groups[] = {{TIER_HEADLINE, true}, {TIER_HEADLINE, false}, {TIER_SMALLER, true},
                  {TIER_SMALLER, false}, {TIER_OVERSIZED, true}, {TIER_OVERSIZED, false}};
    size_t *order = plan_order(plan);
    budget funds = {seconds};
    for (size_t group = 0; group < COUNT_OF(groups); group++) {
        for (size_t i = 0; i < plan->count; i++) {
            workload *work = &plan->workloads[order[i]];
            if (tier_of(work) == groups[group].tier) {
                buy_rows(work, groups[group].leading, &funds);
            }
        }
    }
    free(order);
}

void plan_keep_headlines(sweep_plan *plan) {
    for (workload *work = plan->workloads; work < plan->workloads + plan->count; work++) {
        for (plan_row *row = work->rows; row < work->rows + work->row_count; row++) {
            row->left_out =
                !workload_is_headline(work) || (row->kind != ROW_BEST && row->kind != ROW_PARSE);
        }
    }
}
