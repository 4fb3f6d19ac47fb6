#include "fuzz/driver/triage.h"

#include "base/files.h"
#include "base/hash.h"
#include "base/interrupt.h"
#include "base/machine.h"
#include "findings/probe.h"
#include "findings/replay.h"
#include "fuzz/target/protocol.h"
#include "problem/problem_subject.h"
#include "subject/case_file.h"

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
    char *folder, *replay_command, *replay_options;
    probe retest;
    pipeline line;
} retesting;

static void retesting_open(retesting *self, triage *sorter, const fuzz_target *target) {
    const char *name = target->problem->name;
    *self =
        (retesting){.sorter = sorter,
                    .tested = problem_subject(target->problem),
                    .quick_settings = target_environment(target, FOR_REPLAY),
                    .explaining_settings = target_environment(target, FOR_EXPLAINING),
                    .folder = findings_folder(sorter->out, name),
                    .replay_command = replay_command_for(sorter->program, "fuzz", name, "--replay"),
                    .replay_options = heap_format(" --time-limit %gs", sorter->time_limit)};
    self->retest = (probe){&self->tested,
                           sorter->time_limit,
                           .memory = FUZZ_MEMORY,
                           .program = target->binary,
                           .quick_settings = self->quick_settings.items,
                           .explaining_settings = self->explaining_settings.items};
    self->line = (pipeline){&self->tested,
                            {self->folder, self->replay_command},
                            probe_tester(&self->retest),
                            .result = sorter->result};
}

static void retesting_close(retesting *self) {
    probe_close(&self->retest);
    string_list_free(&self->quick_settings);
    string_list_free(&self->explaining_settings);
    free(self->folder);
    free(self->replay_command);
    free(self->replay_options);
}

static void choose_replay(retesting *self, const finding *found) {
    bool needs_limit =
        found->verdict == VERDICT_TIMEOUT && self->sorter->time_limit != DEFAULT_FUZZ_TIME_LIMIT;
    self->line.findings.replay_options = needs_limit ? self->replay_options : NULL;
}

static double time_left(const triage *sorter) {
    return sorter->deadline + OVERTIME_SECONDS - clock_seconds();
}

static char *report_path(const char *input_path) {
    const char *dot = strrchr(input_path, '.');
    return heap_format("%.*s.txt", (int)(dot ? dot - input_path : 0), input_path);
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
    char *path = report_path(found->file);
    bool ok = is_case_file(path) || file_replace(path, report.data, report.length, error);
    free(path);
    text_free(&report);
    return ok;
}

static bool is_known(const triage *sorter, const finding *found) {
    if (found->verdict == VERDICT_OK) {
        return true;
    }
    char *cause = finding_cause(found);
    bool known = string_list_has(&sorter->causes, cause);
    free(cause);
    return known;
}

/* Addresses tell causes apart cheaply. The pipeline may yet find that several are one line. */
static bool follow(retesting *self, finding *found, text_edits edits, failure *error) {
    triage *sorter = self->sorter;
    string_list_take(&sorter->causes, finding_cause(found));
    /* Half is left for other findings, and a hang needs the time limit once more at the end. */
    double seconds =
        (time_left(sorter) - (found->verdict == VERDICT_TIMEOUT ? sorter->time_limit : 0)) / 2;
    self->line.shrink_seconds = seconds < SHRINK_SECONDS ? seconds : SHRINK_SECONDS;
    self->line.edits = edits;
    choose_replay(self, found);
    size_t position = sorter->result->finding_count;
    return pipeline_follow(&self->line, found, error) &&
           (sorter->result->finding_count == position ||
            save_report(&sorter->result->findings[position], error));
}

/* A glance settles most suspects. Only a hang of a new kind is given the whole time limit. */
static bool examine(retesting *self, const char *path, finding *found, failure *error) {
    triage *sorter = self->sorter;
    bool slow = false;
    bool ok = probe_examine(&self->retest, &found->input, PROBE_GLANCE, found, &slow, error);
    bool is_unsettled = slow ? sorter->slow_references < MOST_SLOW_REFERENCES
                             : found->verdict == VERDICT_TIMEOUT && !is_known(sorter, found);
    if (!ok || !is_unsettled) {
        return ok;
    }
    if (time_left(sorter) < sorter->time_limit) {
        string_list_add(&sorter->postponed, path);
        found->verdict = VERDICT_OK;
        return true;
    }
    ok = probe_examine(&self->retest, &found->input, PROBE_FULL, found, &slow, error);
    sorter->slow_references += slow;
    return ok;
}

