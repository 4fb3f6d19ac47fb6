#include "fuzz/driver/minimise.h"

#include "base/interrupt.h"
#include "base/machine.h"
#include "fuzz/target/protocol.h"

#include <string.h>

static bool must_stop(const minimise_job *job) {
    return interrupted() || clock_seconds() >= job->deadline;
}

/* A replay that cannot be run counts as passing; the caller's last replay will report it. */
static bool rerun(const minimise_job *job, const spar_text *input, replay *outcome) {
    failure ignored;
    return replay_run(&job->target, input, FOR_REPLAY, job->seconds_each, outcome, &ignored) &&
           replay_has_cause(outcome, job->cause);
}

static bool still_fails(const minimise_job *job, const spar_text *input) {
    replay outcome;
    bool fails = rerun(job, input, &outcome);
    replay_free(&outcome);
    return fails;
}

/* Tries the input with `width` bytes at `at` cut out or, with `filler`, overwritten by it. */
static bool try_edit(const minimise_job *job, spar_text *input, size_t at, size_t width,
                     const char *filler) {
    width = width < input->length - at ? width : input->length - at;
    spar_text edited = {0};
    spar_write(&edited, input->data, at);
    if (filler) {
        memset(text_extend(&edited, width), *filler, width);
    }
    spar_write(&edited, input->data + at + width, input->length - at - width);
    bool kept = !text_equal(&edited, input) && still_fails(job, &edited);
    text_free(kept ? input : &edited);
    if (kept) {
        *input = edited;
    }
    return kept;
}

/* Edits every block of every width, widest first; true if any edit was kept. */
static bool sweep(const minimise_job *job, spar_text *input, const char *filler) {
    bool changed = false;
    for (size_t width = (input->length + 1) / 2; width > 0; width /= 2) {
        for (size_t at = 0; at < input->length && !must_stop(job);) {
            bool kept = try_edit(job, input, at, width, filler);
            at += kept && !filler ? 0 : width;
            changed |= kept;
        }
    }
    return changed;
}

static shrink_outcome minimise_bytes(const minimise_job *job, spar_text *input) {
    const char *filler = job->target.kind == TARGET_PARSER ? "0" : "";
    for (bool changed = true; changed;) {
        changed = sweep(job, input, NULL);
        changed |= sweep(job, input, filler);
    }
    return must_stop(job) ? SHRINK_UNFINISHED : SHRINK_MINIMAL;
}

static size_t first_failing(void *judge, const shrink_candidate *candidates, size_t count,
                            double deadline) {
    for (size_t i = 0; i < count && clock_seconds() < deadline && !must_stop(judge); i++) {
        if (still_fails(judge, &candidates[i].text)) {
            return i;
        }
    }
    return count;
}

/* The problem's own moves, which unlike cuts keep a header and its body in step. */
static shrink_outcome minimise_valid(minimise_job *job, spar_text *input) {
    /* At a process for each, trying every smaller input would take the whole budget. */
    spar_problem moves_only = *job->target.problem;
    moves_only.enumerate = NULL;
    shrink_job shrinking = {.problem = &moves_only,
                            .seconds = job->deadline - clock_seconds(),
                            .batch = 1,
                            .first_failing = first_failing,
                            .judge = job};
    shrink_outcome outcome = shrink_input(&shrinking, input);
    return must_stop(job) ? SHRINK_UNFINISHED : outcome;
}

/* Swaps the input for its printed form, if that fails too and does so after it has been parsed:
 * the shrinker parses it in this process. */
static bool become_text(minimise_job *job, spar_text *input) {
    minimise_job as_text = *job;
    as_text.target.kind = TARGET_PARSER;
    replay outcome;
    bool swap = rerun(job, input, &outcome) && outcome.valid &&
                strcmp(outcome.stage, STAGE_PARSER) != 0 && still_fails(&as_text, &outcome.printed);
    if (swap) {
        *job = as_text;
        text_truncate(input, 0);
        spar_write(input, text_string(&outcome.printed), outcome.printed.length);
    }
    replay_free(&outcome);
    return swap;
}

shrink_outcome minimise(minimise_job *job, spar_text *input) {
    if (job->target.problem->shrink && become_text(job, input)) {
        return minimise_valid(job, input);
    }
    shrink_outcome outcome = minimise_bytes(job, input);
    if (job->target.kind == TARGET_SOLVER && become_text(job, input)) {
        outcome = minimise_bytes(job, input);
    }
    return outcome;
}
