"""What the tools really print: failures, statistics, odd units, and rates that mislead."""
import json

from pairs import PairTest
from sweeps import row

RULE = "-" * 79
HEADING = "Benchmark Time CPU Iterations\n"


def google(*rows, **context):
    return json.dumps({"context": context, "benchmarks": rows})


def console(*rows):
    return HEADING + "".join(f"{name} {time} ns {time} ns {count}\n" for name, time, count in rows)


def data_js(tool, *benches):
    return json.dumps({"entries": {"S": [{"date": 1e12, "tool": tool, "benches": [
        dict(zip(("name", "value", "unit"), bench)) for bench in benches]}]}})


class Catch2(PairTest):
    HEAD = f"{RULE}\npacking\n{RULE}\nt.cpp:1\n{'.' * 79}\n\n"
    TABLE = f"benchmark name samples\n{RULE}\n"
    GOOD = f"{HEAD}{TABLE}pack 100 1 1 ms\n 5 ns 1 ns 1 ns\n 1 ns 1 ns 1 ns\n\n"
    REQUIRE = "t.cpp:7: FAILED:\n  REQUIRE( ready )\nwith expansion:\n  false\n\n"
    CASE = '<TestCase name="packing">\n'
    END = '<OverallResult success="false"/>\n'

    def test_failures(self):
        for text, name, message in [
            (f"{self.HEAD}{self.TABLE}pack  Benchmark failed (no (gpu)) \n\n{self.REQUIRE}", "pack",
             "no (gpu)"),
            (f"{self.HEAD}{self.TABLE}pack   \n{self.REQUIRE}", "pack",
             "t.cpp:7: REQUIRE( ready )"),
            (self.HEAD + self.REQUIRE, "packing", "t.cpp:7: REQUIRE( ready )"),
            (f'{self.CASE}<Expression success="false" filename="t.cpp" line="7">\n<Original>\n'
             f' a &lt; b\n{self.END}', "packing", "t.cpp:7: a < b"),
            (f'{self.CASE}<BenchmarkResults name="pack">\n<FatalErrorCondition filename="t.cpp" '
             f'line="7">\n SIGSEGV\n{self.END}', "pack", "t.cpp:7: SIGSEGV"),
            (f'{self.CASE}<BenchmarkResults name="pack">\n', "pack",
             "the output ends in the middle of it"),
        ]:
            with self.subTest(text):
                failed = [(each["name"], each["note"]) for each in self.compare(
                    self.GOOD, text, status=1).values() if each["verdict"] == "failed"]
                self.assertEqual(failed, [(name, message)])

    def test_an_expected_failure_or_a_skip_is_only_unchecked(self):
        for text in (f"{self.REQUIRE}test cases: 2 | 1 passed | 1 failed as expected\n",
                     "t.cpp:7: SKIPPED:\nexplicitly with message:\n  no gpu\n"):
            self.compare(self.GOOD, self.GOOD + self.HEAD + text)
            self.assertIn("packing: t.cpp:7", self.doubts)


