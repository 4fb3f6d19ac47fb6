/* A small JSON parser, as a project might have one. */
#ifndef JSON_H
#define JSON_H

#include <stddef.h>

typedef enum json_kind {
    JSON_NULL,
    JSON_BOOLEAN,
    JSON_NUMBER,
    JSON_STRING,
    JSON_ARRAY,
    JSON_OBJECT
} json_kind;

typedef struct json_value {
    json_kind kind;
    double number;
    char *text, *key;                /* `key` is set in an object's members */
    struct json_value *first, *next; /* its first child, and its next sibling */
} json_value;

/* NULL unless the bytes are one JSON value. They need not end in a NUL. */
json_value *json_parse(const char *bytes, size_t length);

/* An object's member, or NULL. */
const json_value *json_member(const json_value *object, const char *key);

void json_free(json_value *value);

#endif
