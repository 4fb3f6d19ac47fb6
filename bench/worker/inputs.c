#include "bench/worker/inputs.h"

#include "base/answer.h"
#include "base/files.h"
#include "base/hash/hash.h"
#include "runtime/problem/oracle.h"

#include <time.h>

/* A branch predictor learns some tens of thousands of outcomes, so a megabyte of input is past it.
 * The count follows from the first input's length alone, which keeps the digest the same. */
enum {
    ENOUGH_BYTES = 1 << 20,
    MOST_BYTES = 1 << 24,
    FEWEST_INPUTS = 8,
    MOST_INPUTS = 4096,
};

static size_t wanted_count(const timing_job *job, size_t length) {
    const workload *work = job->work;
    if (!work->family || work->tested->sizes.one_each) {
        return work->family || work->file ? 1 : (size_t)work->size;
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
static bool is_too_slow(const timing_job *job, size_t done, size_t wanted, double started) {
    bool at_step = done == 1 || done == 8 || done == 64 || done == 512;
    if (!at_step || job->settings.inputs || !job->work->family) {
        return false;
    }
    size_t next = 8 * done < wanted ? 8 * done : wanted;
    return (cpu_seconds() - started) * (double)next / (double)done > (done == 1 ? 2 : 0.5);
}

case_recipe workload_recipe(const workload *work, size_t index) {
    uint64_t seed = hash_string(work->family->name, (uint64_t)work->size);
    return (case_recipe){work->family, work->size, .exact = true, .seed = seed_for(seed, index),
                         .combination = work->combination};
}

static void write_text(const timing_job *job, size_t index, spar_context *scratch,
                       spar_text *text) {
    if (!job->work->family) {
        text_add(text, job->work->tested->samples[index]);
        return;
    }
    case_recipe recipe = workload_recipe(job->work, index);
    subject_print(job->tested, case_generate(job->tested, &recipe, NULL, NULL, scratch), text);
    context_clear(scratch);
}

/* Past the contest's sizes a case is costly, and copies of one input teach nothing. */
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

static void generate_texts(input_set *set, const timing_job *job) {
    spar_context scratch = {.memory.limit = job->settings.memory};
    double started = cpu_seconds();
    size_t wanted = 1;
    while (set->count < wanted && !is_too_slow(job, set->count, wanted, started)) {
        timing_announce(job, set->count, 1);
        spar_text text = {0};
        write_text(job, set->count, &scratch, &text);
        text_extend(&text, 0); /* so that even an empty text has `data` */
        set->texts = heap_grow(set->texts, set->count, sizeof *set->texts);
        set->texts[set->count++] = text;
        wanted = wanted_count(job, set->texts[0].length);
    }
    context_free(&scratch);
}

static bool read_text(input_set *set, const timing_job *job) {
    failure cause;
    set->texts = heap_zeroed(++set->count, sizeof *set->texts);
    text_extend(set->texts, 0);
    return file_read(job->work->file, set->texts, &cause) || timing_report_broken(job, &cause);
}

/* A generated text is in the exact layout, so what the parser makes of it must print the same. */
static bool parse_text(input_set *set, const timing_job *job, size_t index, spar_text *again) {
    const spar_text *text = &set->texts[index];
    parse_error refusal;
    timing_announce(job, index, 1);
    const void *input = subject_read(job->tested, text, READ_TOLERANT, &set->store, &refusal);
    set->parsed[index] = input;
    if (!job->work->family && !input) {
        failure cause;
        char *place =
            job->work->file ? heap_copy(job->work->file) : heap_format("input %zu", index + 1);
        failure_set_parse(&cause, place, &refusal);
        cause.status = job->work->file ? cause.status : STATUS_ENVIRONMENT;
        free(place);
        return timing_report_broken(job, &cause);
    }
    if (job->work->family && input) {
        subject_print(job->tested, input, again);
    }
    return !job->work->family || (input && text_equal(again, text)) ||
           timing_report_wrong(job, &(mismatch){CULPRIT_PARSER, text_string(text),
                                                input ? text_string(again) : refusal.message,
                                                ROUND_TRIP_FAULT, .number = index});
}

/* Solvers get parsed inputs, as under `solve`, and not ones strewn among a generator's scratch. */
bool inputs_make(input_set *set, const timing_job *job) {
    if (!job->work->file) {
        generate_texts(set, job);
    } else if (!read_text(set, job)) {
        return false;
    }
    if (job->work->size > job->tested->sizes.max) {
        drop_copies(set);
    }
    set->parsed = heap_zeroed(set->count, sizeof *set->parsed);
    spar_text again = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < set->count; i++) {
        ok = parse_text(set, job, i, &again);
    }
    text_free(&again);
    return ok;
}

/* The reference, or past its reach the fastest solver. How long this one takes decides how many
 * inputs are solved, and with that a benchmark's digest, which must stay the same for its history.
 */
static int pacemaker(const timing_job *job, const void *input, int trusted) {
    for (int solver = job->tested->reference_count; trusted > 0 && solver < trusted; solver++) {
        if (!(job->barred & culprit_bit(solver)) && oracle_fits(job->tested, solver, input)) {
            return solver;
        }
    }
    return trusted;
}

void inputs_solve(input_set *set, const timing_job *job) {
    set->answers = heap_zeroed(set->count, sizeof *set->answers);
    set->trusted = heap_zeroed(set->count, sizeof *set->trusted);
    spar_context scratch = {.memory.limit = job->settings.memory};
    double started = cpu_seconds();
    for (size_t i = 0; i < set->count && !is_too_slow(job, i, set->count, started); i++) {
        timing_announce(job, i, 1);
        int trusted = set->trusted[i] = oracle_trusted(job->tested, set->parsed[i], job->barred);
        if (trusted == NO_CULPRIT) {
            break;
        }
        status_own->at.unreferenced = trusted > 0;
        int pacing = pacemaker(job, set->parsed[i], trusted);
        double before = pacing != trusted ? cpu_seconds() : 0;
        spar_answer answer = oracle_solve(job->tested, trusted, set->parsed[i], &scratch);
        set->answers[set->solved++] = answer_keep(answer, &set->store);
        context_clear(&scratch);
        if (pacing != trusted) {
            started += cpu_seconds() - before;
            oracle_solve(job->tested, pacing, set->parsed[i], &scratch);
            context_clear(&scratch);
        }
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
    free(set->trusted);
    context_free(&set->store);
}
