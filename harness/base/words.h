/* Splitting a command line, or a list of flags, into words. */
#pragma once

#include "base/heap.h"
#include "base/text.h"

typedef enum command_shape {
    COMMAND_PLAIN,       /* words and quotes alone */
    COMMAND_NEEDS_SHELL, /* it has a pipe, a variable, a wildcard or the like */
    COMMAND_UNBALANCED,  /* a quote is never closed */
} command_shape;

/* Adds the words as a POSIX shell would read them. They mean something only if the line is plain.
 */
command_shape split_command(const char *bytes, size_t length, string_list *words);

/* Adds the words between white space; quotes are not special. */
void split_on_space(const char *string, string_list *words);

/* Adds the lines, without their ends. */
void split_into_lines(const char *string, string_list *lines);

/* The same for strings that each end in a NUL, as `git -z` prints them; and the other way round. */
void split_on_nul(const spar_text *text, string_list *strings);
void join_with_nul(const string_list *strings, spar_text *text);

void words_append(string_list *list, const string_list *more);

/* The last part of a path. */
const char *path_name(const char *path);
