/* A body's buffers: their options, and how they are laid into memory. */
#include "runtime/kernel/test.h"

#include "base/units.h"

#include <math.h>

enum {
    LARGEST_ALIGNMENT = 4096,
    PIECE = 16, /* bytes that one instruction moves */
};

/* An order, with its options worked out. */
typedef struct buffer_plan {
    placed_buffer *buffer; /* the next of the test's own */
    domain values;
    size_t element_size; /* of the body's type, which for a struct is many of the domain's */
    const void *lender;
} buffer_plan;

const char *buffer_name(const spar_test *test, const placed_buffer *buffer) {
    const char *kind =
        buffer->kind == ARGUMENT_INOUT ? "in-out buffer" : argument_kind_name(buffer->kind);
    return spar_string(test->order.context, "%s %d (%s)", kind, buffer->number,
                       basename(buffer->place))
        .text;
}

/* A block has many short rows, for which a call would cost more than the copy. */
static inline void copy_row(char *to, const char *from, size_t bytes) {
    if (bytes < PIECE || bytes > 2 * (size_t)PIECE) {
        memcpy(to, from, bytes);
        return;
    }
    memcpy(to, from, PIECE);
    memcpy(to + bytes - PIECE, from + bytes - PIECE, PIECE);
}

const void *buffer_elements(const spar_test *test, const placed_buffer *buffer, bool may_alias) {
    if (may_alias && buffer->extent == buffer->rows * buffer->row_bytes && !buffer->is_upward) {
        return buffer->start;
    }
    char *copy = spar_alloc(test->order.context, buffer->rows * buffer->row_bytes);
    const placed_buffer shape = *buffer; /* which no write can change */
    for (size_t row = 0; row < shape.rows; row++) {
        copy_row(copy + row * shape.row_bytes, buffer_row(&shape, row), shape.row_bytes);
    }
    return copy;
}

element_type element_type_of(spar_class value_class, size_t size) {
    if (value_class == SPAR_CLASS_COMPLEX) {
        return (element_type){ELEMENT_FLOAT, (unsigned)size / 2};
    }
    bool is_number = value_class != SPAR_CLASS_BYTES && size <= sizeof(uint64_t);
    return (element_type){!is_number                         ? ELEMENT_UNSIGNED
                          : value_class == SPAR_CLASS_SIGNED ? ELEMENT_SIGNED
                          : value_class == SPAR_CLASS_FLOAT  ? ELEMENT_FLOAT
                                                             : ELEMENT_UNSIGNED,
                          is_number ? (unsigned)size : 1};
}

static size_t as_size(const spar_test *test, const buffer_plan *plan, long double value,
                      const char *option) {
    if (!(value >= 0 && value <= LARGEST_BUFFER)) {
        test_refuse(test, plan->buffer->place,
                    "%s takes a number from 0 to %d, and was given %.0Lf", option, LARGEST_BUFFER,
                    value);
    }
    return (size_t)value;
}

static void set_range(const spar_test *test, buffer_plan *plan, long double low, long double high) {
    element_type type = plan->values.type;
    domain whole = domain_of(type);
    bool fits =
        type.kind == ELEMENT_FLOAT
            ? isfinite(element_value(type, element_from(type, low))) &&
                  isfinite(element_value(type, element_from(type, high)))
            : low >= element_value(type, whole.low) && high <= element_value(type, whole.high);
    if (!(low <= high) || !fits) {
        test_refuse(test, plan->buffer->place,
                    "SPAR_RANGE needs bounds that the type can hold, the lower one first");
    }
    plan->values.is_narrowed = true;
    plan->values.low = element_from(type, low);
    plan->values.high = element_from(type, high);
}

static void set_alphabet(const spar_test *test, buffer_plan *plan, const char *letters) {
    if (!letters || !letters[0] || plan->values.type.kind == ELEMENT_FLOAT) {
        test_refuse(test, plan->buffer->place,
                    "SPAR_ALPHABET needs some characters, and a buffer of integers");
    }
    plan->values = (domain){plan->values.type, true, (uint8_t)letters[0],
                            (uint8_t)letters[strlen(letters) - 1], letters};
}

