#include "output/shard_json.h"

#include "base/units.h"
#include "subject/case_file.h"
#include "json/json.h"

#include <string.h>

/* A register is a character from '0' up. */
enum {
    FIRST_RANK_CHARACTER = '0',
    HIGHEST_RANK = 64 - SKETCH_BITS,
};

static json_t *sketch_json(const sketch *inputs) {
    char text[SKETCH_REGISTERS];
    for (size_t i = 0; i < SKETCH_REGISTERS; i++) {
        text[i] = (char)(FIRST_RANK_CHARACTER + inputs->registers[i]);
    }
    return json_stringn(text, sizeof text);
}

json_t *shard_label_json(const shard_label *shard) {
    return json_pack("{si sI sI so}", "format", SHARD_FORMAT, "index", (json_int_t)shard->index,
                     "count", (json_int_t)shard->count, "run", json_text(shard->run));
}

json_t *shard_to_json(const run_result *run, const shard_label *shard, finding_style style) {
    json_t *problems = json_array();
    for (const problem_result *each = run->problems; each < run->problems + run->problem_count;
         each++) {
        json_t *problem = problem_to_json(each, style);
        json_object_set_new(problem, "sketch", sketch_json(&each->verified->inputs));
        json_array_append_new(problems, problem);
    }
    json_t *document = run_to_json(run, problems);
    json_object_set_new(document, "shard", shard_label_json(shard));
    return document;
}

static bool read_sketch(const char *text, sketch *inputs) {
    for (size_t i = 0; i < SKETCH_REGISTERS; i++) {
        if (text[i] < FIRST_RANK_CHARACTER || text[i] > FIRST_RANK_CHARACTER + HIGHEST_RANK) {
            return false;
        }
        inputs->registers[i] = (uint8_t)(text[i] - FIRST_RANK_CHARACTER);
    }
    return text[SKETCH_REGISTERS] == '\0';
}

static bool read_count(const json_t *object, const char *key, uint64_t *count) {
    const json_t *value = json_object_get(object, key);
    *count = (uint64_t)json_integer_value(value);
    return json_is_integer(value) && json_integer_value(value) >= 0;
}

/* One that may be absent, and is then 0. */
static bool read_optional_count(const json_t *object, const char *key, uint64_t *count) {
    return !json_object_get(object, key) || read_count(object, key, count);
}

static bool read_strings(const json_t *array, string_list *list) {
    for (size_t i = 0; json_is_string(json_array_get(array, i)); i++) {
        string_list_add(list, json_string_value(json_array_get(array, i)));
    }
    return json_is_array(array) && list->count == json_array_size(array);
}

static char *copy_field(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text && text[0] ? heap_copy(text) : NULL;
}

static void read_input(const json_t *object, test_case *input) {
    const json_t *text = json_object_get(object, "input");
    if (json_is_string(text)) {
        spar_write(&input->text, json_string_value(text), json_string_length(text));
    }
    for (const char *hex = member_or_empty(object, "input_hex"); hex[0] && hex[1]; hex += 2) {
        *text_extend(&input->text, 1) = (char)strtoul((char[]){hex[0], hex[1], '\0'}, NULL, 16);
    }
    input->form = case_form_named(member_or_empty(object, "kind"));
}

static shrink_outcome read_outcome(const json_t *object) {
    if (json_is_true(json_object_get(object, "smallest"))) {
        return SHRINK_SMALLEST;
    }
    return json_is_true(json_object_get(object, "minimal")) ? SHRINK_MINIMAL : SHRINK_UNFINISHED;
}

static bool read_finding(const json_t *object, problem_result *result) {
    const char *kind = json_string_value(json_object_get(object, "verdict"));
    finding found = {.solver = copy_field(object, "solver"),
                     .expected = copy_field(object, "expected"),
                     .actual = copy_field(object, "actual"),
                     .detail = copy_field(object, "detail"),
                     .drawing = copy_field(object, "drawing"),
                     .file = copy_field(object, "file"),
                     .replay = copy_field(object, "replay"),
                     .ignored = copy_field(object, "ignored"),
                     .shrunk = read_outcome(object)};
    read_input(object, &found.input);
    heap_replace(&found.site.line, cause_site(member_or_empty(object, "cause")));
    bool ok = kind && verdict_parse(kind, &found.verdict) && found.solver;
    result_add_finding(result, &found);
    return ok;
}

