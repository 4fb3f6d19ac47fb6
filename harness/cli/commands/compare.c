#include "cli/history_options.h"

#include "base/output/style.h"
#include "result/verdicts.h"

#include <string.h>

static bool differ(const char *a, const char *b) {
    return a && b && strcmp(a, b) != 0;
}

static void warn_of_other_machine(const timings *before, const timings *after) {
    if (differ(before->host, after->host) || differ(before->cpu, after->cpu) ||
        (before->cpus && after->cpus && before->cpus != after->cpus)) {
        print_warning("the files come from different machines, so a change may not be the code's");
    }
}

static exit_status compare(const invocation *call, const timings *before, const timings *after,
                           failure *error) {
    warn_of_other_machine(before, after);
    comparison compared = compare_timings(before, after, option_threshold(call));
    run_result run = {0};
    result_take_warnings(&run, before, call->operands.items[0]);
    result_take_warnings(&run, after, call->operands.items[1]);
    result_take_comparison(&run, &compared, before, after);
    exit_status status = publish_comparison(call, &compared, &run, error);
    result_free(&run);
    comparison_free(&compared);
    return status;
}

static exit_status run_compare(const invocation *call, failure *error) {
    timings before = {0};
    timings after = {0};
    bool read = read_results(&before, call->operands.items[0], false, error) &&
                read_results(&after, call->operands.items[1], true, error);
    exit_status status = read ? compare(call, &before, &after, error) : error->status;
    timings_free(&before);
    timings_free(&after);
    return status;
}

const command compare_command = {
    .name = "compare",
    .summary = "judge two files of benchmark results",
    .operands = "OLD NEW",
    .min_operands = 2,
    .max_operands = 2,
    .example = "compare main.json branch.json --threshold 10",
    .options = (const option[]){THRESHOLD_OPTION, JSON_OPTION, STRICT_OPTION, {0}},
    .run = run_compare,
};
