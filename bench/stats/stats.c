#include "bench/stats/stats.h"

#include "base/heap.h"

#include <math.h>

static int by_value(const void *left, const void *right) {
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a > b) - (a < b);
}

/* A running median sorts a dozen values for each run of each series, where qsort's calls would
 * cost more than the sorting itself. */
static void sort(double *values, size_t count) {
    const size_t few = 48;
    if (count > few) {
        qsort(values, count, sizeof *values, by_value);
        return;
    }
    for (size_t i = 1; i < count; i++) {
        double value = values[i];
        size_t at = i;
        for (; at > 0 && values[at - 1] > value; at--) {
            values[at] = values[at - 1];
        }
        values[at] = value;
    }
}

double median(double *values, size_t count) {
    if (count == 0) {
        return NAN;
    }
    sort(values, count);
    return values[(count - 1) / 2] / 2 + values[count / 2] / 2;
}

double robust_deviation(double *values, size_t count) {
    const double normal_upper_quartile = 0.6744897501960817;
    double centre = median(values, count);
    double *distances = heap_zeroed(count, sizeof *distances);
    for (size_t i = 0; i < count; i++) {
        distances[i] = fabs(values[i] - centre);
    }
    double deviation = median(distances, count) / normal_upper_quartile;
    free(distances);
    return deviation;
}

estimate trimmed_mean(double *values, size_t count) {
    sort(values, count);
    size_t cut = count / 5;
    double kept = (double)(count - 2 * cut);
    double sum = 0;
    for (size_t i = cut; i < count - cut; i++) {
        sum += values[i];
    }
    /* The variance comes from the winsorized sample: what was cut counts as the nearest kept. */
    double low = values[cut];
    double high = values[count - 1 - cut];
    double winsorized_mean = (sum + (double)cut * (low + high)) / (double)count;
    double squares = 0;
    for (size_t i = 0; i < count; i++) {
        double distance = fmin(fmax(values[i], low), high) - winsorized_mean;
        squares += distance * distance;
    }
    return (estimate){sum / kept, squares / (kept * (kept - 1)), kept - 1};
}

estimate estimate_sum(estimate a, estimate b) {
    double variance = a.variance + b.variance;
    double doubt = a.variance * a.variance / a.freedom + b.variance * b.variance / b.freedom;
    double freedom = doubt > 0 ? variance * variance / doubt : a.freedom + b.freedom;
    return (estimate){a.value + b.value, variance, freedom};
}

estimate estimate_difference(estimate a, estimate b) {
    b.value = -b.value;
    return estimate_sum(a, b);
}

double estimate_p(estimate quantity) {
    if (quantity.variance <= 0) {
        return quantity.value == 0 ? 1 : 0;
    }
    return student_tails(quantity.value / sqrt(quantity.variance), quantity.freedom);
}

double estimate_margin(estimate quantity) {
    return student_critical(0.05, quantity.freedom) * sqrt(quantity.variance);
}

static double log_gamma(double x) {
    int sign = 0;
    return lgamma_r(x, &sign);
}

/* The regularized incomplete beta function, by its continued fraction (DLMF 8.17.22) and Lentz's
 * method. It converges quickly for x below (a + 1) / (a + b + 2). */
static double beta_fraction(double x, double a, double b) {
    double fraction = 1;
    double upper = 1;
    double lower = 0;
    for (int step = 1; step < 1000; step++) {
        double m = floor(step / 2.0);
        double numerator = step % 2 ? -(a + m) * (a + b + m) : m * (b - m);
        double term = numerator * x / ((a + step - 1) * (a + step));
        upper = 1 + term / upper;
        lower = 1 / (1 + term * lower);
        fraction *= upper * lower;
        if (fabs(upper * lower - 1) < 1e-14) {
            break;
        }
    }
    double log_beta = log_gamma(a) + log_gamma(b) - log_gamma(a + b);
    return exp(a * log(x) + b * log1p(-x) - log_beta) / (a * fraction);
}

double student_tails(double t, double freedom) {
    double a = freedom / 2;
    double b = 0.5;
    double x = freedom / (freedom + t * t);
    return x < (a + 1) / (a + b + 2) ? beta_fraction(x, a, b) : 1 - beta_fraction(1 - x, b, a);
}

double student_critical(double tails, double freedom) {
    double low = 0;
    double high = 4;
    while (student_tails(high, freedom) > tails) {
        high *= 2;
    }
    while (high - low > 1e-10 * high) {
        double middle = (low + high) / 2;
        if (student_tails(middle, freedom) > tails) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return high;
}

static int by_target(const void *left, const void *right) {
    return by_value(*(double *const *)left, *(double *const *)right);
}

void holm_adjust(double *p, size_t count) {
    double **ascending = heap_zeroed(count, sizeof *ascending);
    for (size_t i = 0; i < count; i++) {
        ascending[i] = &p[i];
    }
    qsort(ascending, count, sizeof *ascending, by_target);
    double highest = 0;
    for (size_t rank = 0; rank < count; rank++) {
        highest = fmax(highest, fmin(1, *ascending[rank] * (double)(count - rank)));
        *ascending[rank] = highest;
    }
    free(ascending);
}

double clipped_deviation(const double *values, size_t count, double least) {
    /* A few imagined values at `least` keep a handful of real ones from deciding alone. */
    const double imagined = 4;
    double deviation = least;
    for (;;) {
        double squares = imagined * least * least;
        double kept = imagined;
        for (size_t i = 0; i < count; i++) {
            if (fabs(values[i]) <= 3 * deviation) {
                squares += values[i] * values[i];
                kept++;
            }
        }
        double wider = sqrt(squares / kept);
        if (!(wider > deviation)) {
            return deviation;
        }
        deviation = wider;
    }
}
