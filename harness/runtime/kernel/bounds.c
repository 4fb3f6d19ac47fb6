/* What a call may not touch: guards, canaries, the gaps between rows, and its inputs. */
#include "runtime/kernel/test.h"

#include <pthread.h>
#include <signal.h>
#include <ucontext.h>

static const int caught_signals[] = {SIGSEGV, SIGBUS};
static struct sigaction earlier_actions[2];

static const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}

/* `offset` is in bytes from the buffer's start, and lies outside it. */
static _Noreturn void fail_outside(spar_test *test, fault_kind kind, const char *verb,
                                   const placed_buffer *buffer, ptrdiff_t offset) {
    size_t end = buffer->extent + buffer->padding;
    size_t distance = offset < 0 ? (size_t)-offset : (size_t)offset - end + 1;
    test_fail(test, kind, "%s %zu byte%s %s of %s, at offset %td; it has %zu byte%s%s", verb,
              distance, plural(distance), offset < 0 ? "before the start" : "past the end",
              buffer_name(test, buffer), offset, end, plural(end),
              buffer->padding ? " with its padding" : "");
}

/* ---- Guards ---- */

static const char *access_verb(const ucontext_t *machine) {
#if defined(__x86_64__)
    const greg_t write_bit = 2; /* of a page fault's error code */
    return machine->uc_mcontext.gregs[REG_ERR] & write_bit ? "wrote" : "read";
#else
    (void)machine;
    return "read or wrote";
#endif
}

/* Not every processor says which address was misaligned. */
static void fail_if_misaligned(spar_test *test) {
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
                  "a %d-byte boundary%s",
                  buffer_name(test, suspect), offset, VECTOR_ALIGNMENT,
                  suspects == 1 ? "" : ", and other buffers unaligned too");
    }
}

/* The signal comes from the faulting instruction itself, in a kernel, so no lock is held here. Any
 * other fault goes to whoever had the signal before, when that instruction runs again. */
static void on_signal(int number, siginfo_t *details, void *machine) {
    spar_test *test = running_test;
    bool is_misaligned =
        number == SIGSEGV ? details->si_code == SI_KERNEL : details->si_code == BUS_ADRALN;
    if (test && test->is_in_call && is_misaligned) {
        fail_if_misaligned(test);
    }
    for (size_t i = 0; test && !is_misaligned && i < test->buffer_count; i++) {
        const placed_buffer *buffer = &test->buffers[i];
        if (!buffer->is_borrowed && slot_is_guarded_at(&test->slots[i], details->si_addr)) {
            fail_outside(test, FAULT_GUARD, access_verb(machine), buffer,
                         (char *)details->si_addr - buffer->start);
        }
    }
    sigaction(number, &earlier_actions[number == SIGBUS], NULL);
    if (details->si_code <= 0) { /* it was sent, so no instruction will raise it again */
        raise(number);
    }
}

static void install_handler(void) {
    struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_NODEFER};
    for (size_t i = 0; i < 2; i++) {
        sigaction(caught_signals[i], &action, &earlier_actions[i]);
    }
}

void bounds_catch_signals(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, install_handler);
}

/* ---- Canaries, gaps and inputs ---- */

static bool is_all(const char *bytes, size_t length, uint8_t poison) {
    return length == 0 ||
           ((uint8_t)bytes[0] == poison && memcmp(bytes, bytes + 1, length - 1) == 0);
}

static ptrdiff_t first_other(const char *bytes, uint8_t poison) {
    ptrdiff_t at = 0;
    while ((uint8_t)bytes[at] == poison) {
        at++;
    }
    return at;
}

/* The byte that is furthest out says how far the write went. */
static void check_canaries(spar_test *test, const placed_buffer *buffer, const buffer_slot *slot) {
    const char *end = buffer->start + buffer->extent + buffer->padding;
    size_t before = slot_room_before(slot, buffer->start);
    size_t after = slot_room_after(slot, end);
    if (!is_all(buffer->start - before, before, test->poison)) {
        fail_outside(test, FAULT_CANARY, "wrote", buffer,
                     first_other(buffer->start - before, test->poison) - (ptrdiff_t)before);
    }
    if (!is_all(end, after, test->poison)) {
        while ((uint8_t)end[after - 1] == test->poison) {
            after--;
        }
        fail_outside(test, FAULT_CANARY, "wrote", buffer, end + after - 1 - buffer->start);
    }
}

static void check_gaps(spar_test *test, const placed_buffer *buffer) {
    for (size_t row = 0; row + 1 < buffer->rows; row++) {
        const char *gap = buffer->start + row * buffer->stride_bytes + buffer->row_bytes;
        if (!is_all(gap, buffer->stride_bytes - buffer->row_bytes, test->poison)) {
            test_fail(test, FAULT_GUARD, "wrote into the gap after row %zu of %s, at offset %td",
                      row, buffer_name(test, buffer),
                      gap + first_other(gap, test->poison) - buffer->start);
        }
    }
}

static void check_unchanged(spar_test *test, const placed_buffer *buffer, const char *before) {
    if (memcmp(buffer->start, before, buffer->extent + buffer->padding) == 0) {
        return;
    }
    size_t offset = 0;
    while (buffer->start[offset] == before[offset]) {
        offset++;
    }
    test_fail(test, FAULT_WRONG, "changed %s at offset %zu, from 0x%02x to 0x%02x",
              buffer_name(test, buffer), offset, (uint8_t)before[offset],
              (uint8_t)buffer->start[offset]);
}

/* A saved input also shows what the body made of a buffer, where that differs. */
static void record_as_passed(spar_test *test, const placed_buffer *buffer) {
    argument *item = &test->order.made->arguments[buffer->position];
    if (memcmp(buffer_elements(test, buffer, true), item->values, item->count * item->type.size) !=
        0) {
        item->passed = buffer_elements(test, buffer, false);
    }
}

void bounds_before_call(spar_test *test) {
    for (size_t i = 0; i < test->buffer_count; i++) {
        const placed_buffer *buffer = &test->buffers[i];
        if (buffer->kind == ARGUMENT_INPUT) {
            memcpy(test->slots[i].copy, buffer->start, buffer->extent + buffer->padding);
        }
        /* The body's own overruns must not be put on the kernel. */
        if (test->order.made && !buffer->is_borrowed) {
            check_canaries(test, buffer, &test->slots[i]);
        }
        if (test->order.made && test->calls == 0 && buffer->kind != ARGUMENT_OUTPUT) {
            record_as_passed(test, buffer);
        }
    }
}

void bounds_after_call(spar_test *test) {
    for (size_t i = 0; i < test->buffer_count; i++) {
        const placed_buffer *buffer = &test->buffers[i];
        if (buffer->is_borrowed) {
            continue;
        }
        check_canaries(test, buffer, &test->slots[i]);
        if (buffer->kind == ARGUMENT_INPUT && !buffer->is_lent) {
            check_unchanged(test, buffer, test->slots[i].copy);
        } else {
            check_gaps(test, buffer);
        }
    }
}
