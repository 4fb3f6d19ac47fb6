/* verify of sources and of a project's kernels, each by the program that is built from them. */
#include "cli/verify.h"

#include "base/interrupt.h"
#include "base/paths.h"
#include "base/words.h"
#include "target/building.h"

#include <inttypes.h>

/* Building comes first, and so does not count against --time. */
static string_list list_kernels(project *plan, target *entry, run_result *run) {
    failure cause;
    run_result answer = {0};
    if (target_build(plan, entry, PROGRAM_PLAIN, &cause)) {
        target_ask(entry, &(request){BY_VERIFY, .lists = true}, &answer);
    } else {
        target_fail(entry, run, &cause);
    }
    string_list names = answer.names;
    answer.names = (string_list){0};
    answer.is_listing = false;
    result_merge(run, &answer);
    return names;
}

/* An operand is an entry's key or a kernel's name. `kernels` gets those to verify, for each target.
 */
static bool choose_kernels(chosen_targets *chosen, string_list *kernels, run_result *run,
                           failure *error) {
    string_list known = project_keys(&chosen->plan, ROLE_VERIFY);
    bool are_keys = check_names(&chosen->names, "kernel", &known, &(failure){0});
    for (size_t i = 0; i < chosen->plan.count && !interrupted(); i++) {
        target *entry = &chosen->plan.targets[i];
        if (!target_is_chosen(entry, ROLE_VERIFY, are_keys ? &chosen->names : NULL)) {
            continue;
        }
        string_list names = list_kernels(&chosen->plan, entry, run);
        for (char **name = names.items; name && *name; name++) {
            string_list_add(&known, *name);
            if (target_is_chosen(entry, ROLE_VERIFY, &chosen->names) ||
                string_list_has(&chosen->names, *name)) {
                string_list_add(&kernels[i], *name);
            }
        }
        string_list_free(&names);
    }
    /* A broken entry may be what has the name. */
    bool ok = interrupted() || run->error.status != STATUS_OK ||
              check_names(&chosen->names, "kernel", &known, error);
    string_list_free(&known);
    return ok;
}

static void ask_target(const invocation *call, const target *entry, const string_list *names,
                       double share, run_result *run) {
    char *seed = heap_format("%" PRIu64, run->seed);
    char *out = path_for(entry->folder, option_out(call));
    request wanted = {BY_VERIFY, names, .out = out, .seed = seed,
                      .seconds = share * option_real(call, "time", 0)};
    double so_far = run->seconds;
    run->seconds = 0;
    delegate(call, entry, wanted, (const char *[]){"junit", "strict", "time", "out", NULL}, run);
    run->seconds += so_far;
    free(out);
    free(seed);
}

/* A broken entry fails no replay of another's kernel. It is still listed, since it may hold one of
 * the same name. */
static void excuse_other_entries(run_result *run) {
    run->error = (failure){0};
    for (size_t i = 0; i < run->unchecked.count; i++) {
        run->unchecked.items[i].kind = UNCHECKED_DOUBT;
    }
}

static bool verify_kernels(const invocation *call, chosen_targets *chosen, run_result *run,
                           failure *error) {
    project *plan = &chosen->plan;
    string_list *kernels = heap_zeroed(plan->count, sizeof *kernels);
    bool ok = choose_kernels(chosen, kernels, run, error);
    size_t total = 0;
    for (size_t i = 0; i < plan->count; i++) {
        total += kernels[i].count;
    }
    if (total > 0 && option_given(call, "input")) {
        excuse_other_entries(run);
    }
    for (size_t i = 0; i < plan->count; i++) {
        if (option_given(call, "list")) {
            words_append(&run->names, &kernels[i]);
        } else if (ok && kernels[i].count > 0 && !interrupted()) {
            ask_target(call, &plan->targets[i], &kernels[i],
                       (double)kernels[i].count / (double)total, run);
        }
        string_list_free(&kernels[i]);
    }
    free(kernels);
    note_failed_build(plan, run);
    return ok;
}

static bool has_kernels(const project *plan, failure *error) {
    string_list keys = project_keys(plan, ROLE_VERIFY);
    bool has_any = keys.count > 0;
    string_list_free(&keys);
    return has_any || FAIL(error, STATUS_USAGE, "%s has no `kernels` to verify", plan->file);
}

bool verify_targets(const invocation *call, chosen_targets *chosen, run_result *run,
                    failure *error) {
    if (chosen->plan.file) {
        return has_kernels(&chosen->plan, error) && verify_kernels(call, chosen, run, error);
    }
    failure cause;
    if (target_build(&chosen->plan, chosen->plan.targets, PROGRAM_PLAIN, &cause)) {
        ask_target(call, chosen->plan.targets, &chosen->names, 1, run);
    } else {
        target_fail(chosen->plan.targets, run, &cause);
    }
    return true;
}
