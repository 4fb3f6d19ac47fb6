/* The parsers, and the shrinker of foreign inputs on the formats that contests use. */
#include "unit.h"

#include "base/words.h"
#include "build/depfile.h"
#include "check/programs/java_source.h"
#include "faults/shrink/shrink.h"

#include <math.h>
#include <string.h>

static void assert_joined(string_list *words, const char *expected) {
    spar_text joined = {0};
    for (size_t i = 0; i < words->count; i++) {
        spar_printf(&joined, "<%s>", words->items[i]);
    }
    assert_string_equal(text_string(&joined), expected);
    text_free(&joined);
    string_list_free(words);
}

static command_shape shape_of(const char *line) {
    string_list words = {0};
    command_shape shape = split_command(line, strlen(line), &words);
    string_list_free(&words);
    return shape;
}

TEST(commands_split_as_in_a_shell) {
    const char line[] = "a\\ b '' \"c \\\" \\d\"'|$' -x=1 {seed}";
    string_list words = {0};
    assert_int_equal(split_command(line, strlen(line), &words), COMMAND_PLAIN);
    assert_joined(&words, "<a b><><c \" \\d|$><-x=1><{seed}>");
    assert_int_equal(shape_of("a 'b"), COMMAND_UNBALANCED);
    assert_int_equal(shape_of("A=1 b"), COMMAND_NEEDS_SHELL);
    assert_int_equal(shape_of("a \"$b\""), COMMAND_NEEDS_SHELL);
}

TEST(dependencies_are_unescaped) {
    const char rule[] = "out: a\\ b.c \\\n  x$$\\#.h\n\nother: y.h\n";
    string_list paths = {0};
    depfile_parse(rule, strlen(rule), &paths);
    assert_joined(&paths, "<a b.c><x$#.h><y.h>");
}

TEST(java_main_may_be_nested) {
    const char source[] = "package a.b; class First { char c = '{'; Object o = First.class; }\n"
                          "public final class Outer { /* } */ static class Inner {\n"
                          "public static void main(String[] record) {} } }";
    java_names names = java_names_scan(source, strlen(source));
    assert_string_equal(names.package, "a.b");
    assert_string_equal(names.public_type, "Outer");
    assert_string_equal(names.main_type, "Outer$Inner");
    java_names_free(&names);
}

/* Each format is a function that says whether a text is both valid and failing. */
typedef struct reading {
    char *at;
    bool valid;
} reading;

typedef bool format(reading *input);

static void expect_byte(reading *input, char byte) {
    input->valid &= *input->at == byte;
    input->at += input->valid;
}

static long number(reading *input, long low, long high, char after) {
    input->valid &= *input->at != '\0' && !is_space(*input->at);
    long value = strtol(input->at, &input->at, 10);
    expect_byte(input, after);
    input->valid &= value >= low && value <= high;
    return input->valid ? value : low;
}

static bool array_with_13(reading *input) {
    bool fails = false;
    for (long left = number(input, 1, 99, '\n'); left > 0; left--) {
        fails |= number(input, -99, 99, left > 1 ? ' ' : '\n') == 13;
    }
    return fails;
}

static bool test_cases_with_13(reading *input) {
    bool fails = false;
    for (long left = number(input, 1, 9, '\n'); left > 0; left--) {
        fails |= array_with_13(input);
    }
    return fails;
}

static bool permutation_with_a_descent(reading *input) {
    bool seen[100] = {false};
    bool fails = false;
    long count = number(input, 1, 99, '\n');
    for (long i = 1, last = 0; i <= count; i++) {
        long value = number(input, 1, count, i < count ? ' ' : '\n');
        input->valid &= !seen[value];
        seen[value] = true;
        fails |= value < last;
        last = value;
    }
    return fails;
}

