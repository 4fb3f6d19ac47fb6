/* Faults that only `verify --limits` reaches, chosen by the environment variable PLANT. */
#include "problems/grid/grid_text.h"
#include "problems/problems.h"
#include "runtime/read/reader.h"

#include <omp.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool planted(const char *fault) {
    const char *chosen = getenv("PLANT");
    return chosen && strcmp(chosen, fault) == 0;
}

/* ---- A user's own problem, which says nothing about --limits: count the a's in a word ---- */

enum {
    USUAL_LETTERS = 40,
    FAR_LETTERS = 300,
    MOST_LETTERS = 1000,
};

typedef struct word {
    const char *letters;
    int carry; /* zero, and not printed */
} word;

static word *word_of(spar_context *context, const char *letters) {
    word *made = spar_alloc(context, sizeof *made);
    *made = (word){letters};
    return made;
}

static bool is_far(const void *input) {
    return strlen(((const word *)input)->letters) >= FAR_LETTERS;
}

static bool is_near(const void *input) {
    return !is_far(input);
}

static const void *parse_word(spar_reader *reader, spar_context *context) {
    const char *letters = spar_read_word(reader, "a word", MOST_LETTERS);
    if (!letters || !spar_end_line(reader)) {
        return NULL;
    }
    bool is_careless = planted("fast-path") && reader->mode == READ_TOLERANT_PORTABLY;
    if (letters[strspn(letters, is_careless ? "abcA" : "abc")]) {
        return spar_reject(reader, "a word has only the letters a to c");
    }
    word *parsed = spar_alloc(context, sizeof *parsed);
    parsed->letters = letters;
    if (!planted("dirty-parser") || is_near(parsed)) {
        parsed->carry = 0;
    }
    parsed->letters += planted("stream") && reader->bytes.buffer && is_far(parsed);
    return parsed;
}

static void print_word(const void *input, spar_text *text) {
    spar_printf(text, "%s\n", ((const word *)input)->letters);
}

static const void *draw_word(spar_context *context, int size) {
    char *letters = spar_alloc(context, (size_t)size + 1);
    for (int i = 0; i < size; i++) {
        letters[i] = (char)spar_draw(context, 'a', 'c');
    }
    letters[size] = '\0';
    return word_of(context, letters);
}

static const void *shorten_word(const void *input, uint64_t move, spar_context *context) {
    const char *letters = ((const word *)input)->letters;
    size_t dropped = strlen(letters) >> (move + 1);
    return dropped > 0 ? word_of(context, letters + dropped) : NULL;
}

static int64_t count_in(const word *counted) {
    int64_t count = 0;
    for (const char *letter = counted->letters; *letter; letter++) {
        count += *letter == 'a';
    }
    return count;
}

static spar_answer count_plainly(const void *input, spar_context *context) {
    if (planted("greedy-reference") && is_far(input)) {
        spar_alloc(context, (size_t)1 << 48);
    }
    return spar_number(count_in(input));
}

/* How many threads really run when the solver asks for all that it may have. */
static int team_size(spar_context *context) {
    int size = 0;
#pragma omp parallel num_threads(spar_threads(context))
#pragma omp master
    size = omp_get_num_threads();
    return size;
}

static spar_answer count_quickly(const void *input, spar_context *context) {
    enum {
        LARGE_BLOCK = 1 << 15 /* more than plain verify poisons */
    };
    int64_t count = count_in(input) + ((const word *)input)->carry;
    if (is_near(input)) {
        return spar_number(count);
    }
    while (planted("slow") || planted("slow-promised") || planted("hang")) {
        pause();
    }
    if (planted("dirty")) {
        count += ((const char *)spar_alloc(context, LARGE_BLOCK))[LARGE_BLOCK - 1];
    }
    count += planted("threads") && team_size(context) == 3;
    return spar_number(count + planted("far"));
}

static spar_problem letters_problem(void) {
    static const spar_family families[] = {{"any", draw_word}, {0}};
    static const spar_solver plain[] = {{"reference", count_plainly}, {0}};
    static const spar_solver limited[] = {{"reference", count_plainly, .fits = is_near}, {0}};
    static const spar_solver quick[] = {{"quick", count_quickly}, {0}};
    static const spar_limit_group promised[] = {{1, MOST_LETTERS, .cases = 10}, {0}};
    static const spar_limit_group backwards[] = {{9, 1, .cases = 10}, {0}};
    static const spar_check nameless[] = {{"nothing"}, {0}};
    spar_problem letters = {"letters",
                            parse_word,
                            print_word,
                            families,
                            plain,
                            quick,
                            .sizes = {1, USUAL_LETTERS, MOST_LETTERS},
                            .shrink = shorten_word};
    if (planted("slow") || planted("slow-promised") || planted("unreferenced")) {
        letters.references = limited;
    }
    letters.limit_groups = planted("slow-promised") ? promised
                           : planted("bad-group")   ? backwards
                                                    : NULL;
    letters.checks = planted("bad-check") ? nameless : NULL;
    return letters;
}

/* ---- The built-in problems, each with few of its cases and one solver ---- */

