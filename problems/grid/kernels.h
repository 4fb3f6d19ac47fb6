/* What joins a problem's description to its kernels. */
#pragma once

#include "solvers/workspace.h"

#include <spar/spar.h>

/* VECTOR_KERNEL(name) is name_avx2 or name_neon, whichever this build has. */
#if defined(__x86_64__)
#define VECTOR_ISA SPAR_AVX2
#define VECTOR_NAME "avx2"
#define VECTOR_KERNEL(name) name##_avx2
#elif defined(__aarch64__)
#define VECTOR_ISA SPAR_NEON
#define VECTOR_NAME "neon"
#define VECTOR_KERNEL(name) name##_neon
#else
#error "spar has kernels for x86-64 and AArch64"
#endif

workspace workspace_of(spar_context *context);
