/* The old revision's part: it runs each input that today's build has run, and writes down as
 * suspects those whose outputs differ. */
#include "base/machine.h"
#include "fuzz/target/attempt.h"
#include "fuzz/target/backlog.h"
#include "fuzz/target/edges.h"
#include "fuzz/target/engines.h"
#include "fuzz/target/journal.h"
#include "fuzz/target/observed.h"
#include "fuzz/target/overseer.h"
#include "fuzz/target/suspects.h"

#include <math.h>

/* Today's build may get so far ahead. That is what is left to do when the fuzzing ends. */
static const double LEAD_SECONDS = 0.05;

enum {
    INPUTS_BETWEEN_LOOKS = 16
};

static void judge(observation today) {
    observation old = observed_summary();
    own_backlog->has_observed |= !is_blank(old) || !is_blank(today);
    own_backlog->was_cut |= old.is_cut;
    if (same_observation(old, today)) {
        own_backlog->same++;
        return;
    }
    own_backlog->different++;
    bool has_new_path = suspects_path_is_new(SUSPECT_DIFFERENCE);
    if (suspects_sample_is_due(SUSPECT_DIFFERENCE)) {
        suspects_add(SUSPECT_DIFFERENCE_IN_CONTEXT);
    } else if (has_new_path) {
        suspects_add(SUSPECT_DIFFERENCE);
    }
}

/* Returns how long that took. */
static double compare_first(void) {
    observation today;
    spar_text input = backlog_first(&today);
    double started = clock_seconds();
    attempt_begin((const uint8_t *)input.data, input.length);
    backlog_drop_first(); /* so that one that kills this process is not met again */
    input = journal_last();
    edges_clear();
    attempt_run((const uint8_t *)input.data, input.length);
    judge(today);
    own_backlog->settled++;
    return clock_seconds() - started;
}

static void compare_for_ever(target_start *start, uint64_t life) {
    (void)life;
    start->initialize(start);
    discard_output();
    for (;;) {
        double seconds = 0;
        for (int i = 0; i < INPUTS_BETWEEN_LOOKS; i++) {
            seconds += compare_first();
        }
        own_backlog->window = (uint32_t)fmin(INPUTS_BETWEEN_LOOKS * LEAD_SECONDS / seconds, 1e5);
    }
}

/* An input that the old build fails on is not compared. */
static void pass_over_input(void) {
    backlog_place taken = own_backlog->taken;
    own_backlog->settled = taken.count;
    attempt_vitals->stage = BETWEEN_ATTEMPTS;
}

int run_as_old_build(target_start *start) {
    int status = oversee_for_ever(start, (overseen_loop){compare_for_ever, pass_over_input});
    own_backlog->is_abandoned = true;
    return status;
}
