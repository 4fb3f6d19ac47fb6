#include "bench/suites/count_job.h"

#include "base/files.h"
#include "bench/profile/samples.h"
#include "bench/suites/units.h"

/* Ten such iterations would take Valgrind several seconds. */
#define HEAVY_SECONDS 0.02

enum {
    /* The first counted one iteration, and libc's string routines as they are. */
    WAY_OF_COUNTING = 1
};

static bool is_heavy_itself(const count_job *job) {
    return job && job->reported.count > 0 && timing_median(job->reported.items) > HEAVY_SECONDS;
}

bool count_is_heavy(const count_job *job) {
    return target_is_spar(job->unit->suite) || is_heavy_itself(job) ||
           is_heavy_itself(job->other_side);
}

static void add_loop(count_job *job, double iterations) {
    job->loops = heap_grow(job->loops, job->loop_count, sizeof *job->loops);
    job->loops[job->loop_count++] = (counted_loop){iterations};
}

static void drop_last_loop(count_job *job) {
    string_list_free(&count_of(job)->dumps);
    job->loop_count--;
}

/* Loops grow tenfold. Google Benchmark's last step to a MinTime goes by the clock, and a
 * MemoryManager adds a short loop, so neither is taken. Of equal loops, the cheaper has no first
 * use in it. */
static bool makes_way_for(count_job *job, dump_summary loop) {
    const counted_loop *last = job->loop_count ? count_of(job) : NULL;
    if (last && loop.iterations == last->iterations &&
        loop.total / loop.iterations < last->instructions) {
        drop_last_loop(job);
        return true;
    }
    return !last || loop.iterations == 10 * last->iterations;
}

void count_take_dump(count_job *job, const char *path, dump_summary summary, bool is_loop) {
    if (summary.total == 0 ||
        (is_loop && (summary.iterations == 0 || !makes_way_for(job, summary)))) {
        return;
    }
    if (is_loop || job->loop_count == 0) {
        add_loop(job, is_loop ? summary.iterations : 1);
    }
    count_of(job)->instructions += summary.total / count_of(job)->iterations;
    string_list_add(&count_of(job)->dumps, path);
}

static void check_path(count_job *job) {
    json_t *reached = json_object();
    failure cause;
    bool ok = true;
    for (size_t i = 0; ok && i < count_of(job)->dumps.count; i++) {
        spar_text dump = {0};
        ok = file_read(count_of(job)->dumps.items[i], &dump, &cause);
        callgrind_read_code(reached, text_string(&dump));
        text_free(&dump);
    }
    if (!ok || takes_another_path(text_string(&job->samples), reached)) {
        heap_replace(&job->refusal, ok ? "it takes another path under Valgrind, which hides "
                                         "AVX-512 and other features of the CPU"
                                       : cause.message);
    }
    json_decref(reached);
}

void count_settle(count_job *job) {
    const count_job *other = job->other_side;
    while (other && other->loop_count > 0 && job->loop_count > 1 &&
           count_of(job)[-1].iterations >= count_of(other)->iterations) {
        drop_last_loop(job);
    }
    check_path(job);
}

void count_add_to(timings *sweep, const count_job *job) {
    const timing *lead = job->reported.items;
    char *command = unit_command(job->unit);
    timing counted = {.metric = METRIC_INSTRUCTIONS,
                      .workload = lead ? lead->workload : NULL,
                      .work = lead ? lead->work : (work_done){0},
                      .command = command,
                      .aggregates.median = count_of(job)->instructions};
    timings_add_median(sweep, job->unit->name, &counted);
    sweep->is_counted = true;
    sweep->counting = WAY_OF_COUNTING;
    free(command);
}

void count_add_counters(timings *sweep, const count_job *job) {
    for (size_t i = 0; i < job->reported.count; i++) {
        if (metric_is_counter(job->reported.items[i].metric)) {
            timings_add_median(sweep, job->unit->name, &job->reported.items[i]);
        }
    }
}

bool count_read_profile(const count_job *job, profile *counts, failure *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < count_of(job)->dumps.count; i++) {
        spar_text dump = {0};
        ok = file_read(count_of(job)->dumps.items[i], &dump, error);
        callgrind_read(counts, text_string(&dump));
        text_free(&dump);
    }
    profile_divide(counts, count_of(job)->iterations);
    return ok;
}

json_t *count_keep_dumps(const count_job *job, const char *folder, const char *side,
                         failure *error) {
    json_t *paths = json_array();
    for (size_t i = 0; i < count_of(job)->dumps.count; i++) {
        char *path = heap_format("%s/callgrind.out.%s.%zu", folder, side, i + 1);
        if (file_copy(count_of(job)->dumps.items[i], path, error)) {
            json_array_append_new(paths, json_text(path));
        }
        free(path);
    }
    return paths;
}

void count_job_clear(count_job *job) {
    timings_free(&job->reported);
    text_free(&job->samples);
    while (job->loop_count > 0) {
        drop_last_loop(job);
    }
    free(job->loops);
    free(job->refusal);
    *job = (count_job){job->unit, job->other_side};
}
