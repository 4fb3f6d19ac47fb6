/* The tokens that the engines splice into inputs. */
#pragma once

#include "fuzz/driver/fuzz_target.h"

/* Appends the tokens of a dictionary in AFL++'s and libFuzzer's format, spelt so that both take
 * them. A line that is no token is left out, and `complaints` gains "NAME:LINE: WHY" for it. */
void dictionary_read(const char *name, const spar_text *text, spar_text *tokens,
                     string_list *complaints);

/* Those of the strings in the target's sources, of the dictionaries that come with spar, and of the
 * entry's own. The result is told of lines that are left out. */
bool dictionary_gather(const fuzz_target *target, spar_text *tokens, problem_result *result,
                       failure *error);
