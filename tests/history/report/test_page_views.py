"""Choosing two runs on the page, sending a view, and what the page must not hide."""
import itertools
import re
import subprocess

from pagetest import NAMES, PageTest, times_on
from sweeps import commit, row
from test_two_runs import eventful

TAB, ENTER = ("Tab", 9), ("Enter", 13)


class PageViews(PageTest):
    def shown(self, selector="main"):
        return self.browser.evaluate(f"document.querySelector({selector!r}).innerText")

    def is_on_screen(self, selector):
        return self.browser.evaluate(
            f"(top => top >= 0 && top < innerHeight)([...document.querySelectorAll({selector!r})]"
            ".at(-1).getBoundingClientRect().top)")

    def assert_fits(self, width):
        self.assertLessEqual(self.browser.evaluate("document.documentElement.scrollWidth"), width)

    def type_into(self, selector, text):
        self.browser.evaluate(f"document.querySelector({selector!r}).select()")
        self.browser.call("Input.insertText", text=text)
        self.press(*ENTER)

    def add_finding(self, digest, text, first=1, fixed=None):
        self.sql("INSERT INTO findings (problem, solver, digest, stage, verdict, input, first_run,"
                 " last_run, fixed_run, machine) VALUES ('p', ?1, ?1, 'fuzz', 'crash', ?, ?, 1, ?,"
                 " 'box')", digest, text, first, fixed)

    def test_two_runs_are_picked_by_keyboard_on_a_phone(self):
        self.import_nights(range(20), eventful, between=0.005)
        self.add_finding("mended", "x", 2, 14)
        self.open(width=360)
        self.type_into("#since", "2020-01-12")
        self.assertEqual([text[0] for text in self.browser.texts("#changes .toned")], ["▼"])
        self.assertIn("fixed crash: mended on p", self.shown("#changes"))
        self.type_into("#until", commit(14))
        before = self.shown("#changes .card")
        self.assertIn("to c0014", before)
        self.browser.reload()
        self.assertEqual(self.shown("#changes .card"), before)
        self.type_into("#since", "v9")
        self.assertIn("No run fits", self.shown("#changes"))
        self.browser.evaluate("document.querySelector('#shortcuts :last-child').focus()")
        for key in ENTER, TAB, ("End", 35):
            self.press(*key)
        self.assertRegex(self.shown("#tooltip"), r"^slower\n.* → .*\nregression: \+[23]\d")
        self.assert_fits(360)

    def test_the_page_and_the_command_agree(self):
        self.write("spar.yaml", "rules: [{match: '*', metric: allocs/op, threshold: 0}]\n")
        self.import_nights(range(20), eventful)
        self.import_nights(range(0, 20, 2), lambda night: {
            f"grid/{solver}/maze/9": cost * (1.4 if night > 8 else 1) for solver, cost in
            (("best", 2 + (night > 13)), ("reference", 9))}, host_name="other")
        for night in range(1, 20, 5):
            self.write("go.txt", f"BenchmarkA 9 100 ns/op {night // 6} allocs/op\n" * 3)
            self.spar("import", "go.txt", "--commit", commit(night),
                      "--date", f"2020-01-{night + 1:02d}T05:00")
        self.sql("INSERT INTO failures VALUES (13, 'steady', 'oops', 0)")
        self.add_finding("a", "x", 4, 14)
        self.open()
        for pair in itertools.combinations(map(commit, (0, 3, 6, 9, 12, 17, 19)), 2):
            expected = self.spar_json("report", "--since", pair[0], "--until", pair[1])
            self.browser.evaluate("location.hash = 'since=%s&until=%s'" % pair)
            self.browser.evaluate("dispatchEvent(new HashChangeEvent('hashchange'))")
            changes = expected["comparison"]
            for machine in changes["machines"]:
                self.assertRegex(self.shown("#changes"),
                                 f"On {machine['label']}: .*; {machine['totals']}\n", pair)
            self.assertAlmostEqual(float(re.match(r"[\d.]*", self.shown(".overall"))[0] or 0),
                                   abs(changes["ratio"] - 1) * 100, delta=0.1)
            self.assertCountEqual(
                self.browser.texts("#changes td .hint"),
                [each["note"] for lead in changes["benchmarks"]
                 for each in [lead, *(other for other in lead["metrics"].values()
                                      if other.get("watched") and other["verdict"] == "regression")]
                 if "note" in each], pair)
            self.assertEqual(len(self.browser.texts("#changes p:has(.badge)")),
                             len(changes["findings"]))

    def test_tags_and_links(self):
        def git(*words):
            return subprocess.run(["git", "-c", "user.name=t", "-c", "user.email=t@example.org",
                                   *words], cwd=self.folder, check=True, capture_output=True,
                                  text=True).stdout.strip()

        git("init")
        git("remote", "add", "origin", "git@example.org:me/it.git")
        for night in range(4):
            git("commit", "--allow-empty", "--message", "Change")
            git("tag", f"v{night}")
            if night != 1:
                self.import_nights([night], times_on, spar_commit=git("rev-parse", "HEAD"))
        self.open()
        self.assertEqual(self.browser.evaluate("document.querySelector('#changes p a').href"),
                         f"https://example.org/me/it/commit/{git('rev-parse', 'v2')}")
        self.type_into("#since", "v1")
        self.assertIn("v1 was not measured", self.shown("#changes"))
        self.open("--since", "HEAD~3")
        self.assertIn(git("rev-parse", "--short=10", "v0"), self.shown("#changes"))

    def test_an_address_opens_on_the_row_opened_last(self):
        self.import_nights(range(3), lambda night: {f"b{i:03d}": 9 for i in range(150)})
        self.open()
        self.browser.point_at(".row", click=True)
        self.browser.point_at("#links a", click=True)
        self.browser.point_at(".row:nth-child(120)", click=True)
        self.browser.reload()
        self.assertTrue(self.is_on_screen(".detail"))

    def test_each_machine_has_its_verdict_and_its_values(self):
        self.import_nights(range(50), lambda night: {"a": 200 if night > 40 else 100},
                           host_name="slowed")
        self.import_nights(range(10), lambda night: {"a": 100}, host_name="stopped")
        self.import_nights(range(51), lambda night: {"a": 100}, host_name="clean")
        self.open(width=360)
        self.assertEqual(self.browser.texts(".own-verdict h2"), [
            "▲ slowed: 1 regression", "! stopped: Stale: no run since 2020-01-10",
            "✓ clean: Nothing needs attention"])
        self.assertEqual(self.browser.texts("#verdict > p"), ["on 3 machines · 111 runs stored"])
        self.assertRegex(self.browser.texts(".row:has(.stale)")[0], "stopped.* ns2020-01-10")
        self.browser.point_at(".row", click=True)
        self.browser.evaluate("document.querySelector('.machines .chart').focus()")
        self.press("Home", 36)
        self.assertRegex(self.shown("#tooltip"), "^2020-01-01\nslowed: .*\nstopped: .*\nclean: ")
        self.assert_fits(360)
        self.assertIn("- **slowed**: 1 regression",
                      self.spar("report", "--format", "markdown").stdout)
        self.assertIn("clean: Nothing needs attention", self.spar("report").stdout)

    def test_a_night_whose_build_failed_leaves_stale_figures(self):
        self.import_nights(range(5), lambda night: {"a": 100})
        self.sql("INSERT INTO runs (machine_id, date, source, fingerprint, part)"
                 " VALUES (1, '2020-01-06T02:00:00Z', 'nightly', '', '')")
        self.open()
        self.assertRegex(self.browser.texts(".row")[0], "stale.* ns2020-01-05.*since 2020-01-01")

    def test_a_regression_in_memory_alone(self):
        for night in range(12):
            document = self.sweep({}, night)
            document["benchmarks"] = [row(name, 100, max_bytes_used=used) for name, used in
                                      (("same", 96), ("grown", 2000 if night > 7 else 1000))] * 3
            self.spar("import", self.save("run.json", document))
        self.open()
        self.assertIn("96 B", self.shown("#benchmarks"))
        self.assertRegex(self.browser.texts(".row")[0], "^grown▲ peak memory 2×")
        self.browser.evaluate("document.querySelector('#verdict-filter').focus()")
        self.press("ArrowDown", 40)
        self.assertEqual(self.browser.texts(NAMES), ["grown"])
        self.assertIn("grown [peak_memory]", self.shown("#changes"))

    def test_a_confirmed_regression_shows_only_measured_times(self):
        self.import_nights(range(9), lambda night: {"a": 100}, between=0, within=0)
        self.sql("INSERT INTO checks SELECT id, 9, 8, 'c0007', 0.5, 0, 9, 1, NULL, 0, NULL, NULL,"
                 " NULL FROM series WHERE metric = 'wall_time'")
        self.open()
        self.assertIn("100 ns → 100 ns", self.shown("#attention"))
        self.assertIn("+64.9% side by side", self.shown("#attention"))
        self.assertIn("+64.9%", self.shown("#changes"))

    def test_the_link_to_more_regressions_shows_those(self):
        self.import_nights(range(12), lambda night: {
            f"b{i}": 100 * (2 + i if night > 8 and i < 10 else 1) for i in range(30)})
        self.open()
        self.type_into("#filter", "b29")
        self.browser.point_at("#attention .content > a", click=True)
        self.assertEqual(self.browser.texts(NAMES), ["b0", "b1", "b2", "b3"])

    def test_a_link_to_a_finding_outlasts_other_findings(self):
        self.import_nights(range(3), times_on)
        self.add_finding("first", "x")
        self.add_finding("second", "")
        self.open()
        self.browser.point_at("#attention p:nth-child(2) a", click=True)
        self.sql("UPDATE findings SET fixed_run = 3 WHERE digest = 'first'")
        self.spar("report")
        self.browser.reload()
        self.assertRegex(self.shown(":focus"), "(?s)second on p.*The input is empty[.]")
        self.sql("DELETE FROM findings")
        self.spar("report")
        self.browser.reload()
        self.assertIn("no longer in the history", self.shown(":focus"))

    def test_long_names_on_a_phone(self):
        name = "BM_" + "std::vector<int>, " * 150
        self.import_nights(range(9), lambda night: {f"{name}/8": 9 + 9 * (night > 5), "b": 9})
        self.open(width=360, height=640)
        self.browser.evaluate("document.querySelector('#changes .chart').focus()")
        self.press("Home", 36)
        self.assertLess(self.browser.evaluate("byId('tooltip').offsetHeight"), 200)
        self.assertEqual(self.browser.evaluate(
            "new Set([...document.querySelectorAll('th:not(.wide) button')]"
            ".map(e => e.offsetHeight)).size"), 1)
        self.assert_fits(360)

    def test_what_is_accepted_mended_or_unchecked_is_said_plainly(self):
        self.import_nights(range(12), lambda night: {"a": 180 if night > 5 else 100, "b": 9},
                           between=0)
        self.spar("accept", "a")
        self.sql("INSERT INTO failures VALUES (11, 'b', 'out of range', 1)")
        self.sql("INSERT INTO unchecked VALUES (12, 'budget', 'read', 'there was no time')")
        self.open()
        self.assertRegex(self.browser.texts(".row .verdict")[0], r"^✓ accepted \+(79|80|81)")
        self.assertRegex(self.shown("#findings"), "(?s)failing benchmark: b.*fixed.*c0011")
        self.assertIn("read: there was no time", self.shown("#attention"))
        self.assertIn("after an accepted", self.spar("report", "--format", "markdown").stdout)
        self.assertIn("fixed: b", self.spar("report").stdout)
