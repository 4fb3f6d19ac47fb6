/* A run from its start to its end, and the marked calls within it. */
#include "runtime/kernel/test.h"

#include "runtime/kernel/registers.h"
#include "runtime/status.h"
#include "runtime/subject/arrangements.h"

#include <stdarg.h>
#include <stdio.h>

enum {
    REFERENCE_POISON = 0x5A /* none of a variant's, so that what both leave unwritten differs */
};

_Thread_local spar_test *running_test;

spar_test *test_of_thread(void) {
    static _Thread_local spar_test own;
    return &own;
}

/* The body has passed with the reference, so whatever goes wrong in a variant's run is its doing.
 */
static void mark(const spar_test *test) {
    int version = test->order.version;
    if (version > 0 || test->is_in_call) {
        status_enter_solver(version, version == 0);
    } else {
        status_enter(CALLBACK_TEST);
    }
}

void test_fail(spar_test *test, fault_kind kind, const char *format, ...) {
    char what[LONGEST_COMPLAINT];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(what, sizeof what, format, arguments);
    va_end(arguments);
    test->fault.kind = kind;
    test->fault.what = spar_string(test->order.context, "%s", what).text;
    siglongjmp(test->escape, 1);
}

void test_refuse(const spar_test *test, const char *place, const char *format, ...) {
    char what[LONGEST_COMPLAINT];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(what, sizeof what, format, arguments);
    va_end(arguments);
    status_enter(CALLBACK_TEST);
    status_give_up(
        spar_string(test->order.context, "%s: %s", place ? place : test->order.kernel->place, what)
            .text);
}

void test_require_outside_call(const spar_test *test) {
    if (test->is_in_call) {
        test_refuse(
            test, NULL,
            "arguments and buffers must be asked for before the marked call, not inside it");
    }
}

static bool has_output(const spar_test *test) {
    bool any = false;
    for (size_t i = 0; i < test->buffer_count; i++) {
        any |= test->buffers[i].kind != ARGUMENT_INPUT;
    }
    return any;
}

static void run_body(spar_test *test) {
    const run_order *order = &test->order;
    spar_function version = order->kernel->versions[order->version].function;
    mark(test);
    order->kernel->enter(test,
                         order->next_burst ? version : registers_guard(version, test->poison));
    if (test->calls == 0) {
        test_refuse(test, NULL, "the test marks no call with SPAR_CALL or SPAR_RESULT");
    }
    if (!registers_guard_was_called()) {
        test_refuse(test, NULL, "the test never calls %s, which is the version under test",
                    order->kernel->name);
    }
    if (order->made && order->made->result_count == 0 && !has_output(test)) {
        test_refuse(test, NULL,
                    "the test compares nothing: it has no output buffer, and no call is marked "
                    "with SPAR_RESULT");
    }
    outputs_conclude(test);
}

kernel_fault test_run(spar_test *test, const run_order *order) {
    bounds_catch_signals();
    test->order = *order;
    test->poison = order->made ? REFERENCE_POISON : layout_poison(order->layout);
    test->next_argument = test->next_result = test->calls = test->buffer_count = 0;
    test->altered_line = 0;
    test->tolerance = (float_tolerance){0};
    test->is_in_call = false;
    test->fault = (kernel_fault){FAULT_NONE, "", "", ""};
    running_test = test;
    if (sigsetjmp(test->escape, 0) == 0) {
        run_body(test);
    } else if (test->is_in_call) {
        float_control_set(test->float_control);
    }
    running_test = NULL;
    return test->fault;
}

static void begin_call(spar_test *test) {
    bounds_before_call(test);
    test->float_control = float_control();
    test->is_in_call = true;
    mark(test);
    if (test->order.scrubs) {
        scrub_memory(test->poison);
    }
}

static void end_call(spar_test *test) {
    uint64_t control = float_control();
    const char *clobbered = registers_clobbered();
    if (control != test->float_control) {
        test_fail(test, FAULT_WRONG,
                  "changed the floating-point control, such as rounding or flushing to zero, from "
                  "%#llx to %#llx",
                  (unsigned long long)test->float_control, (unsigned long long)control);
    }
    if (clobbered) {
        test_fail(test, FAULT_WRONG, "did not restore the callee-saved register %s", clobbered);
    }
    bounds_after_call(test);
    test->is_in_call = false;
    test->calls++;
    mark(test);
}

uint64_t spar_call_next(spar_test *test) {
    if (test->order.next_burst) {
        return test->order.next_burst(test->order.timer);
    }
    if (test->order.bounds) {
        siglongjmp(test->escape, 1); /* the test has no length */
    }
    if (test->is_in_call) {
        end_call(test);
        return 0;
    }
    begin_call(test);
    return 1;
}

void spar_ulps(spar_test *test, uint64_t units_in_the_last_place) {
    test->tolerance.ulps = units_in_the_last_place;
}

void spar_tolerance(spar_test *test, double absolute, double relative) {
    test->tolerance.absolute = absolute;
    test->tolerance.relative = relative;
}
