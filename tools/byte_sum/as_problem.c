/* The same sum as a problem whose text is a count and decimal numbers or, with RAW defined, the
 * bytes themselves, which is the cheapest to print and parse.
 */
#include "sum.h"

#include <spar/spar.h>

typedef struct bytes {
    const uint8_t *data;
    size_t length;
} bytes;

#ifdef RAW

static const void *parse(spar_reader *reader, spar_context *context) {
    bytes *input = spar_alloc(context, sizeof *input);
    input->data = (const uint8_t *)spar_read_all(reader, &input->length);
    return input->data ? input : NULL;
}

static void print(const void *input, spar_text *text) {
    spar_write(text, ((const bytes *)input)->data, ((const bytes *)input)->length);
}

#else

static const void *parse(spar_reader *reader, spar_context *context) {
    int64_t count = 0;
    bool ok = spar_read_int(reader, "the count", 0, 65536, &count);
    uint8_t *data = spar_alloc(context, (size_t)count);
    for (int64_t i = 0, value = 0; ok && i < count; i++) {
        ok = spar_read_int(reader, "a byte", 0, UINT8_MAX, &value);
        data[i] = (uint8_t)value;
    }
    bytes *input = spar_alloc(context, sizeof *input);
    *input = (bytes){data, (size_t)count};
    return ok && spar_end_line(reader) ? input : NULL;
}

static void print(const void *input, spar_text *text) {
    const bytes *given = input;
    spar_write_int(text, (int64_t)given->length, given->length ? ' ' : '\n');
    for (size_t i = 0; i < given->length; i++) {
        spar_write_int(text, given->data[i], i + 1 < given->length ? ' ' : '\n');
    }
}

#endif

static const void *generate(spar_context *context, int size) {
    bytes *input = spar_alloc(context, sizeof *input);
    uint8_t *data = spar_alloc(context, (size_t)size);
    for (int i = 0; i < size; i++) {
        data[i] = (uint8_t)spar_draw(context, 0, UINT8_MAX);
    }
    *input = (bytes){data, (size_t)size};
    return input;
}

static spar_answer plain(const void *input, spar_context *context) {
    (void)context;
    return spar_number(sum_c(((const bytes *)input)->data, ((const bytes *)input)->length));
}

static spar_answer fast(const void *input, spar_context *context) {
    (void)context;
    return spar_number(sum_words(((const bytes *)input)->data, ((const bytes *)input)->length));
}

static const spar_problem sum = {.name = "sum",
                                 .parse = parse,
                                 .print = print,
                                 .families = (const spar_family[]){{"random", generate}, {0}},
                                 .references = (const spar_solver[]){{"plain", plain}, {0}},
                                 .solvers = (const spar_solver[]){{"fast", fast}, {0}},
                                 .sizes = {0, 65536}};

SPAR_MAIN(&sum)
