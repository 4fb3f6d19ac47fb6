import json

from pagetest import HOSTILE, NAMES, PageTest, times_on


class ReportPage(PageTest):
    def test_a_projects_own_metrics_have_charts_even_at_zero(self):
        self.write("spar.yaml", "rules: [{match: '*', metric: allocs/op, threshold: 0}]\n")
        for night in range(1, 5):
            self.write("go.txt", f"BenchmarkA 9 100 ns/op 0 B/op {night // 4} allocs/op\n")
            self.spar("import", "go.txt", "--date", f"2026-01-0{night}")
        self.open()
        self.assertEqual(self.browser.texts("#attention h3"), ["BenchmarkA [allocs/op]"])
        self.browser.point_at(".row", click=True)
        self.assertEqual(self.browser.texts(".metric:has(svg) h4"), ["B/op", "allocs/op"])

    def test_a_confirmed_regression_and_the_lines_covered(self):
        self.import_nights(range(20), times_on)
        cause = {"commit": "3f2a91c" * 5, "subject": HOSTILE, "commit_ratio": 1.3,
                 "functions": [{"name": "skip_space", "old": 100, "new": 210}],
                 "explanation": "`skip_space` runs 2.1 times the instructions",
                 "flame": {"name": "all", "old": 300, "new": 400, "calls": [
                     {"name": HOSTILE, "old": 100, "new": 210, "calls": []},
                     {"name": "gone", "old": 10, "new": 0, "calls": []}]}}
        self.sql("INSERT INTO checks SELECT id, 13, 12, 'c0011', 0.26, 0, 9, 1, NULL, 0, NULL,"
                 " NULL, ? FROM series WHERE name = 'grid/best/maze/100' AND metric = 'wall_time'",
                 json.dumps(cause))
        self.sql("INSERT INTO coverage VALUES (19, 'read', 'old.c', 9, 1),"
                 " (20, 'read', ?, 200, 50)", HOSTILE)
        self.open(width=375)
        shown = self.browser.evaluate("document.querySelector('main').textContent")
        self.assertIn(f"grid/best/maze/100 is 30% slower since 3f2a91c ({HOSTILE}); skip_space"
                      " runs 2.1 times the instructions", shown)
        self.assertIn(f"{HOSTILE}50200 25%", shown)
        self.assertNotIn("old.c", shown)
        self.browser.point_at(".frame:nth-child(2)")
        self.assertEqual(self.browser.evaluate("document.querySelector('#tooltip').textContent"),
                         f"{HOSTILE}\n100 → 210 instructions (2.1×)")
        self.assertLessEqual(self.browser.evaluate("document.documentElement.scrollWidth"), 375)

    def test_growth_is_plotted_against_size(self):
        self.import_nights(range(2), times_on)
        self.add_finding_and_coverage()
        points = [{"repeats": n, "bytes": n + 1, "cost": n * n} for n in (10, 100, 1000)]
        self.sql("UPDATE findings SET verdict = 'superlinear', facts = ?", json.dumps(
            {"pattern": HOSTILE, "exponent": 2, "function": "find_opener",
             "growth": {"of": "work", "points": points}}))
        self.open(width=375)
        (shown,) = self.browser.texts("#findings .growth")
        self.assertIn(f"{HOSTILE}The work grows as n^2.0", shown)
        self.assertEqual(len(self.browser.texts(".growth .dashed")), 1)
        self.assertLessEqual(self.browser.evaluate("document.documentElement.scrollWidth"), 375)

    def test_every_part_is_drawn(self):
        self.import_nights(range(20), times_on)
        self.add_finding_and_coverage()
        self.open()
        self.assertIn("1 open finding, 1 regression", self.browser.texts("h1")[0])
        for selector, count in [("#attention .cut", 1), ("#attention .band", 2), (".bar", 2),
                                ("#scaling .chart .line", 2), (".spark", 12),
                                ("#fuzzing .marker", 20), (".cells rect", 6), (".cells .solid", 2)]:
            self.assertEqual(len(self.browser.texts(selector)), count, selector)
        self.assertEqual(self.browser.texts("#findings .command code"),
                         ["spar verify grid --input x.in"])

    def test_filtering_sorting_and_hovering(self):
        self.import_nights(range(20), times_on)
        self.open()
        self.assertEqual(self.browser.texts(NAMES)[0], "grid/best/maze/100")
        self.browser.point_at("#filter", click=True)
        self.browser.call("Input.insertText", text="OPEN best")
        self.browser.point_at("th:nth-child(3) button", click=True)
        self.assertEqual(self.browser.texts(NAMES),
                         [f"grid/best/open/{n}" for n in (1000, 100, 10)])
        self.browser.point_at(".row", click=True)
        self.browser.point_at(".detail .surface")
        self.assertRegex(self.browser.texts("#tooltip")[0], r"^[\d.]+ ms\n2020-01-1\d .*\nc00")

    def test_one_run_on_a_dark_phone(self):
        self.import_nights([0], lambda night: {**times_on(night), "x" * 300: 1})
        self.add_finding_and_coverage()
        self.open(width=360, theme="dark")
        self.browser.point_at(".row", click=True)
        self.assertEqual(len(self.browser.texts(".detail .marker")), 1)
        self.assertLessEqual(self.browser.evaluate("document.documentElement.scrollWidth"), 360)
        background = "getComputedStyle(document.body).backgroundColor"
        dark = self.browser.evaluate(background)
        self.browser.point_at("#theme", click=True)
        self.assertNotEqual(self.browser.evaluate(background), dark)

    def test_names_stay_text(self):
        self.import_nights(range(4), lambda night: {HOSTILE: 10 if night < 2 else 30},
                           host_name=HOSTILE)
        self.open()
        self.assertEqual(self.browser.texts(NAMES), [HOSTILE])
        self.assertEqual(self.browser.texts("img"), [])

    def test_the_address_holds_the_view(self):
        self.import_nights(range(20), times_on)
        self.open()
        self.browser.point_at("#filter", click=True)
        self.browser.call("Input.insertText", text="maze best")
        self.browser.point_at("th:nth-child(3) button", click=True)
        self.browser.point_at(".row", click=True)
        self.browser.point_at("#links a:last-child", click=True)
        before = self.browser.texts("#benchmarks tr")
        self.assertEqual(len(before), 5)
        self.browser.reload()
        self.assertEqual(self.browser.texts("#benchmarks tr"), before)

    def test_the_keyboard_opens_a_benchmark_and_reads_its_chart(self):
        self.import_nights(range(20), times_on)
        self.open()
        self.browser.evaluate("document.querySelector('.row button').focus()")
        for key in ("Enter", 13), ("Tab", 9), ("ArrowLeft", 37), ("ArrowLeft", 37):
            self.press(*key)
        self.assertIn("c0018\nbox", self.browser.texts("#tooltip")[0])
        self.browser.evaluate("document.querySelector('#speedups .chart').focus()")
        self.press("Home", 36)
        self.assertIn("size 1,000", self.browser.texts("#tooltip")[0])

    def test_two_machines_and_a_trace_on_a_phone(self):
        for cpu in "AMD EPYC 7763 64-Core Processor", "Intel(R) Xeon(R) Platinum 8370C":
            self.import_nights(range(20), times_on, spar_cpu=cpu)
        self.add_finding_and_coverage()
        self.sql("UPDATE findings SET detail = ?", f"#0 in {'long_name' * 9} /src/pack.c:12")
        self.open(width=375)
        self.browser.point_at(".row", click=True)
        self.assertEqual(len(self.browser.texts(".machines .chart .line")), 2)
        for part in "#attention .card:has(.chart)", "#speedups .card", "#scaling .card", "#fuzzing":
            for text in self.browser.texts(part):
                self.assertRegex(text, r"box \((AMD|Intel)")
        self.assertTrue(self.browser.evaluate(
            "[...document.querySelectorAll('html, .listing, dd pre')]"
            ".every(e => e.scrollWidth <= e.clientWidth)"))
        self.browser.evaluate("document.querySelector('#machine-filter').focus()")
        self.press("ArrowDown", 40)
        self.assertEqual(self.browser.texts("#shown"), ["12 of 24"])

    def test_2000_benchmarks_with_threads(self):
        self.import_nights([0], lambda night: {
            f"BM_{i}/{size}/threads:{threads}/real_time": size
            for i in range(500) for size in (64, 1024) for threads in (1, 4)})
        self.open()
        self.assertEqual(self.browser.texts("#links a"), ["History", "Scaling"])
        self.assertEqual(len(self.browser.texts(".chart")), 12)
        self.browser.point_at("#filter", click=True)
        self.browser.call("Input.insertText", text="BM_499/")
        self.assertEqual(self.browser.texts("#scaling .legend span"),
                         [f"BM_499/threads:{threads}/real_time" for threads in (1, 4)])
        self.assertIn("1.02K", self.browser.texts("#scaling .chart text"))

    def test_what_was_left_out_or_removed_is_said_plainly(self):
        self.import_nights(range(9), lambda night: {"kept": 1, "gone": 2 if night > 4 else 1})
        self.import_nights([9], lambda night: {"kept": 1})
        self.sql("UPDATE runs SET source = 'nightly'")
        self.sql("INSERT INTO stages VALUES (10, 'bench', 'done', 1, '', 'left out 517\nother')")
        self.open()
        shown = self.browser.evaluate("document.body.innerText")
        self.assertIn("left out 517", shown)
        self.assertIn("no longer run", shown)
