#include "fuzz/driver/triage.h"

#include "base/files.h"
#include "base/interrupt.h"
#include "base/machine.h"
#include "result/case_file.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_SLOW_REFERENCES = 2
};
static const double SHRINK_SECONDS = 10;
/* What is found in the last moment of a run is still confirmed and shrunk, briefly. */
static const double OVERTIME_SECONDS = 0.75;

/* What it takes to run a target's cases again and to save its findings. It must not move. */
typedef struct retesting {
    triage *sorter;
    subject tested;
    string_list quick_settings, explaining_settings;
    char *folder;
    probe retest;
    pipeline line;
    bool has_all_time; /* nothing is put off */
} retesting;

static void retesting_open(retesting *self, triage *sorter, const fuzz_target *target) {
    const fuzz_entry *entry = target->entry;
    *self = (retesting){.sorter = sorter,
                        .tested = entry_subject(entry),
                        .quick_settings = fuzz_environment(target, FOR_REPLAY),
                        .explaining_settings = fuzz_environment(target, FOR_EXPLAINING),
                        .folder = findings_folder(sorter->out, entry->name)};
    self->retest = (probe){&self->tested,
                           entry->time_limit,
                           .memory = entry->memory,
                           .program = entry->program,
                           .quick_settings = self->quick_settings.items,
                           .explaining_settings = self->explaining_settings.items};
    self->line = (pipeline){&self->tested,
                            {self->folder, entry->replay_command, entry->replay_options},
                            probe_tester(&self->retest),
                            .result = sorter->result};
}

static void retesting_close(retesting *self) {
    probe_close(&self->retest);
    string_list_free(&self->quick_settings);
    string_list_free(&self->explaining_settings);
    free(self->folder);
}

static double time_left(const triage *sorter) {
    return sorter->deadline + OVERTIME_SECONDS - clock_seconds();
}

/* A report for a person lies beside the input, unless a saved input has that very name. */
static bool save_report(const finding *found, failure *error) {
    spar_text report = {0};
    spar_printf(&report, "%s: %s\nreplay: %s\n", verdict_name(found->verdict), found->solver,
                found->replay);
    if (found->expected && found->actual) {
        spar_printf(&report, "expected: %s\nactual: %s\n", found->expected, found->actual);
    }
    spar_printf(&report, "\n%s\n", found->detail ? found->detail : "");
    char *path = store_companion(found->file, ".txt");
    bool ok = is_case_file(path) || file_replace(path, report.data, report.length, error);
    free(path);
    text_free(&report);
    return ok;
}

static bool is_known(const triage *sorter, const finding *found) {
    for (size_t i = 0; i < sorter->known.count; i++) {
        const finding *known = &sorter->known.items[i];
        if (strcmp(known->solver, found->solver) == 0 && same_fault(known, found)) {
            return true;
        }
    }
    return false;
}

/* Without symbols, only the whole stack is sure to stand for this fault and no other. */
static void remember_unexplained(triage *sorter, const finding *seen) {
    fault_list_add(&sorter->known, seen);
    fault_site *site = &sorter->known.items[sorter->known.count - 1].site;
    heap_replace(&site->anchor, site->stack);
    heap_replace(&site->line, NULL);
}

static void tell_fuzzers(const triage *sorter, bool knows_hang) {
    if (sorter->listener) {
        sorter->listener->knows_hang = knows_hang;
    }
}

