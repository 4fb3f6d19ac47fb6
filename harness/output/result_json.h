/* A run's result as the JSON of docs/cli.md. */
#pragma once

#include "findings/result.h"
#include "json/json.h"

/* {0} is the usual. */
typedef struct finding_style {
    const char *parser_name; /* in place of "parse" */
    bool exact_inputs;       /* in hexadecimal, whatever their length */
} finding_style;

/* A command adds fields of its own to each problem, and then makes the document from them. */
json_t *problem_to_json(const problem_result *result, finding_style style);
json_t *problems_to_json(const run_result *run);
/* It takes over the array. */
json_t *run_to_json(const run_result *run, json_t *problems);

extern const char *const check_kind_keys[CHECK_KINDS];
