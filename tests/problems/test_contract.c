/* What every problem promises the harness. A new problem is covered by being in the list. */
#include "unit.h"

#include "base/heap.h"
#include "faults/mix.h"
#include "problems/problems.h"
#include "runs_problem.h"
#include "runtime/problem/oracle.h"
#include "runtime/problem/problem.h"
#include "runtime/problem/problem_subject.h"
#include "runtime/read/input.h"

enum {
    CASES_PER_FAMILY = 150,
    LARGEST_SIZE_TRIED = 40,
};

static const spar_problem *const problems[] = {BUILT_IN_PROBLEMS, &runs_problem};

typedef void case_check(const spar_problem *problem, const case_recipe *recipe,
                        spar_context *context);

static const void *reread(const spar_problem *problem, const void *input, read_mode mode,
                          spar_context *context) {
    spar_text text = {0};
    spar_text again = {0};
    parse_error error;
    input_print(problem, input, &text);
    const void *parsed = input_parse(problem, text.data, text.length, mode, context, &error);
    if (parsed) {
        input_print(problem, parsed, &again);
        assert_string_equal(text_string(&again), text_string(&text));
    }
    text_free(&text);
    text_free(&again);
    return parsed;
}

static void assert_valid(const spar_problem *problem, const void *input, spar_context *context) {
    assert_non_null(reread(problem, input, READ_STRICT, context));
    assert_non_null(reread(problem, input, READ_TOLERANT, context));
    assert_non_null(reread(problem, input, READ_TOLERANT_SLOWLY, context));
}

static const void *generate(const spar_problem *problem, const case_recipe *recipe,
                            spar_context *context) {
    subject tested = problem_subject(problem);
    return case_generate(&tested, recipe, NULL, NULL, context);
}

static void for_each_case(case_check *check, int cases_per_family) {
    spar_context context = {0};
    for (size_t p = 0; p < COUNT_OF(problems); p++) {
        spar_sizes sizes = problem_sizes(problems[p]);
        int span =
            (sizes.max < LARGEST_SIZE_TRIED ? sizes.max : LARGEST_SIZE_TRIED) - sizes.min + 1;
        for (const spar_family *family = problems[p]->families; family->name; family++) {
            for (int i = 0; i < cases_per_family; i++) {
                case_recipe recipe = {family, sizes.min + i % span, i % 7 == 0,
                                      seed_for(1, (uint64_t)i)};
                check(problems[p], &recipe, &context);
                context_clear(&context);
            }
        }
    }
    context_free(&context);
}

static void check_generated(const spar_problem *problem, const case_recipe *recipe,
                            spar_context *context) {
    assert_valid(problem, generate(problem, recipe, context), context);
}

TEST(generated_inputs_are_valid_and_survive_printing) {
    for_each_case(check_generated, CASES_PER_FAMILY);
}

static void check_degenerate_draws(const spar_problem *problem, const case_recipe *recipe,
                                   spar_context *context) {
    uint8_t bytes[512];
    memset(bytes, (int)(recipe->seed & 0xFF), sizeof bytes);
    for (size_t length = 0; length <= sizeof bytes; length = 8 * length + 1) {
        context->draws = draws_from_bytes(bytes, length);
        context->exact_size = recipe->exact;
        assert_valid(problem, recipe->family->generate(context, recipe->size), context);
    }
}

TEST(generators_stay_valid_whatever_they_draw) {
    for_each_case(check_degenerate_draws, LARGEST_SIZE_TRIED);
}

/* A move may break the contest's promises, and is then skipped. It must still read back as itself.
 */
static void check_moves(const spar_problem *problem, const case_recipe *recipe,
                        spar_context *context) {
    const void *input = generate(problem, recipe, context);
    arena_mark mark = context->memory.top;
    const void *candidate = NULL;
    for (uint64_t move = 0; problem->shrink && (candidate = problem->shrink(input, move, context));
         move += 1 + move / 32) {
        const void *parsed = reread(problem, candidate, READ_STRICT, context);
        if (parsed) {
            assert_true(problem->measure(parsed) <= problem->measure(input));
        }
        arena_rewind(&context->memory, mark);
    }
}

TEST(shrinking_moves_end_and_never_grow) {
    for_each_case(check_moves, 10);
}

static void check_relations(const spar_problem *problem, const case_recipe *recipe,
                            spar_context *context) {
    const void *input = generate(problem, recipe, context);
    subject tested = problem_subject(problem);
    for (const spar_relation *each = problem->relations; each && each->name; each++) {
        const void *image = each->apply(input, context);
        assert_valid(problem, image, context);
        assert_true(oracle_accepts(&tested, input, oracle_answer(&tested, input, context),
                                   oracle_answer(&tested, image, context), context));
    }
}

TEST(relations_keep_the_references_answer) {
    for_each_case(check_relations, LARGEST_SIZE_TRIED);
}

TEST(enumerations_are_valid_and_rise) {
    spar_context context = {0};
    for (size_t p = 0; p < COUNT_OF(problems); p++) {
        const spar_problem *problem = problems[p];
        uint64_t measure = 0;
        for (uint64_t i = 0; problem->enumerate && i < problem->enumeration_length();
             i += 1 + i / 999) {
            const void *input = problem->enumerate(i, &context);
            if (input) {
                assert_valid(problem, input, &context);
                assert_true(problem->measure(input) >= measure);
                measure = problem->measure(input);
            }
            context_clear(&context);
        }
    }
    context_free(&context);
}

TEST(the_mix_is_mostly_small_with_early_extremes) {
    for (size_t p = 0; p < COUNT_OF(problems); p++) {
        subject tested = problem_subject(problems[p]);
        case_mix mix = case_mix_for(&tested, 1, false);
        int small = 0;
        bool smallest = false;
        bool largest = false;
        for (uint64_t i = 0; i < 1000; i++) {
            int size = case_mix_recipe(&mix, i).size;
            assert_in_range(size, mix.sizes.min, mix.sizes.max);
            small += size <= 24;
            smallest |= i < 30 && size == mix.sizes.min;
            largest |= i < 30 && size == mix.sizes.max;
        }
        assert_true(small > 800 && smallest && largest);
    }
}

TEST(no_dull_answer_dominates) {
    spar_context context = {0};
    for (size_t p = 0; p < COUNT_OF(problems); p++) {
        subject tested = problem_subject(problems[p]);
        case_mix mix = case_mix_for(&tested, 1, false);
        int dull = 0;
        for (uint64_t i = 0; i < 200; i++) {
            case_recipe recipe = case_mix_recipe(&mix, 1000 + i);
            const void *input = generate(problems[p], &recipe, &context);
            spar_answer answer = solver_run(solver_best(problems[p], input), input, &context);
            dull += !answer.text && answer.number <= 0;
            context_clear(&context);
        }
        assert_in_range(dull, 0, 120);
    }
    context_free(&context);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(generated_inputs_are_valid_and_survive_printing),
        cmocka_unit_test(generators_stay_valid_whatever_they_draw),
        cmocka_unit_test(shrinking_moves_end_and_never_grow),
        cmocka_unit_test(relations_keep_the_references_answer),
        cmocka_unit_test(enumerations_are_valid_and_rise),
        cmocka_unit_test(the_mix_is_mostly_small_with_early_extremes),
        cmocka_unit_test(no_dull_answer_dominates),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
