#include "problems/hexant/checks.h"

#include "solvers/hexant/hexant.h"

#include <inttypes.h>
#include <string.h>

enum {
    MOST_PUBLISHED_STEPS = 32,
    FIRST_RECORDED_TURNS = MOST_PUBLISHED_STEPS,
};

/* The self-avoiding walks on the honeycomb, by their number of steps: sequence A001668 of the
 * On-Line Encyclopedia of Integer Sequences. */
static const uint64_t avoiding_walks[MOST_PUBLISHED_STEPS + 1] = {
    1,        3,         6,         12,        24,        48,        90,      174,      336,
    648,      1218,      2328,      4416,      8388,      15780,     29892,   56268,    106200,
    199350,   375504,    704304,    1323996,   2479692,   4654464,   8710212, 16328220, 30526374,
    57161568, 106794084, 199788408, 372996450, 697217994, 1300954248};

/* These are spar's own earlier answers, so they show that the answers have not changed. */
static const uint64_t recorded[HEXANT_MAX_TURNS - FIRST_RECORDED_TURNS + 1] = {
    57285120,     109429774,    201350074,    383358636,    706151872,    1341139546,
    2471997186,   4683852840,   8639297276,   16338441794,  30150287872,  56920038728,
    105086372736, 198097673720, 365856365580, 688746588980, 1272416589504};

static spar_opinion equals(uint64_t count, const char *answer, spar_text *due,
                           spar_context *context) {
    const char *digits = spar_string(context, "%" PRIu64, count).text;
    spar_printf(due, "%s", digits);
    return strcmp(answer, digits) == 0 ? SPAR_YES : SPAR_NO;
}

/* A walk of N steps goes on in two ways, and those that do not avoid themselves stop. The ant's
 * first step is fixed, so it takes a third of them. */
static spar_opinion is_published(const void *input, const char *answer, spar_text *due,
                                 spar_context *context) {
    int turns = *(const int *)input;
    if (turns >= MOST_PUBLISHED_STEPS) {
        return SPAR_CANNOT_TELL;
    }
    return equals((2 * avoiding_walks[turns] - avoiding_walks[turns + 1]) / 3, answer, due,
                  context);
}

static spar_opinion is_recorded(const void *input, const char *answer, spar_text *due,
                                spar_context *context) {
    int turns = *(const int *)input;
    if (turns < FIRST_RECORDED_TURNS) {
        return SPAR_CANNOT_TELL;
    }
    return equals(recorded[turns - FIRST_RECORDED_TURNS], answer, due, context);
}

const spar_check hexant_checks[] = {
    {"the published counts (OEIS A001668)", is_published},
    {"spar's recorded counts", is_recorded},
    {0},
};
