#include "bench/suites/count_run.h"

#include "base/files.h"
#include "base/machine.h"
#include "base/paths.h"
#include "base/words.h"
#include "bench/preload/preload.h"
#include "bench/profile/callgrind.h"
#include "bench/readers/result_file.h"
#include "target/ask.h"

#include <math.h>
#include <string.h>
#include <sys/stat.h>

#define RESULTS_FILE "results.json"
#define POLL_SECONDS 0.002
#define VALGRIND_SLOWDOWN 50  /* a suite's timeout is for its own speed */
#define COUNTING_ALLOWANCE 10 /* under a budget; what takes longer is timed instead */

count_stage stage_of(const count_job *job) {
    return !job->was_sampled ? COUNT_SAMPLED : count_is_heavy(job) ? COUNT_TWICE : COUNT_GROWING;
}

static bool is_batch(const count_run *run) {
    return run->stage == COUNT_GROWING && run->plan.has_timed_loop;
}

static bool plan_job(const count_run *run, size_t index, const effort *how, count_plan *plan,
                     failure *error) {
    const bench_unit *unit = run->jobs[index]->unit;
    char *results = path_from(run->folder, RESULTS_FILE);
    bool ok = driver_for(unit)->plan_count(unit, how, run->stage, results, plan, error);
    free(results);
    return ok;
}

/* The program's own last word is as long for any batch, so that its stack is laid out alike. */
static bool write_batch(count_run *run, const effort *how, failure *error) {
    spar_text words = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < run->count; i++) {
        count_plan plan = {0};
        ok = plan_job(run, i, how, &plan, error);
        const char *last = ok ? plan.argv.items[plan.argv.count - 1] : "";
        spar_write(&words, last, strlen(last) + 1);
        string_list_free(&plan.argv);
    }
    heap_replace(&run->plan.argv.items[run->plan.argv.count - 1], "--benchmark_filter=^$");
    char *path = path_from(run->folder, BATCH_FILE);
    ok = ok && file_replace(path, words.data, words.length, error);
    free(path);
    text_free(&words);
    return ok;
}

/* Symbols are bound at the start rather than in the timed loop, and Python hashes alike each time.
 */
static string_list settings_for(const count_run *run, const counting_room *room) {
    string_list settings = {0};
    string_list_add(&settings, "LD_BIND_NOW=1");
    string_list_add(&settings, "PYTHONHASHSEED=0");
    string_list_take(&settings, room_preload(room, run->stage != COUNT_SAMPLED));
    string_list_take(&settings, heap_format(PRELOAD_FOLDER "=%s", run->folder));
    if (run->stage == COUNT_SAMPLED) {
        string_list_add(&settings, run->plan.has_timed_loop ? PRELOAD_SAMPLES "=loops"
                                                            : PRELOAD_SAMPLES "=all");
    } else if (is_batch(run)) {
        string_list_add(&settings, PRELOAD_JOB "=-");
        string_list_add(&settings, PRELOAD_ENDS_EARLY "=1");
    }
    return settings;
}

static bool launch(count_run *run, const counting_room *room, failure *error) {
    const char *folder = run->jobs[0]->unit->suite->folder;
    string_list argv = {0};
    if (run->stage != COUNT_SAMPLED) {
        callgrind_add_words(&argv, run->folder, run->plan.has_timed_loop);
        room_substitute(room, folder, &run->plan.argv);
    }
    words_append(&argv, &run->plan.argv);
    string_list settings = settings_for(run, room);
    process_spec spec = {
        argv.items,           settings.items,      folder,
        &run->output.printed, &run->output.errors, .drops_output = !run->plan.prints_results};
    bool ok = process_start(&run->child, &spec, error);
    string_list_free(&settings);
    string_list_free(&argv);
    return ok;
}

bool count_run_start(count_run *run, counting_room *room, const effort *how) {
    failure cause;
    run->stage = stage_of(run->jobs[0]);
    run->stripped = room->unreadable.count;
    run->folder = room_new_folder(room, &cause);
    bool ok = run->folder && plan_job(run, 0, how, &run->plan, &cause) &&
              (!is_batch(run) || write_batch(run, how, &cause)) &&
              suite_prepare(run->jobs[0]->unit, how->deadline, &cause) == UNIT_DONE &&
              launch(run, room, &cause);
    if (!ok && clock_seconds() < how->deadline) {
        heap_replace(&run->jobs[0]->refusal, cause.message);
    }
    return ok;
}

static bool read_in_folder(const count_run *run, const char *name, spar_text *text,
                           failure *error) {
    char *path = path_from(run->folder, name);
    bool ok = file_read(path, text, error);
    free(path);
    return ok;
}

static bool read_reported(count_run *run, timings *reported) {
    spar_text *text = &run->output.printed;
    failure ignored;
    json_t *answer = run->plan.prints_results ? answer_document(text) : NULL;
    bool ok = answer ? timings_add(reported, answer, "", &ignored)
                     : read_in_folder(run, RESULTS_FILE, text, &ignored) &&
                           timings_parse(reported, text_string(text), text->length, "", &ignored);
    json_decref(answer);
    return ok && timings_benchmark_count(reported) == 1 && !reported->failures;
}

/* A command may be upset by the sampling alone. If it fails by itself, it will under Valgrind too.
 */
