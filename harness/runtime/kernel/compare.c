/* Holds a run's outputs and results to the reference's, and says how they differ. */
#include "runtime/kernel/test.h"

#include <math.h>

#define AS_BYTES "; a struct is compared byte by byte, with its padding and with no tolerance"

enum {
    NEIGHBOURS = 3, /* shown on each side of the first difference */
    BLOCK_ROWS = 8,
    BLOCK_LETTERS = 96,
    /* A pointer result is kept as its buffer's position, above its offset there. */
    OFFSET_BITS = 32,
};

/* Two rows of elements that should agree. */
typedef struct element_pair {
    element_type type;
    const void *expected, *actual;
    size_t count;
    bool is_complex;
    bool is_tolerant; /* though they are integers */
} element_pair;

/* Floats in their order, as integers, so that neighbours differ by one. */
static int64_t float_rank(element_type type, uint64_t bits) {
    uint64_t magnitude = element_mask(type) / 2;
    return bits > magnitude ? -(int64_t)(bits & magnitude) : (int64_t)bits;
}

static uint64_t ulps_between(element_type type, uint64_t first, uint64_t second) {
    int64_t a = float_rank(type, first);
    int64_t b = float_rank(type, second);
    return a > b ? (uint64_t)a - (uint64_t)b : (uint64_t)b - (uint64_t)a;
}

static double float_at(element_type type, const void *elements, size_t index) {
    return type.size == sizeof(float) ? ((const float *)elements)[index]
                                      : ((const double *)elements)[index];
}

static bool integers_agree(const float_tolerance *allowed, const element_pair *pair, size_t index) {
    uint64_t wanted = element_get(pair->type, pair->expected, index);
    uint64_t given = element_get(pair->type, pair->actual, index);
    if (wanted == given || !pair->is_tolerant) {
        return wanted == given;
    }
    long double value = element_value(pair->type, wanted);
    long double error = fabsl(value - element_value(pair->type, given));
    return error <= allowed->absolute || error <= allowed->relative * fabsl(value);
}

/* A tolerance that was set for floats must not excuse a wrong length or index beside them. */
static bool compares_floats(const spar_test *test) {
    const kernel_record *record = test->order.stored;
    bool any = false;
    for (size_t i = 0; i < record->count; i++) {
        any |= record->arguments[i].expected && record->arguments[i].type.kind == ELEMENT_FLOAT;
    }
    for (size_t i = 0; i < record->result_count; i++) {
        any |= record->results[i].type.kind == ELEMENT_FLOAT;
    }
    return any;
}

static bool tolerates_integers(const spar_test *test, bool is_result) {
    const kernel_record *record = test->order.stored;
    bool has_tolerance = test->tolerance.absolute > 0 || test->tolerance.relative > 0;
    for (size_t i = 0; has_tolerance && is_result && i < record->count; i++) {
        has_tolerance = record->arguments[i].kind <= ARGUMENT_INPUT;
    }
    return has_tolerance && !compares_floats(test);
}

static bool agree_at(const float_tolerance *allowed, const element_pair *pair, size_t index) {
    element_type type = pair->type;
    if (type.kind != ELEMENT_FLOAT) {
        return integers_agree(allowed, pair, index);
    }
    double wanted = float_at(type, pair->expected, index);
    double given = float_at(type, pair->actual, index);
    if (wanted == given || !isfinite(wanted) || !isfinite(given)) {
        return wanted == given || (isnan(wanted) && isnan(given));
    }
    double error = fabs(wanted - given);
    double size =
        pair->is_complex ? hypot(wanted, float_at(type, pair->expected, index ^ 1)) : fabs(wanted);
    return error <= allowed->absolute || error <= allowed->relative * size ||
           ulps_between(type, element_get(type, pair->expected, index),
                        element_get(type, pair->actual, index)) <= allowed->ulps;
}

/* How many differ; `*first` is where. */
static size_t count_differences(const spar_test *test, const element_pair *pair, size_t *first) {
    size_t differing = 0;
    if (memcmp(pair->expected, pair->actual, pair->count * pair->type.size) == 0) {
        return 0;
    }
    for (size_t i = pair->count; i-- > 0;) {
        if (!agree_at(&test->tolerance, pair, i)) {
            *first = i;
            differing++;
        }
    }
    return differing;
}

/* "... 4 5 [6] 7 ..." */
static const char *show_around(const spar_test *test, const element_pair *pair,
                               const void *elements, size_t index) {
    size_t from = index > NEIGHBOURS ? index - NEIGHBOURS : 0;
    size_t to = index + NEIGHBOURS < pair->count ? index + NEIGHBOURS + 1 : pair->count;
    spar_text shown = {0};
    text_add(&shown, from > 0 ? "..." : "");
    for (size_t i = from; i < to; i++) {
        bool is_marked = i == index && pair->count > 1;
        spar_printf(&shown, "%s%s", shown.length ? " " : "", is_marked ? "[" : "");
        element_print(pair->type, element_get(pair->type, elements, i), &shown);
        text_add(&shown, is_marked ? "]" : "");
    }
    const char *kept = spar_string(test->order.context, "%s%s", text_string(&shown),
                                   to < pair->count ? " ..." : "")
                           .text;
    text_free(&shown);
    return kept;
}

