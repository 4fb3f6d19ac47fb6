#include "bench/shim_load.h"

#include "base/files.h"

#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

__asm__(".pushsection .rodata\n"
        "shim_image:\n"
        ".incbin \"" SHIM_MODULE "\"\n"
        "shim_image_end:\n"
        ".popsection");
extern const char shim_image[] __attribute__((visibility("hidden")));
extern const char shim_image_end[] __attribute__((visibility("hidden")));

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
    int descriptor = memfd_create("spar-shim", MFD_CLOEXEC);
    size_t length = (uintptr_t)shim_image_end - (uintptr_t)shim_image;
    const shim *loaded = NULL;
    if (descriptor >= 0 && write_fully(descriptor, shim_image, length)) {
        loaded = load_from(descriptor, error);
    } else {
        failure_set_errno(error, STATUS_ENVIRONMENT, "cannot unpack the Google Benchmark shim");
    }
    if (descriptor >= 0) {
        close(descriptor);
    }
    return loaded;
}
