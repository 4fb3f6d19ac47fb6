"""Shards join into the single run's result, and only whole sets of them do."""
import json
import pathlib

from spartest import BUILD, ProgramTest

RUN = ("verify", "waypoints", "deadend", "--cases", 1001)
STORED = pathlib.Path(__file__).parent / "shards-format-1"


def essence(result):
    keys = "name", "cases", "digest", "distinct", "checks", "solvers", "generator_version"
    return result["seed"], [[each[key] for key in keys] for each in result["problems"]]


class Shards(ProgramTest):
    def shard(self, part, seed=3, run=RUN, **options):
        result = self.spar_json(*run, "--seed", seed, "--shard", part, **options)
        return self.write(f"{seed}-{part.replace('/', 'of')}.json", json.dumps(result)).name

    def test_shards_add_up(self):
        files = [self.shard(f"{index}/3") for index in (3, 1, 2)]
        self.assertEqual(essence(self.spar_json("merge", *files)),
                         essence(self.spar_json(*RUN, "--seed", 3)))
        self.assertIn("1,001", self.spar("merge", *files).stdout)

    def test_one_fault_in_every_shard_is_one_finding(self):
        files = [self.shard(f"{index}/2", run=("verify", "wallbreak", "--cases", 500), status=1,
                            program=BUILD / "tests/verify/planted", env={"PLANT": "wrong"})
                 for index in (1, 2)]
        finding, = self.spar_json("merge", *files, status=1)["problems"][0]["findings"]
        self.assertEqual(finding["input"], "1 4\n0110\n")

    def test_refusals_name_the_shard(self):
        one, two, three = (self.shard(f"{index}/3") for index in (1, 2, 3))
        good = json.loads((self.folder / two).read_text())
        self.write("whole.json", self.spar(*RUN, "--json").stdout)
        self.write("cut.json", json.dumps(good)[:500])
        self.write("stopped.json", json.dumps({**good, "interrupted": True}))
        self.write("newer.json", json.dumps({**good, "shard": {**good["shard"], "format": 2}}))
        good["problems"][0]["digest"] = "xyz"
        self.write("damaged.json", json.dumps(good))
        for files, words in [((one, three), "missing shard 2/3"),
                             ((two,), "missing shards 1/3, 3/3"),
                             ((one, two, two, three), "2/3 is repeated"),
                             ((self.shard("1/3", seed=4), two, three), "4-1of3.json is shard 1/3"),
                             ((one, self.shard("2/2"), three), "3-2of2.json is shard 2/2"),
                             ((one, "whole.json", three), "whole.json is not"),
                             ((one, "cut.json", three), "cut.json:1:"),
                             ((one, "stopped.json", three), "2/3 was interrupted"),
                             ((one, "newer.json", three), "newer spar"),
                             ((one, "damaged.json", three), "damaged.json is a damaged")]:
            with self.subTest(words):
                self.assertIn(words, self.spar("merge", *files, status=2).stderr)

    def test_bad_shard_options(self):
        for part in "0/3", "4/3", "1", "1/0", "a/b":
            self.assertIn("I/N", self.spar(*RUN, "--seed", 1, "--shard", part, status=2).stderr)
        self.assertIn("--seed", self.spar(*RUN, "--shard", "1/2", status=2).stderr)

    def test_stored_shards_still_open(self):
        result = self.spar_json("merge", *STORED.glob("*.json"))["problems"][0]
        self.assertEqual((result["cases"], result["digest"]), (22, "adc28f5fa3b357ba"))
