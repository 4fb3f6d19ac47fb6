#include "bench/suites/survey.h"

#include "base/files.h"
#include "base/interrupt.h"
#include "base/machine.h"
#include "bench/suites/counting.h"
#include "base/output/progress.h"
#include "result/shards.h"
#include "target/building.h"
#include "target/compilers.h"
#include "bench/stats/benchmark_name.h"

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

/* A bout that has had this long gets no more rounds: it has many repetitions of its own, or is long
 * enough to even out the noise. */
#define ENOUGH_SECONDS 10.0

/* An equal share of a short budget among hundreds of suites would be too little for any. */
#define LEAST_SUITE_SECONDS 5.0

typedef struct bout_record {
    uint64_t rounds;
    double seconds;
    bool is_over; /* it failed, or has nothing to time */
} bout_record;

typedef struct surveyor {
    bout_list *bouts;
    const survey_rules *rules;
    timings results;
    bout_record *records;
    progress line;
} surveyor;

static bout_outcome time_once(surveyor *run, bout *match, const effort *how, timings *turn) {
    failure cause = {0};
    bout_outcome outcome = BOUT_DONE;
    if (bout_needs_first_run(match)) {
        double started = clock_seconds();
        outcome = bout_time(match, &run->rules->chosen, how, turn, &cause);
        if (outcome == BOUT_DONE && turn->count > 0 && clock_seconds() - started < ENOUGH_SECONDS) {
            timings_free(turn); /* it was only to warm up */
        }
    }
    if (outcome == BOUT_DONE && turn->count == 0 && !turn->failures) {
        outcome = bout_time(match, &run->rules->chosen, how, turn, &cause);
    }
    if (outcome == BOUT_CUT && !interrupted() && has_hung(match->seconds, match->usual_seconds)) {
        failure_set(
            &cause, STATUS_FINDING, "it hangs: it had not ended after %s, and used to take %s",
            format_duration(match->seconds).text, format_duration(match->usual_seconds).text);
        outcome = BOUT_FAILED;
    }
    if (outcome == BOUT_FAILED) {
        timings_add_failure(turn, match->name, cause.message);
    } else if (outcome == BOUT_BROKEN) {
        bouts_add_fault(run->bouts, match->suite, &cause);
    } else if (outcome == BOUT_DONE) {
        match->usual_seconds = match->seconds;
    }
    return outcome;
}

static void take_turn(surveyor *run, size_t index, double deadline) {
    bout_record *record = &run->records[index];
    effort how = run->rules->how;
    how.deadline = deadline;
    timings turn = {0};
    double started = clock_seconds();
    if (time_once(run, &run->bouts->items[index], &how, &turn) != BOUT_CUT) {
        run->bouts->items[index].had_turn = true;
        record->rounds++;
        record->seconds += clock_seconds() - started;
        record->is_over = turn.count == 0;
        timings_add_medians(&run->results, &turn);
        timings_add_failures(&run->results, &turn);
    }
    timings_free(&turn);
}

static size_t suites_from(const bout_list *bouts, size_t first) {
    size_t count = 0;
    for (size_t i = first; i < bouts->count; i++) {
        count += i == first || bouts->items[i].suite != bouts->items[i - 1].suite;
    }
    return count;
}

/* Each suite has an equal share of what is left, so that one which hangs costs no other its turn.
 */
static void run_first_round(surveyor *run) {
    const bout_list *bouts = run->bouts;
    double deadline = run->rules->how.deadline;
    double suite_deadline = deadline;
    double started = clock_seconds();
    for (size_t i = 0; i < bouts->count; i++) {
        if (i == 0 || bouts->items[i].suite != bouts->items[i - 1].suite) {
            double now = clock_seconds();
            double left = deadline - now;
            suite_deadline = now + fmax(left / (double)suites_from(bouts, i),
                                        fmin(left / 2, LEAST_SUITE_SECONDS));
            /* If it does not fit even so, it must not stand in the others' way again. */
            bouts->items[i].had_turn = left > (deadline - started) / 2;
        }
        progress_update(&run->line, i, (double)i / (double)(bouts->count * run->rules->rounds));
        take_turn(run, i, suite_deadline);
    }
}

static bool wants_round(const bout_record *record, uint64_t round, double deadline) {
    return !record->is_over && record->rounds > 0 && record->rounds <= round &&
           record->seconds < ENOUGH_SECONDS &&
           clock_seconds() + record->seconds / (double)record->rounds < deadline;
}

static void run_rounds(surveyor *run, uint64_t end) {
    double deadline = run->rules->how.deadline;
    for (uint64_t round = 1; round < end && round < run->rules->rounds && !interrupted(); round++) {
        progress_update(&run->line, round, (double)round / (double)run->rules->rounds);
        for (size_t i = 0; i < run->bouts->count; i++) {
            if (wants_round(&run->records[i], round, deadline)) {
                take_turn(run, i, deadline);
            }
        }
    }
}

/* Those that did not fit into their suite's share may have what the others left. */
static void catch_up(surveyor *run, double deadline) {
    for (size_t i = 0; i < run->bouts->count; i++) {
        if (run->records[i].rounds == 0) {
            take_turn(run, i, deadline);
        }
    }
}

/* One item for each reason in each suite. A `run` suite is never counted, and is not meant to be.
 */
static void note_uncounted(run_result *result, const count_job *job) {
    const target *suite = job->match->suite;
    if (suite->kind != TARGET_RUN) {
        unchecked_add(&result->unchecked, job->refusal ? UNCHECKED_MACHINE : UNCHECKED_BUDGET,
                      target_label(suite), NOT_COUNTED "%s",
                      job->refusal ? job->refusal : "no time was left for some");
    }
}

