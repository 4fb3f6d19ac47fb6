"""The counts come from an independent enumeration, so they test the enumerators."""
from spartest import ProgramTest


class Exhaustive(ProgramTest):
    def test_every_small_input(self):
        results = self.spar_json("verify", "--exhaustive")["problems"]
        self.assertEqual({each["name"]: each["cases"] for each in results},
                         {"waypoints": 2678520, "deadend": 6730871, "hexant": 22,
                          "wallbreak": 2437923})
        for each in results:
            self.assertAlmostEqual(each["distinct"] / each["cases"], 1, delta=0.03)
