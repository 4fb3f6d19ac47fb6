/* Durations, sizes and counts as people type and read them. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

bool parse_duration(const char *text, double *seconds); /* 500ms, 30s, 10m, 8h, 2d; 2 is 2s */
bool parse_size(const char *text, uint64_t *bytes);     /* 4096, 64K, 256M, 256MB, 2GiB */
bool parse_count(const char *text, uint64_t *count);    /* 100000, 100k, 2.5M, 1e9 */
bool parse_unsigned(const char *text, uint64_t *value); /* digits alone */
bool parse_real(const char *text, double *value);       /* finite and not negative */

/* Returned by value, so `printf("%s", format_count(n).text)` needs no buffer. */
typedef struct label {
    char text[32];
} label;

label format_duration(double seconds); /* 12.3 ns, 1.50 s, 2h 05m */
label format_size(uint64_t bytes);     /* 512 B, 1.5M */
label format_count(uint64_t count);    /* 2,437,923 */
label format_rate(double per_second);  /* 1.25M/s */
