/* From a command's operands to the problems that it works on. */
#include "cli/command.h"

#include "faults/remote.h"
#include "runtime/kernel/registry.h"
#include "runtime/problem/problem.h"

#include <stdlib.h>

/* A body reaches its first length at once, so this only has to stop one that never does. */
static const double BOUNDS_SECONDS = 10;

static void find_bounds(void *tested, packet_reader *request, spar_text *reply) {
    (void)request;
    length_bounds bounds = kernel_find_bounds(tested);
    PACKET_PUT(reply, bounds);
}

static bool learn_sizes(subject *tested, failure *error) {
    child_outcome outcome = {0};
    child_request request = {.limits = time_limits_all(BOUNDS_SECONDS)};
    bool ok = child_ask_once((child_spec){find_bounds, tested}, &request, &outcome, error);
    if (ok && child_replied(&outcome)) {
        packet_reader reply = packet_open(&outcome.reply);
        length_bounds bounds;
        PACKET_TAKE(&reply, bounds);
        kernel_set_bounds(tested, bounds);
    } else if (ok) {
        failure_set_death(error, tested, &outcome, NULL);
        ok = false;
    }
    child_outcome_free(&outcome);
    return ok;
}

subject *operand_subject(const invocation *call, const char *name, failure *error) {
    subject *tested = subject_find(call->subjects, name, error);
    return tested && (tested->problem || learn_sizes(tested, error)) ? tested : NULL;
}

static bool is_listed(subject *const *list, subject *tested) {
    while (*list && *list != tested) {
        list++;
    }
    return *list != NULL;
}

subject **operand_subjects(const invocation *call, failure *error) {
    size_t known = 0;
    while (call->subjects[known]) {
        known++;
    }
    subject **chosen = heap_zeroed(known + 1, sizeof(subject *));
    size_t named = call->operands.count;
    for (size_t i = 0, count = 0; i < (named ? named : known); i++) {
        subject *tested =
            operand_subject(call, named ? call->operands.items[i] : call->subjects[i]->name, error);
        if (!tested) {
            free(chosen);
            return NULL;
        }
        if (!is_listed(chosen, tested)) {
            chosen[count++] = tested;
        }
    }
    return chosen;
}
