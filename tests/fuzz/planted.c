/* Problems with faults that only a fuzzer would find. */
#include "runtime/read/reader.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#ifdef SPAR_FUZZ_TARGET
/* The fuzz runtime has a function of this name, which must neither clash nor be replaced. */
const int check_parser = 0;
#endif

static uint32_t word_at(const char *text) {
    uint32_t word;
    memcpy(&word, text, sizeof word);
    return word;
}

static const void *parse_word(spar_reader *reader, spar_context *context) {
    (void)context;
    const char *word = spar_read_word(reader, "a word", 64);
    return word && spar_end_line(reader) ? word : NULL;
}

static void print_word(const void *input, spar_text *text) {
    spar_printf(text, "%s\n", (const char *)input);
}

static const void *generate_word(spar_context *context, int size) {
    char *word = spar_alloc(context, (size_t)size + 1);
    for (int i = 0; i < size; i++) {
        word[i] = (char)spar_draw(context, 'a', 'z');
    }
    word[size] = '\0';
    return word;
}

static spar_answer count_letters(const void *input, spar_context *context) {
    (void)context;
    return spar_number((int64_t)strlen(input));
}

static const spar_family words[] = {{"letters", generate_word}, {0}};
static const spar_solver references[] = {{"reference", count_letters}, {0}};

/* `magic`: an overflow in the parser and a wrong answer, each behind four exact bytes. */

static const void *parse_magic(spar_reader *reader, spar_context *context) {
    const char *word = parse_word(reader, context);
    if (word && strlen(word) >= 4 && word_at(word) == word_at("B0@M")) {
        char *copy = spar_alloc(context, strlen(word));
        return memcpy(copy, word, strlen(word) + 1);
    }
    return word;
}

static spar_answer count_magic(const void *input, spar_context *context) {
    (void)context;
    size_t length = strlen(input);
    return spar_number(length >= 4 && word_at(input) == word_at("W#0N") ? -1 : (int64_t)length);
}

static const spar_problem magic = {.name = "magic",
                                   .parse = parse_magic,
                                   .print = print_word,
                                   .families = words,
                                   .references = references,
                                   .solvers = (const spar_solver[]){{"fast", count_magic}, {0}},
                                   .sizes = {1, 16}};

/* `drawn`: a generator that divides by zero, and a solver that is wrong from ten letters on. */

static const void *generate_badly(spar_context *context, int size) {
    int64_t divisor = spar_draw(context, 0, 255) - 77;
    return generate_word(context, size + (int)(size / divisor / 100));
}

static spar_answer count_one_digit(const void *input, spar_context *context) {
    return spar_number(count_letters(input, context).number % 10);
}

static const void *shorten(const void *input, uint64_t move, spar_context *context) {
    const char *word = input;
    if (move >= strlen(word)) {
        return NULL;
    }
    return spar_string(context, "%.*s%s", (int)move, word, word + move + 1).text;
}

static const spar_problem drawn = {.name = "drawn",
                                   .parse = parse_word,
                                   .print = print_word,
                                   .families = (const spar_family[]){{"bad", generate_badly}, {0}},
                                   .references = references,
                                   .solvers = (const spar_solver[]){{"fast", count_one_digit}, {0}},
                                   .sizes = {1, 16},
                                   .shrink = shorten};

/* `bare`: only a parser, with a fault of each other kind behind a keyword. */

static const void *parse_bare(spar_reader *reader, spar_context *context) {
    size_t length = 0;
    const char *text = spar_read_all(reader, &length);
    volatile int sum = INT_MAX;
    if (!text) {
        return text;
    }
    while (strncmp(text, "hang", 4) == 0) {
        sum = 0;
    }
    if (strncmp(text, "wrap", 4) == 0) {
        return sum + 1 < 0 ? NULL : text;
    }
    if (strncmp(text, "huge", 4) == 0) {
        return spar_alloc(context, (size_t)1 << 33);
    }
    return strncmp(text, "only", 4) == 0 && !spar_strict(reader) ? spar_reject(reader, "no") : text;
}

