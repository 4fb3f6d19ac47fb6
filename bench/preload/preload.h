/* The module that spar preloads into a benchmark in order to count it, and how the two talk.
 *
 * Under Valgrind it runs a batch of benchmarks (batch.c), marks Google Benchmark's timed loops
 * (loops.c), and gives libc's string routines a cost that depends only on the length (strings.c).
 * Without Valgrind it samples where the program spends its time (sampler.c). spar tells it what to
 * do through the environment, and both leave files in one folder. */
#pragma once

#define PRELOAD_FOLDER "SPAR_COUNT_FOLDER"

/* Set to "loops" to sample only while Google Benchmark's clock runs, or else to "all". Each sample
 * becomes a line of "ADDRESS OBJECT" in SAMPLES_FILE, with the address that the linker gave it. */
#define PRELOAD_SAMPLES "SPAR_COUNT_SAMPLES"
#define SAMPLES_FILE "samples"

/* With this set to "-", the program is run once for each string in BATCH_FILE, which replaces its
 * last argument. The variable then holds FIRST_JOB, the next letter, and so on. DONE_FILE gains a
 * byte for each that exits with 0, but the last; any other ends the batch, as its own ending. */
#define PRELOAD_JOB "SPAR_COUNT_JOB"
#define FIRST_JOB 'a'
#define BATCH_FILE "batch"
#define DONE_FILE "done"

/* Google Benchmark makes a loop ten times as long until it lasts long enough. With this set, the
 * process ends once the next would take too long. */
#define PRELOAD_ENDS_EARLY "SPAR_COUNT_ENDS_EARLY"

/* Callgrind's dumps are DUMP_FILE.PID.NUMBER, and a loop's has "LOOP_TRIGGER JOB ITERATIONS". */
#define DUMP_FILE "dump"
#define LOOP_TRIGGER "spar's loop"

/* Callgrind is told not to count the functions whose names begin so. */
#define UNCOUNTED_PREFIX "spar_uncounted_"

#define PRELOAD_NAME "spar-preload.so"
