#include "cli/bench_builds.h"

#include "base/interrupt.h"
#include "base/locate.h"
#include "cli/bench_against.h"
#include "cli/bench_survey.h"
#include "cli/measure_options.h"
#include "cli/project_operands.h"

#include <math.h>

static exit_status measure(const invocation *call, codebase *base, const selection *chosen,
                           failure *error) {
    static const char *const passed_on[] = {"time-limit", "memory", NULL};
    string_list spar_options = spar_options_for(call, base, passed_on);
    effort how = {.each = option_real(call, "each", 0),
                  .repetitions = (int)option_integer(call, "repetitions", 0),
                  .inputs = option_integer(call, "inputs", 0),
                  .spar_options = &spar_options,
                  .deadline = INFINITY};
    interrupt_catch();
    exit_status status = option_given(call, "against") && !option_given(call, "list")
                             ? bench_against(call, base, chosen, how, error)
                             : bench_survey(call, base, chosen, how, error);
    string_list_free(&spar_options);
    return interrupted() ? STATUS_INTERRUPTED : status;
}

static bool check_suites(const invocation *call, const project *plan, failure *error) {
    string_list keys = {0};
    for (size_t i = 0; i < plan->suite_count; i++) {
        string_list_add(&keys, plan->suites[i].name);
    }
    bool ok = keys.count > 0
                  ? check_project_operands(call, "suite", &keys, error)
                  : FAIL(error, STATUS_USAGE, "%s has no `benchmarks` or `kernels`", plan->file);
    string_list_free(&keys);
    return ok;
}

exit_status bench_project(const invocation *call, failure *error) {
    codebase base = {0};
    selection chosen = {.suites = &call->operands};
    bool is_ready = open_codebase(call, true, &base, error) &&
                    check_suites(call, &base.present, error) &&
                    option_filter(call, &chosen.filter, error);
    exit_status status = is_ready ? measure(call, &base, &chosen, error) : error->status;
    codebase_free(&base);
    return status;
}

exit_status bench_own_build(const invocation *call, const string_list *names, failure *error) {
    codebase base = {0};
    char *self = locate_self();
    codebase_of_executable(&base, self, option_out(call));
    exit_status status = measure(call, &base, &(selection){.names = names}, error);
    codebase_free(&base);
    free(self);
    return status;
}
