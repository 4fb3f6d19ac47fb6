/* Kernel tests: a function over buffers, its plain version, and its fast ones.
 *
 *     SPAR_KERNEL(checksum, checksum_c, SPAR_VARIANT(checksum_avx2, "avx2")) {
 *         size_t n = spar_length(test, 0, 65536);
 *         const uint8_t *data = spar_in(test, uint8_t, n);
 *         SPAR_RESULT(test, checksum(data, n));
 *     }
 *
 * The body runs once for the reference and once for each variant, with the same arguments, and in
 * several processes at once. Inside it, the kernel's name is the version under test. A run may end
 * at any spar_ call, so the body must hold nothing that needs freeing. docs/kernels.md is the
 * tutorial.
 *
 * This header defines a weak `main`. Define SPAR_NO_MAIN first in a file that has its own. */
#ifndef SPAR_KERNEL_H
#define SPAR_KERNEL_H

#include <spar/spar.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct spar_test spar_test;

/* ---- The kernel ---- */

/* List the variants from the slowest to the fastest: `best` is the last that this CPU can run. */
#define SPAR_KERNEL(name, reference, ...)                                                          \
    static void spar_body_##name(spar_test *test, SPAR_POINTER_TO(reference) name);                \
    static void spar_enter_##name(spar_test *spar_own, spar_function spar_version) {               \
        spar_body_##name(spar_own, (SPAR_POINTER_TO(reference))spar_version);                      \
    }                                                                                              \
    static void spar_register_##name(void) {                                                       \
        typedef SPAR_POINTER_TO(reference) spar_signature;                                         \
        const spar_variant spar_versions[] = {                                                     \
            {#reference, (spar_function)(spar_signature)(reference), ""}, __VA_ARGS__};            \
        spar_kernel_register(#name, spar_enter_##name, spar_versions,                              \
                             sizeof spar_versions / sizeof spar_versions[0], SPAR_HERE);           \
    }                                                                                              \
    SPAR_BEFORE_MAIN(name)                                                                         \
    static void spar_body_##name(spar_test *test __attribute__((unused)),                          \
                                 SPAR_POINTER_TO(reference) name __attribute__((unused)))

/* `features` is a string literal such as "avx2,fma", "neon" or "". A variant for another
 * architecture needs only to be declared. */
#define SPAR_VARIANT(function, features)                                                           \
    {                                                                                              \
#function, (spar_function)(SPAR_IS_FOREIGN(features) ? (spar_signature)0 : (function)),    \
            features                                                                               \
    }

/* For a library that fills a table of pointers from the CPU's features. Each level is a string of
 * features, from the lowest up. The body asks for its level, and marks the pointer that it calls:
 *
 *     dsp_init(&table, spar_level(test));
 *     SPAR_CALL(test, SPAR_FUNCTION(test, table.put)(dst, src, w)); */
#define SPAR_DISPATCHED(name, ...)                                                                 \
    static void spar_body_##name(spar_test *test);                                                 \
    static void spar_enter_##name(spar_test *spar_own, spar_function spar_version) {               \
        (void)spar_version;                                                                        \
        spar_body_##name(spar_own);                                                                \
    }                                                                                              \
    static void spar_register_##name(void) {                                                       \
        const char *const spar_levels[] = {__VA_ARGS__};                                           \
        spar_levels_register(#name, spar_enter_##name, spar_levels,                                \
                             sizeof spar_levels / sizeof spar_levels[0], SPAR_HERE);               \
    }                                                                                              \
    SPAR_BEFORE_MAIN(name)                                                                         \
    static void spar_body_##name(spar_test *test __attribute__((unused)))

/* 0 for the reference, and then 1, 2 and so on. */
int spar_level(spar_test *test);

/* The pointer, with the checks of the registers around it. If it is NULL, or the same as at a lower
 * level, the run ends here. */
#define SPAR_FUNCTION(test, pointer)                                                               \
    __extension__({                                                                                \
        SPAR_POINTER_TO(pointer) spar_pointer = (pointer);                                         \
        ((const spar_test_start *)(test))->is_being_timed                                          \
            ? spar_pointer                                                                         \
            : (SPAR_POINTER_TO(pointer))spar_guard_function(test, (spar_function)spar_pointer);    \
    })

/* ---- Arguments. Both bounds are included. A body that returns without a call skips its case. ----
 */

