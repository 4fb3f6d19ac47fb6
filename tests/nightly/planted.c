/* A user's own program, without a fuzz target. With PLANTED_BUG set, its solver is wrong. */
#include <spar/spar.h>

#include <stdlib.h>

static const void *boxed(int64_t value, spar_context *context) {
    int64_t *input = spar_alloc(context, sizeof *input);
    *input = value;
    return input;
}

static const void *parse(spar_reader *reader, spar_context *context) {
    int64_t value = 0;
    return spar_read_int(reader, "N", 0, 100, &value) && spar_end_line(reader)
               ? boxed(value, context)
               : NULL;
}

static void print(const void *input, spar_text *text) {
    spar_printf(text, "%d\n", (int)*(const int64_t *)input);
}

static const void *generate(spar_context *context, int size) {
    return boxed(size, context);
}

static spar_answer add_up(const void *input, spar_context *context) {
    (void)context;
    int64_t sum = 0;
    for (int64_t i = 1; i <= *(const int64_t *)input; i++) {
        sum += i;
    }
    return spar_number(sum);
}

static spar_answer formula(const void *input, spar_context *context) {
    (void)context;
    int64_t n = *(const int64_t *)input;
    return spar_number(n * (n + 1) / 2 + (n == 7 && getenv("PLANTED_BUG")));
}

static const spar_problem triangle = {
    .name = "triangle",
    .parse = parse,
    .print = print,
    .families = (const spar_family[]){{"plain", generate}, {0}},
    .references = (const spar_solver[]){{"reference", add_up}, {0}},
    .solvers = (const spar_solver[]){{"formula", formula}, {0}},
};

static const spar_problem number = {
    .name = "number",
    .parse = parse,
    .samples = (const char *const[]){"42\n", NULL},
};

SPAR_MAIN(&triangle, &number)
