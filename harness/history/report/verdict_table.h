/* Verdicts on speed, for a terminal and for scripts. */
#pragma once

#include "base/output/style.h"
#include "base/units.h"
#include "bench/stats/comparison.h"

/* The table, worst first, and a line of totals, on standard output. */
void comparison_print(const comparison *compared);

/* The table of the object's "functions", if it has any. */
void functions_print(const json_t *cause);

/* {"schema", "threshold", "benchmarks"} */
json_t *comparison_json(const comparison *compared);

style verdict_style(speed_verdict verdict);

label format_factor(double ratio); /* 3.1x */
label format_change(double ratio); /* +12.0%, or 3.1x from double up; empty for NAN */

/* "2 regressions, 1 inconclusive, 47 unchanged" */
void text_add_totals(spar_text *text, const size_t totals[SPEED_VERDICTS]);
