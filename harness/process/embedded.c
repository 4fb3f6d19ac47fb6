#include "process/embedded.h"

#include "base/files.h"

#include <sys/mman.h>
#include <unistd.h>

int embedded_open(const char *start, const char *end, const char *what, failure *error) {
    int descriptor = memfd_create("spar-module", 0);
    if (descriptor >= 0 && write_fully(descriptor, start, (uintptr_t)end - (uintptr_t)start)) {
        return descriptor;
    }
    failure_set_errno(error, STATUS_ENVIRONMENT, "cannot unpack %s", what);
    if (descriptor >= 0) {
        close(descriptor);
    }
    return -1;
}
