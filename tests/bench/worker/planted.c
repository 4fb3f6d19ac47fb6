/* Sums of digits, with the fault that the program's file name asks for: a copy called "crash"
 * crashes. So two copies can differ although `--against` gives both the same environment. */
#include <spar/spar.h>

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool planted(const char *fault) {
    return strcmp(program_invocation_short_name, fault) == 0;
}

static const void *parse(spar_reader *reader, spar_context *context) {
    (void)context;
    const char *digits = spar_read_word(reader, "digits", 1000);
    if (planted("parser-crash")) {
        abort();
    }
    if (planted("parser-refuses")) {
        return spar_reject(reader, "not today");
    }
    return digits && spar_end_line(reader) ? digits + planted("parser-wrong") : NULL;
}

static void print(const void *input, spar_text *text) {
    spar_printf(text, "%s\n", (const char *)input);
}

static const void *generate(spar_context *context, int size) {
    if (planted("generator-crash") && size == 4) {
        abort();
    }
    char *digits = spar_alloc(context, (size_t)size + 1);
    for (int i = 0; i < size; i++) {
        digits[i] = (char)spar_draw(context, '0', '9');
    }
    digits[size] = '\0';
    return digits;
}

static int64_t sum_of(const char *digits) {
    int64_t sum = 0;
    for (; *digits; digits++) {
        sum += *digits - '0';
    }
    return sum;
}

static bool is_rare(const void *input) {
    return strncmp(input, "77", 2) == 0;
}

static spar_answer reference(const void *input, spar_context *context) {
    if (planted("reference-crash")) {
        abort();
    }
    if (planted("slow-reference")) {
        for (volatile int spin = 0; spin < 5000000; spin++) {
        }
    }
    return spar_string(context, "%d", (int)sum_of(input));
}

/* It takes scratch on every case, so a harness that did not rewind would pass --memory. */
static spar_answer fast(const void *input, spar_context *context) {
    spar_alloc(context, 4096);
    if (planted("crash") && is_rare(input)) {
        abort();
    }
    while (planted("hang") && is_rare(input)) {
        pause();
    }
    if (planted("greedy")) {
        spar_alloc(context, 1 << 30);
    }
    if (planted("chatty") && is_rare(input)) {
        puts("here");
        fflush(stdout);
    }
    if (planted("slow")) {
        for (volatile int spin = 0; spin < 100000; spin++) {
        }
    }
    return spar_number(sum_of(input) + (planted("wrong") && is_rare(input)));
}

static const void *to_sum(const void *input, spar_context *context) {
    int64_t *sum = spar_alloc(context, sizeof *sum);
    *sum = sum_of(input);
    return sum;
}

static spar_answer converted(const void *input, spar_context *context) {
    (void)context;
    return spar_number(*(const int64_t *)input);
}

static void converted_batch(const void *const *inputs, size_t count, spar_answer *answers,
                            spar_context *context) {
    for (size_t i = 0; i < count; i++) {
        answers[i] = converted(inputs[planted("batch-wrong") && i == 5 ? 0 : i], context);
    }
}

static bool is_within_reach(const void *input) {
    return strlen(input) <= 20;
}

static bool starts_with_one(const void *input) {
    return *(const char *)input == '1';
}

static const spar_problem sum = {
    .name = "sum",
    .parse = parse,
    .print = print,
    .families = (const spar_family[]){{"digits", generate, NULL, (const int[]){4, 20, 50, 0}},
                                      {"c++", generate, NULL, (const int[]){20, 0}},
                                      {"untimed", generate},
                                      {0}},
    .references = (const spar_solver[]){{"plain", reference, .fits = is_within_reach}, {0}},
    .solvers =
        (const spar_solver[]){
            {"picky", converted, .fits = starts_with_one, .convert = to_sum},
            {"fast", fast},
            {"batch", converted, .solve_batch = converted_batch, .convert = to_sum},
            {0}},
    .sizes = {.min = 1, .max = 20, .limit = 50},
};

static const spar_problem word = {
    .name = "word",
    .parse = parse,
    .samples = (const char *const[]){"12\n", "345\n", NULL},
};

SPAR_MAIN(&sum, &word)
