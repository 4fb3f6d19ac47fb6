/* Threads take the range in order, a few cases at a time. So when they are told to stop, what has
 * been checked is the range up to some case, with no holes. */
#include "verify/round.h"

#include "base/answer.h"
#include "base/files.h"
#include "base/hash/hash.h"
#include "process/workers.h"
#include "runtime/read/answer_file.h"

#include <omp.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    LARGEST_ENUMERATED_SHARE = 4096,
    LARGEST_CHEAP_SIZE = 64,
    SHARES_PER_THREAD = 16, /* at least, so that a short range is still spread out */
    SLOW_START = 64,        /* a share is at most the part of the range behind it, over this */
};

typedef struct round_thread {
    const round_plan *plan;
    round_results *results;
    examiner judge;
    test_case fetched;
    case_tally checked;
    evidence sizes;
    uint64_t refused;
} round_thread;

/* One fixed size may make every case slow. */
static bool may_be_costly(const case_mix *mix) {
    return mix->size > mix->sizes.max || mix->size > LARGEST_CHEAP_SIZE;
}

/* The first cases of a mix include its largest, and an enumeration may be mostly gaps, so shares
 * start small and grow. */
static uint64_t share_at(const round_plan *plan, uint64_t next) {
    uint64_t most =
        plan->source->kind == SOURCE_ENUMERATED ? LARGEST_ENUMERATED_SHARE : LARGEST_BATCH;
    uint64_t fair = (plan->end - plan->first) / ((uint64_t)plan->threads * SHARES_PER_THREAD);
    uint64_t share = next / SLOW_START < fair ? next / SLOW_START : fair;
    if (share == 0 || plan->asked.how != EXAMINE_STREAM || may_be_costly(&plan->source->mix)) {
        return 1;
    }
    return share < most ? share : most;
}

/* The lock lies in shared memory, since the workers may be processes. */
static void lock(round_results *results) {
    while (atomic_exchange_explicit(&results->is_locked, true, memory_order_acquire)) {
        sched_yield();
    }
}

static void unlock(round_results *results) {
    atomic_store_explicit(&results->is_locked, false, memory_order_release);
}

static void record_mismatch(void *data, const mismatch *found) {
    const round_thread *self = data;
    shortest_mismatch *known = &self->results->mismatches[found->culprit];
    lock(self->results);
    if (known->count == 0 || found->length < known->length ||
        (found->length == known->length && found->number < known->number)) {
        known->number = found->number;
        known->length = found->length;
        known->is_crash = found->is_crash;
        known->trusted = found->trusted;
        known->with_answer_file = found->with_answer_file;
        snprintf(known->expected, sizeof known->expected, "%s", found->expected);
        snprintf(known->actual, sizeof known->actual, "%s", found->actual);
        snprintf(known->note, sizeof known->note, "%s", found->note);
    }
    known->count++;
    unlock(self->results);
}

/* Seeds keep their digests from one release to the next, so this must not change. */
static uint64_t hash_answer(spar_answer answer, uint64_t input_hash) {
    const void *bytes = &answer.number;
    size_t length = sizeof answer.number;
    return answer.text && !answer_bytes(answer, &bytes, &length)
               ? hash_string(answer.text, input_hash)
               : hash_bytes(bytes, length, input_hash);
}

static void count_case(void *data, const examined_case *item, const spar_text *printed) {
    round_thread *self = data;
    const subject *tested = self->plan->tested;
    uint64_t input_hash = tested->fingerprint
                              ? tested->fingerprint(item->input, hash_bytes)
                              : hash_bytes(text_string(printed), printed->length, 0);
    sketch_add(&self->results->inputs, input_hash);
    self->checked.digest += hash_answer(item->expected, input_hash);
    self->checked.cases++;
}

/* Under --limits each case is examined by itself, so it is the one that was last fetched. */
static void note_evidence(void *data, const examined_case *item) {
    round_thread *self = data;
    evidence_add(&self->sizes, item, self->fetched.recipe.size);
}

static bool examine_file(round_thread *self, uint64_t number, failure *error) {
    const case_source *source = self->plan->source;
    const char *path = source_path(source, number);
    char *answer_path = answer_file_for(path);
    const char *answer = NULL;
    bool ok = source_fetch(source, number, &self->fetched, error) &&
              (!answer_path || (answer = answer_file_load(answer_path, &self->judge.held, error)));
    free(answer_path);
    parse_error refusal;
    if (ok && examiner_add(&self->judge, number, &self->fetched, answer, &refusal) == REFUSED) {
        failure_set_parse(error, path, &refusal);
        ok = false;
    }
    self->refused += !ok;
    return ok || source->kind == SOURCE_SAVED;
}

static bool examine_case(round_thread *self, uint64_t number, failure *error) {
    if (self->plan->source->files) {
        return examine_file(self, number, error);
    }
    source_fetch(self->plan->source, number, &self->fetched, error);
    return examiner_add(&self->judge, number, &self->fetched, NULL, NULL) != NOT_MADE ||
           FAIL(error, STATUS_ENVIRONMENT, "the family %s of %s gave no input",
                self->fetched.recipe.family->name, self->plan->tested->name);
}

static bool examine_share(round_thread *self, uint64_t first, uint64_t end, failure *error) {
    uint64_t before = self->checked.cases;
    for (uint64_t number = first; number < end; number++) {
        if (!examine_case(self, number, error)) {
            return false;
        }
    }
    examiner_flush(&self->judge);
    atomic_fetch_add_explicit(&self->results->done, self->checked.cases - before,
                              memory_order_relaxed);
    return true;
}

static void take_shares(round_thread *self) {
    const round_plan *plan = self->plan;
    round_results *results = self->results;
    failure error;
    while (!status_must_stop()) {
        uint64_t share = share_at(plan, atomic_load_explicit(&results->next, memory_order_relaxed));
        uint64_t first = atomic_fetch_add(&results->next, share);
        if (first >= plan->end) {
            return;
        }
        uint64_t end = share < plan->end - first ? first + share : plan->end;
        if (!examine_share(self, first, end, &error)) {
            atomic_store(&status_shared->stop, true);
            lock(results);
            results->error = error;
            unlock(results);
        }
    }
}

static void work_in_slot(void *model, int slot) {
    status_take_slot(slot);
    round_thread self = *(const round_thread *)model;
    round_results *results = self.results;
    bool is_to_limits = self.plan->source->kind == SOURCE_LIMITS;
    examiner_start(&self.judge, self.plan->tested, &self.plan->asked,
                   (examiner_listener){record_mismatch, count_case, &self,
                                       is_to_limits ? note_evidence : NULL});
    take_shares(&self);
    status_enter(CALLBACK_NONE);
    for (int kind = 0; kind < CHECK_KINDS; kind++) {
        self.checked.checks[kind] = self.judge.checks[kind];
    }
    lock(results);
    tally_add(&results->checked, &self.checked);
    evidence_merge(&results->sizes, &self.sizes);
    remarks_add(&results->remarks, &self.judge.remarks);
    results->refused += self.refused;
    unlock(results);
    examiner_free(&self.judge);
    case_free(&self.fetched);
}

void round_work(const round_plan *plan, round_results *results) {
    round_thread model = {plan, results};
    if (plan->tested->needs_processes && plan->threads > 1) {
        workers_run(plan->threads, work_in_slot, &model);
        return;
    }
    if (plan->asked.is_deep) { /* or a solver's own region would get one thread, inside ours */
        omp_set_max_active_levels(2);
    }
#pragma omp parallel num_threads(plan->threads)
    work_in_slot(&model, omp_get_thread_num());
}
