/* A Google Benchmark executable, of version 1.7 or later. */
#include "bench/suites/driver.h"

#include "base/files.h"
#include "base/paths.h"
#include "base/pattern.h"
#include "base/words.h"
#include "bench/readers/result_file.h"

#include <math.h>
#include <string.h>

/* A repetition well within a time slice is seldom pre-empted, so the median of several bears a busy
 * machine. Google Benchmark aims 40% past the time that it is asked for. */
#define SHORT_REPETITION 0.0007
#define OVERSHOOT 1.4

/* A first run that costs more has a long set-up or a MinTime, which each repetition would repeat.
 */
#define COSTLY_FIRST_RUN 0.25

enum {
    MOST_REPETITIONS = 50
};

/* The whole text is the path if there is such a file. Otherwise arguments may follow it. */
static bool start_command(const bench_unit *unit, string_list *argv, failure *error) {
    const char *folder = unit->suite->folder;
    const char *text = unit->suite->command.text;
    string_list words = {0};
    if (path_exists(folder, text)) {
        string_list_add(&words, text);
    } else {
        split_command(text, strlen(text), &words);
    }
    const char *path = words.count ? words.items[0] : text;
    bool exists = path_exists(folder, path) ||
                  target_refuse_path(unit->suite, &unit->suite->command, path, error);
    for (size_t i = 0; exists && i < words.count; i++) {
        string_list_take(argv, i == 0 ? path_from(folder, path) : heap_copy(words.items[i]));
    }
    string_list_free(&words);
    return exists;
}

static bool list_names(const bench_unit *whole, double deadline, string_list *names,
                       failure *error) {
    string_list argv = {0};
    suite_output output = {0};
    bool ok = start_command(whole, &argv, error);
    string_list_add(&argv, "--benchmark_list_tests=true");
    ok = ok && suite_run(whole, &argv, deadline, &output, error) == UNIT_DONE &&
         (output.exit_code == 0 || suite_refuse_ending(&output, error) == UNIT_DONE);
    /* A main that does not pass the flags on has run them all, and printed the usual table. */
    if (ok &&
        pattern_matches("(^|\n)Benchmark +Time +CPU +Iterations", text_string(&output.printed))) {
        ok = FAIL(error, STATUS_USAGE,
                  "it ignores Google Benchmark's flags; have its main call "
                  "benchmark::Initialize(&argc, argv)");
    }
    if (ok) {
        split_into_lines(text_string(&output.printed), names);
    }
    suite_output_free(&output);
    string_list_free(&argv);
    return ok && (names->count > 0 ||
                  FAIL(error, STATUS_USAGE,
                       "it lists no benchmarks; is it a Google Benchmark executable?"));
}

/* The results go to a file, since the program may print what it likes. The time has no unit: 1.7
 * refuses one, and later versions only ask for it. */
static bool command_for(const bench_unit *unit, double least_seconds, int repetitions,
                        const char *results, string_list *argv, failure *error) {
    if (!start_command(unit, argv, error)) {
        return false;
    }
    char *pattern = pattern_for_names(&unit->own, 1);
    string_list_take(argv, heap_format("--benchmark_min_time=%.9f", least_seconds));
    string_list_take(argv, heap_format("--benchmark_repetitions=%d", repetitions));
    string_list_take(argv, heap_format("--benchmark_out=%s", results));
    string_list_add(argv, "--benchmark_out_format=json");
    string_list_take(argv, heap_format("--benchmark_filter=%s", pattern));
    free(pattern);
    return true;
}

/* A line that the program printed along with its list names no benchmark, and leaves no results. */
static unit_outcome read_results(const char *path, timings *part, failure *error) {
    spar_text text = {0};
    bool ok =
        file_read(path, &text, error) ||
        FAIL(error, STATUS_USAGE, "it wrote no results; is it a Google Benchmark executable?");
    ok = ok &&
         (text.length == 0 || timings_parse(part, text.data, text.length, "its results", error) ||
          part->warnings.count > 0);
    text_free(&text);
    return ok ? UNIT_DONE : UNIT_FAILED;
}

static int repetitions_for(const effort *how, const timings *first, const process_usage *usage) {
    double iteration = first->count ? timing_median(&first->items[0]) : 0;
    return repetitions_within(how, fmax(iteration, SHORT_REPETITION),
                              usage->cpu_seconds > COSTLY_FIRST_RUN ? 1 : MOST_REPETITIONS);
}

static unit_outcome time_into(const char *results, bench_unit *unit, const effort *how,
                              timings *part, failure *error) {
    bool is_first = !unit->tuned.is_known;
    int repetitions = is_first ? 1 : unit->tuned.repetitions;
    double seconds = is_first ? SHORT_REPETITION : effort_seconds(how) / repetitions;
    string_list argv = {0};
    suite_output output = {.drops_printed = true};
    unit_outcome outcome =
        command_for(unit, seconds / OVERSHOOT, repetitions, results, &argv, error)
            ? suite_run(unit, &argv, how->deadline, &output, error)
            : UNIT_FAILED;
    if (outcome == UNIT_DONE) {
        outcome = output.exit_code == 0 ? read_results(results, part, error)
                                        : suite_refuse_ending(&output, error);
    }
    if (outcome == UNIT_DONE && is_first) {
        unit->tuned.repetitions = repetitions_for(how, part, &output.usage);
    }
    suite_output_free(&output);
    string_list_free(&argv);
    return outcome;
}

static unit_outcome time_benchmark(bench_unit *unit, const effort *how, timings *part,
                                   failure *error) {
    return suite_with_results_file(time_into, unit, how, part, error);
}

/* The least time gives one iteration a repetition, and the most lets the loop grow for ever. */
static bool plan_count(const bench_unit *unit, const effort *how, count_stage stage,
                       const char *results, count_plan *plan, failure *error) {
    static const double seconds[] = {
        [COUNT_SAMPLED] = SAMPLED_SECONDS, [COUNT_TWICE] = 1e-9, [COUNT_GROWING] = 1e6};
    (void)how;
    const char *threads = strstr(unit->own, "/threads:");
    if (threads && strtol(threads + strlen("/threads:"), NULL, 10) > 1) {
        return FAIL(error, STATUS_USAGE, "Valgrind runs only one of its threads at a time");
    }
    plan->has_timed_loop = true;
    return command_for(unit, seconds[stage], stage == COUNT_SAMPLED ? 1 : 2, results, &plan->argv,
                       error);
}

const suite_driver google_driver = {list_names, time_benchmark, plan_count};
