/* What matters most in a sweep, and how much of it a time budget pays for. */
#pragma once

#include "bench/worker/plan.h"

/* The nominal seconds of a row within the contest's bounds. */
static const double ROW_COST = 0.5;

/* The workloads' positions from the most important to the least, for the caller to free. */
size_t *plan_order(const sweep_plan *plan);

/* Leaves out what `seconds` cannot pay for. It goes by nominal costs and never by the clock, so the
 * same budget keeps the same rows on every night. */
void plan_fit(sweep_plan *plan, double seconds);

/* Leaves out all but `best` and `parse` at the headline sizes. */
void plan_keep_headlines(sweep_plan *plan);

/* In seconds, for the rows that are not left out. */
double workload_nominal_cost(const workload *work);

/* Whether it is at the contest's largest size, or is the problem's samples. */
bool workload_is_headline(const workload *work);
