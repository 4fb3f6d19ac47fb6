/* Reading a zip file through libarchive, which is loaded only when there is one to read. */
#pragma once

#include "base/failure.h"
#include "base/text.h"

typedef bool zip_visitor(const void *data, const spar_text *member, failure *error);

/* Hands over each member that has at most `longest` bytes. Nothing is unpacked to disk. */
bool zip_read(const char *path, size_t longest, zip_visitor *visit, const void *data,
              failure *error);
