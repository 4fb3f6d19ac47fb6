/* What a Java file must be called, and which class to run, whatever its present name. */
#pragma once

#include <stddef.h>

/* Each is NULL where the source has none. */
typedef struct java_names {
    char *package;
    char *public_type; /* javac wants the file named after it */
    char *main_type;   /* Outer$Inner, if main is in a nested class */
} java_names;

java_names java_names_scan(const char *bytes, size_t length);
void java_names_free(java_names *names);
