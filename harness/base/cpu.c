#include "base/cpu.h"

#include "base/heap.h"
#include "base/suggest.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

#if defined(__x86_64__)
#include <cpuid.h>
#elif defined(__aarch64__)
#include <sys/auxv.h>
#endif

/* The registers that a feature uses, which the system must save too. SPAR_ISA caps by these. */
typedef enum register_file {
    X86_SSE,
    X86_AVX,
    X86_AVX512,
    ARM_NEON,
    ARM_SVE,
} register_file;

enum {
    EAX,
    EBX,
    ECX,
    EDX
};

/* On x86, where CPUID reports it. On Arm, `leaf` is 1 for AT_HWCAP and 2 for AT_HWCAP2. */
typedef struct feature {
    const char *name;
    register_file registers;
    unsigned leaf, subleaf, word, bit;
} feature;

static const feature features[] = {
    {"mmx", X86_SSE, 1, 0, EDX, 23},
    {"sse", X86_SSE, 1, 0, EDX, 25},
    {"sse2", X86_SSE, 1, 0, EDX, 26},
    {"sse3", X86_SSE, 1, 0, ECX, 0},
    {"pclmul", X86_SSE, 1, 0, ECX, 1},
    {"ssse3", X86_SSE, 1, 0, ECX, 9},
    {"sse4.1", X86_SSE, 1, 0, ECX, 19},
    {"sse4.2", X86_SSE, 1, 0, ECX, 20},
    {"sse4", X86_SSE, 1, 0, ECX, 20},
    {"crc32", X86_SSE, 1, 0, ECX, 20},
    {"movbe", X86_SSE, 1, 0, ECX, 22},
    {"popcnt", X86_SSE, 1, 0, ECX, 23},
    {"aes", X86_SSE, 1, 0, ECX, 25},
    {"bmi", X86_SSE, 7, 0, EBX, 3},
    {"bmi2", X86_SSE, 7, 0, EBX, 8},
    {"adx", X86_SSE, 7, 0, EBX, 19},
    {"sha", X86_SSE, 7, 0, EBX, 29},
    {"gfni", X86_SSE, 7, 0, ECX, 8},
    {"lzcnt", X86_SSE, 0x80000001, 0, ECX, 5},
    {"sse4a", X86_SSE, 0x80000001, 0, ECX, 6},
    {"fma", X86_AVX, 1, 0, ECX, 12},
    {"avx", X86_AVX, 1, 0, ECX, 28},
    {"f16c", X86_AVX, 1, 0, ECX, 29},
    {"avx2", X86_AVX, 7, 0, EBX, 5},
    {"vaes", X86_AVX, 7, 0, ECX, 9},
    {"vpclmulqdq", X86_AVX, 7, 0, ECX, 10},
    {"avxvnni", X86_AVX, 7, 1, EAX, 4},
    {"avxifma", X86_AVX, 7, 1, EAX, 23},
    {"avxvnniint8", X86_AVX, 7, 1, EDX, 4},
    {"xop", X86_AVX, 0x80000001, 0, ECX, 11},
    {"fma4", X86_AVX, 0x80000001, 0, ECX, 16},
    {"avx512f", X86_AVX512, 7, 0, EBX, 16},
    {"avx512dq", X86_AVX512, 7, 0, EBX, 17},
    {"avx512ifma", X86_AVX512, 7, 0, EBX, 21},
    {"avx512cd", X86_AVX512, 7, 0, EBX, 28},
    {"avx512bw", X86_AVX512, 7, 0, EBX, 30},
    {"avx512vl", X86_AVX512, 7, 0, EBX, 31},
    {"avx512vbmi", X86_AVX512, 7, 0, ECX, 1},
    {"avx512vbmi2", X86_AVX512, 7, 0, ECX, 6},
    {"avx512vnni", X86_AVX512, 7, 0, ECX, 11},
    {"avx512bitalg", X86_AVX512, 7, 0, ECX, 12},
    {"avx512vpopcntdq", X86_AVX512, 7, 0, ECX, 14},
    {"avx512vp2intersect", X86_AVX512, 7, 0, EDX, 8},
    {"avx512fp16", X86_AVX512, 7, 0, EDX, 23},
    {"avx512bf16", X86_AVX512, 7, 1, EAX, 5},
    {"neon", ARM_NEON, 1, .bit = 1},
    {"aes", ARM_NEON, 1, .bit = 3},
    {"pmull", ARM_NEON, 1, .bit = 4},
    {"crypto", ARM_NEON, 1, .bit = 4},
    {"sha2", ARM_NEON, 1, .bit = 6},
    {"crc", ARM_NEON, 1, .bit = 7},
    {"lse", ARM_NEON, 1, .bit = 8},
    {"fp16", ARM_NEON, 1, .bit = 10},
    {"rdm", ARM_NEON, 1, .bit = 12},
    {"sha3", ARM_NEON, 1, .bit = 17},
    {"dotprod", ARM_NEON, 1, .bit = 20},
    {"i8mm", ARM_NEON, 2, .bit = 13},
    {"bf16", ARM_NEON, 2, .bit = 14},
    {"sve", ARM_SVE, 1, .bit = 22},
    {"sve2", ARM_SVE, 2, .bit = 1},
    {"sve2-bitperm", ARM_SVE, 2, .bit = 4},
    {"sme", ARM_SVE, 2, .bit = 23},
    {"sme2", ARM_SVE, 2, .bit = 37},
};