static void count_instructions(surveyor *run, run_result *result) {
    const bout_list *bouts = run->bouts;
    count_job *jobs = heap_zeroed(bouts->count, sizeof *jobs);
    count_job **queue = heap_zeroed(bouts->count, sizeof(count_job *));
    size_t count = 0;
    for (size_t i = 0; i < bouts->count; i++) {
        if (run->records[i].rounds > 0 && !run->records[i].is_over) {
            jobs[count].match = &bouts->items[i];
            queue[count] = &jobs[count];
            count++;
        }
    }
    count_all(queue, count, run->rules->jobs, &run->rules->how);
    for (size_t i = 0; i < count; i++) {
        if (count_succeeded(&jobs[i])) {
            count_add_to(&run->results, &jobs[i]);
        } else {
            note_uncounted(result, &jobs[i]);
        }
        count_job_clear(&jobs[i]);
    }
    free(queue);
    free(jobs);
}

static void describe_run(timings *results, const bout_list *bouts, const char *commit) {
    char host[HOST_NAME_MAX + 1] = "";
    gethostname(host, sizeof host - 1);
    results->host = heap_copy(host);
    results->cpu = machine_cpu_model();
    results->isa = heap_copy(isa_name(spar_best_isa()));
    results->cpus = (int)sysconf(_SC_NPROCESSORS_ONLN);
    results->program = heap_copy(PROJECT_FILE_NAME);
    results->date = time(NULL);
    heap_replace(&results->commit, commit);
    if (bouts->count > 0 && bouts->items->owner->file) {
        results->compiler = project_compilers(bouts->items->owner);
        results->flags = environment_flags();
    }
}

survey_rules survey_rules_for_history(double each, int jobs) {
    return (survey_rules){.how = {.each = each / HISTORY_ROUNDS, .deadline = INFINITY},
                          .rounds = HISTORY_ROUNDS,
                          .counts = true,
                          .jobs = jobs};
}

bool survey_find(bout_list *bouts, project *plan, const survey_rules *rules, run_result *run) {
    double seconds = fmax(rules->how.deadline - clock_seconds(), LEAST_LISTING_SECONDS);
    failure cause;
    bool ok = temporary_folder_check(&cause) && project_build(plan, &cause);
    if (ok) {
        bouts_find(bouts, plan, &rules->chosen, seconds);
    } else {
        result_fail(run, ALL_BENCHMARKS, &cause);
    }
    return ok;
}

void survey_run(bout_list *bouts, const survey_rules *rules, const char *commit,
                run_result *result) {
    surveyor run = {bouts, rules, .records = heap_zeroed(bouts->count, sizeof *run.records),
                    .line = progress_start("bench", NULL)};
    describe_run(&run.results, bouts, commit);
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
    for (size_t i = 0; i < bouts->count; i++) {
        if (run.records[i].rounds == 0) {
            result_leave_out(result, bouts->items[i].name);
        }
    }
    bouts_report_faults(bouts, result);
    result_take_timings(result, &run.results);
    free(run.records);
}

/* A bout, with what decides its place. */
typedef struct waiting {
    bout match;
    int64_t suites_last_turn;
    size_t position;
} waiting;

static int longest_waiting_first(const void *left, const void *right) {
    const waiting *a = left;
    const waiting *b = right;
    const int64_t differences[] = {
        a->suites_last_turn - b->suites_last_turn, a->match.suite - b->match.suite,
        a->match.last_turn - b->match.last_turn, (int64_t)a->position - (int64_t)b->position};
    size_t at = 0;
    while (at + 1 < COUNT_OF(differences) && differences[at] == 0) {
        at++;
    }
    return (differences[at] > 0) - (differences[at] < 0);
}

void survey_order_by_wait(bout_list *bouts) {
    waiting *queue = heap_zeroed(bouts->count, sizeof *queue);
    for (size_t i = 0; i < bouts->count; i++) {
        queue[i] = (waiting){bouts->items[i], INT64_MAX, i};
        for (const bout *other = bouts->items; other < bouts->items + bouts->count; other++) {
            if (other->suite == queue[i].match.suite &&
                other->last_turn < queue[i].suites_last_turn) {
                queue[i].suites_last_turn = other->last_turn;
            }
        }
    }
    qsort(queue, bouts->count, sizeof *queue, longest_waiting_first);
    for (size_t i = 0; i < bouts->count; i++) {
        bouts->items[i] = queue[i].match;
    }
    free(queue);
}

void survey_keep_shard(bout_list *bouts, const shard_label *shard) {
    json_t *groups = json_object();
    size_t kept = 0;
    for (size_t i = 0; i < bouts->count; i++) {
        const bout *match = &bouts->items[i];
        char *workload = target_is_spar(match->suite) ? benchmark_name_with(match->name, "") : NULL;
        const char *group = workload ? workload : match->name;
        if (!json_object_get(groups, group)) {
            json_object_set_new_nocheck(groups, group,
                                        json_integer((json_int_t)json_object_size(groups)));
        }
        if (shard_takes(shard, member_count(groups, group))) {
            bouts->items[kept++] = *match;
        } else {
            free(match->name);
        }
        free(workload);
    }
    bouts->count = kept;
    json_decref(groups);
}

string_list survey_names(const bout_list *bouts) {
    string_list names = {0};
    for (size_t i = 0; i < bouts->count; i++) {
        string_list_add(&names, bouts->items[i].name);
    }
    return names;
}
