#include "problems/grid/kernels.h"

static void *allocate(void *context, size_t bytes) {
    return spar_alloc(context, bytes);
}

static void *resize(void *context, void *block, size_t bytes) {
    return spar_resize(context, block, bytes);
}

static void report(void *context, uint64_t done, uint64_t total) {
    spar_progress(context, done, total);
}

static int threads(void *context) {
    return spar_threads(context);
}

workspace workspace_of(spar_context *context) {
    return (workspace){allocate, resize, report, threads, context};
}
