#include "bench/suites/suite_sweep.h"

#include "base/files.h"
#include "base/hash/hash.h"
#include "base/interrupt.h"
#include "base/machine.h"
#include "base/output/progress.h"
#include "bench/stats/benchmark_name.h"
#include "bench/suites/counting.h"
#include "result/shards.h"
#include "target/building.h"
#include "target/compilers.h"

#include <limits.h>
#include <math.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum {
    /* These come before counting, so that a short budget still gives a median of three. */
    FIRST_ROUNDS = 3,
    HISTORY_ROUNDS = 9,
};

/* A unit that has had this long gets no more rounds: it has many repetitions of its own, or is long
 * enough to even out the noise. */
#define ENOUGH_SECONDS 10.0

/* An equal share of a short budget among hundreds of suites would be too little for any. */
#define LEAST_SUITE_SECONDS 5.0

typedef struct unit_record {
    uint64_t rounds;
    double seconds;
    bool is_over; /* it failed, or has nothing to time */
} unit_record;

typedef struct sweeper {
    unit_list *units;
    const suite_sweep_rules *rules;
    timings results;
    unit_record *records;
    progress line;
} sweeper;

static unit_outcome time_once(sweeper *run, bench_unit *unit, const effort *how, timings *turn) {
    failure cause = {0};
    unit_outcome outcome = UNIT_DONE;
    if (unit_needs_first_run(unit)) {
        double started = clock_seconds();
        outcome = unit_time(unit, &run->rules->chosen, how, turn, &cause);
        if (outcome == UNIT_DONE && turn->count > 0 && clock_seconds() - started < ENOUGH_SECONDS) {
            timings_free(turn); /* it was only to warm up */
        }
    }
    if (outcome == UNIT_DONE && turn->count == 0 && !turn->failures) {
        outcome = unit_time(unit, &run->rules->chosen, how, turn, &cause);
    }
    if (outcome == UNIT_CUT && !interrupted() && has_hung(unit->seconds, unit->usual_seconds)) {
        failure_set(&cause, STATUS_FINDING,
                    "it hangs: it had not ended after %s, and used to take %s",
                    format_duration(unit->seconds).text, format_duration(unit->usual_seconds).text);
        outcome = UNIT_FAILED;
    }
    if (outcome == UNIT_FAILED) {
        timings_add_failure(turn, unit->name, cause.message);
    } else if (outcome == UNIT_BROKEN) {
        units_add_fault(run->units, unit->suite, &cause);
    } else if (outcome == UNIT_DONE) {
        unit->usual_seconds = unit->seconds;
    }
    return outcome;
}

static void take_turn(sweeper *run, size_t index, double deadline) {
    unit_record *record = &run->records[index];
    effort how = run->rules->how;
    how.deadline = deadline;
    timings turn = {0};
    double started = clock_seconds();
    if (time_once(run, &run->units->items[index], &how, &turn) != UNIT_CUT) {
        run->units->items[index].had_turn = true;
        record->rounds++;
        record->seconds += clock_seconds() - started;
        record->is_over = turn.count == 0;
        timings_add_medians(&run->results, &turn);
        timings_add_failures(&run->results, &turn);
    }
    timings_free(&turn);
}

static size_t suites_from(const unit_list *units, size_t first) {
    size_t count = 0;
    for (size_t i = first; i < units->count; i++) {
        count += i == first || units->items[i].suite != units->items[i - 1].suite;
    }
    return count;
}

/* Each suite has an equal share of what is left, so that one which hangs costs no other its turn.
 */
static void run_first_round(sweeper *run) {
    const unit_list *units = run->units;
    double deadline = run->rules->how.deadline;
    double suite_deadline = deadline;
    double started = clock_seconds();
    for (size_t i = 0; i < units->count; i++) {
        if (i == 0 || units->items[i].suite != units->items[i - 1].suite) {
            double now = clock_seconds();
            double left = deadline - now;
            suite_deadline = now + fmax(left / (double)suites_from(units, i),
                                        fmin(left / 2, LEAST_SUITE_SECONDS));
            /* If it does not fit even so, it must not stand in the others' way again. */
            units->items[i].had_turn = left > (deadline - started) / 2;
        }
        progress_update(&run->line, i, (double)i / (double)(units->count * run->rules->rounds));
        take_turn(run, i, suite_deadline);
    }
}

