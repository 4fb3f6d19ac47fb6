/* The edit distance of two words: a column of the table in one machine word, against the table. */
#include <spar/spar.h>

#include <string.h>

enum {
    LONGEST = 64
};

typedef struct words {
    const char *a, *b;
} words;

/* ---- The obvious code ---- */

static int least(int x, int y) {
    return x < y ? x : y;
}

static spar_answer by_table(const void *input, spar_context *context) {
    (void)context;
    const words *pair = input;
    int rows = (int)strlen(pair->a);
    int columns = (int)strlen(pair->b);
    int table[LONGEST + 1][LONGEST + 1];
    for (int i = 0; i <= rows; i++) {
        for (int j = 0; j <= columns; j++) {
            table[i][j] = i == 0 || j == 0
                              ? i + j
                              : least(least(table[i - 1][j], table[i][j - 1]) + 1,
                                      table[i - 1][j - 1] + (pair->a[i - 1] != pair->b[j - 1]));
        }
    }
    return spar_number(table[rows][columns]);
}

/* ---- The fast code: Myers's algorithm ----
 * Neighbouring cells differ by at most one. Bit i of `rises` and `falls` says which way a column
 * goes from row i to row i + 1; `gains` and `losses` say the same from one column to the next. */

static spar_answer by_bits(const void *input, spar_context *context) {
    (void)context;
    const words *pair = input;
    uint64_t places[26] = {0};
    uint64_t bottom = 0;
    int distance = 0;
    for (; pair->a[distance]; distance++) {
        bottom = UINT64_C(1) << distance;
        places[pair->a[distance] - 'a'] |= bottom;
    }
    uint64_t rises = UINT64_MAX;
    uint64_t falls = 0;
    for (const char *letter = pair->b; *letter; letter++) {
        uint64_t matches = places[*letter - 'a'];
        /* Cells that equal their upper left neighbour. The carry takes a match down a rising run.
         */
        uint64_t level = (((matches & rises) + rises) ^ rises) | matches;
#ifndef PLANT_BUG
        level |= falls;
#endif
        uint64_t gains = falls | ~(level | rises);
        uint64_t losses = rises & level;
        distance += ((gains & bottom) != 0) - ((losses & bottom) != 0);
        gains = gains << 1 | 1; /* the top row counts up */
        rises = losses << 1 | ~(level | gains);
        falls = gains & level;
    }
    return spar_number(distance);
}

/* ---- What spar needs to know ---- */

static const char *read_word(spar_reader *reader) {
    const char *word = spar_read_word(reader, "a word", LONGEST);
    if (word && word[strspn(word, "abcdefghijklmnopqrstuvwxyz")]) {
        return spar_reject(reader, "a word has only the letters a to z");
    }
    return word && spar_end_line(reader) ? word : NULL;
}

static const void *parse(spar_reader *reader, spar_context *context) {
    words *pair = spar_alloc(context, sizeof *pair);
    pair->a = read_word(reader);
    pair->b = pair->a ? read_word(reader) : NULL;
    return pair->b ? pair : NULL;
}

static void print(const void *input, spar_text *text) {
    const words *pair = input;
    spar_printf(text, "%s\n%s\n", pair->a, pair->b);
}

static const char *draw_word(spar_context *context, int size, int64_t last_letter) {
    int length = spar_draw_size(context, 1, size);
    char *word = spar_alloc(context, (size_t)length + 1);
    for (int i = 0; i < length; i++) {
        word[i] = (char)spar_draw(context, 'a', last_letter);
    }
    word[length] = '\0';
    return word;
}

static const void *generate(spar_context *context, int size) {
    int64_t last_letter = spar_draw(context, 'b', 'z'); /* few letters make many matches */
    words *pair = spar_alloc(context, sizeof *pair);
    pair->a = draw_word(context, size, last_letter);
    pair->b = draw_word(context, size, last_letter);
    return pair;
}

static const spar_problem edit_distance = {
    .name = "distance",
    .parse = parse,
    .print = print,
    .families = (const spar_family[]){{.name = "random", .generate = generate}, {0}},
    .references = (const spar_solver[]){{.name = "table", .solve = by_table}, {0}},
    .solvers = (const spar_solver[]){{.name = "bits", .solve = by_bits}, {0}},
    .sizes = {.min = 1, .max = LONGEST},
};

SPAR_MAIN(&edit_distance)