/* A number of elements. The first one of a test is the LENGTH of its benchmarks. */
size_t spar_length(spar_test *test, size_t low, size_t high);
int64_t spar_int(spar_test *test, int64_t low, int64_t high);
double spar_real(spar_test *test, double low, double high);
/* True in half of the cases, and never in a benchmark: for errors and other unusual paths. */
bool spar_sometimes(spar_test *test);
/* One of the integers that follow `test`. */
#define spar_choice(test, ...)                                                                     \
    __extension__({                                                                                \
        const int64_t spar_choices[] = {__VA_ARGS__};                                              \
        spar_choose(test, spar_choices, sizeof spar_choices / sizeof spar_choices[0]);             \
    })

/* The same with a name. Every combination of a test's parameters is checked, and is a benchmark. */
#define spar_param(test, name, ...)                                                                \
    __extension__({                                                                                \
        const int64_t spar_choices[] = {__VA_ARGS__};                                              \
        spar_choose_named(test, name, spar_choices, sizeof spar_choices / sizeof spar_choices[0]); \
    })

/* The contents of the benchmarks' inputs: "random", which is the default, "zeros", "ones",
 * "extreme", "one-odd", "runs", "periodic" or "magnitudes". */
void spar_timed_contents(spar_test *test, const char *contents);

/* ---- Buffers of `count` elements. Any of the options below may follow `count`. ---- */

/* The kernel only reads it. Before the call, the test may correct it, or fill it from spar_int. */
#define spar_in(test, type, ...) SPAR_BUFFER(test, SPAR_ROLE_IN, type, __VA_ARGS__, )
/* The kernel must write all of it. */
#define spar_out(test, type, ...) SPAR_BUFFER(test, SPAR_ROLE_OUT, type, __VA_ARGS__, )
/* The kernel reads it and may write it. */
#define spar_inout(test, type, ...) SPAR_BUFFER(test, SPAR_ROLE_INOUT, type, __VA_ARGS__, )

/* clang-format off */
/* The caller promises this alignment, in bytes. */
#define SPAR_ALIGNED(bytes) {SPAR_OPTION_ALIGNED, NULL, (long double)(bytes), 0}
/* So many elements after the end may be read; after an output's, they may be overwritten too. */
#define SPAR_PADDED(elements) {SPAR_OPTION_PADDED, NULL, (long double)(elements), 0}
/* The same for so many elements before the start, and after each row. */
#define SPAR_PADDED_BEFORE(elements) {SPAR_OPTION_PADDED_BEFORE, NULL, (long double)(elements), 0}
#define SPAR_PADDED_ROWS(elements) {SPAR_OPTION_PADDED_ROWS, NULL, (long double)(elements), 0}
/* There are `rows` rows of `count` elements, which start `stride` elements apart. With a negative
 * stride, the first row, to which the pointer leads, is the last in memory. */
#define SPAR_ROWS(rows, stride) {SPAR_OPTION_ROWS, NULL, (long double)(rows), (long double)(stride)}
/* The values' bounds. By default an integer is any of its type, and a float lies from -1 to 1. */
#define SPAR_RANGE(low, high) {SPAR_OPTION_RANGE, NULL, (long double)(low), (long double)(high)}
/* Each element is one of this string's characters. */
#define SPAR_ALPHABET(characters) {SPAR_OPTION_ALPHABET, (characters), 0, 0}
/* Floats may also be NaN, infinite, denormal or negative zero. */
#define SPAR_SPECIAL_FLOATS {SPAR_OPTION_SPECIAL_FLOATS, NULL, 0, 0}
/* For an output: in some cases it is the very memory of this input, if it fits there. */
#define SPAR_IN_PLACE(input) {SPAR_OPTION_IN_PLACE, (input), 0, 0}
/* clang-format on */

/* ---- The call. `bench` repeats the first that is marked, and times nothing else. ---- */

#define SPAR_CALL(test, ...)                                                                       \
    do {                                                                                           \
        SPAR_REPEAT(test, (void)(__VA_ARGS__));                                                    \
    } while (0)

/* It also compares the call's value with the reference's, and yields it. A pointer into a buffer is
 * compared by its offset. */
#define SPAR_RESULT(test, ...)                                                                     \
    __extension__({                                                                                \
        __typeof__(__VA_ARGS__) spar_value[1] = {SPAR_ZERO};                                       \
        SPAR_REPEAT(test, spar_value[0] = (__VA_ARGS__));                                          \
        spar_call_result(test, spar_value, sizeof spar_value, SPAR_CLASS_OF(&spar_value[0]));      \
        spar_value[0];                                                                             \
    })

/* ---- Comparing ---- */

/* After the call: only the first `count` elements of this output mean anything. */
void spar_used(spar_test *test, const void *output, size_t count);

/* Before the call: floats agree if they are within any of the tolerances that are set. Without one
 * they must be equal, though any NaN equals any other. In a test that compares no floats, the
 * second applies to the integers of its outputs, or of its results if it has none. */
