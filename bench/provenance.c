#include "bench/provenance.h"

#include "base/files.h"
#include "base/machine.h"

#include <string.h>

/* Names and values by turns, ended by NULL. cmake/SparStamp.cmake makes it in the project that
 * links the program, so it describes a user's build and not the library's. Without CMake there is
 * none. */
extern const char *const spar_build_stamp[] __attribute__((weak));

static const char *stamped(const char *name) {
    for (const char *const *pair = spar_build_stamp; pair && pair[0]; pair += 2) {
        if (strcmp(pair[0], name) == 0) {
            return pair[1];
        }
    }
    return "";
}

/* Arm kernels give no model name, only the number of the part. */
static json_t *cpu_model(void) {
    spar_text text = {0};
    failure ignored;
    file_read("/proc/cpuinfo", &text, &ignored);
    const char *line = strstr(text_string(&text), "model name");
    line = line ? line : strstr(text_string(&text), "CPU part");
    const char *value = line ? strstr(line, ": ") : NULL;
    json_t *model = value ? json_bytes(value + 2, strcspn(value + 2, "\n")) : json_string("");
    text_free(&text);
    return model;
}

void provenance_add(json_t *context) {
    const char *given = getenv("SPAR_COMMIT");
    bool overridden = given && given[0];
    json_object_set_new(context, "spar_version", json_string(SPAR_VERSION));
    json_object_set_new(context, "spar_commit", json_text(overridden ? given : stamped("commit")));
    json_object_set_new(context, "spar_dirty", json_boolean(!overridden && stamped("dirty")[0]));
    json_object_set_new(context, "spar_compiler", json_text(stamped("compiler")));
    json_object_set_new(context, "spar_flags", json_text(stamped("flags")));
    json_object_set_new(context, "spar_cpu", cpu_model());
    json_object_set_new(context, "spar_isa", json_string(isa_name(spar_best_isa())));
}
