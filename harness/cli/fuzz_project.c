#include "cli/fuzz_project.h"

#include "base/interrupt.h"
#include "cli/project_operands.h"
#include "cli/source_operands.h"
#include "fuzz/driver/harness_entries.h"

#include <fcntl.h>
#include <unistd.h>

static bool build_here(const source_entry *wanted, const char *out, program_kind kind,
                       harness_list *built, failure *error) {
    if (wanted->script) {
        return harnesses_from_script(wanted->script, out, kind, built, error);
    }
    if (!harnesses_from_sources(&(source_set){wanted->sources, wanted->flags}, kind, built,
                                error)) {
        return false;
    }
    if (built->names.count == 1) {
        heap_replace(built->names.items, wanted->name);
    }
    return built->names.count > 0 ||
           FAIL(error, STATUS_USAGE,
                "its sources hold no LLVMFuzzerTestOneInput, or a SPAR_MAIN or SPAR_KERNEL beside "
                "it. Those are fuzzed by naming the sources on the command line");
}

/* A project's paths and flags start from its folder. */
static bool build_in_project(const invocation *call, const project *owner,
                             const source_entry *wanted, harness_list *built, failure *error) {
    char *out = realpath(option_out(call), NULL);
    int home = open(".", O_PATH | O_CLOEXEC);
    bool ok = (home >= 0 && chdir(owner->folder) == 0) ||
              FAIL_ERRNO(error, STATUS_ENVIRONMENT, "cannot enter %s", owner->folder);
    ok = ok && source_entry_check(wanted, error) &&
         build_here(wanted, out ? out : "", twin_kind(call), built, error);
    if (home >= 0) {
        ok = (fchdir(home) == 0 || FAIL_ERRNO(error, STATUS_ENVIRONMENT, "cannot go back")) && ok;
        close(home);
    }
    free(out);
    return ok;
}

/* One that its key has chosen is then chosen by its own name. */
static void add_project_entry(const invocation *call, const project *owner,
                              const source_entry *wanted, entry_list *entries,
                              string_list *chosen) {
    harness_list built = {0};
    failure error;
    size_t first = entries->count;
    char *origin =
        options_repeated(call, (const char *[]){"project", wanted->script ? "out" : NULL, NULL});
    bool ok = build_in_project(call, owner, wanted, &built, &error);
    for (char **name = built.names.items; name && *name; name++) {
        if (entry_position(entries, *name) < entries->count) {
            char *longer = heap_format("%s-%s", wanted->name, *name);
            free(*name);
            *name = longer;
        }
    }
    if (!ok || !entries_add_harnesses(entries, call->program, &built, origin,
                                      wanted->script != NULL, &error)) {
        fuzz_entry *broken =
            ok ? &entries->items[entries->count - 1] : entry_add(entries, wanted->name, NULL);
        broken->error = heap_copy(error.message);
    }
    for (fuzz_entry *each = entries->items + first; each < entries->items + entries->count;
         each++) {
        if (wanted->seeds) {
            string_list_take(&each->seeds, project_path(owner, wanted->seeds));
        }
        if (wanted->dictionary) {
            string_list_take(&each->dictionaries, project_path(owner, wanted->dictionary));
        }
        if (string_list_has(&call->operands, wanted->name)) {
            string_list_add(chosen, each->name);
        }
    }
    free(origin);
    harness_list_free(&built);
}

/* An operand that is no key may name a script's harness, which only building them all can show. */
bool add_project_entries(const invocation *call, entry_list *entries, string_list *chosen,
                         failure *error) {
    project loaded;
    bool ok = invocation_project(call, &loaded, error) &&
              (loaded.fuzz_count > 0 ||
               FAIL(error, STATUS_USAGE, "%s has nothing under `fuzz`", loaded.file));
    string_list keys = {0};
    for (size_t i = 0; ok && i < loaded.fuzz_count; i++) {
        string_list_add(&keys, loaded.fuzz[i].name);
    }
    for (size_t i = 0; i < call->operands.count; i++) {
        if (!string_list_has(&keys, call->operands.items[i])) {
            string_list_add(chosen, call->operands.items[i]);
        }
    }
    bool builds_all = chosen->count > 0;
    for (size_t i = 0; ok && i < loaded.fuzz_count && !interrupted(); i++) {
        if (builds_all || operands_choose(call, loaded.fuzz[i].name)) {
            add_project_entry(call, &loaded, &loaded.fuzz[i], entries, chosen);
        }
    }
    string_list_free(&keys);
    project_free(&loaded);
    return ok && (!interrupted() || FAIL(error, STATUS_INTERRUPTED, "interrupted"));
}
