"""A project's own figures, in each format that can hold them."""
import json

from pairs import PairTest
from sweeps import row


class PlainLines(PairTest):
    def test_times_rates_and_sizes_have_their_direction(self):
        old = "pack 400 MB/s\nlib.so 48000 bytes\nparse 5 ms\n" * 5
        new = "pack 0.2 GB/s\nlib.so 47 KiB\nparse 2500 us\n" * 5
        self.assertEqual(self.outcome(old, new, status=1),
                         {"pack": "regression", "lib.so": "unchanged", "parse": "improvement"})

    def test_one_name_may_have_several_units(self):
        self.assertEqual(self.figures("# name value unit\na 2 ns/op\na 3 ns/byte\na\t0\tallocs\n"),
                         {("a", "wall_time"): 2e-9, ("a", "ns/byte"): 3, ("a", "allocs"): 0})

    def test_a_logs_lines_are_no_benchmarks(self):
        for line in "Took 3 s", "Compiled 3 s", "Read 3 bytes", "total: 3 ms", "running 3 tests":
            text = f"make: all is up to date\n{line}\npack 5 ms\n"
            self.assertEqual(self.figures(text), {("pack", "wall_time"): 5e-3}, line)
            self.assertIn("like a line of a log", self.doubts)

    def test_capitals_and_colons_are_names_where_all_are_so(self):
        self.assertEqual(set(self.compare(*["starting up\nEncode 5 ms\ndecode: 6 ms\n"] * 2)),
                         {"Encode", "decode:"})

    def test_a_log_alone_is_not_results(self):
        self.write("log", "   Compiling a v1.0\nrunning 0 tests\nFinished 3 s\n")
        self.assertIn("NAME VALUE UNIT", self.spar("import", "log", status=2).stderr)

    def test_they_are_passed_over_beside_another_format(self):
        for stray in "setup 3 ms", '{"a": {"b": {"value": 1}}}':
            self.assertEqual(set(self.compare(*[f"{stray}\nBenchmarkA 9 5 ns/op\n"] * 2)),
                             {"BenchmarkA"})

    def test_what_was_nearly_a_figure_is_unchecked(self):
        for line in "b 1,5 ms", "b 15ms", "b nan MB/s", "b -1 bytes", "b c 5 ms", "b 0 ms":
            self.assertEqual(self.figures(f"a 5 ms\n{line}\n"), {("a", "wall_time"): 5e-3})
            self.assertIn("not counted: b: ", self.doubts)

    def test_too_many_units_are_refused(self):
        self.write("many", "".join(f"a 1 unit{i}\n" for i in range(100000)))
        self.assertIn("more than 256", self.spar("import", "many", status=2).stderr)

    def test_a_run_that_differs_only_in_its_own_figures_is_new(self):
        for size, status in (100, 0), (100, 0), (200, 1):
            self.spar("import", self.write("f", f"a 5 ms\na {size} bytes\n"), "--judge",
                      status=status)
        self.assertEqual(self.sql("SELECT count(*) FROM runs"), [(2,)])


