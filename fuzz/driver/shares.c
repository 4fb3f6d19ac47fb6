#include "fuzz/driver/shares.h"

#include <math.h>

static const double FIRST_ROUND = 4;
static const double LONGEST_ROUND = 1800;
/* An engine that is alone starts again only to take up the constants that have come to light. */
static const double LONE_ROUND_FACTOR = 4;
/* AFL++'s share. Either engine may yet get lucky, so neither is ever left out. */
static const double LEAST_AFL_SHARE = 0.1;
static const double MOST_AFL_SHARE = 0.8;
/* In less, an engine would hardly have started. */
static const double SHORTEST_STINT = 0.4;
/* Speed counts for as much as so many edges in a round, since one or two are chance. */
static const double EDGES_OF_CHANCE = 4;

/* What would be too short for a round of its own joins this one. */
static double next_round(engine_shares *shares, double left) {
    double first = FIRST_ROUND * (shares->engines == BOTH_ENGINES ? 1 : LONE_ROUND_FACTOR);
    double seconds = fmin(LONGEST_ROUND, first * exp2(shares->rounds++));
    return left < 2 * seconds ? left : seconds;
}

static double afl_share(const engine_shares *shares, double round) {
    double chance = EDGES_OF_CHANCE / fmax(round, SHORTEST_STINT);
    const double *rates = shares->edge_rates;
    double speed = shares->speeds[ENGINE_AFL] + shares->speeds[ENGINE_LIBFUZZER];
    double by_speed = speed > 0 ? shares->speeds[ENGINE_AFL] / speed : shares->first_afl_share;
    double share = (rates[ENGINE_AFL] + chance * by_speed) /
                   (rates[ENGINE_AFL] + rates[ENGINE_LIBFUZZER] + chance);
    return fmax(LEAST_AFL_SHARE, fmin(MOST_AFL_SHARE, share));
}

stint shares_next(engine_shares *shares, double left) {
    if (shares->engines != BOTH_ENGINES) {
        return (stint){shares->engines == engine_bit(ENGINE_AFL) ? ENGINE_AFL : ENGINE_LIBFUZZER,
                       next_round(shares, left)};
    }
    stint owed = shares->owed;
    shares->is_in_round = !shares->is_in_round;
    if (!shares->is_in_round) {
        return (stint){owed.engine, left < owed.seconds + SHORTEST_STINT ? left : owed.seconds};
    }
    double round = next_round(shares, left);
    bool afl_opens = shares->first_afl_share > 0.5;
    double share = afl_opens ? afl_share(shares, round) : 1 - afl_share(shares, round);
    double second = fmax(fmin(SHORTEST_STINT, round / 2), round * (1 - share));
    shares->owed = (stint){afl_opens ? ENGINE_LIBFUZZER : ENGINE_AFL, second};
    return (stint){afl_opens ? ENGINE_AFL : ENGINE_LIBFUZZER, round - second};
}

void shares_record(engine_shares *shares, stint done, uint64_t executions, uint64_t new_edges) {
    double seconds = fmax(done.seconds, SHORTEST_STINT);
    shares->edge_rates[done.engine] = (double)new_edges / seconds;
    shares->speeds[done.engine] = (double)executions / seconds;
}
