"""The series that the second release made of files that it read wrongly go on."""
import shutil

import imported_files as files
from imported_files import NIGHTS
from spartest import SOURCE
from sweeps import SweepTest


class Imported(SweepTest):
    def setUp(self):
        super().setUp()
        self.db.parent.mkdir()
        shutil.copyfile(SOURCE / "tests/release-2/stored/imported.db", self.db)

    def take(self, kind, night, *arguments, status=0):
        """The verdict and the number of runs of each benchmark in the kind's suite."""
        self.write("results", kind(night, *arguments))
        report = self.spar_json("import", "results", "--judge", *files.options_for(kind, night),
                                status=status)
        return {each["name"]: (each["verdict"], each["runs"]) for each in report["benchmarks"]
                if each["suite"] == kind.__name__}

    def assert_go_on(self, judged, *names):
        self.assertEqual(judged, dict.fromkeys(names, ("unchanged", NIGHTS + 1)))

    def test_a_stored_file_is_known_before_and_after_its_series_are_renamed(self):
        for _ in range(2):
            for kind in files.KINDS:
                self.write("results", kind(3))
                done = self.spar_json("import", "results", "--suite", kind.__name__)
                self.assertEqual((done["imported"], done["duplicates"]), (0, 1), kind)
                self.take(kind, NIGHTS)

    def test_packages_go_on_and_are_judged(self):
        self.assert_go_on(self.take(files.packages, NIGHTS), "BenchmarkEncode-4 (cart)",
                          "BenchmarkEncode-4 (stock)")
        judged = self.take(files.packages, NIGHTS + 1, [("stock", 2700)], status=1)
        self.assertEqual(judged["BenchmarkEncode-4"], ("regression", NIGHTS + 2))

    def test_a_package_that_comes_with_the_upgrade_takes_no_series(self):
        judged = self.take(files.packages, NIGHTS, [("basket", 400), ("cart", 100), ("stock", 900)])
        self.assertEqual(judged.pop("BenchmarkEncode-4 (basket)"), ("new", 1))
        self.assert_go_on(judged, "BenchmarkEncode-4 (cart)", "BenchmarkEncode-4 (stock)")

    def test_a_slowdown_that_comes_with_the_upgrade_is_its_own_packages(self):
        judged = self.take(files.packages, NIGHTS, [("cart", 900), ("stock", 900)], status=1)
        self.assertEqual([judged[f"BenchmarkEncode-4 ({path})"][0] for path in ("cart", "stock")],
                         ["regression", "unchanged"])

    def test_appended_runs_leave_nothing_missing(self):
        self.assert_go_on(self.take(files.appended, NIGHTS), "BenchmarkEncode-4")

    def test_shuffled_test_cases_find_their_series(self):
        self.assert_go_on(self.take(files.catch2, NIGHTS, [("large", 900), ("small", 100)]),
                          "sort (small)", "sort (large)")

    def test_series_that_shuffling_has_mixed_are_sorted_out(self):
        self.sql("UPDATE results SET seconds = 1e-6 - seconds WHERE run_id % 3 > 0 AND series_id IN"
                 " (SELECT id FROM series WHERE suite = 'catch2')")
        self.assert_go_on(self.take(files.catch2, NIGHTS), "sort (small)", "sort (large)")
        self.assertEqual(self.sql("SELECT DISTINCT name, round(seconds * 1e7) FROM results JOIN"
                                  " series ON id = series_id WHERE suite = 'catch2' ORDER BY 2"),
                         [("sort (small)", 1), ("sort (large)", 9)])

    def test_google_benchmarks_names_and_statistics(self):
        self.assert_go_on(self.take(files.console, NIGHTS), "BM_running_mean", "BM_a")

    def test_hyperfines_memory_goes_on_where_it_is_the_commands_own(self):
        self.assert_go_on(self.take(files.hyperfine, NIGHTS), "large", "small")
        self.assertEqual(self.judged()["large"]["metrics"]["peak_memory"]["runs"], NIGHTS + 1)

    def test_an_old_step_in_a_converted_series_fails_no_new_run(self):
        self.sql("UPDATE readings SET value = value / 2 WHERE run_id = (SELECT min(run_id) FROM"
                 " readings JOIN series ON id = series_id WHERE name = 'heap')")
        judged = self.judged("import", self.write("data.js", files.history(NIGHTS)), "--judge")
        self.assertEqual(judged["heap"]["verdict"], "regression")

    def test_a_growing_data_js(self):
        report = self.spar_json("import", self.write("data.js", files.history(NIGHTS)), "--judge")
        self.assertEqual((report["imported"], report["duplicates"]), (5, 5 * NIGHTS))
        kinds = [kind.__name__ for kind in files.KINDS]
        judged = {each["name"]: each for each in report["benchmarks"] if each["suite"] not in kinds}
        self.assert_go_on({name: (each["verdict"], each["runs"]) for name, each in judged.items()},
                          "BenchmarkHash", "parse", "BM_a_mean", "BM_a_median", "heap", "spill",
                          "pack", "score")
        self.assertAlmostEqual(judged["BenchmarkHash"]["seconds"], 1e-6, delta=1e-8)
