/* The search, over commits that are named by their places and whose costs are given. */
#include "bench/suites/bisection.h"
#include "unit.h"

#include <math.h>

#define DOES_NOT_BUILD 0.0

static const double *costs;
static int trials_left;

static trial_outcome compare_costs(bisection *search, const char *good, const char *bad,
                                   question asked, failure *error) {
    double ratio = costs[strtol(bad, NULL, 10)] / costs[strtol(good, NULL, 10)];
    if (trials_left-- == 0) {
        return TRIAL_CUT;
    }
    if (ratio == DOES_NOT_BUILD) {
        failure_set(error, STATUS_USAGE, "%s does not build", bad);
        return TRIAL_UNMEASURED;
    }
    search->change = asked.is_kept ? log(ratio) : search->change;
    return log(ratio) >= asked.cutoff ? TRIAL_WORSE : TRIAL_NO_WORSE;
}

static bisection_outcome search_costs(bisection *search, const double *given, size_t count,
                                      int trials) {
    string_list path = {0};
    for (size_t i = 0; i < count; i++) {
        string_list_take(&path, heap_format("%zu", i));
    }
    costs = given;
    trials_left = trials;
    search->metric = "time";
    search->threshold = log_threshold(5);
    search->good = heap_copy(path.items[0]);
    search->bad = heap_copy(path.items[count - 1]);
    bisection_outcome outcome = bisection_along(search, &path, compare_costs, &(failure){0});
    string_list_free(&path);
    return outcome;
}

#define SEARCH(search, trials, ...)                                                                \
    search_costs(search, (const double[]){__VA_ARGS__},                                            \
                 sizeof((double[]){__VA_ARGS__}) / sizeof(double), trials)

TEST(the_slow_commit_is_found_wherever_it_is_in_few_trials) {
    double given[33];
    for (size_t slow = 1; slow < COUNT_OF(given); slow++) {
        for (size_t i = 0; i < COUNT_OF(given); i++) {
            given[i] = i < slow ? 1 : 2;
        }
        bisection search = {0};
        assert_int_equal(search_costs(&search, given, COUNT_OF(given), 7), BISECTION_FOUND);
        assert_int_equal(strtol(search.bad, NULL, 10), slow);
        bisection_free(&search);
    }
}

TEST(a_commit_that_does_not_build_is_named_with_the_answer) {
    bisection search = {0};
    assert_int_equal(SEARCH(&search, 99, 1, 1, DOES_NOT_BUILD, 2, 2), BISECTION_FOUND);
    assert_string_equal(search.bad, "3");
    assert_int_equal(search.between.count, 1);
    bisection_free(&search);
}

TEST(of_two_slow_commits_either_the_first_or_the_larger_is_found) {
    for (int wants_first = 0; wants_first < 2; wants_first++) {
        bisection search = {.wants_first = wants_first};
        assert_int_equal(SEARCH(&search, 99, 1, 1.1, 1.1, 3, 3), BISECTION_FOUND);
        assert_string_equal(search.bad, wants_first ? "1" : "3");
        bisection_free(&search);
    }
}

TEST(no_commit_is_blamed_for_a_slow_creep_or_for_nothing) {
    bisection search = {0};
    assert_int_equal(SEARCH(&search, 99, 1, 1.01, 1.02, 1.03, 1.04, 1.05, 1.06, 1.07),
                     BISECTION_DIFFUSE);
    bisection_free(&search);
    search = (bisection){0};
    assert_int_equal(SEARCH(&search, 99, 1, 2, 1), BISECTION_ALIKE);
    bisection_free(&search);
}

TEST(a_search_that_is_cut_short_keeps_what_it_has_narrowed) {
    bisection search = {0};
    assert_int_equal(SEARCH(&search, 2, 1, 1, 1, 1, 1, 1, 1, 2, 2), BISECTION_UNFINISHED);
    assert_string_equal(search.good, "4");
    assert_string_equal(search.bad, "8");
    bisection_free(&search);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_slow_commit_is_found_wherever_it_is_in_few_trials),
        cmocka_unit_test(a_commit_that_does_not_build_is_named_with_the_answer),
        cmocka_unit_test(of_two_slow_commits_either_the_first_or_the_larger_is_found),
        cmocka_unit_test(no_commit_is_blamed_for_a_slow_creep_or_for_nothing),
        cmocka_unit_test(a_search_that_is_cut_short_keeps_what_it_has_narrowed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
