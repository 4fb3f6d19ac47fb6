#include "fuzz/driver/campaign.h"

#include "base/interrupt.h"
#include "base/machine.h"
#include "fuzz/driver/turn.h"
#include "problem/problem.h"

/* In less, AFL++ would hardly have started. */
static const double SHORTEST_TURN = 0.75;

typedef struct agenda_item {
    fuzz_turn turn;
    double last_run;
    size_t position;
} agenda_item;

/* Whatever a short budget left out last time comes first. Before any run, that is the parsers. */
static int longest_waiting_first(const void *a, const void *b) {
    const agenda_item *left = a;
    const agenda_item *right = b;
    if (left->last_run != right->last_run) {
        return left->last_run < right->last_run ? -1 : 1;
    }
    return left->position < right->position ? -1 : 1;
}

/* The parser target runs the solvers too. Where there is one input of each size, a generator has
 * next to nothing to explore. */
static double weight(const fuzz_turn *turn) {
    if (turn->target.kind == TARGET_PARSER) {
        return 1;
    }
    return turn->target.problem->sizes.one_each ? 0.1 : 0.5;
}

/* Each share is worked out from what is left, so time that a finding took is not spent twice. */
static double share(const agenda_item *items, size_t count, double left) {
    double weights = 0;
    for (size_t i = 0; i < count; i++) {
        weights += weight(&items[i].turn);
    }
    double seconds = left * weight(&items[0].turn) / weights;
    seconds = seconds > SHORTEST_TURN ? seconds : SHORTEST_TURN;
    return left - seconds < SHORTEST_TURN ? left : seconds;
}

static bool has_target(const spar_problem *problem, target_kind kind) {
    return kind == TARGET_PARSER ? !problem_is_built(problem) : family_count(problem) > 0;
}

/* First, so that a fault that is met again keeps its file, and no budget is too short to see it. */
static bool replay_saved(const agenda_item *items, size_t count, failure *error) {
    for (size_t i = 0; i < count; i++) {
        const fuzz_turn *turn = &items[i].turn;
        bool is_its_first =
            turn->target.kind == TARGET_PARSER || !has_target(turn->target.problem, TARGET_PARSER);
        if (is_its_first && !triage_saved(turn->sorter, &turn->target, error)) {
            return false;
        }
    }
    return true;
}

static bool follow_agenda(const agenda_item *items, size_t count, double deadline, failure *error) {
    for (size_t i = 0; i < count && !interrupted(); i++) {
        const fuzz_turn *turn = &items[i].turn;
        double left = deadline - clock_seconds();
        if (i > 0 && left < SHORTEST_TURN / 2) {
            string_list_take(&turn->sorter->result->notes,
                             heap_format("no time was left for the %s target; the next run starts "
                                         "with what this one left out",
                                         target_kind_name(turn->target.kind)));
            continue;
        }
        double seconds = share(items + i, count - i, left);
        /* Findings may borrow from the turns to come, but only half of their time. */
        turn->sorter->deadline = deadline - (left - seconds) / 2;
        if (!turn_run(turn, seconds, error)) {
            return interrupted();
        }
    }
    return true;
}

static void add_up(problem_tally *tally, const afl_figures *figures, problem_result *result) {
    tally->all = (fuzz_tally){.edges = afl_edges(figures), .total_edges = figures->total_edges};
    for (target_kind kind = 0; kind < TARGET_KINDS; kind++) {
        tally->all.executions += tally->targets[kind].executions;
        tally->all.seconds += tally->targets[kind].seconds;
    }
    result->cases = tally->all.executions;
    result->seconds = tally->all.seconds;
}

bool campaign_run(const campaign *plan, const spar_problem *const *problems, run_result *run,
                  problem_tally *tallies, failure *error) {
    meter gauge;
    if (!meter_start(&gauge, plan->seconds, error)) {
        return false;
    }
    double deadline = clock_seconds() + plan->seconds;
    triage *sorters = heap_zeroed(run->problem_count, sizeof *sorters);
    afl_figures *figures = heap_zeroed(run->problem_count, sizeof *figures);
    agenda_item *items = heap_zeroed(run->problem_count * TARGET_KINDS, sizeof *items);
    size_t count = 0;
    for (size_t i = 0; i < run->problem_count; i++) {
        sorters[i] = (triage){plan->program, plan->out, plan->time_limit,
                              deadline - plan->seconds / 2, &run->problems[i]};
        for (target_kind kind = 0; kind < TARGET_KINDS; kind++) {
            if (has_target(problems[i], kind)) {
                fuzz_turn turn = {plan,        {plan->binary, problems[i], kind}, &sorters[i],
                                  &figures[i], &tallies[i].targets[kind],         &gauge};
                items[count++] =
                    (agenda_item){turn, turn_last_run(&turn), kind * run->problem_count + i};
            }
        }
    }
    qsort(items, count, sizeof *items, longest_waiting_first);
    bool ok = replay_saved(items, count, error) && follow_agenda(items, count, deadline, error);
    meter_stop(&gauge);
    for (size_t i = 0; i < run->problem_count; i++) {
        add_up(&tallies[i], &figures[i], &run->problems[i]);
        text_free(&figures[i].reached);
        triage_free(&sorters[i]);
    }
    free(items);
    free(figures);
    free(sorters);
    return ok;
}
