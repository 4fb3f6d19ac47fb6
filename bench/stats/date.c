#include "bench/stats/date.h"

#include <string.h>
#include <time.h>

typedef struct cursor {
    const char *at, *end;
} cursor;

static bool take_one_of(cursor *text, const char *characters) {
    bool found = text->at < text->end && *text->at && strchr(characters, *text->at);
    text->at += found;
    return found;
}

static bool take_number(cursor *text, int digits, int most, int *value) {
    for (*value = 0; digits > 0; digits--) {
        if (!take_one_of(text, "0123456789")) {
            return false;
        }
        *value = *value * 10 + (text->at[-1] - '0');
    }
    return *value <= most;
}

static bool take_day(cursor *text, int64_t *midnight) {
    int year = 0;
    int month = 0;
    int day = 0;
    if (!(take_number(text, 4, 9998, &year) && take_one_of(text, "-/") &&
          take_number(text, 2, 12, &month) && take_one_of(text, "-/") &&
          take_number(text, 2, 31, &day))) {
        return false;
    }
    struct tm fields = {.tm_year = year - 1900, .tm_mon = month - 1, .tm_mday = day};
    *midnight = timegm(&fields);
    /* timegm moves a day that does not exist into another month. */
    return year >= 1970 && fields.tm_mon == month - 1;
}

static bool take_clock(cursor *text, int *seconds) {
    int hour = 0;
    int minute = 0;
    int second = 0;
    if (!(take_number(text, 2, 23, &hour) && take_one_of(text, ":") &&
          take_number(text, 2, 59, &minute)) ||
        (take_one_of(text, ":") && !take_number(text, 2, 60, &second))) {
        return false;
    }
    for (bool fraction = take_one_of(text, ".,"); fraction;) {
        fraction = take_one_of(text, "0123456789");
    }
    *seconds = hour * 3600 + minute * 60 + second;
    return true;
}

static bool take_zone(cursor *text, int *offset) {
    take_one_of(text, " ");
    if (!take_one_of(text, "+-")) {
        take_one_of(text, "Zz");
        return true;
    }
    int sign = text->at[-1] == '-' ? -1 : 1;
    int hours = 0;
    int minutes = 0;
    if (!take_number(text, 2, 23, &hours)) {
        return false;
    }
    bool has_minutes = take_one_of(text, ":") || text->at < text->end;
    if (has_minutes && !take_number(text, 2, 59, &minutes)) {
        return false;
    }
    *offset = sign * (hours * 3600 + minutes * 60);
    return true;
}

bool date_parse(const char *bytes, size_t length, int64_t *moment) {
    cursor text = {bytes, bytes + length};
    int64_t midnight = 0;
    int clock = 0;
    int offset = 0;
    if (!take_day(&text, &midnight) ||
        (take_one_of(&text, "Tt ") && !(take_clock(&text, &clock) && take_zone(&text, &offset))) ||
        text.at != text.end) {
        return false;
    }
    *moment = midnight + clock - offset;
    return true;
}

bool date_parse_local(const char *text, int64_t *moment) {
    static const char *const forms[] = {"%m/%d/%y %T", "%m/%d/%Y %T", "%a %b %d %T %Y"};
    for (size_t i = 0; i < sizeof forms / sizeof *forms; i++) {
        struct tm fields = {0};
        const char *end = strptime(text, forms[i], &fields);
        bool is_plain =
            !strchr(text, '/') || fields.tm_mday > 12 || fields.tm_mday == fields.tm_mon + 1;
        if (end && !*end && is_plain && fields.tm_year >= 70) {
            *moment = timegm(&fields);
            return true;
        }
    }
    return false;
}

label format_date(int64_t moment) {
    label date = {0};
    time_t seconds = moment;
    struct tm fields;
    if (gmtime_r(&seconds, &fields)) {
        strftime(date.text, sizeof date.text, "%Y-%m-%dT%H:%M:%SZ", &fields);
    }
    return date;
}