static void apply_option(const spar_test *test, buffer_plan *plan, const spar_option *option) {
    placed_buffer *buffer = plan->buffer;
    switch (option->kind) {
    case SPAR_OPTION_ALIGNED: {
        size_t promised = as_size(test, plan, option->first, "SPAR_ALIGNED");
        if (promised == 0 || (promised & (promised - 1)) != 0 || promised > LARGEST_ALIGNMENT) {
            test_refuse(test, buffer->place, "SPAR_ALIGNED takes a power of two up to %d",
                        LARGEST_ALIGNMENT);
        }
        buffer->alignment = promised > buffer->alignment ? promised : buffer->alignment;
        break;
    }
    case SPAR_OPTION_PADDED:
        buffer->padding = as_size(test, plan, option->first, "SPAR_PADDED") * plan->element_size;
        break;
    case SPAR_OPTION_PADDED_BEFORE:
        buffer->padding_before =
            as_size(test, plan, option->first, "SPAR_PADDED_BEFORE") * plan->element_size;
        break;
    case SPAR_OPTION_PADDED_ROWS:
        buffer->row_padding =
            as_size(test, plan, option->first, "SPAR_PADDED_ROWS") * plan->element_size;
        break;
    case SPAR_OPTION_ROWS:
        buffer->is_upward = option->second < 0 && option->first > 1;
        buffer->rows = as_size(test, plan, option->first, "SPAR_ROWS");
        buffer->stride_bytes =
            as_size(test, plan, fabsl(option->second), "SPAR_ROWS") * plan->element_size;
        break;
    case SPAR_OPTION_RANGE:
        set_range(test, plan, option->first, option->second);
        break;
    case SPAR_OPTION_ALPHABET:
        set_alphabet(test, plan, option->pointer);
        break;
    case SPAR_OPTION_SPECIAL_FLOATS:
        plan->values.has_special_floats = plan->values.type.kind == ELEMENT_FLOAT;
        break;
    case SPAR_OPTION_IN_PLACE:
        plan->lender = option->pointer;
        break;
    default:
        break;
    }
}

static void check_size(const spar_test *test, const spar_buffer_order *order,
                       placed_buffer *buffer) {
    if (buffer->stride_bytes < buffer->row_bytes) {
        test_refuse(test, order->place, "the stride of SPAR_ROWS is less than a row's %zu elements",
                    order->count);
    }
    buffer->extent =
        buffer->rows > 0 ? (buffer->rows - 1) * buffer->stride_bytes + buffer->row_bytes : 0;
    buffer->padding = buffer->padding > buffer->row_padding ? buffer->padding : buffer->row_padding;
    if (order->count > LARGEST_BUFFER ||
        buffer->padding_before + buffer->extent + buffer->padding > LARGEST_BUFFER) {
        test_refuse(test, order->place, "this buffer of %zu elements is too large: one may have %s",
                    order->count * buffer->rows, format_size(LARGEST_BUFFER).text);
    }
}

static void make_plan(spar_test *test, const spar_buffer_order *order, buffer_plan *plan) {
    element_type type = element_type_of(order->element_class, order->element_size);
    size_t bytes = order->count * order->element_size;
    if (test->buffer_count == MOST_BUFFERS) {
        test_refuse(test, order->place, "a test may have at most %d buffers", MOST_BUFFERS);
    }
    *plan = (buffer_plan){&test->buffers[test->buffer_count], domain_of(type), order->element_size};
    *plan->buffer = (placed_buffer){.kind = (argument_kind)(ARGUMENT_INPUT + order->role),
                                    .number = 1,
                                    .place = order->place,
                                    .type = type,
                                    .row_bytes = bytes,
                                    .rows = 1,
                                    .stride_bytes = bytes,
                                    .is_complex = order->element_class == SPAR_CLASS_COMPLEX,
                                    .alignment = order->element_alignment};
    if (order->element_class == SPAR_CLASS_BOOL) {
        set_range(test, plan, 0, 1);
    }
    for (size_t i = 1; i < order->option_count; i++) {
        apply_option(test, plan, &order->options[i]);
    }
    check_size(test, order, plan->buffer);
    for (size_t i = 0; i < test->buffer_count; i++) {
        plan->buffer->number += test->buffers[i].kind == plan->buffer->kind;
    }
}