static const spar_problem bare = {.name = "bare", .parse = parse_bare};

/* `digits`: a fault behind a number, whose bytes appear nowhere in the text. */

static const void *parse_digits(spar_reader *reader, spar_context *context) {
    (void)context;
    int64_t number = 0;
    if (!spar_read_int(reader, "a number", 0, INT64_MAX, &number) || !spar_end_line(reader)) {
        return NULL;
    }
    if (number == 1592594423) {
        abort();
    }
    return "";
}

static const spar_problem digits = {.name = "digits", .parse = parse_digits};

/* `sloppy`: for each property that a target asserts, a word that breaks it. */

static const void *parse_sloppily(spar_reader *reader, spar_context *context) {
    bool is_stream = reader->bytes.unsent != NULL;
    const char *word = parse_word(reader, context);
    if (!word) {
        return NULL;
    }
    if (strcmp(word, "column") == 0 || strcmp(word, "line") == 0) {
        reader_fail_at(reader, word[0] == 'c' ? (text_place){1, 8} : (text_place){3, 1}, "no");
    }
    bool differs = (strcmp(word, "vector") == 0 && reader->mode == READ_TOLERANT_SLOWLY) ||
                   (strcmp(word, "pieces") == 0 && is_stream);
    return differs ? "other" : word + starts_with(word, "+");
}

static bool is_short(const void *input) {
    return strlen(input) < 10;
}

static void count_all_but_last(const void *const *inputs, size_t count, spar_answer *answers,
                               spar_context *context) {
    for (size_t i = 0; i < count; i++) {
        answers[i] = count_letters(inputs[i], context);
    }
    answers[count - 1].number += strcmp(inputs[0], "batch") == 0;
}

static spar_answer count_to_dash(const void *input, spar_context *context) {
    (void)context;
    return spar_number((int64_t)strcspn(input, "-"));
}

static const void *drop_stars(const void *input, spar_context *context) {
    (void)context;
    return (const char *)input + strspn(input, "*");
}

static const spar_problem sloppy = {
    .name = "sloppy",
    .parse = parse_sloppily,
    .print = print_word,
    .families = words,
    .references = (const spar_solver[]){{"reference", count_letters, .fits = is_short}, {0}},
    .solvers = (const spar_solver[]){{"first", count_letters, .solve_batch = count_all_but_last},
                                     {"second", count_to_dash},
                                     {0}},
    .relations = (const spar_relation[]){{"unstarred", drop_stars}, {0}}};

/* `exact`: a parser of a pointer and a length, which looks one byte past an equals sign. */

static const void *parse_exact(spar_reader *reader, spar_context *context) {
    (void)context;
    size_t length = 0;
    const char *bytes = spar_read_bytes(reader, &length);
    const char *sign = bytes ? memchr(bytes, '=', length) : NULL;
    return sign && sign[1] != '=' ? bytes : NULL;
}

static const spar_problem exact = {.name = "exact", .parse = parse_exact};

/* `owning`: its inputs point to memory from malloc, and two kinds of word lose some. */

static const void *parse_owning(spar_reader *reader, spar_context *context) {
    const char *word = spar_read_word(reader, "a word", 64);
    if (!word) {
        return NULL;
    }
    char *volatile *input = spar_alloc(context, sizeof *input);
    if (starts_with(word, "lost")) {
        *input = malloc(1);
    }
    *input = strdup(word);
    return word[0] == '!' ? NULL : (const void *)input;
}

static const spar_problem owning = {.name = "owning", .parse = parse_owning};

/* `sound` has no fault. */
static const spar_problem sound = {.name = "sound",
                                   .parse = parse_word,
                                   .print = print_word,
                                   .families = words,
                                   .references = references,
                                   .solvers = (const spar_solver[]){{"fast", count_letters}, {0}},
                                   .sizes = {1, 16}};

SPAR_MAIN(&magic, &drawn, &bare, &digits, &sloppy, &exact, &owning, &sound)
