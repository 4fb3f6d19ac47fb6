#include "findings/probe.h"

#include "base/interrupt.h"
#include "base/machine.h"
#include "subject/probe_server.h"

#include <stdlib.h>
#include <string.h>

enum {
    LARGEST_OFFER = 2048,
    /* A few tenths of a second's worth, where a case is quick, and under sanitizers or in
     * all of a kernel's layouts. */
    FRESH_OFFERS = 30000,
    SLOW_FRESH_OFFERS = 3000,
};
static const double HASTY_SECONDS = 0.1;
static const double SYMBOLISING_SECONDS = 30;
static const double SPARE_SECONDS = 1;
static const double GRACE_SECONDS = 1; /* after Ctrl-C, to confirm what has been shrunk so far */

/* One request, and what came of it. */
typedef struct attempt {
    examination asked;
    time_limits limits;
    double deadline;
    size_t failing; /* the position of the case that failed, or their count */
    arrangement arranged;
    finding seen;
} attempt;

static child_spec spec_for(const probe *self, char *const *settings) {
    return (child_spec){probe_serve, (void *)self->tested, self->program, settings};
}

static void read_mismatch(const probe *self, attempt *run) {
    packet_reader reply = packet_open(&self->outcome.reply);
    mismatch found = mismatch_take(&reply);
    finding_set_mismatch(&run->seen, self->tested, &found);
    finding_add_detail(&run->seen, text_string(&self->outcome.printed));
    run->failing = found.number;
    run->arranged = found.arranged;
}

static void read_death(const probe *self, const child *runner, attempt *run) {
    finding_set_death(&run->seen, self->tested, &self->outcome);
    const char *expected = runner->page->expected;
    if (expected[0]) {
        run->seen.expected = heap_format("%.*s", LONGEST_SHOWN_ANSWER, expected);
    }
    run->failing = self->outcome.at.first;
    run->arranged = self->outcome.at.arranged;
}

/* Runs the cases until one fails in any way. */
static bool run_cases(probe *self, child *runner, const test_case *cases, size_t count,
                      attempt *run, failure *error) {
    spar_text packet = {0};
    PACKET_PUT(&packet, run->asked);
    PACKET_PUT(&packet, count);
    for (size_t i = 0; i < count; i++) {
        case_put(&packet, &(test_case){cases[i].form, cases[i].text});
    }
    child_request request = {&packet, run->limits, run->deadline, count == 1 ? GRACE_SECONDS : 0};
    bool ok = child_ask(runner, &request, &self->outcome, error) &&
              (!self->outcome.abandoned || FAIL(error, STATUS_INTERRUPTED, "interrupted"));
    text_free(&packet);
    run->failing = count;
    run->seen.verdict = VERDICT_OK;
    if (ok && self->outcome.ending != VERDICT_OK) {
        read_death(self, runner, run);
    } else if (ok && self->outcome.reply.length > 0) {
        read_mismatch(self, run);
    }
    return ok;
}

/* A death among other inputs may be theirs, so then the case is run without them. */
static bool run_afresh(probe *self, char *const *settings, const test_case *input, attempt *run,
                       failure *error) {
    child fresh = {spec_for(self, settings)};
    bool ok = run_cases(self, &fresh, input, 1, run, error);
    if (ok && self->outcome.ending != VERDICT_OK && run->arranged.mixed) {
        run->asked.mixes = false;
        ok = run_cases(self, &fresh, input, 1, run, error);
    }
    child_stop(&fresh);
    return ok;
}

static double limit_of(const probe *self, bool hasty) {
    return hasty && self->time_limit > HASTY_SECONDS ? HASTY_SECONDS : self->time_limit;
}

/* Where no culprit is named, or it is trusted code, everything is tested. */
static attempt plan(const probe *self, const char *culprit_name, thoroughness how, bool hasty) {
    int culprit = culprit_name ? culprit_find(self->tested, culprit_name) : NO_CULPRIT;
    culprit_set tested = culprit > 0 ? culprit_bit(culprit) : ~self->retired;
    return (attempt){{.tested = tested,
                      .retired = self->retired & ~tested,
                      .how = how,
                      .focus = self->focus,
                      .spare_seconds = SPARE_SECONDS,
                      .mixes = true,
                      .is_replay = true,
                      .is_deep = !self->program,
                      .memory = self->memory},
                     time_limits_all(limit_of(self, hasty))};
}

