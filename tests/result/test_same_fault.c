#include "result/result_json.h"
#include "unit.h"

static finding crash(const char *solver, const char *line, const char *input, searcher command) {
    finding found = {VERDICT_CRASH, heap_copy(solver), .found_by = command};
    heap_replace(&found.site.line, line);
    text_add(&found.input.text, input);
    return found;
}

/* It frees both. The answer must not depend on their order. */
static bool are_one(finding first, finding second) {
    bool is_same = same_fault(&first, &second);
    assert_int_equal(is_same, same_fault(&second, &first));
    finding_free(&first);
    finding_free(&second);
    return is_same;
}

TEST(a_site_decides_whatever_the_solver_and_the_input) {
    assert_true(are_one(crash("a", "x.c:1", "1", BY_FUZZ), crash("b", "x.c:1", "2", BY_FUZZ)));
    assert_false(are_one(crash("a", "x.c:1", "1", BY_FUZZ), crash("a", "x.c:2", "1", BY_FUZZ)));
}

TEST(without_a_site_the_solver_or_the_input_decides) {
    assert_true(are_one(crash("a", NULL, "1", BY_VERIFY), crash("a", NULL, "2", BY_VERIFY)));
    assert_true(are_one(crash("a", NULL, "1", BY_VERIFY), crash("b", NULL, "1", BY_VERIFY)));
    assert_false(are_one(crash("a", NULL, "1", BY_VERIFY), crash("b", NULL, "2", BY_VERIFY)));
}

TEST(only_another_command_may_have_missed_the_site) {
    assert_true(are_one(crash("a", "x.c:1", "1", BY_FUZZ), crash("a", NULL, "2", BY_VERIFY)));
    assert_false(are_one(crash("a", "x.c:1", "1", BY_FUZZ), crash("a", NULL, "2", BY_FUZZ)));
}

TEST(another_verdict_is_another_fault) {
    finding hang = crash("a", NULL, "1", BY_VERIFY);
    hang.verdict = VERDICT_TIMEOUT;
    assert_false(are_one(hang, crash("a", NULL, "1", BY_VERIFY)));
}

TEST(an_ignored_finding_does_not_swallow_another_input) {
    finding marked = crash("a", NULL, "1", BY_VERIFY);
    marked.ignored = heap_copy("known");
    assert_false(are_one(marked, crash("a", NULL, "2", BY_VERIFY)));
}

static void merge_through_json(run_result *whole, finding found, unchecked_kind kind) {
    run_result sent = {BY_FUZZ};
    result_add_finding(result_add_problem(&sent, "read"), &found);
    unchecked_add(&sent.unchecked, kind, "seeds", "%s", unchecked_kind_name(kind));
    json_t *document = result_to_json(&sent);
    run_result part = {BY_FUZZ};
    assert_true(result_from_json(&part, document));
    result_merge(whole, &part);
    json_decref(document);
    result_free(&sent);
}

TEST(parts_that_cross_as_json_keep_one_fault_with_its_smallest_input) {
    run_result whole = {BY_FUZZ};
    merge_through_json(&whole, crash("a", "x.c:1", "123", BY_FUZZ), UNCHECKED_BUDGET);
    merge_through_json(&whole, crash("a", "x.c:1", "1", BY_FUZZ), UNCHECKED_DOUBT);
    merge_through_json(&whole, crash("a", "x.c:2", "12", BY_FUZZ), UNCHECKED_DOUBT);
    assert_int_equal(whole.problems->finding_count, 2);
    assert_string_equal(text_string(&whole.problems->findings->input.text), "1");
    assert_int_equal(whole.unchecked.count, 2);
    result_free(&whole);
}

TEST(what_is_unchecked_decides_the_status_by_its_kind) {
    const exit_status expected[][2] = {
        [UNCHECKED_BROKEN] = {STATUS_ENVIRONMENT, STATUS_ENVIRONMENT},
        [UNCHECKED_BUDGET] = {STATUS_OK, STATUS_ENVIRONMENT},
        [UNCHECKED_DOUBT] = {STATUS_OK, STATUS_ENVIRONMENT},
        [UNCHECKED_MACHINE] = {STATUS_OK, STATUS_OK}};
    for (size_t kind = 0; kind < COUNT_OF(expected); kind++) {
        run_result run = {0};
        unchecked_add(&run.unchecked, (unchecked_kind)kind, "it", "why");
        assert_int_equal(result_status(&run, false), expected[kind][0]);
        assert_int_equal(result_status(&run, true), expected[kind][1]);
        run.alarms = 1;
        assert_int_equal(result_status(&run, true), STATUS_FINDING);
        result_free(&run);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_site_decides_whatever_the_solver_and_the_input),
        cmocka_unit_test(without_a_site_the_solver_or_the_input_decides),
        cmocka_unit_test(only_another_command_may_have_missed_the_site),
        cmocka_unit_test(another_verdict_is_another_fault),
        cmocka_unit_test(an_ignored_finding_does_not_swallow_another_input),
        cmocka_unit_test(parts_that_cross_as_json_keep_one_fault_with_its_smallest_input),
        cmocka_unit_test(what_is_unchecked_decides_the_status_by_its_kind),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
