/* The search for the commits behind a project's confirmed regressions, tonight's and older ones. */
#include "nightly/steps.h"

#include "base/interrupt.h"
#include "base/json/json.h"
#include "base/machine.h"
#include "bench/suites/against.h"
#include "bench/suites/bisection.h"
#include "bench/suites/commit_path.h"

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
                confirmations_add(&tonight->confirmations, step->confirmation);
            }
        }
    }
}

static const trend *trend_of(const review *reviewed, const confirmation *made) {
    const trend *benchmark = reviewed->trends;
    while (benchmark->line->id != made->series) {
        benchmark++;
    }
    return benchmark;
}

/* Whether it is of instructions whose time has regressed with them, and has its own search. */
static bool repeats_its_lead(const night *tonight, const trend *benchmark,
                             const confirmation *made) {
    bool repeats = false;
    for (size_t i = 0; i < tonight->confirmations.count; i++) {
        const confirmation *other = &tonight->confirmations.items[i];
        repeats |= other != made && other->series == benchmark->lead->line->id &&
                   other->run == made->run && other->is_step && other->change.value > 0;
    }
    return repeats && benchmark->line->gauge.metric == METRIC_INSTRUCTIONS;
}

static void set_range(confirmation *made, const char *good, const char *bad) {
    heap_replace(&made->search_good, good);
    heap_replace(&made->search_bad, bad);
}

/* Says how the search stands, in a copy of the cause, which other confirmations may share. */
static void set_state(confirmation *made, const char *state) {
    json_t *cause = made->cause ? json_copy(made->cause) : json_object();
    json_object_set_new(cause, "search", json_text(state));
    json_decref(made->cause);
    made->cause = cause;
}

static void wait_for_commit(const night *tonight, confirmation *made) {
    const size_t most_named = 5;
    const string_list *lists[] = {&tonight->changes.replaced, &tonight->changes.untracked};
    spar_text state = {0};
    text_add(&state, "the cause is in changes that are not committed");
    size_t count = 0;
    for (size_t list = 0; list < COUNT_OF(lists); list++) {
        for (size_t i = 0; i < lists[list]->count && count++ < most_named; i++) {
            spar_printf(&state, "%s %s", count == 1 ? ":" : ",", lists[list]->items[i]);
        }
    }
    text_add(&state, count > most_named ? " and more" : "");
    set_range(made, tonight->head, NULL);
    set_state(made, text_string(&state));
    text_free(&state);
}

