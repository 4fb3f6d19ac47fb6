/* What a program's or a library's own file says of its code. Addresses are the linker's. */
#pragma once

#include "base/heap.h"

typedef struct address_range {
    uint64_t start, size;
} address_range;

/* Empty if the file cannot be read. */
address_range elf_text_range(const char *path);

/* A program or a library in this process. */
typedef struct loaded_object {
    const char *path;
    uintptr_t bias; /* what was added to its addresses */
} loaded_object;

/* The program comes first. The caller frees the array. */
loaded_object *loaded_objects(size_t *count);

/* "put_avx2+0x1c" for an address in this process, as far as it has symbols. */
void describe_code(uintptr_t address, char *text, size_t size);
