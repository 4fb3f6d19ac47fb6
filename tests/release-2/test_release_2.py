"""What the second release stored still opens, and what it printed is still printed."""
import json
import shutil
import sqlite3
from contextlib import closing

from commits import make_commits
from spartest import SOURCE, ProgramTest

STORED = SOURCE / "tests/release-2/stored"
PARSE = "figures/BenchmarkParse"


def stored(name):
    return json.loads((STORED / f"results/{name}.json").read_text())


class Release2(ProgramTest):
    def setUp(self):
        super().setUp()
        self.cache = self.folder / "cache"
        self.folder = self.folder / "project"
        list(make_commits(self.folder))
        shutil.copytree(STORED / "out", self.folder / "spar-out")

    def start(self, *arguments, env=None, **options):
        return super().start(*arguments, env={"XDG_CACHE_HOME": str(self.cache)}, **options)

    def query(self, sql, *values, path="spar-out/history.db"):
        with closing(sqlite3.connect(self.folder / path)) as db, db:
            return db.execute(sql, values).fetchall()

    def assert_has_fields(self, new, old):
        if isinstance(old, dict):
            self.assertLessEqual(set(old), set(new))
            for key in old:
                self.assert_has_fields(new[key], old[key])
        elif isinstance(old, list) and old and new and len(old) == len(new) == 1:
            self.assert_has_fields(new[0], old[0])

    def test_the_report_reads_the_history_and_leaves_it_alone(self):
        report = self.spar_json("report")
        old = stored("nightly")
        for key in ("runs", "status", "headline", "coverage", "fuzzing"):
            self.assertEqual(report[key], old[key], key)
        for then, now in zip(old["findings"], report["findings"], strict=True):
            self.assertEqual({key: now[key] for key in then}, then)
        self.assertEqual(
            {row["name"]: (row["verdict"], row.get("commit"))
             for row in report["benchmarks"]},
            {row["name"]: (row["verdict"], row.get("commit"))
             for row in old["benchmarks"]})
        self.assertEqual((self.folder / "spar-out/history.db").read_bytes(),
                         (STORED / "out/history.db").read_bytes())

    def test_the_next_night_goes_on_with_every_series_and_raises_no_new_alarm(self):
        self.spar("nightly", "figures", "--time", "20s", "--db", "../probe.db")
        here = self.query("SELECT cpu, cpus, isa FROM machines", path="../probe.db")[0]
        self.query("UPDATE machines SET cpu = ?, cpus = ?, isa = ?", *here)
        series = self.query("SELECT id FROM series WHERE metric = 'wall_time'")
        old = stored("nightly")
        self.spar("ignore", next(self.folder.glob("spar-out/findings/twice/*.in")), "--why",
                  "known")
        night = self.spar_json("nightly", "--time", "40s", "--machine", "release-2", "--threshold",
                               50)
        self.assertEqual(self.query("SELECT id FROM series WHERE metric = 'wall_time'"), series)
        parse = next(row for row in night["benchmarks"] if row["name"] == PARSE)
        self.assertEqual((parse["runs"], parse["verdict"], parse["new"]), (5, "regression", False))
        self.assertEqual({(f["problem"], f["status"], f["since"]) for f in night["findings"]},
                         {(f["problem"], "ignored", f["since"]) for f in old["findings"]})
        self.assertLessEqual(set(old), set(night))

    def test_a_kernels_saved_input_still_fails(self):
        found = stored("verify")["problems"][0]["findings"][0]
        saved = self.folder / found["file"][found["file"].index("spar-out/"):]
        result = self.spar_json("verify", "twice", "--input", saved, status=1)
        self.assertEqual(result["problems"][0]["findings"][0]["cause"], found["cause"])
        self.assert_has_fields(result, stored("verify"))

    def test_the_ignore_mark_holds_and_the_corpus_is_used(self):
        counted = self.spar_json("fuzz", "--coverage")["problems"][0]["coverage"]
        self.assertEqual(counted["covered"], stored("nightly")["coverage"][0]["covered"])
        result = self.spar_json("fuzz", "--time", "2s")
        self.assertTrue(result["problems"][0]["findings"][0]["ignored"])
        self.assert_has_fields(result, stored("fuzz"))

    def test_comparisons_and_bisections_keep_their_fields(self):
        self.assert_has_fields(self.spar_json("bench", "figures", "--against", "HEAD~2", status=1),
                               stored("against"))
        found = self.spar_json("bisect", PARSE, "--good", "HEAD~3")
        self.assert_has_fields(found, stored("bisect"))
        self.assertEqual(found["commit"], stored("bisect")["commit"])

    def test_bench_shards_merge(self):
        for kind in ("project", "sweep"):
            with self.subTest(kind=kind):
                names = [f"{kind}-shard-{index}" for index in (1, 2)]
                merged = self.spar_json("merge",
                                        *(STORED / f"results/{name}.json" for name in names))
                self.assertCountEqual(
                    [row["name"] for row in merged["benchmarks"]],
                    [row["name"] for name in names for row in stored(name)["benchmarks"]])
