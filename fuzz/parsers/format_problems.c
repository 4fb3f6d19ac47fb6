#include "fuzz/parsers/parsers.h"

#include "check/format/format.h"

#include <string.h>

enum {
    MOVES_TRIED = 40,     /* past the drops of a small input, and into its values */
    LONGEST_CHECKED = 500 /* tokens; a format with large lower bounds would slow the fuzzer */
};

static void check_input(const subject *tested, const void *input, spar_context *context) {
    spar_text text = {0};

    parse_error refusal;
    tested->print(tested->data, input, &text);
    const void *read =
        tested->read(tested->data, text_string(&text), text.length, READ_STRICT, context, &refusal);
    REQUIRE(read || refusal.line > 0);

    for (uint64_t move = 0; read && move < MOVES_TRIED; move++) {
        const void *smaller = tested->shrink(tested->data, read, move, context);
        REQUIRE(!smaller ||
                tested->measure(tested->data, smaller) <= tested->measure(tested->data, read));
    }
    text_free(&text);
}

/* A format, and after a NUL or an @ an input to hold to it. */
static void check_formats(const char *text, size_t length) {
    size_t split = strcspn(text, "@");
    input_format format;
    parse_error error;
    if (format_parse(&format, text, split, &error)) {
        subject tested = format_subject(&format);
        spar_context context = {.draws = draws_from_seed(length)};
        size_t start = split + (split < length);
        const void *input =
            tested.read(&format, text + start, length - start, READ_TOLERANT, &context, &error);
        input = input ? input
                      : tested.generate(&format, &tested.families[length % tested.family_count], 5,
                                        &context);
        REQUIRE(input);
        if (tested.measure(&format, input) < LONGEST_CHECKED) {
            check_input(&tested, input, &context);
        }
        context_free(&context);
    } else {
        REQUIRE(error.line > 0 && error.column > 0 && error.message[0]);
    }
    format_free(&format);
}
PARSER_PROBLEM(formats, "n:1..2e5; a[n]:-1e9..1e9 distinct sorted; p:perm(n)@2\n1 5\n2 1\n",
               "t:1..9; repeat t { n:2..9; tree(n) w:real(0..0.5,2); parents(n) }; sum n <= 20",
               "n:1..9 m:0..min(9,n*(n-1)/2); graph(n,m) simple directed acyclic # edges",
               "either { 1 s:string(0..5,\"a-c\") | \"ask\" l:1..9 r:l..9 }@ask 2 3\n");
