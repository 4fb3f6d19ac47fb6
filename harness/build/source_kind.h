/* What a file's name says about how to build it. */
#pragma once

#include <stdbool.h>

#if defined(__aarch64__)
#define IS_ON_ARM true
#else
#define IS_ON_ARM false
#endif

typedef enum file_kind {
    FILE_OTHER,
    FILE_C, /* or assembly, which the C compiler takes too */
    FILE_CXX,
    FILE_NASM,
    FILE_PREBUILT, /* an object, an archive or a shared library */
} file_kind;

file_kind file_kind_of(const char *path);

/* The flags for a name such as codec_avx2.c: "" for most, and NULL for another architecture's. */
const char *instruction_set_flags(const char *path, bool is_for_arm);
