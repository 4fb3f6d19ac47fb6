/* The processes of one engine on one target, which share what they find. */
#pragma once

#include "fuzz/driver/fleet_plan.h"

/* Call fleet_stop afterwards, whatever this returns. */
bool fleet_start(fleet *self, failure *error);

/* Waits `seconds`. A process that has ended by itself is a failure. */
bool fleet_wait(fleet *self, double seconds, failure *error);

void fleet_stop(fleet *self);
