/* `digests SEED CASES` is one round of verify: a line for each problem or kernel
 * test, and one more for each mismatch. */
#include "base/hash/hash.h"
#include "base/units.h"
#include "problems/problems.h"
#include "runtime/kernel/registry.h"
#include "verify/round.h"

#include <stdio.h>

static exit_status report(const subject *tested, const round_outcome *outcome) {
    exit_status status = child_replied(&outcome->ended) ? STATUS_OK : STATUS_FINDING;
    printf("%s %s", tested->name, format_hash(outcome->results->checked.digest).text);
    for (int culprit = 0; culprit < CULPRITS; culprit++) {
        if (outcome->results->remarks.of[REMARK_RAN] & culprit_bit(culprit)) {
            printf(" %s", culprit_name(tested, culprit));
        }
    }
    putchar('\n');
    for (int culprit = 0; culprit < CULPRITS; culprit++) {
        if (outcome->results->mismatches[culprit].count > 0) {
            printf("  %s: %s\n", culprit_name(tested, culprit),
                   outcome->results->mismatches[culprit].note);
            status = STATUS_FINDING;
        }
    }
    return status;
}

static exit_status verify_one(subject *tested, uint64_t seed, uint64_t cases) {
    if (!tested->problem) {
        kernel_outline_here(tested);
    }
    case_mix mix = case_mix_for(tested, seed, true);
    cases = cases < case_mix_length(&mix) ? cases : case_mix_length(&mix);
    case_source source = {SOURCE_GENERATED, cases, .mix = mix};
    round_plan plan = {tested,           &source, 0, cases, .threads = 2, .asked = {UINT64_MAX},
                       .time_limit = 300};
    round_outcome outcome;
    failure error;
    bool ran = round_run(&plan, &outcome, &error);
    exit_status status = ran ? report(tested, &outcome) : error.status;
    if (!ran) {
        fprintf(stderr, "%s\n", error.message);
    }
    round_outcome_free(&outcome);
    return status;
}

int main(int argc, char **argv) {
    const spar_problem *const built_in[] = {BUILT_IN_PROBLEMS, NULL};
    subject *const *all = program_subjects(built_in);
    subject *const *kernels = all + COUNT_OF(built_in) - 1;
    subject *const *problems = kernels[0] ? kernels : all;
    uint64_t seed = 0;
    uint64_t cases = 0;
    bool understood = argc == 3 && parse_unsigned(argv[1], &seed) && parse_count(argv[2], &cases);
    exit_status status = understood ? STATUS_OK : STATUS_USAGE;
    for (size_t i = 0; understood && problems[i]; i++) {
        exit_status own = verify_one(problems[i], seed, cases);
        status = own > status ? own : status;
    }
    return (int)status;
}
