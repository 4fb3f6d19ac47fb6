/* Jansson, made safe to build documents with. */
#pragma once

#include "base/failure.h"
#include "base/heap.h"
#include "base/text.h"

#include <jansson.h>

/* Routes Jansson's allocations through heap.h, so that its constructors cannot return NULL for
 * want of memory. The command line calls this first. */
void json_check_allocations(void);

/* A string from any bytes: what is not UTF-8 becomes U+FFFD. NULL gives JSON's null. */
json_t *json_bytes(const char *bytes, size_t length);
json_t *json_text(const char *string);
json_t *json_strings(const string_list *list);

/* Seeds and the like outgrow a double, so they are strings. */
json_t *json_unsigned_text(uint64_t value);

/* A new object that holds "schema": 1. */
json_t *json_document(void);

/* Replaces the file with the document, and releases that. */
bool json_save(json_t *document, const char *path, failure *error);

/* Prints the document on standard output and releases it. */
void json_print(json_t *document);

/* What spar itself has written, in a text or a file; NULL if it is not there, or is not JSON. */
json_t *json_parse(const spar_text *text);
json_t *json_read(const char *path);

/* The member if it is a string and not empty, else NULL. */
const char *member_text(const json_t *object, const char *key);

/* The member if it is a number, else NAN. */
double member_number(const json_t *object, const char *key);

/* The member if it is a string, else "". */
const char *member_or_empty(const json_t *object, const char *key);

bool member_is(const json_t *object, const char *key, const char *text);

/* The member if it is a whole number above 0, else 0. */
uint64_t member_count(const json_t *object, const char *key);

/* A copy of member_text, for the caller to free. */
char *member_copy(const json_t *object, const char *key);

/* Adds the strings of a member that is an array. */
void member_strings(const json_t *object, const char *key, string_list *list);
