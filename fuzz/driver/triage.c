#include "fuzz/driver/triage.h"

#include "base/files.h"
#include "base/interrupt.h"
#include "base/machine.h"
#include "fuzz/driver/inspection.h"
#include "fuzz/driver/novelty.h"
#include "fuzz/driver/output_doubts.h"
#include "fuzz/driver/retesting.h"
#include "result/case_file.h"
#include "runtime/subject/sequence.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_SLOW_REFERENCES = 2
};
static const double SHRINK_SECONDS = 10;
/* What is found in the last moment of a run is still confirmed and shrunk, briefly. */
static const double OVERTIME_SECONDS = 0.75;

/* One call's work. It must not move. */
typedef struct sitting {
    triage *sorter;
    inspection checks;
    text_edits edits;
    bool has_all_time; /* nothing is put off */
} sitting;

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
static bool follow(sitting *self, const finding *seen, const test_case *input, failure *error) {
    triage *sorter = self->sorter;
    remember_unexplained(sorter, seen);
    sorter->knows_hang |= seen->verdict == VERDICT_TIMEOUT;
    sorter->knows_state |= is_sequence(&input->text);
    tell_fuzzers(sorter, sorter->knows_hang);
    finding found = {.shrunk = seen->shrunk, .novelty = seen->novelty};
    heap_replace(&found.ignored, seen->ignored);
    finding_copy_failure(&found, seen);
    case_assign(&found.input, input);
    /* Half is left for other findings, and a hang needs the time limit once more at the end. */
    double seconds =
        (time_left(sorter) -
         (seen->verdict == VERDICT_TIMEOUT ? self->checks.again.retest.time_limit : 0)) /
        2;
    self->checks.again.line.shrink_seconds = seconds < SHRINK_SECONDS ? seconds : SHRINK_SECONDS;
    self->checks.again.line.edits = self->edits;
    size_t position = sorter->result->finding_count;
    if (!pipeline_follow(inspection_pipeline(&self->checks, seen), &found, error)) {
        return false;
    }
    bool is_new = sorter->result->finding_count > position;
    finding *explained =
        is_new ? &sorter->result->findings[position] : &self->checks.again.retest.wanted;
    explained->novelty = seen->novelty;
    if (!seen->against && !seen->growth) {
        fault_list_add(&sorter->known, explained);
    }
    return !is_new || save_report(explained, error);
}

/* A glance settles most suspects. Only a hang of a new kind is given the whole time limit. */
static bool examine(sitting *self, const test_case *input, fault_list *faults, bool *is_settled,
                    failure *error) {
    triage *sorter = self->sorter;
    bool ok = probe_examine(&self->checks.again.retest, input, PROBE_GLANCE, faults, error);
    bool hangs = faults->count > 0 && faults->items->verdict == VERDICT_TIMEOUT;
    *is_settled = faults->is_slow ? sorter->slow_references >= MOST_SLOW_REFERENCES
                                  : !hangs || is_known(sorter, faults->items);
    if (!ok || *is_settled) {
        return ok;
    }
    tell_fuzzers(sorter, sorter->knows_hang || hangs); /* or they would wait just as long */
    if (time_left(sorter) < self->checks.again.retest.time_limit && !self->has_all_time) {
        sorter->knows_hang |= hangs;
        sorter->unconfirmed_limit =
            hangs ? self->checks.again.retest.time_limit : sorter->unconfirmed_limit;
        return true;
    }
    *is_settled = true;
    ok = probe_examine(&self->checks.again.retest, input, PROBE_FULL, faults, error);
    tell_fuzzers(sorter, sorter->knows_hang);
    sorter->slow_references += faults->is_slow;
    return ok;
}

/* A fault that the old revision has too is news again if more inputs reach it now. */
static bool follow_if_new(sitting *self, finding *seen, const test_case *input, failure *error) {
    if (retesting_sets_aside(&self->checks.again, seen)) {
        self->sorter->has_blind_report = true;
        return true;
    }
    seen->novelty = is_borderline(seen) ? NOVELTY_UNKNOWN : NOVELTY_NEW;
    if (is_known(self->sorter, seen)) {
        return true;
    }
    seen->novelty = novelty_of(&self->checks.again, seen, input);
    return is_known(self->sorter, seen) || follow(self, seen, input, error);
}

