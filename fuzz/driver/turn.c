#include "fuzz/driver/turn.h"

#include "base/files.h"
#include "base/interrupt.h"
#include "base/machine.h"
#include "fuzz/driver/afl.h"
#include "fuzz/driver/dictionary.h"
#include "fuzz/driver/workspace.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static const double POLL_SECONDS = 0.25;
static const double STARTING_SECONDS = 5;
static const double PREPARING_SHARE = 0.4; /* the most of a turn that goes to the corpus */

double turn_recall(const contender *self) {
    workspace place = workspace_in(self->plan->out, &self->target);
    spar_text noted = {0};
    file_read(place.last_new, &noted, &(failure){0});
    self->tally->last_new = strtod(text_string(&noted), NULL);
    double last_run = file_time(place.afl);
    text_free(&noted);
    workspace_free(&place);
    return last_run;
}

/* The old queue is in the corpus before its folder goes, so a run killed here loses nothing. */
static bool prepare(const contender *self, const workspace *place, failure *error) {
    string_list queued = {0};
    bool is_first = self->turns == 1;
    bool ok = afl_list(place->afl, "queue", &queued, error) &&
              corpus_add_files(&place->inputs, &queued, error) &&
              (!is_first ||
               (dictionary_write(&self->target, place->tokens, error) &&
                corpus_seed(&place->inputs, self->plan->out, self->sorter->result, error) &&
                (self->target.kind != FUZZ_PARSER || corpus_add_blanks(&place->inputs, error)))) &&
              corpus_cull(&place->inputs, &place->suspects, self->gauge->counters, error);
    string_list_free(&queued);
    if (ok) {
        folder_remove(place->afl);
    }
    return ok;
}

/* afl-fuzz exits with 0 whatever it finds, so its folders are the only evidence. */
static bool look_for_faults(const contender *self, const workspace *place, failure *error) {
    string_list paths = {0};
    bool ok = workspace_list_suspects(place, &paths, error) &&
              triage_files(self->sorter, &self->target, &paths, error);
    string_list_free(&paths);
    return ok;
}

/* On a busy machine AFL++ may be slow to start, and a target's first turn waits for that. */
static double end_of_turn(const contender *self, uint64_t executions_before, double deadline) {
    bool has_begun = self->has_fuzzed || self->gauge->shared->executions > executions_before;
    return deadline + (has_begun ? 0 : STARTING_SECONDS);
}

static bool watch(const contender *self, const workspace *place, afl_fleet *fleet, double deadline,
                  failure *error) {
    char *title = heap_format("%s %s", self->target.entry->name, fuzz_kind_name(self->target.kind));
    uint64_t executions_before = self->gauge->shared->executions;
    bool ok = true;
    for (double now; ok &&
                     (now = clock_seconds()) < end_of_turn(self, executions_before, deadline) &&
                     !interrupted();) {
        meter_show(self->gauge, title);
        ok = afl_wait(fleet, fmin(POLL_SECONDS, fabs(deadline - now)), error) &&
             look_for_faults(self, place, error);
    }
    free(title);
    return ok;
}

static bool note_progress(contender *self, const workspace *place, double started, failure *error) {
    afl_add_figures(place->afl, &self->figures);
    afl_add_figures(place->afl, self->problem_figures);
    self->tally->edges = afl_edges(&self->figures);
    self->tally->total_edges = self->figures.total_edges;
    double last_new = afl_last_new_edge(place->afl);
    self->fuzzed_by_new =
        last_new > started ? self->fuzzed + last_new - started : self->fuzzed_by_new;
    self->fuzzed += calendar_seconds() - started;
    if (last_new == 0) {
        return true;
    }
    self->tally->last_new = last_new;
    char *line = heap_format("%.3f\n", last_new);
    bool ok = file_replace(place->last_new, line, strlen(line), error);
    free(line);
    return ok;
}

