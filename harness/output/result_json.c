#include "output/result_json.h"

#include "base/hash.h"
#include "subject/case_file.h"

#include <stdlib.h>
#include <string.h>

/* A larger input is left to its file. */
enum {
    LARGEST_INLINE_INPUT = 1 << 20
};

static void set_text(json_t *object, const char *key, const char *string) {
    json_object_set_new(object, key, json_text(string ? string : ""));
}

static json_t *hex_json(const spar_text *bytes) {
    spar_text digits = {0};
    for (size_t i = 0; i < bytes->length; i++) {
        spar_printf(&digits, "%02x", (uint8_t)bytes->data[i]);
    }
    json_t *string = json_text(text_string(&digits));
    text_free(&digits);
    return string;
}

static json_t *finding_json(const finding *found, const finding_style *style) {
    json_t *object = json_object();
    const spar_text *input = &found->input.text;
    bool is_renamed = style->parser_name && strcmp(found->solver, PARSER_NAME) == 0;
    char *cause = finding_cause(found);
    set_text(object, "verdict", verdict_name(found->verdict));
    set_text(object, "solver", is_renamed ? style->parser_name : found->solver);
    set_text(object, "cause", cause);
    free(cause);
    set_text(object, "kind", case_form_name(found->input.form));
    if (style->exact_inputs) {
        json_object_set_new(object, "input_hex", hex_json(input));
    } else if (input->length <= LARGEST_INLINE_INPUT) {
        json_object_set_new(object, "input", json_bytes(text_string(input), input->length));
    }
    set_text(object, "expected", found->expected);
    set_text(object, "actual", found->actual);
    set_text(object, "detail", found->detail);
    set_text(object, "drawing", found->drawing);
    json_object_set_new(object, "minimal", json_boolean(found->shrunk != SHRINK_UNFINISHED));
    json_object_set_new(object, "smallest", json_boolean(found->shrunk == SHRINK_SMALLEST));
    set_text(object, "file", found->file);
    set_text(object, "replay", found->replay);
    if (found->ignored) {
        set_text(object, "ignored", found->ignored);
    }
    return object;
}

const char *const check_kind_keys[CHECK_KINDS] = {
    "reference", "answer_file", "solvers", "relations", "own_checks", "threads", "nearly_valid"};

/* The kinds that only --limits and replays have are left out where they are 0. */
static void add_tally(json_t *object, const case_tally *checked) {
    json_t *checks = json_object();
    for (int kind = 0; kind < CHECK_KINDS; kind++) {
        if (kind <= CHECK_RELATIONS || checked->checks[kind] > 0) {
            json_object_set_new(checks, check_kind_keys[kind],
                                json_integer((json_int_t)checked->checks[kind]));
        }
    }
    set_text(object, "digest", format_hash(checked->digest).text);
    json_object_set_new(object, "checks", checks);
    json_object_set_new(object, "unreached", json_integer((json_int_t)checked->unreached));
}

json_t *problem_to_json(const problem_result *result, finding_style style) {
    json_t *findings = json_array();
    for (size_t i = 0; i < result->finding_count; i++) {
        json_array_append_new(findings, finding_json(&result->findings[i], &style));
    }
    json_t *distinct = result->distinct ? json_integer((json_int_t)result->distinct) : NULL;
    json_t *object = json_pack("{so si sI so* sf so so so}", "name", json_text(result->name),
                               "generator_version", result->generator_version, "cases",
                               (json_int_t)result->cases, "distinct", distinct, "seconds",
                               result->seconds, "solvers", json_strings(&result->solvers), "notes",
                               json_strings(&result->notes), "findings", findings);
    if (result->verified) {
        add_tally(object, &result->verified->checked);
        json_object_set_new(object, "not_run", json_strings(&result->not_run));
    }
    return object;
}

json_t *problems_to_json(const run_result *run) {
    json_t *problems = json_array();
    for (size_t i = 0; i < run->problem_count; i++) {
        json_array_append_new(problems, problem_to_json(&run->problems[i], (finding_style){0}));
    }
    return problems;
}

json_t *run_to_json(const run_result *run, json_t *problems) {
    json_t *document = json_document();
    json_object_set_new(document, "seed", json_unsigned_text(run->seed));
    json_object_set_new(document, "seconds", json_real(run->seconds));
    json_object_set_new(document, "interrupted", json_boolean(run->interrupted));
    json_object_set_new(document, "problems", problems);
    return document;
}
