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
        REQUIRE(isfinite(timing_median(item)) && timing_median(item) >= 0);
        REQUIRE(timing_median(item) > 0 || !metric_is_built_in(item->metric));
        REQUIRE(timings_find(sweep, item->name, item->metric) == item);
    }
}

/* A project's own figures come back from spar's JSON, if that can hold their names. */
static void check_round_trip(const timings *sweep) {
    json_t *document = timings_to_json(sweep);
    timings again = {0};
    timings_add(&again, document, "written", &(failure){0});
    for (const timing *item = sweep->items; item < sweep->items + sweep->count; item++) {
        json_t *name = json_string(item->name);
        json_t *unit = json_string(metric_name(item->metric));
        if (item->count > 0 && !metric_is_built_in(item->metric) && json_string_length(name) &&
            json_string_length(unit)) {
            const timing *same = timings_find(&again, item->name, item->metric);
            REQUIRE(same && same->count == item->count);
        }
        json_decref(name);
        json_decref(unit);
    }
    timings_free(&again);
    json_decref(document);
}

void check_results(const char *text, size_t length) {
    timings sweep = {0};
    failure error = {0};
    if (timings_parse(&sweep, text, length, "input", &error)) {
        check_run(&sweep);
        check_round_trip(&sweep);
        for (size_t i = 0; i < sweep.run_count; i++) {
            check_run(&sweep.runs[i]);
        }
    } else {
        REQUIRE(error.status == STATUS_USAGE && starts_with(error.message, "input"));
    }
    timings_free(&sweep);
}

#define RULE "----------------------------------------\n"

#define RESULTS_PROBLEM(NAME, ...)                                                                 \
    static void check_##NAME(const char *text, size_t length) {                                    \
        check_results(text, length);                                                               \
    }                                                                                              \
    PARSER_PROBLEM(NAME, __VA_ARGS__)

RESULTS_PROBLEM(console,
                "2026-03-01\nRunning ./a\nRun on (4 X 1 MHz CPU s)\nBenchmark Time CPU Iterations\n"
                "a/8 1.5 ns 1.5 ns 9 bytes_per_second=2Gi/s\nb_mean 2 us 2 us 3\nc ERROR OCCURRED: "
                "'x'\nd SKIPPED: 'y'\n",
                "Benchmark Time CPU Iterations x y\na_mean 1 ns 1 ns 3 2k 3m/s\na_median 1 ns 1 ns "
                "3 0 1\na_stddev 1 ns 1 ns 3 z=1Ki\n");
RESULTS_PROBLEM(hyperfine, "{\"results\": [{\"command\": \"a\", \"parameters\": {\"n\": \"1\"}, "
                           "\"times\": [0, 1], \"exit_codes\": [1, 1]}, "
                           "{\"command\": \"a\", \"measurements\": [{\"time_wall_clock\": "
                           "{\"value\": 1, \"unit\": \"second\"}, \"exit_code\": 0}]}]}");
RESULTS_PROBLEM(go,
                "pkg: a\ncpu: b\nBenchmarkA-4 10 5 ns/op 8 MB/s\nBenchmarkB-4 x\n 10 5 "
                "ns/op\n--- FAIL: BenchmarkC\n",
                "2026-03-01T02:30:00Z pkg: a\n2026-03-01T02:30:00Z BenchmarkA 1 0 B/op\n",
                "{\"Action\": \"output\", \"Output\": \"pkg: a\\nBenchmarkA 1 2 ns/op\\npkg: "
                "b\\nBenchmarkA 1 3 ns/op\"}");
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
    "value=\"2\"/><standardDeviation value=\"1\"/></BenchmarkResults><failed message=\"x\"/>",
    "<TestCase name=\"a\"><Section name=\"b\"><Exception line=\"1\">\nx\n</Section><OverallResult "
    "success=\"false\"/>",
    RULE "a\n" RULE "........................................\nbenchmark name \nb Benchmark failed "
         "(x)\nt:1: FAILED:\n y\n");
RESULTS_PROBLEM(
    pytest,
    "{\"machine_info\": {\"node\": \"a\"}, \"datetime\": \"03/14/19 09:00:00\", \"benchmarks\": "
    "[{\"fullname\": \"a\", \"stats\": {\"median\": 1, \"stddev\": 1, \"rounds\": 5}}]}");
RESULTS_PROBLEM(action,
                "window.BENCHMARK_DATA = {\"entries\": {\"a\": [{\"commit\": {\"id\": \"c\"}, "
                "\"date\": 1e12, \"benches\": [{\"name\": \"a\", \"value\": 1, \"unit\": "
                "\"ns/op\"}, {\"name\": \"b\", \"value\": 2, \"unit\": \"MiB\"}]}]}}");
RESULTS_PROBLEM(custom, "[{\"name\": \"a\", \"value\": 1.5, \"unit\": \"MB/s\"}, {\"name\": \"b\", "
                        "\"value\": \"0\", \"unit\": \"allocs\"}]");
RESULTS_PROBLEM(bencher, "{\"a\": {\"latency\": {\"value\": 88}, \"build-time\": {\"value\": 2}}}",
                "{\"a\": [{\"parameters\": {\"n\": 1, \"s\": \"x\"}, \"measures\": {\"blocks\": "
                "{\"median\": 0}}}]}");
RESULTS_PROBLEM(
    plain, "# a note\npack/2 412.5 MB/s\nlib.so 48211 bytes\nTook 3 s\nb 1,5 ms\nb 0 allocs\n");
