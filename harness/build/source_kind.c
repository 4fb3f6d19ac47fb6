#include "build/source_kind.h"

#include "base/heap.h"
#include "base/text.h"

#include <string.h>

/* Fused multiplies change results, so the compiler may not bring in any that the source lacks. */
#define WITH_FMA " -mfma -ffp-contract=off -mbmi -mbmi2 -mpopcnt"

file_kind file_kind_of(const char *path) {
    static const struct {
        const char *suffix;
        file_kind kind;
    } kinds[] = {{".c", FILE_C},        {".S", FILE_C},        {".s", FILE_C},
                 {".cc", FILE_CXX},     {".cpp", FILE_CXX},    {".cxx", FILE_CXX},
                 {".o", FILE_PREBUILT}, {".a", FILE_PREBUILT}, {".so", FILE_PREBUILT},
                 {".asm", FILE_NASM}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (ends_with(path, kinds[i].suffix)) {
            return kinds[i].kind;
        }
    }
    return FILE_OTHER;
}

const char *instruction_set_flags(const char *path, bool is_for_arm) {
    static const struct {
        const char *ending, *flags;
        bool is_arms;
    } sets[] = {
        {"_sse2", "-msse2"},
        {"_ssse3", "-mssse3"},
        {"_sse41", "-msse4.1"},
        {"_sse42", "-msse4.2"},
        {"_avx", "-mavx"},
        {"_avx2", "-mavx2" WITH_FMA},
        {"_avx512", "-mavx512f -mavx512cd -mavx512bw -mavx512dq -mavx512vl" WITH_FMA},
        {"_neon", "", true},
        {"_neon_dotprod", "-march=armv8.2-a+dotprod", true},
        {"_neon_i8mm", "-march=armv8.2-a+dotprod+i8mm", true},
        {"_sve", "-march=armv8.2-a+sve", true},
        {"_sve2", "-march=armv8.5-a+sve2", true},
    };
    if (file_kind_of(path) == FILE_NASM) {
        return is_for_arm ? NULL : "";
    }
    const char *dot = strrchr(path, '.');
    for (size_t i = 0; dot && i < COUNT_OF(sets); i++) {
        size_t length = strlen(sets[i].ending);
        if ((size_t)(dot - path) >= length && strncmp(dot - length, sets[i].ending, length) == 0) {
            return sets[i].is_arms == is_for_arm ? sets[i].flags : NULL;
        }
    }
    return "";
}
