#include "bench/worker/provenance.h"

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

void provenance_add(json_t *context) {
    const char *given = getenv("SPAR_COMMIT");
    char *model = machine_cpu_model();
    bool overridden = given && given[0];
    json_object_set_new(context, "spar_version", json_string(SPAR_VERSION));
    json_object_set_new(context, "spar_commit", json_text(overridden ? given : stamped("commit")));
    json_object_set_new(context, "spar_dirty", json_boolean(!overridden && stamped("dirty")[0]));
    json_object_set_new(context, "spar_compiler", json_text(stamped("compiler")));
    json_object_set_new(context, "spar_flags", json_text(stamped("flags")));
    json_object_set_new(context, "spar_cpu", json_text(model));
    free(model);
    json_object_set_new(context, "spar_isa", json_string(isa_name(spar_best_isa())));
}
