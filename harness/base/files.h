/* Whole files and folders. Failing to read is STATUS_USAGE; failing to write, STATUS_ENVIRONMENT.
 */
#pragma once

#include "base/failure.h"
#include "base/heap.h"
#include "base/text.h"

enum {
    LARGEST_SETTINGS_FILE = 1 << 20, /* one that a person writes */
    LARGEST_RESULT_FILE = 256 << 20, /* years of data.js stay far below this */
};

/* Appends the file to `text`. One over 1 GiB, such as an endless device, is refused. */
bool file_read(const char *path, spar_text *text, failure *error);

/* The same with a lower limit, of whole MiB. A file that is past it is refused unread. */
bool file_read_up_to(const char *path, size_t most, spar_text *text, failure *error);

/* Whether it is a file with these bytes somewhere in it. */
bool file_mentions(const char *path, const char *string);

/* Creates or replaces the file atomically, and makes the folders above it. */
bool file_replace(const char *path, const void *bytes, size_t length, failure *error);

bool file_copy(const char *from, const char *to, failure *error);

/* Writes all the bytes, or returns false with errno set. */
bool write_fully(int descriptor, const void *bytes, size_t length);

bool is_file(const char *path);
bool is_folder(const char *path);

/* Whether it belongs to the compiler or an installed library. */
bool is_system_file(const char *path);

/* When it was last written, in seconds since 1970; 0 if it does not exist. */
double file_time(const char *path);
/* The same for its last change of any kind, which no program can set back. */
double file_change_time(const char *path);

/* Like mkdir -p. */
bool folder_make(const char *path, failure *error);
bool folder_make_above(const char *path, failure *error);

/* Adds the paths of the files below `folder`, at any depth, whose names end in `suffix`, and sorts
 * the list. Hidden files and folders are left out. */
bool folder_find(const char *folder, const char *suffix, string_list *paths, failure *error);

/* A new folder under $TMPDIR, whose path the caller frees; NULL on failure. */
char *folder_make_temporary(failure *error);

/* Fails if none can be made, so that the user's own programs are not blamed for that. */
bool temporary_folder_check(failure *error);

/* Like rm -rf. */
void folder_remove(const char *path);

/* NAME.ans or NAME.out beside NAME.in, which the caller frees; NULL if there is neither. */
char *answer_file_for(const char *input_path);
