/* From a command's operands to the problems that it works on. */
#include "cli/command.h"

#include "faults/debug_info.h"
#include "faults/remote.h"
#include "runtime/kernel/registry.h"
#include "runtime/problem/problem.h"

#include <stdlib.h>

/* For one run of a body, so this only has to stop one that never ends. */
static const double OUTLINE_SECONDS = 10;

static void draw_outline(void *data, packet_reader *request, spar_text *reply) {
    (void)request;
    const subject *tested = data;
    tested->outline(tested->data, reply);
}

static bool learn_outline(subject *tested, failure *error) {
    signatures_learn_own();
    child_outcome outcome = {0};
    child_request request = {.limits = time_limits_all(OUTLINE_SECONDS)};
    bool ok = child_ask_once((child_spec){draw_outline, tested}, &request, &outcome, error);
    if (ok && child_replied(&outcome)) {
        kernel_take_outline(tested, &outcome.reply);
    } else if (ok) {
        failure_set_death(error, tested, &outcome, NULL);
        ok = false;
    }
    child_outcome_free(&outcome);
    return ok;
}

subject *operand_subject(const invocation *call, const char *name, failure *error) {
    subject *tested = subject_find(call->subjects, name, error);
    return tested && (!kernel_lacks_outline(tested) || learn_outline(tested, error)) ? tested
                                                                                     : NULL;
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