static bool wants_round(const unit_record *record, uint64_t round, double deadline) {
    return !record->is_over && record->rounds > 0 && record->rounds <= round &&
           record->seconds < ENOUGH_SECONDS &&
           clock_seconds() + record->seconds / (double)record->rounds < deadline;
}

static void run_rounds(sweeper *run, uint64_t end) {
    double deadline = run->rules->how.deadline;
    for (uint64_t round = 1; round < end && round < run->rules->rounds && !interrupted(); round++) {
        progress_update(&run->line, round, (double)round / (double)run->rules->rounds);
        for (size_t i = 0; i < run->units->count; i++) {
            if (wants_round(&run->records[i], round, deadline)) {
                take_turn(run, i, deadline);
            }
        }
    }
}

/* Those that did not fit into their suite's share may have what the others left. */
static void catch_up(sweeper *run, double deadline) {
    for (size_t i = 0; i < run->units->count; i++) {
        if (run->records[i].rounds == 0) {
            take_turn(run, i, deadline);
        }
    }
}

/* One item for each reason in each suite. A `run` suite is never counted, and is not meant to be.
 */
static void note_uncounted(run_result *result, const count_job *job) {
    const target *suite = job->unit->suite;
    if (suite->kind != TARGET_RUN) {
        unchecked_add(&result->unchecked, job->refusal ? UNCHECKED_MACHINE : UNCHECKED_BUDGET,
                      target_label(suite), NOT_COUNTED "%s",
                      job->refusal ? job->refusal : "no time was left for some");
    }
}

static void count_instructions(sweeper *run, run_result *result) {
    const unit_list *units = run->units;
    count_job *jobs = heap_zeroed(units->count, sizeof *jobs);
    count_job **queue = heap_zeroed(units->count, sizeof(count_job *));
    size_t count = 0;
    for (size_t i = 0; i < units->count; i++) {
        if (run->records[i].rounds > 0 && !run->records[i].is_over) {
            jobs[count].unit = &units->items[i];
            queue[count] = &jobs[count];
            count++;
        }
    }
    counting_room room = {0};
    count_all(&room, queue, count, run->rules->jobs, &run->rules->how);
    for (size_t i = 0; i < count; i++) {
        if (count_succeeded(&jobs[i])) {
            count_add_to(&run->results, &jobs[i]);
        } else {
            note_uncounted(result, &jobs[i]);
        }
        count_job_clear(&jobs[i]);
    }
    room_close(&room);
    free(queue);
    free(jobs);
}

static void describe_run(timings *results, const unit_list *units, const char *commit) {
    char host[HOST_NAME_MAX + 1] = "";
    gethostname(host, sizeof host - 1);
    results->host = heap_copy(host);
    results->cpu = machine_cpu_model();
    results->isa = heap_copy(isa_name(spar_best_isa()));
    results->cpus = (int)sysconf(_SC_NPROCESSORS_ONLN);
    results->program = heap_copy(PROJECT_FILE_NAME);
    results->date = time(NULL);
    heap_replace(&results->commit, commit);
    if (units->count > 0 && units->items->owner->file) {
        results->compiler = project_compilers(units->items->owner);
        results->flags = environment_flags();
    }
}

suite_sweep_rules suite_sweep_rules_for_history(double each, int jobs) {
    return (suite_sweep_rules){.how = {.each = each / HISTORY_ROUNDS, .deadline = INFINITY},
                               .rounds = HISTORY_ROUNDS,
                               .counts = true,
                               .jobs = jobs};
}

