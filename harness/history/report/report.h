/* The report. One JSON summary, which docs/report.md describes, is behind every form of it. */
#pragma once

#include "history/review.h"

/* `program` is how this program is called in the commands that the report suggests. */
json_t *report_summary(database *store, const review *reviewed, const char *program);

/* One self-contained HTML file. */
bool report_write_page(const review *reviewed, json_t *summary, const char *path, failure *error);

/* On standard output. */
void report_print_text(const json_t *summary);
void report_print_markdown(const json_t *summary);
void report_print_csv(const json_t *summary);
