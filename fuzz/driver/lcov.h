/* Line coverage, as lcov's text format holds it. */
#pragma once

#include "result/coverage.h"

typedef bool file_filter(const void *data, const covered_file *file);

/* Takes in the records of the files that `is_wanted` accepts. Lines that it does not know are
 * passed over. */
void lcov_read(const char *text, file_filter *is_wanted, const void *data, line_coverage *coverage);
