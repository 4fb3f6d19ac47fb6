/* One problem for each format of benchmark results, so that each has its own corpus and coverage.
 * All go through the one entry that users' files do. */
#include "fuzz/parsers/parsers.h"

#include "base/text.h"
#include "bench/readers/result_file.h"
#include "bench/stats/timings.h"

#include <math.h>

static void check_run(const timings *sweep) {
    REQUIRE(sweep->count > 0);
    for (const timing *item = sweep->items; item < sweep->items + sweep->count; item++) {
        REQUIRE(isfinite(timing_median(item)) && timing_median(item) > 0);
        REQUIRE(timings_find(sweep, item->name, item->metric) == item);
    }
}

void check_results(const char *text, size_t length) {
    timings sweep = {0};
    failure error = {0};
    if (timings_parse(&sweep, text, length, "input", &error)) {
        check_run(&sweep);
        for (size_t i = 0; i < sweep.run_count; i++) {
            check_run(&sweep.runs[i]);
        }
    } else {
        REQUIRE(error.status == STATUS_USAGE && starts_with(error.message, "input"));
    }
    timings_free(&sweep);
}

#define RESULTS_PROBLEM(NAME, ...)                                                                 \
    static void check_##NAME(const char *text, size_t length) {                                    \
        check_results(text, length);                                                               \
    }                                                                                              \
    PARSER_PROBLEM(NAME, __VA_ARGS__)

RESULTS_PROBLEM(console,
                "2026-03-01\nRunning ./a\nRun on (4 X 1 MHz CPU s)\nBenchmark Time CPU Iterations\n"
                "a/8 1.5 ns 1.5 ns 9 bytes_per_second=2Gi/s\nb_mean 2 us 2 us 3\nc ERROR OCCURRED: "
                "'x'\nd SKIPPED: 'y'\n");
RESULTS_PROBLEM(hyperfine, "{\"results\": [{\"command\": \"a\", \"parameters\": {\"n\": \"1\"}, "
                           "\"times\": [0, 1], \"exit_codes\": [1, 1]}, "
                           "{\"command\": \"a\", \"measurements\": [{\"time_wall_clock\": "
                           "{\"value\": 1, \"unit\": \"second\"}, \"exit_code\": 0}]}]}");
RESULTS_PROBLEM(go, "pkg: a\ncpu: b\nBenchmarkA-4 10 5 ns/op 8 MB/s\nBenchmarkB-4 x\n 10 5 "
                    "ns/op\n--- FAIL: BenchmarkC\n");
RESULTS_PROBLEM(
    cargo,
    "running 2 tests\ntest a ... bench: 1,234.5 ns/iter (+/- 5) = 8 MB/s\ntest b ... FAILED\n");
RESULTS_PROBLEM(criterion, "a time:   [1 ns 2 ns 3 ns]\nlong\n  time:   [1 ms 2 ms 3 ms]\n",
                "{\"reason\": \"benchmark-complete\", \"id\": \"a\", \"unit\": \"ns\", "
                "\"iteration_count\": [2], \"measured_values\": [8]}");
RESULTS_PROBLEM(
    catch2,
    "a is a Catch2 v3\nbenchmark name samples\n---\nlong\nname 100 2 3 ms\n 2 ns 1 ns 3 ns\n 1 ns "
    "1 ns 1 ns\n",
    "<Catch2TestRun name=\"a\"><BenchmarkResults name=\"&lt;\" samples=\"9\"><mean "
    "value=\"2\"/><standardDeviation value=\"1\"/></BenchmarkResults><failed message=\"x\"/>");
RESULTS_PROBLEM(
    pytest,
    "{\"machine_info\": {\"node\": \"a\"}, \"datetime\": \"03/14/19 09:00:00\", \"benchmarks\": "
    "[{\"fullname\": \"a\", \"stats\": {\"median\": 1, \"stddev\": 1, \"rounds\": 5}}]}");
RESULTS_PROBLEM(action,
                "window.BENCHMARK_DATA = {\"entries\": {\"a\": [{\"commit\": {\"id\": \"c\"}, "
                "\"date\": 1e12, \"benches\": [{\"name\": \"a\", \"value\": 1, \"unit\": "
                "\"ns/op\"}, {\"name\": \"b\", \"value\": 2, \"unit\": \"MiB\"}]}]}}");