static bool is_wrong_or_crash(const finding *found) {
    return found->verdict == VERDICT_WRONG_ANSWER || found->verdict == VERDICT_CRASH;
}

static bool fails_alike(const probe *self, const finding *seen, const finding *wanted) {
    bool may_be_one =
        self->tested->has_one_fault_each && is_wrong_or_crash(seen) && is_wrong_or_crash(wanted);
    return (seen->verdict == wanted->verdict || may_be_one) &&
           strcmp(seen->solver, wanted->solver) == 0;
}

/* A sanitizer takes long over a report that names lines, and the clock runs meanwhile. */
static void explain(probe *self, const test_case *input, attempt *run) {
    if (!self->explaining_settings || !run->seen.site) {
        return;
    }
    attempt again = {run->asked, time_limits_all(SYMBOLISING_SECONDS)};
    bool same = run_afresh(self, self->explaining_settings, input, &again, &(failure){0}) &&
                fails_alike(self, &again.seen, &run->seen);
    finding_free(same ? &run->seen : &again.seen);
    run->seen = same ? again.seen : run->seen;
}

static void copy_failure(finding *to, const finding *from) {
    to->verdict = from->verdict;
    heap_replace(&to->solver, from->solver);
    heap_replace(&to->site, from->site);
    heap_replace(&to->expected, from->expected);
    heap_replace(&to->actual, from->actual);
    heap_replace(&to->detail, from->detail);
}

static bool confirm(void *data, const test_case *input, finding *found, bool hasty) {
    probe *self = data;
    attempt run = plan(self, found->solver, EXAMINE_THOROUGH, hasty);
    if (culprit_find(self->tested, found->solver) > 0) {
        run.limits = time_limits_for(run.limits.seconds); /* the reference may take its time */
    }
    bool fails = run_afresh(self, self->quick_settings, input, &run, &(failure){0}) &&
                 fails_alike(self, &run.seen, found);
    if (fails) {
        copy_failure(&self->wanted, &run.seen);
        self->focus = run.arranged;
        self->hasty = hasty;
    }
    if (fails && !hasty) {
        explain(self, input, &run);
        copy_failure(found, &run.seen);
    }
    finding_free(&run.seen);
    return fails;
}

static bool is_wanted(const probe *self, const finding *seen) {
    const char *site = self->wanted.site;
    return fails_alike(self, seen, &self->wanted) &&
           (!site || (seen->site && strcmp(seen->site, site) == 0));
}

static size_t first_failing(void *data, const test_case *candidates, size_t count,
                            double deadline) {
    probe *self = data;
    self->quick.spec = spec_for(self, self->quick_settings);
    attempt run = plan(self, self->wanted.solver, EXAMINE_FOCUSED, self->hasty);
    run.deadline = deadline;
    size_t at = 0;
    for (; at < count; at++) {
        bool ran = clock_seconds() < deadline && !interrupted() &&
                   run_cases(self, &self->quick, candidates + at, count - at, &run, &(failure){0});
        at = ran ? at + run.failing : count;
        if (at < count && is_wanted(self, &run.seen)) {
            break;
        }
    }
    finding_free(&run.seen);
    return at < count ? at : count;
}

tester probe_tester(probe *self) {
    return (tester){self, confirm, first_failing, LARGEST_OFFER,
                    self->program || self->tested->has_one_fault_each ? SLOW_FRESH_OFFERS
                                                                      : FRESH_OFFERS};
}

bool probe_examine(probe *self, const test_case *input, probe_pace pace, finding *seen, bool *slow,
                   failure *error) {
    attempt run = plan(self, NULL, EXAMINE_THOROUGH, pace == PROBE_GLANCE);
    bool ok = run_afresh(self, self->quick_settings, input, &run, error);
    const child_outcome *death = &self->outcome;
    *slow = death->ending == VERDICT_TIMEOUT && death->running == CALLBACK_SOLVE &&
            (death->at.solver < self->tested->reference_count || death->at.unreferenced);
    seen->verdict = VERDICT_OK;
    if (ok && !*slow && run.seen.verdict != VERDICT_OK) {
        if (pace == PROBE_EXPLAINED) {
            explain(self, input, &run);
        }
        copy_failure(seen, &run.seen);
    }
    finding_free(&run.seen);
    return ok;
}

void probe_close(probe *self) {
    child_stop(&self->quick);
    child_outcome_free(&self->outcome);
    finding_free(&self->wanted);
}
