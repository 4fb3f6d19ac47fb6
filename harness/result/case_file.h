/* A case as a file. It is named by the hash of what it holds, and its suffix gives its form. */
#pragma once

#include "base/failure.h"
#include "runtime/subject/test_case.h"

/* "input", "printed", "bytes" or "draws". An unknown name is taken as the first. */
const char *case_form_name(case_form form);
case_form case_form_named(const char *name);

/* For the caller to free. */
char *case_path(const char *folder, case_form form, const spar_text *text);

/* Any file that has none of the other suffixes is CASE_TEXT. */
case_form case_form_of(const char *path);
/* Whether it has the suffix of its form. */
bool is_case_file(const char *path);

/* Replaces `loaded`. */
bool case_load(const char *path, test_case *loaded, failure *error);
