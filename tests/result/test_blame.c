#include "result/blame.h"
#include "unit.h"

/* The fault is in `get`, on the line that is marked with an @. */
static blame blame_of(const char *source, fault_act act, bool is_innermost) {
    size_t line = 1;
    for (const char *at = source; *at != '@'; at++) {
        line += *at == '\n';
    }
    return blame_in_source(source, (source_place){"io::get(char*)", line, is_innermost}, act);
}

static bool blames_caller(const char *source, fault_act act) {
    return blame_of(source, act, true).is_callers;
}

TEST(an_access_is_the_caller_s_unless_the_function_decided_on_it) {
    assert_true(blames_caller("int get(char *p) { return p[0] << 8 | p[1]; } @", ACT_ACCESS));
    assert_true(blames_caller(
        "int get(char *p, int n) {\n for (i = 0; i < n; i++)\n x = p[i]; @\n}", ACT_ACCESS));
    assert_true(
        blames_caller("int get(char *p) { /* if (a < b) */ f(\"while (x)\"); @ }", ACT_ACCESS));
    assert_false(blames_caller("int get(char *p) {\n while (*p == ' ') @\n p++;\n}", ACT_ACCESS));
    assert_false(
        blames_caller("int get(char *p, int n) {\n if (n > 1)\n return p[2]; @\n}", ACT_ACCESS));
    assert_false(
        blames_caller("int get(int n) { for (i = 0; i <= n; i++) x = p[i]; } @", ACT_ACCESS));
}

TEST(further_out_only_a_function_that_returns_the_value_passes_the_blame_on) {
    assert_true(blame_of("int get(char *p) { return byte(p); } @", ACT_ACCESS, false).is_callers);
    assert_false(blame_of("void get(char *p) { size = byte(p); } @", ACT_ACCESS, false).is_callers);
}

TEST(a_short_check_aborts_for_its_caller) {
    assert_true(blames_caller("void get(int n) {\n if (left < n) abort(); @\n}", ACT_ABORT));
    assert_false(blames_caller("void get(int n) {\n\n\n\n\n\n\n\n\n\n if (left < n) abort(); @\n}",
                               ACT_ABORT));
}

TEST(a_block_is_the_caller_s_if_it_is_handed_on) {
    assert_true(blames_caller(
        "node *get(void) {\n node *n = malloc(9); @\n if (n == NULL) die();\n return n;\n}",
        ACT_ALLOCATION));
    assert_true(blames_caller("void get(list *l) {\n l->items = malloc(9); @\n}", ACT_ALLOCATION));
    assert_false(blames_caller(
        "node *get(int c) {\n node *n = malloc(9); @\n if (c > 1) return 0;\n}", ACT_ALLOCATION));
    assert_false(blames_caller("void get(void) { sink = malloc(9); } @", ACT_ALLOCATION));
}

TEST(a_function_that_is_only_called_or_declared_there_keeps_the_blame) {
    assert_false(
        blames_caller("int get(void);\nint other(void) { if (get()) { x(); } } @", ACT_ACCESS));
}

TEST(lines_with_no_branch_between_them_are_one_stretch) {
    const char *source = "void get(int c) {\n if (c > 1) {\n a();\n b();\n }\n c();\n}";
    const size_t starts[] = {[3] = 2, [4] = 2, [6] = 5};
    for (size_t line = 3; line <= 6; line += line == 4 ? 2 : 1) {
        blame found = blame_in_source(source, (source_place){"get", line}, ACT_ACCESS);
        assert_int_equal(found.branch_line, starts[line]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_access_is_the_caller_s_unless_the_function_decided_on_it),
        cmocka_unit_test(further_out_only_a_function_that_returns_the_value_passes_the_blame_on),
        cmocka_unit_test(a_short_check_aborts_for_its_caller),
        cmocka_unit_test(a_block_is_the_caller_s_if_it_is_handed_on),
        cmocka_unit_test(a_function_that_is_only_called_or_declared_there_keeps_the_blame),
        cmocka_unit_test(lines_with_no_branch_between_them_are_one_stretch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
