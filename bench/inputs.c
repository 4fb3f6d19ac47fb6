#include "bench/inputs.h"

#include "base/hash.h"
#include "problem/cases.h"
#include "problem/problem.h"
#include "read/input.h"

#include <time.h>

/* A branch predictor learns some tens of thousands of outcomes, so a megabyte of input is past it.
 * The count follows from the first input's length alone, which keeps the digest the same. */
enum {
    ENOUGH_BYTES = 1 << 20,
    MOST_BYTES = 1 << 24,
    FEWEST_INPUTS = 8,
    MOST_INPUTS = 4096,
};

static size_t wanted_count(const trial *job, size_t length) {
    const workload *work = job->work;
    if (!work->family || work->problem->sizes.one_each) {
        return work->family ? 1 : (size_t)work->size;
    }
    if (job->settings.inputs) {
        return job->settings.inputs;
    }
    length += length == 0;
    if (length > MOST_BYTES / FEWEST_INPUTS) {
        return length > MOST_BYTES ? 1 : MOST_BYTES / length;
    }
    size_t count = ENOUGH_BYTES / length;
    return count < FEWEST_INPUTS ? FEWEST_INPUTS : count < MOST_INPUTS ? count : MOST_INPUTS;
}

static double cpu_seconds(void) {
    return (double)clock() / CLOCKS_PER_SEC;
}

/* A short input can still be slow. Then the count stops at 1, 8, 64 or 512: steps so far apart that
 * noise seldom changes it, and with it the digest. */
static bool is_too_slow(const trial *job, size_t done, size_t wanted, double started) {
    bool at_step = done == 1 || done == 8 || done == 64 || done == 512;
    if (!at_step || job->settings.inputs || !job->work->family) {
        return false;
    }
    size_t next = 8 * done < wanted ? 8 * done : wanted;
    return (cpu_seconds() - started) * (double)next / (double)done > (done == 1 ? 2 : 0.5);
}

static void write_text(const workload *work, size_t index, spar_context *scratch, spar_text *text) {
    if (!work->family) {
        text_add(text, work->problem->samples[index]);
        return;
    }
    uint64_t seed = hash_string(work->family->name, (uint64_t)work->size);
    case_recipe recipe = {work->family, work->size, .exact = true, .seed = seed_for(seed, index)};
    work->problem->print(case_generate(&recipe, scratch), text);
    context_clear(scratch);
}

void workload_text(const workload *work, size_t index, spar_text *text) {
    spar_context scratch = {0};
    write_text(work, index, &scratch, text);
    context_free(&scratch);
}

/* Past the judge's sizes a case is costly, and copies of one input teach nothing. */
static void drop_copies(input_set *set) {
    for (size_t i = 1; i < set->count; i++) {
        if (!text_equal(&set->texts[i], &set->texts[0])) {
            return;
        }
    }
    while (set->count > 1) {
        text_free(&set->texts[--set->count]);
    }
}

static void generate_texts(input_set *set, const trial *job) {
    spar_context scratch = {.memory.limit = job->settings.memory};
    double started = cpu_seconds();
    size_t wanted = 1;
    while (set->count < wanted && !is_too_slow(job, set->count, wanted, started)) {
        trial_announce(job, STAGE_HARNESS, set->count, 1);
        spar_text text = {0};
        write_text(job->work, set->count, &scratch, &text);
        text_extend(&text, 0); /* so that even an empty text has `data` */
        set->texts = heap_grow(set->texts, set->count, sizeof *set->texts);
        set->texts[set->count++] = text;
        wanted = wanted_count(job, set->texts[0].length);
    }
    context_free(&scratch);
}

/* Solvers get parsed inputs, as under `solve`, and not ones strewn among a generator's scratch. */
bool inputs_make(input_set *set, const trial *job) {
    generate_texts(set, job);
    if (job->work->size > problem_sizes(job->work->problem).max) {
        drop_copies(set);
    }
    set->parsed = heap_zeroed(set->count, sizeof *set->parsed);
    for (size_t i = 0; i < set->count; i++) {
        trial_announce(job, STAGE_PARSER, i, 1);
        parse_error cause;
        set->parsed[i] = input_parse(job->work->problem, text_string(&set->texts[i]),
                                     set->texts[i].length, READ_TOLERANT, &set->store, &cause);
        if (!set->parsed[i]) {
            char *place = heap_format("input %zu", i + 1);
            failure_set_parse(&job->watch->error, place, &cause);
            free(place);
            return false;
        }
    }
    return true;
}

/* The trusted reference, or past its reach the fastest solver that has not been found wrong. */
static const spar_solver *arbiter_for(const trial *job, const void *input) {
    const spar_problem *problem = job->work->problem;
    if (solver_fits(problem->references, input)) {
        return problem->references;
    }
    for (const spar_solver *solver = problem->solvers; solver && solver->name; solver++) {
        if (solver_fits(solver, input) && !string_list_has(job->barred, solver->name)) {
            return solver;
        }
    }
    return NULL;
}

void inputs_solve(input_set *set, const trial *job) {
    set->answers = heap_zeroed(set->count, sizeof *set->answers);
    set->arbiters = heap_zeroed(set->count, sizeof(const spar_solver *));
    spar_context scratch = {.memory.limit = job->settings.memory};
    double started = cpu_seconds();
    for (size_t i = 0; i < set->count && !is_too_slow(job, i, set->count, started); i++) {
        job->watch->solver = set->arbiters[i] = arbiter_for(job, set->parsed[i]);
        if (!set->arbiters[i]) {
            break;
        }
        trial_announce(job, STAGE_SOLVER, i, 1);
        spar_answer answer = solver_run(set->arbiters[i], set->parsed[i], &scratch);
        set->answers[set->solved++] =
            answer.text ? spar_string(&set->store, "%s", answer.text) : answer;
        context_clear(&scratch);
    }
    context_free(&scratch);
}

uint64_t inputs_digest(const input_set *set, size_t count) {
    uint64_t digest = 0;
    for (size_t i = 0; i < count; i++) {
        digest = hash_bytes(text_string(&set->texts[i]), set->texts[i].length, digest);
    }
    return digest;
}

uint64_t inputs_bytes(const input_set *set, size_t count) {
    uint64_t bytes = 0;
    for (size_t i = 0; i < count; i++) {
        bytes += set->texts[i].length;
    }
    return bytes;
}

void inputs_free(input_set *set) {
    for (size_t i = 0; i < set->count; i++) {
        text_free(&set->texts[i]);
    }
    free(set->texts);
    free(set->parsed);
    free(set->answers);
    free(set->arbiters);
    context_free(&set->store);
}
