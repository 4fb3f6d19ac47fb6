"""How often the verdicts are wrong, on seeded sweeps of 50 benchmarks."""
import json

from sweeps import SweepTest, commit

TIMES = {f"b{i}": 100.0 * (i + 1) for i in range(50)}
CHANGES = ("regression", "improvement")


class SimulatedSweeps(SweepTest):
    def compare(self, new_times, **noise):
        self.save("old.json", self.sweep(TIMES, **noise))
        self.save("new.json", self.sweep(new_times, **noise))
        with self.start("compare", "old.json", "new.json", "--json") as child:
            benchmarks = json.load(child.stdout)["benchmarks"]
        return {each["name"] for each in benchmarks if each["verdict"] in CHANGES}

    def test_false_alarms(self):
        alarms = sum(bool(self.compare(TIMES)) for _ in range(100))
        print(f"false alarms: {alarms} in 100 sweeps")
        self.assertLessEqual(alarms, 5)

    def test_a_noisier_machine_raises_no_more_alarms(self):
        alarms = sum(bool(self.compare(TIMES, between=0.05)) for _ in range(100))
        print(f"false alarms with 5% between runs: {alarms} in 100 sweeps")
        self.assertLessEqual(alarms, 5)

    def test_a_slowdown_is_found(self):
        found = sum("b7" in self.compare({**TIMES, "b7": TIMES["b7"] * 1.15}) for _ in range(100))
        print(f"a 15% slowdown found: {found} in 100 sweeps")
        self.assertGreaterEqual(found, 90)

    def test_widespread_slowdowns_do_not_pass_for_noise(self):
        for slowed in (25, 50):
            times = {name: time * (1.2 if i < slowed else 1)
                     for i, (name, time) in enumerate(TIMES.items())}
            found = self.compare(times)
            self.assertLessEqual(found, set(list(TIMES)[:slowed]))
            self.assertGreaterEqual(len(found), 0.9 * slowed)

    def test_a_step_in_40_nights_is_placed_and_nothing_else_accused(self):
        for step in (3, 17, 38):
            self.db.unlink(missing_ok=True)
            self.import_nights(range(40), lambda night: {
                **TIMES, "b7": TIMES["b7"] * (1.12 if night >= step else 1)})
            accused = [(each["name"], each["verdict"], each["since"], each["last_good"])
                       for each in self.judged().values() if each["changes"]]
            self.assertEqual(accused, [("b7", "regression", commit(step), commit(step - 1))])
