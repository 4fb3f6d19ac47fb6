#include "measure/bisection.h"

#include "base/interrupt.h"
#include "base/machine.h"
#include "base/words.h"
#include "build/cache.h"
#include "measure/commit_path.h"
#include "output/style.h"
#include "json/json.h"

#include <math.h>
#include <string.h>

typedef enum trial_outcome {
    TRIAL_WORSE,
    TRIAL_NO_WORSE,
    TRIAL_UNMEASURED, /* see `error` */
    TRIAL_CUT,        /* by the deadline, or by what no other commit would escape; see `error` */
} trial_outcome;

/* For a trial that ends the search. */
static const bisection_outcome ENDINGS[] = {[TRIAL_WORSE] = BISECTION_FOUND,
                                            [TRIAL_NO_WORSE] = BISECTION_ALIKE,
                                            [TRIAL_UNMEASURED] = BISECTION_FAILED,
                                            [TRIAL_CUT] = BISECTION_UNFINISHED};

/* What one comparison of two commits asks. */
typedef struct question {
    metric measured;
    double cutoff; /* the least change that counts, as a difference of logarithms */
    bool is_kept;  /* its ratio and its cause become the search's */
} question;

static bool is_out_of_time(const bisection *search) {
    return interrupted() || clock_seconds() >= search->rules.how.deadline;
}

static trial_outcome refuse_absence(const contest *match, const char *const commits[SIDES],
                                    const char *name, failure *error) {
    size_t side = timings_lead(&match->results[OLD_SIDE], name) ? NEW_SIDE : OLD_SIDE;
    const char *message = member_text(match->results[side].failures, name);
    if (!message && match->bouts[side].fault_count > 0) {
        message = match->bouts[side].faults->cause.message;
    }
    if (!message && timings_lead(&match->results[side], name)) {
        message = "its workload, or what can be measured of it, is another";
    }
    failure_set(error, STATUS_USAGE, "%s cannot be measured at %s: %s", name,
                short_commit(commits[side]).text, message ? message : "there is no such benchmark");
    return TRIAL_UNMEASURED;
}

/* A full disk is no reason to skip a commit: the search would end on the wrong one. */
static bool meets_obstacle(bisection *search, const contest *match) {
    for (size_t side = 0; side < SIDES; side++) {
        const bout_list *bouts = &match->bouts[side];
        const suite_fault *fault = bouts->fault_count > 0 ? bouts->faults : NULL;
        if (fault && (fault->suite->shared_program ||
                      ran_out_of_disk(fault->suite->folder, fault->cause.message))) {
            search->obstacle = fault->cause;
            return true;
        }
    }
    return false;
}

static trial_outcome read_verdict(bisection *search, const contest *match,
                                  const char *const commits[SIDES], question asked,
                                  failure *error) {
    const compared_benchmark *found = comparison_find(&match->compared, search->benchmark);
    if (match->was_cut || meets_obstacle(search, match)) {
        return TRIAL_CUT;
    }
    /* What cannot be counted has been timed. */
    metric measured = found && !found->metrics[asked.measured].name ? found->lead : asked.measured;
    const judgement *judged = found ? &found->metrics[measured] : NULL;
    if (!judged || isnan(judged->ratio)) {
        return refuse_absence(match, commits, search->benchmark, error);
    }
    if (asked.is_kept) {
        search->ratio = judged->ratio;
        json_decref(search->cause);
        search->cause = json_incref(found->cause);
    }
    return judged->verdict == SPEED_REGRESSION ? TRIAL_WORSE : TRIAL_NO_WORSE;
}

static trial_outcome try_commits(bisection *search, const char *good, const char *bad,
                                 question asked, failure *error) {
    string_list names = {0};
    string_list_add(&names, search->benchmark);
    contest_rules rules = search->rules;
    rules.chosen = (selection){.names = &names};
    rules.by_instructions = asked.measured == METRIC_INSTRUCTIONS;
    rules.explains = asked.is_kept;
    rules.counts_once = !asked.is_kept;
    rules.least.instructions = rules.least.others = 100 * expm1(asked.cutoff);

    revision built[SIDES] = {0};
    contest match = {0};
    double deadline = rules.how.deadline;
    trial_outcome outcome = TRIAL_UNMEASURED;
    if (!is_out_of_time(search) &&
        revision_build(&built[OLD_SIDE], search->base, good, NULL, deadline, error) &&
        revision_build(&built[NEW_SIDE], search->base, bad, NULL, deadline, error) &&
        contest_run(&match, &built[OLD_SIDE].plan, &built[NEW_SIDE].plan, &rules, error)) {
        outcome = read_verdict(search, &match, (const char *const[]){good, bad}, asked, error);
    } else if (is_out_of_time(search)) {
        outcome = TRIAL_CUT;
    } else if (error->status == STATUS_ENVIRONMENT) {
        search->obstacle = *error;
        outcome = TRIAL_CUT;
    }
    contest_free(&match);
    revision_free(&built[OLD_SIDE]);
    revision_free(&built[NEW_SIDE]);
    string_list_free(&names);
    return outcome;
}

/* The place strictly between `low` and `high` that is nearest their middle and has not been
 * skipped; 0 if there is none. */
static size_t next_candidate(const bisection *search, const string_list *path, size_t low,
                             size_t high) {
    size_t best = 0;
    double middle = (double)(low + high) / 2;
    for (size_t at = low + 1; at < high; at++) {
        if ((best == 0 || fabs((double)at - middle) < fabs((double)best - middle)) &&
            !string_list_has(&search->skipped, path->items[at])) {
            best = at;
        }
    }
    return best;
}

