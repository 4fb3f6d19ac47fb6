#include "bench/profile/callgrind.h"
#include "bench/profile/cause.h"
#include "bench/profile/function_name.h"
#include "unit.h"

#define RUNS(function, count) "fn=" function "\n0x1 0 " #count "\n"
#define CALLS(function, count) "cfn=" function "\ncalls=1 0x1 0\n0x2 0 " #count "\n"

static json_t *cause_between(const char *old_dump, const char *new_dump, bool is_gain) {
    profile before = {0};
    profile after = {0};
    callgrind_read(&before, old_dump);
    callgrind_read(&after, new_dump);
    json_t *cause = cause_from_profiles(&before, &after, is_gain);
    profile_free(&before);
    profile_free(&after);
    return cause;
}

static void assert_explained(const char *old_dump, const char *new_dump, const char *expected) {
    json_t *cause = cause_between(old_dump, new_dump, false);
    assert_string_equal(member_text(cause, "explanation"), expected);
    json_decref(cause);
}

TEST(names_lose_all_that_a_reader_would_skip) {
    static const char *const cases[][2] = {
        {"parse.part.0", "parse"},
        {"memcpy@@GLIBC_2.14", "memcpy"},
        {"parse(int) [clone .cold]", "parse"},
        {"a::(anonymous namespace)::b[abi:cxx11](char const*) const &", "a::b"},
        {"std::pair<int, int> a::b<std::map<int, void (*)(int)> >(int)", "a::b"},
        {"std::__cxx11::basic_string<char>::_M_replace(unsigned long)",
         "std::basic_string::_M_replace"},
        {"a::operator<(a const&) const", "a::operator<"},
        {"bool operator< <int>(a<int>)", "operator<"},
        {"a::operator->()", "a::operator->"},
        {"operator new[](unsigned long)", "operator new[]"},
        {"a::b(int)::{lambda(int)#1}::operator()(int) const", "a::b::{lambda}::operator()"},
        {"operator_table", "operator_table"},
        {"(below main)", "(below main)"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char *name = short_function_name(cases[i][0]);
        assert_string_equal(name, cases[i][1]);
        free(name);
    }
}

TEST(a_librarys_growth_is_put_down_to_its_caller) {
    assert_explained(RUNS("main", 10) CALLS("format(int)", 200) RUNS("format(int)", 100)
                         CALLS("std::append<char>()", 100) RUNS("std::append<char>()", 100),
                     RUNS("main", 10) CALLS("format(long)", 600) RUNS("format(long)", 100)
                         CALLS("std::append<char>()", 500) RUNS("std::append<char>()", 500),
                     "`format` runs 3.0 times the instructions");
}

TEST(work_that_only_moved_is_no_cause) {
    const char *old_dump = RUNS("main", 10) CALLS("a", 9000) CALLS("b", 2) CALLS("c", 1000)
        RUNS("a", 9000) RUNS("b", 2) RUNS("c", 1000);
    assert_explained(old_dump,
                     RUNS("main", 10) CALLS("a", 2) CALLS("b", 9000) CALLS("c", 1500) RUNS("a", 2)
                         RUNS("b", 9000) RUNS("c", 1500),
                     "`c` runs 50% more instructions");
    assert_explained(old_dump,
                     RUNS("main", 10) CALLS("a", 2) CALLS("b", 11000) CALLS("c", 1000) RUNS("a", 2)
                         RUNS("b", 11000) RUNS("c", 1000),
                     "`main` runs 20% more instructions");
}

TEST(recursion_is_counted_once) {
    json_t *cause = cause_between(
        RUNS("walk", 10) CALLS("walk'2", 90) RUNS("walk'2", 90) CALLS("walk'2", 400),
        RUNS("walk", 20) CALLS("walk'2", 180) RUNS("walk'2", 180) CALLS("walk'2", 800), false);
    const json_t *functions = json_object_get(cause, "functions");
    assert_int_equal(json_array_size(functions), 1);
    assert_int_equal(member_count(json_array_get(functions, 0), "new"), 200);
    const json_t *calls = json_object_get(json_object_get(cause, "flame"), "calls");
    assert_int_equal(json_array_size(calls), 1);
    assert_true(member_number(json_array_get(calls, 0), "new") == 200);
    json_decref(cause);
}

#define STARTS_UP(count)                                                                           \
    "ob=/p\n" RUNS("(below main)", 0) "cob=/usr/lib/libc.so.6\n" CALLS(                            \
        "(below main)",                                                                            \
        count) "ob=/usr/lib/libc.so.6\n" RUNS("(below main)",                                      \
                                              0) "cob=/p\n" CALLS("main",                          \
                                                                  count) "ob=/p\n" RUNS("main",    \
                                                                                        count)

TEST(the_way_into_main_takes_nothing_from_it) {
    json_t *cause = cause_between(STARTS_UP(100), STARTS_UP(200), false);
    const json_t *first =
        json_array_get(json_object_get(json_object_get(cause, "flame"), "calls"), 0);
    assert_string_equal(member_text(first, "name"), "main");
    assert_true(member_number(first, "new") == 200);
    json_decref(cause);
}

TEST(a_gain_is_explained_by_what_shrank) {
    json_t *cause = cause_between(RUNS("main", 10) CALLS("a", 400) RUNS("a", 400),
                                  RUNS("main", 10) CALLS("a", 100) RUNS("a", 100), true);
    assert_string_equal(member_text(cause, "explanation"), "`a` runs 75% fewer instructions");
    json_decref(cause);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_lose_all_that_a_reader_would_skip),
        cmocka_unit_test(a_librarys_growth_is_put_down_to_its_caller),
        cmocka_unit_test(work_that_only_moved_is_no_cause),
        cmocka_unit_test(recursion_is_counted_once),
        cmocka_unit_test(the_way_into_main_takes_nothing_from_it),
        cmocka_unit_test(a_gain_is_explained_by_what_shrank),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
