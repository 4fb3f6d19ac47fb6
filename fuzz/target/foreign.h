/* What a fuzz target takes from the sanitizers, the fuzzer and the user's harness. Each is NULL in
 * a program that lacks it, as one that is built for coverage lacks most.
 *
 * The linker is told to wrap some names. It then sends every use of NAME to our __wrap_NAME, and
 * lets us reach the original as __real_NAME. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define OPTIONAL __attribute__((weak))

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl*): these are the tools' own names */
const char *__asan_get_report_description(void) OPTIONAL;
void __asan_poison_memory_region(const volatile void *start, size_t size) OPTIONAL;
void __lsan_disable(void) OPTIONAL;
void __lsan_enable(void) OPTIONAL;
int __lsan_do_recoverable_leak_check(void) OPTIONAL;
void __ubsan_get_current_report_data(const char **kind, const char **message, const char **file,
                                     unsigned *line, unsigned *column, char **address) OPTIONAL;
size_t __sanitizer_get_current_allocated_bytes(void) OPTIONAL;
int __sanitizer_install_malloc_and_free_hooks(void (*on_malloc)(const volatile void *, size_t),
                                              void (*on_free)(const volatile void *)) OPTIONAL;

/* A byte for each edge, which counts how often this execution took it. */
extern uint8_t *__afl_area_ptr OPTIONAL;
extern uint32_t __afl_map_size OPTIONAL;

int __real_LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) OPTIONAL;
int __real_LLVMFuzzerInitialize(int *argc, char ***argv) OPTIONAL;
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl*) */

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t length, size_t room, unsigned seed) OPTIONAL;
size_t LLVMFuzzerCustomCrossOver(const uint8_t *first, size_t first_length, const uint8_t *second,
                                 size_t second_length, uint8_t *crossed, size_t room,
                                 unsigned seed) OPTIONAL;
