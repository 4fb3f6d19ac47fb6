/* A project's suspects are measured again, side by side with their last good commit. */
#include "nightly/steps.h"

#include "base/interrupt.h"
#include "base/machine.h"
#include "base/paths.h"
#include "bench/suites/against.h"
#include "nightly/suspects.h"

#include <math.h>
#include <string.h>

/* An edit anywhere moves all the code after it, and that alone can change a time by this much. */
static const double MOST_BY_LAYOUT = 0.2;

ab_rules night_ab_rules(const night *tonight, double deadline) {
    const night_plan *plan = &tonight->plan;
    ab_rules rules = ab_usual_rules(plan->threshold_percent, &plan->targets->rules,
                                    plan->jobs ? plan->jobs : machine_cpus());
    rules.how.out = tonight->whole_out;
    rules.how.deadline = deadline;
    return rules;
}

static bool is_by_instructions(const suspect *who) {
    return who->line->gauge.metric == METRIC_INSTRUCTIONS;
}

/* Suspects with one good commit and one kind of measuring share a build and an A/B test. */
static bool go_together(const suspect *a, const suspect *b) {
    return strcmp(a->good_commit, b->good_commit) == 0 &&
           is_by_instructions(a) == is_by_instructions(b);
}

/* Tonight's commit can be the next good one only if it is what was measured, and is known to be no
 * worse than the steps so far say. Else small changes could add up unseen. */
static void set_anchor(const night *tonight, const suspect *who, bool is_clear,
                       confirmation *made) {
    bool has_uncommitted_step = !patch_is_empty(&tonight->changes) &&
                                ((made->is_step && made->change.value > 0) || who->offset != 0);
    if (has_uncommitted_step || (!made->is_step && !is_clear)) {
        made->anchor = (char *)who->good_commit;
        made->offset = who->offset + (made->is_step ? made->change.value : 0);
    }
}

/* `judged` is NULL where the two sides count as the same code. */
static void add_confirmation(night *tonight, const suspect *who, const judgement *judged,
                             json_t *cause) {
    double threshold = who->line->gauge.threshold;
    estimate total = judged ? judged->change : (estimate){.freedom = 1};
    bool has_changed =
        judged && (judged->verdict == SPEED_REGRESSION || judged->verdict == SPEED_IMPROVEMENT);
    confirmation made = {.series = who->line->id,
                         .after_run = who->after_run,
                         .good_commit = (char *)who->good_commit,
                         .change = {total.value - who->offset, total.variance, total.freedom}};
    double margin = estimate_margin(made.change);
    /* Against a known offset, what has gone is the whole of it or is judged like any other change.
     */
    bool has_gone =
        who->offset != 0 && !has_changed && fabs(total.value) + margin < fabs(who->offset);
    if (has_gone) {
        made.change.value = -who->offset;
    }
    made.is_step = has_gone || (has_changed && fabs(made.change.value) >= fmax(threshold, margin));
    bool is_clear = !judged || (judged->verdict != SPEED_INCONCLUSIVE &&
                                made.change.value <= fmax(margin, threshold / 4));
    /* A gain that is not committed sets no standard, or dropping it would be a regression. */
    if (made.is_step && total.value < 0 && who->offset == 0 &&
        tonight->changes.replaced.count > 0) {
        made.is_step = is_clear = false;
    }
    set_anchor(tonight, who, is_clear, &made);
    if (made.is_step && made.change.value > 0) {
        made.search_good = made.good_commit;
        made.cause = cause;
    }
    if (!who->is_second_look || made.search_good) {
        confirmations_add(&tonight->confirmations, &made);
    }
}

/* A step waits for one night. If that has no time either, two nights have shown it, and the history
 * judges it alone. */
static void postpone(night *tonight, const suspect *who) {
    bool waits = who->shows_step && !who->was_postponed;
    unchecked_add(&tonight->result.unchecked, UNCHECKED_BUDGET, who->line->name, "%s",
                  waits ? NOT_CONFIRMED
                        : "it may have changed, and there was no time to measure it beside its "
                          "last good commit");
}