static bool knows_difference(const triage *sorter) {
    return sorter->contrasts[CONTRAST_DIFFERENT] > 0;
}

/* All of a harness's differences are one finding, since nothing shows which have one cause. */
static bool follow_difference(sitting *self, const test_case *input, failure *error) {
    if (knows_difference(self->sorter)) {
        return true;
    }
    finding seen = {0};
    contrast outcome = inspect_output(&self->checks, input, &seen);
    self->sorter->contrasts[outcome]++;
    bool ok = outcome != CONTRAST_DIFFERENT || follow(self, &seen, input, error);
    finding_free(&seen);
    return ok;
}

static bool is_late(const sitting *self) {
    return interrupted() || (time_left(self->sorter) <= 0 && !self->has_all_time);
}

/* Most inputs that keep memory only fill a cache, which one process can show for them all. Only a
 * parser can leak, so no solver is run. */
static bool look_for_leak(sitting *self, const test_case *input, fault_list *faults,
                          failure *error) {
    self->checks.again.retest.retired = ~culprit_bit(CULPRIT_PARSER);
    bool ok = probe_examine(&self->checks.again.retest, input, PROBE_WARM, faults, error);
    self->checks.again.retest.retired = 0;
    return ok;
}

static bool settle(sitting *self, const test_case *input, bool may_only_leak, bool *is_settled,
                   bool *passes, failure *error) {
    fault_list faults = {0};
    bool ok = !may_only_leak || look_for_leak(self, input, &faults, error);
    *is_settled = may_only_leak && faults.count == 0;
    ok = ok && (*is_settled || examine(self, input, &faults, is_settled, error));
    for (size_t i = 0; ok && *is_settled && i < faults.count; i++) {
        ok = follow_if_new(self, &faults.items[i], input, error);
    }
    *passes = faults.count == 0;
    bool survives = *passes || faults.items[faults.count - 1].verdict != VERDICT_TIMEOUT;
    ok =
        ok && (!*is_settled || may_only_leak || !survives || follow_difference(self, input, error));
    fault_list_free(&faults);
    return ok;
}

/* Sets `*passes` even for an input that has been settled before. */
static bool settle_once(sitting *self, const test_case *input, bool may_only_leak, bool *is_settled,
                        bool *passes, failure *error) {
    triage *sorter = self->sorter;
    spar_text key = {0};
    spar_printf(&key, "%d ", input->form);
    spar_write(&key, text_string(&input->text), input->text.length);
    *passes = seen_has(&sorter->passed, &key);
    *is_settled = seen_has(&sorter->inputs, &key) || (may_only_leak && *passes);
    bool ok = *is_settled || is_late(self) ||
              settle(self, input, may_only_leak, is_settled, passes, error);
    if (ok && *is_settled && !(may_only_leak && *passes)) {
        seen_add(&sorter->inputs, &key, NULL);
    }
    if (ok && *is_settled && *passes) {
        seen_add(&sorter->passed, &key, NULL);
    }
    text_free(&key);
    return ok;
}

/* For a crash that its last input does not repeat alone. Only a harness can be given a sequence. */
static bool settle_sequence(sitting *self, const test_case *inputs, bool *passes, failure *error) {
    fault_list faults = {0};
    bool ok = self->checks.again.target->entry->tested ||
              probe_examine(&self->checks.again.retest, inputs, PROBE_FULL, &faults, error);
    *passes = faults.count == 0;
    ok = ok &&
         (faults.count == 0 || follow_if_new(self, &faults.items[faults.count - 1], inputs, error));
    fault_list_free(&faults);
    return ok;
}

/* A whole journal takes long to run, and explains nothing that is explained already. */
static bool wants_sequences(const triage *sorter) {
    return !knows_difference(sorter) && sorter->contrasts[CONTRAST_UNSTEADY] == 0 &&
           sorter->contrasts[CONTRAST_OLD_FAILS] == 0;
}

