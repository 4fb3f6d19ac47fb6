/* Both engines know a comparison by the address that their hook returns to. So each hook here ends
 * in a tail call, and this file is always optimised. */
#include "fuzz/target/comparisons.h"

#include "base/draws.h"
#include "fuzz/target/constants.h"
#include "fuzz/target/foreign.h"

static comparison_listener listener;

void comparisons_tell(comparison_listener chosen) {
    listener = chosen;
}

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl*): the compiler's names. engine.sh gives each
 * engine's own functions its prefix in place of __sanitizer. */

/* libFuzzer remembers only operands of four bytes or more, to put them into later inputs. */
#define NARROW_HOOK(name, type)                                                                    \
    void afl_##name(type first, type second) OPTIONAL;                                             \
    void __sanitizer_##name(type first, type second);                                              \
    void __sanitizer_##name(type first, type second) {                                             \
        if (listener == TELL_CMPLOG) {                                                             \
            afl_##name(first, second);                                                             \
        }                                                                                          \
    }

/* Most of UndefinedBehaviorSanitizer's checks compare with a constant 0, which teaches nothing. */
#define WIDE_HOOK(name, type, is_constant)                                                         \
    void libfuzzer_##name(type first, type second);                                                \
    void afl_##name(type first, type second) OPTIONAL;                                             \
    void __sanitizer_##name(type first, type second);                                              \
    void __sanitizer_##name(type first, type second) {                                             \
        if (listener == TELL_NOBODY) {                                                             \
            return;                                                                                \
        }                                                                                          \
        if (listener == TELL_LIBFUZZER && !((is_constant) && first == 0)) {                        \
            libfuzzer_##name(first, second);                                                       \
        } else if (listener == TELL_CMPLOG) {                                                      \
            afl_##name(first, second);                                                             \
        } else if (listener == TELL_CONSTANTS && (is_constant)) {                                  \
            constants_add_number(first, sizeof first);                                             \
        }                                                                                          \
    }

NARROW_HOOK(cov_trace_cmp1, uint8_t)
NARROW_HOOK(cov_trace_cmp2, uint16_t)
NARROW_HOOK(cov_trace_const_cmp1, uint8_t)
NARROW_HOOK(cov_trace_const_cmp2, uint16_t)
WIDE_HOOK(cov_trace_cmp4, uint32_t, false)
WIDE_HOOK(cov_trace_cmp8, uint64_t, false)
WIDE_HOOK(cov_trace_const_cmp4, uint32_t, true)
WIDE_HOOK(cov_trace_const_cmp8, uint64_t, true)

void libfuzzer_cov_trace_switch(uint64_t value, void *cases);
void afl_cov_trace_switch(uint64_t value, void *cases) OPTIONAL;
void __sanitizer_cov_trace_switch(uint64_t value, void *cases);

/* `cases` holds their count, their width in bits, and then their values. */
__attribute__((noinline)) static void add_cases(const uint64_t *cases) {
    for (uint64_t i = 0; i < cases[0]; i++) {
        constants_add_number(cases[2 + i], cases[1] / 8);
    }
}

void __sanitizer_cov_trace_switch(uint64_t value, void *cases) {
    if (listener == TELL_LIBFUZZER) {
        libfuzzer_cov_trace_switch(value, cases);
    } else if (listener == TELL_CMPLOG) {
        afl_cov_trace_switch(value, cases);
    } else if (listener == TELL_CONSTANTS) {
        add_cases(cases);
    }
}

/* CmpLog keeps only a few calls from one address. A sanitizer makes them all from the same one, so
 * they are spread over these. The comment keeps the compiler from merging them. */
#define LOG_AT(place)                                                                              \
    case (place):                                                                                  \
        __cmplog_rtn_hook(first, second);                                                          \
        __asm__ volatile("/* " #place " */");                                                      \
        break;
#define LOG_AT_4(at) LOG_AT(at) LOG_AT((at) + 1) LOG_AT((at) + 2) LOG_AT((at) + 3)
#define LOG_AT_16(at) LOG_AT_4(at) LOG_AT_4((at) + 4) LOG_AT_4((at) + 8) LOG_AT_4((at) + 12)

static void log_strings(const void *caller, const void *first, const void *second) {
    switch (draws_scramble((uintptr_t)caller) % 64) {
        LOG_AT_16(0) LOG_AT_16(16) LOG_AT_16(32) LOG_AT_16(48)
    }
}

static void tell_others(const void *caller, const char *first, const char *second, size_t most,
                        bool are_strings) {
    if (listener == TELL_CMPLOG) {
        log_strings(caller, first, second);
    } else if (listener == TELL_CONSTANTS) {
        constants_add_bytes(first, most, are_strings);
        constants_add_bytes(second, most, are_strings);
    }
}

#define BOUNDED_HOOK(name, are_strings)                                                            \
    void libfuzzer_weak_hook_##name(void *, const char *, const char *, size_t, int);              \
    void __sanitizer_weak_hook_##name(void *caller, const char *first, const char *second,         \
                                      size_t most, int result);                                    \
    void __sanitizer_weak_hook_##name(void *caller, const char *first, const char *second,         \
                                      size_t most, int result) {                                   \
        if (listener == TELL_LIBFUZZER) {                                                          \
            libfuzzer_weak_hook_##name(caller, first, second, most, result);                       \
        } else if (result != 0) {                                                                  \
            tell_others(caller, first, second, most, are_strings);                                 \
        }                                                                                          \
    }

#define STRING_HOOK(name)                                                                          \
    void libfuzzer_weak_hook_##name(void *, const char *, const char *, int);                      \
    void __sanitizer_weak_hook_##name(void *caller, const char *first, const char *second,         \
                                      int result);                                                 \
    void __sanitizer_weak_hook_##name(void *caller, const char *first, const char *second,         \
                                      int result) {                                                \
        if (listener == TELL_LIBFUZZER) {                                                          \
            libfuzzer_weak_hook_##name(caller, first, second, result);                             \
        } else if (result != 0) {                                                                  \
            tell_others(caller, first, second, SIZE_MAX, true);                                    \
        }                                                                                          \
    }

BOUNDED_HOOK(memcmp, false)
BOUNDED_HOOK(strncmp, true)
BOUNDED_HOOK(strncasecmp, true)
STRING_HOOK(strcmp)
STRING_HOOK(strcasecmp)
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl*) */
