/* A signal that a kernel raises becomes a fault of its run, which says what happened and where. */
#include "runtime/kernel/test.h"

#include "base/elf_file.h"

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <ucontext.h>

/* QEMU 7 enters an x86 signal handler with its stack misaligned. */
#if defined(__x86_64__)
#define ALIGNS_ITS_STACK __attribute__((force_align_arg_pointer))
#else
#define ALIGNS_ITS_STACK
#endif

static const int caught_signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE};
static struct sigaction earlier_actions[COUNT_OF(caught_signals)];

static const char *access_verb(const ucontext_t *machine) {
#if defined(__x86_64__)
    const greg_t write_bit = 2; /* of a page fault's error code */
    return machine->uc_mcontext.gregs[REG_ERR] & write_bit ? "wrote" : "read";
#else
    (void)machine;
    return "read or wrote";
#endif
}

/* "; at put_avx2+0x1c". A wrong kernel faults there in case after case, so the last is remembered.
 */
static const char *instruction_of(const ucontext_t *machine) {
    static _Thread_local uintptr_t last;
    static _Thread_local char text[200];
    uintptr_t address = 0;
#if defined(__x86_64__)
    address = (uintptr_t)machine->uc_mcontext.gregs[REG_RIP];
#elif defined(__aarch64__)
    address = machine->uc_mcontext.pc;
#endif
    if (address != last || !text[0]) {
        int used = snprintf(text, sizeof text, "; at ");
        describe_code(address, text + used, sizeof text - (size_t)used);
        last = address;
    }
    return text;
}

/* Not every processor says which address was misaligned. */
static void fail_if_misaligned(spar_test *test, const char *where) {
    const placed_buffer *suspect = NULL;
    size_t suspects = 0;
    for (size_t i = test->buffer_count; i-- > 0;) {
        if (!test->buffers[i].is_borrowed &&
            (uintptr_t)test->buffers[i].start % VECTOR_ALIGNMENT != 0) {
            suspect = &test->buffers[i];
            suspects++;
        }
    }
    if (suspect) {
        size_t offset = (uintptr_t)suspect->start % VECTOR_ALIGNMENT;
        test_fail(test, suspects == 1 ? FAULT_MISALIGNED_ONE : FAULT_MISALIGNED,
                  "needs an alignment that was not promised: it faulted with %s at offset %zu from "
                  "a %d-byte boundary%s%s",
                  buffer_name(test, suspect), offset, VECTOR_ALIGNMENT,
                  suspects == 1 ? "" : ", and other buffers unaligned too", where);
    }
}

static void fail_if_at_guard(spar_test *test, const char *address, const ucontext_t *machine) {
    for (size_t i = 0; i < test->buffer_count; i++) {
        const placed_buffer *buffer = &test->buffers[i];
        if (!buffer->is_borrowed && slot_is_guarded_at(&test->slots[i], address)) {
            bounds_fail_outside(test, FAULT_GUARD, access_verb(machine), buffer,
                                address - buffer->start, instruction_of(machine));
        }
    }
}

static void fail_for(spar_test *test, int number, const siginfo_t *details,
                     const ucontext_t *machine) {
    bool is_access = number == SIGSEGV || number == SIGBUS;
    bool may_be_misaligned =
        number == SIGSEGV ? details->si_code == SI_KERNEL : details->si_code == BUS_ADRALN;
    if (is_access && !may_be_misaligned) {
        fail_if_at_guard(test, details->si_addr, machine);
    }
    if (test->is_in_call && is_access && may_be_misaligned) {
        fail_if_misaligned(test, instruction_of(machine));
    }
    if (test->is_in_call) {
        test_fail(test, number == SIGILL ? FAULT_ILLEGAL : FAULT_SIGNAL, "raised SIG%s (%s)%s",
                  sigabbrev_np(number), sigdescr_np(number), instruction_of(machine));
    }
}

/* The signal comes from the faulting instruction itself, in a kernel, so no lock is held here. Any
 * other fault goes to whoever had the signal before, when that instruction runs again. */
ALIGNS_ITS_STACK static void on_signal(int number, siginfo_t *details, void *machine) {
    bool was_sent = details->si_code <= 0; /* so no instruction will raise it again */
    if (running_test && !was_sent) {
        fail_for(running_test, number, details, machine);
    }
    for (size_t i = 0; i < COUNT_OF(caught_signals); i++) {
        if (caught_signals[i] == number) {
            sigaction(number, &earlier_actions[i], NULL);
        }
    }
    if (was_sent) {
        raise(number);
    }
}

static void install_handler(void) {
    struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_NODEFER};
    for (size_t i = 0; i < COUNT_OF(caught_signals); i++) {
        sigaction(caught_signals[i], &action, &earlier_actions[i]);
    }
}

void signals_catch(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, install_handler);
}
