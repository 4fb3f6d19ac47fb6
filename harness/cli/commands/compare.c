#include "cli/history_options.h"

#include "base/output/style.h"
#include "bench/stats/namesakes.h"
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
                           const rule_list *rules, run_result *run, failure *error) {
    warn_of_other_machine(before, after);
    double percent = option_threshold(call);
    comparison compared = compare_timings(before, after, (thresholds){percent, percent, rules});
    result_take_warnings(run, before, call->operands.items[0]);
    result_take_warnings(run, after, call->operands.items[1]);
    result_take_comparison(run, &compared, before, after);
    exit_status status = publish_comparison(call, &compared, run, error);
    comparison_free(&compared);
    return status;
}

static exit_status run_compare(const invocation *call, failure *error) {
    timings before = {0};
    timings after = {0};
    project plan = {0};
    run_result run = {0};
    bool read = load_rules(call, &plan, &run.unchecked, error) &&
                read_results(&before, call->operands.items[0], false, error) &&
                read_results(&after, call->operands.items[1], true, error);
    align_namesakes(&before, &after);
    exit_status status =
        read ? compare(call, &before, &after, &plan.rules, &run, error) : error->status;
    result_free(&run);
    project_free(&plan);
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
    .options = (const option[]){THRESHOLD_OPTION, RULES_OPTION, JSON_OPTION, STRICT_OPTION, {0}},
    .run = run_compare,
};
