from sweeps import SweepTest, row

COMPARE = ("compare", "old.json", "new.json")


class Compare(SweepTest):
    def sides(self, old, new, **options):
        self.save("old.json", self.sweep(old, between=0))
        self.save("new.json", self.sweep(new, between=0, **options))

    def test_each_verdict(self):
        self.sides({"slower": 10, "faster": 10, "same": 10, "gone": 10},
                   {"slower": 15, "faster": 5, "same": 10, "added": 10})
        self.assertEqual(self.verdicts(*COMPARE, status=1), {
            "slower": "regression", "faster": "improvement", "same": "unchanged",
            "gone": "missing", "added": "new"})
        slower = self.judged(*COMPARE, status=1)["slower"]
        self.assertLess(slower["low"], 1.5)
        self.assertGreater(slower["high"], 1.5)
        self.assertAlmostEqual(slower["ratio"], 1.5, delta=0.05)
        self.assertRegex(self.spar(*COMPARE, status=1).stdout.splitlines()[1],
                         r"^slower .* \+\d\d\.\d% .* regression$")

    def test_the_threshold_is_the_smallest_change_reported(self):
        self.sides({"a": 100}, {"a": 115})
        self.assertEqual(self.verdicts(*COMPARE, "--threshold", 10, status=1), {"a": "regression"})
        self.assertEqual(self.verdicts(*COMPARE, "--threshold", 20), {"a": "unchanged"})

    def test_data_that_cannot_tell_are_inconclusive(self):
        self.sides({"a": 100}, {"a": 110}, within=0.5)
        self.assertEqual(self.verdicts(*COMPARE), {"a": "inconclusive"})
        self.save("old.json", {"benchmarks": [row("a", 100), row("b", 100)]})
        self.save("new.json", {"benchmarks": [row("a", 130), row("b", 1000)]})
        self.assertEqual(self.verdicts(*COMPARE, status=1),
                         {"a": "inconclusive", "b": "regression"})

    def test_comparing_nothing_is_no_success(self):
        self.sides({"a": 100}, {"b": 100})
        self.assertIn("nothing was compared", self.spar(*COMPARE, status=2).stderr)

    def test_another_workload_is_not_compared(self):
        self.sides({"a": 100}, {"a": 200}, label="w2")
        self.assertEqual(self.judged(*COMPARE, status=2)["a"]["note"], "the workload changed")

    def test_another_projects_labels_are_only_text(self):
        self.sides({"a": 100}, {"a": 200}, label="w2", spar_compiler=None)
        self.assertEqual(self.verdicts(*COMPARE, status=1), {"a": "regression"})

    def test_another_machine_gets_a_warning(self):
        self.sides({"a": 100}, {"a": 100}, host_name="other")
        self.assertIn("different machines", self.spar(*COMPARE).stderr)
