#include "base/hash/hash.h"
#include "base/heap.h"
#include "history/change_points.h"
#include "unit.h"

#include <math.h>

enum {
    TRIALS = 1000,
    NIGHTS = 40,
    LONG_HISTORY = 1000
};

/* That of a median of 12 repetitions, with 1.5% between runs and 2% within. */
#define NOISE 0.0167

static const segmentation_rules rules = {
    .threshold = 0.0488, .expected_noise = NOISE, .alpha = 0.02 / 50};

static double uniform(uint64_t *draws) {
    ++*draws;
    return ((double)(hash_bytes(draws, sizeof *draws, 0) >> 12) + 0.5) * 0x1p-52;
}

static void fill_with_noise(double *values, size_t count, uint64_t *draws) {
    for (size_t i = 0; i < count; i++) {
        double radius = sqrt(-2 * log(uniform(draws)));
        values[i] = -12 + NOISE * radius * cos(2 * M_PI * uniform(draws));
    }
}

static void slow_down(double *values, size_t first, size_t end, double ratio) {
    for (size_t i = first; i < end; i++) {
        values[i] += log(ratio);
    }
}

/* Whether the cuts are exactly those in `places`, a list ended by 0. */
static bool is_cut_at(const double *values, size_t count, const size_t *places) {
    segmentation found = find_change_points(values, count, rules);
    size_t matched = 0;
    while (places[matched] && matched + 1 < found.count &&
           found.stretches[matched + 1].first == places[matched]) {
        matched++;
    }
    free(found.stretches);
    return matched + 1 == found.count && places[matched] == 0;
}

TEST(a_step_is_placed_on_its_night_wherever_it_is) {
    uint64_t draws = 0;
    int right = 0;
    for (size_t trial = 0; trial < TRIALS; trial++) {
        double values[NIGHTS];
        size_t night = 1 + trial % (NIGHTS - 1);
        fill_with_noise(values, NIGHTS, &draws);
        slow_down(values, night, NIGHTS, 1.12);
        right += is_cut_at(values, NIGHTS, (size_t[]){night, 0});
    }
    assert_in_range(right, TRIALS * 99 / 100, TRIALS);
}

TEST(noise_and_single_bad_nights_are_no_change) {
    uint64_t draws = 1 << 20;
    int accused = 0;
    for (size_t trial = 0; trial < 5 * TRIALS; trial++) {
        double values[NIGHTS];
        size_t night = 1 + trial % (NIGHTS - 2);
        fill_with_noise(values, NIGHTS, &draws);
        slow_down(values, night, night + 1, trial % 2 ? 1.6 : 1);
        accused += !is_cut_at(values, NIGHTS, (size_t[]){0});
    }
    assert_in_range(accused, 0, 2);
}

TEST(a_short_slow_spell_shows_in_a_long_history) {
    uint64_t draws = 1 << 21;
    double values[LONG_HISTORY];
    fill_with_noise(values, LONG_HISTORY, &draws);
    slow_down(values, 500, 503, 1.15);
    assert_true(is_cut_at(values, LONG_HISTORY, (size_t[]){500, 503, 0}));
}

TEST(a_creep_is_caught_once_it_adds_up) {
    uint64_t draws = 1 << 22;
    double values[NIGHTS];
    fill_with_noise(values, NIGHTS, &draws);
    for (size_t night = 0; night < NIGHTS; night++) {
        slow_down(values, night, NIGHTS, 1.005);
    }
    assert_false(is_cut_at(values, NIGHTS, (size_t[]){0}));
}

TEST(a_step_below_the_threshold_is_dropped_however_sure) {
    double values[NIGHTS] = {0};
    slow_down(values, 20, NIGHTS, 1.04);
    assert_true(is_cut_at(values, NIGHTS, (size_t[]){0}));
    assert_true(is_cut_at(values, 1, (size_t[]){0}));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_step_is_placed_on_its_night_wherever_it_is),
        cmocka_unit_test(noise_and_single_bad_nights_are_no_change),
        cmocka_unit_test(a_short_slow_spell_shows_in_a_long_history),
        cmocka_unit_test(a_creep_is_caught_once_it_adds_up),
        cmocka_unit_test(a_step_below_the_threshold_is_dropped_however_sure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
