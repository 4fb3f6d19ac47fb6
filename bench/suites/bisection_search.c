/* Narrowing a line of commits down to one. Nothing here builds or measures. */
#include "bench/suites/bisection.h"

#include "base/output/style.h"

#include <math.h>

/* For a trial that ends the search. */
static const bisection_outcome ENDINGS[] = {[TRIAL_WORSE] = BISECTION_FOUND,
                                            [TRIAL_NO_WORSE] = BISECTION_ALIKE,
                                            [TRIAL_UNMEASURED] = BISECTION_FAILED,
                                            [TRIAL_CUT] = BISECTION_UNFINISHED};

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
static bool narrow(bisection *search, const string_list *path, trial_function *try_two,
                   question asked) {
    size_t low = 0;
    size_t high = path->count - 1;
    trial_outcome outcome = TRIAL_NO_WORSE;
    for (size_t at = 0; outcome != TRIAL_CUT && (at = next_candidate(search, path, low, high));) {
        failure cause = {0};
        fprintf(stderr, "bisect: trying %s, of %zu that are left\n",
                short_commit(path->items[at]).text, high - low);
        outcome = try_two(search, path->items[0], path->items[at], asked, &cause);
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
    double share = (search->seeks_gain ? -growth : growth) / search->change;
    bool explains = metric_answers_to(METRIC_WALL_TIME, search->metric) && share >= 0.5;
    return explains ? (question){metric_name(METRIC_INSTRUCTIONS), usual.cutoff * share} : usual;
}

/* A search whose commit does not hold up is made once more, by the metric itself. */
static bisection_outcome search_path(bisection *search, const string_list *path,
                                     trial_function *try_two, failure *error) {
    double half = search->change / 2;
    question usual = {search->metric, search->wants_first ? fmin(half, search->threshold) : half};
    const question attempts[] = {first_question(search, usual), usual};
    question proof = {search->metric, usual.cutoff / 2, .is_kept = true};
    for (size_t i = 0; path->count > 2 && i < COUNT_OF(attempts); i++) {
        trial_outcome outcome = narrow(search, path, try_two, attempts[i])
                                    ? try_two(search, search->good, search->bad, proof, error)
                                    : TRIAL_CUT;
        if (outcome != TRIAL_NO_WORSE) {
            return ENDINGS[outcome];
        }
    }
    return path->count > 2 ? BISECTION_DIFFUSE : BISECTION_FOUND;
}

bisection_outcome bisection_along(bisection *search, const string_list *path,
                                  trial_function *try_two, failure *error) {
    question ends = {search->metric, search->threshold, .is_kept = true};
    trial_outcome first = try_two(search, search->good, search->bad, ends, error);
    return first == TRIAL_WORSE ? search_path(search, path, try_two, error) : ENDINGS[first];
}
