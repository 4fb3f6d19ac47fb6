#include "verify/lead.h"

#include "base/interrupt.h"
#include "base/machine.h"
#include "base/units.h"
#include "problem/problem.h"

#include <math.h>

enum {
    CANDIDATES_PER_TRIAL = 2048
};

/* Waiting out the whole time limit for each smaller input would leave time for very few. */
static const double SHRINKING_TIME_LIMIT = 0.1;

typedef struct trial {
    round_plan plan;
    const spar_problem *problem;
    int stage;
    verdict wanted;
} trial;

const char *stage_name(const spar_problem *problem, int stage) {
    return stage == STAGE_PARSER ? "parse" : problem_solver_at(problem, (size_t)stage)->name;
}

static void set_string(char **field, const char *value) {
    free(*field);
    *field = value[0] ? heap_copy(value) : NULL;
}

static void note_case(lead *known, const case_source *source, int stage, uint64_t number) {
    known->stage = stage;
    known->path = source_path(source, number);
    known->has_recipe = source_recipe(source, number, &known->recipe);
    source_text(source, number, &known->seen.input);
    set_string(&known->seen.solver, stage_name(source->problem, stage));
}

static void note_answers(finding *seen, const mismatch *found, const char *printed) {
    free(seen->expected);
    free(seen->actual);
    seen->expected = heap_copy(found->expected);
    seen->actual = heap_copy(found->actual);
    char *detail =
        heap_format("%s%s%s", found->note, found->note[0] && printed[0] ? "\n" : "", printed);
    set_string(&seen->detail, detail);
    free(detail);
}

void lead_note_mismatch(lead *known, const case_source *source, int stage, const mismatch *found) {
    known->count += found->count;
    if (known->seen.verdict == VERDICT_OK || found->length < known->seen.input.length) {
        known->seen.verdict = VERDICT_WRONG_ANSWER;
        known->with_answer_file = found->with_answer_file;
        note_case(known, source, stage, found->number);
        note_answers(&known->seen, found, "");
    }
}

void lead_note_death(lead *known, const case_source *source, const round_outcome *outcome) {
    const lane *culprit = &outcome->board->lanes[outcome->culprit];
    int stage = atomic_load(&culprit->stage);
    known->seen.verdict = outcome->ending;
    note_case(known, source, stage == STAGE_GENERATOR ? STAGE_PARSER : stage,
              atomic_load(&culprit->first));
    set_string(&known->seen.detail, text_string(&outcome->detail));
}

/* Runs the candidates from `*at` on until one fails somehow, and leaves `*at` there. True if that
 * was the failure being looked for. */
static bool run_until_failure(const trial *self, const shrink_candidate *candidates, size_t count,
                              size_t *at, round_outcome *outcome) {
    case_source source = {SOURCE_CANDIDATES, self->problem, count, .candidates = candidates};
    round_plan plan = self->plan;
    plan.source = &source;
    plan.first = *at;
    plan.end = count;
    failure ignored;
    bool ran = round_run(&plan, outcome, &ignored);
    const mismatch *wrong = &outcome->board->mismatches[self->stage];
    const lane *only = &outcome->board->lanes[0];
    if (ran && outcome->ending != VERDICT_OK) {
        *at = atomic_load(&only->first);
        return outcome->ending == self->wanted && atomic_load(&only->stage) == self->stage;
    }
    *at = ran && wrong->count > 0 ? wrong->number : count;
    return *at < count && self->wanted == VERDICT_WRONG_ANSWER;
}

static size_t first_failing(void *judge, const shrink_candidate *candidates, size_t count,
                            double deadline) {
    trial quick = *(const trial *)judge;
    quick.plan.deadline = deadline;
    quick.plan.until_mismatch = quick.wanted == VERDICT_WRONG_ANSWER;
    if (quick.wanted == VERDICT_TIMEOUT && quick.plan.time_limit > SHRINKING_TIME_LIMIT) {
        quick.plan.time_limit = SHRINKING_TIME_LIMIT;
    }
    for (size_t at = 0; at < count && clock_seconds() < deadline && !interrupted(); at++) {
        round_outcome outcome;
        bool found = run_until_failure(&quick, candidates, count, &at, &outcome);
        round_outcome_free(&outcome);
        if (found) {
            return at;
        }
    }
    return count;
}

/* Whether `input` fails on its own under the full limits; if so, `seen` is told how. */
static bool confirm(const trial *self, const spar_text *input, finding *seen) {
    size_t at = 0;
    round_outcome outcome;
    bool fails = run_until_failure(self, &(shrink_candidate){.text = *input}, 1, &at, &outcome);
    if (fails && self->wanted == VERDICT_WRONG_ANSWER) {
        note_answers(seen, &outcome.board->mismatches[self->stage], text_string(&outcome.detail));
    } else if (fails) {
        set_string(&seen->detail, text_string(&outcome.detail));
        set_string(&seen->expected, outcome.board->last_expected);
    }
    round_outcome_free(&outcome);
    return fails;
}

static void add_detail(finding *seen, const char *line) {
    const char *before = seen->detail ? seen->detail : "";
    char *detail =
        heap_format("%s%s%s", before, before[0] && !ends_with(before, "\n") ? "\n" : "", line);
    free(seen->detail);
    seen->detail = detail;
}

static void shrink_and_confirm(lead *known, trial *self, double seconds) {
    finding *seen = &known->seen;
    spar_text smaller = {0};
    spar_write(&smaller, seen->input.data, seen->input.length);
    shrink_job job = {.problem = self->problem,
                      .recipe = known->has_recipe ? &known->recipe : NULL,
                      .seconds = seconds,
                      .batch = CANDIDATES_PER_TRIAL,
                      .first_failing = first_failing,
                      .judge = self};
    shrink_outcome outcome = shrink_input(&job, &smaller);
    if (confirm(self, &smaller, seen)) {
        spar_text original = seen->input;
        seen->input = smaller;
        seen->shrunk = outcome;
        smaller = original;
    } else if (!interrupted() &&
               (text_equal(&smaller, &seen->input) || !confirm(self, &seen->input, seen))) {
        add_detail(seen, "it did not fail again on this input alone: look for state kept between "
                         "cases, uninitialised memory or a race");
    }
    text_free(&smaller);
}

void lead_follow(lead *known, const round_plan *model, double shrink_seconds) {
    trial self = {*model, model->source->problem, known->stage, known->seen.verdict};
    self.plan.threads = 1;
    self.plan.one_by_one = true;
    self.plan.deadline = INFINITY;
    self.plan.tested = stage_bit(known->stage);
    self.plan.retired &= ~stage_bit(known->stage);
    /* The shrinker itself parses, and a smaller input would have no answer file. */
    bool parser_died = known->stage == STAGE_PARSER && self.wanted != VERDICT_WRONG_ANSWER;
    if (!parser_died && !known->with_answer_file) {
        shrink_and_confirm(known, &self, shrink_seconds);
        finding_draw(&known->seen, self.problem);
    }
    if (known->count > 1) {
        char *line = heap_format("wrong %s times in this run", format_count(known->count).text);
        add_detail(&known->seen, line);
        free(line);
    }
}
