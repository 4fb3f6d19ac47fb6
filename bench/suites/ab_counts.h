/* The part of an A/B test that Callgrind does. */
#pragma once

#include "bench/suites/ab_state.h"

/* Counts every pair into the results, as far as they can be counted and time allows. */
void ab_count(ab_test *ab);

/* Counts the pairs that were timed and have changed, in order to explain them. */
void ab_count_changed(ab_test *ab);

/* Gives each benchmark that has changed its cause, and keeps Callgrind's files for it. */
void ab_explain(ab_test *ab);

/* Why it cannot be counted; or NULL. */
const char *pair_refusal(const unit_pair *pair);