static bool triage_file(sitting *self, const char *path, case_form form, failure *error) {
    triage *sorter = self->sorter;
    test_case whole = {form};
    test_case last = {form};
    bool is_journal = ends_with(path, JOURNAL_SUFFIX);
    bool is_settled = false;
    bool passes = false;
    bool ok = suspect_read(path, &whole.text, &last.text, error) &&
              settle_once(self, is_journal ? &last : &whole, ends_with(path, KEPT_MEMORY_SUFFIX),
                          &is_settled, &passes, error);
    bool differs = ends_with(path, DIFFERENCE_JOURNAL_SUFFIX);
    if (ok && is_settled && is_journal && (differs ? wants_sequences(sorter) : passes)) {
        is_settled = !is_late(self);
        ok = !is_settled || (differs ? follow_difference(self, &whole, error)
                                     : settle_sequence(self, &whole, &passes, error));
    }
    /* What crashed in an earlier run may have been mended since. */
    bool has_crashed = ((is_journal && !differs) || strstr(path, "/crashes/id")) &&
                       file_time(path) >= sorter->started;
    sorter->unrepeated += ok && is_settled && passes && has_crashed;
    if (!ok || !is_settled) {
        string_list_add_once(&sorter->postponed, path);
    }
    case_free(&last);
    case_free(&whole);
    return ok || interrupted();
}

bool triage_files(triage *sorter, const fuzz_target *target, const string_list *paths,
                  failure *error) {
    bool is_text = target->kind == FUZZ_PARSER;
    sitting work = {sorter, .edits = is_text ? EDIT_TOKENS_AND_BYTES : EDIT_NOTHING};
    inspection_open(&work.checks, target, sorter->out, &sorter->hunt.test, sorter->result);
    bool ok = true;
    for (size_t i = 0; ok && i < paths->count; i++) {
        char *path = paths->items[i];
        ok = !seen_add(&sorter->paths, &(spar_text){path, strlen(path)}, NULL) ||
             triage_file(&work, path, is_text ? CASE_BYTES : CASE_DRAWS, error);
    }
    inspection_close(&work.checks);
    return ok;
}

void triage_forget_paths(triage *sorter) {
    seen_free(&sorter->paths);
    string_list_free(&sorter->postponed);
}

/* Only what a fuzzer found has a report, and may be edited as freely as a fuzzer would. */
static text_edits edits_for_saved(const char *path) {
    char *report = store_companion(path, ".txt");
    bool is_own = is_file(report) && !is_case_file(report);
    free(report);
    return is_own ? EDIT_TOKENS_AND_BYTES : EDIT_NOTHING;
}

static bool follow_saved_difference(sitting *self, const char *path, failure *error) {
    test_case input = {0};
    finding seen = {0};
    bool ok = case_load(path, &input, error) &&
              (!inspect_saved_difference(&self->checks, path, &input, &seen) ||
               is_known(self->sorter, &seen) || follow(self, &seen, &input, error));
    finding_free(&seen);
    case_free(&input);
    return ok;
}

static bool follow_growth(sitting *self, const finding *seen, failure *error) {
    growth_hunt_retire(&self->sorter->hunt);
    test_case input = {CASE_BYTES};
    text_assign(&input.text, &self->sorter->hunt.test.input);
    bool ok = follow(self, seen, &input, error);
    case_free(&input);
    return ok;
}

/* Under the sanitizers, the input of a `superlinear` finding would only be a hang. */
static bool triage_saved_file(sitting *self, const char *path, failure *error) {
    bool is_harness = !self->checks.again.target->entry->tested;
    growth_facts *saved = store_read_growth(path);
    finding seen = {0};
    self->edits = edits_for_saved(path);
    bool ok =
        saved ? !inspect_saved_growth(&self->checks, path, saved, &seen) ||
                    follow_growth(self, &seen, error)
              : triage_file(self, path, is_harness ? CASE_BYTES : case_form_of(path), error) &&
                    (!is_harness || !is_file(path) || follow_saved_difference(self, path, error));
    finding_free(&seen);
    growth_replace(&saved, NULL);
    return ok;
}

