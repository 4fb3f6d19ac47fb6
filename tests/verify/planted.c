/* spar with one fault planted, chosen by the environment variable PLANT. */
#include "problems/grid/grid.h"
#include "problems/problems.h"
#include "runs_problem.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* spar_main, or the same under MPI. */
int PLANTED_ENTRY(
    int argc, char **argv,
    const spar_problem *const *problems); /* NOLINT(readability-redundant-declaration) */

static bool planted(const char *fault) {
    const char *chosen = getenv("PLANT");
    return chosen && strcmp(chosen, fault) == 0;
}

/* The first that takes every grid. */
static const spar_solver *sound_solver(void) {
    const spar_solver *solver = wallbreak_problem.solvers;
    while (solver->fits) {
        solver++;
    }
    return solver;
}

static int walls_in(const bit_grid *grid) {
    int open = 0;
    for (size_t i = 0; i < (size_t)grid->rows * grid->stride; i++) {
        open += __builtin_popcountll(grid->words[i]);
    }
    return (int)grid_cells(grid) - open;
}

/* True once in a test's folder, whichever process asks. */
static bool is_first_time(void) {
    return mkdir("happened", 0700) == 0;
}

static void misbehave(const bit_grid *grid, spar_context *context) {
    int *calls = spar_state(context, sizeof *calls);
    bool triggered = grid->rows >= 2 && walls_in(grid) >= 1;
    if ((triggered && planted("crash")) || (++*calls == 300 && planted("wears-out"))) {
        fputs("last words\n", stderr);
        abort();
    }
    if (triggered && planted("crash-once") && is_first_time()) {
        abort();
    }
    if (triggered && planted("slow-once") && is_first_time()) {
        pause();
    }
    if (triggered && planted("exit")) {
        _exit(0);
    }
    if (triggered && planted("greedy")) {
        spar_alloc(context, (size_t)1 << 48);
    }
    while (triggered && planted("hang")) {
        pause();
    }
    if (planted("chatter")) {
        puts("debugging");
    }
}

static spar_answer planted_wallbreak(const void *input, spar_context *context) {
    const bit_grid *grid = input;
    misbehave(grid, context);
    spar_answer answer = sound_solver()->solve(input, context);
    bool is_detour = answer.number > grid->rows + grid->columns - 1;
    bool is_dead_end = grid->rows == 1 ? grid->columns >= 33 : grid->columns >= 65;
    bool is_one_word = grid->rows == 1 && grid->columns == 32;
    if ((planted("dead-end") && is_dead_end) || (planted("one-word") && is_one_word) ||
        (planted("no-detours") && is_detour) || (planted("wide") && grid->columns > 64) ||
        ((planted("wrong") || planted("twins")) && grid->rows == 1 && walls_in(grid) >= 2)) {
        answer.number += 2;
    }
    return answer;
}

static void planted_batch(const void *const *inputs, size_t count, spar_answer *answers,
                          spar_context *context) {
    for (size_t i = 0; i < count; i++) {
        answers[i] = sound_solver()->solve(inputs[i], context);
        if (i == 5 && walls_in(inputs[i]) >= 1) {
            answers[i].number += planted("lane");
            if (planted("lane-crash")) {
                abort();
            }
        }
    }
}

static spar_answer short_runs(const void *input, spar_context *context) {
    return runs_encode(input, 3, context);
}

static spar_answer dying_reference(const void *input, spar_context *context) {
    if (strlen(input) > 5) {
        abort();
    }
    return runs_solve(input, context);
}

static const void *dying_generator(spar_context *context, int size) {
    if (size > 5) {
        abort();
    }
    return runs_generate(context, size);
}

static const void *faulty_parse(spar_reader *reader, spar_context *context) {
    const char *word = runs_parse(reader, context);
    if (word && strstr(word, "cb") && planted("parser-crash")) {
        abort();
    }
    return word && strstr(word, "cb") ? strstr(word, "cb") + 1 : word;
}

static bool is_short(const void *input) {
    return strlen(input) <= 3;
}

/* Wrong on the mirror image of a long word that starts with c. */
static spar_answer lopsided_length(const void *input, spar_context *context) {
    (void)context;
    const char *word = input;
    return spar_number((int64_t)strlen(word) + (!is_short(word) && word[0] == 'c'));
}

static const void *backwards(const void *input, spar_context *context) {
    size_t length = strlen(input);
    char *word = spar_alloc(context, length + 1);
    for (size_t i = 0; i < length; i++) {
        word[i] = ((const char *)input)[length - 1 - i];
    }
    word[length] = '\0';
    return word;
}

static spar_problem planted_runs(void) {
    static const spar_solver wrong[] = {{"planted", short_runs, .isa = SPAR_SCALAR}, {0}};
    static const spar_solver dying[] = {{"reference", dying_reference, .isa = SPAR_SCALAR}, {0}};
    static const spar_solver limited[] = {{"reference", lopsided_length, .fits = is_short}, {0}};
    static const spar_solver lopsided[] = {{"planted", lopsided_length, .isa = SPAR_SCALAR}, {0}};
    static const spar_family doomed[] = {{"doomed", dying_generator, .summary = NULL}, {0}};
    static const spar_relation relations[] = {{"backwards", backwards}, {0}};
    spar_problem runs = runs_problem;
    runs.solvers = planted("wrong") ? wrong : runs.solvers;
    runs.references = planted("reference") ? dying : runs.references;
    runs.families = planted("generator") ? doomed : runs.families;
    runs.parse = planted("parser") || planted("parser-crash") ? faulty_parse : runs.parse;
    runs.print = planted("incomplete") ? NULL : runs.print;
    if (planted("relation")) {
        runs.references = limited;
        runs.solvers = lopsided;
        runs.relations = relations;
    }
    return runs;
}

int main(int argc, char **argv) {
    spar_solver solvers[] = {
        {"planted", planted_wallbreak, .solve_batch = planted_batch},
        planted("twins") ? (spar_solver){"twin", planted_wallbreak, .isa = SPAR_SCALAR}
                         : *sound_solver(),
        {0},
    };
    spar_problem wallbreak = wallbreak_problem;
    wallbreak.solvers = solvers;
    wallbreak.sizes = (spar_sizes){.min = 1, .max = 80};
    if (planted("wide")) { /* no small input fails, and trying them all takes a while */
        wallbreak.enumerate = NULL;
        wallbreak.enumeration_length = NULL;
    }
    spar_problem runs = planted_runs();
    return PLANTED_ENTRY(argc, argv, (const spar_problem *const[]){&wallbreak, &runs, NULL});
}
