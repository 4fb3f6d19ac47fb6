#include "build/source_kind.h"

#include "base/heap.h"
#include "base/text.h"

#include <string.h>

#if defined(__x86_64__)
#define ON_X86(flags) flags
#else
#define ON_X86(flags) NULL
#endif
#if defined(__aarch64__)
#define ON_ARM(flags) flags
#else
#define ON_ARM(flags) NULL
#endif

file_kind file_kind_of(const char *path) {
    static const struct {
        const char *suffix;
        file_kind kind;
    } kinds[] = {{".c", FILE_C},        {".S", FILE_C},        {".s", FILE_C},
                 {".cc", FILE_CXX},     {".cpp", FILE_CXX},    {".cxx", FILE_CXX},
                 {".o", FILE_PREBUILT}, {".a", FILE_PREBUILT}, {".so", FILE_PREBUILT}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (ends_with(path, kinds[i].suffix)) {
            return kinds[i].kind;
        }
    }
    return FILE_OTHER;
}

const char *instruction_set_flags(const char *path) {
    static const struct {
        const char *ending, *flags;
    } sets[] = {
        {"_sse2", ON_X86("-msse2")},
        {"_ssse3", ON_X86("-mssse3")},
        {"_sse41", ON_X86("-msse4.1")},
        {"_sse42", ON_X86("-msse4.2")},
        {"_avx", ON_X86("-mavx")},
        {"_avx2", ON_X86("-mavx2 -mfma -mbmi -mbmi2 -mpopcnt")},
        {"_avx512",
         ON_X86(
             "-mavx512f -mavx512cd -mavx512bw -mavx512dq -mavx512vl -mfma -mbmi -mbmi2 -mpopcnt")},
        {"_neon", ON_ARM("")},
        {"_sve", ON_ARM("-march=armv8.2-a+sve")},
    };
    const char *dot = strrchr(path, '.');
    for (size_t i = 0; dot && i < COUNT_OF(sets); i++) {
        size_t length = strlen(sets[i].ending);
        if ((size_t)(dot - path) >= length && strncmp(dot - length, sets[i].ending, length) == 0) {
            return sets[i].flags;
        }
    }
    return "";
}
