/* The parts of a night, in the order in which they run. Each is given its share in seconds. */
#pragma once

#include "history/review.h"
#include "measure/contest.h"
#include "nightly/night_state.h"

/* The command, its problems, --time and --out, for the caller to add to and free. With
 * `solvable_only`, problems that are only parsers are left out. */
string_list step_arguments(const night *tonight, const char *command, double seconds,
                           bool solvable_only);

/* Adds `name value`, if there is a value. */
void add_option(string_list *arguments, const char *name, const char *value);

void step_bench(night *tonight, double seconds);

/* Adds a note of the benchmarks that the stage's result says were left out. */
void note_left_out(stage *part);

/* Tries the sweep on the history, in a transaction that is never committed, and returns the id that
 * tonight's run had there. 0 if the history cannot be read; recording the night will say why. */
int64_t review_with_tonight(const night *tonight, review *reviewed);

/* The benchmarks that tonight's sweep alone would report, and their references. */
string_list find_suspects(const night *tonight);

/* `fuzz` or `verify`. */
void step_search(night *tonight, stage *part, double seconds);

/* Replays the open findings that no stage reported again, to learn which are fixed. */
void step_recheck(night *tonight);

/* Times the suspects again in fresh processes, which outvote a sweep that was only unlucky. */
void step_retime(night *tonight, const string_list *suspects, double seconds);

typedef enum project_part {
    PART_BENCHMARKS,
    PART_FUZZ,
    PART_KERNELS,
} project_part;

/* The keys of that part of a project that the plan takes. */
string_list project_keys(const night_plan *plan, project_part part);

/* The command, those keys, --project and --out, for the caller to add to and free. */
string_list project_arguments(const night *tonight, const char *command, project_part part);

/* A project's bench stage: builds it, and measures its suites. */
void step_survey(night *tonight, double seconds);

/* Runs the two steps below. The first may take all the time that is left, since without it there is
 * no telling a regression from the machine. The second gets `search_share` of the rest. */
void step_investigate(night *tonight, double search_share);

/* These take a review that includes tonight's `run`, and add to the night's checks. */
void step_confirm(night *tonight, const review *reviewed, int64_t run, double deadline);
void step_bisect(night *tonight, const review *reviewed, int64_t run, double deadline);
contest_rules night_contest_rules(const night *tonight, double deadline);

/* Counts the lines that a project's corpus reaches. */
void step_coverage(night *tonight, double seconds);

/* For the recheck and the record: the JSON findings of every stage, each with "problem", "stage"
 * and the "digest" of its saved file. */
json_t *tonights_findings(const night *tonight);

size_t count_unignored(const json_t *findings);

/* Stores the sweep as a run, in its commit's place, and returns the run's id. */
int64_t record_sweep(const night *tonight, database *store);
