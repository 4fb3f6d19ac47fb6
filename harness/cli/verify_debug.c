/* verify --debug. */
#include "cli/verify.h"

#include "base/output/style.h"
#include "cli/verify_options.h"
#include "faults/debugger.h"
#include "faults/probe.h"
#include "process/locate.h"
#include "process/parent.h"
#include "result/case_file.h"
#include "runtime/subject/debugged.h"
#include "target/building.h"

#include <string.h>

static bool is_folder_of(const char *path, const char *name) {
    char *folder = heap_format("/%s/", name);
    bool holds = strstr(path, folder) != NULL;
    free(folder);
    return holds;
}

/* The one that is named, the only one, or the one in whose folder of findings the file lies. */
static subject *choose_subject(const invocation *call, const char *path, failure *error) {
    const char *name = call->operands.count == 1 ? call->operands.items[0] : NULL;
    for (subject *const *each = call->subjects; call->operands.count == 0 && *each; each++) {
        name = !call->subjects[1] || is_folder_of(path, (*each)->name) ? (*each)->name : name;
    }
    if (!name) {
        failure_set(error, STATUS_USAGE, "--debug needs one problem to be named");
    }
    return name ? operand_subject(call, name, error) : NULL;
}

/* gdb starts this program again, with the same file and the subject's name. */
static exit_status debug_own(const invocation *call, failure *error) {
    const char *path = option_text(call, "debug", "");
    const subject *tested = choose_subject(call, path, error);
    if (!tested || is_debugged()) {
        return tested ? debugged_run(tested) : error->status;
    }
    if (!parent_of_process()->program) {
        print_warning("%s is debugged as it was built, which may be with optimisation",
                      call->program);
    }
    probe runner = {tested, option_real(call, "time-limit", USUAL_VERIFY_TIME_LIMIT)};
    test_case input = {0};
    fault_list faults = {0};
    char *self = locate_self();
    if (case_load(path, &input, error) &&
        probe_examine(&runner, &input, PROBE_FULL, &faults, error)) {
        char *words[] = {self, "verify", (char *)tested->name, "--debug", (char *)path, NULL};
        string_list settings = {0};
        string_list_add(&settings, "ASAN_OPTIONS=abort_on_error=1:detect_leaks=0");
        string_list_add(&settings, "UBSAN_OPTIONS=abort_on_error=1:print_stacktrace=1");
        debugger_open(&(debug_order){tested, words, &settings, path, input.form,
                                     faults.count > 0 ? faults.items : NULL, runner.time_limit},
                      error);
        string_list_free(&settings);
    }
    free(self);
    fault_list_free(&faults);
    case_free(&input);
    probe_close(&runner);
    return error->status;
}

/* Whether the entry is the one that is named, or holds the kernel that is. Then the names are left
 * as its own program takes them. */
static bool holds_chosen(const invocation *call, chosen_targets *chosen, target *entry) {
    string_list *names = &chosen->names;
    if (names->count == 1 && strcmp(names->items[0], entry->name) == 0) {
        string_list_free(names);
        return true;
    }
    run_result listed = {0};
    if (target_build(&chosen->plan, entry, PROGRAM_UNOPTIMISED, &(failure){0})) {
        target_ask(entry, &(request){BY_VERIFY, .lists = true}, &listed);
    }
    bool holds = false;
    for (size_t i = 0; i < listed.names.count; i++) {
        holds |= names->count > 0
                     ? string_list_has(names, listed.names.items[i])
                     : is_folder_of(option_text(call, "debug", ""), listed.names.items[i]);
    }
    result_free(&listed);
    return holds;
}

static target *choose_entry(const invocation *call, chosen_targets *chosen, failure *error) {
    project *plan = &chosen->plan;
    string_list keys = project_keys(plan, ROLE_VERIFY);
    bool is_alone = keys.count == 1 && chosen->names.count == 0;
    string_list_free(&keys);
    for (target *each = plan->targets; each < plan->targets + plan->count; each++) {
        if (!plan->file ||
            (each->roles & ROLE_VERIFY && (is_alone || holds_chosen(call, chosen, each)))) {
            return each;
        }
    }
    failure_set(error, STATUS_USAGE, "--debug needs one of the project's kernels to be named");
    return NULL;
}

exit_status verify_debug(const invocation *call, chosen_targets *chosen, failure *error) {
    static const char *const modes[] = {"debug", "input", "corpus", "exhaustive", "limits",
                                        "cases", "time",  "list",   "json",       NULL};
    if (!options_exclusive(call, modes, error)) {
        return error->status;
    }
    if (is_own_program(&chosen->plan)) {
        return debug_own(call, error);
    }
    target *entry = choose_entry(call, chosen, error);
    return entry && target_build(&chosen->plan, entry, PROGRAM_UNOPTIMISED, error)
               ? hand_over_to(call, entry, &chosen->names, error)
               : error->status;
}
