#include "runtime/kernel/kernel_subject.h"

#include "base/machine.h"
#include "runtime/kernel/moves.h"
#include "runtime/kernel/timing.h"
#include "runtime/subject/examiner.h"

#include <stdio.h>

enum {
    LONGEST_IN_ALL_LAYOUTS =
        130 /* two of the widest vectors, past which an offset seldom matters */
};

/* A fault of the reference's, or of the body's own, is never put on a variant. */
static _Noreturn void give_up(const spar_test *test, kernel_fault fault, bool is_repeat) {
    spar_context *context = test->order.context;
    bool by_reference = test->is_in_call || (is_repeat && fault.kind == FAULT_WRONG);
    if (!by_reference) {
        test_refuse(test, NULL, "outside the marked call, the test %s", fault.what);
    }
    status_enter_solver(0, true);
    const char *advice =
        fault.kind >= FAULT_GUARD ? "; if that is allowed, the buffer needs SPAR_PADDED"
        : test->is_in_call        ? ""
                           : ", when it was held to its own first run. It must give the same every "
                             "time, and write all of each output unless spar_used says less";
    status_give_up(spar_string(context, "it %s%s", fault.what, advice).text);
}

/* Runs the body with the reference. */
static const kernel_record *make_record(run_order *order) {
    kernel_record *made = spar_alloc(order->context, sizeof *made);
    *made = (kernel_record){.layout = order->layout};
    order->made = made;
    spar_test *test = test_of_thread();
    kernel_fault fault = test_run(test, order);
    if (fault.kind != FAULT_NONE) {
        give_up(test, fault, false);
    }
    return made;
}

static const void *generate(const void *data, const spar_family *family, int size,
                            spar_context *context) {
    const kernel_test *kernel = data;
    return make_record(&(run_order){kernel, .layout = layout_draw(&context->draws),
                                    .context = context,
                                    .contents = (contents_kind)(family - kernel->families),
                                    .exact_length = context->exact_size ? size : -1});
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
    line = line == 0 && made->count < stored->count ? stored->arguments[made->count].line : line;
    if (line == 0) {
        return made;
    }
    *refusal = (parse_error){line, 1};
    snprintf(refusal->message, sizeof refusal->message,
             "this is not what the test at %s asks for here", ((const kernel_test *)data)->place);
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
    return record_move(input, move, &order.edit) ? make_record(&order) : NULL;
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

/* The reference has run already, when the record was made. */
static void settle(examiner *self, examined_case *item) {
    item->trusted = 0;
    item->length = record_measure(item->input);
    self->ran |= culprit_bit(0);
}

/* A reference that does not repeat itself may be reading outside a buffer, which says more. */
static _Noreturn void give_up_at_guards(spar_test *test, run_order order, kernel_fault fault) {
    bool was_in_call = test->is_in_call;
    for (order.layout = ALL_AT_START; fault.kind == FAULT_WRONG && order.layout <= ALL_AT_END;
         order.layout++) {
        kernel_fault guarded = test_run(test, &order);
        if (guarded.kind > FAULT_WRONG) {
            give_up(test, guarded, true);
        }
    }
    test->is_in_call = was_in_call;
    give_up(test, fault, true);
}

/* Before a variant is accused, the reference must pass in the very same circumstances. */
static kernel_fault try_layout(examiner *self, const examined_case *item, int version,
                               unsigned layout) {
    spar_test *test = test_of_thread();
    run_order order = {self->tested->data,
                       version,
                       layout,
                       &self->scratch,
                       .stored = item->input,
                       .exact_length = -1,
                       .scrubs = self->asked.is_replay && layout % LAYOUT_PATTERNS == 0};
    kernel_fault fault = test_run(test, &order);
    if (fault.kind != FAULT_NONE) {
        order.version = 0;
        kernel_fault own = test_run(test, &order);
        if (own.kind != FAULT_NONE) {
            give_up_at_guards(test, order, own);
        }
    }
    return fault;
}

/* While shrinking, one fault is enough. A long candidate gets only the first few layouts and the
 * one that last showed the fault, since there are many such candidates, and each run of one is
 * slow. */
static kernel_fault try_all_layouts(examiner *self, const examined_case *item, int version) {
    bool is_focused = self->asked.how == EXAMINE_FOCUSED;
    unsigned turns =
        is_focused && item->length > LONGEST_IN_ALL_LAYOUTS ? ASSURED_LAYOUTS : LAYOUTS;
    double deadline = clock_seconds() + self->asked.spare_seconds;
    kernel_fault worst = is_focused ? try_layout(self, item, version, self->asked.focus.layout)
                                    : (kernel_fault){FAULT_NONE};
    for (unsigned turn = 0; turn < turns && worst.kind < (is_focused ? FAULT_WRONG : FAULT_CANARY);
         turn++) {
        arena_mark mark = self->scratch.memory.top;
        kernel_fault fault = try_layout(self, item, version, layout_by_turn(turn));
        if (fault.kind > worst.kind) {
            worst = fault;
            status_own->at.arranged.layout = (uint16_t)layout_by_turn(turn);
        } else {
            arena_rewind(&self->scratch.memory, mark);
        }
        if (turn >= ASSURED_LAYOUTS && clock_seconds() > deadline) {
            break;
        }
    }
    return worst;
}

static void examine_version(examiner *self, examined_case *item, int version) {
    const kernel_record *record = item->input;
    status_set_cases(item->number, item->number + 1);
    bool tries_all = self->asked.is_replay || self->asked.how == EXAMINE_THOROUGH;
    kernel_fault fault = tries_all ? try_all_layouts(self, item, version)
                                   : try_layout(self, item, version, record->layout);
    item->checks |= 1U << CHECK_REFERENCE;
    if (fault.kind != FAULT_NONE) {
        examiner_report(self, item,
                        (mismatch){version, fault.expected, fault.actual, fault.what,
                                   .is_crash = fault.kind > FAULT_WRONG});
    }
    context_clear(&self->scratch);
}

static void examine(examiner *self) {
    for (int version = 1; version < self->tested->solver_count; version++) {
        if (!examiner_tests(self, version) || !(self->tested->runnable & culprit_bit(version))) {
            continue;
        }
        self->ran |= culprit_bit(version);
        for (size_t i = 0; i < self->count; i++) {
            examine_version(self, &self->cases[i], version);
        }
    }
}

void kernel_set_methods(subject *tested) {
    tested->generate = generate;
    tested->read = read_record;
    tested->print = print;
    tested->measure = measure;
    tested->shrink = shrink;
    tested->fingerprint = fingerprint;
    tested->settle = settle;
    tested->examine = examine;
    tested->start_timing = kernel_start_timing;
    tested->has_one_fault_each = true;
}
