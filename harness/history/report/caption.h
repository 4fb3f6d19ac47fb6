/* Words that the terminal and Markdown both take from the summary. */
#pragma once

#include "base/json/json.h"
#include "base/units.h"
#include "bench/stats/judgement.h"

/* The benchmark itself if it has regressed, and each of its other metrics whose regression counts.
 */
json_t *regressed_metrics(const json_t *benchmark);

/* The benchmarks, and the regressions of their other metrics, worst first. */
json_t *ranked_entries(const json_t *benchmarks);

speed_verdict verdict_of(const json_t *entry);

/* A line of a terminal, with the value in a column; nothing for NULL. */
void text_add_field(spar_text *text, const char *name, const char *value);

/* "SOLVER on PROBLEM", for the caller to free. */
char *finding_caption(const json_t *found);

/* Its name, with its metric unless that is wall time, and its suite if the summary has several. The
 * caller frees it. */
char *benchmark_caption(const json_t *summary, const json_t *entry);

/* The figure under `seconds_key`, or for another metric than wall time that under `value_key`. */
label format_figure(const json_t *entry, const char *seconds_key, const char *value_key);

/* The steps of a regression that are still open, oldest first. */
json_t *open_steps(const json_t *entry);

/* "a, b, c and 4 more": the other benchmarks that have this cause; or NULL. The caller frees it. */
char *name_sharers(const json_t *cause);
