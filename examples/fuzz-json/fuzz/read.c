/* A harness as libFuzzer, AFL++ and OSS-Fuzz know it. It has nothing of spar's. */
#include "../src/json.h"

#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    json_free(json_parse((const char *)data, size));
    return 0;
}
