#include "base/units.h"

#include "base/heap.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

typedef struct unit {
    const char *name;
    double scale;
} unit;

/* Beyond 2^53 a double no longer holds every whole number. */
static const double LARGEST_EXACT = 0x1p53;

/* Plain decimals only: strtod alone would also take signs, "nan" and hexadecimal. */
static bool parse_scaled(const char *text, const unit *units, size_t count, double *value) {
    char *end = NULL;
    double number = strtod(text, &end);
    bool starts_well = (text[0] >= '0' && text[0] <= '9') || text[0] == '.';
    if (!starts_well || end == text || strspn(text, "0123456789.eE+-") < (size_t)(end - text)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        if (strcasecmp(end, units[i].name) == 0) {
            *value = number * units[i].scale;
            return *value < LARGEST_EXACT;
        }
    }
    return false;
}

bool parse_duration(const char *text, double *seconds) {
    static const unit units[] = {{"", 1},     {"ms", 1e-3}, {"s", 1},    {"m", 60},
                                 {"min", 60}, {"h", 3600},  {"d", 86400}};
    return parse_scaled(text, units, COUNT_OF(units), seconds);
}

bool parse_size(const char *text, uint64_t *bytes) {
    static const unit units[] = {{"", 1},         {"B", 1},       {"K", 0x1p10},   {"KB", 0x1p10},
                                 {"KiB", 0x1p10}, {"M", 0x1p20},  {"MB", 0x1p20},  {"MiB", 0x1p20},
                                 {"G", 0x1p30},   {"GB", 0x1p30}, {"GiB", 0x1p30}, {"T", 0x1p40}};
    double value = 0;
    if (!parse_scaled(text, units, COUNT_OF(units), &value)) {
        return false;
    }
    *bytes = (uint64_t)value;
    return true;
}

bool parse_count(const char *text, uint64_t *count) {
    static const unit units[] = {{"", 1}, {"k", 1e3}, {"M", 1e6}, {"G", 1e9}};
    double value = 0;
    if (!parse_scaled(text, units, COUNT_OF(units), &value)) {
        return false;
    }
    /* 1.1k is whole, though 1.1 * 1000 is not quite in binary. */
    *count = (uint64_t)value;
    *count += value - (double)*count >= 0.5;
    double off = value - (double)*count;
    return off <= value * 1e-15 && -off <= value * 1e-15;
}

bool parse_unsigned(const char *text, uint64_t *value) {
    if (!text[0] || text[strspn(text, "0123456789")]) {
        return false;
    }
    errno = 0;
    *value = strtoull(text, NULL, 10);
    return errno == 0;
}

bool parse_real(const char *text, double *value) {
    static const unit none = {"", 1};
    return parse_scaled(text, &none, 1, value);
}

/* Three significant digits, in the largest of the rising `units` that keeps a whole part. */
static label format_scaled(double value, const unit *units, size_t count) {
    size_t chosen = 0;
    while (chosen + 1 < count && value >= units[chosen + 1].scale * 0.9995) {
        chosen++;
    }
    value /= units[chosen].scale;
    int decimals = (value < 9.995) + (value < 99.95);
    label result;
    snprintf(result.text, sizeof result.text, "%.*f%s", decimals, value, units[chosen].name);
    return result;
}

label format_duration(double seconds) {
    static const unit units[] = {{" ns", 1e-9}, {" us", 1e-6}, {" ms", 1e-3}, {" s", 1}};
    if (!(seconds >= 100 && seconds <= LARGEST_EXACT)) {
        return format_scaled(seconds, units, COUNT_OF(units));
    }
    uint64_t whole = (uint64_t)seconds;
    label result;
    if (whole < 3600) {
        snprintf(result.text, sizeof result.text, "%dm %02ds", (int)whole / 60, (int)whole % 60);
    } else {
        snprintf(result.text, sizeof result.text, "%" PRIu64 "h %02dm", whole / 3600,
                 (int)(whole / 60 % 60));
    }
    return result;
}

label format_size(uint64_t bytes) {
    static const unit units[] = {{"K", 0x1p10}, {"M", 0x1p20}, {"G", 0x1p30}, {"T", 0x1p40}};
    if (bytes >= 1024) {
        return format_scaled((double)bytes, units, COUNT_OF(units));
    }
    label result;
    snprintf(result.text, sizeof result.text, "%d B", (int)bytes);
    return result;
}

label format_count(uint64_t count) {
    char digits[24];
    int length = snprintf(digits, sizeof digits, "%" PRIu64, count);
    label result = {{0}};
    for (int i = 0, used = 0; i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0) {
            result.text[used++] = ',';
        }
        result.text[used++] = digits[i];
    }
    return result;
}

label format_rate(double per_second) {
    static const unit units[] = {{"/s", 1}, {"k/s", 1e3}, {"M/s", 1e6}, {"G/s", 1e9}};
    return format_scaled(per_second, units, COUNT_OF(units));
}
