#include "fuzz/target/harness.h"

#include "fuzz/target/foreign.h"
#include "fuzz/target/heap_watch.h"
#include "fuzz/target/settings.h"
#include "fuzz/target/watch.h"

#include <string.h>

bool harness_is_linked(void) {
    return __real_LLVMFuzzerTestOneInput != NULL;
}

void harness_initialize(int *argc, char ***argv) {
    if (__real_LLVMFuzzerInitialize) {
        __real_LLVMFuzzerInitialize(argc, argv);
    }
}

__attribute__((noinline)) int spar_fuzz_call_harness(const uint8_t *bytes, size_t length) {
    length = length < settings()->longest ? length : settings()->longest;
    uint8_t *block = heap_checked(malloc(length > 0 ? length : 1));
    if (length > 0) {
        memcpy(block, bytes, length);
    } else if (__asan_poison_memory_region) {
        __asan_poison_memory_region(block, 1); /* even malloc(0) would allow one byte to be read */
    }
    int verdict = __real_LLVMFuzzerTestOneInput(block, length);
    free(block);
    return verdict;
}

static const void *examine_bytes(examiner *judge, const char *bytes, size_t length) {
    (void)judge;
    status_enter(CALLBACK_PARSE);
    watch_begin();
    leaks_open();
    spar_fuzz_call_harness((const uint8_t *)bytes, length);
    leaks_close();
    watch_die_if_faulty(watch_end());
    return NULL;
}

subject harness_subject(void) {
    return (subject){.name = HARNESS_TARGET, .examine_bytes = examine_bytes};
}