#if defined(__x86_64__)

static bool cpuid_says(const feature *wanted) {
    unsigned words[4] = {0};
    return __get_cpuid_count(wanted->leaf, wanted->subleaf, &words[EAX], &words[EBX], &words[ECX],
                             &words[EDX]) &&
           words[wanted->word] >> wanted->bit & 1;
}

static bool system_saves(register_file registers) {
    static const feature xgetbv = {"osxsave", X86_SSE, 1, 0, ECX, 27};
    unsigned needed = registers == X86_AVX512 ? 0xE6 : 0x06; /* bits of XCR0 */
    unsigned low = 0;
    unsigned high = 0;
    if (registers != X86_SSE && cpuid_says(&xgetbv)) {
        __asm__ volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
    }
    return registers == X86_SSE || (low & needed) == needed;
}

static bool has_feature(const feature *wanted) {
    return wanted->registers < ARM_NEON && cpuid_says(wanted) && system_saves(wanted->registers);
}

#elif defined(__aarch64__)

static bool has_feature(const feature *wanted) {
    return wanted->registers >= ARM_NEON &&
           getauxval(wanted->leaf == 1 ? AT_HWCAP : AT_HWCAP2) >> wanted->bit & 1;
}

#else

static bool has_feature(const feature *wanted) {
    (void)wanted;
    return false;
}

#endif

static bool is_allowed(const feature *wanted) {
    const char *cap = getenv("SPAR_ISA");
    if (!cap || !cap[0]) {
        return true;
    }
    return strcmp(cap, "avx2") == 0 ? wanted->registers <= X86_AVX
                                    : strcmp(cap, "neon") == 0 && wanted->registers == ARM_NEON;
}

/* Moves `*list` past the next name, and gives its length; 0 at the end. */
static size_t next_name(const char **list, const char **name) {
    *name = *list ? *list + strspn(*list, ", ") : "";
    size_t length = strcspn(*name, ", ");
    *list = *name + length;
    return length;
}

/* Both architectures have an `aes`, and the one that this CPU has goes first. */
static const feature *find_feature(const char *name, size_t length) {
    const feature *found = NULL;
    for (const feature *each = features; each < features + COUNT_OF(features); each++) {
        if (strncmp(each->name, name, length) == 0 && each->name[length] == '\0' &&
            (!found || has_feature(each))) {
            found = each;
        }
    }
    return found;
}

static bool refuse_name(const char *name, size_t length, const char *owner, failure *error) {
    string_list known = {0};
    for (size_t i = 0; i < COUNT_OF(features); i++) {
        string_list_add(&known, features[i].name);
    }
    char *given = heap_format("%.*s", (int)length, name);
    failure cause;
    failure_set_unknown(&cause, "CPU feature", given, &known);
    free(given);
    string_list_free(&known);
    return FAIL(error, STATUS_ENVIRONMENT, "%s: %s", owner, cause.message);
}

bool cpu_features_check(const char *list, const char *owner, failure *error) {
    const char *name = NULL;
    for (size_t length; (length = next_name(&list, &name)) > 0;) {
        if (!find_feature(name, length)) {
            return refuse_name(name, length, owner, error);
        }
    }
    return true;
}

static const char *first_lacking(const char *list, bool heeds_cap) {
    const char *name = NULL;
    for (size_t length; (length = next_name(&list, &name)) > 0;) {
        const feature *wanted = find_feature(name, length);
        if (!wanted || (heeds_cap && !is_allowed(wanted)) || !has_feature(wanted)) {
            return wanted ? wanted->name : "an unknown feature";
        }
    }
    return NULL;
}

const char *cpu_lacks(const char *list) {
    return first_lacking(list, true);
}

bool cpu_has(const char *list) {
    return !first_lacking(list, false);
}

/* Each has the features of those before it too. */
static const struct {
    const char *model, *adds;
} OLDER_CPUS[] = {{"Opteron_G1", ",mmx,sse,sse2,"},
                  {"Opteron_G2", ",sse3,"},
                  {"Conroe", ",ssse3,"},
                  {"Penryn", ",sse4.1,"},
                  {"Nehalem", ",sse4,sse4.2,crc32,popcnt,"},
                  {"Westmere", ",aes,pclmul,"},
                  {"SandyBridge", ",avx,"},
                  {"IvyBridge", ",f16c,"},
                  {"Haswell", ",avx2,fma,bmi,bmi2,lzcnt,movbe,"},
                  {"Broadwell", ",adx,"}};

const char *oldest_cpu_with(const char *list) {
    const char *name = NULL;
    size_t needed = 0;
    bool has_any = false;
    for (size_t length; (length = next_name(&list, &name)) > 0; has_any = true) {
        char *word = heap_format(",%.*s,", (int)length, name);
        size_t first = 0;
        while (first < COUNT_OF(OLDER_CPUS) && !strstr(OLDER_CPUS[first].adds, word)) {
            first++;
        }
        needed = first > needed ? first : needed;
        free(word);
    }
    return has_any && needed < COUNT_OF(OLDER_CPUS) ? OLDER_CPUS[needed].model : NULL;
}
