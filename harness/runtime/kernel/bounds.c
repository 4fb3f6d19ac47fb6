/* What a call may not touch: canaries, the gaps between rows, and its inputs. */
#include "runtime/kernel/test.h"

/* AddressSanitizer's, if the program has that. */
/* NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp) */
__attribute__((weak)) void __asan_poison_memory_region(const volatile void *start, size_t length);
__attribute__((weak)) void __asan_unpoison_memory_region(const volatile void *start, size_t length);
/* NOLINTEND(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp) */

static const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}

/* The buffer with its padding, and the canaries on either side. */
typedef struct padded_span {
    const char *first, *end;
    size_t before, after;
} padded_span;

static padded_span span_of(const placed_buffer *buffer, const buffer_slot *slot) {
    const char *first = buffer->start - buffer->padding_before;
    const char *end = buffer->start + buffer->extent + buffer->padding;
    return (padded_span){first, end, slot_room_before(slot, first), slot_room_after(slot, end)};
}

void bounds_fail_outside(spar_test *test, fault_kind kind, const char *verb,
                         const placed_buffer *buffer, ptrdiff_t offset, const char *where) {
    size_t end = buffer->extent + buffer->padding;
    size_t distance =
        offset < 0 ? (size_t)-offset - buffer->padding_before : (size_t)offset - end + 1;
    size_t whole = buffer->padding_before + end;
    test_fail(test, kind, "%s %zu byte%s %s of %s, at offset %td; it has %zu byte%s%s%s", verb,
              distance, plural(distance), offset < 0 ? "before the start" : "past the end",
              buffer_name(test, buffer), offset - (buffer_row(buffer, 0) - buffer->start), whole,
              plural(whole), whole > buffer->extent ? " with its padding" : "", where);
}

/* Canaries and gaps are short, and a call would cost more than the comparison. */
static inline bool is_all(const char *bytes, size_t length, uint8_t poison) {
    const uint64_t pattern = UINT64_MAX / UINT8_MAX * poison;
    uint64_t word = 0;
    if (length < sizeof word || length > CANARY_BYTES) {
        return length == 0 ||
               ((uint8_t)bytes[0] == poison && memcmp(bytes, bytes + 1, length - 1) == 0);
    }
    memcpy(&word, bytes + length - sizeof word, sizeof word);
    uint64_t differences = word ^ pattern;
    for (size_t at = 0; at + sizeof word < length; at += sizeof word) {
        memcpy(&word, bytes + at, sizeof word);
        differences |= word ^ pattern;
    }
    return differences == 0;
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
    padded_span span = span_of(buffer, slot);
    const char *canary = span.first - span.before;
    if (!is_all(canary, span.before, test->poison)) {
        bounds_fail_outside(test, FAULT_CANARY, "wrote", buffer,
                            canary + first_other(canary, test->poison) - buffer->start, "");
    }
    if (!is_all(span.end, span.after, test->poison)) {
        while ((uint8_t)span.end[span.after - 1] == test->poison) {
            span.after--;
        }
        bounds_fail_outside(test, FAULT_CANARY, "wrote", buffer,
                            span.end + span.after - 1 - buffer->start, "");
    }
}

static void check_gaps(spar_test *test, const placed_buffer *buffer) {
    size_t used = buffer->row_bytes + buffer->row_padding;
    for (size_t row = 0; used < buffer->stride_bytes && row + 1 < buffer->rows; row++) {
        const char *gap = buffer->start + row * buffer->stride_bytes + used;
        if (!is_all(gap, buffer->stride_bytes - used, test->poison)) {
            test_fail(test, FAULT_GUARD, "wrote into the gap after row %zu of %s, at offset %td%s",
                      buffer->is_upward ? buffer->rows - 1 - row : row, buffer_name(test, buffer),
                      gap + first_other(gap, test->poison) - buffer_row(buffer, 0),
                      buffer->padding > buffer->row_padding
                          ? "; SPAR_PADDED allows that only after the last row, and "
                            "SPAR_PADDED_ROWS after each"
                          : "");
        }
    }
}

static void check_unchanged(spar_test *test, const placed_buffer *buffer, const buffer_slot *slot) {
    padded_span span = span_of(buffer, slot);
    if (memcmp(span.first, slot->copy, (size_t)(span.end - span.first)) == 0) {
        return;
    }
    size_t at = 0;
    while (span.first[at] == slot->copy[at]) {
        at++;
    }
    test_fail(test, FAULT_WRONG, "changed %s at offset %td, from 0x%02x to 0x%02x",
              buffer_name(test, buffer), span.first + at - buffer_row(buffer, 0),
              (uint8_t)slot->copy[at], (uint8_t)span.first[at]);
}

/* A sanitizer also sees what no canary can: a read that stays within a page, and a write of the
 * bytes that were there. An input's gaps belong to the same plane, and do no harm if they are read.
 */
static void poison_around(const placed_buffer *buffer, const buffer_slot *slot) {
    padded_span span = span_of(buffer, slot);
    __asan_poison_memory_region(span.first - span.before, span.before);
    __asan_poison_memory_region(span.end, span.after);
    size_t used = buffer->row_bytes + buffer->row_padding;
    for (size_t row = 0;
         buffer->kind != ARGUMENT_INPUT && used < buffer->stride_bytes && row + 1 < buffer->rows;
         row++) {
        __asan_poison_memory_region(buffer->start + row * buffer->stride_bytes + used,
                                    buffer->stride_bytes - used);
    }
}

void bounds_lift_poison(spar_test *test) {
    for (size_t i = 0; __asan_unpoison_memory_region && i < test->buffer_count; i++) {
        if (!test->buffers[i].is_borrowed) {
            padded_span span = span_of(&test->buffers[i], &test->slots[i]);
            __asan_unpoison_memory_region(span.first - span.before,
                                          span.before + (size_t)(span.end - span.first) +
                                              span.after);
        }
    }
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
            memcpy(test->slots[i].copy, buffer->start - buffer->padding_before,
                   buffer->padding_before + buffer->extent + buffer->padding);
        }
        /* The body's own overruns must not be put on the kernel. */
        if (test->order.made && !buffer->is_borrowed) {
            check_canaries(test, buffer, &test->slots[i]);
        }
        if (test->order.made && test->calls == 0 && buffer->kind != ARGUMENT_OUTPUT) {
            record_as_passed(test, buffer);
        }
        if (__asan_poison_memory_region && !buffer->is_borrowed) {
            poison_around(buffer, &test->slots[i]);
        }
    }
}

void bounds_after_call(spar_test *test) {
    bounds_lift_poison(test);
    for (size_t i = 0; i < test->buffer_count; i++) {
        const placed_buffer *buffer = &test->buffers[i];
        if (buffer->is_borrowed) {
            continue;
        }
        check_canaries(test, buffer, &test->slots[i]);
        if (buffer->kind == ARGUMENT_INPUT && !buffer->is_lent) {
            check_unchanged(test, buffer, &test->slots[i]);
        } else {
            check_gaps(test, buffer);
        }
    }
}
