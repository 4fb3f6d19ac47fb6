#include "runtime/kernel/outline.h"

#include "base/cpu.h"
#include "runtime/status.h"

enum {
    MOST_COMBINATIONS = 1 << 16,
    /* A body may skip some cases by chance, and a combination by rule. */
    TRIES_FOR_BOUNDS = 1000,
    TRIES_FOR_COMBINATION = 32,
};

/* False if the body skips every case. A fault is left for the search to find and report. */
static bool sketch(const kernel_test *kernel, const combination *chosen, unsigned tries,
                   test_outline *outline) {
    spar_test *test = test_of_thread();
    spar_context context = {0};
    test_outline blank = *outline;
    bool is_skipped = true;
    for (unsigned turn = 0; is_skipped && turn < tries; turn++) {
        *outline = blank;
        context.draws.state = turn;
        test_run(test, &(run_order){kernel, .context = &context, .made = &(kernel_record){0},
                                    .exact_length = -1, .chosen = chosen, .outline = outline});
        is_skipped = test->ending == RUN_WITHOUT_CALL;
        context_clear(&context);
    }
    context_free(&context);
    return !is_skipped;
}

/* As an odometer does. Which parameters follow may depend on the earlier ones, so they are dropped.
 */
static bool advance(const test_outline *last, combination *next) {
    *next = last->made;
    while (next->count > 0 &&
           next->choices[next->count - 1] + 1U == last->choice_counts[next->count - 1]) {
        next->count--;
    }
    if (next->count > 0) {
        next->choices[next->count - 1]++;
    }
    return next->count > 0;
}

static contents_kind put_combinations(const kernel_test *kernel, spar_text *packet,
                                      combination *first) {
    contents_kind timed = CONTENTS_RANDOM;
    combination next = {0};
    test_outline outline;
    size_t tried = 0;
    do {
        outline = (test_outline){0};
        if (sketch(kernel, &next, TRIES_FOR_COMBINATION, &outline) && outline.made.count > 0) {
            *first = packet->length ? *first : outline.made;
            PACKET_PUT(packet, outline.made);
        }
        timed = timed == CONTENTS_RANDOM ? outline.timed_contents : timed;
        if (++tried > MOST_COMBINATIONS) {
            test_refuse(test_of_thread(), NULL, "a test may have %d combinations of spar_param",
                        MOST_COMBINATIONS);
        }
    } while (advance(&outline, &next));
    return timed;
}

static void require_functions(const kernel_test *kernel) {
    for (size_t i = 0; !kernel->is_dispatched && i < kernel->version_count; i++) {
        const spar_variant *version = &kernel->versions[i];
        if (!version->function && !cpu_lacks(version->features)) {
            status_enter(CALLBACK_TEST);
            status_give_up(heap_format("%s: %s is a null pointer when the program starts. For "
                                       "pointers that are set later, use SPAR_DISPATCHED",
                                       kernel->place, version->name));
        }
    }
}

/* A test without a length has the one size 1. */
void kernel_outline(const void *data, spar_text *packet) {
    require_functions(data);
    spar_text combinations = {0};
    combination first = {0};
    contents_kind timed = put_combinations(data, &combinations, &first);
    test_outline bounds = {.ends_at_length = true, .low = 1, .high = 1};
    sketch(data, &first, TRIES_FOR_BOUNDS, &bounds);
    outline_head head = {bounds.low, bounds.high, timed};
    PACKET_PUT(packet, head);
    spar_write(packet, text_string(&combinations), combinations.length);
    text_free(&combinations);
}
