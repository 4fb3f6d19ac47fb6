/* The statistics under the verdicts. Functions that take `values` without const reorder them. */
#pragma once

#include <stddef.h>

/* A quantity, the variance of its error, and how well that variance is known. */
typedef struct estimate {
    double value, variance;
    double freedom; /* degrees of freedom */
} estimate;

double median(double *values, size_t count);

/* The median absolute deviation, scaled to be the standard deviation of normal data. */
double robust_deviation(double *values, size_t count);

/* The mean without the lowest and highest fifth, with Yuen's variance. Needs two values. */
estimate trimmed_mean(double *values, size_t count);

/* Of independent estimates, with the Welch-Satterthwaite degrees of freedom. */
estimate estimate_sum(estimate a, estimate b);
estimate estimate_difference(estimate a, estimate b);

/* The two-sided p-value of the hypothesis that the quantity is zero. */
double estimate_p(estimate quantity);

/* Half the width of the 95% confidence interval. */
double estimate_margin(estimate quantity);

/* P(|T| > t) for Student's t, and its inverse. */
double student_tails(double t, double freedom);
double student_critical(double tails, double freedom);

/* Holm's step-down adjustment for testing `count` hypotheses at once, in place. */
void holm_adjust(double *p, size_t count);

/* The spread around zero of the values that cluster there, and never below `least`. Values far
 * from zero are left out however many they are, where a median would give way at one half. */
double clipped_deviation(const double *values, size_t count, double least);