bool triage_saved(triage *sorter, const fuzz_target *target, failure *error) {
    sitting work = {sorter, .has_all_time = true};
    inspection_open(&work.checks, target, sorter->out, &sorter->hunt.test, sorter->result);
    string_list paths = {0};
    bool ok = store_list(work.checks.again.folder, &paths, error);
    for (size_t i = 0; ok && i < paths.count; i++) {
        const char *path = paths.items[i]; /* a provisional one may be gone by its turn */
        ok = !is_file(path) || triage_saved_file(&work, path, error);
    }
    if (ok && target->kind == FUZZ_PARSER) {
        work.edits = EDIT_NOTHING;
        ok = triage_file(&work, "/dev/null", CASE_BYTES, error);
    }
    string_list_free(&sorter->postponed); /* they stay where they are */
    string_list_free(&paths);
    inspection_close(&work.checks);
    return ok;
}

bool triage_hunt(triage *sorter, const survey *chosen, uint64_t seed, failure *error) {
    const fuzz_target *fuzzed = chosen->place->target;
    sitting work = {sorter, .has_all_time = true};
    inspection_open(&work.checks, fuzzed, sorter->out, &sorter->hunt.test, sorter->result);
    finding seen = {0};
    bool ok =
        growth_test_open(&sorter->hunt.test, fuzzed->entry, work.checks.again.folder, error) &&
        (!growth_hunt_step(&sorter->hunt, chosen, seed, &seen, sorter->result) ||
         follow_growth(&work, &seen, error));
    finding_free(&seen);
    inspection_close(&work.checks);
    return ok;
}

static void note_hunt(const growth_hunt *hunt, problem_result *result) {
    const failure *trouble = &hunt->searcher.error;
    result->fuzzed->patterns = hunt->patterns;
    if (hunt->patterns == 0) {
        result_leave(result,
                     trouble->status != STATUS_OK ? UNCHECKED_BROKEN
                     : hunt->rounds > 0           ? UNCHECKED_DOUBT
                                                  : UNCHECKED_BUDGET,
                     "growth", "%s%s",
                     trouble->status != STATUS_OK || hunt->rounds > 0 ? NOT_MEASURED ": " : "",
                     trouble->status != STATUS_OK ? trouble->message
                     : hunt->rounds > 0           ? "it crashes or hangs on too many inputs"
                                                  : "no time was left to search for slow inputs");
    }
}

static bool knows_timeout(const triage *sorter) {
    bool has_one = false;
    for (size_t i = 0; i < sorter->known.count; i++) {
        has_one |= sorter->known.items[i].verdict == VERDICT_TIMEOUT;
    }
    return has_one;
}

/* Once state is known to cause a fault, the crashes that do not repeat are most likely its too. */
void triage_finish(triage *sorter, const fuzz_entry *entry) {
    if (entry->old && !interrupted()) {
        note_output_doubts(entry, sorter->contrasts, sorter->result);
    }
    if (sorter->unrepeated > 0 && !sorter->knows_state) {
        result_leave(sorter->result, UNCHECKED_DOUBT, NULL,
                     "some inputs crashed under the fuzzer but not in a fresh process; look for a "
                     "race, or for state that is kept from one input to the next");
    }
    if (sorter->unconfirmed_limit > 0 && !knows_timeout(sorter)) {
        result_leave(sorter->result, UNCHECKED_BUDGET, NULL,
                     "an input seems to hang, which takes %s to confirm; give a longer --time or a "
                     "shorter --time-limit",
                     format_duration(sorter->unconfirmed_limit).text);
    }
    if (entry->looks_for_growth && entry_has_target(entry, FUZZ_PARSER) && !interrupted()) {
        note_hunt(&sorter->hunt, sorter->result);
    }
    growth_hunt_close(&sorter->hunt);
    seen_free(&sorter->paths);
    seen_free(&sorter->inputs);
    seen_free(&sorter->passed);
    fault_list_free(&sorter->known);
    string_list_free(&sorter->postponed);
}
