#include "cli/mix_options.h"

#include "runtime/problem/problem.h"

bool mix_apply_options(const invocation *call, case_mix *mix, failure *error) {
    const char *name = mix->tested->name;
    if (mix->tested->family_count == 0) {
        return FAIL(error, STATUS_USAGE, "%s has no families of inputs to generate", name);
    }
    const char *family = option_text(call, "family", NULL);
    if (family && !(mix->family = family_find(mix->tested, family, error))) {
        return false;
    }
    if (!option_given(call, "size")) {
        return true;
    }
    uint64_t size = option_integer(call, "size", 0);
    if (size < (uint64_t)mix->sizes.min || size > (uint64_t)mix->sizes.limit) {
        return FAIL(error, STATUS_USAGE, "--size: expected %d to %d for %s, found %s",
                    mix->sizes.min, mix->sizes.limit, name, option_text(call, "size", ""));
    }
    mix->size = (int)size;
    return true;
}
