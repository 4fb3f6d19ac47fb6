#include "runtime/subject/test_case.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* Past this many sizes, a fuzzer pays for each in length, so its many short inputs stay quick.
     */
    SIZES_FOR_FREE = 16,
    BYTES_FOR_A_SIZE = 16,
};

static const void *generate(const subject *tested, const case_recipe *recipe, draw_source draws,
                            draw_tape *record, spar_context *context) {
    context->draws = draws;
    context->draws.recording = record;
    context->exact_size = recipe->exact;
    context->combination = recipe->combination;
    status_enter(CALLBACK_GENERATE);
    const void *input = tested->generate(tested->data, recipe->family, recipe->size, context);
    context->draws = draws_from_seed(0); /* its source need not outlive this call */
    return input;
}

const void *case_generate(const subject *tested, const case_recipe *recipe, const draw_tape *tape,
                          draw_tape *record, spar_context *context) {
    bool is_seeded = (!tape || tape->count == 0) && recipe->plain_draws == 0;
    draw_source draws = is_seeded ? draws_from_seed(recipe->seed)
                                  : draws_from_tape(tape ? tape : &(draw_tape){0},
                                                    recipe->plain_draws, recipe->seed);
    return generate(tested, recipe, draws, record, context);
}

static int size_from_byte(const spar_sizes *sizes, uint8_t choice, size_t length) {
    size_t step = choice % ((size_t)(sizes->stretch - sizes->min) + 1);
    size_t afforded = SIZES_FOR_FREE + length / BYTES_FOR_A_SIZE;
    return sizes->min + (int)(step % afforded);
}

const void *case_generate_from_bytes(const subject *tested, const spar_text *bytes,
                                     case_recipe *recipe, draw_tape *record,
                                     spar_context *context) {
    if (bytes->length < DRAWS_HEADER || tested->family_count == 0) {
        return NULL;
    }
    const uint8_t *values = (const uint8_t *)bytes->data;
    *recipe = (case_recipe){&tested->families[values[DRAWS_FAMILY] % tested->family_count],
                            size_from_byte(&tested->sizes, values[DRAWS_SIZE], bytes->length)};
    draw_source draws = draws_from_bytes(values + DRAWS_HEADER, bytes->length - DRAWS_HEADER);
    return generate(tested, recipe, draws, record, context);
}

static void set_tape(draw_tape *tape, const void *values, size_t count) {
    free(tape->values);
    *tape = (draw_tape){0};
    if (count > 0) {
        *tape = (draw_tape){heap_resize(NULL, count, sizeof *tape->values), count};
        memcpy(tape->values, values, count * sizeof *tape->values);
    }
}

void case_assign(test_case *copy, const test_case *original) {
    copy->form = original->form;
    copy->index = original->index;
    copy->recipe = original->recipe;
    text_assign(&copy->text, &original->text);
    set_tape(&copy->tape, original->tape.values, original->tape.count);
}

void case_free(test_case *owned) {
    text_free(&owned->text);
    free(owned->tape.values);
    *owned = (test_case){0};
}

void case_put(spar_text *packet, const test_case *sent) {
    PACKET_PUT(packet, sent->form);
    PACKET_PUT(packet, sent->index);
    PACKET_PUT(packet, sent->recipe);
    packet_put_text(packet, &sent->text);
    packet_put_bytes(packet, sent->tape.values, sent->tape.count * sizeof *sent->tape.values);
}

void case_take(packet_reader *packet, test_case *received) {
    PACKET_TAKE(packet, received->form);
    PACKET_TAKE(packet, received->index);
    PACKET_TAKE(packet, received->recipe);
    packet_take_text(packet, &received->text);
    size_t bytes = 0;
    const char *values = packet_take_bytes(packet, &bytes);
    set_tape(&received->tape, values, bytes / sizeof *received->tape.values);
}
