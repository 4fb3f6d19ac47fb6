/* spar: fast code spars with obvious code.
 *
 * Describe a problem in a `spar_problem`, hand it to SPAR_MAIN, and the program has verify, check,
 * bench, fuzz, nightly and report. docs/own-problem.md is the tutorial.
 *
 * How this header grows: fields are only added at the end of a struct, and zero always means the
 * default. Name the fields you set, and end each list with an all-zero entry.
 *
 * Callbacks run on many threads at once, each with a context of its own. An input is whatever the
 * problem makes of it; spar only passes the pointer around and never changes what it points to. */
#ifndef SPAR_SPAR_H
#define SPAR_SPAR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define SPAR_VERSION "1.0.0"
#define SPAR_PRINTF(text, first) __attribute__((format(printf, text, first)))

/* ---- Context: one thread's memory and random choices ---- */

typedef struct spar_context spar_context;

/* Uninitialised memory, aligned to 32 bytes, that lasts until the case is over. Never NULL: when
 * memory runs out or passes --memory, spar says so and the call does not return. */
void *spar_alloc(spar_context *context, size_t bytes) __attribute__((returns_nonnull));

/* realloc, on spar_alloc's terms but with malloc's alignment. `block` is NULL or came from here. */
void *spar_resize(spar_context *context, void *block, size_t bytes)
    __attribute__((returns_nonnull));

/* The calling solver's memory for this thread: zero at first, then kept from case to case. */
void *spar_state(spar_context *context, size_t bytes) __attribute__((returns_nonnull));

/* How many threads a solver may use. */
int spar_threads(const spar_context *context);

/* Lets a slow solver feed the progress line. Call it from one thread at a time. */
void spar_progress(spar_context *context, uint64_t done, uint64_t total);

/* A generator's only source of chance: a number from `low` to `high`, both included. The choices
 * may come from a fuzzer or the shrinker, so make `low` the simple choice, and finish even if every
 * draw is `low`. */
int64_t spar_draw(spar_context *context, int64_t low, int64_t high);
uint64_t spar_draw_bits(spar_context *context);

/* Whether --size or a benchmark asked for exactly this size, rather than about this size. */
bool spar_size_is_exact(const spar_context *context);

/* A second dimension: `size` if that is exact, else a draw from `low` to `size`. */
int spar_draw_size(spar_context *context, int low, int size);

/* ---- Writing text ---- */

typedef struct spar_text spar_text;

void spar_write(spar_text *text, const void *bytes, size_t length);
void spar_write_int(spar_text *text, int64_t number, char after); /* `after`: ' ', '\n' or 0 */
void spar_printf(spar_text *text, const char *format, ...) SPAR_PRINTF(2, 3);

/* ---- Reading text ----
 *
 * The reader forgives the ways people save files (docs/reference/verify.md) unless it is strict. A
 * function that fails records the place, `what` was expected and what was found; parse then returns
 * NULL. */

typedef struct spar_reader spar_reader;

/* True under `validate --strict`, where the contest's bounds apply instead of the limits. */
bool spar_strict(const spar_reader *reader);

/* The next value on this line. A word ends at white space; it is NUL-terminated, NULL on failure.
 */
bool spar_read_int(spar_reader *reader, const char *what, int64_t min, int64_t max, int64_t *value);
const char *spar_read_word(spar_reader *reader, const char *what, size_t max_length);

/* Moves on to the next line. Call it after each line, the last included. */
bool spar_end_line(spar_reader *reader);

/* For a parser of your own: call this first and get the file's bytes untouched, followed by a NUL
 * that `length` does not count. NULL on failure. */
const char *spar_read_all(spar_reader *reader, size_t *length);

/* The same without the NUL, for a parser that takes a pointer and a length. The block ends where
 * the input does, so that a sanitizer sees a read of even one byte more. */
const void *spar_read_bytes(spar_reader *reader, size_t *length);

/* Refuse the input, at the last value read or at a byte of the whole file. Both return NULL. */
void *spar_reject(spar_reader *reader, const char *format, ...) SPAR_PRINTF(2, 3);
void *spar_reject_at(spar_reader *reader, size_t offset, const char *format, ...) SPAR_PRINTF(3, 4);

/* ---- Answers ---- */

/* Text, or where `text` is NULL a number. The number 5 and the text "5" are the same answer. */
typedef struct spar_answer {
    int64_t number;
    const char *text;
} spar_answer;

static inline spar_answer spar_number(int64_t number) {
    spar_answer answer = {number, NULL};
    return answer;
}

spar_answer spar_string(spar_context *context, const char *format, ...) SPAR_PRINTF(2, 3);

/* An answer of any bytes, which are not copied and must last until the case is over. Wherever it
 * has to be text, as for `accepts` and in files, it is their hexadecimal digits. */
spar_answer spar_bytes(spar_context *context, const void *bytes, size_t length);

/* ---- Describing a problem ---- */

/* What a solver needs of the CPU. SPAR_AVX2 includes BMI2 and POPCNT. */
typedef enum spar_isa {
    SPAR_SCALAR,
    SPAR_AVX2,
    SPAR_NEON
} spar_isa;

/* The best that this CPU has and SPAR_ISA allows. */
spar_isa spar_best_isa(void);