static bool read_totals(const json_t *object, verify_totals *totals) {
    const char *digest = json_string_value(json_object_get(object, "digest"));
    const char *registers = json_string_value(json_object_get(object, "sketch"));
    bool ok = digest && strlen(digest) == 16 && strspn(digest, "0123456789abcdef") == 16 &&
              registers && read_sketch(registers, &totals->inputs) &&
              read_count(object, "cases", &totals->checked.cases);
    const json_t *checks = json_object_get(object, "checks");
    for (int kind = 0; ok && kind < CHECK_KINDS; kind++) {
        ok = (kind <= CHECK_RELATIONS ? read_count : read_optional_count)(
            checks, check_kind_keys[kind], &totals->checked.checks[kind]);
    }
    ok = ok && read_optional_count(object, "unreached", &totals->checked.unreached);
    totals->checked.digest = ok ? strtoull(digest, NULL, 16) : 0;
    return ok;
}

static bool read_problem(json_t *object, run_result *run) {
    const char *name = json_string_value(json_object_get(object, "name"));
    problem_result *result = result_add_problem(run, name ? name : "");
    result->verified = heap_zeroed(1, sizeof *result->verified);
    json_t *solvers = NULL;
    json_t *notes = NULL;
    json_t *findings = NULL;
    bool ok = name &&
              json_unpack(object, "{si sF so so so}", "generator_version",
                          &result->generator_version, "seconds", &result->seconds, "solvers",
                          &solvers, "notes", &notes, "findings", &findings) == 0 &&
              read_strings(solvers, &result->solvers) && read_strings(notes, &result->notes) &&
              read_totals(object, result->verified) && json_is_array(findings);
    read_strings(json_object_get(object, "not_run"), &result->not_run); /* older shards have none */
    for (size_t i = 0; ok && i < json_array_size(findings); i++) {
        ok = read_finding(json_array_get(findings, i), result);
    }
    return ok;
}

bool shard_label_read(const json_t *document, const char *name, const char *command,
                      shard_label *shard, failure *error) {
    const json_t *mark = json_object_get(document, "shard");
    uint64_t format = 0;
    if (!read_count(mark, "format", &format)) {
        return FAIL(error, STATUS_USAGE, "%s is not the output of %s --shard I/N --json", name,
                    command);
    }
    if (format > SHARD_FORMAT) {
        return FAIL(error, STATUS_USAGE, "%s is from a newer spar; merge with that one", name);
    }
    shard->run = json_string_value(json_object_get(mark, "run"));
    return (shard->run && read_count(mark, "index", &shard->index) &&
            read_count(mark, "count", &shard->count) && shard->index >= 1 &&
            shard->index <= shard->count) ||
           FAIL(error, STATUS_USAGE, "%s is a damaged shard; run that shard again", name);
}

bool shard_from_json(json_t *document, const char *name, run_result *run, shard_label *shard,
                     failure *error) {
    if (!shard_label_read(document, name, "verify", shard, error)) {
        return false;
    }
    const char *seed = json_string_value(json_object_get(document, "seed"));
    const json_t *problems = json_object_get(document, "problems");
    run->seconds = json_number_value(json_object_get(document, "seconds"));
    run->interrupted = json_is_true(json_object_get(document, "interrupted"));
    bool ok = seed && parse_unsigned(seed, &run->seed) && json_is_array(problems);
    for (size_t i = 0; ok && i < json_array_size(problems); i++) {
        ok = read_problem(json_array_get(problems, i), run);
    }
    return ok || FAIL(error, STATUS_USAGE, "%s is a damaged shard; run that shard again", name);
}
