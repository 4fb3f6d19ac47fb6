/* libc's string routines take another path near the end of a page, or for another alignment. An
 * unrelated edit moves data about, and would then change a small benchmark's count by a quarter.
 *
 * So under Valgrind they are replaced, for libc's own calls too. Each does its work uncounted, and
 * then spends as many instructions as vector code would for so many bytes. */
#include "bench/preload/loops.h"

#include <stddef.h>
#include <stdint.h>
#include <valgrind/valgrind.h>

enum {
    VECTOR_BYTES = 32
};

typedef unsigned char byte;

typedef struct __attribute__((may_alias)) block {
    byte bytes[VECTOR_BYTES];
} block;

typedef uint64_t __attribute__((may_alias, aligned(1))) word;

#define INLINE static inline __attribute__((always_inline))

INLINE void charge(size_t length) {
    for (size_t left = length / VECTOR_BYTES; left > 0; left--) {
        __asm__ volatile("nop");
    }
}

/* The work itself. Each returns the number of bytes that it went past. */

INLINE size_t move(byte *to, const byte *from, size_t length) {
    if ((uintptr_t)to - (uintptr_t)from < length) {
        for (size_t at = length; at-- > 0;) {
            to[at] = from[at];
        }
        return length;
    }
    size_t at = 0;
    for (; at + sizeof(block) <= length; at += sizeof(block)) {
        block held = *(const block *)(from + at);
        *(block *)(to + at) = held;
    }
    for (; at < length; at++) {
        to[at] = from[at];
    }
    return length;
}

INLINE size_t fill(byte *to, byte value, size_t length) {
    size_t at = 0;
    for (; at + sizeof(word) <= length; at += sizeof(word)) {
        *(word *)(to + at) = value * UINT64_C(0x0101010101010101);
    }
    for (; at < length; at++) {
        to[at] = value;
    }
    return length;
}

INLINE size_t match(const byte *a, const byte *b, size_t most) {
    size_t at = 0;
    while (at + sizeof(word) <= most && *(const word *)(a + at) == *(const word *)(b + at)) {
        at += sizeof(word);
    }
    while (at < most && a[at] == b[at]) {
        at++;
    }
    return at;
}

INLINE size_t match_string(const byte *a, const byte *b, size_t most) {
    size_t at = 0;
    while (at < most && a[at] == b[at] && a[at]) {
        at++;
    }
    return at;
}

INLINE size_t seek(const byte *in, byte wanted, size_t most) {
    size_t at = 0;
    while (at < most && in[at] != wanted) {
        at++;
    }
    return at;
}

INLINE size_t seek_in_string(const byte *in, byte wanted, size_t most) {
    size_t at = 0;
    while (at < most && in[at] != wanted && in[at]) {
        at++;
    }
    return at;
}

INLINE size_t seek_back(const byte *in, byte wanted, size_t length) {
    size_t passed = 0;
    while (passed < length && in[length - 1 - passed] != wanted) {
        passed++;
    }
    return passed;
}

/* Defines charged_NAME. Callgrind does not switch counting off in a function, but turns it round.
 * So where it is off already, a twin under another name does the work. */
#define CHARGED(name, first, second)                                                               \
    __attribute__((noinline)) static size_t spar_uncounted_##name(first a, second b, size_t n) {   \
        return name(a, b, n);                                                                      \
    }                                                                                              \
    __attribute__((noinline)) static size_t paused_##name(first a, second b, size_t n) {           \
        __asm__ volatile("nop"); /* or the compiler would merge the two */                         \
        return name(a, b, n);                                                                      \
    }                                                                                              \
    INLINE size_t charged_##name(first a, second b, size_t n) {                                    \
        size_t passed = (is_paused ? paused_##name : spar_uncounted_##name)(a, b, n);              \
        charge(passed);                                                                            \
        return passed;                                                                             \
    }

CHARGED(move, byte *, const byte *)
CHARGED(fill, byte *, byte)
CHARGED(match, const byte *, const byte *)
CHARGED(match_string, const byte *, const byte *)
CHARGED(seek, const byte *, byte)
CHARGED(seek_in_string, const byte *, byte)
CHARGED(seek_back, const byte *, byte)

#define NAME_FOR(name) I_REPLACE_SONAME_FNNAME_ZU(libcZdsoZa, name)
#define REPLACE(result, name, ...)                                                                 \
    result NAME_FOR(name)(__VA_ARGS__);                                                            \
    result NAME_FOR(name)(__VA_ARGS__)

/* For a routine that may be the same code as another in libc, and so must be here too. */
#define QUOTED(name) #name
#define ALIAS_OF(name) __attribute__((alias(QUOTED(name))))
#define REPLACE_ALIKE(name, other)                                                                 \
    __typeof__(NAME_FOR(other)) NAME_FOR(name) ALIAS_OF(NAME_FOR(other))

/* NOLINTBEGIN(readability-identifier-naming): Valgrind dictates these names. */
REPLACE(void *, memmove, void *to, const void *from, size_t length) {
    charged_move(to, from, length);
    return to;
}
REPLACE_ALIKE(memcpy, memmove);

REPLACE(void *, mempcpy, void *to, const void *from, size_t length) {
    return (byte *)to + charged_move(to, from, length);
}

REPLACE(void *, memset, void *to, int value, size_t length) {
    charged_fill(to, (byte)value, length);
    return to;
}

REPLACE(int, memcmp, const byte *a, const byte *b, size_t length) {
    size_t at = charged_match(a, b, length);
    return at < length ? a[at] - b[at] : 0;
}
REPLACE_ALIKE(__memcmpeq, memcmp);

REPLACE(const void *, memchr, const byte *in, int wanted, size_t length) {
    size_t at = charged_seek(in, (byte)wanted, length);
    return at < length ? in + at : NULL;
}

REPLACE(const void *, memrchr, const byte *in, int wanted, size_t length) {
    size_t passed = charged_seek_back(in, (byte)wanted, length);
    return passed < length ? in + length - 1 - passed : NULL;
}

REPLACE(size_t, strlen, const byte *string) {
    return charged_seek(string, 0, SIZE_MAX);
}

REPLACE(size_t, strnlen, const byte *string, size_t most) {
    return charged_seek(string, 0, most);
}

REPLACE(const void *, strchrnul, const byte *string, int wanted) {
    return string + charged_seek_in_string(string, (byte)wanted, SIZE_MAX);
}

REPLACE(const void *, strchr, const byte *string, int wanted) {
    const byte *stop = string + charged_seek_in_string(string, (byte)wanted, SIZE_MAX);
    return *stop == (byte)wanted ? stop : NULL;
}

REPLACE(const void *, strrchr, const byte *string, int wanted) {
    size_t length = charged_seek(string, 0, SIZE_MAX) + 1;
    size_t passed = charged_seek_back(string, (byte)wanted, length);
    return passed < length ? string + length - 1 - passed : NULL;
}

REPLACE(int, strcmp, const byte *a, const byte *b) {
    size_t at = charged_match_string(a, b, SIZE_MAX);
    return a[at] - b[at];
}

REPLACE(int, strncmp, const byte *a, const byte *b, size_t most) {
    size_t at = charged_match_string(a, b, most);
    return at < most ? a[at] - b[at] : 0;
}

REPLACE(void *, stpcpy, byte *to, const byte *from) {
    return to + charged_move(to, from, charged_seek(from, 0, SIZE_MAX) + 1) - 1;
}

REPLACE(void *, strcpy, byte *to, const byte *from) {
    charged_move(to, from, charged_seek(from, 0, SIZE_MAX) + 1);
    return to;
}
/* NOLINTEND(readability-identifier-naming) */
