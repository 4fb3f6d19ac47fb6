#include "verify/search.h"

#include "base/units.h"
#include "faults/remote.h"

#include <stdlib.h>

/* The case with a text. Without one it is of no use, and the result is false. */
static bool fetch_with_text(const round_plan *plan, uint64_t number, test_case *input) {
    failure ignored;
    bool ok =
        number < source_length(plan->source) && source_fetch(plan->source, number, input, &ignored);
    if (ok && input->form >= CASE_SAVED_FORMS) {
        remote printer;
        remote_open(&printer, plan->tested, time_limits_for(plan->time_limit));
        remote_render(&printer, input, 1, NULL, &ignored);
        remote_close(&printer);
    }
    return ok && input->form < CASE_SAVED_FORMS;
}

/* A finding is still told if its input cannot be made again, as by a generator that is not pure. */
static void keep_input(search *state, const round_plan *plan, uint64_t number, finding *seen) {
    case_free(&seen->input);
    if (!fetch_with_text(plan, number, &seen->input)) {
        case_free(&seen->input);
        finding_add_detail(seen, "its input could not be generated a second time");
    }
    pipeline_save(&state->line, seen, &(failure){0}); /* the last save will say what is wrong */
}

static void note_mismatch(search *state, const round_plan *plan, int culprit,
                          const shortest_mismatch *found) {
    first_failure *known = &state->wrong[culprit];
    finding *seen = &known->seen;
    if (seen->verdict != VERDICT_OK && found->length >= known->length) {
        return;
    }
    if (found->with_answer_file || known->with_answer_file) {
        store_discard(seen);
    }
    finding_set_mismatch(seen, plan->tested,
                         &(mismatch){culprit, found->expected, found->actual, found->note,
                                     .is_crash = found->is_crash});
    known->length = found->length;
    known->trusted = found->trusted;
    known->with_answer_file = found->with_answer_file;
    if (found->with_answer_file) { /* a copy, or a smaller input, would have no answer file */
        fetch_with_text(plan, found->number, &seen->input);
        seen->file = heap_copy(source_path(plan->source, found->number));
    } else {
        keep_input(state, plan, found->number, seen);
    }
}

void note_mismatches(search *state, const round_plan *plan, const round_results *results,
                     bool counted) {
    for (int culprit = 0; culprit < CULPRITS; culprit++) {
        const shortest_mismatch *found = &results->mismatches[culprit];
        if (found->count > 0) {
            note_mismatch(state, plan, culprit, found);
            state->wrong[culprit].count += counted ? found->count : 0;
        }
    }
}

static bool refuse_death(const search *state, const round_plan *plan, const child_outcome *death,
                         failure *error) {
    uint64_t number = death->at.first;
    char *origin =
        number < source_length(plan->source) ? source_describe(plan->source, number) : NULL;
    test_case input = {0};
    bool is_printable = death->running != CALLBACK_GENERATE &&
                        death->running != CALLBACK_ENUMERATE && death->running != CALLBACK_PRINT &&
                        death->running != CALLBACK_TEST;
    char *saved =
        origin && !plan->source->files && is_printable && fetch_with_text(plan, number, &input)
            ? store_jury_failure(state->job->out, &input.text)
            : NULL;
    char *place = saved ? heap_format("%s (saved as %s)", origin, saved) : NULL;
    failure_set_death(error, plan->tested, death, place ? place : origin);
    free(place);
    free(saved);
    free(origin);
    case_free(&input);
    return false;
}

/* Under --limits, running out of time or memory may only mean that the sizes have outgrown the
 * machine or the algorithm. It is a fault where the reference has shown that the case can be done,
 * and a timeout is one where the problem's own groups promise that. */
static bool has_outgrown(const round_plan *plan, const child_outcome *death, int culprit) {
    bool is_timeout = death->ending == VERDICT_TIMEOUT;
    if (plan->source->kind != SOURCE_LIMITS || culprit == CULPRIT_PARSER ||
        !(is_timeout || death->ending == VERDICT_MEMORY_LIMIT)) {
        return false;
    }
    bool is_promised = is_timeout && plan->tested->limit_groups;
    return culprit == NO_CULPRIT || (death->at.unreferenced && !is_promised);
}

static void end_search_at(search *state, const round_plan *plan, const child_outcome *death) {
    char *origin = source_describe(plan->source, death->at.first);
    result_leave(state->result, UNCHECKED_DOUBT, NULL,
                 "the search ended at %s, which is too much for %s: %s", origin,
                 callback_name(plan->tested, death->running, death->at.solver),
                 text_string(&death->cause));
    free(origin);
    state->first_too_large = death->at.first;
}

bool note_death(search *state, const round_plan *plan, const child_outcome *death, failure *error) {
    if (death->at.arranged.mixed) { /* it may be the other inputs that it died of */
        state->plan.asked.mixes = false;
        return true;
    }
    int culprit = callback_culprit(death->running, death->at.solver);
    if (has_outgrown(plan, death, culprit)) {
        end_search_at(state, plan, death);
        return true;
    }
    /* Where no reference has shown what a case needs, it may simply be too large for the machine.
     */
    bool is_too_large = death->ending == VERDICT_MEMORY_LIMIT && culprit != CULPRIT_PARSER &&
                        death->at.unreferenced;
    if (culprit == NO_CULPRIT || is_too_large || state->plan.asked.retired & culprit_bit(culprit)) {
        return refuse_death(state, plan, death, error);
    }
    finding_set_death(&state->dead[culprit].seen, plan->tested, death);
    keep_input(state, plan, death->at.first, &state->dead[culprit].seen);
    state->plan.asked.retired |= culprit_bit(culprit);
    return true;
}

static bool follow(search *state, first_failure *known, failure *error) {
    if (known->seen.verdict == VERDICT_OK) {
        return true;
    }
    problem_result *result = state->result;
    size_t position = result->finding_count;
    bool ok = (known->with_answer_file ? pipeline_keep : pipeline_follow)(&state->line,
                                                                          &known->seen, error);
    if (result->finding_count > position && known->count > 1) {
        char *line = heap_format("wrong %s times in this run", format_count(known->count).text);
        finding_add_detail(&result->findings[position], line);
        free(line);
    }
    return ok;
}

/* To disagree with a solver that the reference has shown to be wrong is no fault. */
static void acquit(search *state) {
    for (int culprit = 0; culprit < MAX_SOLVERS; culprit++) {
        first_failure *accused = &state->wrong[culprit];
        if (accused->seen.verdict == VERDICT_OK || accused->trusted <= 0) {
            continue;
        }
        const first_failure *witness = &state->wrong[accused->trusted];
        if (witness->seen.verdict != VERDICT_OK && witness->trusted == 0) {
            result_note(
                state->result,
                "past the reference's reach, %s could be compared only with %s, which is wrong",
                accused->seen.solver, witness->seen.solver);
            store_discard(&accused->seen);
        }
    }
}

bool follow_first_failures(search *state, failure *error) {
    bool ok = true;
    acquit(state);
    state->retest.retired = state->plan.asked.retired & ~culprit_bit(CULPRIT_PARSER);
    for (int culprit = 0; culprit < CULPRITS; culprit++) {
        ok &= follow(state, &state->wrong[culprit], error);
        ok &= follow(state, &state->dead[culprit], error);
    }
    probe_close(&state->retest);
    return ok;
}
