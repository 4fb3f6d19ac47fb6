/* Faults that end in shared functions. An input's first byte names a fault, and its second one of
 * the ways to it. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static volatile unsigned sink;

/* NOLINTBEGIN(clang-analyzer-*,bugprone-branch-clone): the faults are what it is for */

static void die(const char *why) {
    fputs(why, stderr);
    abort();
}

static unsigned get16(const uint8_t *at) {
    return (unsigned)at[0] << 8 | at[1];
}

static unsigned *new_node(void) {
    return calloc(1, sizeof(unsigned));
}

/* Its own loop is wrong, whoever calls it. */
static void skip_word(const uint8_t *at) {
    while (*at != ' ') {
        sink = *at++;
    }
}

static void nest_lists(size_t depth) {
    if (depth > 0) {
        nest_lists(depth + 1);
    }
    sink++;
}

static void nest_maps(size_t depth) {
    if (depth > 0) {
        nest_maps(depth + 1);
    }
    sink--;
}

static void read_header(const uint8_t *data) {
    if (data[0] == 'a') {
        die("header\n");
    } else if (data[0] == 'b') {
        sink = get16(data + 2);
        sink = get16(data + 4);
    } else if (data[0] == 'c') {
        sink = *new_node();
    } else if (data[0] == 'w') {
        skip_word(data);
    } else if (data[0] == 's') {
        nest_lists(1);
    }
}

static void read_body(const uint8_t *data) {
    if (data[0] == 'a') {
        die("body\n");
    } else if (data[0] == 'b') {
        sink = get16(data + 2);
    } else if (data[0] == 'c') {
        sink = *new_node();
    } else if (data[0] == 'w') {
        skip_word(data);
    } else if (data[0] == 's') {
        nest_maps(1);
    }
}

/* NOLINTEND(clang-analyzer-*,bugprone-branch-clone) */

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size >= 2 && data[1] == '1') {
        read_header(data);
    } else if (size >= 2 && data[1] == '2') {
        read_body(data);
    }
    return 0;
}
