/* Google Benchmark behind a C interface.
 *
 * shim.cc is built as a module, and the module's bytes are kept inside the library. So no program
 * pays for the C++ runtime at start-up, and a user's program has `bench` wherever it is copied. */
#pragma once

#include <spar/spar.h>

typedef struct shim_benchmark {
    const char *name, *label;
    /* Goes through all the cases `passes` times. One call is one repetition, so that the shim adds
     * nothing to a case and every repetition weighs the cases alike. */
    void (*run)(void *data, uint64_t passes);
    void *data;
    uint64_t cases, bytes; /* of one pass */
    int repetitions;
    double seconds;             /* the least that a repetition lasts */
    void (*resume)(void *data); /* optional; it is called before each, and not timed */
} shim_benchmark;

typedef void shim_writer(spar_text *text, const void *bytes, size_t length);

/* Each function writes one document of Google Benchmark's JSON. */
typedef struct shim {
    /* Call this first. Its document describes the machine and has no benchmarks. */
    void (*start)(const char *program, shim_writer *write, spar_text *json);
    /* Runs the repetitions of all the benchmarks in random order. */
    void (*run)(const shim_benchmark *benchmarks, size_t count, shim_writer *write,
                spar_text *json);
} shim;
