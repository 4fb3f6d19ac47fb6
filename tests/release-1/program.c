/* A user's program, written against the first release's header. It names no field, so it stops
 * working if one is ever moved. FAULT chooses a fault. Do not change it: the files in stored/ are
 * what that release wrote for it. */
#include <spar/spar.h>

#include <stdlib.h>
#include <string.h>

static bool has(const char *fault) {
    const char *chosen = getenv("FAULT");
    return chosen && strcmp(chosen, fault) == 0;
}

static const void *parse(spar_reader *reader, spar_context *context) {
    (void)context;
    const char *word = spar_read_word(reader, "digits", 64);
    if (!word || !spar_end_line(reader)) {
        return NULL;
    }
    if (has("parser") && strchr(word, '7')) {
        abort();
    }
    return word[strspn(word, "0123456789")] ? spar_reject(reader, "expected digits") : word;
}

static void print(const void *input, spar_text *text) {
    spar_printf(text, "%s\n", (const char *)input);
}

static const void *generate(spar_context *context, int size) {
    char *word = spar_alloc(context, (size_t)size + 1);
    for (int i = 0; i < size; i++) {
        word[i] = (char)spar_draw(context, '0', '9');
    }
    word[size] = '\0';
    if (has("generator") && word[0] == '8') {
        abort();
    }
    return word;
}

static spar_answer sum(const void *input, spar_context *context) {
    (void)context;
    int64_t total = 0;
    for (const char *digit = input; *digit; digit++) {
        total += *digit - '0';
    }
    return spar_number(total);
}

static spar_answer fast(const void *input, spar_context *context) {
    spar_answer answer = {sum(input, context).number + (has("wrong") && strchr(input, '9')), NULL};
    return answer;
}

static bool fits(const void *input) {
    return strlen(input) <= 64;
}

static void fast_batch(const void *const *inputs, size_t count, spar_answer *answers,
                       spar_context *context) {
    for (size_t i = 0; i < count; i++) {
        answers[i].number = fast(inputs[i], context).number;
        answers[i].text = NULL;
    }
}

static const void *convert(const void *input, spar_context *context) {
    return spar_string(context, "%s", (const char *)input).text;
}

static bool accepts(const void *input, const char *expected, const char *actual) {
    (void)input;
    return strcmp(expected, actual) == 0;
}

static uint64_t measure(const void *input) {
    return strlen(input);
}

static const void *shrink(const void *input, uint64_t move, spar_context *context) {
    const char *word = input;
    return move < strlen(word)
               ? spar_string(context, "%.*s%s", (int)move, word, word + move + 1).text
               : NULL;
}

static const void *enumerate(uint64_t index, spar_context *context) {
    return spar_string(context, "%d", (int)index).text;
}

static uint64_t enumeration_length(void) {
    return 100;
}

static const void *append_zero(const void *input, spar_context *context) {
    return spar_string(context, "%s0", (const char *)input).text;
}

static void explain(const void *input, spar_text *text, spar_context *context) {
    (void)context;
    spar_printf(text, "%zu digits\n", strlen(input));
}

static const int bench_sizes[] = {8, 0};
static const spar_family families[] = {{"digits", generate, "any digits", bench_sizes}, {0}};
static const spar_solver references[] = {{"reference", sum, SPAR_SCALAR, fits}, {0}};
static const spar_solver solvers[] = {{"fast", fast, SPAR_SCALAR, fits, fast_batch, convert}, {0}};
static const spar_relation relations[] = {{"padded", append_zero}, {0}};
static const char *const samples[] = {"123\n", NULL};

static const spar_problem digit_sum = {"sum",
                                       parse,
                                       print,
                                       families,
                                       references,
                                       solvers,
                                       {1, 20, 40, 30, 101, false},
                                       "adds up digits",
                                       3,
                                       samples,
                                       accepts,
                                       measure,
                                       shrink,
                                       enumerate,
                                       enumeration_length,
                                       relations,
                                       explain,
                                       SPAR_SCALAR};

SPAR_MAIN(&digit_sum)