/* The pipeline may yet find that the fault is a known one, at another address. */
static bool follow(retesting *self, const finding *seen, const test_case *input, text_edits edits,
                   failure *error) {
    triage *sorter = self->sorter;
    remember_unexplained(sorter, seen);
    sorter->knows_hang |= seen->verdict == VERDICT_TIMEOUT;
    tell_fuzzers(sorter, sorter->knows_hang);
    finding found = {0};
    finding_copy_failure(&found, seen);
    case_assign(&found.input, input);
    /* Half is left for other findings, and a hang needs the time limit once more at the end. */
    double seconds =
        (time_left(sorter) - (seen->verdict == VERDICT_TIMEOUT ? self->retest.time_limit : 0)) / 2;
    self->line.shrink_seconds = seconds < SHRINK_SECONDS ? seconds : SHRINK_SECONDS;
    self->line.edits = edits;
    size_t position = sorter->result->finding_count;
    if (!pipeline_follow(&self->line, &found, error)) {
        return false;
    }
    bool is_new = sorter->result->finding_count > position;
    const finding *explained = is_new ? &sorter->result->findings[position] : &self->retest.wanted;
    fault_list_add(&sorter->known, explained);
    return !is_new || save_report(explained, error);
}

/* A glance settles most suspects. Only a hang of a new kind is given the whole time limit. */
static bool examine(retesting *self, const test_case *input, fault_list *faults, bool *is_settled,
                    failure *error) {
    triage *sorter = self->sorter;
    bool ok = probe_examine(&self->retest, input, PROBE_GLANCE, faults, error);
    bool hangs = faults->count > 0 && faults->items->verdict == VERDICT_TIMEOUT;
    *is_settled = faults->is_slow ? sorter->slow_references >= MOST_SLOW_REFERENCES
                                  : !hangs || is_known(sorter, faults->items);
    if (!ok || *is_settled ||
        (time_left(sorter) < self->retest.time_limit && !self->has_all_time)) {
        return ok;
    }
    *is_settled = true;
    tell_fuzzers(sorter, sorter->knows_hang || hangs); /* or they would wait just as long */
    ok = probe_examine(&self->retest, input, PROBE_FULL, faults, error);
    tell_fuzzers(sorter, sorter->knows_hang);
    sorter->slow_references += faults->is_slow;
    return ok;
}

static bool settle(retesting *self, const char *path, const test_case *input, text_edits edits,
                   bool *is_settled, failure *error) {
    fault_list faults = {0};
    bool ok = examine(self, input, &faults, is_settled, error);
    for (size_t i = 0; ok && *is_settled && i < faults.count; i++) {
        ok = is_known(self->sorter, &faults.items[i]) ||
             follow(self, &faults.items[i], input, edits, error);
    }
    self->sorter->unrepeated += ok && faults.count == 0 && strstr(path, "/crashes/id");
    fault_list_free(&faults);
    return ok;
}

static bool triage_file(retesting *self, const char *path, case_form form, text_edits edits,
                        failure *error) {
    triage *sorter = self->sorter;
    test_case input = {form};
    bool ok = file_read(path, &input.text, error);
    spar_text key = {0};
    spar_printf(&key, "%d ", form);
    spar_write(&key, text_string(&input.text), input.text.length);
    if (ok && input.text.length <= LONGEST_FUZZ_INPUT && !seen_has(&sorter->inputs, &key)) {
        bool is_settled = false;
        bool is_late = interrupted() || (time_left(sorter) <= 0 && !self->has_all_time);
        ok = is_late || settle(self, path, &input, edits, &is_settled, error);
        if (ok && is_settled) {
            seen_add(&sorter->inputs, &key, NULL);
        } else if (!string_list_has(&sorter->postponed, path)) {
            string_list_add(&sorter->postponed, path);
        }
    }
    text_free(&key);
    case_free(&input);
    return ok || interrupted();
}

bool triage_files(triage *sorter, const fuzz_target *target, const string_list *paths,
                  failure *error) {
    retesting again;
    retesting_open(&again, sorter, target);
    bool is_text = target->kind == FUZZ_PARSER;
    bool ok = true;
    for (size_t i = 0; ok && i < paths->count; i++) {
        char *path = paths->items[i];
        ok = !seen_add(&sorter->paths, &(spar_text){path, strlen(path)}, NULL) ||
             triage_file(&again, path, is_text ? CASE_BYTES : CASE_DRAWS,
                         is_text ? EDIT_TOKENS_AND_BYTES : EDIT_NOTHING, error);
    }
    retesting_close(&again);
    return ok;
}

