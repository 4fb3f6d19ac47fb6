#include "cli/verify_output.h"

#include "output/junit.h"
#include "output/verify_table.h"

/* A shard may get none of a problem that has few cases, so it needs only to have checked some. */
static bool checked_enough(const run_result *run, bool is_shard, failure *error) {
    const char *unchecked = NULL;
    size_t checked = 0;
    for (size_t i = 0; i < run->problem_count; i++) {
        bool some = result_checked_something(&run->problems[i]);
        checked += some;
        bool is_for_another_cpu = run->problems[i].not_run.count > 0 && run->problem_count > 1;
        unchecked = some || is_for_another_cpu ? unchecked : run->problems[i].name;
    }
    return (checked > 0 && (is_shard || !unchecked)) ||
           FAIL(error, STATUS_USAGE,
                "nothing was checked for %s: no case had two answers to compare",
                unchecked ? unchecked : "any problem");
}

exit_status verify_conclude(const invocation *call, const run_result *run, const shard_label *shard,
                            failure *error) {
    if (!option_given(call, "json")) {
        verify_table_print(run);
    } else {
        json_print(shard ? shard_to_json(run, shard, (finding_style){0})
                         : run_to_json(run, problems_to_json(run)));
    }
    const char *junit = option_text(call, "junit", NULL);
    if (error->status != STATUS_OK || (junit && !junit_write(run, junit, error))) {
        return error->status;
    }
    exit_status status = result_status(run);
    return status != STATUS_OK || checked_enough(run, shard != NULL, error) ? status
                                                                            : error->status;
}
