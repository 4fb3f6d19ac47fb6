/* Shrinking for a problem that has no moves of its own: edit the generator's choices and generate
 * again, which cannot give an invalid input. The tape's first value is the size. */
#pragma once

#include "problem/cases.h"

/* Records the choices that `recipe` makes. */
void shrink_draws_record(const case_recipe *recipe, draw_tape *tape, spar_context *context);

/* The input after edit number `move`, or NULL after the last. If `edited` is set, it receives the
 * choices that made that input. */
const void *shrink_draws(const case_recipe *recipe, int min_size, const draw_tape *tape,
                         uint64_t move, spar_context *context, draw_tape *edited);
