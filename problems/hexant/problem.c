/* Baekjoon 17370. An input is an int: the number of turns. */
#include "problems/grid/kernels.h"
#include "problems/hexant/checks.h"
#include "problems/problems.h"
#include "reference/reference.h"
#include "solvers/hexant/hexant.h"

enum {
    JUDGE_TURNS = 22,
    MOST_TURNS_FOR_REFERENCE = 27,
    MOST_TURNS_FOR_SHORT_TAILS = 36,
};

static int turns_of(const void *input) {
    return *(const int *)input;
}

static const void *with_turns(spar_context *context, int turns) {
    int *input = spar_alloc(context, sizeof *input);
    *input = turns;
    return input;
}

static const void *parse(spar_reader *reader, spar_context *context) {
    int64_t turns = 0;
    int most = spar_strict(reader) ? JUDGE_TURNS : HEXANT_MAX_TURNS;
    bool valid =
        spar_read_int(reader, "the number of turns", 1, most, &turns) && spar_end_line(reader);
    return valid ? with_turns(context, (int)turns) : NULL;
}

static void print(const void *input, spar_text *text) {
    spar_write_int(text, turns_of(input), '\n');
}

static uint64_t measure(const void *input) {
    return (uint64_t)turns_of(input);
}

static const void *enumerate(uint64_t index, spar_context *context) {
    return with_turns(context, (int)index + 1);
}

static uint64_t enumeration_length(void) {
    return JUDGE_TURNS;
}

static const void *shrink(const void *input, uint64_t move, spar_context *context) {
    return move + 1 < measure(input) ? enumerate(move, context) : NULL;
}

static spar_answer walk(const void *input, spar_context *context) {
    (void)context;
    return spar_number((int64_t)reference_hexant(turns_of(input)));
}

static bool fits_reference(const void *input) {
    return turns_of(input) <= MOST_TURNS_FOR_REFERENCE;
}

static spar_answer count(int turns, int head_steps, const mask_operations *operations,
                         spar_context *context) {
    workspace space = workspace_of(context);
    return spar_number((int64_t)hexant_count(turns, head_steps, operations, &space));
}

static spar_answer masks(const void *input, spar_context *context) {
    return count(turns_of(input), hexant_best_head(turns_of(input)), &hexant_portable, context);
}

static spar_answer masks_vector(const void *input, spar_context *context) {
    return count(turns_of(input), hexant_best_head(turns_of(input)), &VECTOR_KERNEL(hexant),
                 context);
}

/* Another cut shares no table with the best one, so the two check each other past the reference. */
static spar_answer short_tails(const void *input, spar_context *context) {
    int turns = turns_of(input);
    return count(turns, turns - turns / 3, &hexant_portable, context);
}

static bool fits_short_tails(const void *input) {
    return turns_of(input) <= MOST_TURNS_FOR_SHORT_TAILS;
}

static const spar_solver references[] = {{"reference", walk, .fits = fits_reference}, {0}};

static const spar_solver solvers[] = {
    {"masks-" VECTOR_NAME, masks_vector, .isa = VECTOR_ISA},
    {"masks", masks, .isa = SPAR_SCALAR},
    {"short-tails", short_tails, .fits = fits_short_tails},
    {0},
};

static const spar_family families[] = {
    {"all", with_turns, "every number of turns", (const int[]){10, 16, 22, 27, 32, 36, 0}},
    {0},
};

/* Every solver takes each size up to 41, which is some twenty seconds in all. The largest size then
 * takes the fastest solver half a minute. */
static const spar_limit_group limit_groups[] = {
    {1, JUDGE_TURNS, .cases = JUDGE_TURNS, .nearly_valid = 1000},
    {JUDGE_TURNS + 1, 41, .cases = 41 - JUDGE_TURNS},
    {HEXANT_MAX_TURNS, HEXANT_MAX_TURNS, .cases = 1},
    {0},
};

/* The portable solver takes about a second for 40 turns, and nearly twice as long for each more. */
static double expected_seconds(const void *input) {
    int past_a_second = turns_of(input) - 40;
    return past_a_second < 0 ? 0 : 1 << past_a_second;
}

static spar_opinion keeps_bounds(const void *input) {
    return turns_of(input) <= JUDGE_TURNS ? SPAR_YES : SPAR_NO;
}

const spar_problem hexant_problem = {
    .name = "hexant",
    .summary = "the walks on a honeycomb that first meet themselves after N turns (Baekjoon 17370)",
    .version = 1,
    .parse = parse,
    .print = print,
    .families = families,
    .references = references,
    .solvers = solvers,
    .sizes =
        {.min = 1, .max = JUDGE_TURNS, .limit = HEXANT_MAX_TURNS, .stretch = 34, .one_each = true},
    .measure = measure,
    .shrink = shrink,
    .enumerate = enumerate,
    .enumeration_length = enumeration_length,
    .limit_groups = limit_groups,
    .checks = hexant_checks,
    .expected_seconds = expected_seconds,
    .keeps_bounds = keeps_bounds,
};
