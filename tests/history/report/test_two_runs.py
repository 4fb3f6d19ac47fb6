"""`report --since`, and the other things that a report takes from git."""
import csv
import io
import json

from repository import RepositoryTest, by_name, verdicts
from spartest import SOURCE
from sweeps import SweepTest, commit, row


def eventful(night):
    times = {"steady": 100, "slower": 130 if night >= 10 else 100,
             "faster": 50 if night >= 15 else 100, "spiked": 300 if night in (3, 12) else 100}
    return {**times, **({"added": 5} if night >= 8 else {"dropped": 7})}


class TwoRuns(SweepTest):
    def since(self, *arguments):
        return self.spar_json("report", "--since", *arguments)["comparison"]

    def test_each_benchmark_and_their_mean(self):
        self.import_nights(range(20), eventful, between=0.005)
        found = self.since(commit(5))
        self.assertEqual((found["old"], found["new"]), (commit(5), commit(19)))
        self.assertEqual(verdicts(found), {
            "steady": "unchanged", "slower": "regression", "faster": "improvement",
            "spiked": "unchanged", "added": "new", "dropped": "missing"})
        self.assertAlmostEqual(found["ratio"], (1.3 * 0.5) ** (1 / 4), delta=0.02)
        slower = by_name(found)["slower"]
        self.assertAlmostEqual(slower["new_seconds"] / slower["old_seconds"], slower["ratio"])
        self.assertLess(slower["low"], 1.3)
        self.assertGreater(slower["high"], 1.3)
        self.assertEqual(verdicts(self.since("2020-01-11", "--until", commit(12))), {
            "steady": "unchanged", "slower": "unchanged", "faster": "unchanged",
            "spiked": "inconclusive", "added": "unchanged"})
        self.assertNotIn("comparison", self.spar_json("report"))

    def test_one_run_for_each_release_is_enough(self):
        self.import_nights(range(2), lambda night: {"a": 100 + 12 * night, "b": 9}, between=0)
        self.assertEqual(verdicts(self.since(commit(0))), {"a": "regression", "b": "unchanged"})

    def test_a_slower_machine_is_no_regression(self):
        self.import_nights(range(20), lambda night: {
            f"grid/{solver}/maze/9": 140 if night >= 10 else 100
            for solver in ("best", "reference")}, between=0.005)
        found = self.since(commit(2))
        self.assertEqual(set(verdicts(found).values()), {"unchanged"})
        self.assertAlmostEqual(found["ratio"], 1, delta=0.03)

    def test_each_machine_is_held_to_its_own_run_of_the_commit(self):
        for host, step in ("x86", 200), ("arm", 100):
            self.import_nights(range(12), lambda night: {"a": step if night >= 6 else 100},
                               host_name=host, between=0.005)
        self.import_nights(range(3), lambda night: {"a": 100}, host_name="gone")
        found = self.since(commit(5))
        self.assertEqual({each["label"]: each["ratio"] and round(each["ratio"], 1)
                          for each in found["machines"]}, {"x86": 2, "arm": 1, "gone": None})
        self.assertEqual(found["benchmarks"][-1]["note"], "it was not measured again")

    def test_a_value_from_another_commit_says_so(self):
        self.import_nights([0, 9], lambda night: {"a": 100}, host_name="seldom")
        self.import_nights(range(10), lambda night: {"a": 100})
        self.assertEqual([each.get("note") for each in self.since(commit(5))["benchmarks"]],
                         ["the old value is from c0000 of 2020-01-01", None])

    def test_a_benchmark_that_began_later_can_still_regress(self):
        self.import_nights(range(9), lambda night: {
            "a": 100, **({"late": 30 if night > 5 else 10} if night > 1 else {}),
            **({"brief": 1} if night == 3 else {})}, between=0.005)
        self.assertEqual(verdicts(self.since(commit(0))), {"a": "unchanged", "late": "regression"})

    def test_nights_of_one_commit_are_compared_from_the_first(self):
        self.import_nights(range(5), lambda night: {"a": 200 if night else 100}, spar_commit="v2")
        self.assertEqual(verdicts(self.since("v2")), {"a": "regression"})

    def test_one_count_of_instructions_is_enough(self):
        for night, count in enumerate((1000000, 1120000)):
            document = self.sweep({"a": 100}, night)
            document["benchmarks"] = [row("a", 100, INSTRUCTIONS=count)]
            self.spar("import", self.save("run.json", document))
        (found,) = self.since(commit(0))["benchmarks"]
        self.assertEqual(found["metrics"]["instructions"]["verdict"], "regression")

    def test_findings_that_came_and_went(self):
        self.import_nights(range(8), lambda night: {"a": 100, "b": 100})
        for name, first, fixed in [("old", 1, None), ("went", 2, 5), ("came", 4, None),
                                   ("both", 4, 6)]:
            self.sql("INSERT INTO findings (problem, solver, digest, stage, verdict, first_run,"
                     " last_run, fixed_run) VALUES (?, 'parser', '', 'fuzz', 'crash', ?, 1, ?)",
                     name, first, fixed)
        self.sql("INSERT INTO failures VALUES (8, 'b', 'out of range', 0)")
        found = self.since(commit(2))
        self.assertEqual({each["problem"]: each["change"] for each in found["findings"]},
                         {"went": "went", "came": "came", "both": "came and went", "": "came"})
        self.assertEqual(verdicts(found)["b"], "failed")
        self.assertIn("- **fixed** crash: parser on went, gone by c0004",
                      self.spar("report", "--since", commit(2), "--format", "markdown").stdout)

    def test_every_format(self):
        self.import_nights(range(20), eventful, between=0.005)
        asked = ("report", "--since", commit(5))
        text = self.spar(*asked, "--format", "markdown").stdout
        self.assertRegex(text, r"^## Since c0005: (9|10|11)\.\d% less time overall; 1 regr")
        self.assertRegex(text,
                         r"\| slower .* █+ \| regression \|\n\| faster .* ░{12} \| improvement")
        self.assertIn("<summary>3 more benchmarks</summary>", text)
        rows = list(csv.DictReader(io.StringIO(self.spar(*asked, "--format", "csv").stdout)))
        self.assertEqual((len(rows), rows[0]["name"], rows[0]["verdict"]),
                         (6, "slower", "regression"))
        self.assertRegex(self.spar(*asked).stdout, r"(?s)\nslower .*regression.*Since c0005")

    def test_what_names_no_run(self):
        self.import_nights(range(3), lambda night: {"a": 100})
        for words, cause in [(["v1"], "no commit in the history"), (["2019-12-31"], "2020-01-01"),
                             (["c000"], "several commits"),
                             ([commit(2), "--until", commit(1)], "comes after")]:
            self.assertIn(cause, self.spar("report", "--since", *words, status=2).stderr)
        self.assertIn("--since", self.spar("report", "--until", commit(1), status=2).stderr)
        self.assertEqual(self.since(commit(2))["notes"], ["Both are the same run."])


