/* Nearly valid inputs, made from valid ones without knowing their format. */
#pragma once

#include "base/text.h"

/* It may lay the text out in another way that people save files, and then makes up to two small
 * mistakes in it. The result depends only on the text and the seed, and may still be valid. */
void text_damage(spar_text *text, uint64_t seed);
