"""Verdicts on histories with spikes, spells, shared moves and noise that changes."""
import json

from spartest import BUILD
from sweeps import SweepTest, commit


class RealNoise(SweepTest):
    def history(self, times, **options):
        self.import_nights(range(len(times)), lambda night: {"a": times[night]}, **options)
        return self.judged()["a"]

    def suite(self, factor_on, nights):
        self.import_nights(nights, lambda night: {f"b{i}": 100 * factor_on(night, i)
                                                  for i in range(12)})
        return set(self.verdicts().values())

    def test_a_noisy_past_does_not_hide_a_step(self):
        noisy = [160 * self.random.lognormvariate(0, 0.18) for _ in range(300)]
        found = self.history(noisy + [100] * 40 + [125] * 5)
        self.assertEqual((found["verdict"], found["since"]), ("regression", commit(340)))

    def test_noise_that_has_ended_is_forgotten(self):
        for _ in range(3):
            self.db.unlink(missing_ok=True)
            noisy = [300 * self.random.lognormvariate(0, 0.25) for _ in range(200)]
            found = self.history(noisy + [150] * 30 + [180] * 5)
            self.assertEqual((found["verdict"], found["since"]), ("regression", commit(230)))

    def judge_single(self, values, unit="ms"):
        """The exit status of each import after ten steady ones, and the last one's result."""
        self.db.unlink(missing_ok=True)
        statuses = []
        for night, value in enumerate([100] * 10 + values):
            self.write("figures", f"a {value + night % 3 / 2} {unit}\n")
            with self.start("import", "figures", "--judge", "--json", "--commit", commit(night),
                            "--date", f"2026-01-{night + 1:02d}") as child:
                result = json.loads(child.communicate()[0])
            statuses.append(child.returncode)
        return statuses[10:], result

    def test_one_timing_is_a_doubt_however_odd(self):
        statuses, result = self.judge_single([5000])
        self.assertEqual((statuses, result["benchmarks"][0]["verdict"]), ([0], "inconclusive"))
        self.assertEqual([each["kind"] for each in result["unchecked"]], ["doubt"])

    def test_the_next_run_decides(self):
        self.assertEqual(self.judge_single([500, 100, 100])[0], [0, 0, 0])
        self.assertEqual(self.judge_single([50, 50], "MB/s")[0], [0, 1])
        for slow in [130, 130], [250, 300], [300, 250]:
            statuses, result = self.judge_single(slow)
            self.assertEqual((statuses, result["benchmarks"][0]["since"]), ([0, 1], commit(10)))

    def test_one_count_needs_no_second(self):
        for unit in "instructions", "KiB":
            self.assertEqual(self.judge_single([200], unit)[0], [1], unit)

    def test_a_spike_like_an_earlier_one_has_to_be_seen_again(self):
        times = [100] * 10 + [118] + [100] * 15 + [118]
        self.assertEqual(self.history(times)["verdict"], "inconclusive")
        self.import_nights([27], lambda night: {"a": 118})
        self.assertEqual(self.verdicts(), {"a": "regression"})

    def test_a_night_unlike_any_before_is_a_regression(self):
        self.assertEqual(self.history([100] * 20 + [130])["verdict"], "regression")

    def test_one_benchmarks_spike_excuses_anothers(self):
        spikes = {(5, 0): 2, (19, 1): 8}
        self.assertNotIn("regression", self.suite(lambda *at: spikes.get(at, 1), range(20)))

    def test_a_brief_dip_sets_no_standard(self):
        found = self.history([100] * 20 + [60] * 3 + [100] * 20 + [70] * 4)
        self.assertEqual((found["verdict"], found["since"]), ("improvement", commit(43)))

    def test_two_steps_each_have_their_commits(self):
        found = self.history([100] * 10 + [110] * 20 + [176] * 5)
        self.assertEqual([(step["last_good"], step["since"]) for step in found["changes"]],
                         [(commit(9), commit(10)), (commit(29), commit(30))])
        self.assertRegex(self.spar("report").stdout, r"step +\+[56]\d\.\d%\n +since +c0030")
        self.assertRegex(self.spar("report", "--format", "markdown").stdout, r"c0010 \(.*, c0030")

    def test_what_everything_does_is_reported_only_if_it_lasts(self):
        def factor_on(night, _):
            return 1.3 if night in (4, 9, 10, 17, 23) or night >= 30 else 1

        self.assertNotIn("regression", self.suite(factor_on, range(32)))
        self.assertEqual(self.suite(factor_on, range(32, 44)), {"regression"})

    def test_simulated_hosted_runners(self):
        for noise, step, threshold, most_alarms in (1.5, 5, 2, 0.5), (4, 10, 5, 1), (11, 20, 5, 2):
            rates = json.loads(self.spar(noise, step, threshold, 4, 300, program=BUILD / (
                "tests/history/simulate-histories")).stdout)
            self.assertLessEqual(rates["false_alarms"], most_alarms, noise)
            self.assertGreaterEqual(rates["found"], 75, noise)