class InACheckout(RepositoryTest):
    def measure(self, time, *options):
        self.write("spar-out/results.txt", "".join(f"a {time + i / 9} ns\n" for i in range(5)))
        self.spar("import", "spar-out/results.txt", "--commit", self.git("rev-parse", "HEAD"),
                  *options)

    def setUp(self):
        super().setUp()
        self.write(".gitignore", "/spar-out\n")
        self.commits = []
        for tag, time in ("v0", None), ("v1", 100), ("v2", None), ("v3", 200):
            self.commits.append(self.commit())
            self.git("tag", "--annotate", "--message", tag, tag)
            if time:
                self.measure(time)

    def test_revisions_are_looked_up(self):
        for name in "v1", "HEAD~2", self.commits[1][:7], "v2":
            found = self.spar_json("report", "--since", name)["comparison"]
            self.assertEqual((found["old"], verdicts(found)),
                             (self.commits[1], {"a": "regression"}))
            self.assertEqual(len(found["notes"]), name == "v2")
        self.assertIn("backfill", self.spar("report", "--since", "v0", status=2).stderr)
        self.assertCountEqual([tuple(tag.values()) for tag in self.spar_json("report")["tags"]],
                              [("v1", 1, True), ("v2", 1, False), ("v3", 2, True)])

    def test_a_run_of_another_branch_is_not_the_present(self):
        self.git("switch", "--quiet", "--create", "side", "v1")
        self.commit("Elsewhere")
        self.measure(100.5)
        self.git("switch", "--quiet", "main")
        found = self.spar_json("report", "--since", "v1")["comparison"]
        self.assertEqual((found["new"], verdicts(found)), (self.commits[3], {"a": "regression"}))
        found = self.spar_json("report", "--since", "v3", "--until", "side")["comparison"]
        self.assertIn("does not descend", found["notes"][0])

    def test_results_that_name_no_program_get_no_bisect_line(self):
        (found,) = self.spar_json("report")["benchmarks"]
        self.assertEqual((found["verdict"], found.get("bisect")), ("regression", None))

    def test_commits_link_to_the_host(self):
        self.git("remote", "add", "origin", "nowhere")
        for remote, address in {
            "git@example.org:me/it.git": "https://example.org/me/it/commit/",
            "ssh://git@example.org:2222/a/b/it.git/": "https://example.org/a/b/it/commit/",
            "git@bitbucket.org:me/it": "https://bitbucket.org/me/it/commits/",
            "/srv/it.git": None, "file:///srv/it": None, "work:me/it": None, "../it": None,
            "https://example.org/a)b": None,
            "https://me:se@cret@example.org:8443/it": "https://example.org:8443/it/commit/",
        }.items():
            self.git("remote", "set-url", "origin", remote)
            self.assertEqual(self.spar_json("report")["commit_url"], address, remote)
        self.assertNotIn("cret", (self.folder / "spar-out/report.html").read_text())
        for words in [], ["--since", "v1"]:
            self.assertIn(f"[{self.commits[3][:7]}]({address}{self.commits[3]})",
                          self.spar("report", "--format", "markdown", *words).stdout)

    def test_another_projects_checkout_lends_no_links(self):
        history = self.folder / "spar-out/history.db"
        self.folder = self.root
        self.git("init", "--quiet")
        self.git("remote", "add", "origin", "git@example.org:other/project")
        self.assertIsNone(self.spar_json("report", "--db", history)["commit_url"])

    def test_the_history_in_a_branch(self):
        def branch(word, status=0):
            script = SOURCE / "examples/publish/history-branch"
            self.spar("-c", f'PATH="{self.program.parent}:$PATH" "{script}" {word}', program="sh",
                      status=status)

        self.git("clone", "--quiet", "--bare", ".", self.root / "host")
        self.git("clone", "--quiet", self.root / "host", self.root / "second")
        self.git("remote", "add", "origin", self.root / "unreachable")
        branch("load", status=128)
        self.git("remote", "set-url", "origin", self.root / "host")
        first, self.folder = self.folder, self.root / "second"
        branch("load")
        self.measure(50, "--machine", "second")
        branch("save")
        self.folder = first
        branch("save")
        self.assertEqual(self.git("status", "--porcelain"), "")
        (self.folder / "spar-out/history.db").unlink()
        branch("load")
        self.assertEqual(self.spar_json("report")["runs"], 3)
        self.assertIn(json.dumps("second"), self.git("show", "origin/spar-history:index.html"))
