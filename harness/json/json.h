/* Jansson, made safe to build documents with. */
#pragma once

#include "base/failure.h"
#include "base/heap.h"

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
