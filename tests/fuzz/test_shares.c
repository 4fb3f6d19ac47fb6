#include "fuzz/driver/shares.h"
#include "unit.h"

typedef struct engine_model {
    double speed, edge_rate;
} engine_model;

/* Plays a whole turn, and returns AFL++'s share of it. */
static double play(engine_shares shares, double seconds, engine_model afl, engine_model libfuzzer) {
    double of_afl = 0;
    for (double left = seconds; left > 1e-6;) {
        stint next = shares_next(&shares, left);
        engine_model model = next.engine == ENGINE_AFL ? afl : libfuzzer;
        assert_true(next.seconds > 0 && next.seconds <= left);
        shares_record(&shares, next, (uint64_t)(model.speed * next.seconds),
                      (uint64_t)(model.edge_rate * next.seconds));
        of_afl += next.engine == ENGINE_AFL ? next.seconds : 0;
        left -= next.seconds;
    }
    return of_afl / seconds;
}

static const engine_shares both = {BOTH_ENGINES, 0.25};
static const engine_model dry = {1000, 0};
static const engine_model finding_edges = {1000, 20};

TEST(time_goes_to_the_engine_that_finds_edges_and_the_other_keeps_some) {
    double share = play(both, 600, finding_edges, dry);
    assert_true(share > 0.7 && share < 0.9);
    share = play(both, 600, dry, finding_edges);
    assert_true(share > 0.05 && share < 0.15);
}

TEST(where_neither_finds_any_it_goes_by_speed) {
    assert_float_equal(play(both, 600, dry, (engine_model){4000, 0}), 0.2, 0.01);
}

TEST(both_have_a_part_of_the_shortest_turn) {
    for (int percent = 25; percent <= 75; percent += 50) {
        double share = play((engine_shares){BOTH_ENGINES, percent / 100.0}, 0.1, dry, dry);
        assert_true(share > 0 && share < 1);
    }
}

TEST(one_engine_has_it_all) {
    assert_float_equal(play((engine_shares){engine_bit(ENGINE_AFL)}, 600, dry, dry), 1, 1e-6);
    assert_float_equal(play((engine_shares){engine_bit(ENGINE_LIBFUZZER)}, 600, dry, dry), 0, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(time_goes_to_the_engine_that_finds_edges_and_the_other_keeps_some),
        cmocka_unit_test(where_neither_finds_any_it_goes_by_speed),
        cmocka_unit_test(both_have_a_part_of_the_shortest_turn),
        cmocka_unit_test(one_engine_has_it_all),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