class Documents(PairTest):
    def test_the_actions_custom_json(self):
        text = json.dumps([{"name": "a b", "unit": "MB/s", "value": 4, "range": "3"},
                           {"name": "size", "unit": "Megabytes", "value": "2"}], indent=1)
        self.assertEqual(self.figures(text), {("a b", "bytes/s"): 4e6, ("size", "bytes"): 2e6})

    def test_a_figure_without_a_name_is_unchecked(self):
        benches = [{"name": name, "unit": "blocks", "value": 4} for name in ("a", "")]
        benches.append({"unit": "ns/op", "value": 1})
        text = json.dumps({"entries": {"suite": [{"date": 1e12, "benches": benches}]}})
        self.assertEqual(self.figures(text), {("a", "blocks"): 4})
        self.assertIn("it has no name", self.doubts)

    def test_so_is_one_of_benchers(self):
        text = json.dumps({name: {"latency": {"value": 1}} for name in ("a", "")})
        self.assertEqual(self.figures(text), {("a", "wall_time"): 1e-9})
        self.assertIn("it has no name", self.doubts)

    def test_both_versions_of_benchers_format(self):
        measures = {"latency": {"value": 88, "lower_value": 80}, "throughput": {"value": 5},
                    "build-time": {"value": 3}, "blocks": {"value": 0}}
        expected = {"wall_time": 88e-9, "ops/s": 5, "build-seconds": 3, "blocks": 0}
        second = [{"parameters": {"n": 8, "fast": True}, "measures": measures}]
        for benchmark, name in (measures, "a"), (second, "a fast=true n=8"):
            self.assertEqual(self.figures(json.dumps({"a": benchmark})),
                             {(name, metric): value for metric, value in expected.items()})

    def test_a_broken_document_names_its_place(self):
        for text, words in [('[\n{"name": "a", "unit": "s", "value": 1},\n]', "bad:3:"),
                            ('[{"name": "a", "unit": "s", "value": 1}, {}]', '[1] has no "name"'),
                            ('{"a": {"latency": {"value": 1,}}}', "bad:1:")]:
            self.assertIn(words, self.spar("import", self.write("bad", text), status=2).stderr)


class Counters(PairTest):
    EXPECTED = {("a", "wall_time"): 5e-9, ("a", "cpu_time"): 5e-9, ("a", "rate"): 2e6,
                ("a", "allocs"): 0, ("a", "bytes_per_second"): 2048, ("a", "miss"): 0.003}

    def test_google_benchmarks_json_and_both_kinds_of_table(self):
        counters = dict(allocs=0, bytes_per_second=2048, items_per_second=2e6, miss=0.003)
        values = ["0", "2Ki/s", "2M/s", "3m"]
        named = " ".join(f"{name}={value}" for name, value in zip(counters, values))
        for text in [json.dumps({"benchmarks": [row("a", 5, iterations=9, **counters)]}),
                     json.dumps({"benchmarks": [row("a", 5, **counters) | {
                         "run_type": "aggregate", "aggregate_name": "mean"}]}),
                     f"Benchmark Time CPU Iterations UserCounters...\na 5 ns 5 ns 9 {named} x=y",
                     f"Benchmark Time CPU Iterations {' '.join(counters)}\n"
                     f"a 5 ns 5 ns 9 {' '.join(values)} label"]:
            self.assertEqual(self.figures(text), self.EXPECTED, text)

    def test_a_counter_that_is_no_number_is_unchecked(self):
        self.figures(json.dumps({"benchmarks": [row("a", 5, ratio=float("nan"))]}))
        self.assertIn("its ratio is not a number", self.doubts)

    def test_gos_units_fail_nothing_until_a_rule_names_them(self):
        old, new = (f"BenchmarkA 9 5 ns/op {count} allocs/op\n" * 9 for count in (0, 2))
        self.assertEqual(self.compare(old, new)["BenchmarkA"]["metrics"]["allocs/op"]["new_value"],
                         2)
        self.write("spar.yaml", "benchmarks: {s: {run: cat old}}\n"
                                "rules: [{match: '*', metric: allocs/op}]\n")
        self.compare(old, new, status=1)

    def test_they_survive_bench_json_without_a_time(self):
        self.write("plain", "lib.so 48211 bytes\npack 3 ms\npack 0 allocs\n")
        self.write("go", "BenchmarkA 9 5 ns/op 7 B/op 3 iterations\nBenchmarkB 9 2 ms/frame\n")
        self.write("spar.yaml", "benchmarks: {p: {run: cat plain}, g: {run: cat go}}\n")
        printed = self.spar("bench", "--quick", "--json").stdout
        self.assertEqual(self.figures(printed), {
            ("p/lib.so", "bytes"): 48211, ("p/pack", "wall_time"): 3e-3, ("p/pack", "allocs"): 0,
            ("g/BenchmarkA", "wall_time"): 5e-9, ("g/BenchmarkA", "B/op"): 7,
            ("g/BenchmarkA", "iterations"): 3, ("g/BenchmarkB", "ms/frame"): 2})
