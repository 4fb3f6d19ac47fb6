/* A spar_answer is a number, a text or some bytes. Only this file knows how the last is kept. */
#pragma once

#include "base/context.h"

/* False for a number or a text. */
bool answer_bytes(spar_answer answer, const void **bytes, size_t *length);

/* The answer as text, which lives as long as the case. */
const char *answer_text(spar_answer answer, spar_context *context);

/* A copy that lives in `context`. */
spar_answer answer_keep(spar_answer answer, spar_context *context);

/* Whether they would be the same as text. */
bool answers_equal(spar_answer first, spar_answer second, spar_context *context);
