/* The committed seeds, through the fuzz targets' checks. It needs no AFL++. A check that does not
 * hold aborts, which cmocka reports. */
#include "unit.h"

#include "base/files.h"
#include "fuzz/target/checks.h"
#include "problems/problems.h"

static const spar_problem *const problems[] = {BUILT_IN_PROBLEMS};

static void replay_seeds(const char *suffix, void (*check)(fuzz_run *, const uint8_t *, size_t)) {
    for (size_t i = 0; i < COUNT_OF(problems); i++) {
        char *folder = heap_format("%s/%s", CORPORA, problems[i]->name);
        string_list paths = {0};
        failure error;
        assert_true(folder_find(folder, suffix, &paths, &error));
        assert_true(paths.count > 0);
        fuzz_run run = {.problem = problems[i]};
        for (size_t j = 0; j < paths.count; j++) {
            spar_text seed = {0};
            assert_true(file_read(paths.items[j], &seed, &error));
            check(&run, (const uint8_t *)text_string(&seed), seed.length);
            text_free(&seed);
        }
        run_free(&run);
        string_list_free(&paths);
        free(folder);
    }
}

TEST(inputs_pass_the_parser_target) {
    replay_seeds(".in", check_parser);
}

TEST(bytes_pass_the_parser_target) {
    replay_seeds(".bytes", check_parser);
}

TEST(draws_pass_the_solver_target) {
    replay_seeds(".draws", check_generated);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(inputs_pass_the_parser_target),
        cmocka_unit_test(bytes_pass_the_parser_target),
        cmocka_unit_test(draws_pass_the_solver_target),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