static bool is_new(triage *sorter, const test_case *input) {
    label hash =
        format_hash(hash_bytes(text_string(&input->text), input->text.length, input->form));
    bool fresh = !string_list_has(&sorter->seen, hash.text);
    if (fresh) {
        string_list_add(&sorter->seen, hash.text);
    }
    return fresh;
}

static bool triage_file(retesting *self, const char *path, case_form form, text_edits edits,
                        failure *error) {
    triage *sorter = self->sorter;
    finding found = {.input.form = form};
    bool ok = file_read(path, &found.input.text, error);
    if (ok && found.input.text.length <= LONGEST_FUZZ_INPUT && is_new(sorter, &found.input)) {
        bool late = interrupted() || time_left(sorter) <= 0;
        ok = late || (examine(self, path, &found, error) &&
                      (is_known(sorter, &found) || follow(self, &found, edits, error)));
        if (late || !ok) {
            string_list_add(&sorter->postponed, path);
        }
    }
    finding_free(&found);
    return ok || interrupted();
}

bool triage_files(triage *sorter, const fuzz_target *target, const string_list *paths,
                  failure *error) {
    retesting again;
    retesting_open(&again, sorter, target);
    bool is_text = target->kind == TARGET_PARSER;
    bool ok = true;
    for (size_t i = 0; ok && i < paths->count; i++) {
        ok = triage_file(&again, paths->items[i], is_text ? CASE_BYTES : CASE_DRAWS,
                         is_text ? EDIT_TOKENS_AND_BYTES : EDIT_NOTHING, error);
    }
    retesting_close(&again);
    return ok;
}

/* Only what a fuzzer found has a report, and may be edited as freely as a fuzzer would. */
static text_edits edits_for_saved(const char *path) {
    char *report = report_path(path);
    bool is_own = is_file(report) && !is_case_file(report);
    free(report);
    return is_own ? EDIT_TOKENS_AND_BYTES : EDIT_NOTHING;
}

bool triage_saved(triage *sorter, const fuzz_target *target, failure *error) {
    retesting again;
    retesting_open(&again, sorter, target);
    string_list paths = {0};
    bool ok = store_list(again.folder, &paths, error);
    for (size_t i = 0; ok && i < paths.count; i++) {
        const char *path = paths.items[i]; /* a provisional one may be gone by its turn */
        ok = !is_file(path) ||
             triage_file(&again, path, case_form_of(path), edits_for_saved(path), error);
    }
    for (size_t i = 0; i < sorter->postponed.count; i++) {
        result_note(sorter->result, "there was no time to replay %s", sorter->postponed.items[i]);
    }
    string_list_free(&sorter->postponed);
    string_list_free(&paths);
    retesting_close(&again);
    return ok;
}

/* As bytes, a plain input meets every check of the parser too. */
static case_form form_to_replay(const fuzz_target *target, const char *path) {
    if (target->kind == TARGET_SOLVER) {
        return CASE_DRAWS;
    }
    return case_form_of(path) == CASE_PRINTED ? CASE_PRINTED : CASE_BYTES;
}

bool triage_replay(triage *sorter, const fuzz_target *target, const char *path, failure *error) {
    retesting again;
    retesting_open(&again, sorter, target);
    finding found = {.input.form = form_to_replay(target, path)};
    bool slow = false;
    bool ok =
        file_read(path, &found.input.text, error) &&
        (found.input.text.length <= LONGEST_FUZZ_INPUT ||
         FAIL(error, STATUS_USAGE, "%s is longer than the 1M that a fuzz target takes", path)) &&
        probe_examine(&again.retest, &found.input, PROBE_EXPLAINED, &found, &slow, error);
    sorter->result->cases += ok;
    if (ok && found.verdict != VERDICT_OK) {
        found.file = heap_copy(path);
        found.input.form = ends_with(path, ".in") ? CASE_TEXT : found.input.form;
        choose_replay(&again, &found);
        ok = pipeline_keep(&again.line, &found, error);
    } else if (ok && slow) {
        ok =
            FAIL(error, STATUS_USAGE, "%s: it is too slow to be checked; raise --time-limit", path);
    }
    finding_free(&found);
    retesting_close(&again);
    return ok;
}

target_kind target_kind_of_file(const char *path) {
    bool draws = ends_with(path, ".draws") || strstr(path, "/solver/afl/");
    return draws ? TARGET_SOLVER : TARGET_PARSER;
}

void triage_free(triage *sorter) {
    string_list_free(&sorter->seen);
    string_list_free(&sorter->causes);
    string_list_free(&sorter->postponed);
}
