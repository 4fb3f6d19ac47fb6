#include "cli/publish.h"

#include "result/result_text.h"
#include "result/shards.h"

static exit_status conclude(const invocation *call, run_result *whole, failure *error) {
    if (wants_text(call, whole)) {
        (whole->command == BY_BENCH ? bench_print : verify_print)(whole);
    }
    if (whole->command == BY_VERIFY) {
        result_require_checks(whole);
    }
    return publish(call, whole, NULL, error);
}

static exit_status run_merge(const invocation *call, failure *error) {
    run_result whole = {0};
    bool ok = shards_join(&whole, &call->operands, error) &&
              (whole.command == BY_VERIFY || !option_given(call, "junit") ||
               FAIL(error, STATUS_USAGE, "--junit applies only to verify's shards"));
    exit_status status = ok ? conclude(call, &whole, error) : error->status;
    result_free(&whole);
    return status;
}

const command merge_command = {
    .name = "merge",
    .summary = "join the JSON of verify's or bench's shards into the whole run's result",
    .operands = "SHARD.json...",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .example = "merge shard-*.json --json",
    .options = (const option[]){JSON_OPTION, JUNIT_OPTION, STRICT_OPTION, {0}},
    .run = run_merge,
};
