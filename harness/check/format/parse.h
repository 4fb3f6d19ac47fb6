/* From a format's text to its rules. */
#pragma once

#include "check/format/scanner.h"

/* parse_lines.c: fills in the rules, the names and the sums. */
bool parse_rules(input_format *format, const char *bytes, size_t length, parse_error *error);

/* parse_item.c: a literal, or a name and what it stands for. */
rule *parse_item(scanner *source);

rule *rule_make(scanner *source, rule_kind kind, const char *name);

/* Marks the names in `formula` as counts, and returns it. */
const expression *as_count(scanner *source, const expression *formula);
