#include "base/answer.h"

#include <inttypes.h>
#include <string.h>

/* The struct has no field for a length, and gains none: batch solvers set its two fields one by
 * one. So bytes are marked by this very text, and `number` holds the address of their span. */
static const char BYTES_MARK[] = "(bytes)";

typedef struct byte_span {
    const void *bytes;
    size_t length;
} byte_span;

spar_answer spar_bytes(spar_context *context, const void *bytes, size_t length) {
    byte_span *span = spar_alloc(context, sizeof *span);
    *span = (byte_span){length ? bytes : "", length};
    return (spar_answer){(intptr_t)span, BYTES_MARK};
}

bool answer_bytes(spar_answer answer, const void **bytes, size_t *length) {
    if (answer.text != BYTES_MARK) {
        return false;
    }
    const byte_span *span =
        (const byte_span *)(intptr_t)answer.number; /* NOLINT(performance-no-int-to-ptr) */
    *bytes = span->bytes;
    *length = span->length;
    return true;
}

const char *answer_text(spar_answer answer, spar_context *context) {
    const void *bytes = NULL;
    size_t length = 0;
    if (!answer_bytes(answer, &bytes, &length)) {
        return answer.text ? answer.text : spar_string(context, "%" PRId64, answer.number).text;
    }
    char *digits = spar_alloc(context, 2 * length + 1);
    for (size_t i = 0; i < length; i++) {
        uint8_t byte = ((const uint8_t *)bytes)[i];
        digits[2 * i] = "0123456789abcdef"[byte >> 4];
        digits[2 * i + 1] = "0123456789abcdef"[byte & 0xF];
    }
    digits[2 * length] = '\0';
    return digits;
}

spar_answer answer_keep(spar_answer answer, spar_context *context) {
    const void *bytes = NULL;
    size_t length = 0;
    if (answer_bytes(answer, &bytes, &length)) {
        return spar_bytes(context, memcpy(spar_alloc(context, length), bytes, length), length);
    }
    return answer.text ? spar_string(context, "%s", answer.text) : answer;
}

bool answers_equal(spar_answer first, spar_answer second, spar_context *context) {
    byte_span a;
    byte_span b;
    if (answer_bytes(first, &a.bytes, &a.length) && answer_bytes(second, &b.bytes, &b.length)) {
        return a.length == b.length && memcmp(a.bytes, b.bytes, a.length) == 0;
    }
    return strcmp(answer_text(first, context), answer_text(second, context)) == 0;
}
