/* mutants traps CORPORA     writes each mutant's smallest counterexample to CORPORA/PROBLEM/traps
 * mutants survey CORPORA    fails unless, even without those traps, check finds and shrinks every
 *                           mutant in the runs that a Java program gets through */
#include "mutant.h"

#include "base/files.h"
#include "check/schedule.h"
#include "faults/shrink/shrink.h"
#include "runtime/problem/problem.h"
#include "runtime/problem/problem_subject.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    LONGEST_INPUT = 1000, /* larger ones would only make this slow */
    SURVEY_SEEDS = 2,
    MOST_CASES_WITH_TRAPS = 100,
    MOST_CASES_WITHOUT_TRAPS = 1000,
    MOST_SHRINK_RUNS = 400,
    SHRINK_BATCH = 256,
    FRESH_OFFERS = 600,
    TRAP_SEEDS = 6,
    MOST_TRAP_CASES = 1500,
    MOST_TRAP_SHRINK_RUNS = 3000,
    MOST_ENUMERATED = 160000, /* past 16 cells */
};

typedef struct mutant {
    const mutant_set *set;
    int mistake, variant;
    subject tested;
    spar_context held, context; /* for an input, and for solving it */
    uint64_t runs_left;
    seen_set passed;
} mutant;

static bool is_wrong_on(mutant *wrong, const void *input) {
    int64_t expected = wrong->set->solve(input, 0, 0, &wrong->context);
    int64_t actual = wrong->set->solve(input, wrong->mistake, wrong->variant, &wrong->context);
    context_clear(&wrong->context);
    return actual != expected;
}

static const void *parse(const spar_problem *problem, const spar_text *text,
                         spar_context *context) {
    context_clear(context);
    return input_parse(problem, text->data, text->length, READ_STRICT, context, &(parse_error){0});
}

static size_t first_failing(void *judge, const test_case *candidates, size_t count,
                            double deadline) {
    (void)deadline;
    mutant *wrong = judge;
    for (size_t i = 0; i < count && wrong->runs_left > 0; i++) {
        if (!seen_has(&wrong->passed, &candidates[i].text)) {
            wrong->runs_left--;
            if (is_wrong_on(wrong, parse(wrong->set->problem, &candidates[i].text, &wrong->held))) {
                return i;
            }
            seen_add(&wrong->passed, &candidates[i].text, NULL);
        }
    }
    return count;
}

static void start_schedule(schedule *order, const mutant *wrong, uint64_t seed, const char *traps) {
    failure error;
    if (!schedule_start(order, &wrong->tested, time_limits_for(1), seed, traps, &error)) {
        fprintf(stderr, "%s\n", error.message);
        exit(STATUS_ENVIRONMENT);
    }
}

/* The measure of what check would report, or 0 if the mutant survives. */
static uint64_t hunt(mutant *wrong, uint64_t seed, const char *traps, uint64_t cases, uint64_t runs,
                     spar_text *found) {
    subject tested = wrong->tested;
    tested.enumeration_length = 0; /* its search cannot tell that the runs are used up */
    schedule order;
    start_schedule(&order, wrong, seed, traps);
    spar_context context = {0};
    trial fresh = {0};
    bool killed = false;
    for (uint64_t i = 0; i < cases && !killed && schedule_next(&order, false, &fresh); i++) {
        killed = fresh.input.length < LONGEST_INPUT &&
                 is_wrong_on(wrong, parse(wrong->set->problem, &fresh.input, &context));
    }
    uint64_t measure = 0;
    if (killed) {
        wrong->runs_left = runs;
        test_case failing = {CASE_TEXT};
        text_assign(&failing.text, &fresh.input);
        shrink_job job = {&tested,      runs ? INFINITY : 0, EDIT_NOTHING, SHRINK_BATCH,
                          FRESH_OFFERS, first_failing,       wrong};
        shrink_case(&job, &failing);
        measure = schedule_measure(&order, &failing.text);
        text_assign(found, &failing.text);
        case_free(&failing);
    }
    seen_free(&wrong->passed);
    trial_free(&fresh);
    context_free(&context);
    schedule_free(&order);
    return measure;
}

/* The best of many hunts, unless an enumerated input is smaller. */
static uint64_t smallest_failure(mutant *wrong, spar_text *best) {
    const spar_problem *problem = wrong->set->problem;
    uint64_t least = UINT64_MAX;
    spar_text found = {0};
    for (uint64_t seed = 0; seed < TRAP_SEEDS; seed++) {
        uint64_t measure = hunt(wrong, seed, NULL, MOST_TRAP_CASES, MOST_TRAP_SHRINK_RUNS, &found);
        if (measure > 0 && measure < least) {
            least = measure;
            text_truncate(best, 0);
            text_add(best, text_string(&found));
        }
    }
    spar_context context = {0};
    for (uint64_t i = 0; i < problem->enumeration_length() && i < MOST_ENUMERATED; i++) {
        context_clear(&context);
        const void *input = problem->enumerate(i, &context);
        if (input && problem->measure(input) > least) {
            break;
        }
        if (input && is_wrong_on(wrong, input)) {
            least = problem->measure(input);
            input_print(problem, input, best);
            break;
        }
    }
    context_free(&context);
    text_free(&found);
    return least;
}

