#include "made_history.h"
#include "nightly/suspects.h"

/* {0} if the benchmark is no suspect. */
static suspect tonights_suspect(made_history *made) {
    judge_nights(made);
    suspect_list list = choose_suspects(&made->reviewed, made->nights);
    suspect found = list.count ? list.items[0] : (suspect){0};
    free(list.items);
    return found;
}

static made_history step_to(double seconds) {
    made_history made = history_start();
    add_nights(&made, 10, 1);
    add_nights(&made, 1, seconds);
    return made;
}

TEST(a_steady_benchmark_is_no_suspect) {
    made_history made = step_to(1.01);
    assert_null(tonights_suspect(&made).line);
    history_end(&made);
}

TEST(half_the_threshold_is_enough_for_a_look) {
    made_history made = step_to(1.03);
    assert_string_equal(tonights_suspect(&made).good_commit, "c10");
    assert_false(tonights_suspect(&made).shows_step);
    history_end(&made);
}

TEST(an_improvement_is_a_suspect_until_it_is_confirmed) {
    made_history made = step_to(0.2);
    add_nights(&made, 1, 0.2);
    assert_string_equal(tonights_suspect(&made).good_commit, "c10");
    confirm_last(&made, 0.2);
    add_nights(&made, 6, 0.2);
    assert_null(tonights_suspect(&made).line);
    history_end(&made);
}

TEST(a_postponed_step_keeps_the_good_commit_before_it) {
    made_history made = step_to(2);
    postpone_last(&made);
    add_nights(&made, 1, 2);
    assert_string_equal(tonights_suspect(&made).good_commit, "c10");
    assert_true(tonights_suspect(&made).was_postponed);
    history_end(&made);
}

TEST(an_open_regression_is_watched_for_its_repair) {
    made_history made = step_to(2);
    confirm_last(&made, 2);
    add_nights(&made, 1, 2);
    assert_string_equal(tonights_suspect(&made).good_commit, "c11");
    history_end(&made);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_steady_benchmark_is_no_suspect),
        cmocka_unit_test(half_the_threshold_is_enough_for_a_look),
        cmocka_unit_test(an_improvement_is_a_suspect_until_it_is_confirmed),
        cmocka_unit_test(a_postponed_step_keeps_the_good_commit_before_it),
        cmocka_unit_test(an_open_regression_is_watched_for_its_repair),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
