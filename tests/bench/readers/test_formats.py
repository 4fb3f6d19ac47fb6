"""Each tool's results are recognised by their content, and read right."""
import json
import os
import pathlib

from sweeps import SweepTest, row

SAMPLES = pathlib.Path(__file__).with_name("samples")
COMPARE = ("compare", "old.json", "new.json")

# For each sample: its times in nanoseconds, and the benchmarks that fail.
EXPECTED = {
    "google.txt": ({"BM_pack/8": 12.5, "BM_map<int, long>": 3e3, "BM_sort": 1e8}, ["BM_gpu"]),
    "go.txt": ({"BenchmarkPack-4 (example.org/pack)": 1300, "BenchmarkLoud-4": 2e6,
                "BenchmarkPack-4 (example.org/other)": 0.25}, ["BenchmarkGPU-4"]),
    "cargo.txt": ({"tests::pack": 1234.5, "tests::unpack": 78}, ["tests::gpu"]),
    "criterion.txt": ({"pack 8": 1e3, "unpack/a rather long name/1024": 2.5e6}, []),
    "criterion.jsonl": ({"pack": 110, "unpack": 250}, []),
    "catch2.txt": ({"pack 8": 344, "unpack a buffer whose name is far too long": 41500}, []),
    "catch2.xml": ({"pack <int>": 3500}, ["gpu"]),
    "pytest.json": ({"test_pack.py::test_pack": 2e6}, []),
    "hyperfine-2.json": ({"pack": 2.5e8}, []),
    "data.js": ({"pack": 101, "test_pack": 2e6}, []),
    "plain.txt": ({"unpack": 2.5e6}, []),
    "custom.json": ({"pack": 41500}, []),
    "bencher.json": ({"pack": 88}, []),
}


def command(name, times, **fields):
    return {"command": name, "times": times, "exit_codes": [0] * len(times), **fields}