class Work(PairTest):
    def assert_ratio(self, old, new, ratio):
        """In `compare` and in the history."""
        self.db.unlink(missing_ok=True)
        status = int(ratio > 1.1)
        self.assertAlmostEqual(next(iter(self.compare(old, new, status).values()))["ratio"], ratio,
                               places=2)
        self.spar("import", "old", "--date", "2026-01-01")
        judged = self.judged("import", "new", "--date", "2026-01-02", "--judge", status=status)
        self.assertAlmostEqual(next(iter(judged.values()))["ratio"], ratio, places=2)

    def run_of(self, time, iterations, total, name="a"):
        return google(*[row(name, time, iterations=iterations,
                            bytes_per_second=total / (time * iterations) * 1e9)] * 9)

    def test_a_rate_that_is_not_of_all_the_iterations(self):
        for iterations in 30000, 300, 3:
            self.assert_ratio(self.run_of(100, iterations, 3000),
                              self.run_of(300, iterations // 3, 3000), 3)

    def test_twice_the_work_in_a_run_of_about_the_same_length(self):
        self.assert_ratio(self.run_of(100, 2000, 2000 * 64), self.run_of(200, 1001, 1001 * 128), 1)

    def test_a_rate_that_has_been_multiplied_by_the_threads(self):
        self.assert_ratio(self.run_of(100, 2000, 2000 * 64, "a/threads:2"),
                          self.run_of(100, 2000, 2000 * 128, "a/threads:2"), 1)

    def test_gos_rounded_rate(self):
        def rows(time, rate):
            return f"BenchmarkA 9 {time} ns/op {rate} MB/s\n" * 9

        self.assert_ratio(rows(70000, 0.01), rows(140000, 0.01), 2)
        self.assert_ratio(rows(66000, 0.02), rows(67000, 0.01), 1.015)
        self.assert_ratio(rows(100, 640), rows(200, 640), 1)


class Others(PairTest):
    def names_in(self, text):
        return {name for name, _ in self.figures(text)}

    def test_a_name_alone_makes_no_statistic(self):
        names = ["BM_blur", "BM_blur_cv", "BM_mean", "BM_median", "BM_RMS"]
        self.assertEqual(self.names_in(console(*[(name, 5, 1000) for name in names])), set(names))
        old_json = google(*[{"name": name, "real_time": 5, "iterations": 9} for name in names])
        self.assertEqual(self.names_in(old_json), set(names))

    def test_statistics_end_where_the_next_benchmark_starts(self):
        def summary(name):
            return [(f"{name}_{kind}", 5, 3) for kind in ("mean", "median", "stddev", "iqr")]

        for rows in (summary("a") + summary("a_big"),
                     [("a", 5, 3)] * 3 + summary("a") + [("a_big", 5, 3)] * 3 + summary("a_big")):
            self.assertEqual(self.names_in(console(*rows)), {"a", "a_big"})

    def test_the_actions_google_statistics(self):
        kinds = "mean", "median", "stddev", "cv", "max"
        text = data_js("googlecpp", *[(f"a_{kind}", 5, "ns/iter") for kind in kinds],
                       ("b_BigO", 5, "ns/iter"), ("b_RMS", 5, "ns/iter"))
        self.assertEqual(self.names_in(text), {"a_mean", "a_median"})

    def test_the_actions_go_units(self):
        text = data_js("go", ("a", 1000, "ns/op\t 16 B/op\t 8 MB/s"), ("a - B/op", 16, "B/op"),
                       ("a - allocs/op", 0, "allocs/op"))
        self.assertEqual(self.figures(text), {("a", "wall_time"): 1e-6, ("a", "rate"): 8e6,
                                              ("a", "B/op"): 16, ("a", "allocs/op"): 0})

    def test_the_actions_tool_says_which_way_is_better(self):
        for tool, unit, verdict in [("customSmallerIsBetter", "MB/s", "improvement"),
                                    ("customSmallerIsBetter", "gas", "improvement"),
                                    ("customSmallerIsBetter", "seconds", "improvement"),
                                    ("customBiggerIsBetter", "ms", "regression"),
                                    ("customBiggerIsBetter", "req/s", "regression")]:
            old, new = (data_js(tool, ("x", value, unit)) for value in (400, 100))
            self.assertEqual(self.outcome(old, new, int(verdict == "regression")), {"x": verdict})

    def test_the_direction_is_kept_in_the_history(self):
        for night, gas in enumerate([100, 100, 400]):
            self.write("data.js", data_js("customSmallerIsBetter", ("x", gas, "gas")))
            self.spar("import", "data.js", "--date", f"2026-01-0{night + 1}")
        self.assertEqual(self.verdicts(), {"x": "regression"})

    def test_one_speed_in_two_units(self):
        self.assertEqual(self.figures(data_js("jmh", ("x", 5000, "ops/s"))),
                         self.figures(data_js("jmh", ("x", 5, "ops/ms"))))

    def test_rust_figures_in_cycles_or_after_other_output(self):
        text = ("test loud ... hello\nbench: 1,000 ns/iter (+/- 5)\ntest lost ... hello\n"
                "test unit ... ignored\ntest mix ... bench: 20 cycles/iter (+/- 1)\n"
                "fib time:   [1 cycles 2 cycles 3 cycles]\n")
        self.assertEqual(self.figures(text), {("loud", "wall_time"): 1e-6, ("fib", "cycles"): 2,
                                              ("mix", "cycles/iter"): 20})
        self.assertIn("lost: it has no figures", self.doubts)
        self.assertNotIn("unit", self.doubts)

    def test_hyperfines_peak_counts_only_where_it_is_the_commands_own(self):
        text = json.dumps({"results": [
            {"command": name, "times": [1, 1], "memory_usage_byte": [size, size]}
            for name, size in (("first", 500), ("smaller", 500), ("larger", 700))]})
        peaks = {name: value for (name, metric), value in self.figures(text).items()
                 if metric == "peak_memory"}
        self.assertEqual(peaks, {"first": 500, "larger": 700})
        self.assertIn("smaller: its peak memory is not counted", self.doubts)

    def test_gos_events_and_skips(self):
        parts = ["pkg: a\n", "BenchmarkA\n", "BenchmarkA-2 \t", " 9\t 5 ns/op\n",
                 "--- SKIP: BenchmarkGpu\n"]
        text = "".join(json.dumps({"Action": "output", "Output": part}) + "\n" for part in parts)
        self.assertEqual(self.figures(text), {("BenchmarkA-2", "wall_time"): 5e-9})
        self.assertIn("BenchmarkGpu-2 (a): skipped", self.doubts)
