/* AFL++'s interface for custom mutators, over a harness's LLVMFuzzerCustomMutator. That runs in a
 * child, which sends its mutants in batches, so that they cost few switches between processes. */
#include "base/draws.h"
#include "fuzz/target/protocol.h"
#include "process/child.h"

#include <string.h>
#include <sys/mman.h>

enum {
    BATCH = 60,
    /* A mutator that dies this often, and on most inputs, would only slow the fuzzer down. */
    MOST_DEATHS = 20,
};
static const double MUTATION_SECONDS = 1;

typedef struct mutator {
    child server;
    fuzz_counters *counters; /* optional */
    uint64_t seed, batches, deaths;
    spar_text input, request;
    child_outcome outcome;
    packet_reader mutants; /* those of `input` that are still to be handed out */
} mutator;

void *afl_custom_init(void *afl, unsigned seed);
size_t afl_custom_fuzz(void *data, uint8_t *bytes, size_t length, const uint8_t **mutant,
                       uint8_t *partner, size_t partner_length, size_t room);
void afl_custom_deinit(void *data);

void *afl_custom_init(void *afl, unsigned seed) {
    (void)afl;
    /* A setting without a value is removed. The child is to leave AFL++'s maps alone. */
    static char *const settings[] = {"__AFL_SHM_ID", "__AFL_SHM_FUZZ_ID", "__AFL_CMPLOG_SHM_ID",
                                     NULL};
    const char *descriptor = getenv(COUNTERS_VARIABLE);
    void *counters = mmap(NULL, sizeof(fuzz_counters), PROT_READ | PROT_WRITE, MAP_SHARED,
                          descriptor ? (int)strtol(descriptor, NULL, 10) : -1, 0);
    mutator *self = heap_zeroed(1, sizeof *self);
    self->server.spec =
        (child_spec){.program = getenv(MUTATOR_PROGRAM_VARIABLE), .environment = settings};
    self->counters = counters == MAP_FAILED ? NULL : counters;
    self->seed = seed;
    return self;
}

static void ask_for_batch(mutator *self, const uint8_t *partner, size_t partner_length) {
    mutation_request asked = {seed_for(self->seed, self->batches++), BATCH};
    text_truncate(&self->request, 0);
    PACKET_PUT(&self->request, asked);
    packet_put_text(&self->request, &self->input);
    packet_put_bytes(&self->request, partner, partner ? partner_length : 0);
    child_request request = {&self->request, time_limits_all(MUTATION_SECONDS)};
    if (child_ask(&self->server, &request, &self->outcome, &(failure){0}) &&
        child_replied(&self->outcome)) {
        self->mutants = packet_open(&self->outcome.reply);
        return;
    }
    self->deaths++;
    if (self->counters) {
        self->counters->mutator_deaths++;
    }
}

/* AFL++ passes over a mutant of no length. */
size_t afl_custom_fuzz(void *data, uint8_t *bytes, size_t length, const uint8_t **mutant,
                       uint8_t *partner, size_t partner_length, size_t room) {
    mutator *self = data;
    if (!text_equal(&self->input, &(spar_text){(char *)bytes, length})) {
        text_truncate(&self->input, 0);
        spar_write(&self->input, bytes, length);
        self->mutants.left = 0;
    }
    bool is_given_up = self->deaths >= MOST_DEATHS && 2 * self->deaths > self->batches;
    if (self->mutants.left == 0 && !is_given_up) {
        ask_for_batch(self, partner, partner_length);
    }
    size_t made = 0;
    *mutant =
        self->mutants.left > 0 ? (const uint8_t *)packet_take_bytes(&self->mutants, &made) : bytes;
    return made < room ? made : room;
}

void afl_custom_deinit(void *data) {
    mutator *self = data;
    child_stop(&self->server);
    child_outcome_free(&self->outcome);
    text_free(&self->input);
    text_free(&self->request);
    free(self);
}
