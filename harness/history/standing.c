#include "history/standing.h"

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

static judgement judge_since_cause(const trend *benchmark, double threshold_percent) {
    const change *cause = benchmark->cause;
    estimate total = cause->size;
    for (const change *later = cause + 1; later < benchmark->changes + benchmark->change_count;
         later++) {
        total = later->kind == CHANGE_MACHINE ? total : estimate_sum(total, later->size);
    }
    return judge_change(benchmark->line->name, exp(cause->after[-1].level), total, true,
                        threshold_percent);
}

/* The last run against the others of its stretch. It cannot be a change, or there would be a cut.
 */
static judgement judge_last_run(const trend *benchmark, double threshold_percent) {
    const segmentation *levels = &benchmark->levels;
    const stretch *present = &levels->stretches[levels->count - 1];
    double last = log(series_last(benchmark->line)->seconds);
    double others = (double)(present->end - present->first - 1);
    double level = others > 0 ? present->level + (present->level - last) / others : last;
    estimate difference = {last - level, levels->noise * levels->noise * (1 + 1 / fmax(1, others)),
                           levels->freedom};
    judgement judged =
        judge_change(benchmark->line->name, exp(level), difference, false, threshold_percent);
    if (levels->count > 1 && benchmark->changes[levels->count - 2].kind == CHANGE_MACHINE) {
        judged.note = "the machine's speed changed";
    }
    return judged;
}

void judge_standing(trend *benchmark, bool is_missing, double threshold_percent) {
    const series *line = benchmark->line;
    for (size_t i = 0; i < benchmark->change_count; i++) {
        change *step = &benchmark->changes[i];
        if (step->kind == CHANGE_REGRESSION) {
            settle(benchmark, step, log_threshold(threshold_percent));
        }
        if (step->kind == CHANGE_REGRESSION &&
            first_run_of(benchmark, step) >= line->alerted_before) {
            benchmark->unreported = step;
        }
    }
    const change *cause = find_cause(benchmark);
    if (cause && (cause->kind == CHANGE_REGRESSION || !is_missing)) {
        benchmark->cause = cause;
        benchmark->judged = judge_since_cause(benchmark, threshold_percent);
    } else if (is_missing) {
        benchmark->judged = judge_absent(line->name, series_last(line)->seconds, NAN);
    } else if (line->count == 1) {
        benchmark->judged = judge_absent(line->name, NAN, series_last(line)->seconds);
        benchmark->judged.note = line->workload_changed ? "the workload changed" : NULL;
    } else {
        benchmark->judged = judge_last_run(benchmark, threshold_percent);
    }
}
