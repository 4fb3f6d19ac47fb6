/* The expected figures are SciPy 1.10's, or from printed tables where it says so. */
#include "base/heap.h"
#include "bench/stats/stats.h"
#include "unit.h"

#include <math.h>

#define assert_close(actual, expected, tolerance)                                                  \
    assert_true(fabs((actual) / (expected)-1) < (tolerance))

TEST(student_tails_match_scipy) {
    /* 2 * stats.t.sf(t, freedom) */
    static const struct {
        double t, freedom, tails;
    } cases[] = {{2.228, 10, 0.0500117718171},
                 {0.5, 1, 0.704832764699},
                 {3.7, 7.3, 0.00710423776135},
                 {6, 58, 1.36295762477e-07},
                 {0.01, 200, 0.992031255153},
                 {12, 2, 0.00687293367716},
                 {0, 5, 1}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_close(student_tails(cases[i].t, cases[i].freedom), cases[i].tails, 1e-9);
        assert_close(student_tails(-cases[i].t, cases[i].freedom), cases[i].tails, 1e-9);
    }
}

TEST(critical_values_match_the_printed_table) {
    assert_close(student_critical(0.05, 1), 12.706, 1e-4);
    assert_close(student_critical(0.05, 30), 2.042, 3e-4);
    assert_close(student_critical(0.001, 10), 4.587, 1e-4);
}

TEST(yuens_test_and_the_robust_estimates_match_scipy) {
    double a[] = {10.2, 9.8, 10.5, 10.1, 16.3, 9.9, 10.0, 10.4, 9.7, 10.3, 10.15, 9.95};
    double b[] = {10.9, 11.2, 10.6, 17.5, 11.0, 10.1, 11.4, 10.7, 11.9};
    /* stats.ttest_ind(b, a, equal_var=False, trim=0.2) */
    estimate difference =
        estimate_difference(trimmed_mean(b, COUNT_OF(b)), trimmed_mean(a, COUNT_OF(a)));
    assert_close(difference.value / sqrt(difference.variance), 4.056593465083525, 1e-9);
    assert_close(estimate_p(difference), 0.003675155660384946, 1e-9);
    assert_close(median(a, COUNT_OF(a)), 10.125, 1e-12);
    /* stats.median_abs_deviation(a, scale="normal") */
    assert_close(robust_deviation(a, COUNT_OF(a)), 0.29652044370112063, 1e-9);
}

TEST(holm_multiplies_by_rank_and_keeps_the_order) {
    double p[] = {0.01, 0.04, 0.03, 0.005};
    const double adjusted[] = {0.03, 0.06, 0.06, 0.02};
    holm_adjust(p, COUNT_OF(p));
    for (size_t i = 0; i < COUNT_OF(p); i++) {
        assert_close(p[i], adjusted[i], 1e-12);
    }
}

TEST(clipping_ignores_a_distant_majority) {
    double values[100];
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        values[i] = i >= 40 ? 50 : i % 2 ? 2 : -2;
    }
    assert_close(clipped_deviation(values, COUNT_OF(values), 1), 2, 0.05);
    assert_close(clipped_deviation(values, COUNT_OF(values), 5), 5, 1e-12);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(student_tails_match_scipy),
        cmocka_unit_test(critical_values_match_the_printed_table),
        cmocka_unit_test(yuens_test_and_the_robust_estimates_match_scipy),
        cmocka_unit_test(holm_multiplies_by_rank_and_keeps_the_order),
        cmocka_unit_test(clipping_ignores_a_distant_majority),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