static placed_buffer *find_buffer(spar_test *test, const void *start, bool is_output) {
    for (size_t i = test->buffer_count; i-- > 0;) {
        if (buffer_row(&test->buffers[i], 0) == start &&
            (test->buffers[i].kind != ARGUMENT_INPUT) == is_output) {
            return &test->buffers[i];
        }
    }
    return NULL;
}

/* Rows share memory only if they coincide. */
static void borrow_sometimes(spar_test *test, placed_buffer *buffer, const void *start) {
    placed_buffer *lender = find_buffer(test, start, false);
    if (!lender || buffer->kind != ARGUMENT_OUTPUT) {
        test_refuse(test, buffer->place,
                    "SPAR_IN_PLACE is for spar_out, and takes what spar_in gave");
    }
    bool fits =
        buffer->extent + buffer->padding <= lender->extent + lender->padding &&
        buffer->alignment <= lender->alignment && !lender->is_lent &&
        buffer->padding_before <= lender->padding_before &&
        buffer->is_upward == lender->is_upward &&
        (!buffer->is_upward || buffer->rows == lender->rows) &&
        (buffer->rows <= 1 || (buffer->stride_bytes == lender->stride_bytes &&
                               buffer->row_bytes + buffer->row_padding <= lender->stride_bytes));
    if (spar_sometimes(test) && fits) {
        buffer->start = lender->start;
        buffer->is_borrowed = lender->is_lent = true;
        lender->row_padding =
            buffer->row_padding > lender->row_padding ? buffer->row_padding : lender->row_padding;
    }
}

/* The canaries, the gaps, the padding and an output's elements all start as poison. */
static void lay_down(spar_test *test, placed_buffer *buffer, const char *values) {
    buffer_slot *slot = &test->slots[test->buffer_count];
    size_t bytes = buffer->extent + buffer->padding;
    char *start = layout_place(slot, test->order.layout, test->buffer_count, buffer->padding_before,
                               bytes, buffer->alignment);
    size_t before = buffer->padding_before + slot_room_before(slot, start - buffer->padding_before);
    size_t after = slot_room_after(slot, start + bytes);
    buffer->start = start;
    if (values && buffer->rows == 1) {
        memset(start - before, test->poison, before);
        memset(start + buffer->extent, test->poison, buffer->padding + after);
    } else {
        memset(start - before, test->poison, before + bytes + after);
    }
    const placed_buffer shape = *buffer;
    for (size_t row = 0; values && row < shape.rows; row++) {
        copy_row(buffer_row(&shape, row), values + row * shape.row_bytes, shape.row_bytes);
    }
}

void *spar_buffer(spar_test *test, const spar_buffer_order *order) {
    test_require_outside_call(test);
    buffer_plan plan;
    make_plan(test, order, &plan);
    placed_buffer *buffer = plan.buffer;
    if (plan.lender) {
        borrow_sometimes(test, buffer, plan.lender);
    }
    buffer->element_size = order->element_size;
    buffer->used = buffer->rows * buffer->row_bytes / buffer->type.size;
    const argument *item = test_next_buffer(test, buffer->kind, &plan.values, buffer->used);
    buffer->position =
        (size_t)(item - (test->order.made ? test->order.made : test->order.stored)->arguments);
    if (!buffer->is_borrowed) {
        lay_down(test, buffer, item->values);
    }
    test->buffer_count++;
    return buffer_row(buffer, 0);
}

void spar_used(spar_test *test, const void *output, size_t count) {
    placed_buffer *buffer = find_buffer(test, output, true);
    if (!buffer) {
        test_refuse(test, NULL, "spar_used takes what spar_out or spar_inout gave");
    }
    size_t capacity = buffer->rows * buffer->row_bytes / buffer->element_size;
    if (count > capacity && test->order.made) {
        test_refuse(test, buffer->place,
                    "spar_used was given %zu, but this buffer has %zu elements", count, capacity);
    }
    buffer->used = (count < capacity ? count : capacity) * buffer->element_size / buffer->type.size;
}