/* The two commits are alike. So it was the working tree's changes, or else noise. */
static void take_alike(const night *tonight, confirmation *made) {
    if (!patch_is_empty(&tonight->changes)) {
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

/* It takes over `cause`. Files that git does not know are then no reason to doubt tonight's commit.
 */
static void name_commit(const night *tonight, confirmation *made, json_t *cause) {
    set_range(made, NULL, NULL);
    json_decref(made->cause);
    made->cause = cause;
    if (made->run == 0 && tonight->changes.replaced.count == 0) {
        heap_replace(&made->anchor, NULL);
        made->offset = 0;
    }
}

static void take_outcome(const night *tonight, confirmation *made, const bisection *search,
                         bisection_outcome outcome, const failure *cause) {
    if (outcome == BISECTION_FAILED && interrupted()) {
        set_state(made, "the next night goes on bisecting");
    } else if (outcome == BISECTION_ALIKE) {
        take_alike(tonight, made);
    } else if (outcome == BISECTION_UNFINISHED) {
        set_range(made, search->good, search->bad);
        char *state = heap_format("%s%sthe next night goes on bisecting %s..%s",
                                  search->obstacle.message, search->obstacle.message[0] ? "; " : "",
                                  short_commit(search->good).text, short_commit(search->bad).text);
        set_state(made, state);
        free(state);
    } else if (outcome == BISECTION_FOUND) {
        name_commit(tonight, made, bisection_json(search));
    } else {
        set_range(made, NULL, NULL);
        set_state(made,
                  outcome == BISECTION_FAILED ? cause->message : "no one commit accounts for it");
    }
}

/* The threshold is half of the regression, which noise on either night cannot bridge. */
static bisection search_between(const night *tonight, const series *line, const confirmation *made,
                                const char *good, const char *bad, double deadline) {
    return (bisection){tonight->plan.targets,
                       line->name,
                       metric_name(line->gauge.metric),
                       night_ab_rules(tonight, deadline),
                       .threshold = fmin(made->change.value / 2, line->gauge.threshold),
                       .good = heap_copy(good),
                       .bad = heap_copy(bad)};
}

/* Whether `other` still seeks its commit where `found` has just found one. */
static bool may_share_commit(const confirmation *found, const confirmation *other) {
    return other > found && other->search_good && other->run == found->run &&
           strcmp(other->good_commit, found->good_commit) == 0;
}

static void share_commit(const night *tonight, const confirmation *found, confirmation *other,
                         double ratio) {
    json_t *cause = other->cause ? json_copy(other->cause) : json_object();
    json_object_del(cause, "search");
    for (const char *const *key = (const char *[]){"commit", "subject", "or_one_of", NULL}; *key;
         key++) {
        json_object_set(cause, *key, json_object_get(found->cause, *key));
    }
    json_object_set_new(cause, "commit_ratio", json_figure(ratio));
    name_commit(tonight, other, cause);
}

static bool measure_commit(const bisection *search, const string_list *names, bool by_instructions,
                           two_builds *both) {
    ab_rules rules = search->rules;
    rules.chosen.names = names;
    rules.by_instructions = by_instructions;
    rules.counts_once = true;
    rules.least.instructions = rules.least.others = 100 * expm1(search->threshold);
    rules.least.are_fixed = true;
    rules.seconds = (rules.how.deadline - clock_seconds()) / 2;
    return names->count > 0 && clock_seconds() < rules.how.deadline &&
           revision_build(&both->sides[OLD_SIDE], search->base, search->good, NULL,
                          rules.how.deadline, &(failure){0}) &&
           revision_build(&both->sides[NEW_SIDE], search->base, search->bad, NULL,
                          rules.how.deadline, &(failure){0}) &&
           ab_test_run(&both->ab, &both->sides[OLD_SIDE].plan, &both->sides[NEW_SIDE].plan, &rules,
                       &(failure){0});
}

/* One commit often slows many benchmarks, and one more comparison then saves all their searches. If
 * it is the only commit since the good one, the night has made that comparison already. */
static void try_on_others(night *tonight, const review *reviewed, const confirmation *found,
                          const bisection *search, bool by_instructions) {
    confirmation *end = tonight->confirmations.items + tonight->confirmations.count;
    bool is_only = found->run == 0 && tonight->changes.replaced.count == 0 &&
                   strcmp(search->good, found->good_commit) == 0 &&
                   strcmp(search->bad, tonight->head) == 0;
    string_list names = {0};
    for (confirmation *other = tonight->confirmations.items; other < end; other++) {
        const series *line = trend_of(reviewed, other)->line;
        if (may_share_commit(found, other) && is_only) {
            share_commit(tonight, found, other, gauge_ratio(&line->gauge, other->change.value));
        } else if (may_share_commit(found, other) &&
                   (line->gauge.metric == METRIC_INSTRUCTIONS) == by_instructions) {
            string_list_add_once(&names, line->name);
        }
    }
    two_builds both = {0};
    bool is_measured = measure_commit(search, &names, by_instructions, &both);
    for (confirmation *other = tonight->confirmations.items; is_measured && other < end; other++) {
        const series *line = trend_of(reviewed, other)->line;
        const compared_benchmark *compared = comparison_find(&both.ab.compared, line->name);
        const judgement *judged = compared_metric(compared, metric_name(line->gauge.metric));
        if (may_share_commit(found, other) && judged && judged->verdict == SPEED_REGRESSION &&
            judged->change.value >= other->change.value / 2) {
            share_commit(tonight, found, other, judged->ratio);
        }
    }
    two_builds_free(&both);
    string_list_free(&names);
}

static void search_from(night *tonight, const review *reviewed, confirmation *made,
                        const char *good, const char *start, double deadline) {
    const char *bad = made->search_bad ? made->search_bad : tonight->head;
    bisection search =
        search_between(tonight, trend_of(reviewed, made)->line, made, start, bad, deadline);
    failure cause = {0};
    bisection_outcome outcome =
        strcmp(start, bad) == 0 ? BISECTION_ALIKE : bisection_run(&search, &cause);
    if (outcome == BISECTION_ALIKE && strcmp(start, good) != 0 &&
        tonight->changes.replaced.count == 0) {
        set_range(made, NULL, NULL);
        set_state(made, "what made it faster is no longer in the branch");
    } else {
        take_outcome(tonight, made, &search, outcome, &cause);
    }
    if (outcome == BISECTION_FOUND) {
        try_on_others(tonight, reviewed, made, &search, true);
        try_on_others(tonight, reviewed, made, &search, false);
    }
    bisection_free(&search);
}

/* After a squash or a reset the good commit is not in the branch, and the search starts where the
 * two part. */
static void pursue(night *tonight, const review *reviewed, confirmation *made, double deadline) {
    const repository *within = &tonight->plan.targets->repo;
    const char *bad = made->search_bad ? made->search_bad : tonight->head;
    if (strcmp(made->search_good, bad) == 0) {
        wait_for_commit(tonight, made);
        return;
    }
    if (interrupted() || clock_seconds() >= deadline) {
        set_state(made, "the next night goes on bisecting");
        return;
    }
    failure cause = {0};
    char *good = repository_resolve(within, made->search_good, &cause);
    char *fork = good ? git_answer(within->top, GIT_WORDS("merge-base", good, bad)) : NULL;
    if (!good) {
        take_outcome(tonight, made, NULL, BISECTION_FAILED, &cause);
    } else {
        search_from(tonight, reviewed, made, good, fork ? fork : good, deadline);
    }
    free(fork);
    free(good);
}

void step_bisect(night *tonight, const review *reviewed, int64_t run, double deadline) {
    reopen_searches(tonight, reviewed, run);
    confirmation *end = tonight->confirmations.items + tonight->confirmations.count;
    for (confirmation *made = tonight->confirmations.items; made < end; made++) {
        if (made->search_good && repeats_its_lead(tonight, trend_of(reviewed, made), made)) {
            set_range(made, NULL, NULL);
        }
    }
    for (confirmation *made = tonight->confirmations.items; made < end; made++) {
        if (made->search_good) {
            pursue(tonight, reviewed, made, deadline);
        }
    }
}
