/* A user's program that adds two numbers. FAULT chooses what is wrong with it: a plain name, or
 * CALLBACK-crash, CALLBACK-hang or CALLBACK-exit. Several are joined by commas. A solver's fault
 * shows once the first number is over 3, so its smallest input is "4 0". */
#include <spar/spar.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct pair {
    int64_t a, b;
} pair;

static bool has(const char *fault) {
    const char *at = getenv("FAULT");
    for (size_t length = strlen(fault); at && *at; at += strcspn(at, ","), at += *at == ',') {
        if (strncmp(at, fault, length) == 0 && (at[length] == ',' || at[length] == '\0')) {
            return true;
        }
    }
    return false;
}

static bool has_death(const char *callback, const char *manner) {
    char fault[64];
    const char *chosen = getenv("FAULT");
    return chosen && strstr(chosen, callback) &&
           snprintf(fault, sizeof fault, "%s-%s", callback, manner) > 0 && has(fault);
}

static void maybe_die(const char *callback, bool now) {
    if (now && has_death(callback, "crash")) {
        abort();
    }
    if (now && has_death(callback, "exit")) {
        exit(0);
    }
    while (now && has_death(callback, "hang")) {
        pause();
    }
}

static bool triggers(const void *input) {
    return ((const pair *)input)->a > 3;
}

static const pair *make(spar_context *context, int64_t a, int64_t b) {
    pair *made = spar_alloc(context, sizeof *made);
    *made = (pair){a, b};
    return made;
}

static const void *parse(spar_reader *reader, spar_context *context) {
    pair read;
    if (!spar_read_int(reader, "a", 0, 1000, &read.a) ||
        !spar_read_int(reader, "b", 0, 1000, &read.b) || !spar_end_line(reader)) {
        return NULL;
    }
    maybe_die("parse", triggers(&read));
    return make(context, read.a, read.b);
}

static void print(const void *input, spar_text *text) {
    const pair *numbers = input;
    maybe_die("print", triggers(input));
    spar_printf(text, "%" PRId64 " %" PRId64 "\n", numbers->a, numbers->b);
}

static const void *generate(spar_context *context, int size) {
    pair drawn = {spar_draw(context, 0, size + 5)};
    do {
        drawn.b = spar_draw(context, 0, size + 5);
    } while (has("redraws") && drawn.a == drawn.b);
    maybe_die("generate", triggers(&drawn));
    return make(context, drawn.a, drawn.b);
}

static spar_answer plain(const void *input, spar_context *context) {
    (void)context;
    const pair *numbers = input;
    return spar_number(numbers->a + numbers->b);
}

static spar_answer reference(const void *input, spar_context *context) {
    maybe_die("reference", triggers(input));
    return plain(input, context);
}

static spar_answer last(const void *input, spar_context *context) {
    return spar_number(plain(input, context).number +
                       (has("last-wrong") && ((const pair *)input)->a > 0));
}

static bool reaches(const void *input) {
    return !has("far") || ((const pair *)input)->a < 2;
}

static spar_answer fast(const void *input, spar_context *context) {
    maybe_die("solve", triggers(input));
    maybe_die("five", ((const pair *)input)->a == 5);
    if (has("memory") && triggers(input)) {
        spar_alloc(context, (size_t)1 << 46);
    }
    int64_t *carry = spar_alloc(context, sizeof *carry);
    if (!has("unwritten") || !triggers(input)) {
        *carry = has("wrong") && triggers(input);
    }
    return spar_number(plain(input, context).number + (*carry != 0));
}

static void fast_batch(const void *const *inputs, size_t count, spar_answer *answers,
                       spar_context *context) {
    for (size_t i = 0; i < count; i++) {
        const pair *own = inputs[i];
        answers[i] = fast(own, context);
        answers[i].number += has("lane") && i >= 64 && triggers(own);
        answers[i].number +=
            has("neighbour") && triggers(own) && own->b != ((const pair *)inputs[0])->b;
    }
}

static bool fits(const void *input) {
    maybe_die("fits", triggers(input));
    return true;
}

static const void *convert(const void *input, spar_context *context) {
    (void)context;
    maybe_die("convert", triggers(input));
    return input;
}

static bool accepts(const void *input, const char *expected, const char *actual) {
    maybe_die("accepts", triggers(input));
    return strcmp(expected, actual) == 0;
}

static const void *swap(const void *input, spar_context *context) {
    const pair *numbers = input;
    maybe_die("relation", true);
    return make(context, numbers->b, numbers->a);
}

static uint64_t measure(const void *input) {
    const pair *numbers = input;
    maybe_die("measure", true);
    return (uint64_t)(numbers->a + numbers->b);
}

static const void *shrink(const void *input, uint64_t move, spar_context *context) {
    const pair *numbers = input;
    maybe_die("shrink", true);
    return move > 1 ? NULL : make(context, numbers->a - (move == 0), numbers->b - (move == 1));
}

static const void *enumerate(uint64_t index, spar_context *context) {
    int64_t sum = (int64_t)index / 10;
    int64_t a = (int64_t)index % 10;
    maybe_die("enumerate", true);
    return a <= sum ? make(context, a, sum - a) : NULL;
}

static uint64_t enumeration_length(void) {
    maybe_die("length", true);
    return 100;
}

static void explain(const void *input, spar_text *text, spar_context *context) {
    maybe_die("explain", true);
    spar_printf(text, "the sum is %" PRId64 "\n", plain(input, context).number);
}

#define REQUIRED                                                                                   \
    .parse = parse, .print = print, .families = families, .references = references,                \
    .solvers = solvers, .sizes = {1, 50}

static const spar_family families[] = {{"drawn", generate}, {0}};
static const spar_solver references[] = {{"reference", reference, .fits = reaches}, {0}};
static const spar_solver solvers[] = {
    {"fast", fast, .fits = fits, .solve_batch = fast_batch, .convert = convert},
    {"last", last},
    {0}};

/* `bare` has only what a problem must have, so its draws are shrunk. `full` has every callback. */
static const spar_problem bare = {.name = "bare", REQUIRED};
static const spar_problem full = {.name = "full",
                                  REQUIRED,
                                  .accepts = accepts,
                                  .measure = measure,
                                  .shrink = shrink,
                                  .enumerate = enumerate,
                                  .enumeration_length = enumeration_length,
                                  .relations = (const spar_relation[]){{"swapped", swap}, {0}},
                                  .explain = explain};

SPAR_MAIN(&bare, &full)
