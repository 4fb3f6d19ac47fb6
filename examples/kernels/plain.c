/* The references. The vector versions also leave their tails to these. */
#include "kernels.h"

uint32_t adler_c(uint32_t sum, const uint8_t *data, size_t length) {
    uint64_t low = sum & 0xFFFF;
    uint64_t high = sum >> 16;
    for (size_t i = 0; i < length; i++) { /* 64 bits hold the sums of 256 MB */
        low += data[i];
        high += low;
    }
    return (uint32_t)(high % ADLER_MODULUS << 16 | low % ADLER_MODULUS);
}

size_t encode_c(char *text, const uint8_t *data, size_t length) {
    size_t written = 0;
    for (size_t at = 0; at < length; at += 3) {
        size_t have = length - at;
        uint32_t bits = (uint32_t)data[at] << 16 | (have > 1 ? (uint32_t)data[at + 1] << 8 : 0) |
                        (have > 2 ? data[at + 2] : 0U);
        for (size_t i = 0; i < 4; i++) {
            text[written++] = (char)(i > have ? '=' : BASE64_LETTERS[bits >> (18 - 6 * i) & 63]);
        }
    }
    return written;
}

static int letter_value(char letter) {
    return letter >= 'A' && letter <= 'Z'   ? letter - 'A'
           : letter >= 'a' && letter <= 'z' ? letter - 'a' + 26
           : letter >= '0' && letter <= '9' ? letter - '0' + 52
           : letter == '+'                  ? 62
           : letter == '/'                  ? 63
                                            : -1;
}

ptrdiff_t decode_c(uint8_t *data, const char *text, size_t length) {
    for (int padding = 0; padding < 2 && length > 0 && text[length - 1] == '='; padding++) {
        length--;
    }
    ptrdiff_t written = 0;
    uint32_t bits = 0;
    for (size_t at = 0; at < length; at++) {
        int value = letter_value(text[at]);
        if (value < 0) {
            return -1;
        }
        bits = bits << 6 | (uint32_t)value;
        if (at % 4 > 0) {
            data[written++] = (uint8_t)(bits >> (6 - 2 * (at % 4)));
        }
    }
    return written;
}

bool is_utf8_c(const uint8_t *text, size_t length) {
    static const uint32_t least[] = {0, 0x80, 0x800, 0x10000};
    for (size_t at = 0; at < length;) {
        uint8_t lead = text[at++];
        size_t more = (size_t)(lead >= 0xC0) + (lead >= 0xE0) + (lead >= 0xF0);
        if ((lead >= 0x80 && more == 0) || lead >= 0xF8 || more > length - at) {
            return false;
        }
        uint32_t character = lead & (more ? 0x3FU >> more : 0x7FU);
        for (size_t i = 0; i < more; i++, at++) {
            if ((text[at] & 0xC0) != 0x80) {
                return false;
            }
            character = character << 6 | (text[at] & 0x3FU);
        }
        if (character < least[more] || character > 0x10FFFF ||
            (character >= 0xD800 && character <= 0xDFFF)) {
            return false;
        }
    }
    return true;
}

float dot_c(const float *a, const float *b, size_t count) {
    float sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum += a[i] * b[i];
    }
    return sum;
}

void blur_c(uint8_t *to, size_t to_stride, const uint8_t *from, size_t from_stride, size_t width,
            size_t height) {
    static const int weights[] = {1, 2, 1};
    for (size_t y = 0; y < height; y++) {
        for (size_t x = 0; x < width; x++) {
            int sum = 8;
            for (size_t i = 0; i < 9; i++) {
                sum +=
                    weights[i / 3] * weights[i % 3] * from[(y + i / 3) * from_stride + x + i % 3];
            }
            to[y * to_stride + x] = (uint8_t)(sum / 16);
        }
    }
}

void brighten_c(uint8_t *to, const uint8_t *from, size_t count, uint8_t amount) {
    for (size_t i = 0; i < count; i++) {
        to[i] = (uint8_t)(from[i] + amount > 255 ? 255 : from[i] + amount);
    }
}
