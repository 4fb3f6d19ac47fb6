/* Timing two builds by turns.
 *
 * Repetitions in one process share its memory layout and its moment, so they understate the noise
 * between two runs. Hence many short processes, by turns and in random order: each neighbouring
 * pair is one observation, whose ratio cancels the machine's slow spells. A benchmark gets more
 * turns for as long as it is unclear on which side of the threshold it lies. */
#pragma once

#include "bench/suites/ab_state.h"

/* Times the pairs that are marked as being timed. It fails only if the A/B test is strict. */
bool take_turns(ab_test *ab, failure *error);
