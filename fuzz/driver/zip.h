/* Reading a zip file through libarchive, which is loaded only when there is one to read. */
#pragma once

#include "base/failure.h"
#include "base/text.h"

typedef bool zip_visitor(void *data, const spar_text *member, failure *error);

/* Hands over each member; of one that has more than `longest` bytes, only a little more than that.
 * Nothing is unpacked to disk, and a file that would unpack to far too much is refused. */
bool zip_read(const char *path, size_t longest, zip_visitor *visit, void *data, failure *error);
