#include "result/verdicts.h"

static bool is_listed(const unchecked_list *list, const char *name) {
    bool is_there = false;
    for (size_t i = 0; i < list->count; i++) {
        is_there |= unchecked_covers(&list->items[i], name);
    }
    return is_there;
}

static void note_old_failures(run_result *run, const timings *before, const timings *after) {
    const char *name = NULL;
    json_t *message = NULL;
    json_object_foreach(before->failures, name, message) {
        if (!is_listed(&run->unchecked, name)) {
            unchecked_add(&run->unchecked, UNCHECKED_BROKEN, name, "it fails in %s: %s",
                          json_object_get(after->failures, name) ? "both builds" : "the old build",
                          json_string_value(message))
                ->is_excused = true;
        }
    }
}

/* One that is simply new was not meant to be compared. */
static const char *doubt_about(const judgement *lead) {
    switch (lead->verdict) {
    case SPEED_INCONCLUSIVE:
        return INCONCLUSIVE_WHY;
    case SPEED_MISSING:
        return "the new side does not have it";
    default:
        return lead->verdict == SPEED_NEW ? lead->note : NULL;
    }
}

void result_take_comparison(run_result *run, const comparison *compared, const timings *before,
                            const timings *after) {
    note_old_failures(run, before, after);
    for (size_t i = 0; i < compared->count; i++) {
        const judgement *lead = &compared->items[i].metrics[compared->items[i].lead];
        if (doubt_about(lead) &&
            (lead->verdict == SPEED_INCONCLUSIVE || !is_listed(&run->unchecked, lead->name))) {
            unchecked_add(&run->unchecked, UNCHECKED_DOUBT, lead->name, "%s", doubt_about(lead));
        }
    }
    const size_t *totals = compared->totals;
    run->judged += compared->count;
    run->alarms += totals[SPEED_REGRESSION] + totals[SPEED_FAILED];
    if (totals[SPEED_NEW] + totals[SPEED_MISSING] == compared->count &&
        run->error.status == STATUS_OK) {
        failure cause;
        failure_set(&cause, STATUS_USAGE, "nothing was compared: %s",
                    run->left_out.count
                        ? "--time is too short for even one benchmark"
                        : "no benchmark has the same name and workload on both sides");
        result_fail(run, "the comparison", &cause);
    }
}

void result_take_warnings(run_result *run, const timings *sweep, const char *path) {
    for (size_t i = 0; i < sweep->warnings.count; i++) {
        unchecked_add(&run->unchecked, UNCHECKED_DOUBT, path, "%s", sweep->warnings.items[i]);
    }
}
