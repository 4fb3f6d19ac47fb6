#include "cli/fuzz_entries.h"

#include "base/files.h"
#include "base/suggest.h"
#include "cli/fuzz_project.h"
#include "cli/project_operands.h"
#include "cli/source_operands.h"
#include "findings/replay.h"
#include "fuzz/driver/fuzz_target.h"
#include "fuzz/driver/harness_entries.h"
#include "problem/problem.h"

#include <string.h>

/* ---- This program's own ---- */

static bool add_own(const invocation *call, entry_list *entries, failure *error) {
    char *twin = target_locate(twin_kind(call), error);
    if (!twin) {
        return false;
    }
    for (subject *const *each = call->subjects; *each; each++) {
        entry_add(entries, (*each)->name, twin)->tested = *each;
    }
    /* The program may also link a harness, as a library's sources often hold one. */
    fuzz_entry asked = {.name = "", .program = twin, .memory = DEFAULT_FUZZ_MEMORY};
    bool ok = entry_describe(&asked, error);
    char *harness = entry_fact(&asked, HARNESS_FACT);
    if (harness) {
        bool is_taken = subject_find(call->subjects, harness, &(failure){0}) != NULL;
        char *name = heap_format("%s%s", harness, is_taken ? "-harness" : "");
        entry_add(entries, name, twin);
        free(name);
    }
    for (fuzz_entry *each = entries->items; each < entries->items + entries->count; each++) {
        each->replay_command = replay_command_for(call->program, "fuzz", each->name, "--replay");
    }
    text_free(&asked.description);
    free(harness);
    free(twin);
    return ok;
}

/* ---- Harnesses ---- */

static bool add_from_sources(const invocation *call, entry_list *entries, failure *error) {
    source_set sources = {0};
    harness_list built = {0};
    bool ok = invocation_sources(call, &sources, error) &&
              harnesses_from_sources(&sources, twin_kind(call), &built, error);
    char *words = sources_as_words(call, &sources);
    char *origin = heap_format(" %s", words);
    ok = ok && entries_add_harnesses(entries, call->program, &built, origin, false, error);
    free(origin);
    free(words);
    harness_list_free(&built);
    source_set_free(&sources);
    return ok;
}

/* A replay names --out too, or that folder would be copied, and the script run again. */
static bool add_from_script(const invocation *call, entry_list *entries, failure *error) {
    harness_list built = {0};
    char *origin = options_repeated(call, (const char *[]){"script", "out", NULL});
    bool ok = harnesses_from_script(option_text(call, "script", NULL), option_out(call),
                                    twin_kind(call), &built, error) &&
              entries_add_harnesses(entries, call->program, &built, origin, true, error);
    free(origin);
    harness_list_free(&built);
    return ok;
}

/* ---- Whatever their origin ---- */

/* Puts them in the order in which they are named. Where none is, all stay. */
static bool keep_chosen(entry_list *entries, const string_list *chosen, failure *error) {
    size_t kept = 0;
    for (char *const *name = chosen->items; name && *name; name++) {
        size_t at = entry_position(entries, *name);
        if (at == entries->count) {
            string_list known = {0};
            for (size_t i = 0; i < entries->count; i++) {
                string_list_add(&known, entries->items[i].name);
            }
            failure_set_unknown(error, "problem", *name, &known);
            string_list_free(&known);
            return false;
        }
        if (at >= kept) {
            fuzz_entry named = entries->items[at];
            entries->items[at] = entries->items[kept];
            entries->items[kept++] = named;
        }
    }
    while (kept > 0 && entries->count > kept) {
        entry_free(&entries->items[--entries->count]);
    }
    return true;
}

static bool check_given_files(const string_list *seeds, const string_list *dictionaries,
                              failure *error) {
    for (char *const *path = seeds->items; path && *path; path++) {
        if (!is_folder(*path) && !(ends_with(*path, ".zip") && is_file(*path))) {
            return FAIL(error, STATUS_USAGE, "--seeds: %s is not a folder or a zip file", *path);
        }
    }
    for (char *const *path = dictionaries->items; path && *path; path++) {
        if (!is_file(*path)) {
            return FAIL(error, STATUS_USAGE, "--dictionary: %s is not a file", *path);
        }
    }
    return true;
}

static bool complete(const invocation *call, fuzz_entry *entry, failure *error) {
    option_values(call, "seeds", &entry->seeds);
    option_values(call, "dictionary", &entry->dictionaries);
    entry->time_limit = option_real(call, "time-limit", entry->time_limit);
    entry->memory = option_integer(call, "memory", entry->memory);
    entry->looks_for_leaks &= !option_given(call, "no-leaks");
    entry->replay_options = options_repeated(call, (const char *[]){"time-limit", "memory", NULL});
    return (!entry->tested || operand_subject(call, entry->name, error)) &&
           entry_describe(entry, error);
}

static bool add_all(const invocation *call, entry_list *entries, string_list *chosen,
                    failure *error) {
    bool has_script = option_given(call, "script");
    if (!has_script && works_on_project(call)) {
        return add_project_entries(call, entries, chosen, error);
    }
    for (size_t i = 0; i < call->operands.count; i++) {
        if (!is_source_operand(call, call->operands.items[i])) {
            string_list_add(chosen, call->operands.items[i]);
        }
    }
    return (has_script                  ? add_from_script
            : has_source_operands(call) ? add_from_sources
                                        : add_own)(call, entries, error);
}

bool invocation_fuzz_entries(const invocation *call, entry_list *entries, failure *error) {
    fuzz_entry given = {0};
    option_values(call, "seeds", &given.seeds);
    option_values(call, "dictionary", &given.dictionaries);
    string_list chosen = {0};
    bool ok = check_given_files(&given.seeds, &given.dictionaries, error) &&
              add_all(call, entries, &chosen, error) && keep_chosen(entries, &chosen, error);
    bool is_project = ok && !option_given(call, "script") && works_on_project(call);
    for (fuzz_entry *each = entries->items; ok && each < entries->items + entries->count; each++) {
        if (!each->error && !complete(call, each, error)) {
            each->error = heap_copy(error->message);
            ok = is_project && error->status != STATUS_INTERRUPTED;
        }
    }
    string_list_free(&chosen);
    entry_free(&given);
    return ok;
}
