"""A project's own figures and rules, through comparisons, bisections and nights."""
import json

from repository import RepositoryTest, by_name, verdicts

FIGURES = "benchmarks:\n  s: {run: cat figures}\n"
AGAINST = ("bench", "--against", "HEAD", "--quick")
NIGHT = ("nightly", "--time", "60s")


def go(nanoseconds=100, allocations=0, name="A"):
    return f"Benchmark{name} 1000 {nanoseconds} ns/op {allocations} allocs/op\n"


class RulesTest(RepositoryTest):
    def start_with(self, figures, rules=""):
        self.write("spar.yaml", FIGURES + (f"rules: [{rules}]\n" if rules else ""))
        self.write(".gitignore", "/spar-out\n")
        return self.change(figures)

    def change(self, figures):
        self.write("figures", figures)
        return self.commit()


class Comparisons(RulesTest):
    def test_times_rates_and_sizes_have_their_direction_and_the_rest_need_a_rule(self):
        self.start_with("a 10 ms\nb 400 MB/s\nc 48000 bytes\nd 10 points\ne 10 points\n",
                        "{match: s/e, better: higher}")
        self.write("figures", "a 5 ms\nb 0.2 GB/s\nc 96 kB\nd 5 points\ne 5 points\n")
        result = self.spar_json(*AGAINST, status=1)
        self.assertEqual(verdicts(result), {"s/a": "improvement", "s/b": "regression",
                                            "s/c": "regression", "s/d": "inconclusive",
                                            "s/e": "regression"})
        self.assertAlmostEqual(by_name(result)["s/b"]["ratio"], 0.5)
        self.assertEqual([each["what"] for each in result["unchecked"]], ["s/d"])

    def test_a_counter_fails_a_run_once_a_rule_names_it(self):
        self.start_with(go())
        self.write("figures", go(allocations=1))
        self.spar(*AGAINST)
        self.write("spar.yaml", FIGURES + "rules:\n"
                                          "- {match: '*', metric: allocs/op, threshold: 0}\n"
                                          "- {match: '*', threshold: 50}\n")
        self.assertRegex(self.spar(*AGAINST, status=1).stdout, r"\[allocs/op\] +0 +1 +from 0 +regr")
        self.write("figures", go())
        self.assertEqual(self.spar_json(*AGAINST)["unchecked"], [])

    def test_the_last_rule_wins_and_an_advisory_one_fails_nothing(self):
        self.start_with("a 100 ms\nb 100 ms\nc 100 ms\n",
                        "{match: 's/*', threshold: 1}, {match: s/b, threshold: 30},"
                        " {match: s/c, advisory: true}")
        self.write("figures", "a 100 ms\nb 120 ms\nc 300 ms\n")
        rows = by_name(self.spar_json(*AGAINST, "--strict"))
        self.assertEqual((rows["s/b"]["verdict"], rows["s/c"]["verdict"], rows["s/c"]["advisory"]),
                         ("unchanged", "regression", True))
        self.write("figures", "a 102 ms\nb 100 ms\nc 100 ms\n")
        self.spar(*AGAINST, status=1)

    def test_a_rule_that_names_no_metric_of_its_benchmarks_is_a_doubt(self):
        self.start_with(go(), "{match: 's/*', metric: alocs, threshold: 0}")
        item, = self.spar_json(*AGAINST)["unchecked"]
        self.assertEqual((item["kind"], "'alocs'" in item["why"]), ("doubt", True))

    def test_compare_and_import_take_the_rules_of_the_folder(self):
        self.start_with("", "{match: lib, threshold: 0}")
        self.write("old", "lib 48211 bytes\n")
        self.write("new", "lib 48212 bytes\n")
        self.spar("compare", "old", "new", status=1)
        self.spar("import", "old", "--date", "2026-01-01", "--judge")
        self.spar("import", "new", "--date", "2026-01-02", "--judge", status=1)
        self.write("spar.yaml", "rules: 3\n")
        self.assertEqual(self.spar_json("compare", "old", "new")["unchecked"][0]["what"],
                         "spar.yaml")
        self.spar("compare", "old", "new", "--project", "spar.yaml", status=2)
        self.assertEqual(verdicts(self.spar_json("report")), {"lib": "regression"})

    def test_a_malformed_rule_is_refused_with_its_place(self):
        for rule, cause in (("{threshold: 1}", "needs `match`"),
                            ("{match: a, better: more}", "lower or higher"),
                            ("{match: a, threshold: -1}", "a percentage"),
                            ("{match: a, advisory: 2}", "true or false"),
                            ("{match: a, treshold: 1}", "threshold")):
            self.write("spar.yaml", FIGURES + f"rules:\n  - {rule}\n")
            self.assertRegex(self.spar("list", status=2).stderr, rf"spar.yaml:4:\d+: .*{cause}")

    def test_an_edited_command_is_new_and_a_doubt(self):
        self.write("spar.yaml", FIGURES + "  wait: {command: sleep 0.001}\n")
        self.write(".gitignore", "/spar-out\n")
        self.change("a 1 ms\n")
        self.spar(*NIGHT, "--each", "1ms")
        self.write("spar.yaml", FIGURES + "  wait: {command: sleep 0.05}\n")
        result = self.spar_json(*AGAINST)
        self.assertEqual(verdicts(result)["wait"], "new")
        self.assertIn(("wait", "doubt"),
                      [(each["what"], each["kind"]) for each in result["unchecked"]])
        self.commit()
        self.assertEqual(verdicts(self.spar_json(*NIGHT, "--each", "1ms"))["wait"], "new")

    def test_three_dots_mean_the_merge_base_and_a_remote_branch_is_found(self):
        self.start_with("a 100 ms\n")
        self.git("branch", "topic")
        self.git("update-ref", "refs/remotes/origin/main", self.change("a 50 ms\n"))
        self.git("checkout", "--quiet", "topic")
        self.git("branch", "--delete", "--force", "main")
        self.assertIn("--against main...", self.spar("bench", "--against", "main", status=1).stderr)
        self.assertEqual(verdicts(self.spar_json("bench", "--against", "main...")),
                         {"s/a": "unchanged"})

    def test_a_budget_leaves_benchmarks_out_and_says_so(self):
        self.write("spar.yaml", "benchmarks:\n" + "".join(
            f"  b{i}: {{run: sleep 0.02; echo a 1 ms}}\n" for i in range(500)))
        self.commit()
        result = self.spar_json("bench", "--against", "HEAD", "--time", "2s")
        self.assertEqual(set(verdicts(result).values()), {"unchanged"})
        self.assertEqual({each["kind"] for each in result["unchecked"]}, {"budget"})
        self.assertEqual(len(result["benchmarks"]) + len(result["unchecked"]), 500)


