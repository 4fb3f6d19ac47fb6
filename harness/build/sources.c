#include "build/sources.h"

#include "build/build_plan.h"

char *sources_build(const source_set *sources, program_kind kind, failure *error) {
    build_plan plan;
    bool ok = plan_open(&plan, sources, kind, error);
    bool has_own_runtime = is_twin(kind) || sources->is_guest;
    if (ok && has_own_runtime) {
        plan_add_runtime(&plan);
    }
    char *program = ok && plan_compile(&plan, error)
                        ? plan_link(&plan, &(string_list){0},
                                    has_own_runtime ? NULL : plan.tools.library, error)
                        : NULL;
    plan_close(&plan);
    return program;
}
