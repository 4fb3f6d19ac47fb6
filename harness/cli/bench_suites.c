#include "cli/bench.h"

#include "base/machine.h"
#include "bench/suites/suite_sweep.h"
#include "cli/measure_options.h"
#include "cli/publish.h"
#include "result/result_text.h"
#include "result/shards.h"

#include <math.h>

enum {
    USUAL_ROUNDS = 10,
    QUICK_ROUNDS = 3,
};

static char *commit_of(const project *plan) {
    const char *given = getenv("SPAR_COMMIT");
    return given && given[0] ? heap_copy(given)
                             : git_answer(plan->folder, GIT_WORDS("rev-parse", "--verify", "HEAD"));
}

static suite_sweep_rules rules_for(const invocation *call, const selection *chosen, effort how) {
    uint64_t rounds = option_integer(call, "processes",
                                     option_given(call, "quick") ? QUICK_ROUNDS : USUAL_ROUNDS);
    how.each /= (double)rounds;
    how.deadline = clock_seconds() + option_real(call, "time", INFINITY);
    return (suite_sweep_rules){*chosen, how, rounds, .jobs = option_jobs(call)};
}

/* A shard may have no benchmark at all. */
static void require_benchmarks(const invocation *call, const unit_list *units, run_result *run) {
    bool has_any = run->shard.names.count > 0 &&
                   (run->is_listing || units->count == 0 || run->timings.count > 0);
    if (has_any || result_status(run, false) != STATUS_OK) {
        return;
    }
    failure cause;
    if (run->left_out.count > 0) {
        failure_set(&cause, STATUS_USAGE,
                    "nothing was timed: --time is too short for even one benchmark");
    } else {
        failure_set(&cause, STATUS_USAGE, "no benchmark matches; `%s bench --list` names them",
                    call->program);
    }
    result_fail(run, ALL_BENCHMARKS, &cause);
}

static void measure(const invocation *call, const project *plan, unit_list *units,
                    suite_sweep_rules *rules, run_result *run) {
    char *commit = commit_of(plan);
    rules->how.deadline = clock_seconds() + option_real(call, "time", INFINITY);
    suite_sweep_run(units, rules, commit, run);
    shard_name_sweep(run);
    if (wants_text(call, run) && units->count == 0 && run->shard.names.count > 0) {
        puts("This shard has no benchmarks, since there are more shards than workloads.");
    } else if (wants_text(call, run)) {
        bench_print(run);
    }
    free(commit);
}

exit_status bench_suites(const invocation *call, project *plan, const selection *chosen, effort how,
                         failure *error) {
    run_result run = {BY_BENCH, .is_listing = option_given(call, "list")};
    suite_sweep_rules rules = rules_for(call, chosen, how);
    if (!option_metric(call, &rules.counts, error) || !option_shard(call, &run.shard, error)) {
        return error->status;
    }
    unit_list units = {0};
    bool is_built = suite_sweep_find(&units, plan, &rules, &run);
    run.shard.names = suite_sweep_names(&units);
    string_list others = suite_sweep_keep_shard(&units, &run.shard, false);
    string_list_free(&others);
    if (run.is_listing) {
        run.names = suite_sweep_names(&units);
        units_report_faults(&units, &run);
    } else if (is_built) {
        measure(call, plan, &units, &rules, &run);
    }
    require_benchmarks(call, &units, &run);
    exit_status status =
        run.is_listing ? publish_names(call, &run, error) : publish(call, &run, NULL, error);
    units_free(&units);
    result_free(&run);
    return status;
}