static void leave_unchecked(night *tonight, const suspect *who, bool is_cut, unchecked_kind kind,
                            const char *why) {
    unchecked_list *list = &tonight->result.unchecked;
    if (who->is_second_look) {
        unchecked_add(list, is_cut ? UNCHECKED_BUDGET : kind, who->line->name,
                      "it is no slower than its last good commit, but could not be measured beside "
                      "an older one: %s",
                      is_cut ? "no time was left" : why);
    } else if (is_cut) {
        postpone(tonight, who);
    } else {
        unchecked_add(list, kind, who->line->name,
                      "it could not be measured beside its last good commit: %s", why);
    }
}

/* The machine does not change a count. So what clean builds do not show lies in the user's own
 * tree. */
static void doubt_count(night *tonight, const suspect *who) {
    const confirmation *made = confirmations_find(&tonight->confirmations, who->line->id, 0);
    const point *last = series_last(who->line);
    if (is_by_instructions(who) && who->shows_step && made && !made->is_step &&
        last->value > last[-1].value) {
        unchecked_add(&tonight->result.unchecked, UNCHECKED_DOUBT, who->line->name,
                      "it runs more instructions than before, though clean builds are alike; look "
                      "for a stale build, "
                      "a file that git ignores or a new library");
    }
}

static const suite_fault *fault_of(const ab_test *ab, const char *name) {
    for (size_t side = SIDES; side-- > 0;) {
        const unit_list *units = &ab->units[side];
        for (const suite_fault *each = units->faults; each < units->faults + units->fault_count;
             each++) {
            if (path_is_under(name, each->suite->name)) {
                return each;
            }
        }
    }
    return NULL;
}

/* Waiting longer is no matter of layout, so the CPU time must have moved too. */
static bool may_be_layout(const suspect *who, const compared_benchmark *found,
                          const judgement *judged) {
    const judgement *cpu = compared_metric(found, metric_name(METRIC_CPU_TIME));
    return who->is_same_work && who->offset == 0 && who->line->gauge.metric == METRIC_WALL_TIME &&
           (judged->verdict == SPEED_REGRESSION || judged->verdict == SPEED_IMPROVEMENT) &&
           fabs(judged->change.value) < log1p(MOST_BY_LAYOUT) && cpu &&
           cpu->change.value / judged->change.value > 0.5;
}

static void put_down_to_layout(night *tonight, const suspect *who, const judgement *judged) {
    if (judged->verdict == SPEED_REGRESSION) {
        unchecked_add(&tonight->result.unchecked, UNCHECKED_DOUBT, who->line->name,
                      "it is %.0f%% slower than at %.7s with the same instructions, as can come of "
                      "where the code "
                      "happens to lie",
                      100 * (judged->ratio - 1), who->good_commit);
    }
    add_confirmation(tonight, who, NULL, NULL);
}

/* An A/B test that was cut short still counts where it reached a verdict. */
static void take_verdict(night *tonight, const suspect *who, const ab_test *ab) {
    const compared_benchmark *found = comparison_find(&ab->compared, who->line->name);
    const judgement *judged = compared_metric(found, metric_name(who->line->gauge.metric));
    const suite_fault *fault = fault_of(ab, who->line->name);
    if (judged && may_be_layout(who, found, judged)) {
        put_down_to_layout(tonight, who, judged);
    } else if (judged && !isnan(judged->ratio) &&
               (!ab->was_cut || judged->verdict != SPEED_INCONCLUSIVE)) {
        add_confirmation(tonight, who, judged, found->cause);
        doubt_count(tonight, who);
    } else {
        leave_unchecked(tonight, who, ab->was_cut,
                        fault && fault->suite->shared_program ? UNCHECKED_BROKEN : UNCHECKED_DOUBT,
                        fault ? fault->cause.message
                              : "one of the two gives no such figure for it");
    }
}

