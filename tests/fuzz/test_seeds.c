/* The committed seeds, through the fuzz targets' checks. It needs no AFL++. A check that does not
 * hold aborts, which cmocka reports. */
#include "unit.h"

#include "base/files.h"
#include "fuzz/target/execution.h"
#include "fuzz/target/protocol.h"
#include "problems/problems.h"
#include "runtime/problem/problem_subject.h"

static const spar_problem *const problems[] = {BUILT_IN_PROBLEMS};

static void replay_seeds(const char *suffix, case_form form) {
    for (size_t i = 0; i < COUNT_OF(problems); i++) {
        char *folder = heap_format("%s/%s", CORPORA, problems[i]->name);
        string_list paths = {0};
        failure error;
        assert_true(folder_find(folder, suffix, &paths, &error));
        assert_true(paths.count > 0);
        subject tested = problem_subject(problems[i]);
        examiner judge = {0};
        for (size_t j = 0; j < paths.count; j++) {
            spar_text seed = {0};
            assert_true(file_read(paths.items[j], &seed, &error));
            execute(&judge, &tested, form, DEFAULT_FUZZ_MEMORY, (const uint8_t *)text_string(&seed),
                    seed.length);
            text_free(&seed);
        }
        examiner_free(&judge);
        string_list_free(&paths);
        free(folder);
    }
}

TEST(inputs_pass_the_parser_target) {
    replay_seeds(".in", CASE_BYTES);
}

TEST(bytes_pass_the_parser_target) {
    replay_seeds(".bytes", CASE_BYTES);
}

TEST(draws_pass_the_solver_target) {
    replay_seeds(".draws", CASE_DRAWS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(inputs_pass_the_parser_target),
        cmocka_unit_test(bytes_pass_the_parser_target),
        cmocka_unit_test(draws_pass_the_solver_target),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
