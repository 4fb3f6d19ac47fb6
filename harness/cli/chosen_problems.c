/* From a command's operands to the problems that it works on. */
#include "cli/command.h"

#include "kernel/registry.h"
#include "problem/problem.h"
#include "problem/problem_subject.h"
#include "subject/remote.h"

#include <stdlib.h>

/* A body reaches its first length at once, so this only has to stop one that never does. */
static const double BOUNDS_SECONDS = 10;

static void find_bounds(void *problem, packet_reader *request, spar_text *reply) {
    (void)request;
    length_bounds bounds = kernel_find_bounds(problem);
    PACKET_PUT(reply, bounds);
}

static bool learn_sizes(const spar_problem *problem, failure *error) {
    child_outcome outcome = {0};
    child_request request = {.limits = time_limits_all(BOUNDS_SECONDS)};
    bool ok = child_ask_once((child_spec){find_bounds, (void *)problem}, &request, &outcome, error);
    if (ok && child_replied(&outcome)) {
        packet_reader reply = packet_open(&outcome.reply);
        length_bounds bounds;
        PACKET_TAKE(&reply, bounds);
        kernel_set_bounds(problem, bounds);
    } else if (ok) {
        subject tested = problem_subject(problem);
        failure_set_death(error, &tested, &outcome, NULL);
        ok = false;
    }
    child_outcome_free(&outcome);
    return ok;
}

const spar_problem *operand_problem(const invocation *call, const char *name, failure *error) {
    const spar_problem *problem = problem_find(call->problems, name, error);
    return problem && (!is_kernel(problem) || learn_sizes(problem, error)) ? problem : NULL;
}

static bool is_listed(const spar_problem *const *list, const spar_problem *problem) {
    while (*list && *list != problem) {
        list++;
    }
    return *list != NULL;
}

const spar_problem **operand_problems(const invocation *call, failure *error) {
    size_t known = 0;
    while (call->problems[known]) {
        known++;
    }
    const spar_problem **chosen = heap_zeroed(known + 1, sizeof(const spar_problem *));
    size_t named = call->operands.count;
    for (size_t i = 0, count = 0; i < (named ? named : known); i++) {
        const spar_problem *problem =
            operand_problem(call, named ? call->operands.items[i] : call->problems[i]->name, error);
        if (!problem) {
            free(chosen);
            return NULL;
        }
        if (!is_listed(chosen, problem)) {
            chosen[count++] = problem;
        }
    }
    return chosen;
}