static spar_answer solve_soundly(const spar_problem *problem, const void *input,
                                 spar_context *context) {
    const spar_solver *solver = problem->solvers;
    while (solver->fits || solver->isa != SPAR_SCALAR) {
        solver++;
    }
    return solver->solve(input, context);
}

static spar_answer solve_wallbreak(const void *input, spar_context *context) {
    const bit_grid *grid = input;
    spar_answer answer = solve_soundly(&wallbreak_problem, input, context);
    answer.number +=
        (planted("wide") && grid->columns > 4096) || (planted("tall") && grid->rows > 4096);
    return answer;
}

static const void *parse_walled_corners(spar_reader *reader, spar_context *context) {
    static const grid_format lenient = {.open = '0', .closed = '1'};
    return grid_read_with_header(reader, &lenient, 1, wallbreak_problem.sizes.limit, context);
}

static const void *parse_never_strictly(spar_reader *reader, spar_context *context) {
    return spar_strict(reader) ? spar_reject(reader, "no")
                               : wallbreak_problem.parse(reader, context);
}

/* The bold moves are enough to show that a long grid is shrunk. */
static const void *shrink_boldly(const void *input, uint64_t move, spar_context *context) {
    return move < 40 ? wallbreak_problem.shrink(input, move, context) : NULL;
}

static spar_problem planted_wallbreak(void) {
    static const spar_solver solvers[] = {{"planted", solve_wallbreak}, {0}};
    static spar_limit_group groups[2];
    const spar_limit_group *thin = wallbreak_problem.limit_groups;
    while (thin->max < wallbreak_problem.sizes.limit) {
        thin++;
    }
    groups[0] = planted("corners") || planted("strict")
                    ? (spar_limit_group){1, 4, .cases = 1, .nearly_valid = 500}
                    : (spar_limit_group){4200, 4400, 24, .families = thin->families};
    spar_problem wallbreak = wallbreak_problem;
    wallbreak.parse = planted("corners") ? parse_walled_corners : wallbreak.parse;
    wallbreak.parse = planted("strict") ? parse_never_strictly : wallbreak.parse;
    wallbreak.solvers = solvers;
    wallbreak.limit_groups = groups;
    wallbreak.shrink = shrink_boldly;
    wallbreak.sizes.max = 8;
    wallbreak.enumerate = NULL;
    wallbreak.enumeration_length = NULL;
    return wallbreak;
}

/* A count cut to 64 bits is the same under every relation. */
static spar_answer solve_waypoints(const void *input, spar_context *context) {
    spar_answer answer = solve_soundly(&waypoints_problem, input, context);
    if (!answer.text || !(planted("cut-published") || planted("cut"))) {
        return answer;
    }
    unsigned long long cut = 0;
    for (const char *digit = answer.text; *digit; digit++) {
        cut = 10 * cut + (unsigned)(*digit - '0');
    }
    return spar_string(context, "%llu", cut);
}

static const spar_family *families_from(const char *name) {
    const spar_limit_group *group = waypoints_problem.limit_groups;
    while (!group->families || strcmp(group->families->name, name) != 0) {
        group++;
    }
    return group->families;
}

static spar_problem planted_waypoints(void) {
    static const spar_solver solvers[] = {{"planted", solve_waypoints}, {0}};
    static spar_limit_group groups[4] = {{6, 7, .cases = 60}};
    groups[1] = (spar_limit_group){9, 10, 2, .families = families_from("empty-corners")};
    groups[2] = (spar_limit_group){11, 11, 1, .families = families_from("two-ends")};
    spar_problem waypoints = waypoints_problem;
    waypoints.solvers = solvers;
    waypoints.limit_groups = planted("cut") ? groups + 2 : groups;
    waypoints.shrink = NULL;
    waypoints.families = planted("cut") ? groups[1].families : waypoints.families;
    waypoints.enumerate = NULL;
    waypoints.enumeration_length = NULL;
    return waypoints;
}

static spar_answer solve_hexant(const void *input, spar_context *context) {
    spar_answer answer = solve_soundly(&hexant_problem, input, context);
    answer.number &= planted("24-bits") ? 0xFFFFFF : planted("25-bits") ? 0x1FFFFFF : INT64_MAX;
    answer.number += planted("first-far") && *(const int *)input == 28;
    return answer;
}

static double slow_from_32(const void *input) {
    return *(const int *)input >= 32 ? 100 : 0;
}

static spar_problem planted_hexant(void) {
    static const spar_solver solvers[] = {{"planted", solve_hexant}, {"twin", solve_hexant}, {0}};
    static const spar_limit_group groups[] = {{28, 33, .cases = 6}, {0}};
    spar_problem hexant = hexant_problem;
    hexant.solvers = solvers;
    hexant.sizes.stretch = hexant.sizes.max;
    hexant.limit_groups = groups;
    hexant.expected_seconds = slow_from_32;
    return hexant;
}

int main(int argc, char **argv) {
    spar_problem letters = letters_problem();
    spar_problem wallbreak = planted_wallbreak();
    spar_problem waypoints = planted_waypoints();
    spar_problem hexant = planted_hexant();
    return spar_main(
        argc, argv, (const spar_problem *const[]){&letters, &wallbreak, &waypoints, &hexant, NULL});
}