/* The measure of the smallest trap that the mutant falls into, or 0. */
static uint64_t trapped_at(mutant *wrong, const char *traps) {
    spar_text found = {0};
    uint64_t measure = hunt(wrong, 0, traps, MOST_CASES_WITH_TRAPS, 0, &found);
    text_free(&found);
    return measure;
}

static bool write_trap(mutant *wrong, const char *traps) {
    const char *name = wrong->set->mistakes[wrong->mistake];
    spar_text best = {0};
    uint64_t least = smallest_failure(wrong, &best);
    schedule order;
    start_schedule(&order, wrong, 0, traps);
    bool is_needed = true;
    spar_context context = {0};
    for (trial known = {0}; order.known_used < order.known_count; trial_free(&known)) {
        schedule_next(&order, false, &known);
        is_needed &= schedule_measure(&order, &known.input) > least ||
                     !is_wrong_on(wrong, parse(wrong->set->problem, &known.input, &context));
    }
    char *path = heap_format("%s/%s-%d.in", traps, name, wrong->variant);
    failure error = {.message = "it survives"};
    bool ok = best.length && (!is_needed || file_replace(path, best.data, best.length, &error));
    if (!ok) {
        fprintf(stderr, "%s: %s\n", path, error.message);
    }
    free(path);
    context_free(&context);
    schedule_free(&order);
    text_free(&best);
    return ok;
}

static bool survey(mutant *wrong, const char *traps) {
    uint64_t least = trapped_at(wrong, traps);
    bool ok = least > 0;
    spar_text line = {0};
    spar_text found = {0};
    for (uint64_t seed = 1; seed <= SURVEY_SEEDS; seed++) {
        uint64_t size = hunt(wrong, seed, NULL, MOST_CASES_WITHOUT_TRAPS, MOST_SHRINK_RUNS, &found);
        ok &= size >= least && 2 * size <= 3 * least;
        spar_printf(&line, " %" PRIu64, size);
    }
    printf("%s %s %s %d: %" PRIu64 " by the traps; without them%s\n", ok ? "ok" : "FAILED",
           wrong->set->problem->name, wrong->set->mistakes[wrong->mistake], wrong->variant, least,
           text_string(&line));
    text_free(&line);
    text_free(&found);
    return ok;
}

/* Everything else rests on the unmutated algorithm being right. */
static bool agrees_with_reference(const mutant *right) {
    const mutant_set *set = right->set;
    schedule order;
    start_schedule(&order, right, 0, NULL);
    spar_context context = {0};
    bool agrees = true;
    trial fresh = {0};
    for (int i = 0; i < MOST_CASES_WITHOUT_TRAPS && schedule_next(&order, false, &fresh); i++) {
        const void *input = parse(set->problem, &fresh.input, &context);
        spar_answer actual = spar_number(set->solve(input, 0, 0, &context));
        agrees &= strcmp(right->tested.answer(&right->tested, input, &context),
                         answer_text(actual, &context)) == 0;
    }
    trial_free(&fresh);
    context_free(&context);
    schedule_free(&order);
    return agrees;
}

int main(int argc, char **argv) {
    const mutant_set *sets[] = {&wallbreak_mutants, &deadend_mutants, &waypoints_mutants};
    bool writes = argc == 3 && strcmp(argv[1], "traps") == 0;
    if (!writes && !(argc == 3 && strcmp(argv[1], "survey") == 0)) {
        fputs("usage: mutants traps|survey CORPORA\n", stderr);
        return STATUS_USAGE;
    }
    bool ok = true;
    for (size_t i = 0; i < COUNT_OF(sets); i++) {
        char *traps = heap_format("%s/%s/traps", argv[2], sets[i]->problem->name);
        mutant wrong = {sets[i], .tested = problem_subject(sets[i]->problem)};
        wrong.tested.enumeration_length = sets[i]->problem->enumeration_length();
        ok &= agrees_with_reference(&wrong);
        for (wrong.mistake = 1; sets[i]->mistakes[wrong.mistake]; wrong.mistake++) {
            int variants = wrong.mistake < sets[i]->first_uniform ? sets[i]->variants : 1;
            for (wrong.variant = 0; wrong.variant < variants; wrong.variant++) {
                ok &= writes ? write_trap(&wrong, traps) : survey(&wrong, traps);
            }
        }
        context_free(&wrong.context);
        context_free(&wrong.held);
        free(traps);
    }
    return ok ? STATUS_OK : STATUS_FINDING;
}
