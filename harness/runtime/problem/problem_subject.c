#include "runtime/problem/problem_subject.h"

#include "runtime/problem/check_parser.h"
#include "runtime/problem/check_solvers.h"
#include "runtime/problem/oracle.h"
#include "runtime/problem/problem.h"

static const spar_problem *as_problem(const void *data) {
    return data;
}

static const void *generate(const void *data, const spar_family *family, int size,
                            spar_context *context) {
    (void)data;
    return family->generate(context, size);
}

static const void *enumerate(const void *data, uint64_t index, spar_context *context) {
    return as_problem(data)->enumerate(index, context);
}

static uint64_t count_enumeration(const void *data) {
    return as_problem(data)->enumeration_length();
}

static const void *read_input(const void *data, const char *bytes, size_t length, read_mode mode,
                              spar_context *context, parse_error *refusal) {
    return input_parse(data, bytes, length, mode, context, refusal);
}

static void print(const void *data, const void *input, spar_text *text) {
    as_problem(data)->print(input, text);
}

static uint64_t measure(const void *data, const void *input) {
    return as_problem(data)->measure(input);
}

static const void *shrink(const void *data, const void *input, uint64_t move,
                          spar_context *context) {
    return as_problem(data)->shrink(input, move, context);
}

static void explain(const void *data, const void *input, spar_text *text, spar_context *context) {
    as_problem(data)->explain(input, text, context);
}

static const char *answer(const subject *tested, const void *input, spar_context *context) {
    return answer_text(oracle_answer(tested, input, context), context);
}

static bool accepts(const void *data, const void *input, const char *expected, const char *actual) {
    return as_problem(data)->accepts(input, expected, actual);
}

static void set_methods(subject *made, const spar_problem *problem) {
    made->generate = generate;
    made->enumerate = problem->enumerate ? enumerate : NULL;
    made->count_enumeration = problem->enumerate ? count_enumeration : NULL;
    made->read = read_input;
    made->print = problem->print ? print : NULL;
    made->measure = problem->measure ? measure : NULL;
    made->shrink = problem->shrink ? shrink : NULL;
    made->prefers_low_bytes = problem->shrink != NULL;
    made->explain = problem->explain ? explain : NULL;
    made->examine_bytes = check_parser;
    made->accepts = problem->accepts ? accepts : NULL;
    if (problem_is_solvable(problem)) {
        made->settle = oracle_settle;
        made->examine = check_solvers;
        made->answer = answer;
    }
}

subject problem_subject(const spar_problem *problem) {
    subject made = {.name = problem->name,
                    .summary = problem->summary,
                    .problem = problem,
                    .version = problem->version,
                    .sizes = problem_sizes(problem),
                    .families = problem->families,
                    .family_count = family_count(problem),
                    .samples = problem->samples,
                    .limit_groups = problem->limit_groups,
                    .checks = problem->checks,
                    .data = problem};
    subject_set_solvers(&made, problem->references, problem->solvers);
    set_methods(&made, problem);
    return made;
}
