/* Finding a run by its commit, a tag or a date. */
#pragma once

#include "build/git.h"
#include "history/history.h"

/* The checkout that the history is about: its project's, or else the one that spar runs in. It has
 * no `top` if git knows none of the latest commits there, or if the history holds several projects.
 */
repository history_checkout(database *store, const history *past);

typedef struct named_run {
    size_t place;  /* among the history's runs */
    bool is_exact; /* false if it is only the last run before the commit that was named */
} named_run;

/* Of several runs that fit, it takes the last one before the place `end`, if there is one. */
bool find_run(const history *past, const repository *checkout, const char *name, size_t end,
              named_run *found, failure *error);

/* [{"name", "run", "exact"}], the newest first, where runs count from 1. */
json_t *tags_json(const history *past, const repository *checkout);
