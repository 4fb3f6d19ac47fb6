/* A small library that stands in for yours: it reads a text of whole numbers. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct codec_totals {
    uint64_t count, sum, checksum;
} codec_totals;

/* Reads numbers and white space up to the first byte that is neither. */
codec_totals codec_parse(const char *text, size_t length);

uint64_t checksum(const char *text, size_t length);

uint64_t count_lines_plain(const uint8_t *text, size_t length);
uint64_t count_lines(const uint8_t *text, size_t length);

#ifdef __cplusplus
}
#endif
