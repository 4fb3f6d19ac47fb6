#include "runtime/problem/check_solvers.h"

#include "base/machine.h"
#include "runtime/problem/oracle.h"
#include "runtime/problem/problem.h"
#include "runtime/subject/arrangements.h"

enum {
    /* Filling memory has a cost, and a stream's is dirty anyway. One batch in so many is poisoned.
     */
    POISONED_EVERY = 8,
    POISONED_IN_STREAM = 1 << 14, /* bytes of each block */
    /* A short stream is filled up with copies where that is quick, and one time in so many even
     * where it is not. That at most doubles a batch solver's time. */
    SLOW_PADDING_EVERY = 64,
    /* Even a slow case goes in a batch of this size, which fills a vector and leaves a rest. */
    ASSURED_BATCH = 37,
    COMPANIONS = 18,
    COMPANION_SIZES = 16,
};
static const double QUICK_PADDING_SECONDS = 2e-4;
/* A batch is allowed this many times what its cases took one by one, on top of the time limit. */
static const double BATCH_SLACK = 4;

/* One solver's turn at the examiner's cases. */
typedef struct solver_check {
    examiner *judge;
    int position;
    const spar_solver *solver;
    double each_seconds;  /* what a plain call takes */
    double extra_seconds; /* that the case itself is allowed */
    bool failed;
} solver_check;

/* An input in a batch. One without a case is only there for company. */
typedef struct lane {
    const void *input;
    examined_case *item;
} lane;

static const char *describe(const solver_check *check, const examined_case *item, size_t place) {
    spar_context *scratch = &check->judge->scratch;
    arrangement arranged = status_own->at.arranged;
    const char *where =
        arranged.mixed ? "it is wrong only when other inputs come before or beside" : "";
    if (arranged.batch > 0) {
        where = spar_string(scratch, "it is wrong at index %zu in a batch of %d%s", place,
                            arranged.batch, arranged.mixed ? " different inputs" : "")
                    .text;
    }
    if (arranged.threads > 0) {
        where = spar_string(scratch, "it is wrong on %d threads", arranged.threads).text;
    }
    if (item->trusted == 0 || item->trusted == check->position) {
        return where;
    }
    return spar_string(scratch,
                       "no reference reaches this far, so the expected answer is that of %s, "
                       "which may be the wrong one%s%s",
                       culprit_name(check->judge->tested, item->trusted), *where ? "\n" : "", where)
        .text;
}

static void compare(solver_check *check, examined_case *item, spar_answer actual, size_t place) {
    examiner *judge = check->judge;
    if (item->trusted != check->position) {
        item->checks |= 1U << (item->trusted == 0 ? CHECK_REFERENCE : CHECK_SOLVERS);
    }
    if (!check->failed &&
        !oracle_accepts(judge->tested, item->input, item->expected, actual, &judge->scratch)) {
        examiner_report(judge, item,
                        (mismatch){check->position, answer_text(item->expected, &judge->scratch),
                                   answer_text(actual, &judge->scratch),
                                   describe(check, item, place)});
        check->failed = judge->asked.how != EXAMINE_STREAM; /* once is enough for a lone case */
    }
}

static void solve_alone(solver_check *check, lane given) {
    examiner *judge = check->judge;
    spar_answer actual = oracle_solve(judge->tested, check->position, given.input, &judge->scratch);
    if (given.item) {
        compare(check, given.item, actual, 0);
    }
    context_clear(&judge->scratch);
}

static void enter(const solver_check *check) {
    status_enter_solver(check->position, check->position < check->judge->tested->reference_count);
}

/* The batch has `size` inputs, which are the `count` lanes over and over. */
static void solve_batch(solver_check *check, const lane *lanes, size_t count, size_t size) {
    const spar_solver *solver = check->solver;
    spar_context *scratch = &check->judge->scratch;
    const void *inputs[LARGEST_BATCH];
    spar_answer answers[LARGEST_BATCH];
    status_allow_extra(check->extra_seconds + BATCH_SLACK * check->each_seconds * (double)size);
    enter(check);
    scratch->solver = solver;
    for (size_t i = 0; i < size; i++) {
        inputs[i] = i >= count        ? inputs[i - count]
                    : solver->convert ? solver->convert(lanes[i].input, scratch)
                                      : lanes[i].input;
        answers[i] = UNWRITTEN_ANSWER;
    }
    solver->solve_batch(inputs, size, answers, scratch);
    status_allow_extra(check->extra_seconds);
    for (size_t i = 0, at = 0; i < size; i++, at = at + 1 < count ? at + 1 : 0) {
        if (lanes[at].item) {
            enter(check);
            compare(check, lanes[at].item, answers[i], i);
        }
    }
    context_clear(scratch);
}