/* The part of `count` that is shown: `most` of them, of which `place` is the third if it can be. */
static size_t window_start(size_t place, size_t count, size_t most) {
    size_t start = place > 2 ? place - 2 : 0;
    return count <= most ? 0 : start < count - most ? start : count - most;
}

/* The rows and columns around the first difference, with each that differs in brackets. */
static const char *show_block(const spar_test *test, const element_pair *pair, const void *elements,
                              size_t width, size_t index) {
    const int digits[] = {[1] = 4, [2] = 6, [4] = 11, [8] = 20};
    int cell =
        pair->type.kind == ELEMENT_FLOAT && pair->type.size == 4 ? 14 : digits[pair->type.size];
    size_t columns = BLOCK_LETTERS / (size_t)(cell + 2);
    size_t rows = (pair->count + width - 1) / width;
    size_t left = window_start(index % width, width, columns);
    size_t top = window_start(index / width, rows, BLOCK_ROWS);
    spar_text shown = {0};
    spar_text value = {0};
    spar_printf(&shown, "from column %zu:", left);
    for (size_t row = top; row < rows && row < top + BLOCK_ROWS; row++) {
        spar_printf(&shown, "\nrow %-4zu", row);
        for (size_t at = row * width + left;
             at < pair->count &&
             at < row * width + (width < left + columns ? width : left + columns);
             at++) {
            bool differs = !agree_at(&test->tolerance, pair, at);
            text_truncate(&value, 0);
            text_add(&value, differs ? "[" : "");
            element_print(pair->type, element_get(pair->type, elements, at), &value);
            spar_printf(&shown, "%*s%s", cell + 1, value.data, differs ? "]" : " ");
        }
    }
    const char *kept = spar_string(test->order.context, "%s", text_string(&shown)).text;
    text_free(&value);
    text_free(&shown);
    return kept;
}

/* Fills in the fault's answers, and gives a remark on how the element is wrong. */
static const char *show_difference(spar_test *test, const element_pair *pair, size_t index) {
    test->fault.expected = show_around(test, pair, pair->expected, index);
    test->fault.actual = show_around(test, pair, pair->actual, index);
    if (pair->type.kind != ELEMENT_FLOAT || !isfinite(float_at(pair->type, pair->expected, index) -
                                                      float_at(pair->type, pair->actual, index))) {
        return "";
    }
    uint64_t ulps = ulps_between(pair->type, element_get(pair->type, pair->expected, index),
                                 element_get(pair->type, pair->actual, index));
    return spar_string(test->order.context, ", by %llu in the last place", (unsigned long long)ulps)
        .text;
}

static bool holds_poison(const spar_test *test, const placed_buffer *buffer,
                         const element_pair *pair, size_t index) {
    uint64_t poison = UINT64_MAX / UINT8_MAX * test->poison & element_mask(pair->type);
    return buffer->kind == ARGUMENT_OUTPUT && !buffer->is_borrowed &&
           element_get(pair->type, pair->actual, index) == poison;
}

static void compare_output(spar_test *test, const placed_buffer *buffer) {
    const argument *item = &test->order.stored->arguments[buffer->position];
    element_pair pair = {buffer->type,
                         item->expected,
                         buffer_elements(test, buffer, true),
                         buffer->used < item->used ? buffer->used : item->used,
                         buffer->is_complex,
                         buffer->element_size == buffer->type.size &&
                             tolerates_integers(test, false)};
    size_t first = 0;
    size_t differing = count_differences(test, &pair, &first);
    if (differing == 0 && buffer->used != item->used) {
        test_fail(test, FAULT_WRONG, "used %zu elements of %s, and the reference %zu", buffer->used,
                  buffer_name(test, buffer), item->used);
    }
    if (differing == 0) {
        return;
    }
    size_t width = buffer->row_bytes / buffer->type.size;
    const char *where = buffer->rows > 1
                            ? spar_string(test->order.context, " (row %zu, column %zu)",
                                          first / width, first % width)
                                  .text
                            : "";
    const char *remark = show_difference(test, &pair, first);
    if (buffer->rows > 1) {
        test->fault.expected = show_block(test, &pair, pair.expected, width, first);
        test->fault.actual = show_block(test, &pair, pair.actual, width, first);
    }
    bool is_unwritten = holds_poison(test, buffer, &pair, first);
    test_fail(test, FAULT_WRONG, "%s %s%s at index %zu%s%s; %zu of %zu elements differ%s%s",
              is_unwritten ? "left" : "got", buffer_name(test, buffer),
              is_unwritten ? " unwritten" : " wrong", first, where, is_unwritten ? "" : remark,
              differing, pair.count,
              buffer->is_borrowed ? ", with the output in place of its input" : "",
              buffer->element_size > buffer->type.size && !buffer->is_complex ? AS_BYTES : "");
}

