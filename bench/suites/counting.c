#include "bench/suites/counting.h"

#include "base/files.h"
#include "base/interrupt.h"
#include "base/json/lenient_json.h"
#include "base/machine.h"
#include "base/output/progress.h"
#include "base/paths.h"
#include "base/words.h"
#include "bench/readers/result_file.h"
#include "bench/suites/callgrind.h"
#include "bench/suites/driver.h"
#include "process/locate.h"
#include "target/ask.h"

#include <math.h>
#include <string.h>

#define POLL_SECONDS 0.005
#define VALGRIND_SLOWDOWN 50 /* a suite's timeout is for its own speed */

#define COUNTING_ALLOWANCE 10 /* under a budget; what takes longer is timed instead */

/* One Callgrind at work. */
typedef struct counter {
    count_job *job; /* NULL while it is idle */
    count_plan plan;
    char *folder, *results;
    process child;
    suite_output output;
} counter;

bool counting_check(failure *error) {
    char *program = locate_program("valgrind");
    bool is_installed = program != NULL;
    free(program);
    return is_installed || FAIL(error, STATUS_ENVIRONMENT,
                                "Valgrind is not installed; on Debian, install valgrind");
}

/* Symbols are bound at the start rather than in the timed loop, and Python hashes alike each time.
 */
static bool start(counter *worker, const effort *how, failure *error) {
    const bench_unit *unit = worker->job->unit;
    char *temporary = counting_check(error) ? folder_make_temporary(error) : NULL;
    if (!temporary) {
        return false;
    }
    worker->folder = temporary;
    worker->results = path_from(worker->folder, "results.json");
    if (!driver_for(unit)->plan_count(unit, how, worker->results, &worker->plan, error) ||
        suite_prepare(unit, how->deadline, error) != UNIT_DONE) {
        return false;
    }
    string_list argv = {0};
    callgrind_add_words(&argv, worker->folder, worker->plan.has_timed_loop);
    words_append(&argv, &worker->plan.argv);
    process_spec spec = {argv.items,
                         (char *[]){"LD_BIND_NOW=1", "PYTHONHASHSEED=0", NULL},
                         unit->suite->folder,
                         &worker->output.printed,
                         &worker->output.errors,
                         .drops_output = !worker->plan.prints_results};
    bool ok = process_start(&worker->child, &spec, error);
    string_list_free(&argv);
    return ok;
}

static int by_number(const void *left, const void *right) {
    return strverscmp(*(char *const *)left, *(char *const *)right);
}

/* Reads the dumps into `reader` and the logs into `log`. */
static bool read_folder(const char *folder, callgrind_reader *reader, spar_text *log,
                        failure *error) {
    string_list names = names_in_folder(folder);
    if (names.count > 0) {
        qsort(names.items, names.count, sizeof *names.items, by_number);
    }
    bool ok = true;
    for (size_t i = 0; ok && i < names.count; i++) {
        char *path = path_from(folder, names.items[i]);
        spar_text dump = {0};
        if (starts_with(names.items[i], "log.")) {
            ok = file_read(path, log, error);
        } else if (starts_with(names.items[i], "dump.") && (ok = file_read(path, &dump, error))) {
            callgrind_read(reader, text_string(&dump));
        }
        text_free(&dump);
        free(path);
    }
    string_list_free(&names);
    return ok;
}

/* An instruction that Valgrind lacks may kill only a child of the command, so the log decides. */
static bool check_ending(counter *worker, const char *log, failure *error) {
    if (strstr(log, "Unrecognised instruction")) {
        return FAIL(error, STATUS_ENVIRONMENT, "Valgrind cannot run one of its instructions");
    }
    worker->output.exit_code = process_exit_code(&worker->child);
    if (worker->output.exit_code == 0) {
        return true;
    }
    failure ending;
    suite_refuse_ending(&worker->output, &ending);
    return FAIL(error, STATUS_ENVIRONMENT, "Valgrind cannot run it: %s", ending.message);
}

/* Of the last repetition; 0 if the results do not say. */
static double last_iterations(const json_t *document) {
    const json_t *rows = json_object_get(document, "benchmarks");
    double iterations = 0;
    for (size_t i = 0; i < json_array_size(rows); i++) {
        if (member_is(json_array_get(rows, i), "run_type", "iteration")) {
            iterations = member_number(json_array_get(rows, i), "iterations");
        }
    }
    return iterations > 0 ? iterations : 0;
}

