"""`import --judge`, and what suites, machines and commit order mean for it."""
import os
import subprocess

from sweeps import SweepTest, row


class Gate(SweepTest):
    def night(self, night, times, *options, status=0, errors=(), stdout=subprocess.PIPE, **context):
        sweep = self.sweep(times, night, **context)
        sweep["benchmarks"] += [row(name, 0, error_occurred=True) for name in errors]
        return self.spar("import", self.save("night.json", sweep), "--judge", *options,
                         status=status, stdout=stdout)

    def test_a_regression_fails_one_run_once_it_is_delivered(self):
        self.import_nights(range(9), lambda night: {"a": 100})
        with open("/dev/full", "w") as full, self.start(
                "import", self.save("9.json", self.sweep({"a": 200}, 9)), "--judge",
                stdout=full) as child:
            child.communicate()
        self.assertNotEqual(child.returncode, 0)
        self.assertIn("new regression: a", self.night(10, {"a": 200}, status=1).stdout)
        self.night(11, {"a": 200})
        self.night(12, {"a": 400}, status=1)

    def test_a_failing_benchmark_fails_one_run_each_time_it_starts(self):
        self.night(0, {"a": 1, "b": 1})
        self.night(1, {"a": 1}, errors=["b"], status=1)
        self.night(2, {"a": 1}, errors=["b"])
        found, = self.spar_json("report")["findings"]
        self.assertEqual((found["solver"], found["since"], found["new"]), ("b", "c0001", False))
        self.night(3, {"a": 1, "b": 1})
        self.assertEqual(self.spar_json("report")["status"], "clear")
        self.night(4, {"a": 1}, errors=["b"], status=1)

    def test_two_executables_are_two_suites(self):
        for night in range(6):
            self.night(night, {"a": 100}, executable="./bin/fast")
            self.night(night, {"a": 900}, executable="./bin/other", host_name="box")
        self.night(6, {"a": 200}, "--suite", "fast", status=1)
        benchmarks = self.spar_json("report")["benchmarks"]
        self.assertEqual([(each["name"], each["suite"], each["runs"]) for each in benchmarks],
                         [("a", "fast", 7), ("a", "other", 6)])

    def test_losing_most_of_a_suite_needs_attention(self):
        self.import_nights(range(9), lambda night: {f"b{i}": 5 for i in range(20)})
        self.night(9, {"b0": 5})
        report = self.spar_json("report")
        self.assertEqual((report["status"], report["headline"]),
                         ("attention", "19 missing benchmarks"))

    def test_accepting_on_one_of_two_namesakes_with_the_reports_threshold(self):
        for cpu in "one", "two":
            self.import_nights(range(40), lambda night: {"a": 104 if night >= 20 else 100},
                               spar_cpu=cpu, between=0.002, within=0.002)
        report = ("report", "--threshold", 2)
        first, _ = self.spar_json(*report)["benchmarks"]
        self.assertIn("--threshold 2", first["bisect"])
        self.spar("-c", first["accept"], program="sh")
        self.assertEqual([(each["machine_label"], each["verdict"] == "regression")
                          for each in self.spar_json(*report)["benchmarks"]],
                         [("box (one, 4 CPUs)", False), ("box (two, 4 CPUs)", True)])
        self.spar("accept", "a", "--machine", "bx", status=2)
        self.spar("accept", "a", "--threshold", 2)
        self.assertEqual(self.spar_json(*report)["status"], "clear")

    def test_an_old_commit_measured_today_goes_where_git_puts_it(self):
        def git(*arguments):
            return subprocess.check_output(
                ["git", "-c", "user.name=a", "-c", "user.email=a@example.org", *arguments],
                cwd=self.folder, env={**os.environ, "GIT_CONFIG_GLOBAL": os.devnull}, text=True)

        git("init", "-q")
        for _ in range(4):
            git("commit", "-q", "--allow-empty", "-m", "change")
        oldest, *later = git("rev-list", "--reverse", "HEAD").split()
        for night, commit in enumerate(later):
            self.night(night, {"a": 200}, "--commit", commit)
        self.assertEqual(self.night(9, {"a": 100}, "--commit", oldest, status=1).stderr, "")
        self.assertEqual(self.judged()["a"]["since"], later[0])
        self.assertIn("--date", self.night(10, {"a": 200}, "--commit", "unknown").stderr)