class Formats(SweepTest):
    def read(self, content, *options):
        self.db.unlink(missing_ok=True)
        self.warnings = self.spar("import", self.write("results", content), *options).stderr
        self.report = self.spar_json("report")
        return ({each["name"]: round(each["seconds"] * 1e9, 3)
                 for each in self.report["benchmarks"] if each["seconds"]},
                [each["solver"] for each in self.report["findings"]])

    def test_a_program_that_dies_among_its_benchmarks_has_failed(self):
        go = "pkg: x\nBenchmarkA-2 \t100\t5 ns/op\n"
        rust = "test a ... bench: 5 ns/iter (+/- 1)\n"
        for text, name, message in [
            (go + "BenchmarkB-2 \tpanic: boom\n\nexit status 2\nFAIL\tx\t1s\n", "BenchmarkB-2",
             "panic: boom"),
            (go + "fatal error: stack overflow\nFAIL\tx\t1s\n", "x",
             "fatal error: stack overflow"),
            (go + "ok  \tx\t1s\nFAIL\ty [build failed]\n", "y", "go test failed"),
            (go + "--- FAIL: BenchmarkB\n    b.go:5: no\nFAIL\tx\t1s\n", "BenchmarkB-2",
             "b.go:5: no"),
            (rust + "test b ... \nerror: bench failed\n", "cargo bench", "bench failed"),
        ]:
            with self.subTest(text):
                self.assertEqual(self.read(text)[1], [name])
                self.assertEqual(self.report["findings"][0]["detail"], message)

    def metrics_in(self, sample):
        self.read((SAMPLES / sample).read_text())
        return {(each["name"], metric): figures["value"] for each in self.report["benchmarks"]
                for metric, figures in each["metrics"].items()}

    def test_every_sample_as_it_is_and_as_a_windows_log_has_it(self):
        self.assertEqual(set(EXPECTED), set(os.listdir(SAMPLES)))
        for name, expected in EXPECTED.items():
            text = (SAMPLES / name).read_text()
            log = f'{{"level": "info"}}\n\x1b[32mstarting\x1b[0m\n{text}\ndone }}\n'
            with self.subTest(name):
                self.assertEqual(self.read(text), expected)
                self.assertEqual(self.read(log.replace("\n", "\r\n").encode("utf-16")), expected)
                for stamp in "2026-03-01T02:30:00.1234567Z", "job\tRun it\t[2026-03-01T02:30:00Z]":
                    stamped = "".join(f"{stamp} {line}\n" for line in log.splitlines())
                    self.assertEqual(self.read(stamped), expected)
                verdicts = self.verdicts("compare", SAMPLES / name, SAMPLES / name)
                self.assertLessEqual(set(expected[0]), set(verdicts))

    def test_other_metrics(self):
        self.assertEqual(self.metrics_in("hyperfine-2.json"), {
            ("pack", "cpu_time"): 0.125, ("pack", "instructions"): 9000,
            ("pack", "peak_memory"): 4096})
        self.assertEqual(self.metrics_in("google.txt")["BM_pack/8", "rate"], 2**31)
        self.assertEqual(self.report["suites"], ["pack_bench"])
        self.assertEqual(self.report["latest"]["date"], "2026-03-01T02:30:00Z")

    def test_a_whole_history_comes_in_once(self):
        self.assertEqual(self.metrics_in("data.js"),
                         {("requests", "rate"): 900, ("heap", "peak_memory"): 2**21,
                          ("pack", "B/op"): 16, ("pack", "allocs/op"): 1})
        self.assertEqual(self.sql("SELECT suite, commit_id FROM runs"),
                         [("Pack", "aaa"), ("Pack", "bbb"), ("Others", "bbb")])
        self.assertEqual(self.spar_json("import", "results")["duplicates"], 3)
        self.assertIn("many runs", self.spar("import", "results", "--commit", "a", status=2).stderr)

    def test_refusals_name_the_place_and_the_cause(self):
        for content, words in [
                ("name,time\na,1\n", "pytest-benchmark's JSON"),
                ('a log\n\n{"benchmarks": [1,]}', "bad:3:"),
                ('{"entries": {"a": [{}]}}', 'entries["a"][0] has no "date"'),
                ('{"results": [{}]}', 'results[0] has no "command"'),
                ('{"machine_info": {}, "benchmarks": [{}]}', 'benchmarks[0] has no "name"'),
                ('{"reason": "benchmark-complete"}', 'no "id"')]:
            self.assertIn(words, self.spar("import", self.write("bad", content), status=2).stderr)
        os.truncate(self.folder / "bad", 10**9)
        self.assertRegex(self.spar("import", "bad", status=2).stderr, "bad: .* 256 MiB")

    def test_an_unescaped_windows_path(self):
        self.read(r'{"context": {"executable": "D:\build\new\pack.exe"}, "benchmarks": [%s]}'
                  % json.dumps(row("a", 1)))
        self.assertEqual(self.report["suites"], ["pack.exe"])

    def test_a_locales_date_is_read_only_if_it_is_plain(self):
        def dated(date):
            return json.dumps({"context": {"date": date}, "benchmarks": [row("a", 1)]})

        for date in ("03/14/19 09:00:00", "Thu Mar 14 09:00:00 2019"):
            self.read(dated(date))
            self.assertEqual(self.report["latest"]["date"], "2019-03-14T09:00:00Z")
        self.write("unclear", dated("03/04/19 09:00:00"))
        self.assertIn("--date", self.spar("import", "unclear", status=2).stderr)
        self.spar("import", "unclear", "--date", "2019-04-03")

    def test_hyperfines_zero_times_are_counted(self):
        self.assertEqual(self.read(json.dumps({"results": [command("a", [0, 0, 5])]}))[0],
                         {"a": 1000})
        self.assertIn("runs of 0 s", self.warnings)

    def test_a_usual_exit_status_counts_but_a_new_one_is_a_failure(self):
        failing = {"results": [command("a", [1, 1, 9], exit_codes=[1, 1, 0])]}
        self.assertEqual(self.read(json.dumps(failing)), ({"a": 1e9}, []))
        self.assertIn("exit status is not 0", self.warnings)
        self.save("old.json", {"results": [command("a", [5, 5])]})
        self.save("new.json", failing)
        self.assertEqual(self.verdicts(*COMPARE, status=1), {"a": "failed"})
        self.spar("import", "old.json", "new.json", "--db", "other.db", "--judge", status=1)

    def test_a_value_added_to_a_named_scan(self):
        for side, levels in ("old.json", (2, 4)), ("new.json", (1, 2, 4)):
            self.save(side, {"results": [command("pack", [level] * 9, parameters={"n": str(level)})
                                         for level in levels]})
        self.assertEqual(self.verdicts(*COMPARE),
                         {"pack n=1": "new", "pack n=2": "unchanged", "pack n=4": "unchanged"})

    def both_ways(self, old, new, status=0, **context):
        """The judgements of `compare` and of the history."""
        self.save("old.json", {"context": {"date": "2026-01-01"}, "benchmarks": old})
        self.save("new.json", {"context": {"date": "2026-01-02", **context}, "benchmarks": new})
        return (self.judged(*COMPARE, status=status),
                self.judged("import", "old.json", "new.json", "--judge", status=status))

    def test_google_benchmark_stopped_dividing_by_threads(self):
        old, new = ([row("a/threads:4", time, threads=4), row("b", 9)] * 9 for time in (25, 100))
        for judged in self.both_ways(old, new, library_version="v1.9.1"):
            self.assertEqual(judged["a/threads:4"]["verdict"], "new")
            self.assertIn("threads", judged["a/threads:4"]["note"])

    def test_more_work_at_a_better_rate_is_no_regression(self):
        old, new = ([row("a", time, items_per_second=items / time * 1e9)] * 9
                    for time, items in ((100, 10), (150, 20)))
        for judged in self.both_ways(old, new):
            self.assertEqual(judged["a"]["verdict"], "improvement")
            self.assertEqual(judged["a"]["metrics"]["rate"]["verdict"], "improvement")

    def test_memory_alone_can_regress(self):
        old, new = ([row("a", 100, max_bytes_used=size)] * 9 for size in (1000, 3000))
        for judged in self.both_ways(old, new, status=1):
            self.assertEqual(judged["a"]["verdict"], "unchanged")
            self.assertEqual(judged["a"]["metrics"]["peak_memory"]["verdict"], "regression")
        self.assertIn("a [peak_memory] 3x", self.spar("report").stdout)
        self.assertIn(r"a \[peak_memory\]", self.spar("report", "--format", "markdown").stdout)

    def test_a_benchmark_that_starts_to_fail(self):
        broken = row("a", 0, error_occurred=True, error_message="no device")
        for judged in self.both_ways([row("a", 5)], [broken], status=1):
            self.assertEqual((judged["a"]["verdict"], judged["a"]["note"]), ("failed", "no device"))

    def test_one_repetition_among_many_benchmarks(self):
        for side, slow in ("old.json", 1), ("new.json", 2.2):
            times = [self.random.uniform(99, 101) * (1 if i else slow) for i in range(20)]
            self.save(side, {"benchmarks": [row(f"b{i}", time) for i, time in enumerate(times)]})
        self.assertEqual([name for name, verdict in self.verdicts(*COMPARE, status=1).items()
                          if verdict == "regression"], ["b0"])
        self.assertIn("repeat", self.spar(*COMPARE, status=1).stderr)
