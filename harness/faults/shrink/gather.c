#include "faults/shrink/gather.h"

#include "base/machine.h"
#include "faults/remote.h"

#include <stdlib.h>
#include <string.h>

enum {
    BATCH_BYTES = 1 << 20, /* of guesses, so that large ones are not made in vain */
    MOVES_PER_CLOCK_CHECK = 64,
};
/* Where nearly every guess is unfit, the loop must still get to look at the time. */
static const double LONGEST_GATHERING = 0.2;
/* Far more than it takes to make one input, and well within the time for shrinking. */
static const double CALLBACK_SECONDS = 2;

/* Smaller means earlier in this order. With the text itself last, the order is total and shrinking
 * must end. Where a subject prefers low bytes, the sum of the bytes favours 0 over 1 in any place,
 * and so open cells over walls. Otherwise it is left at 0: it would put 20 before 19. */
typedef struct smallness {
    uint64_t measure, length, byte_sum;
} smallness;

/* The child's state. Until it is forked, only `order` and the strikes are set. */
typedef struct gatherer {
    const gather_order *order;
    uint64_t struck[MOST_STRIKES]; /* moves on which an earlier child died */
    size_t strikes;
    proposal guess;
    read_mode mode;
    smallness best_size;
    spar_context held, scratch; /* for the best input, and for guesses */
    size_t bytes;
} gatherer;

static bool reads_cases(const gather_order *order) {
    return order->best->form == CASE_TEXT && order->job->tested->read;
}

static smallness smallness_of(const gather_order *order, const void *input, const spar_text *text) {
    const subject *tested = order->job->tested;
    if (!reads_cases(order)) {
        return (smallness){text->length, text->length};
    }
    smallness size = {subject_measure(tested, input, text), text->length};
    for (size_t i = 0; tested->prefers_low_bytes && i < text->length; i++) {
        size.byte_sum += (uint8_t)text->data[i];
    }
    return size;
}

static bool is_smaller(const gatherer *self, smallness size, const spar_text *text) {
    smallness best = self->best_size;
    if (size.measure != best.measure) {
        return size.measure < best.measure;
    }
    if (size.length != best.length) {
        return size.length < best.length;
    }
    return size.byte_sum != best.byte_sum
               ? size.byte_sum < best.byte_sum
               : memcmp(text_string(text), text_string(&self->order->best->text), size.length) < 0;
}

static bool read_best(gatherer *self) {
    const gather_order *order = self->order;
    const spar_text *text = &order->best->text;
    const void *input = NULL;
    if (reads_cases(order)) {
        input = subject_read(order->job->tested, text, READ_STRICT, &self->held, NULL);
        self->mode = input ? READ_STRICT : READ_TOLERANT;
        input =
            input ? input : subject_read(order->job->tested, text, self->mode, &self->held, NULL);
        if (!input) {
            return false;
        }
    }
    self->best_size = smallness_of(order, input, text);
    self->guess = (proposal){order->job,     order->best,
                             input,          self->best_size.measure,
                             &self->scratch, .edits_place = UINT64_MAX};
    return true;
}

/* Leaves the guess as a case in `made`, and says whether it is a candidate. */
static bool qualifies(gatherer *self, uint64_t *measure) {
    const gather_order *order = self->order;
    const subject *tested = order->job->tested;
    spar_text *text = &self->guess.made.text;
    const void *input = self->guess.input;
    self->bytes += text->length;
    if (!input && reads_cases(order) &&
        !(input = subject_read(tested, text, READ_TOLERANT, &self->scratch, NULL))) {
        return false;
    }
    if (input) {
        subject_print(tested, input, text);
        self->bytes += text->length + self->guess.made.tape.count * sizeof(uint64_t);
    }
    smallness size = smallness_of(order, input, text);
    *measure = size.measure;
    self->guess.made.form = order->best->form;
    return is_smaller(self, size, text) && seen_add(order->passed, text, NULL) &&
           (!reads_cases(order) || subject_read(tested, text, self->mode, &self->scratch, NULL));
}

static bool is_struck(const gatherer *self, uint64_t move) {
    bool struck = false;
    for (size_t i = 0; i < self->strikes; i++) {
        struck |= self->struck[i] == move;
    }
    return struck;
}

