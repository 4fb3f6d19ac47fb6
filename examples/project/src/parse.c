#include "codec.h"

/* A function that is inlined would be counted as part of its caller. */
__attribute__((noinline)) static size_t skip_space(const char *text, size_t length, size_t at) {
    while (at < length && (text[at] == ' ' || text[at] == '\n')) {
        at++;
    }
    return at;
}

static size_t read_number(const char *text, size_t length, size_t at, uint64_t *number) {
    for (*number = 0; at < length && text[at] >= '0' && text[at] <= '9'; at++) {
        *number = 10 * *number + (uint64_t)(text[at] - '0');
    }
    return at;
}

codec_totals codec_parse(const char *text, size_t length) {
    codec_totals totals = {.checksum = checksum(text, length)};
    for (size_t at = skip_space(text, length, 0); at < length; totals.count++) {
        uint64_t number = 0;
        size_t end = read_number(text, length, at, &number);
        if (end == at) {
            break;
        }
        totals.sum += number;
        at = skip_space(text, length, end);
    }
    return totals;
}
