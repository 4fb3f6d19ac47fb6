#include "history/alarm.h"

#include "result/verdicts.h"

bool trend_raises_alarm(const review *reviewed, const trend *benchmark, int64_t first_run) {
    const series *line = benchmark->line;
    bool is_due = benchmark->unreported && trend_counts(benchmark) && !line->gauge.is_advisory;
    /* A run of an old commit is not the series' last, and may still be what shows a step. */
    for (size_t at = line->count; is_due && at-- > 0;) {
        if (reviewed->past.runs[line->points[at].run].id >= first_run) {
            return true;
        }
    }
    return false;
}

static bool failure_raises_alarm(const failing_benchmark *benchmark, int64_t first_run) {
    return !benchmark->reported && !benchmark->is_advisory && benchmark->last->id >= first_run;
}

bool review_raises_alarm(const review *reviewed, int64_t first_run) {
    bool any = false;
    for (size_t i = 0; i < reviewed->past.series_count; i++) {
        any |= trend_raises_alarm(reviewed, &reviewed->trends[i], first_run);
    }
    for (size_t i = 0; i < reviewed->failing.count; i++) {
        any |= failure_raises_alarm(&reviewed->failing.items[i], first_run);
    }
    return any;
}

bool alarms_mark_reported(const char *path, const review *reviewed, int64_t first_run,
                          failure *error) {
    database *store = database_begin(path, DATABASE_UPDATE, error);
    if (!store) {
        return false;
    }
    for (size_t i = 0; i < reviewed->past.series_count; i++) {
        const series *line = reviewed->trends[i].line;
        if (trend_raises_alarm(reviewed, &reviewed->trends[i], first_run) ||
            trend_repeats_lead(&reviewed->trends[i])) {
            DATABASE_RUN(store, "UPDATE series SET alerted_run = ? WHERE id = ?", "ii",
                         reviewed->past.runs[series_last(line)->run].id, line->id);
        }
    }
    for (size_t i = 0; i < reviewed->failing.count; i++) {
        if (failure_raises_alarm(&reviewed->failing.items[i], first_run)) {
            failing_mark_reported(store, &reviewed->failing.items[i]);
        }
    }
    return database_end(store, error);
}

void review_add_doubts(const review *reviewed, int64_t first_run, unchecked_list *list) {
    const stored_run *runs = reviewed->past.runs;
    for (const trend *each = reviewed->trends;
         each < reviewed->trends + reviewed->past.series_count; each++) {
        const series *line = each->line;
        bool is_lead = each->lead == each;
        /* In a young series, even a count that has not moved is inconclusive. */
        bool adds_to_lead = line->gauge.is_watched &&
                            each->lead->judged.verdict == SPEED_UNCHANGED &&
                            each->judged.change.value >= line->gauge.threshold / 2;
        if (line->gauge.is_advisory || !(is_lead || adds_to_lead)) {
            continue;
        }
        if (each->judged.verdict == SPEED_INCONCLUSIVE &&
            runs[series_last(line)->run].id >= first_run &&
            !was_postponed(reviewed, line, line->count - 1)) {
            unchecked_add(list, UNCHECKED_DOUBT, line->name, "%s%s%s",
                          is_lead ? "" : metric_name(line->gauge.metric), is_lead ? "" : ": ",
                          inconclusive_why(&each->judged));
        } else if (is_lead && each->judged.verdict == SPEED_MISSING &&
                   each->first_missed >= first_run) {
            unchecked_add(list, UNCHECKED_DOUBT, line->name, "it ran the last time, and is gone");
        }
    }
}
