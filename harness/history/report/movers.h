/* A comparison of two runs, in the order and the words that the terminal and Markdown share. */
#pragma once

#include "base/json/json.h"

/* Its benchmarks and their other regressions: by verdict, and then the largest change first. */
json_t *ranked_movers(const json_t *changes);

/* A bar for the entry's change, as long as its share of the largest among `movers`. It is empty
 * unless the change is a regression or an improvement. */
void text_add_bar(spar_text *text, const json_t *entry, const json_t *movers);

/* "8.1% less time overall", for the comparison or one of its machines. The caller frees it. */
char *overall_change(const json_t *changes, const json_t *part);

/* "new", "fixed", or "found and fixed". */
const char *finding_change(const json_t *found);
