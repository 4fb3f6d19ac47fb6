/* Cooperating afl-fuzz processes on one target. */
#pragma once

#include "fuzz/driver/fuzz_target.h"
#include "process/process.h"

/* An input that takes longer is not explored further. */
#define AFL_TIMEOUT_MS "250"

typedef struct afl_instance afl_instance;

typedef struct afl_fleet {
    const fuzz_target *target;
    const char *corpus, *suspects, *dictionary, *folder;
    uint64_t seed;
    int jobs;
    int counters; /* see meter.h */
    afl_instance *instances;
} afl_fleet;

/* Fails, saying what to install, unless AFL++'s programs are on PATH. */
bool afl_check_installed(failure *error);

/* Fails, saying what to do, if another version of AFL++ built the entry's program. */
bool afl_check_version(const fuzz_entry *entry, failure *error);

/* `counters` may be -1. */
string_list afl_environment(const fuzz_target *target, const char *suspects, int counters);

/* Call afl_stop afterwards, whatever this returns. */
bool afl_start(afl_fleet *fleet, failure *error);

/* Waits `seconds`. An instance that has ended by itself is a failure. */
bool afl_wait(afl_fleet *fleet, double seconds, failure *error);

void afl_stop(afl_fleet *fleet);
