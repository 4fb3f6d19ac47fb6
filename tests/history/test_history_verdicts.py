from sweeps import SweepTest, commit

FAST, REFERENCE = "p/fast/f/9", "p/reference/f/9"


def steps(*changes):
    """A time of 100 that is multiplied by each (night, ratio) from that night on."""
    def time_on(night):
        time = 100
        for first, ratio in changes:
            time *= ratio if night >= first else 1
        return time
    return time_on


class HistoryVerdicts(SweepTest):
    def history(self, fast, reference=steps(), nights=range(20), **options):
        self.import_nights(nights, lambda night: {
            FAST: fast(night), REFERENCE: 50 * reference(night)}, **options)
        return self.judged()[FAST]

    def kinds(self, benchmark):
        return benchmark["verdict"], [change["kind"] for change in benchmark["changes"]]

    def test_a_regression_names_its_commits_whatever_the_order_of_import(self):
        found = self.history(steps((8, 1.3)), nights=range(19, -1, -1))
        self.assertEqual((found["verdict"], found["since"], found["last_good"]),
                         ("regression", commit(8), commit(7)))
        self.assertLess(found["low"], 1.3)
        self.assertGreater(found["high"], 1.3)
        self.assertRegex(found["bisect"], " bisect --good c0007 --bad c0008 --program ")

    def test_without_commits_it_names_dates(self):
        found = self.history(steps((8, 1.3)), spar_commit="")
        self.assertEqual(found["since"], "2020-01-09T02:00:00Z")
        self.assertNotIn("bisect", found)

    def test_undone(self):
        self.assertEqual(self.kinds(self.history(steps((5, 1.3), (12, 1 / 1.3)))),
                         ("unchanged", ["undone", "recovery"]))

    def test_partly_undone(self):
        found = self.history(steps((5, 2), (12, 0.7)))
        self.assertEqual((found["verdict"], found["since"]), ("regression", commit(5)))
        self.assertAlmostEqual(found["ratio"], 1.4, delta=0.05)

    def test_an_improvement_and_then_some_of_it_lost(self):
        change = steps((5, 0.5), (20, 1.3))
        self.assertEqual(self.history(change)["verdict"], "improvement")
        self.assertEqual(self.history(change, nights=range(20, 23))["since"], commit(20))

    def test_accepting_covers_only_the_past(self):
        change = steps((5, 1.3), (22, 1.3))
        self.history(change)
        self.assertIn("new normal", self.spar("accept", "p/*").stdout)
        self.assertEqual(self.kinds(self.judged()[FAST]), ("unchanged", ["accepted"]))
        self.assertIn("no change", self.spar("accept", FAST).stdout)
        self.assertEqual(self.kinds(self.history(change, nights=range(20, 25))),
                         ("regression", ["accepted", "regression"]))
        self.assertIn(FAST, self.spar("accept", FAST, "p/fsat/f/9", status=2).stderr)
        self.assertEqual(self.verdicts()[FAST], "regression")

    def test_a_slow_machine_is_not_slow_code(self):
        self.history(steps((10, 1.4)), steps((10, 1.4)))
        for benchmark in self.judged().values():
            self.assertEqual(self.kinds(benchmark), ("unchanged", ["machine"]))

    def test_slow_code_shows_on_a_slow_machine(self):
        found = self.history(steps((10, 2 * 1.3)), steps((10, 2)))
        self.assertEqual(found["verdict"], "regression")
        self.assertAlmostEqual(found["ratio"], 1.3, delta=0.06)

    def test_erratic_references_cast_doubt_on_a_young_series(self):
        for night, times in enumerate([(100, 100, 100, 100), (160, 60, 150, 70)]):
            names = ["p/fast/a/9", "p/reference/a/9", "p/reference/b/9", "p/reference/c/9"]
            self.import_nights([night], lambda _: dict(zip(names, times)))
        self.assertEqual(set(self.verdicts().values()), {"inconclusive"})

    def test_a_slower_reference_is_its_own_regression(self):
        self.history(steps(), steps((10, 1.4)))
        self.assertEqual(self.verdicts(), {FAST: "unchanged", REFERENCE: "regression"})

    def test_other_flags_are_not_the_machine(self):
        self.history(steps(), nights=range(10))
        found = self.history(steps((0, 3)), steps((0, 3)), range(10, 12), spar_flags="-O0")
        self.assertEqual((found["verdict"], found["build_changed"]), ("regression", True))

    def test_machines_and_workloads_are_separate_series(self):
        self.history(steps(), nights=range(10))
        self.history(steps((0, 2)), nights=range(10, 13), host_name="other")
        self.history(steps((0, 3)), nights=range(13, 16), spar_cpu="another CPU")
        self.history(steps((0, 4)), nights=[16], label="w2")
        entries = [(each["verdict"], each["runs"], each.get("note"))
                   for each in self.spar_json("report")["benchmarks"] if each["name"] == FAST]
        self.assertEqual(entries, [("new", 1, "the workload changed"),
                                   ("unchanged", 3, None), ("unchanged", 3, None)])

    def test_missing_hides_no_regression_and_spares_other_suites(self):
        slow = steps((5, 1.5))
        self.import_nights(range(10), lambda night: {"kept": 9, "gone": 9, "slow": slow(night)})
        self.import_nights([10], lambda night: {"kept": 9})
        self.import_nights([11], lambda night: {"another suite": 9})
        self.assertEqual(self.verdicts(), {"kept": "unchanged", "gone": "missing",
                                           "slow": "regression", "another suite": "new"})
