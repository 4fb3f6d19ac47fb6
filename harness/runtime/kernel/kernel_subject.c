#include "runtime/kernel/kernel_subject.h"

#include "runtime/kernel/examine.h"
#include "runtime/kernel/moves.h"
#include "runtime/kernel/outline.h"
#include "runtime/kernel/timing.h"

#include <stdio.h>

enum {
    MOST_SKIPS = 20000,   /* in a row, before a body is taken to make no call at all */
    SKIPS_AT_LENGTH = 50, /* before another length than the one asked for will do */
};

/* Runs the body with the reference. NULL if that skips the case. */
static kernel_record *make_record(run_order *order) {
    arena_mark mark = order->context->memory.top;
    size_t identity_bytes = order->kernel->version_count * sizeof(uint64_t);
    kernel_record *made = spar_alloc(order->context, sizeof *made);
    *made = (kernel_record){
        .layout = order->layout,
        .identities = memset(spar_alloc(order->context, identity_bytes), 0, identity_bytes)};
    order->made = made;
    spar_test *test = test_of_thread();
    kernel_fault fault = test_run(test, order);
    if (fault.kind != FAULT_NONE) {
        kernel_give_up(test, fault, false);
    }
    if (test->ending == RUN_WITHOUT_CALL) {
        arena_rewind(&order->context->memory, mark);
        return NULL;
    }
    made->identities[0] = test->identity;
    made->left_upper_state = test->left_upper_state;
    return made;
}

/* A skipped case is drawn again, unless a fuzzer's bytes are all that there is to draw from. */
static const void *generate(const void *data, const spar_family *family, int size,
                            spar_context *context) {
    const kernel_test *kernel = data;
    run_order order = {
        kernel, .layout = layout_draw(&context->draws), .context = context,
        .contents = (contents_kind)(family - kernel->families),
        .chosen = context->combination ? &kernel->combinations[context->combination - 1] : NULL};
    for (int skips = 0; skips < MOST_SKIPS; skips++) {
        order.exact_length = context->exact_size && skips < SKIPS_AT_LENGTH ? size : -1;
        kernel_record *made = make_record(&order);
        if (made) {
            made->has_other_length = context->exact_size && order.exact_length < 0;
        }
        if (made || context->draws.kind == DRAW_BYTES) {
            return made;
        }
    }
    test_refuse(
        test_of_thread(), NULL,
        "the test marks no call with SPAR_CALL or SPAR_RESULT, or it skips nearly every case");
}

static const void *read_record(const void *data, const char *bytes, size_t length, read_mode mode,
                               spar_context *context, parse_error *refusal) {
    (void)mode;
    status_enter(CALLBACK_TEST); /* the parser is spar's own */
    const kernel_record *stored = record_parse(bytes, length, context, refusal);
    if (!stored) {
        return NULL;
    }
    const kernel_record *made =
        make_record(&(run_order){data, .context = context, .stored = stored, .exact_length = -1});
    uint64_t line = test_of_thread()->altered_line;
    line = line == 0 && !made ? 1 : line;
    line = line == 0 && made->count < stored->count ? stored->arguments[made->count].line : line;
    if (line == 0) {
        return made;
    }
    *refusal = (parse_error){line, 1};
    snprintf(refusal->message, sizeof refusal->message,
             made ? "this is not what the test at %s asks for here"
                  : "the test at %s skips this case",
             ((const kernel_test *)data)->place);
    return NULL;
}

static void print(const void *data, const void *input, spar_text *text) {
    (void)data;
    record_print(input, text);
}

static uint64_t measure(const void *data, const void *input) {
    (void)data;
    return record_measure(input);
}

static const void *shrink(const void *data, const void *input, uint64_t move,
                          spar_context *context) {
    run_order order = {data, .context = context, .stored = input, .exact_length = -1};
    if (!record_move(input, move, &order.edit)) {
        return NULL;
    }
    const kernel_record *made = make_record(&order);
    return made ? made : input; /* NULL would mean that there are no more moves */
}

/* Floats that the reference gives may differ from one CPU to the next, so they are left out. */
static uint64_t fingerprint(const void *input, byte_hasher *hash) {
    const kernel_record *record = input;
    uint64_t sum = 0;
    for (const argument *item = record->arguments; item < record->arguments + record->count;
         item++) {
        sum = item->values ? hash(item->values, item->count * item->type.size, sum)
                           : seed_for(sum, item->bits);
        if (item->expected && item->type.kind != ELEMENT_FLOAT) {
            sum = hash(item->expected, item->used * item->type.size, sum);
        }
    }
    for (size_t i = 0; i < record->result_count; i++) {
        const call_result *result = &record->results[i];
        sum = result->type.kind == ELEMENT_FLOAT
                  ? sum
                  : seed_for(sum, element_get(result->type, result->values, 0));
    }
    return sum;
}

void kernel_set_methods(subject *tested) {
    tested->generate = generate;
    tested->read = read_record;
    tested->print = print;
    tested->measure = measure;
    tested->shrink = shrink;
    tested->fingerprint = fingerprint;
    tested->outline = kernel_outline;
    tested->settle = kernel_settle;
    tested->examine = kernel_examine;
    tested->start_timing = kernel_start_timing;
    tested->has_one_fault_each = true;
    tested->needs_processes = true;
}