typedef struct spar_solver {
    const char *name;
    spar_answer (*solve)(const void *input, spar_context *context);

    /* The rest is optional. */
    spar_isa isa;
    /* Whether the solver takes this input; for a reference, whether it would finish soon. */
    bool (*fits)(const void *input);
    /* Solves many inputs at once, all of which fit. */
    void (*solve_batch)(const void *const *inputs, size_t count, spar_answer *answers,
                        spar_context *context);
    /* Copies the input into the layout that solve takes. Benchmarks count this as parsing, so it
     * must do none of the solving. */
    const void *(*convert)(const void *input, spar_context *context);
    /* What it needs of the CPU besides `isa`, as in "sse4.2,pclmul", "avx512bw" or "sve". */
    const char *features;
} spar_solver;

typedef struct spar_family {
    const char *name;
    /* A valid input of about `size`, which is within the problem's `sizes`. */
    const void *(*generate)(spar_context *context, int size);

    /* The rest is optional. */
    const char *summary;
    /* The sizes to benchmark, ended by 0. If no family has any, all are timed at `sizes.max`. */
    const int *bench_sizes;
} spar_family;

/* A change to an input that must not change its answer. It checks what no reference can reach. */
typedef struct spar_relation {
    const char *name;
    const void *(*apply)(const void *input, spar_context *context);
} spar_relation;

typedef enum spar_opinion {
    SPAR_CANNOT_TELL,
    SPAR_YES,
    SPAR_NO
} spar_opinion;

/* A way to judge an answer that no reference can reach: a published value, a certificate, or the
 * count modulo a prime. It should share no code with the solvers. */
typedef struct spar_check {
    const char *name; /* it follows "checked against" */
    /* Whether `answer` is right. With SPAR_NO, write what was expected to `due`. */
    spar_opinion (*is_right)(const void *input, const char *answer, spar_text *due,
                             spar_context *context);
} spar_check;

/* Some of the cases of `verify --limits`. Their sizes rise evenly from `min` to `max`, and the
 * families take turns. Each family's last case has exactly the size `max`. */
typedef struct spar_limit_group {
    int min, max;
    int cases;
    int nearly_valid;            /* so many more are printed, damaged, and only parsed */
    const spar_family *families; /* default: the problem's own */
} spar_limit_group;

typedef struct spar_sizes {
    int min, max;      /* the contest's bounds, which generated cases keep; default 0 to 100 */
    int limit;         /* the most that --size may ask for; default `max` */
    int stretch;       /* verify also goes past `max`, this far... */
    int stretch_every; /* ...once in so many cases */
    bool one_each;     /* there is one input of each size, so a run does each once */
} spar_sizes;

typedef struct spar_problem {
    const char *name;
    const void *(*parse)(spar_reader *reader, spar_context *context);

    /* With only the two above and `samples`, the parser is fuzzed and timed. Solvers need these: */
    void (*print)(const void *input, spar_text *text); /* exactly what a strict parse accepts */
    const spar_family *families;
    const spar_solver *references; /* the first is trusted, and any others are held to it */
    const spar_solver *solvers;    /* fastest first: `solve` uses the first that fits */

    /* The rest is optional. */
    spar_sizes sizes;
    const char *summary;
    int version;                /* raise it when a seed's cases change */
    const char *const *samples; /* inputs as text, ended by NULL, for the fuzzer and benchmarks */

    /* Whether `actual` is as good as `expected`. By default they must be equal. */
    bool (*accepts)(const void *input, const char *expected, const char *actual);

    /* The size that shrinking lowers first, such as the number of cells. Default: text length. */
    uint64_t (*measure)(const void *input);
    /* Candidate number `move` for a smaller input, boldest first, or NULL after the last. Invalid
     * and larger ones are skipped. By default spar shrinks the generator's draws instead. */
    const void *(*shrink)(const void *input, uint64_t move, spar_context *context);

    /* Every small input, by rising measure: the one at `index`, or NULL where there is a gap. */
    const void *(*enumerate)(uint64_t index, spar_context *context);
    uint64_t (*enumeration_length)(void);

    const spar_relation *relations;
    /* Draws the input so that a person sees why the answer is what it is. */
    void (*explain)(const void *input, spar_text *text, spar_context *context);
    spar_isa parser_isa; /* for `list`: what parse uses where spar_best_isa allows */

    /* The cases of `verify --limits`, quickest first. By default, sizes double up to the limit. */
    const spar_limit_group *limit_groups;
    /* At most eight. They are asked in order, until one can tell. */
    const spar_check *checks;
    /* Roughly what the slowest solver takes on one thread. --limits and replays allow ten times
     * that on top of the time limit. Above ten seconds, they run only the first solver that fits.
     */
    double (*expected_seconds)(const void *input);
    /* Whether a tolerant parse should accept these bytes, decided by obvious code. */
    spar_opinion (*is_valid)(const char *bytes, size_t length);
    /* Whether the input keeps the contest's bounds. With this, a strict parse must accept what
     * `print` writes for such inputs, and no other text. */
    spar_opinion (*keeps_bounds)(const void *input);
} spar_problem;

/* ---- The program ---- */

/* Runs the command line for `problems`, a list ended by NULL, and for any kernel tests that are
 * linked in. It returns the exit status. */
int spar_main(int argc, char **argv, const spar_problem *const *problems);

/* SPAR_MAIN(&problem, &another) defines main. In a fuzz target, which has a main of its own, it
 * defines only the list. */
extern const spar_problem *const spar_problems[];

#ifdef SPAR_FUZZ_TARGET
#define SPAR_MAIN(...) const spar_problem *const spar_problems[] = {__VA_ARGS__, NULL};
#else
#define SPAR_MAIN(...)                                                                             \
    const spar_problem *const spar_problems[] = {__VA_ARGS__, NULL};                               \
    int main(int argc, char **argv) {                                                              \
        return spar_main(argc, argv, spar_problems);                                               \
    }
#endif

#ifdef __cplusplus
}
#endif

#endif
