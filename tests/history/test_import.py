import json
import subprocess

from sweeps import SweepTest, row


def aggregate(name, kind, time, **fields):
    return row(name, time, run_type="aggregate", aggregate_name=kind, repetitions=9,
               **fields) | {"name": f"{name}_{kind}"}


class Import(SweepTest):
    def seconds_in(self, content):
        self.db.unlink(missing_ok=True)
        path = (self.save if isinstance(content, dict) else self.write)("in.json", content)
        self.warnings = self.spar("import", path).stderr
        return {name: round(each["seconds"], 12) for name, each in self.judged().items()}

    def test_time_units(self):
        rows = [row(unit, 2, time_unit=unit) for unit in ("ns", "us", "ms", "s")]
        self.assertEqual(self.seconds_in({"benchmarks": rows}),
                         {"ns": 2e-9, "us": 2e-6, "ms": 2e-3, "s": 2})

    def test_aggregates_count_only_where_there_are_no_repetitions(self):
        rows = [aggregate("a", "mean", 12), aggregate("a", "median", 10),
                aggregate("a", "stddev", 1), aggregate("a", "cv", 0.1, aggregate_unit="percentage"),
                row("b", 5), aggregate("b", "mean", 99),
                {"name": "c_BigO", "run_name": "c", "run_type": "aggregate",
                 "aggregate_name": "BigO", "real_coefficient": 3}]
        self.assertEqual(self.seconds_in({"benchmarks": rows}), {"a": 10e-9, "b": 5e-9})
        self.assertEqual(self.sql("SELECT repetitions FROM results"), [(9,), (1,)])

    def test_files_from_before_run_types(self):
        rows = [{"name": name, "real_time": time} for name, time in
                [("a", 4), ("a", 6), ("a_mean", 5), ("a_stddev", 1), ("b_median", 7)]]
        self.assertEqual(self.seconds_in({"benchmarks": rows}), {"a": 5e-9, "b": 7e-9})

    def test_skipped_and_failed_benchmarks_are_named_and_not_counted(self):
        rows = [row("fine", 1), row("broken", 3, error_occurred=True, error_message="no GPU"),
                row("skipped", 3, skipped=True), row("zero", 0), row("nan", float("nan"))]
        self.assertEqual(self.seconds_in({"benchmarks": rows}), {"fine": 1e-9})
        for words in ("broken: no GPU", "skipped: skipped", "zero:", "nan:"):
            self.assertIn(words, self.warnings)

    def test_odd_counters_and_encodings(self):
        name = 'é "NaN" \\ inf'
        counters = dict(a=float("nan"), b=float("inf"), c=-float("inf"), iterations=2**70)
        text = json.dumps({"benchmarks": [row(name, 3, **counters)]}, ensure_ascii=False, indent=1)
        for content in (text, text.replace(": NaN", ": -nan"), text.replace("\n", "\r\n"),
                        text.encode("utf-8-sig"), text.encode("utf-16")):
            self.assertEqual(self.seconds_in(content), {name: 3e-9})
        self.assertEqual(list(self.seconds_in(text.encode("latin-1"))), ["\ufffd" + name[1:]])

    def test_namesakes_stay_apart(self):
        rows = [row("a", 1, family_index=0), row("a", 9, family_index=1)]
        self.assertEqual(self.seconds_in({"benchmarks": rows}), {"a": 1e-9, "a #2": 9e-9})

    def test_hyperfine(self):
        results = [{"command": "x", "times": [1, 2, 3, 0.1], "exit_codes": [0, 0, 0, None]},
                   {"command": "y", "mean": 4, "stddev": None}]
        self.assertEqual(self.seconds_in({"results": results}), {"x": 2, "y": 4})

    def test_hyperfines_own_output(self):
        subprocess.run(["hyperfine", "-N", "-r", "3", "--export-json", "h.json", "sleep 0.01"],
                       cwd=self.folder, check=True, capture_output=True)
        self.spar("import", "h.json")
        self.assertEqual(self.sql("SELECT count(*), min(seconds) > 0.01 FROM repetitions"),
                         [(3, 1)])

    def test_the_same_run_is_stored_once(self):
        sweep = self.sweep({"a": 1})
        self.save("a.json", sweep)
        self.write("b.json", json.dumps(sweep, indent=4))
        self.assertEqual(self.spar_json("import", "a.json", "b.json")["imported"], 1)
        self.assertEqual(self.spar_json("import", "a.json")["runs"], 1)
        for _ in range(2):
            stated = self.spar_json("import", "a.json", "--commit", "x", "--date", "2024-05-06")
            self.assertEqual(stated["runs"], 2)
        self.assertEqual(self.sql("SELECT commit_id, date FROM runs WHERE id = 2"),
                         [("x", "2024-05-06T00:00:00Z")])

    def test_one_bad_file_stops_them_all(self):
        self.save("good.json", self.sweep({"a": 1}))
        for content, words in [
                ("", "it is empty"), ('{\n"benchmarks": [NaN, }', "bad.json:2:21"),
                ("[]", "hyperfine"), ('{"benchmarks": []}', "no benchmark has a usable time"),
                ('{"benchmarks": [7]}', 'benchmarks[0] has no "name"'),
                (json.dumps({"benchmarks": [row("a", 1, time_unit="weeks")]}), "time_unit")]:
            self.write("bad.json", content)
            self.assertIn(words, self.spar("import", "good.json", "bad.json", status=2).stderr)
        self.spar("import", "good.json", "--date", "1/2/24", status=2)
        self.assertFalse(self.db.exists())
