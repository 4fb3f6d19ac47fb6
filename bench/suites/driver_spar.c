/* A spar program's own `bench`, of this release or an earlier one. Kernel tests are one too. */
#include "bench/suites/driver.h"

#include "base/interrupt.h"
#include "base/machine.h"
#include "base/pattern.h"
#include "target/ask.h"

#include <math.h>
#include <string.h>

enum {
    /* Under Valgrind, where a pass is fifty times as slow. A fixed number keeps the workload the
     * same. */
    COUNTED_INPUTS = 4
};

static bool list_names(const bench_unit *whole, double deadline, string_list *names,
                       failure *error) {
    run_result answer;
    deadline = fmin(deadline, clock_seconds() + suite_timeout(whole->suite));
    target_ask(whole->suite,
               &(request){BY_BENCH, .lists = true, .deadline = deadline, .is_quiet = true},
               &answer);
    *names = answer.names;
    answer.names = (string_list){0};
    *error = answer.error;
    result_free(&answer);
    return error->status == STATUS_OK;
}

/* The request for one benchmark, and what it points to. */
typedef struct lone_request {
    request wanted;
    string_list problem;
    char *pattern;
} lone_request;

/* The problem is named so that an earlier release does not take a spar.yaml for what is meant. */
static void lone_request_open(lone_request *self, const bench_unit *unit, const effort *how) {
    *self = (lone_request){.pattern = pattern_for_names(&unit->own, 1)};
    string_list_take(&self->problem, heap_format("%.*s", (int)strcspn(unit->own, "/"), unit->own));
    self->wanted = (request){BY_BENCH,        &self->problem,          how->spar_options,
                             .out = how->out, .filter = self->pattern, .is_quiet = true};
}

static void lone_request_close(lone_request *self) {
    string_list_free(&self->problem);
    free(self->pattern);
}

/* Wrong usage means that the program does not have the benchmark. */
static unit_outcome read_answer(bench_unit *unit, run_result *answer, timings *part,
                                failure *error) {
    if (answer->problem_count > 0 && result_failures(answer->problems) > 0) {
        failure_set(error, STATUS_FINDING, "it fails a check, so it is not timed; see: %s",
                    answer->problems->findings->replay);
        return UNIT_FAILED;
    }
    if (answer->error.status != STATUS_OK) {
        *error = answer->error;
        return error->status == STATUS_USAGE ? UNIT_DONE : UNIT_FAILED;
    }
    if (!unit->tuned.is_known) {
        unit->tuned.inputs = member_count(json_array_get(answer->rows, 0), "spar_inputs");
    }
    timings_merge(part, &answer->timings);
    return UNIT_DONE;
}

static unit_outcome time_benchmark(bench_unit *unit, const effort *how, timings *part,
                                   failure *error) {
    if (interrupted() || clock_seconds() >= how->deadline) {
        return suite_refuse_stop(unit, how->deadline, error);
    }
    lone_request lone;
    lone_request_open(&lone, unit, how);
    lone.wanted.each = effort_seconds(how);
    lone.wanted.inputs = how->inputs ? how->inputs : unit->tuned.inputs;
    lone.wanted.repetitions = how->repetitions;
    lone.wanted.deadline = fmin(how->deadline, clock_seconds() + suite_timeout(unit->suite));
    run_result answer;
    unit_outcome outcome = target_ask(unit->suite, &lone.wanted, &answer) && !interrupted()
                               ? read_answer(unit, &answer, part, error)
                               : suite_refuse_stop(unit, how->deadline, error);
    result_free(&answer);
    lone_request_close(&lone);
    return outcome;
}

/* Google Benchmark times these too. An iteration is a pass over all the inputs, so one is enough.
 */
static bool plan_count(const bench_unit *unit, const effort *how, count_stage stage,
                       const char *results, count_plan *plan, failure *error) {
    (void)results, (void)error;
    lone_request lone;
    lone_request_open(&lone, unit, how);
    lone.wanted.each = stage == COUNT_SAMPLED ? SAMPLED_SECONDS : 1e-9;
    lone.wanted.repetitions = 2;
    lone.wanted.inputs = COUNTED_INPUTS;
    *plan = (count_plan){request_words(unit->suite, &lone.wanted), .has_timed_loop = true,
                         .prints_results = true};
    lone_request_close(&lone);
    return true;
}

const suite_driver spar_driver = {list_names, time_benchmark, plan_count};
