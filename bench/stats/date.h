/* Moments in time, as seconds since 1970 in UTC. */
#pragma once

#include "base/units.h"

#include <stddef.h>

/* ISO 8601: 2026-03-01, then optionally T or a space, 02:30[:00[.5]], and Z or an offset. Without
 * either it is taken as UTC. Slashes in the date are read too, as early Google Benchmarks wrote. */
bool date_parse(const char *bytes, size_t length, int64_t *moment);

/* The dates that a locale writes, taken as UTC, if they can be read in only one way:
 * "03/14/19 09:00:00" and "Thu Mar 14 09:00:00 2019", but not "03/04/19 09:00:00". */
bool date_parse_local(const char *text, int64_t *moment);

label format_date(int64_t moment); /* 2026-03-01T02:30:00Z */
