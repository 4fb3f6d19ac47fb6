#include "runtime/kernel/examine.h"

#include "base/machine.h"

enum {
    /* Two of the widest vectors, past which an offset seldom matters. */
    LONGEST_IN_ALL_LAYOUTS = 130
};

_Noreturn void kernel_give_up(const spar_test *test, kernel_fault fault, bool is_repeat) {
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

/* The reference has run already, when the record was made. */
void kernel_settle(examiner *self, examined_case *item) {
    item->trusted = 0;
    item->length = record_measure(item->input);
    examiner_remark(self, REMARK_RAN, 0);
}

/* A reference that does not repeat itself may be reading outside a buffer, which says more. */
static _Noreturn void give_up_at_guards(spar_test *test, run_order order, kernel_fault fault) {
    bool was_in_call = test->is_in_call;
    for (order.layout = ALL_AT_START; fault.kind == FAULT_WRONG && order.layout <= ALL_AT_END;
         order.layout++) {
        kernel_fault guarded = test_run(test, &order);
        if (guarded.kind > FAULT_WRONG) {
            kernel_give_up(test, guarded, true);
        }
    }
    test->is_in_call = was_in_call;
    kernel_give_up(test, fault, true);
}

static bool is_strict(void) {
    static int known = -1;
    if (known < 0) {
        known = getenv(STRICT_VARIABLE) != NULL;
    }
    return known;
}

static run_order order_for(examiner *self, const examined_case *item, int version,
                           unsigned layout) {
    return (run_order){self->tested->data,
                       version,
                       layout,
                       &self->scratch,
                       .stored = item->input,
                       .exact_length = -1,
                       .scrubs = self->asked.is_replay && layout % LAYOUT_PATTERNS == 0};
}

static bool has_anything_to_compare(const kernel_record *record) {
    bool any = record->result_count > 0;
    for (size_t i = 0; !any && i < record->count; i++) {
        any = record->arguments[i].used > 0;
    }
    return any;
}

/* A reference that leaves the upper state shows that the whole library is built for AVX. */
static kernel_fault remark_on(examiner *self, const spar_test *test, const kernel_record *record) {
    int version = test->order.version;
    bool left_upper_state = test->left_upper_state && !record->left_upper_state;
    const bool holds[REMARKS] = {
        [REMARK_RAN] = test->ending == RUN_WHOLE,
        [REMARK_IS_REFERENCE] = test->ending == RUN_AS_REFERENCE,
        [REMARK_IS_INHERITED] = test->ending == RUN_AS_VARIANT,
        [REMARK_LACKS_TYPES] = test->ending == RUN_WHOLE && test->lacks_types,
        [REMARK_LACKS_GUARDS] = test->ending == RUN_WHOLE && !test->has_guards,
        [REMARK_COMPARED] = has_anything_to_compare(record),
        [REMARK_LEFT_UPPER_STATE] = left_upper_state && !is_strict()};
    for (remark kind = 0; kind < REMARKS; kind++) {
        self->remarks.of[kind] |= (culprit_set)holds[kind] << version;
    }
    record->identities[version] = test->ending == RUN_WITHOUT_CALL ? 0 : test->identity;
    return test->fault.kind == FAULT_NONE && left_upper_state && is_strict()
               ? (kernel_fault){FAULT_WRONG,
                                "returned without vzeroupper, which slows the SSE code after it",
                                "", ""}
               : test->fault;
}

/* Before a variant is accused, the reference must pass in the very same circumstances. */
static kernel_fault try_layout(examiner *self, const examined_case *item, int version,
                               unsigned layout) {
    spar_test *test = test_of_thread();
    run_order order = order_for(self, item, version, layout);
    test_run(test, &order);
    kernel_fault fault = remark_on(self, test, item->input);
    if (fault.kind != FAULT_NONE) {
        order.version = 0;
        kernel_fault own = test_run(test, &order);
        if (own.kind != FAULT_NONE) {
            give_up_at_guards(test, order, own);
        }
    }
    return fault;
}

static bool passes_without(run_order order, spared_junk spared) {
    order.spared = spared;
    return test_run(test_of_thread(), &order).kind == FAULT_NONE;
}

/* If the variant is right without some of the junk that the ABI allows, then that is the fault. */
static const char *blame_junk(run_order order, const char *what) {
    spar_context *context = order.context;
    if (passes_without(order, (spared_junk){0}) ||
        !passes_without(order, (spared_junk){UINT64_MAX, true})) {
        return what;
    }
    if (passes_without(order, (spared_junk){0, true})) {
        return spar_string(context,
                           "relies on a vector register that carries no argument, and so may hold "
                           "anything\nit %s",
                           what)
            .text;
    }
    unsigned place = 0;
    while (place < 63 && passes_without(order, (spared_junk){~(UINT64_C(1) << place), true})) {
        place++;
    }
    return spar_string(
               context,
               "uses the upper half of the 32-bit argument in %s, which may hold anything\nit %s",
               argument_place_name(place), what)
        .text;
}

/* Whether the version has just shown code of its own for this case. */
static bool is_own(const kernel_record *record, int version) {
    bool is_new = record->identities[version] != 0;
    for (int lower = 0; record->function_count > 0 && lower < version; lower++) {
        is_new &= record->identities[lower] != record->identities[version];
    }
    return is_new;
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
        if ((worst.kind == FAULT_NONE && !is_own(item->input, version)) ||
            (turn >= ASSURED_LAYOUTS && clock_seconds() > deadline)) {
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
    item->checks |= (unsigned)is_own(record, version) << CHECK_REFERENCE;
    if (fault.kind != FAULT_NONE && self->asked.how == EXAMINE_THOROUGH) {
        fault.what =
            blame_junk(order_for(self, item, version, status_own->at.arranged.layout), fault.what);
    }
    if (fault.kind != FAULT_NONE && (!self->asked.only_illegal || fault.kind == FAULT_ILLEGAL)) {
        examiner_report(self, item,
                        (mismatch){version, fault.expected, fault.actual, fault.what,
                                   .is_crash = fault.kind > FAULT_WRONG});
    }
    context_clear(&self->scratch);
}

/* The levels above one that has crashed are not to crash again in the code that they inherit. */
static void identify(examiner *self, examined_case *item, int version) {
    const kernel_record *record = item->input;
    if (record->function_count > 0) {
        record->identities[version] =
            kernel_identify(order_for(self, item, version, record->layout));
        context_clear(&self->scratch);
    }
}

void kernel_examine(examiner *self) {
    const kernel_test *kernel = self->tested->data;
    for (int version = 1; version < self->tested->solver_count; version++) {
        bool is_retired = self->asked.retired & culprit_bit(version);
        if (!(self->tested->runnable & culprit_bit(version)) ||
            !(is_retired || examiner_tests(self, version))) {
            continue;
        }
        if (!kernel->is_dispatched &&
            kernel->versions[version].function == kernel->versions->function) {
            examiner_remark(self, REMARK_IS_REFERENCE, version);
            continue;
        }
        for (size_t i = 0; i < self->count; i++) {
            (is_retired ? identify : examine_version)(self, &self->cases[i], version);
        }
    }
}
