/* Moments in time, as seconds since 1970 in UTC. */
#pragma once

#include "base/units.h"

#include <stddef.h>

/* ISO 8601: 2026-03-01, then optionally T or a space, 02:30[:00[.5]], and Z or an offset. Without
 * either it is taken as UTC. Slashes in the date are read too, as early Google Benchmarks wrote. */
bool date_parse(const char *bytes, size_t length, int64_t *moment);

label format_date(int64_t moment); /* 2026-03-01T02:30:00Z */
