#include "measure/survey.h"

#include "base/interrupt.h"
#include "base/machine.h"
#include "measure/counting.h"
#include "output/progress.h"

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

typedef struct bout_record {
    uint64_t rounds;
    double seconds;
    bool is_over; /* it failed, or has nothing to time */
} bout_record;

typedef struct surveyor {
    survey *sweep;
    const survey_rules *rules;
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
    if (outcome == BOUT_FAILED) {
        timings_add_failure(turn, match->name, cause.message);
    }
    return outcome;
}

static void take_turn(surveyor *run, size_t index, double deadline) {
    bout_record *record = &run->records[index];
    effort how = run->rules->how;
    how.deadline = deadline;
    timings turn = {0};
    double started = clock_seconds();
    if (time_once(run, &run->sweep->bouts.items[index], &how, &turn) != BOUT_CUT) {
        record->rounds++;
        record->seconds += clock_seconds() - started;
        record->is_over = turn.count == 0;
        timings_add_medians(&run->sweep->results, &turn);
        timings_add_failures(&run->sweep->results, &turn);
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
    const bout_list *bouts = &run->sweep->bouts;
    double deadline = run->rules->how.deadline;
    double suite_deadline = deadline;
    for (size_t i = 0; i < bouts->count; i++) {
        if (i == 0 || bouts->items[i].suite != bouts->items[i - 1].suite) {
            double now = clock_seconds();
            suite_deadline = now + (deadline - now) / (double)suites_from(bouts, i);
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
        for (size_t i = 0; i < run->sweep->bouts.count; i++) {
            if (wants_round(&run->records[i], round, deadline)) {
                take_turn(run, i, deadline);
            }
        }
    }
}

/* Those that did not fit into their suite's share may have what the others left. */
static void catch_up(surveyor *run, double deadline) {
    for (size_t i = 0; i < run->sweep->bouts.count; i++) {
        if (run->records[i].rounds == 0) {
            take_turn(run, i, deadline);
        }
    }
}

/* One note for each reason in each suite. */
static void note_uncounted(survey *sweep, const count_job *job) {
    char *note = heap_format("%s%sinstructions were not counted: %s", job->match->suite->name,
                             job->match->suite->name[0] ? ": " : "",
                             job->refusal ? job->refusal : "no time was left for some");
    string_list_add_once(&sweep->notes, note);
    free(note);
}

static void count_instructions(surveyor *run) {
    const bout_list *bouts = &run->sweep->bouts;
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
            count_add_to(&run->sweep->results, &jobs[i]);
        } else {
            note_uncounted(run->sweep, &jobs[i]);
        }
        count_job_clear(&jobs[i]);
    }
    free(queue);
    free(jobs);
}

static void describe_machine(timings *results) {
    char host[HOST_NAME_MAX + 1] = "";
    gethostname(host, sizeof host - 1);
    results->host = heap_copy(host);
    results->cpu = machine_cpu_model();
    results->isa = heap_copy(isa_name(spar_best_isa()));
    results->cpus = (int)sysconf(_SC_NPROCESSORS_ONLN);
    results->program = heap_copy(PROJECT_FILE_NAME);
    results->date = time(NULL);
}

survey_rules survey_rules_for_history(double each, int jobs) {
    return (survey_rules){.how = {.each = each / HISTORY_ROUNDS, .deadline = INFINITY},
                          .rounds = HISTORY_ROUNDS,
                          .counts = true,
                          .jobs = jobs};
}

void survey_run(survey *sweep, const survey_rules *rules) {
    surveyor run = {sweep, rules, heap_zeroed(sweep->bouts.count, sizeof *run.records),
                    progress_start("bench", NULL)};
    describe_machine(&sweep->results);
    run_first_round(&run);
    double now = clock_seconds();
    catch_up(&run, now + (rules->how.deadline - now) / 2);
    run_rounds(&run, FIRST_ROUNDS);
    progress_clear(&run.line);
    if (rules->counts) {
        count_instructions(&run);
    }
    run_rounds(&run, rules->rounds);
    catch_up(&run, rules->how.deadline);
    progress_clear(&run.line);
    for (size_t i = 0; i < sweep->bouts.count; i++) {
        if (run.records[i].rounds == 0) {
            string_list_add(&sweep->left_out, sweep->bouts.items[i].name);
        }
    }
    free(run.records);
}

json_t *survey_json(const survey *sweep) {
    json_t *document = timings_to_json(&sweep->results);
    json_object_set_new(json_object_get(document, "context"), "spar_left_out",
                        json_strings(&sweep->left_out));
    return document;
}

void survey_free(survey *sweep) {
    bouts_free(&sweep->bouts);
    timings_free(&sweep->results);
    string_list_free(&sweep->left_out);
    string_list_free(&sweep->notes);
}
