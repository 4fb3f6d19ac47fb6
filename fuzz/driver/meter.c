#include "fuzz/driver/meter.h"

#include "base/machine.h"
#include "fuzz/target/protocol.h"

#include <sys/mman.h>
#include <unistd.h>

bool meter_start(meter *gauge, double seconds, failure *error) {
    *gauge = (meter){memfd_create("spar-executions", 0), seconds, progress_start("", "executions")};
    if (gauge->counters < 0 || ftruncate(gauge->counters, sizeof(fuzz_counters)) != 0) {
        failure_set_errno(error, STATUS_ENVIRONMENT, "cannot share memory with the fuzz target");
        meter_stop(gauge);
        return false;
    }
    return true;
}

meter_reading meter_read(const meter *gauge) {
    fuzz_counters shared;
    return pread(gauge->counters, &shared, sizeof shared, 0) == sizeof shared
               ? (meter_reading){shared.executions, shared.mutator_deaths}
               : (meter_reading){0};
}

void meter_show(meter *gauge, const char *title) {
    gauge->line.title = title;
    progress_update(&gauge->line, meter_read(gauge).executions,
                    (clock_seconds() - gauge->line.started) / gauge->seconds);
}

void meter_stop(meter *gauge) {
    progress_clear(&gauge->line);
    if (gauge->counters >= 0) {
        close(gauge->counters);
    }
}
