"""What was written against the first release, or stored with it, still works."""
import json
import pathlib
import shlex
import shutil
import sqlite3
import unittest

from spartest import BUILD, ProgramTest

STORED = pathlib.Path(__file__).with_name("stored")
PROGRAM = BUILD / "tests/release-1/release-1-program"
CAN_FUZZ = PROGRAM.with_name("release-1-program-fuzz").exists()


def stored(name):
    return json.loads((STORED / "results" / f"{name}.json").read_text())


def findings(document):
    return [found for problem in document["problems"] for found in problem["findings"]]


def fields(value, path=""):
    """The path of every member that a script could read, with its type."""
    if isinstance(value, dict):
        return {each for key in value for each in fields(value[key], f"{path}.{key}")}
    if isinstance(value, list):
        return {each for item in value for each in fields(item, f"{path}[]")}
    kind = "number" if type(value) in (int, float) else type(value).__name__
    return set() if value is None else {(path, kind)}


class Release1(ProgramTest):
    program = PROGRAM

    def setUp(self):
        super().setUp()
        shutil.copytree(STORED / "out", self.folder / "spar-out")
        self.write("zero", "#!/bin/sh\necho 0\n").chmod(0o755)

    def assert_has_fields_of(self, name, document):
        self.assertEqual(fields(stored(name)) - fields(document), set())

    def test_the_description_means_the_same(self):
        self.assertEqual(self.spar_json("list")["problems"][0]["name"], "sum")
        self.assert_has_fields_of("list", self.spar_json("list"))
        self.assertEqual(self.spar_json("verify", "--exhaustive")["problems"][0]["cases"], 100)

    def test_a_seed_keeps_its_digest_and_its_finding(self):
        now = self.spar_json("verify", "--cases", 2000, "--seed", 7, env={"FAULT": "wrong"},
                             status=1)
        self.assert_has_fields_of("verify", now)
        for key in "digest", "cases", "distinct", "checks", "generator_version":
            self.assertEqual(now["problems"][0][key], stored("verify")["problems"][0][key])
        self.assertEqual(findings(now)[0]["file"], findings(stored("verify"))[0]["file"])

    def test_an_old_shard_merges_with_a_new_one(self):
        new = self.spar("verify", "--cases", 2000, "--seed", 7, "--shard", "2/2", "--json").stdout
        merged = self.spar_json("merge", STORED / "results/shard-1.json", self.write("2.json", new))
        self.assertEqual(merged["problems"][0]["digest"], stored("verify")["problems"][0]["digest"])
        self.assert_has_fields_of("shard-2", json.loads(new))

    def test_check_and_bench_keep_their_fields(self):
        self.assert_has_fields_of(
            "check", self.spar_json("check", "sum", "./zero", "--out", "other", status=1))
        self.assert_has_fields_of(
            "bench", self.spar_json("bench", "--each", "1ms", env={"FAULT": "parser"}, status=1))

    def test_every_replay_line_fails_until_the_fault_is_fixed(self):
        lines = [(found["replay"], "wrong") for found in stored("report")["findings"]]
        for name, fault in [("verify", "wrong"), ("bench", "parser"), ("fuzz-parser", "parser"),
                            ("fuzz-generator", "generator")]:
            lines += [(found["replay"], fault) for found in findings(stored(name))]
        for line, fault in lines:
            arguments = shlex.split(line)[1:]
            if arguments[0] == "fuzz" and not CAN_FUZZ:
                continue
            with self.subTest(line):
                self.spar(*arguments)
                self.spar(*arguments, env={"FAULT": fault},
                          status=-6 if arguments[0] == "validate" else 1)

    def test_saved_findings_are_replayed_first_and_stay(self):
        before = set((self.folder / "spar-out/findings/sum").iterdir())
        for fault, solver in ("wrong", "fast"), ("parser", "parse"):
            document = self.spar_json("verify", "--cases", 1, "--size", 1, "--seed", 1,
                                      env={"FAULT": fault}, status=1)
            self.assertEqual([found["solver"] for found in findings(document)], [solver])
        self.assertLessEqual(before, set((self.folder / "spar-out/findings/sum").iterdir()))

    @unittest.skipUnless(CAN_FUZZ, "built without AFL++")
    def test_fuzz_resumes_and_meets_its_findings_again(self):
        for fault in "parser", "generator":
            now = self.spar_json("fuzz", "--time", 4, "--jobs", 1, env={"FAULT": fault}, status=1)
            self.assert_has_fields_of(f"fuzz-{fault}", now)
            self.assertEqual([(found["verdict"], found["solver"]) for found in findings(now)],
                             [("crash", fault)])

    def test_the_history_says_what_it_said(self):
        then, now = stored("report"), self.spar_json("report")
        self.assert_has_fields_of("report", now)
        self.assertEqual(now["runs"], then["runs"])
        for old, new in zip(then["findings"], now["findings"], strict=True):
            self.assertEqual(old, {key: new[key] for key in old})
        self.assertEqual({row["name"]: row["verdict"] for row in now["benchmarks"]}["BM_lookup"],
                         {row["name"]: row["verdict"] for row in then["benchmarks"]}["BM_lookup"])

    def open_findings(self):
        with sqlite3.connect(self.folder / "spar-out/history.db") as history:
            return history.execute(
                "SELECT input, first_run FROM findings WHERE fixed_run IS NULL").fetchall()

    def night(self, fault, status):
        self.spar("nightly", "--time", "6s" if fault else "3s", "--skip", "bench",
                  "--machine", "example", env={"FAULT": fault}, status=status)

    @unittest.skipUnless(CAN_FUZZ, "built without AFL++")
    def test_a_night_joins_the_two_findings_of_one_fault_and_then_sees_it_fixed(self):
        self.night("wrong", status=1)
        self.assertEqual(self.open_findings(), [("9\n", 13)])
        self.night("", status=0)
        self.assertEqual(self.open_findings(), [])
