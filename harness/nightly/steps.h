/* The parts of a night, in the order in which they run. Each is given its share in seconds. */
#pragma once

#include "nightly/night_state.h"

/* The command, its problems, --time and --out, for the caller to add to and free. With
 * `solvable_only`, problems that are only parsers are left out. */
string_list step_arguments(const night *tonight, const char *command, double seconds,
                           bool solvable_only);

/* Adds `name value`, if there is a value. */
void add_option(string_list *arguments, const char *name, const char *value);

void step_bench(night *tonight, double seconds);

/* The benchmarks that tonight's sweep alone would report, and their references. */
string_list find_suspects(const night *tonight);

/* `fuzz` or `verify`. */
void step_search(night *tonight, stage *part, double seconds);

/* Replays the open findings that no stage reported again, to learn which are fixed. */
void step_recheck(night *tonight);

/* Times the suspects again in fresh processes, which outvote a sweep that was only unlucky. */
void step_retime(night *tonight, const string_list *suspects, double seconds);

/* For the recheck and the record: the JSON findings of every stage, each with "problem", "stage"
 * and the "digest" of its saved file. */
json_t *tonights_findings(const night *tonight);
