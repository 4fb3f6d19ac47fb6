/* `digests SEED CASES` is verify without its command line: a line for each problem. */
#include "base/hash.h"
#include "base/units.h"
#include "problems/problems.h"
#include "verify/verify.h"

#include <math.h>
#include <stdio.h>

static bool verify_one(const spar_problem *problem, uint64_t seed, uint64_t cases,
                       run_result *run) {
    case_mix mix = case_mix_for(problem, seed, true);
    cases = cases < case_mix_length(&mix) ? cases : case_mix_length(&mix);
    verify_job job = {.source = {SOURCE_GENERATED, problem, cases, .mix = mix},
                      .threads = 2,
                      .seconds = INFINITY,
                      .time_limit = 300};
    problem_result *result = result_add_problem(run, problem->name);
    failure error;
    if (!verify_problem(&job, result, &error)) {
        fprintf(stderr, "%s\n", error.message);
        return false;
    }
    printf("%s %s", problem->name, format_hash(result->verified->checked.digest).text);
    for (size_t i = 0; i < result->solvers.count; i++) {
        printf(" %s", result->solvers.items[i]);
    }
    putchar('\n');
    return true;
}

int main(int argc, char **argv) {
    const spar_problem *const problems[] = {BUILT_IN_PROBLEMS};
    uint64_t seed = 0;
    uint64_t cases = 0;
    run_result run = {0};
    bool ok = argc == 3 && parse_unsigned(argv[1], &seed) && parse_count(argv[2], &cases);
    for (size_t i = 0; ok && i < COUNT_OF(problems); i++) {
        ok = verify_one(problems[i], seed, cases, &run);
    }
    exit_status status = ok ? result_status(&run) : STATUS_ENVIRONMENT;
    result_free(&run);
    return (int)status;
}
