#include "history/standing.h"

#include "history/noise.h"

#include <math.h>

static size_t first_run_of(const trend *benchmark, const change *step) {
    return benchmark->line->points[step->after->first].run;
}

/* A regression is undone once later changes to the code bring the time back to within the threshold
 * of what it was before. A step down that goes well beyond that is an improvement in its own right.
 */
static void settle(const trend *benchmark, change *regression, double threshold) {
    const change *end = benchmark->changes + benchmark->change_count;
    if (first_run_of(benchmark, regression) < benchmark->line->accepted_before) {
        regression->kind = CHANGE_ACCEPTED;
        return;
    }
    double excess = regression->size.value;
    for (change *later = regression + 1; later < end; later++) {
        excess += later->kind == CHANGE_MACHINE ? 0 : later->size.value;
        if (excess < threshold) {
            regression->kind = CHANGE_UNDONE;
            later->kind = excess > -threshold ? CHANGE_RECOVERY : later->kind;
            return;
        }
    }
}

/* A few fast runs do not set a standard that the usual speed then falls short of. What the return
 * goes beyond the usual speed is still a regression. */
static void excuse_return(change *dip, change *back, double threshold) {
    if (dip->kind != CHANGE_IMPROVEMENT || dip->after->end - dip->after->first > BRIEF_RUNS) {
        return;
    }
    double excess = dip->size.value + back->size.value;
    if (excess > -threshold) {
        dip->kind = CHANGE_UNDONE;
    }
    if (excess < threshold) {
        back->kind = CHANGE_RECOVERY;
    }
}

/* The earliest open regression, or else the last change to the code if it is a fresh improvement.
 */
static const change *find_cause(const trend *benchmark) {
    const change *last = NULL;
    for (size_t i = 0; i < benchmark->change_count; i++) {
        const change *step = &benchmark->changes[i];
        if (step->kind == CHANGE_REGRESSION) {
            return step;
        }
        last = step->kind == CHANGE_MACHINE ? last : step;
    }
    bool stands = last && last->kind == CHANGE_IMPROVEMENT &&
                  first_run_of(benchmark, last) >= benchmark->line->accepted_before;
    return stands ? last : NULL;
}

/* The ratio may come from another measurement, or leave out the machine's share. The two values are
 * still the series' own. */
static judgement judge_since_cause(const trend *benchmark) {
    const change *cause = benchmark->cause;
    estimate total = cause->size;
    for (const change *later = cause + 1; later < benchmark->changes + benchmark->change_count;
         later++) {
        total = later->kind == CHANGE_MACHINE ? total : estimate_sum(total, later->size);
    }
    const series *line = benchmark->line;
    const stretch *present = &benchmark->levels.stretches[benchmark->levels.count - 1];
    judgement judged = judge_change(line->name, line->gauge,
                                    gauge_value(&line->gauge, cause->after[-1].level), total, true);
    judged.new_value = gauge_value(&line->gauge, present->level);
    return judged;
}

/* The last run against the others of its stretch. It cannot be a change, or there would be a cut.
 */
static judgement judge_last_run(const trend *benchmark) {
    const segmentation *levels = &benchmark->levels;
    const stretch *present = &levels->stretches[levels->count - 1];
    const series *line = benchmark->line;
    double last = gauge_cost(&line->gauge, series_last(line)->value);
    double others = (double)(present->end - present->first - 1);
    double level = others > 0 ? present->level + (present->level - levels->last) / others : last;
    estimate difference = {last - level, levels->noise * levels->noise * (1 + 1 / fmax(1, others)),
                           levels->freedom};
    judgement judged =
        judge_change(line->name, line->gauge, gauge_value(&line->gauge, level), difference, false);
    const change *step = levels->count > 1 ? &benchmark->changes[levels->count - 2] : NULL;
    if (step && step->kind == CHANGE_MACHINE) {
        judged.note = "the machine's speed changed";
    } else if (step && step->kind == CHANGE_NEUTRAL && others == 0) {
        judged = judge_change(line->name, line->gauge, gauge_value(&line->gauge, present[-1].level),
                              step->size, true);
    }
    const confirmation *made = benchmark->last_confirmation;
    if (made && !made->is_step) {
        judged = judge_change(line->name, line->gauge, judged.old_value, made->change, false);
        judged.new_value = series_last(line)->value;
        judged.note = "it is no worse than its last good commit, side by side";
    }
    return judged;
}

void judge_standing(trend *benchmark) {
    bool is_missing = benchmark->is_missing;
    const series *line = benchmark->line;
    for (size_t i = 0; i < benchmark->change_count; i++) {
        change *step = &benchmark->changes[i];
        if (step->kind == CHANGE_REGRESSION && i > 0 && !step->confirmation) {
            excuse_return(step - 1, step, line->gauge.threshold);
        }
        if (step->kind == CHANGE_REGRESSION) {
            settle(benchmark, step, line->gauge.threshold);
        }
        if (step->kind == CHANGE_REGRESSION &&
            first_run_of(benchmark, step) >= line->alerted_before) {
            benchmark->unreported = step;
        }
    }
    const change *cause = find_cause(benchmark);
    if (cause && (cause->kind == CHANGE_REGRESSION || !is_missing)) {
        benchmark->cause = cause;
        benchmark->judged = judge_since_cause(benchmark);
    } else if (is_missing) {
        benchmark->judged = judge_absent(line->name, line->gauge, series_last(line)->value, NAN);
    } else if (line->count == 1) {
        benchmark->judged = judge_absent(line->name, line->gauge, NAN, series_last(line)->value);
        benchmark->judged.note = line->restart_reason;
    } else {
        benchmark->judged = judge_last_run(benchmark);
    }
}
