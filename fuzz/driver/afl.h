/* AFL++, whose afl-fuzz runs a fuzz target from outside. */
#pragma once

#include "fuzz/driver/fleet_plan.h"

/* Fails, saying what to install, unless AFL++'s programs are on PATH. */
bool afl_check_installed(failure *error);

/* Fails, saying what to do, unless this version of AFL++ built the entry's program. */
bool afl_check_version(const fuzz_entry *entry, failure *error);

bool afl_prepare_call(const fleet *self, int index, engine_call *call, failure *error);
