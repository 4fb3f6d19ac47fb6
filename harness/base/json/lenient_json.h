/* JSON as benchmark tools and shells really write it. */
#pragma once

#include "base/json/json.h"

/* Appends the bytes as UTF-8, without a byte order mark. They may be UTF-16 if they have one. */
void text_add_decoded(spar_text *text, const char *bytes, size_t length);

/* Also takes NaN and Infinity (which become something other than a number), bytes that are not
 * UTF-8, a byte order mark, UTF-16 as PowerShell's `>` writes it, and the unescaped Windows path of
 * an "executable". Every number is a real.
 * NULL, with "source:line:column: cause", if it is still not JSON. */
json_t *lenient_json_parse(const char *bytes, size_t length, const char *source, failure *error);

/* The same for a shard that someone hands in, whose integers stay integers. */
json_t *lenient_json_read(const char *path, failure *error);

/* Refuses a text that would take far more memory, as lines or as JSON, than any results do. */
bool check_density(const char *bytes, size_t length, const char *source, failure *error);
