#include "bench/suites/preload_file.h"

#include "base/files.h"
#include "base/paths.h"
#include "bench/preload/preload.h"
#include "process/embedded.h"

#include <fcntl.h>
#include <unistd.h>

EMBED_MODULE(preload_image);

/* Valgrind reads the module's symbols by its path, so a file in memory would not do. */
int preload_unpack(const char *folder, failure *error) {
    char *path = path_from(folder, PRELOAD_NAME);
    size_t length = (uintptr_t)preload_image_end - (uintptr_t)preload_image;
    bool is_written = file_replace(path, preload_image, length, error);
    int descriptor = is_written ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (is_written && descriptor < 0) {
        failure_set_errno(error, STATUS_ENVIRONMENT, "cannot open %s", path);
    }
    free(path);
    return descriptor;
}

char *preload_name(int descriptor) {
    return heap_format("/proc/%d/fd/%d", (int)getpid(), descriptor);
}
