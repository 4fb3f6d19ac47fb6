#include "fuzz/target/mutation_server.h"

#include "base/draws.h"
#include "fuzz/target/byte_mutations.h"
#include "fuzz/target/foreign.h"
#include "fuzz/target/settings.h"
#include "runtime/status.h"

#include <string.h>

/* libFuzzer's figures, which mutators are written for. */
enum {
    USUAL_ROOM = 4096,
    CHAIN_LENGTH = 5, /* mutations on top of each other, before it starts again from the input */
};

static size_t room_for(size_t length) {
    size_t room = 2 * length > USUAL_ROOM ? 2 * length : USUAL_ROOM;
    return room < settings()->longest ? room : settings()->longest;
}

/* Every other chain starts from a cross of the two inputs, if the harness can make one. */
static size_t start_chain(const spar_text *input, const spar_text *partner, uint64_t seed,
                          uint8_t *block, size_t room) {
    size_t length = input->length < room ? input->length : room;
    partner = partner->length > 0 ? partner : input; /* AFL++ has none while its queue is short */
    if (LLVMFuzzerCustomCrossOver && seed % 2 == 0) {
        return LLVMFuzzerCustomCrossOver((const uint8_t *)text_string(input), length,
                                         (const uint8_t *)text_string(partner), partner->length,
                                         block, room, (unsigned)(seed >> 32));
    }
    memcpy(block, text_string(input), length);
    return length;
}

void serve_mutations(void *unused, packet_reader *request, spar_text *reply) {
    (void)unused;
    mutation_request asked;
    spar_text input = {0};
    spar_text partner = {0};
    PACKET_TAKE(request, asked);
    packet_take_text(request, &input);
    packet_take_text(request, &partner);
    mutations_seed(asked.seed);
    size_t room = room_for(input.length);
    uint8_t *block = heap_zeroed(room, 1);
    for (size_t i = 0, length = 0; i < asked.count; i++) {
        uint64_t seed = seed_for(asked.seed, i);
        status_enter(CALLBACK_GENERATE);
        vouch_for(block, room);
        if (i % CHAIN_LENGTH == 0) {
            length = start_chain(&input, &partner, seed, block, room);
        }
        length = length < room ? length : room;
        if (LLVMFuzzerCustomMutator) {
            length = LLVMFuzzerCustomMutator(block, length, room, (unsigned)seed);
        } else if (i % CHAIN_LENGTH > 0) {
            length = mutate_bytes(block, length, room);
        }
        packet_put_bytes(reply, block, length < room ? length : room);
    }
    free(block);
    text_free(&input);
    text_free(&partner);
}
