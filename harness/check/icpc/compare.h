/* Comparing a program's output with the answer, as the ICPC default output validator does. */
#pragma once

#include "base/failure.h"
#include "base/heap.h"
#include "base/text.h"

/* {0} compares tokens, ignoring ASCII case. */
typedef struct match_rules {
    bool case_sensitive, space_sensitive;
    bool has_tolerance;
    double absolute, relative; /* a number within either is accepted */
} match_rules;

/* Applies flags such as `float_tolerance 1e-6` on top of `rules`. */
bool match_rules_parse(match_rules *rules, const string_list *flags, failure *error);

/* Whether they agree. If not, the first difference is described in `why`, with white space and
 * invisible characters spelled out. */
bool outputs_agree(const match_rules *rules, const spar_text *expected, const spar_text *actual,
                   spar_text *why);

/* Replaces `tidy` with the text less carriage returns and the white space that ends each line and
 * the whole. */
void output_tidy(const spar_text *output, spar_text *tidy);
