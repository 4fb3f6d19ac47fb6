#include "cli/project_operands.h"

#include "base/files.h"
#include "base/suggest.h"
#include "cli/source_operands.h"

#include <string.h>

/* Only spar's own main file defines this. */
extern const bool spar_is_stock __attribute__((weak));

static bool names_a_problem(const invocation *call) {
    for (subject *const *each = call->subjects; *each; each++) {
        if (string_list_has(&call->operands, (*each)->name)) {
            return true;
        }
    }
    return false;
}

bool works_on_project(const invocation *call) {
    bool has_file = option_given(call, "project") || is_file(PROJECT_FILE_NAME);
    return &spar_is_stock && has_file && !names_a_problem(call) && !has_source_operands(call);
}

bool invocation_project(const invocation *call, project *loaded, failure *error) {
    const char *named = option_text(call, "project", PROJECT_FILE_NAME);
    char *file = heap_format("%s%s", named, is_folder(named) ? "/" PROJECT_FILE_NAME : "");
    bool ok = project_load(loaded, file, error);
    free(file);
    return ok;
}

bool check_project_operands(const invocation *call, const char *kind, const string_list *keys,
                            failure *error) {
    for (size_t i = 0; i < call->operands.count; i++) {
        if (!string_list_has(keys, call->operands.items[i])) {
            failure_set_unknown(error, kind, call->operands.items[i], keys);
            return false;
        }
    }
    return true;
}

bool check_any_project_operands(const invocation *call, const project *plan, failure *error) {
    string_list keys = {0};
    for (size_t i = 0; i < plan->suite_count; i++) {
        string_list_add(&keys, plan->suites[i].name);
    }
    for (size_t i = 0; i < plan->kernel_count; i++) {
        string_list_add(&keys, plan->kernels[i].name);
    }
    for (size_t i = 0; i < plan->fuzz_count; i++) {
        string_list_add(&keys, plan->fuzz[i].name);
    }
    bool ok = check_project_operands(call, "entry", &keys, error);
    string_list_free(&keys);
    return ok;
}

bool operands_choose(const invocation *call, const char *key) {
    return call->operands.count == 0 || string_list_has(&call->operands, key);
}