static bool take_loop(count_job *job, const json_t *document, const profile *loop, failure *error) {
    timings reported = {0};
    double iterations = last_iterations(document);
    bool ok = timings_add(&reported, document, "its results", &(failure){0}) &&
              timings_benchmark_count(&reported) == 1 && iterations > 0;
    if (!ok) {
        failure_set(error, STATUS_ENVIRONMENT,
                    "it does not report the iterations of one benchmark");
    } else if (loop->total == 0) {
        ok = FAIL(error, STATUS_ENVIRONMENT,
                  "its timed loop has no symbols; is it stripped, or linked with -flto?");
    } else {
        profile_add_all(&job->counts, loop);
        profile_divide(&job->counts, iterations);
        heap_replace(&job->workload, reported.items[0].workload);
        job->work = reported.items[0].work;
    }
    timings_free(&reported);
    return ok;
}

static bool take_counts(counter *worker, const callgrind_reader *reader, failure *error) {
    if (!worker->plan.has_timed_loop) {
        profile_add_all(&worker->job->counts, &reader->whole);
        return count_succeeded(worker->job) ||
               FAIL(error, STATUS_ENVIRONMENT, "Callgrind left no counts");
    }
    spar_text *text = &worker->output.printed;
    bool ok = worker->plan.prints_results || file_read(worker->results, text, error);
    json_t *document = worker->plan.prints_results
                           ? answer_document(text)
                           : lenient_json_parse(text_string(text), text->length, "", &(failure){0});
    ok = ok && take_loop(worker->job, document, &reader->last_loop, error);
    json_decref(document);
    return ok;
}

static bool finish(counter *worker, failure *error) {
    callgrind_reader reader = {0};
    spar_text log = {0};
    bool ok = read_folder(worker->folder, &reader, &log, error) &&
              check_ending(worker, text_string(&log), error) && take_counts(worker, &reader, error);
    text_free(&log);
    callgrind_reader_free(&reader);
    return ok;
}

static void dismiss(counter *worker, const char *refusal) {
    process_stop(&worker->child, 0);
    if (worker->job) {
        heap_replace(&worker->job->refusal, refusal);
    }
    if (worker->folder) {
        folder_remove(worker->folder);
    }
    free(worker->folder);
    free(worker->results);
    string_list_free(&worker->plan.argv);
    suite_output_free(&worker->output);
    *worker = (counter){0};
}

/* Whether the worker's job is over. */
static bool tend(counter *worker, const effort *how) {
    failure cause;
    double limit = VALGRIND_SLOWDOWN * suite_timeout(worker->job->unit->suite);
    limit = how->longest > 0 ? fmin(limit, COUNTING_ALLOWANCE * how->longest) : limit;
    if (process_wait(&worker->child, POLL_SECONDS)) {
        dismiss(worker, finish(worker, &cause) ? NULL : cause.message);
    } else if (clock_seconds() - worker->child.started > limit) {
        dismiss(worker, "it takes too long under Valgrind");
    }
    return !worker->job;
}

void count_all(count_job *const *jobs, size_t count, int at_once, const effort *how) {
    counter *workers = heap_zeroed((size_t)at_once, sizeof *workers);
    progress line = progress_start("counting", NULL);
    size_t started = 0;
    for (size_t done = 0; done < count && !interrupted() && clock_seconds() < how->deadline;) {
        for (counter *worker = workers; worker < workers + at_once; worker++) {
            failure cause;
            if (worker->job) {
                done += tend(worker, how);
            } else if (started < count) {
                worker->job = jobs[started++];
                if (!start(worker, how, &cause)) {
                    dismiss(worker, cause.message);
                    done++;
                }
            }
        }
        progress_update(&line, done, (double)done / (double)count);
    }
    progress_clear(&line);
    for (int i = 0; i < at_once; i++) {
        dismiss(&workers[i], NULL);
    }
    free(workers);
}

void count_add_to(timings *sweep, const count_job *job) {
    timing *item =
        timings_add_value(sweep, job->unit->name, METRIC_INSTRUCTIONS, job->counts.total);
    heap_replace(&item->workload, job->workload);
    timing_keep_work(item, job->work);
    sweep->is_counted = true;
}

void count_job_clear(count_job *job) {
    profile_free(&job->counts);
    free(job->workload);
    free(job->refusal);
    *job = (count_job){job->unit};
}
