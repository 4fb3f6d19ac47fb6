/* A window on an input's bytes. A file is read a block at a time, so that an endless one costs no
 * memory and a large one is parsed while it is still in the cache. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum {
    STREAM_BLOCK = 1 << 16, /* the most that stream_fill can be asked for */
};

typedef struct stream {
    const char *at, *end;            /* the window */
    int descriptor;                  /* -1 once there is nothing more to read */
    int read_error;                  /* an errno */
    const char *unsent, *unsent_end; /* for bytes in memory that arrive in pieces */
    size_t piece;
    char *buffer;
    struct stream *utf16; /* if set, the undecoded bytes that this stream is made from */
    bool big_endian;
} stream;

stream stream_of_bytes(const char *bytes, size_t length);
stream stream_of_descriptor(int descriptor);
/* The bytes arrive at most `piece` at a time, as from a pipe. */
stream stream_of_pieces(const char *bytes, size_t length, size_t piece);

size_t stream_refill(stream *bytes, size_t wanted);

/* Widens the window to at least `wanted` bytes if the input has them, and returns its width. */
static inline size_t stream_fill(stream *bytes, size_t wanted) {
    size_t width = (size_t)(bytes->end - bytes->at);
    return width >= wanted ? width : stream_refill(bytes, wanted);
}

/* If the stream starts with a UTF-16 byte order mark, it gives UTF-8 from now on, mark included. */
void stream_detect_utf16(stream *bytes);

void stream_free(stream *bytes);
