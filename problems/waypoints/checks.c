/* What is known of the answers past the reference's reach. */
#include "problems/waypoints/waypoints_problem.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* The routes between opposite corners of an empty grid, by its side: sequence A007764 of the
 * On-Line Encyclopedia of Integer Sequences, computed by J. Van Rosendale and D. Knuth. */
static const char *const corner_routes[WAYPOINTS_MAX_SIDE + 1] = {
    [2] = "2",
    "12",
    "184",
    "8512",
    "1262816",
    "575780564",
    "789360053252",
    "3266598486981642",
    "41044208702632496804",
    "1568758030464750013214100",
    "182413291514248049241470885236",
    "64528039343270018963357185158482118",
};

static bool is_corner_to_corner(const waypoints_map *map) {
    int last = map->side - 1;
    bool is_empty = true;
    for (int row = 0; row <= last; row++) {
        is_empty &= map->open[row] == (1U << map->side) - 1;
    }
    return is_empty && map->count == 2 && abs(map->stops[0].row - map->stops[1].row) == last &&
           abs(map->stops[0].column - map->stops[1].column) == last;
}

static spar_opinion is_published(const void *input, const char *answer, spar_text *due,
                                 spar_context *context) {
    (void)context;
    const waypoints_map *map = input;
    const char *published = is_corner_to_corner(map) ? corner_routes[map->side] : NULL;
    if (!published) {
        return SPAR_CANNOT_TELL;
    }
    spar_printf(due, "%s", published);
    return strcmp(answer, published) == 0 ? SPAR_YES : SPAR_NO;
}

/* WAYPOINTS_PRIME, which no residue equals, for a text that is not a count. */
static uint64_t residue_of_digits(const char *digits) {
    if (!digits[0] || digits[strspn(digits, "0123456789")] || (digits[0] == '0' && digits[1])) {
        return WAYPOINTS_PRIME;
    }
    uint64_t residue = 0;
    for (; *digits; digits++) {
        residue = (10 * residue + (uint64_t)(*digits - '0')) % WAYPOINTS_PRIME;
    }
    return residue;
}

static spar_opinion has_residue(const void *input, const char *answer, spar_text *due,
                                spar_context *context) {
    uint64_t residue = 0;
    if (!waypoints_residue(input, &residue, context)) {
        return SPAR_CANNOT_TELL;
    }
    spar_printf(due, "%" PRIu64 " modulo %" PRIu64, residue, WAYPOINTS_PRIME);
    return residue_of_digits(answer) == residue ? SPAR_YES : SPAR_NO;
}

const spar_check waypoints_checks[] = {
    {"the published counts (OEIS A007764)", is_published},
    {"a separate count modulo a prime", has_residue},
    {0},
};