class Bisections(RulesTest):
    def test_any_metric_is_followed_either_way(self):
        good = self.start_with(go(100, 0))
        commits = [self.change(each) for each in (go(100, 0), go(100, 2), go(30, 2), go(30, 2))]
        bisect = ("bisect", "s/BenchmarkA", "--good", good)
        self.assertEqual(self.spar_json(*bisect, "--metric", "allocs/op")["commit"], commits[1])
        self.assertIn("--improvement", self.spar(*bisect, status=2).stderr)
        self.assertEqual(self.spar_json(*bisect, "--improvement")["commit"], commits[2])
        self.assertIn("only wall_time, allocs/op",
                      self.spar(*bisect, "--metric", "frees", status=2).stderr)


class Nights(RulesTest):
    def test_a_night_names_the_commit_behind_one_more_allocation(self):
        self.start_with(go(allocations=1000) + go(name="B"),
                        "{match: '*', metric: allocs/op, threshold: 0}, "
                        "{match: '*B', advisory: true}")
        self.spar(*NIGHT)
        self.change(go(allocations=1000) + go(300, 5, name="B"))
        self.assertIn("advisory regression", self.spar(*NIGHT).stdout)
        culprit = self.change(go(allocations=1001) + go(300, 5, name="B"))
        self.commit()
        row = by_name(self.spar_json(*NIGHT, status=1))["s/BenchmarkA"]["metrics"]["allocs/op"]
        self.assertEqual((row["verdict"], row["commit"]), ("regression", culprit))
        self.spar("accept", "s/BenchmarkA")
        self.assertEqual(self.spar_json(*NIGHT)["status"], "clear")

    def test_shards_keep_their_benchmarks_and_one_report_shows_them_all(self):
        def suites(names):
            return "benchmarks:\n" + "".join(f"  {name}: {{run: cat figures}}\n" for name in names)

        def shards(status=0):
            return [verdicts(self.spar_json(*NIGHT, "--shard", f"{i}/2", "--out", f"spar-out/{i}",
                                            status=status)) for i in (1, 2)]

        self.start_with("x 1 ms\n")
        self.write("spar.yaml", suites("bcdefgh"))
        self.commit()
        first, second = shards()
        self.assertEqual(sorted([*first, *second]), [f"{name}/x" for name in "bcdefgh"])
        self.write("spar.yaml", suites("abcdefgh"))
        self.change("x 2 ms\n")
        for before, after in zip((first, second), shards(status=1)):
            self.assertEqual({after[name] for name in before}, {"regression"})
        self.spar("import", "spar-out/1/history.db", "spar-out/2/history.db")
        self.assertEqual(verdicts(self.spar_json("report")),
                         {"a/x": "new", **{f"{name}/x": "regression" for name in "bcdefgh"}})

    def test_the_first_night_that_counts_in_a_new_way_raises_no_alarm(self):
        def counted(night, instructions, **context):
            row = {"name": "a", "real_time": 5, "INSTRUCTIONS": instructions}
            self.write("run.json", json.dumps({
                "context": {"date": f"2026-01-{night:02}T00:00:00Z", **context},
                "benchmarks": [row] * 3}))
            return "import", "run.json", "--judge"

        for night in range(1, 9):
            self.spar(*counted(night, 40))
        for night in range(9, 12):
            self.spar(*counted(night, 300, spar_counting=1))
        row, = self.spar_json(*counted(12, 600, spar_counting=1), status=1)["benchmarks"]
        self.assertEqual(row["metrics"]["instructions"]["runs"], 12)


