"""Nights of a small program of a user's own. None depends on how fast the machine is."""
import pathlib
import signal
import socket
import time

from spartest import BUILD
from sweeps import SweepTest

BUG = {"PLANTED_BUG": "1"}
VERIFY_ONLY = ("nightly", "--time", "1s", "--skip", "bench,fuzz")
BRIEF_SWEEP = ("nightly", "--each", "50ms")
BENCH_ONLY = (*BRIEF_SWEEP, "--skip", "verify,fuzz", "--filter", "formula", "--threshold", 10_000)


def outcomes(night):
    return {stage["name"]: stage["outcome"] for stage in night["stages"]}


class Nightly(SweepTest):
    program = BUILD / "tests/nightly/nightly-planted"

    def test_a_failed_stage_loses_no_other(self):
        night = self.spar_json(*BRIEF_SWEEP, "--skip", "verify", status=3)
        self.assertEqual(outcomes(night), {"bench": "done", "fuzz": "failed", "verify": "skipped"})
        self.assertEqual((night["runs"], night["status"]), (1, "incomplete"))
        self.assertEqual({each["verdict"] for each in night["benchmarks"]}, {"new"})
        self.assertTrue((self.folder / night["report"]).is_file())
        night = self.spar_json("nightly", "--time", "2s", "--skip", "bench", status=3)
        self.assertEqual(outcomes(night), {"bench": "skipped", "fuzz": "failed", "verify": "done"})
        self.assertEqual(self.sql("SELECT problem, cases > 0 FROM searches"), [("triangle", 1)])

    def test_a_parser_alone_has_nothing_to_verify(self):
        night = self.spar_json(*BRIEF_SWEEP, "number", "--skip", "fuzz")
        self.assertEqual(outcomes(night), {"bench": "done", "fuzz": "skipped", "verify": "skipped"})

    def test_a_finding_stays_open_until_it_is_fixed(self):
        def findings(commit, **options):
            night = self.spar_json(*VERIFY_ONLY, "--commit", commit, **options)
            return [(each["status"], each["input"], each["since"], each["fixed_in"])
                    for each in night["findings"]]

        self.assertEqual(findings("a", env=BUG, status=1), [("open", "7\n", "a", None)])
        self.assertEqual(findings("b", env=BUG, status=1), [("open", "7\n", "a", None)])
        for saved in self.folder.glob("spar-out/findings/*/*"):
            saved.unlink()
        self.assertEqual(findings("c"), [("fixed", "7\n", "a", "c")])
        self.assertEqual(findings("d", env=BUG, status=1), [("open", "7\n", "d", None)])

    def test_a_finding_keeps_its_id_when_another_input_replaces_it(self):
        self.spar(*VERIFY_ONLY, env=BUG, status=1)
        self.sql("UPDATE findings SET digest = 'of a larger input'")
        (before,) = self.spar_json("report")["findings"]
        (after,) = self.spar_json(*VERIFY_ONLY, env=BUG, status=1)["findings"]
        self.assertEqual((after["id"], after["since_run"]), (before["id"], 1))
        self.assertNotEqual(self.sql("SELECT digest FROM findings"), [("of a larger input",)])

    def test_a_regression_fails_one_night_and_stays_listed(self):
        name, = self.verdicts(*BENCH_ONLY, "--commit", "good")
        self.sql("UPDATE results SET seconds = seconds / 1e6")
        found = self.spar(*BENCH_ONLY, "--commit", "bad", status=1).stdout
        self.assertIn(f"new regression: {name}", found)
        self.assertIn("nightly-planted bisect --good good --bad bad", found)
        self.assertEqual(self.sql("SELECT max(process) FROM repetitions"), [(2,)])
        later = self.judged(*BENCH_ONLY, "--commit", "later")[name]
        self.assertEqual((later["verdict"], later["since"], later["new"]),
                         ("regression", "bad", False))
        self.spar("accept", name)
        self.assertNotEqual(self.verdicts()[name], "regression")

    def test_an_alarm_stands_until_it_is_delivered(self):
        self.spar(*BENCH_ONLY)
        self.sql("UPDATE results SET seconds = seconds / 1e6")
        page = self.folder / "spar-out/report.html"
        page.unlink()
        page.mkdir()
        self.spar(*BENCH_ONLY, status=3)
        page.rmdir()
        self.spar(*BENCH_ONLY, status=1)
        self.spar(*BENCH_ONLY)

    def test_spare_time_goes_to_the_benchmarks_left_out(self):
        def timed(document):
            return {each.get("run_name", each["name"]) for each in document["benchmarks"]}

        alone = self.spar_json("bench", "--each", "1ms", "--time", "2.4s")
        self.assertTrue(alone["context"]["spar_left_out"])
        night = self.spar_json("nightly", "--each", "1ms", "--time", "3s", "--skip", "verify,fuzz")
        self.assertFalse(timed(night) & set(night["left_out"]))
        self.assertEqual(timed(night) | set(night["left_out"]),
                         timed(alone) | set(alone["context"]["spar_left_out"]))

    def test_a_finding_belongs_to_its_machine(self):
        self.spar(*VERIFY_ONLY, "--machine", "alpha", env=BUG, status=1)
        night = self.spar_json(*VERIFY_ONLY, "--machine", "beta")
        self.assertEqual([(each["status"], each["machine"]) for each in night["findings"]],
                         [("open", "alpha")])

    def test_a_failed_stage_stays_until_its_machines_next_night(self):
        self.spar("nightly", "--time", "1s", "--skip", "bench,verify", "--machine", "a", status=3)
        self.assertEqual(self.spar_json(*VERIFY_ONLY)["status"], "incomplete")
        self.assertEqual(self.spar_json("report")["latest"]["machine"], socket.gethostname())
        self.assertEqual(self.spar_json(*VERIFY_ONLY, "--machine", "a")["status"], "clear")

    def start_long_night(self):
        child = self.start("nightly", "--time", "4m", "--skip", "bench,fuzz")
        self.addCleanup(child.communicate)
        self.addCleanup(child.kill)
        children = pathlib.Path(f"/proc/{child.pid}/task/{child.pid}/children")
        while not children.read_text():
            self.assertIsNone(child.poll())
            time.sleep(0.01)
        return child

    def test_an_interrupted_night_is_kept_and_a_killed_one_harms_nothing(self):
        child = self.start_long_night()
        self.spar(*VERIFY_ONLY)
        child.send_signal(signal.SIGINT)
        self.assertEqual(child.wait(60), 130)
        self.assertEqual(self.sql("SELECT outcome FROM stages WHERE name = 'verify'"),
                         [("done",), ("interrupted",)])
        self.start_long_night().kill()
        self.assertEqual(self.spar_json("report")["runs"], 2)

    def test_a_night_that_cannot_be_stored_says_how_it_went(self):
        self.spar(*VERIFY_ONLY)
        self.sql("CREATE TRIGGER full BEFORE INSERT ON searches"
                 " BEGIN SELECT RAISE(FAIL, 'no room'); END")
        self.assertRegex(self.spar(*VERIFY_ONLY, status=3).stderr, "verify: .* 0 findings")
        self.assertEqual(self.sql("SELECT count(*) FROM runs"), [(1,)])
        self.assertEqual([path.name for path in self.folder.glob("spar-out/unsaved/*/*")],
                         ["verify.json"])

    def test_a_night_that_does_nothing_is_no_success(self):
        self.spar("nightly", "--skip", "bench,fuzz,verify", status=2)
        self.assertIn("'fuss'", self.spar("nightly", "--skip", "fuss", status=2).stderr)
        self.assertEqual(self.sql("SELECT count(*) FROM runs"), [(0,)])
