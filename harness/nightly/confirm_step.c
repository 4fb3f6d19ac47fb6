/* A project's suspects are measured again, side by side with their last good commit. */
#include "nightly/steps.h"

#include "base/interrupt.h"
#include "base/machine.h"
#include "nightly/suspects.h"

#include <math.h>
#include <string.h>

static bool is_by_instructions(const suspect *who) {
    return who->line->metric == METRIC_INSTRUCTIONS;
}

/* Suspects with one good commit and one kind of measuring share a build and a contest. */
static bool go_together(const suspect *a, const suspect *b) {
    return strcmp(a->good_commit, b->good_commit) == 0 &&
           is_by_instructions(a) == is_by_instructions(b);
}

/* Tonight's commit can be the next good one only if it is what was measured, and is known to be no
 * worse than the steps so far say. Else small changes could add up unseen. */
static void set_anchor(const night *tonight, const suspect *who, bool is_clear, check *made) {
    bool has_uncommitted_step = tonight->is_dirty && (made->is_step || who->offset != 0);
    if (has_uncommitted_step || (!made->is_step && !is_clear)) {
        made->anchor = (char *)who->good_commit;
        made->offset = who->offset + (made->is_step ? made->change.value : 0);
    }
}

/* `judged` is NULL where both sides are one and the same commit. */
static void add_check(night *tonight, const suspect *who, const judgement *judged, json_t *cause) {
    double threshold = log_threshold(tonight->plan.threshold_percent);
    estimate total = judged ? judged->change : (estimate){.freedom = 1};
    bool has_changed =
        judged && (judged->verdict == SPEED_REGRESSION || judged->verdict == SPEED_IMPROVEMENT);
    check made = {.series = who->line->id,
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
    set_anchor(tonight, who, is_clear, &made);
    if (made.is_step && made.change.value > 0) {
        made.search_good = made.good_commit;
        made.cause = cause;
    }
    if (!who->is_second_look || made.search_good) {
        checks_add(&tonight->checks, &made);
    }
}

static void note_unchecked(night *tonight, const char *name, const char *why) {
    string_list_take(&tonight->bench.notes,
                     heap_format("could not measure %s again: %s", name, why));
}

/* A contest that was cut short still counts where it reached a verdict. */
static void take_verdict(night *tonight, const suspect *who, const contest *match) {
    const char *name = who->line->name;
    const compared_benchmark *found = comparison_find(&match->compared, name);
    const judgement *judged = found ? &found->metrics[who->line->metric] : NULL;
    if (judged && judged->name && !isnan(judged->ratio) &&
        (!match->was_cut || judged->verdict != SPEED_INCONCLUSIVE)) {
        add_check(tonight, who, judged, found->cause);
    } else if (!who->is_second_look) {
        char *absence =
            heap_format("the good commit gives no %s for it", metric_name(who->line->metric));
        note_unchecked(tonight, name, match->was_cut ? "no time was left" : absence);
        free(absence);
    }
}

static void hold_contest(night *tonight, const suspect_list *group, const project *good,
                         double deadline) {
    string_list names = {0};
    for (size_t i = 0; i < group->count; i++) {
        string_list_add(&names, group->items[i].line->name);
    }
    contest_rules rules = night_contest_rules(tonight, deadline);
    rules.chosen.names = &names;
    rules.by_instructions = is_by_instructions(group->items);
    rules.explains = true;
    /* The last quarter is for counting the functions. */
    rules.last_round = deadline - (deadline - clock_seconds()) / 4;
    contest match = {0};
    contest_run(&match, good, &tonight->plan.base->present, &rules, &(failure){0});
    for (size_t i = 0; i < group->count; i++) {
        take_verdict(tonight, &group->items[i], &match);
    }
    contest_free(&match);
    string_list_free(&names);
}

static void check_group(night *tonight, const suspect_list *group, double deadline) {
    const codebase *base = tonight->plan.base;
    failure cause = {0};
    revision good = {0};
    char *commit = repository_resolve(&base->repo, group->items[0].good_commit, &cause);
    if (commit && !tonight->is_dirty && strcmp(commit, tonight->head) == 0) {
        for (size_t i = 0; i < group->count; i++) {
            add_check(tonight, &group->items[i], NULL, NULL);
        }
    } else if (commit && revision_build(&good, base, commit, deadline, &cause)) {
        hold_contest(tonight, group, &good.plan, deadline);
    } else if (!group->items[0].is_second_look) {
        note_unchecked(tonight, group->count == 1 ? group->items[0].line->name : "the suspects",
                       cause.message);
    }
    revision_free(&good);
    free(commit);
}

/* Those that go with the first, which are marked as checked. */
static suspect_list take_group(suspect *first, const suspect *end) {
    suspect_list group = {heap_zeroed((size_t)(end - first), sizeof *group.items)};
    for (suspect *each = first; each < end; each++) {
        if (go_together(first, each)) {
            each->is_checked = true;
            group.items[group.count++] = *each;
        }
    }
    return group;
}

static void check_all(night *tonight, suspect_list *suspects, double deadline) {
    for (size_t i = 0; i < suspects->count && !interrupted(); i++) {
        if (!suspects->items[i].is_checked) {
            suspect_list group = take_group(&suspects->items[i], suspects->items + suspects->count);
            check_group(tonight, &group, deadline);
            free(group.items);
        }
    }
}

/* Keeps those that were cleared, but whose values show a step, for a look at an older commit. */
static void keep_doubtful(const night *tonight, suspect_list *suspects) {
    size_t kept = 0;
    for (const suspect *who = suspects->items; who < suspects->items + suspects->count; who++) {
        const check *made = checks_find(&tonight->checks, who->line->id, 0);
        if (made && !made->is_step && who->older &&
            strcmp(who->older->commit, who->good_commit) != 0) {
            suspects->items[kept++] = (suspect){
                who->line, who->older->commit, .after_run = who->older->id, .is_second_look = true};
        }
    }
    suspects->count = kept;
}

void step_confirm(night *tonight, const review *reviewed, int64_t run, double deadline) {
    suspect_list suspects = choose_suspects(reviewed, run);
    check_all(tonight, &suspects, deadline);
    keep_doubtful(tonight, &suspects);
    check_all(tonight, &suspects, deadline);
    free(suspects.items);
}
