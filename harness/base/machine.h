/* What this process may use of the machine. */
#pragma once

#include "base/failure.h"

/* Seconds on a clock that only moves forward. */
double clock_seconds(void);

/* Seconds since 1970. */
double calendar_seconds(void);

/* The CPUs in the affinity mask. */
int machine_affinity(void);

/* The least of the affinity mask, the cgroup quota and OMP_NUM_THREADS. */
int machine_cpus(void);

/* The least of the free memory, the cgroup's limit and the process's own limits. */
uint64_t machine_memory(void);

/* What this process has resident now; 0 if the kernel does not say. */
uint64_t machine_resident_memory(void);

/* For the caller to free; empty if the kernel does not say. */
char *machine_cpu_model(void);

const char *isa_name(spar_isa isa);
bool isa_available(spar_isa isa);

/* Fails if SPAR_ISA names no instruction set. */
bool isa_check_environment(failure *error);