/* False if time ran out. */
static bool narrow(bisection *search, const string_list *path, question asked) {
    size_t low = 0;
    size_t high = path->count - 1;
    trial_outcome outcome = TRIAL_NO_WORSE;
    for (size_t at = 0; outcome != TRIAL_CUT && (at = next_candidate(search, path, low, high));) {
        failure cause = {0};
        fprintf(stderr, "bisect: trying %s, of %zu that are left\n",
                short_commit(path->items[at]).text, high - low);
        outcome = try_commits(search, path->items[0], path->items[at], asked, &cause);
        low = outcome == TRIAL_NO_WORSE ? at : low;
        high = outcome == TRIAL_WORSE ? at : high;
        if (outcome == TRIAL_UNMEASURED) {
            print_warning("skipped: %s", cause.message);
            string_list_add(&search->skipped, path->items[at]);
        }
    }
    heap_replace(&search->good, path->items[low]);
    heap_replace(&search->bad, path->items[high]);
    string_list_free(&search->between);
    for (size_t at = low + 1; at < high; at++) {
        string_list_add(&search->between, path->items[at]);
    }
    return outcome != TRIAL_CUT;
}

/* Counts are exact and quick, so they guide the search where they explain most of the change. */
static question first_question(const bisection *search, question usual) {
    double growth = log(member_number(search->cause, "new_instructions") /
                        member_number(search->cause, "old_instructions"));
    double change = log(search->ratio);
    bool explains = search->measured == METRIC_WALL_TIME && growth >= change / 2;
    return explains ? (question){METRIC_INSTRUCTIONS, usual.cutoff * growth / change} : usual;
}

static double threshold_of(const bisection *search) {
    const thresholds *least = &search->rules.least;
    return log_threshold(search->measured == METRIC_INSTRUCTIONS ? least->instructions
                                                                 : least->others);
}

/* A search whose commit does not hold up is made once more, by the metric itself. */
static bisection_outcome search_path(bisection *search, const string_list *path, failure *error) {
    double half = log(search->ratio) / 2;
    question usual = {search->measured,
                      search->wants_first ? fmin(half, threshold_of(search)) : half};
    const question attempts[] = {first_question(search, usual), usual};
    question proof = {search->measured, usual.cutoff / 2, .is_kept = true};
    for (size_t i = 0; path->count > 2 && i < COUNT_OF(attempts); i++) {
        trial_outcome outcome = narrow(search, path, attempts[i])
                                    ? try_commits(search, search->good, search->bad, proof, error)
                                    : TRIAL_CUT;
        if (outcome != TRIAL_NO_WORSE) {
            return ENDINGS[outcome];
        }
    }
    return path->count > 2 ? BISECTION_DIFFUSE : BISECTION_FOUND;
}

static void swap_searches(bisection *a, bisection *b) {
    bisection held = *a;
    *a = *b;
    *b = held;
}

/* The branch's own commits are measured from where it forked. If it is no worse by itself, the
 * merge remains the answer. */
static bisection_outcome enter_branch(bisection *search, const char *tip) {
    const repository *within = &search->base->repo;
    bisection inner = {
        search->base,        search->benchmark,
        search->measured,    search->rules,
        search->wants_first, git_answer(within->top, GIT_WORDS("merge-base", search->good, tip)),
        heap_copy(tip)};
    double cutoff = 100 * expm1(fmin(log(search->ratio) / 2, threshold_of(search)));
    inner.rules.least = (thresholds){cutoff, cutoff};
    bisection_outcome outcome =
        inner.good ? bisection_run(&inner, &(failure){0}) : BISECTION_FAILED;
    if (outcome == BISECTION_FOUND || (outcome == BISECTION_UNFINISHED && inner.ratio > 0)) {
        words_append(&inner.skipped, &search->skipped);
        swap_searches(search, &inner);
    } else {
        search->obstacle = inner.obstacle;
    }
    bisection_free(&inner);
    return outcome;
}

static bisection_outcome look_behind_merge(bisection *search) {
    string_list parents = commit_parents(&search->base->repo, search->bad);
    bisection_outcome outcome = BISECTION_ALIKE;
    for (size_t i = 0; search->between.count == 0 && i < parents.count &&
                       outcome != BISECTION_FOUND && outcome != BISECTION_UNFINISHED;
         i++) {
        if (strcmp(parents.items[i], search->good) != 0) {
            outcome = enter_branch(search, parents.items[i]);
        }
    }
    string_list_free(&parents);
    return outcome == BISECTION_UNFINISHED ? outcome : BISECTION_FOUND;
}

bisection_outcome bisection_run(bisection *search, failure *error) {
    string_list path = {0};
    question ends = {search->measured, threshold_of(search), .is_kept = true};
    trial_outcome first = commit_path(&search->base->repo, search->good, search->bad, &path, error)
                              ? try_commits(search, search->good, search->bad, ends, error)
                              : TRIAL_UNMEASURED;
    bisection_outcome outcome =
        first == TRIAL_WORSE ? search_path(search, &path, error) : ENDINGS[first];
    string_list_free(&path);
    return outcome == BISECTION_FOUND ? look_behind_merge(search) : outcome;
}

json_t *bisection_json(const bisection *search) {
    char *title = repository_subject(&search->base->repo, search->bad);
    json_t *found =
        json_pack("{ss so sf so}", "commit", search->bad, "subject", json_text(title),
                  "commit_ratio", search->ratio, "or_one_of", json_strings(&search->between));
    json_object_update(found, search->cause);
    free(title);
    return found;
}

void bisection_free(bisection *search) {
    free(search->good);
    free(search->bad);
    json_decref(search->cause);
    string_list_free(&search->between);
    string_list_free(&search->skipped);
}
