/* A result as the JSON of docs/reference/json.md. What users read is also what crosses between
 * processes. */
#pragma once

#include "result/result.h"

enum {
    SHARD_FORMAT = 1
};

json_t *result_to_json(const run_result *run);

/* For a result that goes to another machine, which saves its inputs again: whatever their length,
 * they are all there, byte for byte. */
json_t *result_to_exact_json(const run_result *run);

/* Parts of that, for a command that lays them out in another way. */
json_t *problem_to_json(const run_result *run, const problem_result *result, bool is_exact);
json_t *finding_to_json(finding found, searcher command, bool is_exact);

/* Fills a result that has only its `command`, from what this release or an earlier one wrote. False
 * if the document is damaged. Free the result whatever the outcome. */
bool result_from_json(run_result *run, const json_t *document);

extern const char *const check_kind_keys[CHECK_KINDS];

/* A register of a sketch is written as a character from this one up. */
enum {
    FIRST_RANK_CHARACTER = '0'
};
