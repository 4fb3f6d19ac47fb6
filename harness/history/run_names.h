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

/* The last run, unless that is of another branch than the checkout's. */
named_run present_run(const history *past, const repository *checkout);

/* Whether git knows both commits, and the later run's does not descend from the earlier's. */
bool runs_have_diverged(const repository *checkout, const stored_run *earlier,
                        const stored_run *later);

/* Of several runs of a commit it takes the last; or the first, if the `later` run that it will be
 * compared with is one of them. `later` may be NULL. */
bool find_run(const history *past, const repository *checkout, const char *name,
              const stored_run *later, named_run *found, failure *error);

/* [{"name", "run", "exact"}], the newest first, where runs count from 1. */
json_t *tags_json(const history *past, const repository *checkout);
