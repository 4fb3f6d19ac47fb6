#include "fuzz/driver/meter.h"

#include "base/machine.h"

#include <sys/mman.h>
#include <unistd.h>

bool meter_start(meter *gauge, double seconds, failure *error) {
    *gauge = (meter){memfd_create("spar-executions", 0), seconds, progress_start("", "executions")};
    if (gauge->counter < 0 || ftruncate(gauge->counter, sizeof(uint64_t)) != 0) {
        failure_set_errno(error, STATUS_ENVIRONMENT, "cannot share memory with the fuzz target");
        meter_stop(gauge);
        return false;
    }
    return true;
}

void meter_show(meter *gauge, const char *title) {
    uint64_t executions = 0;
    if (pread(gauge->counter, &executions, sizeof executions, 0) == sizeof executions) {
        gauge->line.title = title;
        progress_update(&gauge->line, executions,
                        (clock_seconds() - gauge->line.started) / gauge->seconds);
    }
}

void meter_stop(meter *gauge) {
    progress_clear(&gauge->line);
    if (gauge->counter >= 0) {
        close(gauge->counter);
    }
}
