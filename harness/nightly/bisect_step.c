/* The search for the commits behind a project's confirmed regressions, tonight's and older ones. */
#include "nightly/steps.h"

#include "base/interrupt.h"
#include "measure/bisection.h"
#include "measure/commit_path.h"
#include "json/json.h"

#include <math.h>
#include <string.h>

/* Searches that an earlier night began go on, unless the regression was mended or accepted since.
 */
static void reopen_searches(night *tonight, const review *reviewed, int64_t run) {
    for (size_t i = 0; i < reviewed->past.series_count; i++) {
        const trend *benchmark = &reviewed->trends[i];
        bool ran_tonight = reviewed->past.runs[series_last(benchmark->line)->run].id == run;
        for (size_t at = 0; ran_tonight && at < benchmark->change_count; at++) {
            const change *step = &benchmark->changes[at];
            if (step->kind == CHANGE_REGRESSION && step->confirmation &&
                step->confirmation->search_good) {
                checks_add(&tonight->checks, step->confirmation);
            }
        }
    }
}

static const trend *trend_of(const review *reviewed, const check *made) {
    const trend *benchmark = reviewed->trends;
    while (benchmark->line->id != made->series) {
        benchmark++;
    }
    return benchmark;
}

/* Whether it is of instructions whose time has regressed with them, and has its own search. */
static bool repeats_its_lead(const night *tonight, const trend *benchmark, const check *made) {
    bool repeats = false;
    for (size_t i = 0; i < tonight->checks.count; i++) {
        const check *other = &tonight->checks.items[i];
        repeats |= other != made && other->series == benchmark->lead->line->id &&
                   other->run == made->run && other->is_step && other->change.value > 0;
    }
    return repeats && benchmark->line->metric == METRIC_INSTRUCTIONS;
}

static void set_range(check *made, const char *good, const char *bad) {
    heap_replace(&made->search_good, good);
    heap_replace(&made->search_bad, bad);
}

/* Says how the search stands, in a copy of the cause, which other checks may share. */
static void set_state(check *made, const char *state) {
    json_t *cause = made->cause ? json_copy(made->cause) : json_object();
    json_object_set_new(cause, "search", json_text(state));
    json_decref(made->cause);
    made->cause = cause;
}

static void wait_for_commit(const night *tonight, check *made) {
    set_range(made, tonight->head, NULL);
    set_state(made, "the cause is in changes that are not committed");
}

/* Clean builds of the two commits are alike. So it was the working tree: its changes, or else only
 * the way in which it is built here, which is no regression of the code's. */
static void take_alike(const night *tonight, check *made) {
    if (tonight->is_dirty) {
        wait_for_commit(tonight, made);
        return;
    }
    set_range(made, NULL, NULL);
    set_state(made, "fresh builds of the two commits are alike");
    if (made->run == 0) {
        made->is_step = false;
        made->change.value = 0;
    }
}

static void take_outcome(const night *tonight, check *made, const bisection *search,
                         bisection_outcome outcome, const failure *cause) {
    if (outcome == BISECTION_FAILED && interrupted()) {
        set_state(made, "the next night goes on bisecting");
    } else if (outcome == BISECTION_ALIKE) {
        take_alike(tonight, made);
    } else if (outcome == BISECTION_UNFINISHED) {
        set_range(made, search->good, search->bad);
        char *state = heap_format("the next night goes on bisecting %s..%s",
                                  short_commit(search->good).text, short_commit(search->bad).text);
        set_state(made, state);
        free(state);
    } else if (outcome == BISECTION_FOUND) {
        set_range(made, NULL, NULL);
        json_decref(made->cause);
        made->cause = bisection_json(search);
    } else {
        set_range(made, NULL, NULL);
        set_state(made,
                  outcome == BISECTION_FAILED ? cause->message : "no one commit accounts for it");
    }
}

/* The threshold is half of the regression, which noise on either night cannot bridge. */
static bisection search_between(const night *tonight, const series *line, const check *made,
                                const char *good, const char *bad, double deadline) {
    bisection search = {tonight->plan.base,
                        line->name,
                        line->metric,
                        night_contest_rules(tonight, deadline),
                        .good = heap_copy(good),
                        .bad = heap_copy(bad)};
    double half = fmin(100 * expm1(made->change.value / 2), tonight->plan.threshold_percent);
    search.rules.least = (thresholds){half, half};
    return search;
}

/* The commit of another of tonight's regressions with the same good commit; or NULL. */
static const char *known_culprit(const night *tonight, const check *made) {
    for (const check *other = tonight->checks.items; other < made; other++) {
        if (other->run == made->run && member_text(other->cause, "commit") &&
            strcmp(other->good_commit, made->good_commit) == 0) {
            return member_text(other->cause, "commit");
        }
    }
    return NULL;
}

/* One commit often slows many benchmarks, and asking it first saves their searches. */
static bool try_known_culprit(const night *tonight, const series *line, check *made,
                              double deadline) {
    const char *culprit = known_culprit(tonight, made);
    string_list parents =
        culprit ? commit_parents(&tonight->plan.base->repo, culprit) : (string_list){0};
    bool is_found = false;
    if (parents.count > 0) {
        bisection search = search_between(tonight, line, made, parents.items[0], culprit, deadline);
        is_found = bisection_run(&search, &(failure){0}) == BISECTION_FOUND &&
                   log(search.ratio) >= made->change.value / 2;
        if (is_found) {
            take_outcome(tonight, made, &search, BISECTION_FOUND, NULL);
        }
        bisection_free(&search);
    }
    string_list_free(&parents);
    return is_found;
}

static void pursue(const night *tonight, const series *line, check *made, double deadline) {
    failure cause = {0};
    char *good = repository_resolve(&tonight->plan.base->repo, made->search_good, &cause);
    const char *bad = made->search_bad ? made->search_bad : tonight->head;
    if (!good) {
        take_outcome(tonight, made, NULL, BISECTION_FAILED, &cause);
    } else if (strcmp(good, bad) == 0) {
        wait_for_commit(tonight, made);
    } else if (!try_known_culprit(tonight, line, made, deadline)) {
        bisection search = search_between(tonight, line, made, good, bad, deadline);
        take_outcome(tonight, made, &search, bisection_run(&search, &cause), &cause);
        bisection_free(&search);
    }
    free(good);
}

void step_bisect(night *tonight, const review *reviewed, int64_t run, double deadline) {
    reopen_searches(tonight, reviewed, run);
    for (size_t i = 0; i < tonight->checks.count; i++) {
        check *made = &tonight->checks.items[i];
        const trend *benchmark = trend_of(reviewed, made);
        if (made->search_good && repeats_its_lead(tonight, benchmark, made)) {
            set_range(made, NULL, NULL);
        } else if (made->search_good) {
            pursue(tonight, benchmark->line, made, deadline);
        }
    }
}
