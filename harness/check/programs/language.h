/* The languages that spar builds, and what their runtimes need beyond a native program. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum language {
    LANGUAGE_UNKNOWN, /* an executable or a command */
    LANGUAGE_C,
    LANGUAGE_CPP,
    LANGUAGE_RUST,
    LANGUAGE_GO,
    LANGUAGE_JAVA,
    LANGUAGE_JAR,
    LANGUAGE_JAVASCRIPT,
    LANGUAGE_PYTHON,
} language;

typedef struct allowance {
    double default_seconds;
    uint64_t runtime_memory; /* on top of the memory limit */
} allowance;

language language_of_source(const char *path);

/* The language whose runtime a command such as /usr/bin/python3.11 is. */
language language_of_command(const char *command);

/* Whether the package format gives the file's ending to a language that spar does not build. */
bool language_is_foreign(const char *path);

/* The compiler or runtime that it needs on PATH; NULL for LANGUAGE_UNKNOWN. */
const char *language_tool(language written_in);

allowance language_allowance(language written_in);
