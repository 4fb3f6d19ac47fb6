#include "made_history.h"

/* Ten nights at one second, and one more at `seconds`. */
static made_history step_to(double seconds, const char *old_compiler, const char *new_compiler) {
    made_history made = history_start();
    made.compiler = old_compiler;
    add_nights(&made, 10, 1);
    made.compiler = new_compiler;
    add_nights(&made, 1, seconds);
    return made;
}

TEST(a_step_that_two_builds_do_not_show_is_the_machines) {
    made_history made = step_to(2, "cc 1", "cc 1");
    assert_int_equal(judge_nights(&made)->judged.verdict, SPEED_REGRESSION);
    confirm_last(&made, 1);
    assert_int_equal(judge_nights(&made)->changes->kind, CHANGE_MACHINE);
    assert_null(judge_nights(&made)->unreported);
    history_end(&made);
}

TEST(a_step_that_only_two_builds_show_is_a_regression_of_their_size) {
    made_history made = step_to(1, "cc 1", "cc 1");
    confirm_last(&made, 1.3);
    assert_non_null(judge_nights(&made)->unreported);
    assert_true(fabs(judge_nights(&made)->judged.ratio - 1.3) < 1e-6);
    history_end(&made);
}

TEST(a_step_that_came_with_a_new_compiler_stands) {
    made_history made = step_to(2, "cc 1", "cc 2");
    confirm_last(&made, 1);
    assert_int_equal(judge_nights(&made)->judged.verdict, SPEED_REGRESSION);
    history_end(&made);
}

TEST(a_compiler_that_begins_to_be_recorded_is_not_new) {
    made_history made = step_to(2, NULL, "cc 2");
    confirm_last(&made, 1);
    assert_null(judge_nights(&made)->unreported);
    history_end(&made);
}

TEST(a_postponed_step_counts_from_the_next_night) {
    made_history made = step_to(2, "cc 1", "cc 1");
    postpone_last(&made);
    assert_int_equal(judge_nights(&made)->judged.verdict, SPEED_INCONCLUSIVE);
    assert_null(judge_nights(&made)->unreported);
    add_nights(&made, 1, 2);
    assert_non_null(judge_nights(&made)->unreported);
    history_end(&made);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_step_that_two_builds_do_not_show_is_the_machines),
        cmocka_unit_test(a_step_that_only_two_builds_show_is_a_regression_of_their_size),
        cmocka_unit_test(a_step_that_came_with_a_new_compiler_stands),
        cmocka_unit_test(a_compiler_that_begins_to_be_recorded_is_not_new),
        cmocka_unit_test(a_postponed_step_counts_from_the_next_night),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