/* ---- A stream: every case once alone, and once in a batch with its neighbours ---- */

static bool affords_padding(const solver_check *check, size_t copies, uint64_t hash) {
    double cost = (double)copies * check->each_seconds;
    bool may_be_slow = (hash >> 32) % SLOW_PADDING_EVERY == 0;
    return cost <= (may_be_slow ? check->judge->asked.spare_seconds : QUICK_PADDING_SECONDS);
}

static void check_stream_in_batches(solver_check *check, const lane *lanes, size_t count) {
    for (size_t at = 0; at < count;) {
        uint64_t hash = seed_for((uint64_t)check->position, lanes[at].item->number);
        size_t size = batch_size_for(hash);
        size_t taken = size < count - at ? size : count - at;
        size = at == 0 && affords_padding(check, size - taken, hash) ? size : taken;
        /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): no batch size is 0 */
        status_set_cases(lanes[at].item->number, lanes[at + taken - 1].item->number + 1);
        status_own->at.arranged.batch = (uint16_t)size;
        solve_batch(check, lanes + at, taken, size);
        at += taken;
    }
}

static bool takes(const solver_check *check, const examined_case *item) {
    status_own->at.unreferenced = item->trusted > 0;
    status_set_cases(item->number, item->number + 1);
    /* Even the trusted solver must agree with its plain call, in batches and on threads. */
    bool is_rearranged = check->solver->solve_batch || check->judge->asked.is_deep;
    return item->trusted != NO_CULPRIT && !item->is_too_slow_to_repeat &&
           (item->trusted != check->position || is_rearranged) &&
           oracle_fits(check->judge->tested, check->position, item->input);
}

static size_t check_stream(solver_check *check) {
    examiner *judge = check->judge;
    uint64_t hash = seed_for(0, judge->cases[0].number);
    bool is_poisoned = hash % POISONED_EVERY == 0 || judge->asked.is_replay;
    judge->scratch.memory.poisoned_bytes = is_poisoned ? POISONED_IN_STREAM : 0;
    oracle_arrange(check->judge, (arrangement){.poison = poisons[(hash >> 32) % POISON_COUNT]});
    lane lanes[LARGEST_BATCH];
    size_t count = 0;
    double started = check->solver->solve_batch ? clock_seconds() : 0;
    for (examined_case *item = judge->cases; item < judge->cases + judge->count; item++) {
        if (takes(check, item)) {
            lanes[count] = (lane){item->input, item};
            solve_alone(check, lanes[count++]);
        }
    }
    if (count > 0 && check->solver->solve_batch) {
        check->each_seconds = (clock_seconds() - started) / (double)count;
        check_stream_in_batches(check, lanes, count);
    }
    return count;
}

/* ---- A lone case, which must show by itself whatever a stream could ---- */

/* The same small inputs every time, so that a replay repeats. The case takes every other lane. */
static size_t find_company(const solver_check *check, lane own, lane *lanes) {
    const subject *tested = check->judge->tested;
    size_t count = 0;
    for (size_t i = 0; i < COMPANIONS; i++) {
        int span = tested->sizes.max - tested->sizes.min + 1;
        case_recipe recipe = {&tested->families[i % tested->family_count],
                              tested->sizes.min + (int)(i * 7 % COMPANION_SIZES) % span,
                              .seed = seed_for(0, i)};
        const void *input = case_generate(tested, &recipe, NULL, NULL, &check->judge->held);
        if (input && oracle_fits(tested, 0, input) && oracle_fits(tested, check->position, input)) {
            lanes[count++] = (lane){input};
            lanes[count++] = own;
        }
    }
    return count;
}

static void check_in_company(solver_check *check, lane own, arrangement arranged) {
    lane lanes[2 * COMPANIONS];
    oracle_arrange(check->judge, arranged);
    size_t count = find_company(check, own, lanes);
    for (size_t i = 0; arranged.batch == 0 && i < count && !check->failed; i++) {
        solve_alone(check, lanes[i]);
    }
    for (size_t first = 0; arranged.batch > 0 && first < 2 && first < count; first++) {
        solve_batch(check, lanes + first, count - first, arranged.batch);
    }
}