bool suite_sweep_find(unit_list *units, project *plan, const suite_sweep_rules *rules,
                      run_result *run) {
    double seconds = fmax(rules->how.deadline - clock_seconds(), LEAST_LISTING_SECONDS);
    failure cause;
    bool ok = temporary_folder_check(&cause) && project_build(plan, &cause);
    if (ok) {
        units_find(units, plan, &rules->chosen, seconds);
    } else {
        result_fail(run, ALL_BENCHMARKS, &cause);
    }
    return ok;
}

void suite_sweep_run(unit_list *units, const suite_sweep_rules *rules, const char *commit,
                     run_result *result) {
    sweeper run = {units, rules, .records = heap_zeroed(units->count, sizeof *run.records),
                   .line = progress_start("bench", NULL)};
    describe_run(&run.results, units, commit);
    run_first_round(&run);
    double now = clock_seconds();
    catch_up(&run, now + (rules->how.deadline - now) / 2);
    run_rounds(&run, FIRST_ROUNDS);
    progress_clear(&run.line);
    if (rules->counts) {
        count_instructions(&run, result);
    }
    run_rounds(&run, rules->rounds);
    catch_up(&run, rules->how.deadline);
    progress_clear(&run.line);
    for (size_t i = 0; i < units->count; i++) {
        if (run.records[i].rounds == 0) {
            result_leave_out(result, units->items[i].name);
        }
    }
    units_report_faults(units, result);
    result_take_timings(result, &run.results);
    free(run.records);
}

/* A unit, with what decides its place. */
typedef struct waiting {
    bench_unit unit;
    int64_t suites_last_turn;
    size_t position;
} waiting;

static int longest_waiting_first(const void *left, const void *right) {
    const waiting *a = left;
    const waiting *b = right;
    const int64_t differences[] = {
        a->suites_last_turn - b->suites_last_turn, a->unit.suite - b->unit.suite,
        a->unit.last_turn - b->unit.last_turn, (int64_t)a->position - (int64_t)b->position};
    size_t at = 0;
    while (at + 1 < COUNT_OF(differences) && differences[at] == 0) {
        at++;
    }
    return (differences[at] > 0) - (differences[at] < 0);
}

void suite_sweep_order_by_wait(unit_list *units) {
    waiting *queue = heap_zeroed(units->count, sizeof *queue);
    for (size_t i = 0; i < units->count; i++) {
        queue[i] = (waiting){units->items[i], INT64_MAX, i};
        for (const bench_unit *other = units->items; other < units->items + units->count; other++) {
            if (other->suite == queue[i].unit.suite &&
                other->last_turn < queue[i].suites_last_turn) {
                queue[i].suites_last_turn = other->last_turn;
            }
        }
    }
    qsort(queue, units->count, sizeof *queue, longest_waiting_first);
    for (size_t i = 0; i < units->count; i++) {
        units->items[i] = queue[i].unit;
    }
    free(queue);
}

string_list suite_sweep_keep_shard(unit_list *units, const shard_label *shard, bool by_name) {
    string_list others = {0};
    json_t *groups = json_object();
    size_t kept = 0;
    for (size_t i = 0; i < units->count; i++) {
        const bench_unit *unit = &units->items[i];
        char *workload = target_is_spar(unit->suite) ? benchmark_name_with(unit->name, "") : NULL;
        const char *group = workload ? workload : unit->name;
        if (!json_object_get(groups, group)) {
            json_object_set_new_nocheck(groups, group,
                                        json_integer((json_int_t)json_object_size(groups)));
        }
        if (shard_takes(shard, by_name ? hash_string(group, 0) : member_count(groups, group))) {
            units->items[kept++] = *unit;
        } else {
            string_list_take(&others, unit->name);
        }
        free(workload);
    }
    units->count = kept;
    json_decref(groups);
    return others;
}

string_list suite_sweep_names(const unit_list *units) {
    string_list names = {0};
    for (size_t i = 0; i < units->count; i++) {
        string_list_add(&names, units->items[i].name);
    }
    return names;
}
