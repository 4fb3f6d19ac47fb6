#include "bench/worker/shim_load.h"

#include "base/heap.h"
#include "process/embedded.h"

#include <dlfcn.h>
#include <unistd.h>

EMBED_MODULE(shim_image);

static const shim *load_from(int descriptor, failure *error) {
    char *path = heap_format("/proc/self/fd/%d", descriptor);
    void *module = dlopen(path, RTLD_NOW);
    free(path);
    const shim *loaded = module ? dlsym(module, "spar_shim") : NULL;
    if (!loaded) {
        failure_set(error, STATUS_ENVIRONMENT,
                    "cannot load Google Benchmark (on Debian, install libbenchmark-dev): %s",
                    dlerror());
    }
    return loaded;
}

const shim *shim_load(failure *error) {
    int descriptor = embedded_open(shim_image, shim_image_end, "the Google Benchmark shim", error);
    if (descriptor < 0) {
        return NULL;
    }
    const shim *loaded = load_from(descriptor, error);
    close(descriptor);
    return loaded;
}
