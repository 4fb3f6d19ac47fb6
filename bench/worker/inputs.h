/* A workload's inputs: the same on every run, and for every solver. */
#pragma once

#include "base/context.h"
#include "base/text.h"
#include "bench/worker/timing_job.h"

typedef struct input_set {
    spar_text *texts;
    const void **parsed;
    size_t count;

    /* For the first `solved` inputs. Slow problems are solved on fewer than are parsed. */
    spar_answer *answers;
    int *trusted; /* which solver gave each answer */
    size_t solved;

    spar_context store;
} input_set;

/* What makes input number `index` of a family's workload. */
case_recipe workload_recipe(const workload *work, size_t index);

/* Generates and parses them. False, with the reply written, if the parser is at fault. */
bool inputs_make(input_set *set, const timing_job *job);

/* Works out the answers to expect. `solved` stays 0 if no solver is left to give them. */
void inputs_solve(input_set *set, const timing_job *job);

/* The digest of the first `count` texts, and their total length. */
uint64_t inputs_digest(const input_set *set, size_t count);
uint64_t inputs_bytes(const input_set *set, size_t count);

void inputs_free(input_set *set);
