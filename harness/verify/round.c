#include "verify/round.h"

/* After Ctrl-C, for the threads to finish the cases in hand, so that those still count. */
static const double GRACE_SECONDS = 1;

typedef struct round_link {
    const round_plan *plan;
    round_results *results;
} round_link;

static void work(void *data, packet_reader *request, spar_text *reply) {
    (void)request, (void)reply;
    const round_link *link = data;
    round_work(link->plan, link->results);
}

static bool keep_going(void *data, double worked) {
    const round_link *link = data;
    const round_plan *plan = link->plan;
    return !plan->keep_going || plan->keep_going(plan->listener, link->results, worked);
}

static void find_held_cases(const round_plan *plan, const status_page *page,
                            round_outcome *outcome) {
    outcome->held_first = plan->end;
    outcome->held_end = plan->first;
    for (const status_slot *slot = page->slots; slot < page->slots + plan->threads; slot++) {
        if (atomic_load(&slot->running) > CALLBACK_START) {
            outcome->held_first =
                slot->at.first < outcome->held_first ? slot->at.first : outcome->held_first;
            outcome->held_end = slot->at.end > outcome->held_end ? slot->at.end : outcome->held_end;
        }
    }
}

bool round_run(const round_plan *plan, round_outcome *outcome, failure *error) {
    round_results *results = shared_memory(sizeof *results);
    *outcome = (round_outcome){results};
    atomic_store(&results->next, plan->first);
    round_link link = {plan, results};
    child worker = {{work, &link, .threads = plan->threads}};
    child_request request = {.limits = time_limits_for(plan->time_limit),
                             .deadline = plan->deadline,
                             .grace = GRACE_SECONDS,
                             .keep_going = keep_going,
                             .listener = &link};
    bool ok = child_ask(&worker, &request, &outcome->ended, error);
    if (ok) {
        find_held_cases(plan, worker.page, outcome);
    }
    child_stop(&worker);
    uint64_t next = atomic_load(&results->next);
    outcome->reached = next < plan->end ? next : plan->end;
    if (ok && results->error.status != STATUS_OK) {
        *error = results->error;
        return false;
    }
    return ok && (!outcome->ended.abandoned || FAIL(error, STATUS_INTERRUPTED, "interrupted"));
}

void round_outcome_free(round_outcome *outcome) {
    shared_memory_free(outcome->results, sizeof *outcome->results);
    child_outcome_free(&outcome->ended);
    *outcome = (round_outcome){0};
}
