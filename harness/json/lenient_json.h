/* JSON as benchmark tools and shells really write it. */
#pragma once

#include "json/json.h"

/* Appends the bytes as UTF-8, without a byte order mark. They may be UTF-16 if they have one. */
void text_add_decoded(spar_text *text, const char *bytes, size_t length);

/* Also takes NaN and Infinity (which become something other than a number), bytes that are not
 * UTF-8, a byte order mark, UTF-16 as PowerShell's `>` writes it, and the unescaped Windows path of
 * an "executable". Every number is a real.
 * NULL, with "source:line:column: cause", if it is still not JSON. */
json_t *lenient_json_parse(const char *bytes, size_t length, const char *source, failure *error);

/* The same for a file that spar wrote, whose integers stay integers. */
json_t *json_read(const char *path, failure *error);

/* The member if it is a string and not empty, else NULL. */
const char *member_text(const json_t *object, const char *key);

/* The member if it is a number, else NAN. */
double member_number(const json_t *object, const char *key);

/* The member if it is a string, else "". */
const char *member_or_empty(const json_t *object, const char *key);

bool member_is(const json_t *object, const char *key, const char *text);
