#include "runtime/kernel/registers.h"

#include "runtime/kernel/trampoline.h"

#if HAS_TRAMPOLINE

/* With the poison turned over into it, it is never all zeros or all ones. Added to an address, the
 * first gives none that exists. */
#define UPPER_JUNK UINT64_C(0x4B1D7E2900000000)
#define VECTOR_JUNK UINT64_C(0xD1B54A32D192ED03)

__attribute__((used)) _Thread_local guard_frame spar_guard_frames[GUARDS];

static _Thread_local size_t guard_count;

void guards_reset(void) {
    static _Thread_local bool knows_features;
    for (size_t i = 0; !knows_features && i < GUARDS; i++) {
        spar_guard_frames[i].features = i ? spar_guard_frames[0].features : trampoline_features();
    }
    knows_features = true;
    guard_count = 0;
}

/* A pointer that is asked for in a loop keeps its guard. */
any_function *guard_for(any_function *target, const call_shape *shape, uint8_t poison,
                        spared_junk spared) {
    size_t index = 0;
    while (index < guard_count && spar_guard_frames[index].target != target) {
        index++;
    }
    if (index == GUARDS) {
        return NULL;
    }
    guard_frame *frame = &spar_guard_frames[index];
    uint64_t pattern = UINT64_MAX / UINT8_MAX * poison;
    uint64_t vector_junk = spared.vectors ? 0 : VECTOR_JUNK ^ pattern;
    if (index == guard_count) {
        guard_count++;
        *frame = (guard_frame){target,
                               shape->narrow & ~spared.upper_halves,
                               shape->stack_words,
                               shape->vectors,
                               UPPER_JUNK ^ pattern << 32,
                               pattern,
                               {vector_junk, vector_junk * 3},
                               frame->features};
    }
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    return (any_function *)((uintptr_t)spar_guard_trampoline + index * ENTRY_BYTES);
}

bool first_guard_was_called(void) {
    return guard_count > 0 && spar_guard_frames[0].calls > 0;
}

call_breaches guards_take_breaches(void) {
    uint64_t all = 0;
    for (size_t i = 0; i < guard_count; i++) {
        all |= spar_guard_frames[i].breaches;
        spar_guard_frames[i].breaches = 0;
    }
    return (call_breaches){all & (BREACH_STACK - 1) ? callee_saved_names[__builtin_ctzll(all)]
                                                    : NULL,
                           all & BREACH_STACK, all & BREACH_DIRECTION, all & BREACH_UPPER_STATE};
}

#else

void guards_reset(void) {
}

any_function *guard_for(any_function *target, const call_shape *shape, uint8_t poison,
                        spared_junk spared) {
    (void)shape, (void)poison, (void)spared;
    return target;
}

bool first_guard_was_called(void) {
    return true;
}

call_breaches guards_take_breaches(void) {
    return (call_breaches){0};
}

void vectors_tidy(void) {
}

uint64_t float_control(void) {
    return 0;
}

const char *float_stack_breach(void) {
    return NULL;
}

void float_state_reset(uint64_t control) {
    (void)control;
}

#endif