void spar_ulps(spar_test *test, uint64_t units_in_the_last_place);
void spar_tolerance(spar_test *test, double absolute, double relative);

/* ---- What the macros above are made of. Tests do not use any of it. ---- */

typedef void (*spar_function)(void);

typedef struct spar_variant {
    const char *name;
    spar_function function;
    const char *features;
} spar_variant;

typedef enum spar_role {
    SPAR_ROLE_IN,
    SPAR_ROLE_OUT,
    SPAR_ROLE_INOUT
} spar_role;

typedef enum spar_class {
    SPAR_CLASS_BYTES, /* a struct, or anything else that is compared byte by byte */
    SPAR_CLASS_UNSIGNED,
    SPAR_CLASS_SIGNED,
    SPAR_CLASS_FLOAT,
    SPAR_CLASS_BOOL,
    SPAR_CLASS_POINTER,
    SPAR_CLASS_COMPLEX, /* of floats or doubles */
} spar_class;

typedef struct spar_option {
    int kind;
    const void *pointer;
    long double first, second; /* these hold any 64-bit integer exactly */
} spar_option;

enum {
    SPAR_OPTION_NONE,
    SPAR_OPTION_ALIGNED,
    SPAR_OPTION_PADDED,
    SPAR_OPTION_ROWS,
    SPAR_OPTION_RANGE,
    SPAR_OPTION_ALPHABET,
    SPAR_OPTION_SPECIAL_FLOATS,
    SPAR_OPTION_IN_PLACE,
    SPAR_OPTION_PADDED_BEFORE,
    SPAR_OPTION_PADDED_ROWS,
};

typedef struct spar_buffer_order {
    spar_role role;
    spar_class element_class;
    size_t element_size, element_alignment, count;
    const spar_option *options;
    size_t option_count;
    const char *place;
} spar_buffer_order;

/* How a spar_test begins. */
typedef struct spar_test_start {
    bool is_being_timed;
} spar_test_start;

/* The tests are registered once all constructors have run, since those may fill in the pointers. */
#define SPAR_BEFORE_MAIN(name)                                                                     \
    __attribute__((constructor)) static void spar_announce_##name(void) {                          \
        spar_kernel_announce(spar_register_##name);                                                \
    }

void spar_kernel_announce(spar_function do_register);
void spar_levels_register(const char *name, void (*enter)(spar_test *, spar_function),
                          const char *const *levels, size_t count, const char *place);
spar_function spar_guard_function(spar_test *test, spar_function pointer);
int64_t spar_choose_named(spar_test *test, const char *name, const int64_t *choices, size_t count);
void spar_kernel_register(const char *name, void (*enter)(spar_test *, spar_function),
                          const spar_variant *versions, size_t count, const char *place);
int64_t spar_choose(spar_test *test, const int64_t *choices, size_t count);
void *spar_buffer(spar_test *test, const spar_buffer_order *order);
/* How many more times to make the call; 0 once it is over. */
uint64_t spar_call_next(spar_test *test);
void spar_call_result(spar_test *test, const void *value, size_t size, spar_class value_class);

/* The same type for a function and for a variable that points to one. */
#define SPAR_POINTER_TO(function) __typeof__(1 ? (function) : 0)

#define SPAR_QUOTE(text) #text
#define SPAR_QUOTE_VALUE(macro) SPAR_QUOTE(macro)
#define SPAR_HERE __FILE__ ":" SPAR_QUOTE_VALUE(__LINE__)

#define SPAR_REPEAT(test, call)                                                                    \
    for (uint64_t spar_left; (spar_left = spar_call_next(test)) > 0;) {                            \
        do {                                                                                       \
            call;                                                                                  \
        } while (--spar_left > 0);                                                                 \
    }

#define SPAR_BUFFER(test, role, type, count, ...)                                                  \
    __extension__({                                                                                \
        const spar_option spar_options[] = {{SPAR_OPTION_NONE, NULL, 0, 0}, __VA_ARGS__};          \
        const spar_buffer_order spar_order = {role,                                                \
                                              SPAR_CLASS_OF((__typeof__(type) *)NULL),             \
                                              sizeof(type),                                        \
                                              __alignof__(type),                                   \
                                              (size_t)(count),                                     \
                                              spar_options,                                        \
                                              sizeof spar_options / sizeof spar_options[0],        \
                                              SPAR_HERE};                                          \
        (__typeof__(type) *)spar_buffer(test, &spar_order);                                        \
    })

