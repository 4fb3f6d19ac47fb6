/* A benchmark must time the marked call and nothing around it, yet the call is in the middle of the
 * body. So the body runs on a stack of its own, and waits there between bursts of calls. */
#include "runtime/kernel/timing.h"

#include "base/cpu.h"
#include "runtime/kernel/test.h"

#include <sys/mman.h>
#include <ucontext.h>

enum {
    STACK_BYTES = 1 << 23 /* as much as a thread usually has */
};

typedef struct waiting_body {
    spar_test test;
    run_order order;
    spar_context context;
    ucontext_t inside, outside;
    void *stack;
    uint64_t burst;
    struct waiting_body *earlier;
} waiting_body;

static waiting_body *newest;
static waiting_body *entering; /* makecontext cannot pass a pointer */

static uint64_t wait_for_burst(void *timer) {
    waiting_body *body = timer;
    running_test = NULL; /* a fault while timing is a plain crash */
    swapcontext(&body->inside, &body->outside);
    return body->burst;
}

static void enter_body(void) {
    waiting_body *body = entering;
    kernel_fault fault = test_run(&body->test, &body->order);
    test_refuse(&body->test, NULL, "the test did not reach its call again: %s", fault.what);
}

static void run_burst(void *data, uint64_t calls) {
    waiting_body *body = data;
    body->burst = calls;
    swapcontext(&body->outside, &body->inside);
}

static void start_body(void *data) {
    waiting_body *body = data;
    context_clear(&body->context);
    entering = body;
    getcontext(&body->inside);
    body->inside.uc_stack = (stack_t){.ss_sp = body->stack, .ss_size = STACK_BYTES};
    makecontext(&body->inside, enter_body, 0);
    run_burst(body, 0);
}

static bool has_own_code(run_order order) {
    uint64_t identity =
        order.stored->function_count > 0 && order.version > 0 ? kernel_identify(order) : 1;
    while (identity > 1 && order.version-- > 0) {
        bool can_run = !cpu_lacks(order.kernel->versions[order.version].features);
        identity = can_run && kernel_identify(order) == identity ? 0 : identity;
    }
    return identity != 0;
}

/* A level's body may choose its code through global state, which another level's then changes. So
 * it starts again whenever it is resumed. */
timed_call kernel_start_timing(const void *data, const void *input, int version) {
    const kernel_record *record = input;
    waiting_body *body = heap_zeroed(1, sizeof *body);
    body->order = (run_order){data,           version,         TIMED_LAYOUT,
                              &body->context, .stored = input, .exact_length = -1};
    body->earlier = newest;
    newest = body;
    if (record->has_other_length || !has_own_code(body->order)) {
        return (timed_call){0};
    }
    body->order.next_burst = wait_for_burst;
    body->order.timer = body;
    void *stack = mmap(NULL, STACK_BYTES, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
    body->stack = heap_checked(stack == MAP_FAILED ? NULL : stack);
    start_body(body);
    uint64_t bytes = record_bytes(input, ARGUMENT_INPUT) + record_bytes(input, ARGUMENT_INOUT);
    return (timed_call){run_burst, body, bytes ? bytes : record_bytes(input, ARGUMENT_OUTPUT),
                        body->order.kernel->is_dispatched ? start_body : NULL};
}