class Layout(RulesTest):
    def figures(self, **changes):
        """Each benchmark's wall time, CPU time and instructions."""
        rows = dict.fromkeys(("moved", "waits", "misses", "works", "still"), (100, 100, 900))
        return json.dumps({"context": {}, "benchmarks": [
            {"name": name, "run_type": "iteration", "iterations": 1000, "real_time": wall,
             "cpu_time": cpu, "time_unit": "ns", "INSTRUCTIONS": count}
            for name, (wall, cpu, count) in (rows | changes).items()]})

    def test_a_night_blames_no_commit_for_a_small_change_with_the_same_instructions(self):
        self.start_with(self.figures())
        self.spar(*NIGHT)
        self.change(self.figures(moved=(112, 112, 900), waits=(112, 100, 900),
                                 misses=(150, 150, 900), works=(112, 112, 1000)))
        report = self.spar_json(*NIGHT, status=1)
        slower = {name for name, verdict in verdicts(report).items() if verdict == "regression"}
        self.assertEqual(slower, {"s/waits", "s/misses", "s/works"})
        doubts = [(each["what"], each["why"]) for each in report["unchecked"]]
        self.assertIn("12% slower", "".join(why for what, why in doubts if what == "s/moved"))
        self.assertEqual([why for _, why in doubts if why.startswith("instructions:")], [])
        self.commit()
        self.assertNotEqual(verdicts(self.spar_json(*NIGHT))["s/moved"], "regression")