static bool run_fleet(contender *self, const workspace *place, double deadline, failure *error) {
    afl_fleet fleet = {.target = &self->target,
                       .corpus = place->inputs.folder,
                       .suspects = place->suspects.folder,
                       .folder = place->afl,
                       .dictionary = place->tokens,
                       .seed = self->plan->seed +
                               (uint64_t)(self->turns - 1) * (uint64_t)self->plan->jobs,
                       .jobs = self->plan->jobs,
                       .counters = self->gauge->counters};
    double started = calendar_seconds();
    self->sorter->listener = self->gauge->shared;
    self->gauge->shared->knows_hang = self->sorter->knows_hang;
    uint64_t executions_before = self->gauge->shared->executions;
    bool ok = afl_start(&fleet, error) && watch(self, place, &fleet, deadline, error);
    afl_stop(&fleet);
    self->has_fuzzed |= self->gauge->shared->executions > executions_before;
    self->sorter->listener = NULL;
    self->gauge->shared->knows_hang = false; /* or the next cull would lose slow inputs */
    return note_progress(self, place, started, ok ? error : &(failure){0}) && ok;
}

/* The cull leaves nothing if every input fails, or if a harness rejects them all. Only in the first
 * case can AFL++ not start from blank ones. A cull that is cut short leaves AFL++ to find that out.
 */
static bool fuzz(contender *self, const workspace *place, double deadline, failure *error) {
    string_list seeds = {0};
    bool ok = corpus_list(&place->inputs, &seeds, error);
    bool is_bare = seeds.count == 0;
    string_list_free(&seeds);
    ok = ok && (!is_bare ||
                (look_for_faults(self, place, error) && corpus_add_blanks(&place->inputs, error)));
    if (!ok || interrupted() || run_fleet(self, place, deadline, error)) {
        return ok;
    }
    self->is_stuck = (is_bare || strstr(error->message, "one valid input seed")) &&
                     self->sorter->result->finding_count > 0;
    if (self->is_stuck) {
        result_leave(self->sorter->result, UNCHECKED_BROKEN, NULL,
                     "every input to start from fails, so nothing was fuzzed");
    }
    return self->is_stuck;
}

/* Leaves among the suspects just those that there was no time for. The next turn starts with them.
 */
static bool keep_postponed(const contender *self, const workspace *place, failure *error) {
    string_list *postponed = &self->sorter->postponed;
    string_list paths = {0};
    bool ok = corpus_list(&place->suspects, &paths, error);
    for (size_t i = 0; ok && i < paths.count; i++) {
        if (!string_list_has(postponed, paths.items[i])) {
            remove(paths.items[i]);
        }
    }
    for (size_t i = 0; ok && i < postponed->count; i++) {
        ok = string_list_has(&paths, postponed->items[i]) ||
             corpus_add_file(&place->suspects, postponed->items[i], error);
    }
    string_list_free(postponed);
    string_list_free(&paths);
    return ok;
}

/* A file that AFL++ was still writing may have been read too soon, so all are looked at again. */
static bool run_locked(contender *self, workspace *place, double deadline, failure *error) {
    double started = clock_seconds();
    place->inputs.deadline = started + PREPARING_SHARE * (deadline - started);
    bool ok = prepare(self, place, error) && fuzz(self, place, deadline, error);
    self->tally->seconds += clock_seconds() - started;
    triage_forget_paths(self->sorter);
    ok = ok && look_for_faults(self, place, error) && keep_postponed(self, place, error);
    triage_forget_paths(self->sorter);
    return ok;
}

bool turn_run(contender *self, double seconds, failure *error) {
    double deadline = clock_seconds() + seconds;
    workspace place = workspace_in(self->plan->out, &self->target);
    fuzz_counters *counted = self->gauge->shared;
    uint64_t executions_before = counted->executions;
    self->turns++;
    bool ok = workspace_lock(&place, error) && run_locked(self, &place, deadline, error);
    self->tally->executions += counted->executions - executions_before;
    if (atomic_exchange(&counted->mutator_deaths, 0) > 0) {
        result_leave(self->sorter->result, UNCHECKED_DOUBT, NULL,
                     "LLVMFuzzerCustomMutator crashed or hung on some inputs");
    }
    workspace_free(&place);
    return ok;
}

void turn_note_waiting(const contender *self) {
    workspace place = workspace_in(self->plan->out, &self->target);
    string_list paths = {0};
    if (corpus_list(&place.suspects, &paths, &(failure){0}) && paths.count > 0) {
        result_leave(self->sorter->result, UNCHECKED_BUDGET, NULL,
                     "there was no time to replay %zu of the inputs that may fail; they wait in %s "
                     "for the next run",
                     paths.count, place.suspects.folder);
    }
    string_list_free(&paths);
    workspace_free(&place);
}
