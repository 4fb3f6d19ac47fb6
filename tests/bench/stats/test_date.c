#include "base/heap.h"
#include "bench/stats/date.h"
#include "unit.h"

#include <string.h>

TEST(every_spelling_gives_the_same_moment) {
    static const char *const spellings[] = {"2024-02-29",
                                            "2024-02-29T00:00Z",
                                            "2024-02-29 00:00:00",
                                            "2024/02/29 00:00:00",
                                            "2024-02-29T05:30:00.999+05:30",
                                            "2024-02-28T16:00:00-0800",
                                            "2024-02-29 01:00:00 +0100",
                                            "2024-02-29T02:00+02"};
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        int64_t moment = 0;
        assert_true(date_parse(spellings[i], strlen(spellings[i]), &moment));
        assert_int_equal(moment, 1709164800);
    }
}

TEST(what_is_no_date_or_is_ambiguous_is_refused) {
    static const char *const wrong[] = {"",
                                        "yesterday",
                                        "01/02/2024",
                                        "2023-02-29",
                                        "2024-00-10",
                                        "2024-13-01",
                                        "2024-01-00",
                                        "2024-1-1",
                                        "2024-01-01T",
                                        "2024-01-01T24:00",
                                        "2024-01-01T10:00+1",
                                        "2024-01-01x"};
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        int64_t moment = 0;
        assert_false(date_parse(wrong[i], strlen(wrong[i]), &moment));
    }
}

TEST(a_printed_date_reads_back) {
    for (int64_t moment = 0; moment < INT64_C(250000000000); moment += 98765431) {
        label printed = format_date(moment);
        int64_t read = -1;
        assert_true(date_parse(printed.text, strlen(printed.text), &read));
        assert_int_equal(read, moment);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_spelling_gives_the_same_moment),
        cmocka_unit_test(what_is_no_date_or_is_ambiguous_is_refused),
        cmocka_unit_test(a_printed_date_reads_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
