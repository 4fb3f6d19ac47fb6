/* A problem that is no grid and whose answer is a string: run-length encode a word. It has no
 * shrinker, measure or enumeration, so it runs on every default that a user's problem gets. */
#pragma once

#include <spar/spar.h>

#include <stdio.h>
#include <string.h>

static const void *runs_parse(spar_reader *reader, spar_context *context) {
    (void)context;
    const char *word = spar_read_word(reader, "a word", 1000);
    return word && spar_end_line(reader) ? word : NULL;
}

static void runs_print(const void *input, spar_text *text) {
    spar_printf(text, "%s\n", (const char *)input);
}

static const void *runs_generate(spar_context *context, int size) {
    char *word = spar_alloc(context, (size_t)size + 1);
    for (int i = 0; i < size; i++) {
        word[i] = (char)spar_draw(context, 'a', 'c');
    }
    word[size] = '\0';
    return word;
}

/* Right only if no run is longer than `longest_run`. */
static spar_answer runs_encode(const char *word, size_t longest_run, spar_context *context) {
    size_t room = 2 * strlen(word) + 1;
    char *code = spar_alloc(context, room);
    size_t used = 0;
    for (size_t run; *word; word += run) {
        run = strspn(word, (char[]){*word, '\0'});
        run = run < longest_run ? run : longest_run;
        used += (size_t)snprintf(code + used, room - used, "%zu%c", run, *word);
    }
    return (spar_answer){.text = code};
}

static spar_answer runs_solve(const void *input, spar_context *context) {
    return runs_encode(input, SIZE_MAX, context);
}

static const spar_problem runs_problem = {
    .name = "runs",
    .parse = runs_parse,
    .print = runs_print,
    .families = (const spar_family[]){{"words", runs_generate, .summary = NULL}, {0}},
    .references = (const spar_solver[]){{"reference", runs_solve, .isa = SPAR_SCALAR}, {0}},
    .solvers = (const spar_solver[]){{"sound", runs_solve, .isa = SPAR_SCALAR}, {0}},
    .sizes = {.min = 1, .max = 60},
};
