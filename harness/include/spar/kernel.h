/* Kernel tests: a function over buffers, its plain version, and its fast ones.
 *
 *     SPAR_KERNEL(checksum, checksum_c, SPAR_VARIANT(checksum_avx2, "avx2")) {
 *         size_t n = spar_length(test, 0, 65536);
 *         const uint8_t *data = spar_in(test, uint8_t, n);
 *         SPAR_RESULT(test, checksum(data, n));
 *     }
 *
 * The body runs once for the reference and once for each variant, with the same arguments, and on
 * many threads at once. Inside it, the kernel's name is the version under test. A run may end at
 * any spar_ call, so the body must hold nothing that needs freeing. docs/kernels.md is the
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
    __attribute__((constructor)) static void spar_register_##name(void) {                          \
        typedef SPAR_POINTER_TO(reference) spar_signature;                                         \
        const spar_variant spar_versions[] = {                                                     \
            {#reference, (spar_function)(spar_signature)(reference), ""}, __VA_ARGS__};            \
        spar_kernel_register(#name, spar_enter_##name, spar_versions,                              \
                             sizeof spar_versions / sizeof spar_versions[0], SPAR_HERE);           \
    }                                                                                              \
    static void spar_body_##name(spar_test *test __attribute__((unused)),                          \
                                 SPAR_POINTER_TO(reference) name __attribute__((unused)))

/* `features` is a string literal such as "avx2,fma", "neon" or "". A variant for another
 * architecture needs only to be declared. */
#define SPAR_VARIANT(function, features)                                                           \
    {                                                                                              \
#function, (spar_function)(SPAR_IS_FOREIGN(features) ? (spar_signature)0 : (function)),    \
            features                                                                               \
    }

/* ---- Arguments. Both bounds are included. ---- */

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
/* There are `rows` rows of `count` elements, which start `stride` elements apart. */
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
 * they must be equal, though any NaN equals any other. */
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
};

typedef struct spar_buffer_order {
    spar_role role;
    spar_class element_class;
    size_t element_size, element_alignment, count;
    const spar_option *options;
    size_t option_count;
    const char *place;
} spar_buffer_order;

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
#define SPAR_NAMES_ARM(features)                                                                   \
    (__builtin_strncmp(features, "n", 1) == 0 || __builtin_strncmp(features, "sv", 2) == 0)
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

template <typename T> constexpr spar_class spar_class_of(const T *) {
    return std::is_same<T, bool>::value                           ? SPAR_CLASS_BOOL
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
