/* Where the values of a body's buffer come from. */
#include "runtime/kernel/test.h"

/* The first input has the case's own kind of contents. The others often differ from it. */
static contents_kind choose_contents(const spar_test *test) {
    const run_order *order = &test->order;
    draw_source *draws = &order->context->draws;
    bool is_first = true;
    for (size_t i = 0; i < test->buffer_count; i++) {
        is_first &= test->buffers[i].kind == ARGUMENT_OUTPUT;
    }
    if (is_first || order->exact_length >= 0 || draws_next(draws, 1) == 0) {
        return order->contents;
    }
    return (contents_kind)draws_next(draws, CONTENTS_KINDS - 1);
}

/* Copies as much as fits, from the front or the back, and fills the rest with the plainest. */
static void refit(const argument *stored, const domain *values, bool keeps_back, argument *item,
                  void *elements) {
    size_t kept = stored->count < item->count ? stored->count : item->count;
    size_t size = item->type.size;
    contents_fill(values, domain_conform(values, 0), elements, item->count);
    memcpy(elements, (const char *)stored->values + (keeps_back ? stored->count - kept : 0) * size,
           kept * size);
}

static void apply_edit(const record_edit *edit, size_t position, const domain *values,
                       void *elements, size_t count) {
    const uint64_t plain = domain_conform(values, 0);
    if (edit->kind == EDIT_NUMBER && edit->refit >= REFIT_PLAIN) {
        const uint64_t fillers[] = {plain, domain_ones(values), values->high, values->low};
        contents_fill(values, fillers[edit->refit - REFIT_PLAIN], elements, count);
    } else if (edit->kind > EDIT_NUMBER && edit->position == position && edit->first < count) {
        uint64_t bits = edit->kind == EDIT_PLAIN  ? plain
                        : edit->kind == EDIT_ONES ? domain_ones(values)
                                                  : edit->bits;
        size_t rest = count - edit->first;
        contents_fill(values, bits, (char *)elements + edit->first * values->type.size,
                      edit->count < rest ? edit->count : rest);
    }
}

static void adapt(spar_test *test, const argument *stored, const domain *values, argument *item,
                  void *elements) {
    const record_edit *edit = &test->order.edit;
    refit(stored ? stored : &(argument){.values = ""}, values, edit->refit == REFIT_KEEP_BACK, item,
          elements);
    apply_edit(edit, test->next_argument - 1, values, elements, item->count);
    for (size_t i = 0; values->is_narrowed && i < item->count; i++) {
        uint64_t bits = element_get(item->type, elements, i);
        uint64_t allowed = domain_conform(values, bits);
        if (allowed != bits) {
            element_set(item->type, elements, i, allowed);
            test_note_altered(test, stored);
        }
    }
}

/* An earlier release saved complex numbers as their bytes, which could be any. */
static bool is_saved_as_bytes(const argument *stored, const domain *values, size_t count) {
    return stored && stored->type.size == 1 && values->type.kind == ELEMENT_FLOAT &&
           stored->count == count * values->type.size;
}

const argument *test_next_buffer(spar_test *test, argument_kind kind, const domain *values,
                                 size_t count) {
    const run_order *order = &test->order;
    const argument *stored = order->stored ? test_next_stored(test, kind) : NULL;
    bool has_type =
        stored && stored->type.kind == values->type.kind && stored->type.size == values->type.size;
    bool is_as_bytes = order->made && is_saved_as_bytes(stored, values, count);
    if (stored && !is_as_bytes && !(has_type && stored->count == count)) {
        if (!order->made) {
            test_refuse(test, NULL,
                        "the test must ask for the same buffers in every run of a case");
        }
        test_note_altered(test, stored);
    }
    if (!order->made) {
        return stored;
    }
    argument *item = record_add_argument(order->made, order->context);
    *item = (argument){kind, values->type, .count = count};
    if (kind == ARGUMENT_OUTPUT) {
        return item;
    }
    void *elements = spar_alloc(order->context, count * values->type.size);
    item->values = elements;
    if (is_as_bytes) {
        memcpy(elements, stored->values, stored->count);
    } else if (order->stored) {
        adapt(test, has_type ? stored : NULL, values, item, elements);
    } else {
        domain drawn = *values;
        drawn.has_special_floats &= !test_may_be_timed(test);
        contents_draw(&drawn, choose_contents(test), &order->context->draws, elements, count);
    }
    return item;
}
