/* A problem of one's own, with no `shrink`: print the letters of a word in any order. */
#include <spar/spar.h>

#include <string.h>

enum {
    LONGEST_WORD = 30
};

static const void *parse(spar_reader *reader, spar_context *context) {
    (void)context;
    const char *word = spar_read_word(reader, "a word", LONGEST_WORD);
    return word && spar_end_line(reader) ? word : NULL;
}

static void print(const void *input, spar_text *text) {
    spar_printf(text, "%s\n", (const char *)input);
}

static const void *any_word(spar_context *context, int size) {
    char *word = spar_alloc(context, (size_t)size + 1);
    for (int i = 0; i < size; i++) {
        word[i] = (char)spar_draw(context, 'a', 'd');
    }
    word[size] = '\0';
    return word;
}

static spar_answer unchanged(const void *input, spar_context *context) {
    return spar_string(context, "%s", (const char *)input);
}

static bool is_anagram(const void *input, const char *expected, const char *actual) {
    (void)input;
    int balance[256] = {0};
    for (; *expected && *actual; expected++, actual++) {
        balance[(unsigned char)*expected]++;
        balance[(unsigned char)*actual]--;
    }
    return *expected == *actual && memcmp(balance, (int[256]){0}, sizeof balance) == 0;
}

static const spar_problem letters = {
    .name = "letters",
    .parse = parse,
    .print = print,
    .families = (const spar_family[]){{"any", any_word}, {0}},
    .references = (const spar_solver[]){{"unchanged", unchanged}, {0}},
    .sizes = {.min = 1, .max = LONGEST_WORD},
    .accepts = is_anagram,
};

SPAR_MAIN(&letters)
