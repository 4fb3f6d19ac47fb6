/* The report. One JSON summary, which docs/reference/json.md describes, is behind every form of it.
 */
#pragma once

#include "history/review.h"
#include "history/run_names.h"

/* `program` is how this program is called in the commands that the report suggests. */
json_t *report_summary(database *store, const review *reviewed, const char *program);

/* Adds the summary's "comparison" of the runs with these names. `until` may be NULL, for the last.
 */
bool report_compare(database *store, const review *reviewed, json_t *summary, const char *since,
                    const char *until, failure *error);

/* One self-contained HTML file. */
bool report_write_page(const review *reviewed, json_t *summary, const char *path, failure *error);

/* On standard output. A summary with a comparison is printed as that. */
void report_print_text(const json_t *summary);
void report_print_markdown(const json_t *summary);
void report_print_csv(const json_t *summary);