/* Compilers work these out even without optimisation, and then never refer to the function. */
#define SPAR_STARTS(features, start) (__builtin_strncmp(features, start, sizeof(start) - 1) == 0)
#define SPAR_NAMES_ARM(features)                                                                   \
    (SPAR_STARTS(features, "n") || SPAR_STARTS(features, "sv") || SPAR_STARTS(features, "sm") ||   \
     SPAR_STARTS(features, "d") || SPAR_STARTS(features, "i") || SPAR_STARTS(features, "r") ||     \
     SPAR_STARTS(features, "pm") || SPAR_STARTS(features, "ls") || SPAR_STARTS(features, "fp") ||  \
     SPAR_STARTS(features, "bf") || SPAR_STARTS(features, "sha2") ||                               \
     SPAR_STARTS(features, "sha3") ||                                                              \
     (SPAR_STARTS(features, "cr") && !SPAR_STARTS(features, "crc32")))
#if defined(__aarch64__)
#define SPAR_IS_FOREIGN(features) (sizeof(features) > 1 && !SPAR_NAMES_ARM(features))
#elif defined(__x86_64__)
#define SPAR_IS_FOREIGN(features) SPAR_NAMES_ARM(features)
#else
#define SPAR_IS_FOREIGN(features) (sizeof(features) > 1)
#endif

#ifdef __cplusplus
}

#include <type_traits>

/* std::complex, which is known by its shape so that its header need not be read. */
template <typename T>
constexpr auto spar_is_complex(const T *value) -> decltype(value->real() * value->imag(), true) {
    return std::is_floating_point<decltype(value->real())>::value &&
           sizeof(T) == 2 * sizeof(value->real()) && sizeof(T) <= 2 * sizeof(double);
}
constexpr bool spar_is_complex(const void *) {
    return false;
}

template <typename T> constexpr spar_class spar_class_of(const T *value) {
    return spar_is_complex(value) || std::is_same<T, __complex__ float>::value ||
                   std::is_same<T, __complex__ double>::value
               ? SPAR_CLASS_COMPLEX
           : std::is_same<T, bool>::value                         ? SPAR_CLASS_BOOL
           : std::is_floating_point<T>::value                     ? SPAR_CLASS_FLOAT
           : std::is_signed<T>::value                             ? SPAR_CLASS_SIGNED
           : std::is_pointer<T>::value                            ? SPAR_CLASS_POINTER
           : std::is_unsigned<T>::value || std::is_enum<T>::value ? SPAR_CLASS_UNSIGNED
                                                                  : SPAR_CLASS_BYTES;
}
#define SPAR_CLASS_OF(pointer) spar_class_of(pointer)
#define SPAR_ZERO

#else

/* The built-in gives 1 for integers, 2 for char in some compilers, and 5 for pointers. */
/* clang-format off */
#define SPAR_CLASS_OF(pointer) _Generic(*(pointer),                                                \
    bool: SPAR_CLASS_BOOL, float: SPAR_CLASS_FLOAT, double: SPAR_CLASS_FLOAT,                      \
    long double: SPAR_CLASS_FLOAT,                                                                 \
    float _Complex: SPAR_CLASS_COMPLEX, double _Complex: SPAR_CLASS_COMPLEX,                       \
    char: (char)-1 < 0 ? SPAR_CLASS_SIGNED : SPAR_CLASS_UNSIGNED, signed char: SPAR_CLASS_SIGNED,  \
    short: SPAR_CLASS_SIGNED, int: SPAR_CLASS_SIGNED, long: SPAR_CLASS_SIGNED,                     \
    long long: SPAR_CLASS_SIGNED,                                                                  \
    default: __builtin_classify_type(*(pointer)) == 5 ? SPAR_CLASS_POINTER                         \
           : __builtin_classify_type(*(pointer)) <= 3 ? SPAR_CLASS_UNSIGNED : SPAR_CLASS_BYTES)
/* clang-format on */
#define SPAR_ZERO 0

#endif

/* Where this header gives the program its main, SPAR_MAIN only lists the problems. */
#if !defined(SPAR_FUZZ_TARGET) && !defined(SPAR_NO_MAIN)
#ifdef __cplusplus
extern "C" {
#endif
/* NOLINTNEXTLINE(readability-redundant-declaration): it adds that the list may be absent */
extern const spar_problem *const spar_problems[] __attribute__((weak));
#ifdef __cplusplus
}
#endif
__attribute__((weak)) int main(int argc, char **argv) { /* NOLINT(misc-definitions-in-headers) */
    return spar_main(argc, argv, spar_problems);
}
#undef SPAR_MAIN
#define SPAR_MAIN(...) const spar_problem *const spar_problems[] = {__VA_ARGS__, NULL};
#endif

#endif
