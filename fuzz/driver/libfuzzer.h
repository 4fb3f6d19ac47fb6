/* libFuzzer, which is part of every fuzz target. */
#pragma once

#include "fuzz/driver/fleet_plan.h"

void libfuzzer_prepare_call(const fleet *self, int index, engine_call *call);