static void check_arranged(solver_check *check, lane own, arrangement arranged) {
    if (check->failed || (arranged.batch > 0 && !check->solver->solve_batch)) {
        return;
    }
    if (arranged.mixed) {
        check_in_company(check, own, arranged);
        return;
    }
    oracle_arrange(check->judge, arranged);
    if (arranged.batch > 0) {
        solve_batch(check, &own, 1, arranged.batch);
    } else {
        solve_alone(check, own);
    }
}

static bool affords(const solver_check *check, size_t calls, double deadline) {
    return clock_seconds() + (double)calls * check->each_seconds < deadline;
}

static void check_on_threads(solver_check *check, lane own, double deadline) {
    own.item->checks |= 1U << CHECK_THREADS;
    for (size_t i = 0; i < THREAD_COUNTS; i++) {
        if (i < ASSURED_THREAD_COUNTS || affords(check, 1, deadline)) {
            check_arranged(check, own,
                           (arrangement){.poison = poisons[0], .threads = thread_counts[i]});
        }
    }
}

/* The plain call has just been made. */
static void check_thoroughly(solver_check *check, lane own) {
    if (check->judge->asked.is_deep && check->judge->scratch.asked_for_threads) {
        check_on_threads(check, own, clock_seconds() + check->judge->asked.spare_seconds);
    }
    double deadline = clock_seconds() + check->judge->asked.spare_seconds;
    for (size_t i = 1; i < POISON_COUNT && affords(check, 1, deadline); i++) {
        check_arranged(check, own, (arrangement){.poison = poisons[i]});
    }
    for (size_t poison = 0; check->solver->solve_batch && poison < POISON_COUNT; poison++) {
        for (size_t i = 0; i < batch_size_count; i++) {
            bool is_assured = batch_sizes[i] == ASSURED_BATCH && poison == 0;
            if (is_assured || affords(check, batch_sizes[i], deadline)) {
                check_arranged(check, own, (arrangement){batch_sizes[i], poisons[poison]});
            }
        }
    }
    if (check->judge->asked.mixes && affords(check, 3 * (size_t)COMPANIONS, deadline)) {
        check_arranged(check, own, (arrangement){0, poisons[0], .mixed = true});
        check_arranged(check, own, (arrangement){2 * COMPANIONS, poisons[0], .mixed = true});
    }
}

static size_t check_lone_case(solver_check *check) {
    const examination *asked = &check->judge->asked;
    lane own = {check->judge->cases[0].input, &check->judge->cases[0]};
    if (!takes(check, own.item)) {
        return 0;
    }
    check->judge->scratch.memory.poisoned_bytes =
        asked->is_deep ? DEEPLY_POISONED_BYTES : POISONED_BYTES;
    check->extra_seconds = own.item->extra_seconds;
    bool is_focused = asked->how == EXAMINE_FOCUSED;
    /* In a deep examination, the trusted solver has met the first poison already. */
    uint8_t poison = poisons[asked->is_deep && own.item->trusted == check->position];
    double started = asked->is_replay ? clock_seconds() : 0;
    check_arranged(check, own, (arrangement){.poison = is_focused ? asked->focus.poison : poison});
    check->each_seconds = asked->is_replay ? clock_seconds() - started : 0;
    if (!is_focused) {
        check_thoroughly(check, own);
    } else if (asked->focus.batch > 0 || asked->focus.mixed || asked->focus.threads > 0) {
        check_arranged(check, own, asked->focus);
    }
    return 1;
}

void check_solvers(examiner *self) {
    for (int position = 1; position < self->tested->solver_count; position++) {
        if (!examiner_tests(self, position)) {
            continue;
        }
        solver_check check = {self, position, subject_solver(self->tested, position)};
        size_t count = (self->asked.how == EXAMINE_STREAM ? check_stream : check_lone_case)(&check);
        self->remarks.of[REMARK_RAN] |= count > 0 ? culprit_bit(position) : 0;
        self->scratch.memory.poisoned_bytes = 0;
        status_own->at.arranged = (arrangement){0};
    }
}
