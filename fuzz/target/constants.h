/* The constants that the code has been seen to compare with, as tokens for a dictionary. */
#pragma once

#include "base/text.h"

/* What a fork adds after this is kept too. */
void constants_start(void);

/* These pass over what is known already, or is of no use as a token. */
void constants_add_number(uint64_t value, size_t width);
void constants_add_bytes(const char *bytes, size_t most, bool is_string);

/* Appends a dictionary's lines for those that are new since the last call. */
void constants_take(spar_text *lines);