static bool tree_with_a_fork(reading *input) {
    int degree[100] = {0};
    bool fails = false;
    long count = number(input, 1, 99, '\n');
    for (long started = 2; started <= count; started++) {
        fails |= ++degree[number(input, 1, started - 1, ' ')] >= 3;
        degree[number(input, started, started, '\n')]++;
    }
    return fails;
}

static bool grid_with_a_pair(reading *input) {
    bool fails = false;
    long rows = number(input, 1, 99, ' ');
    for (long columns = number(input, 1, 99, '\n'); rows > 0 && input->valid; rows--) {
        input->valid = strspn(input->at, ".#") == (size_t)columns;
        fails |= input->valid && memmem(input->at, (size_t)columns, "##", 2);
        input->at += input->valid ? columns : 0;
        expect_byte(input, '\n');
    }
    return fails;
}

static bool square_with_13(reading *input) {
    bool fails = false;
    long side = number(input, 1, 9, '\n');
    for (long cell = 1; cell <= side * side; cell++) {
        fails |= number(input, 0, 99, cell % side ? ' ' : '\n') == 13;
    }
    return fails;
}

static bool query_that_hits_13(reading *input) {
    long values[100] = {0};
    bool fails = false;
    long count = number(input, 1, 99, ' ');
    long queries = number(input, 1, 99, '\n');
    for (long i = 1; i <= count; i++) {
        values[i] = number(input, 0, 99, i < count ? ' ' : '\n');
    }
    for (; queries > 0; queries--) {
        long left = number(input, 1, count, ' ');
        fails |= values[number(input, left, count, '\n')] == 13;
    }
    return fails;
}

static size_t first_failing(void *judge, const test_case *candidates, size_t count,
                            double deadline) {
    (void)deadline;
    format *const *fails = judge;
    for (size_t i = 0; i < count; i++) {
        reading input = {(char *)text_string(&candidates[i].text), true};
        if ((*fails)(&input) && input.valid && *input.at == '\0') {
            return i;
        }
    }
    return count;
}

static void assert_shrinks(format *fails, const char *large, const char *small) {
    for (size_t batch = 1; batch <= 32; batch *= 32) {
        test_case input = {CASE_TEXT};
        text_add(&input.text, large);
        shrink_job job = {&(subject){"text"}, INFINITY, EDIT_TOKENS, batch, 0,
                          first_failing,      &fails};
        assert_int_equal(shrink_case(&job, &input), SHRINK_MINIMAL);
        assert_string_equal(text_string(&input.text), small);
        case_free(&input);
    }
}

TEST(counts_stay_in_step) {
    assert_shrinks(array_with_13, "7\n5 -9 13 44 2 7 81\n", "1\n13\n");
    assert_shrinks(test_cases_with_13, "3\n2\n4 5\n4\n9 13 8 8\n1\n6\n", "1\n1\n13\n");
    assert_shrinks(grid_with_a_pair, "3 5\n.#..#\n..##.\n#...#\n", "1 2\n##\n");
    assert_shrinks(square_with_13, "4\n1 2 3 4\n5 6 7 8\n9 13 2 2\n7 7 7 7\n", "1\n13\n");
}

TEST(references_to_what_was_cut_are_mended) {
    assert_shrinks(permutation_with_a_descent, "7\n2 3 7 1 4 5 6\n", "2\n2 1\n");
    assert_shrinks(tree_with_a_fork, "8\n1 2\n2 3\n3 4\n1 5\n3 6\n5 7\n3 8\n",
                   "4\n1 2\n1 3\n1 4\n");
    assert_shrinks(query_that_hits_13, "6 3\n4 8 1 13 9 2\n1 6\n2 4\n5 5\n", "1 1\n13\n1 1\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(commands_split_as_in_a_shell),
        cmocka_unit_test(dependencies_are_unescaped),
        cmocka_unit_test(java_main_may_be_nested),
        cmocka_unit_test(counts_stay_in_step),
        cmocka_unit_test(references_to_what_was_cut_are_mended),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
