#include "runtime/read/stream.h"

#include "base/heap.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

enum {
    BUFFER_BYTES = 2 * STREAM_BLOCK,
    REPLACEMENT_CHARACTER = 0xFFFD,
};

stream stream_of_bytes(const char *bytes, size_t length) {
    bytes = bytes ? bytes : "";
    return (stream){.at = bytes, .end = bytes + length, .descriptor = -1};
}

stream stream_of_descriptor(int descriptor) {
    stream bytes = stream_of_bytes(NULL, 0);
    bytes.descriptor = descriptor;
    return bytes;
}

stream stream_of_pieces(const char *bytes, size_t length, size_t piece) {
    stream pieces = stream_of_bytes(NULL, 0);
    pieces.unsent = bytes;
    pieces.unsent_end = bytes + length;
    pieces.piece = piece;
    return pieces;
}

static size_t take_piece(stream *bytes, char *into, size_t room) {
    size_t left = (size_t)(bytes->unsent_end - bytes->unsent);
    size_t most = bytes->piece < room ? bytes->piece : room;
    size_t taken = left < most ? left : most;
    memcpy(into, bytes->unsent, taken);
    bytes->unsent += taken;
    return taken;
}

static size_t read_block(stream *bytes, char *into, size_t room) {
    if (bytes->unsent) {
        return take_piece(bytes, into, room);
    }
    ssize_t got = TEMP_FAILURE_RETRY(read(bytes->descriptor, into, room));
    if (got <= 0) {
        bytes->read_error = got < 0 ? errno : 0;
        bytes->descriptor = -1;
        return 0;
    }
    return (size_t)got;
}

static size_t utf8_encode(uint32_t character, char *into) {
    static const uint8_t leads[] = {0, 0, 0xC0, 0xE0, 0xF0};
    size_t size = 1U + (character >= 0x80) + (character >= 0x800) + (character >= 0x10000);
    for (size_t i = size - 1; i > 0; i--, character >>= 6) {
        into[i] = (char)(0x80 | (character & 0x3F));
    }
    into[0] = (char)(leads[size] | character);
    return size;
}

static uint32_t unit_at(const char *at, bool big_endian) {
    return (uint32_t)(uint8_t)at[!big_endian] << 8 | (uint8_t)at[big_endian];
}

static uint32_t next_utf16(stream *units, size_t width, bool big_endian) {
    uint32_t first = width >= 2 ? unit_at(units->at, big_endian) : REPLACEMENT_CHARACTER;
    uint32_t second = width >= 4 ? unit_at(units->at + 2, big_endian) : 0;
    if (first >> 10 == 0xD800 >> 10 && second >> 10 == 0xDC00 >> 10) {
        units->at += 4;
        return 0x10000 + ((first & 0x3FF) << 10 | (second & 0x3FF));
    }
    units->at += width >= 2 ? 2 : 1;
    return first >> 11 == 0xD800 >> 11 ? REPLACEMENT_CHARACTER : first;
}

static size_t decode_block(stream *bytes, char *into, size_t room) {
    size_t used = 0;
    for (size_t width; used + 4 <= room && (width = stream_fill(bytes->utf16, 4)) > 0;) {
        used += utf8_encode(next_utf16(bytes->utf16, width, bytes->big_endian), into + used);
    }
    bytes->read_error = bytes->utf16->read_error;
    return used;
}

size_t stream_refill(stream *bytes, size_t wanted) {
    size_t width = (size_t)(bytes->end - bytes->at);
    if (bytes->descriptor < 0 && bytes->unsent == bytes->unsent_end && !bytes->utf16) {
        return width;
    }
    if (!bytes->buffer) {
        bytes->buffer = heap_resize(NULL, BUFFER_BYTES, 1);
    }
    memmove(bytes->buffer, bytes->at, width);
    for (size_t got = 1; width < wanted && got > 0; width += got) {
        got = (bytes->utf16 ? decode_block : read_block)(bytes, bytes->buffer + width,
                                                         BUFFER_BYTES - width);
    }
    bytes->at = bytes->buffer;
    bytes->end = bytes->buffer + width;
    return width;
}

void stream_detect_utf16(stream *bytes) {
    uint32_t mark = stream_fill(bytes, 2) >= 2 ? unit_at(bytes->at, true) : 0;
    if (mark == 0xFEFF || mark == 0xFFFE) {
        stream *units = heap_zeroed(1, sizeof *units);
        *units = *bytes;
        *bytes = stream_of_bytes(NULL, 0);
        bytes->utf16 = units;
        bytes->big_endian = mark == 0xFEFF;
    }
}

void stream_free(stream *bytes) {
    if (bytes->utf16) {
        stream_free(bytes->utf16);
        free(bytes->utf16);
    }
    free(bytes->buffer);
}