static void take_samples(count_run *run) {
    count_job *job = run->jobs[0];
    job->was_sampled = true;
    read_in_folder(run, SAMPLES_FILE, &job->samples, &(failure){0}); /* a short run has none */
    if (run->plan.has_timed_loop &&
        (run->output.exit_code != 0 || !read_reported(run, &job->reported))) {
        job->refusal = heap_copy("it does not run as one benchmark by itself");
    }
    folder_remove(run->folder);
}

static int by_number(const void *left, const void *right) {
    return strverscmp(*(char *const *)left, *(char *const *)right);
}

/* The files whose names start so, in the order in which each process wrote its own. */
static string_list files_of(const count_run *run, const char *start) {
    string_list names = names_in_folder(run->folder);
    string_list paths = {0};
    for (size_t i = 0; i < names.count; i++) {
        if (starts_with(names.items[i], start)) {
            string_list_take(&paths, path_from(run->folder, names.items[i]));
        }
    }
    if (paths.count > 0) {
        qsort(paths.items, paths.count, sizeof *paths.items, by_number);
    }
    string_list_free(&names);
    return paths;
}

/* The first `ended` jobs have run well. */
static void take_counts(count_run *run, size_t ended) {
    string_list paths = files_of(run, DUMP_FILE ".");
    failure cause = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < paths.count; i++) {
        spar_text dump = {0};
        ok = file_read(paths.items[i], &dump, &cause);
        dump_summary summary = callgrind_summarize(text_string(&dump));
        if (summary.job < ended) {
            count_take_dump(run->jobs[summary.job], paths.items[i], summary,
                            run->plan.has_timed_loop);
        }
        text_free(&dump);
    }
    for (size_t i = 0; i < ended; i++) {
        count_job *job = run->jobs[i];
        if (!ok || job->loop_count == 0) {
            job->refusal =
                heap_copy(!ok                        ? cause.message
                          : run->plan.has_timed_loop ? "its timed loop was not found; is it "
                                                       "stripped, or linked with -flto or -static?"
                                                     : "Callgrind left no counts");
        }
    }
    string_list_free(&paths);
}

static size_t jobs_done(const count_run *run) {
    char *path = path_from(run->folder, DONE_FILE);
    struct stat done;
    size_t count = stat(path, &done) == 0 ? (size_t)done.st_size : 0;
    free(path);
    return count < run->count ? count : run->count - 1;
}

typedef enum run_ending {
    ENDED_WELL,
    ENDED_BADLY, /* see `error` */
    WORTH_ANOTHER_TRY,
} run_ending;

/* Valgrind may give up on only a child of the command, so the log decides. */
static run_ending judge_ending(const count_run *run, counting_room *room, const char *log,
                               failure *error) {
    char *unreadable = callgrind_unreadable_file(log);
    if (unreadable) {
        bool is_mended =
            run->stripped < room->unreadable.count || room_strip(room, unreadable, error);
        free(unreadable);
        return is_mended ? WORTH_ANOTHER_TRY : ENDED_BADLY;
    }
    failure ending;
    if (strstr(log, "Unrecognised instruction")) {
        failure_set(error, STATUS_ENVIRONMENT,
                    "Valgrind cannot run one of its instructions, as happens with -march=native");
    } else if (run->output.exit_code != 0) {
        suite_refuse_ending(&run->output, &ending);
        failure_set(error, STATUS_ENVIRONMENT, "Valgrind cannot run it: %s", ending.message);
    }
    return error->status == STATUS_OK ? ENDED_WELL : ENDED_BADLY;
}

static void finish_batch(count_run *run, counting_room *room) {
    string_list paths = files_of(run, CALLGRIND_LOG ".");
    spar_text log = {0};
    failure cause = {0};
    for (size_t i = 0; i < paths.count; i++) {
        file_read(paths.items[i], &log, &cause);
    }
    size_t done = jobs_done(run);
    run_ending ending = judge_ending(run, room, text_string(&log), &cause);
    take_counts(run, done + (ending == ENDED_WELL));
    if (ending == ENDED_BADLY) {
        heap_replace(&run->jobs[done]->refusal, cause.message);
    }
    text_free(&log);
    string_list_free(&paths);
}

static bool is_overdue(const count_run *run, const effort *how) {
    bool is_slowed = run->stage != COUNT_SAMPLED;
    double limit = (is_slowed ? VALGRIND_SLOWDOWN : 1) * suite_timeout(run->jobs[0]->unit->suite);
    limit =
        how->longest > 0 ? fmin(limit, (is_slowed ? COUNTING_ALLOWANCE : 1) * how->longest) : limit;
    double seconds = clock_seconds() - run->child.started;
    return seconds > limit && seconds > limit * (double)(jobs_done(run) + 1);
}

bool count_run_tend(count_run *run, counting_room *room, const effort *how) {
    if (process_wait(&run->child, POLL_SECONDS)) {
        run->output.exit_code = process_exit_code(&run->child);
        if (run->stage == COUNT_SAMPLED) {
            take_samples(run);
        } else {
            finish_batch(run, room);
        }
        return true;
    }
    if (!is_overdue(run, how)) {
        return false;
    }
    size_t done = jobs_done(run);
    take_counts(run, done);
    heap_replace(&run->jobs[done]->refusal, "it takes too long to be counted");
    return true;
}

void count_run_close(count_run *run) {
    process_stop(&run->child, 0);
    free(run->folder);
    string_list_free(&run->plan.argv);
    suite_output_free(&run->output);
    *run = (count_run){0};
}