static bool run_ab_test(night *tonight, const suspect_list *group, const char *commit,
                        double deadline, failure *error) {
    string_list names = {0};
    for (size_t i = 0; i < group->count; i++) {
        string_list_add(&names, group->items[i].line->name);
    }
    ab_rules rules = night_ab_rules(tonight, deadline);
    rules.chosen.names = &names;
    rules.by_instructions = is_by_instructions(group->items);
    rules.explains = true;
    rules.seconds = (deadline - clock_seconds()) /
                    2; /* the rest is for the builds, and for counting the functions */
    two_builds both = {0};
    bool ok = against_commit(&both, tonight->plan.targets, commit, tonight->head, &tonight->changes,
                             &rules, error);
    for (size_t i = 0; ok && i < group->count; i++) {
        take_verdict(tonight, &group->items[i], &both.ab);
    }
    two_builds_free(&both);
    string_list_free(&names);
    return ok;
}

static void confirm_group(night *tonight, const suspect_list *group, double deadline) {
    failure cause = {0};
    const char *good = group->items[0].good_commit;
    char *commit = strcmp(good, tonight->head) == 0 ? heap_copy(good)
                   : clock_seconds() < deadline
                       ? repository_resolve(&tonight->plan.targets->repo, good, &cause)
                       : NULL;
    bool is_same =
        commit && patch_is_empty(&tonight->changes) && strcmp(commit, tonight->head) == 0;
    bool is_held = commit && !is_same && clock_seconds() < deadline && !interrupted() &&
                   run_ab_test(tonight, group, commit, deadline, &cause);
    for (const suspect *who = group->items; !is_held && who < group->items + group->count; who++) {
        if (is_same) {
            add_confirmation(tonight, who, NULL, NULL);
            doubt_count(tonight, who);
        } else {
            leave_unchecked(tonight, who, interrupted() || clock_seconds() >= deadline,
                            UNCHECKED_DOUBT, cause.message);
        }
    }
    free(commit);
}

/* Those that go with the first, which are marked as checked. */
static suspect_list take_group(suspect *first, const suspect *end) {
    suspect_list group = {heap_zeroed((size_t)(end - first), sizeof *group.items)};
    for (suspect *each = first; each < end; each++) {
        if (go_together(first, each)) {
            each->is_taken = true;
            group.items[group.count++] = *each;
        }
    }
    return group;
}

static void confirm_all(night *tonight, suspect_list *suspects, double deadline) {
    for (size_t i = 0; i < suspects->count; i++) {
        if (!suspects->items[i].is_taken) {
            suspect_list group = take_group(&suspects->items[i], suspects->items + suspects->count);
            confirm_group(tonight, &group, deadline);
            free(group.items);
        }
    }
}

/* Keeps those that were cleared, but whose values show a step, for a look at an older commit. */
static void keep_doubtful(const night *tonight, suspect_list *suspects) {
    size_t kept = 0;
    for (const suspect *who = suspects->items; who < suspects->items + suspects->count; who++) {
        const confirmation *made = confirmations_find(&tonight->confirmations, who->line->id, 0);
        if (made && !made->is_step && who->older &&
            strcmp(who->older->commit, who->good_commit) != 0) {
            suspects->items[kept++] =
                (suspect){who->line, who->older->commit, .after_run = who->older->id,
                          .is_same_work = who->is_same_work, .is_second_look = true};
        }
    }
    suspects->count = kept;
}

static void note_confirmations(night *tonight) {
    size_t made = tonight->confirmations.count;
    size_t worse = 0;
    for (size_t i = 0; i < made; i++) {
        worse += tonight->confirmations.items[i].is_step &&
                 tonight->confirmations.items[i].change.value > 0;
    }
    if (made > 0) {
        string_list_take(
            &tonight->bench.notes,
            heap_format("%zu time%s measured again beside the last good commit; %zu got worse",
                        made, made == 1 ? " or count was" : "s or counts were", worse));
    }
}

void step_confirm(night *tonight, const review *reviewed, int64_t run, double deadline) {
    suspect_list suspects = choose_suspects(reviewed, run);
    confirm_all(tonight, &suspects, deadline);
    keep_doubtful(tonight, &suspects);
    confirm_all(tonight, &suspects, deadline);
    free(suspects.items);
    note_confirmations(tonight);
}
