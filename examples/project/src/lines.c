#include "codec.h"

#include <string.h>

uint64_t count_lines_plain(const uint8_t *text, size_t length) {
    uint64_t count = 0;
    for (size_t i = 0; i < length; i++) {
        count += text[i] == '\n';
    }
    return count;
}

uint64_t count_lines(const uint8_t *text, size_t length) {
    uint64_t count = 0;
    for (size_t at = 0; at < length; count++) {
        const uint8_t *end = memchr(text + at, '\n', length - at);
        if (!end) {
            break;
        }
        at = (size_t)(end - text) + 1;
    }
    return count;
}