void outputs_conclude(spar_test *test) {
    for (size_t i = 0; i < test->buffer_count; i++) {
        const placed_buffer *buffer = &test->buffers[i];
        if (buffer->kind != ARGUMENT_INPUT && test->order.made) {
            argument *item = &test->order.made->arguments[buffer->position];
            item->expected = buffer_elements(test, buffer, false);
            item->used = buffer->used;
        } else if (buffer->kind != ARGUMENT_INPUT) {
            compare_output(test, buffer);
        }
    }
}

/* Buffers lie elsewhere in each run. A pointer to anything else says only whether it is NULL. */
static uint64_t locate_pointer(const spar_test *test, const void *value) {
    uintptr_t address = 0;
    memcpy(&address, value, sizeof address);
    for (size_t i = 0; i < test->buffer_count; i++) {
        const placed_buffer *buffer = &test->buffers[i];
        if (!buffer->is_borrowed &&
            slot_is_guarded_at(&test->slots[i],
                               (const void *)address)) { /* NOLINT(performance-no-int-to-ptr) */
            return (uint64_t)(i + 2) << OFFSET_BITS |
                   (uint32_t)(address - (uintptr_t)buffer->start);
        }
    }
    return (uint64_t)(address != 0) << OFFSET_BITS;
}

static const char *show_pointer(const spar_test *test, uint64_t located) {
    uint64_t position = located >> OFFSET_BITS;
    if (position < 2) {
        return position ? "a pointer outside the buffers" : "NULL";
    }
    return spar_string(test->order.context, "offset %d of %s", (int32_t)located,
                       buffer_name(test, &test->buffers[position - 2]))
        .text;
}

static void compare_result(spar_test *test, call_result given) {
    const kernel_record *stored = test->order.stored;
    size_t position = test->next_result++;
    if (position >= stored->result_count || stored->results[position].count != given.count ||
        stored->results[position].type.size != given.type.size) {
        outputs_conclude(test);
        test_refuse(test, NULL, "the test must make the same calls in every run of a case");
    }
    element_pair pair = {
        given.type,       stored->results[position].values,
        given.values,     given.count,
        given.is_complex, given.count == 1 && !given.is_pointer && tolerates_integers(test, true)};
    size_t first = 0;
    if (count_differences(test, &pair, &first) == 0) {
        return;
    }
    const char *remark = show_difference(test, &pair, first);
    if (given.count > 1 && given.type.size == 1) {
        remark = spar_string(test->order.context, ", at byte %zu" AS_BYTES, first).text;
    }
    if (given.is_pointer) {
        test->fault.expected = show_pointer(test, element_get(pair.type, pair.expected, 0));
        test->fault.actual = show_pointer(test, element_get(pair.type, pair.actual, 0));
    }
    test_fail(test, FAULT_WRONG, "returned a wrong result%s", remark);
}

/* A long double's padding is noise. So it is compared as a double and, unless there is a tolerance,
 * as what that leaves over. Returns the size of the parts that count. */
static size_t split_long_double(const spar_test *test, long double value, double parts[2]) {
    const float_tolerance *allowed = &test->tolerance;
    parts[0] = (double)value;
    parts[1] = isfinite(parts[0]) ? (double)(value - parts[0]) : 0;
    bool is_exact = allowed->ulps == 0 && allowed->absolute <= 0 && allowed->relative <= 0;
    return (is_exact ? 2 : 1) * sizeof *parts;
}

void spar_call_result(spar_test *test, const void *value, size_t size, spar_class value_class) {
    uint64_t located = value_class == SPAR_CLASS_POINTER ? locate_pointer(test, value) : 0;
    double parts[2];
    if (test->order.made && located >> OFFSET_BITS == 1) {
        test_refuse(test, NULL,
                    "SPAR_RESULT cannot compare a pointer that leads outside the buffers; "
                    "compare what it points to, or whether it is NULL");
    }
    if (value_class == SPAR_CLASS_POINTER) {
        value = &located;
    } else if (value_class == SPAR_CLASS_FLOAT && size > sizeof(double)) {
        size = split_long_double(test, *(const long double *)value, parts);
        value = parts;
    }
    element_type type = element_type_of(value_class, value == parts ? sizeof *parts : size);
    call_result given = {type, size / type.size, value, value_class == SPAR_CLASS_COMPLEX,
                         value_class == SPAR_CLASS_POINTER};
    if (!test->order.made) {
        compare_result(test, given);
        return;
    }
    given.values = memcpy(spar_alloc(test->order.context, size), value, size);
    *record_add_result(test->order.made, test->order.context) = given;
}
