#include "fuzz/driver/meter.h"

#include "base/heap.h"
#include "base/machine.h"

#include <sys/mman.h>
#include <unistd.h>

bool meter_start(meter *gauge, double seconds, failure *error) {
    int counters = memfd_create("spar-executions", 0);
    void *shared =
        counters >= 0 && ftruncate(counters, sizeof(fuzz_counters)) == 0
            ? mmap(NULL, sizeof(fuzz_counters), PROT_READ | PROT_WRITE, MAP_SHARED, counters, 0)
            : MAP_FAILED;
    *gauge = (meter){counters, shared == MAP_FAILED ? NULL : shared, seconds,
                     progress_start("", "executions")};
    if (!gauge->shared) {
        failure_set_errno(error, STATUS_ENVIRONMENT, "cannot share memory with the fuzz target");
        meter_stop(gauge);
    }
    return shared != MAP_FAILED;
}

void meter_show(meter *gauge, const char *title) {
    gauge->line.title = title;
    progress_update(&gauge->line, gauge->shared->executions,
                    (clock_seconds() - gauge->line.started) / gauge->seconds);
}

void meter_stop(meter *gauge) {
    progress_clear(&gauge->line);
    shared_memory_free(gauge->shared, sizeof *gauge->shared);
    if (gauge->counters >= 0) {
        close(gauge->counters);
    }
}
