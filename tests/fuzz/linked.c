/* A harness among the sources of a program that has problems too. */
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const unsigned char *data, size_t size);

int LLVMFuzzerTestOneInput(const unsigned char *data, size_t size) {
    if (size >= strlen("linked") && memcmp(data, "linked", strlen("linked")) == 0) {
        abort();
    }
    return 0;
}