static void try_move(gatherer *self, candidate_batch *totals, spar_text *candidates) {
    proposal *guess = &self->guess;
    context_clear(&self->scratch);
    case_free(&guess->made);
    guess->input = NULL;
    uint64_t number = totals->next;
    status_set_cases(number, number + 1);
    proposed outcome = is_struck(self, number) ? PROPOSED_NOTHING
                                               : self->order->source->propose(guess, &totals->next);
    totals->ended = outcome == PROPOSALS_ENDED;
    candidate_origin origin = {totals->next};
    if (outcome == PROPOSED && self->order->only_counts) {
        totals->count++;
    } else if (outcome == PROPOSED && qualifies(self, &origin.measure)) {
        totals->count++;
        PACKET_PUT(candidates, origin);
        case_put(candidates, &guess->made);
    }
    totals->next += !totals->ended;
}

static bool wants_more(const gatherer *self, const candidate_batch *totals) {
    const gather_order *order = self->order;
    if (totals->ended || order->only_counts) {
        return !totals->ended && totals->next < order->wanted;
    }
    return totals->count < order->wanted && self->bytes < BATCH_BYTES;
}

/* The reply is empty if the best case cannot be read. The child ends after it, and frees nothing.
 */
static void gather_in_child(void *data, packet_reader *request, spar_text *reply) {
    (void)request;
    gatherer *self = data;
    self->held.memory.limit = self->scratch.memory.limit = HALF_OF_AVAILABLE;
    if (!read_best(self)) {
        return;
    }
    candidate_batch totals = {.best_measure = self->best_size.measure, .next = self->order->move};
    PACKET_PUT(reply, totals);
    double deadline = clock_seconds() + LONGEST_GATHERING;
    for (uint64_t tried = 1; wants_more(self, &totals); tried++) {
        try_move(self, &totals, reply);
        if (tried % MOVES_PER_CLOCK_CHECK == 0 && clock_seconds() > deadline) {
            break;
        }
    }
    memcpy(reply->data, &totals, sizeof totals);
}

static void unpack(const gather_order *order, const spar_text *reply, candidate_batch *batch) {
    packet_reader packet = packet_open(reply);
    candidate_batch totals;
    PACKET_TAKE(&packet, totals);
    if (!order->only_counts && totals.count > batch->capacity) {
        candidate_batch_free(batch);
        batch->capacity = totals.count;
        batch->cases = heap_zeroed(totals.count, sizeof *batch->cases);
        batch->origins = heap_zeroed(totals.count, sizeof *batch->origins);
    }
    batch->count = totals.count;
    batch->best_measure = totals.best_measure;
    batch->next = totals.next;
    batch->ended = totals.ended;
    for (size_t i = 0; !order->only_counts && i < batch->count; i++) {
        PACKET_TAKE(&packet, batch->origins[i]);
        case_take(&packet, &batch->cases[i]);
    }
}

static void note_death(const shrink_job *job, const child_outcome *death) {
    failure cause;
    failure_set_death(&cause, job->tested, death, NULL);
    char *note =
        heap_format("while shrinking, %.*s", (int)strcspn(cause.message, "\n"), cause.message);
    if (job->notes && !string_list_has(job->notes, note)) {
        string_list_add(job->notes, note);
    }
    free(note);
}

bool gather(const gather_order *order, candidate_batch *batch) {
    gatherer self = {order};
    child_request request = {.limits = time_limits_all(CALLBACK_SECONDS),
                             .deadline = order->deadline};
    child_outcome outcome = {0};
    failure ignored;
    while (child_ask_once((child_spec){gather_in_child, &self}, &request, &outcome, &ignored) &&
           outcome.ending != VERDICT_OK) {
        note_death(order->job, &outcome);
        if (outcome.ending != VERDICT_CRASH || self.strikes == MOST_STRIKES) {
            break;
        }
        self.struck[self.strikes++] = outcome.at.first;
    }
    bool gathered = child_replied(&outcome) && outcome.reply.length > 0;
    if (gathered) {
        unpack(order, &outcome.reply, batch);
    }
    child_outcome_free(&outcome);
    return gathered;
}

void candidate_batch_free(candidate_batch *batch) {
    for (size_t i = 0; i < batch->capacity; i++) {
        case_free(&batch->cases[i]);
    }
    free(batch->cases);
    free(batch->origins);
    batch->cases = NULL;
    batch->origins = NULL;
    batch->count = batch->capacity = 0;
}