void triage_forget_paths(triage *sorter) {
    seen_free(&sorter->paths);
}

/* Only what a fuzzer found has a report, and may be edited as freely as a fuzzer would. */
static text_edits edits_for_saved(const char *path) {
    char *report = store_companion(path, ".txt");
    bool is_own = is_file(report) && !is_case_file(report);
    free(report);
    return is_own ? EDIT_TOKENS_AND_BYTES : EDIT_NOTHING;
}

bool triage_saved(triage *sorter, const fuzz_target *target, failure *error) {
    retesting again;
    retesting_open(&again, sorter, target);
    again.has_all_time = true;
    bool is_harness = !target->entry->tested;
    string_list paths = {0};
    bool ok = store_list(again.folder, &paths, error);
    for (size_t i = 0; ok && i < paths.count; i++) {
        const char *path = paths.items[i]; /* a provisional one may be gone by its turn */
        ok = !is_file(path) ||
             triage_file(&again, path, is_harness ? CASE_BYTES : case_form_of(path),
                         edits_for_saved(path), error);
    }
    if (ok && target->kind == FUZZ_PARSER) {
        ok = triage_file(&again, "/dev/null", CASE_BYTES, EDIT_NOTHING, error);
    }
    string_list_free(&sorter->postponed); /* they stay where they are */
    string_list_free(&paths);
    retesting_close(&again);
    return ok;
}

/* As bytes, a plain input meets every check of the parser too. */
static case_form form_to_replay(const fuzz_target *target, const char *path) {
    if (target->kind == FUZZ_SOLVER) {
        return CASE_DRAWS;
    }
    return case_form_of(path) == CASE_PRINTED ? CASE_PRINTED : CASE_BYTES;
}

static bool keep_replayed(retesting *self, const char *path, const test_case *input,
                          const finding *seen, failure *error) {
    const problem_result *result = self->sorter->result;
    for (size_t i = 0; i < result->finding_count; i++) {
        if (same_fault(&result->findings[i], seen)) {
            return true;
        }
    }
    finding found = {.file = heap_copy(path)};
    finding_copy_failure(&found, seen);
    case_assign(&found.input, input);
    found.input.form = ends_with(path, ".in") ? CASE_TEXT : input->form;
    return pipeline_keep(&self->line, &found, error);
}

bool triage_replay(triage *sorter, const fuzz_target *target, const char *path, failure *error) {
    retesting again;
    retesting_open(&again, sorter, target);
    test_case input = {form_to_replay(target, path)};
    fault_list faults = {0};
    bool ok =
        file_read_up_to(path, LONGEST_FUZZ_INPUT, &input.text, error) &&
        probe_examine(&again.retest, &input, PROBE_EXPLAINED, &faults, error) &&
        (!faults.is_slow ||
         FAIL(error, STATUS_USAGE, "%s: it is too slow to be checked; raise --time-limit", path));
    sorter->result->cases += ok;
    /* The fault that ended the run comes first. */
    for (size_t i = faults.count; ok && i-- > 0;) {
        ok = keep_replayed(&again, path, &input, &faults.items[i], error);
    }
    fault_list_free(&faults);
    case_free(&input);
    retesting_close(&again);
    return ok;
}

fuzz_kind fuzz_kind_of_file(const char *path) {
    bool draws = ends_with(path, ".draws") || strstr(path, "/solver/afl/");
    return draws ? FUZZ_SOLVER : FUZZ_PARSER;
}

void triage_finish(triage *sorter) {
    if (sorter->unrepeated > 0) {
        result_leave(
            sorter->result, UNCHECKED_DOUBT, NULL,
            "%zu inputs crashed under AFL++ but not in a fresh process; look for state that "
            "is kept from one input to the next",
            sorter->unrepeated);
    }
    seen_free(&sorter->paths);
    seen_free(&sorter->inputs);
    fault_list_free(&sorter->known);
    string_list_free(&sorter->postponed);
}
