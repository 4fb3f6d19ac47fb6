#include "verify/search.h"

#include "base/cpu.h"
#include "base/interrupt.h"
#include "base/units.h"
#include "faults/debug_info.h"

enum {
    TELLING_CASES = 100 /* fewer may all be empty by chance */
};

static bool holds(const search *state, remark kind, int solver) {
    return state->remarks.of[kind] & culprit_bit(solver);
}

static void note_not_run(const search *state, int solver) {
    const spar_solver *absent = subject_solver(state->job->tested, solver);
    const char *lack = cpu_lacks(absent->features);
    if (lack || !state->job->tested->problem) {
        string_list_add(&state->result->not_run, absent->name);
        result_leave(state->result, UNCHECKED_MACHINE, absent->name, "%s was not run: it needs %s",
                     absent->name, lack ? lack : "another CPU");
    }
}

/* For a variant that could have run. `kind` is how much it matters if it never did. */
static void note_variant(const search *state, int solver, unchecked_kind kind) {
    problem_result *result = state->result;
    const char *name = culprit_name(state->job->tested, solver);
    if (holds(state, REMARK_LEFT_UPPER_STATE, solver)) {
        result_note(result,
                    "warning: %s returns without vzeroupper, which slows the SSE code after it",
                    name);
    }
    if (holds(state, REMARK_RAN, solver)) {
        return;
    }
    if (holds(state, REMARK_IS_INHERITED, solver)) {
        result_note(result, "%s has only the code of a lower level, which was checked there", name);
    } else {
        result_leave(result, kind, name, "%s was not run: it has %s", name,
                     holds(state, REMARK_IS_REFERENCE, solver) ? "only the reference's own code"
                                                               : "no function");
    }
}

static void note_kernel(const search *state) {
    const subject *tested = state->job->tested;
    const examination *asked = &state->plan.asked;
    uint64_t cases = state->result->verified->checked.cases;
    /* In a single case, or a few, a level may rightly have nothing of its own. */
    bool has_met_all =
        !state->job->source.files && cases >= tested->combinations.count && cases > 0;
    bool has_compared = (state->remarks.of[REMARK_RAN] | asked->retired) & ~culprit_bit(0);
    for (int solver = 1; solver < tested->solver_count; solver++) {
        bool was_due = tested->runnable & asked->tested & ~asked->retired & culprit_bit(solver);
        if (was_due &&
            (has_met_all || holds(state, REMARK_RAN, solver) || (cases > 0 && !has_compared))) {
            note_variant(state, solver, has_compared ? UNCHECKED_DOUBT : UNCHECKED_BROKEN);
        }
    }
    if (!state->job->source.files && !state->job->source.shards && !state->job->dealer.deal &&
        cases < tested->combinations.count && !interrupted()) {
        result_leave(state->result, UNCHECKED_BUDGET, NULL,
                     "only %s of its %s combinations were reached", format_count(cases).text,
                     format_count(tested->combinations.count).text);
    }
    if (has_met_all && has_compared && cases >= TELLING_CASES &&
        !state->remarks.of[REMARK_COMPARED] && !asked->retired) {
        result_leave(state->result, UNCHECKED_DOUBT, NULL,
                     "no element of its outputs was ever compared; see their counts and spar_used");
    }
    if (state->remarks.of[REMARK_LACKS_GUARDS]) {
        result_leave(
            state->result, UNCHECKED_MACHINE, NULL,
            "its registers were not checked, since it calls nothing through SPAR_FUNCTION");
    }
    if (state->remarks.of[REMARK_LACKS_TYPES]) {
        result_leave(state->result, UNCHECKED_MACHINE, NULL,
                     "not all of its arguments got junk, %s",
                     has_libdw() ? "which needs the reference's debug information (-g), and ends "
                                   "at a struct, a 16-byte number or '...'"
                                 : "since their types cannot be read without " LIBDW_PACKAGE);
    }
}

void list_solvers(const search *state) {
    const subject *tested = state->job->tested;
    for (int culprit = 0; culprit < CULPRITS; culprit++) {
        bool retired = state->plan.asked.retired & culprit_bit(culprit);
        if (culprit != CULPRIT_PARSER && (retired || holds(state, REMARK_RAN, culprit))) {
            string_list_add(&state->result->solvers, culprit_name(tested, culprit));
        }
        if (culprit < tested->solver_count && !(tested->runnable & culprit_bit(culprit))) {
            note_not_run(state, culprit);
        }
        if (retired) {
            result_note(state->result, "%s was left out once it had failed",
                        culprit_name(tested, culprit));
        }
    }
    if (!tested->problem) {
        note_kernel(state);
    }
}
