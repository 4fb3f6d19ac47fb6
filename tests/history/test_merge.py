"""`import` takes in another history."""
import contextlib
import shutil
import sqlite3

from repository import RepositoryTest, by_name
from spartest import SOURCE
from sweeps import SweepTest, commit


def dump(path):
    with contextlib.closing(sqlite3.connect(path)) as db:
        tables = db.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        return {name: sorted(db.execute(f"SELECT * FROM {name}"), key=repr) for name, in tables}


def change(path, sql):
    with contextlib.closing(sqlite3.connect(path)) as db:
        db.executescript(sql)


class Merge(SweepTest):
    def stored(self, release):
        return shutil.copyfile(SOURCE / f"tests/release-{release}/stored/out/history.db",
                               self.folder / f"{release}.db")

    def shard(self, number, nights, times_on):
        """Adds nights to one of two shards' histories."""
        files = [self.save(f"{night}.json", self.sweep(times_on(night), night)) for night in nights]
        self.spar("import", *files, "--db", f"{number}.db")
        change(self.folder / f"{number}.db",
               f"UPDATE runs SET source = 'nightly', part = '{number}/2'")

    def counts(self, *arguments, **options):
        done = self.spar_json("import", *arguments, **options)
        return done["imported"], done["duplicates"]

    def test_an_earlier_releases_history_comes_in_whole_and_is_left_alone(self):
        for release in 1, 2:
            other = self.stored(release)
            before = other.read_bytes()
            self.db.unlink(missing_ok=True)
            runs, _ = self.counts(other)
            self.assertEqual(self.counts(other), (0, runs))
            self.assertEqual(other.read_bytes(), before)
            merged = self.spar_json("report")
            shutil.copyfile(other, self.db)
            self.assertEqual(merged, self.spar_json("report"))

    def test_every_table_is_taken_in(self):
        other = self.stored(2)
        self.spar("import", other, "--db", other)
        change(other, """
            INSERT INTO work VALUES (1, 1, 64, 9);
            INSERT INTO failures VALUES (1, 'gpu', 'no device', 1);
            INSERT INTO unchecked VALUES (1, 'doubt', 'a', 'b');
            INSERT INTO turns (machine, suite, name, run_id, seconds) VALUES ('m', 's', 'a', 1, 2);
            INSERT INTO projects VALUES ('spar.yaml', '/a/spar.yaml', 'spar.yaml', 'c', NULL, '[]');
            INSERT INTO rules VALUES ('spar.yaml', 0, '*', NULL, NULL, 9, 0);""")
        self.assertEqual([name for name, rows in dump(other).items() if not rows], [])
        for _ in range(2):
            self.spar("import", other)
            self.assertEqual(dump(self.db), dump(other))

    def test_ids_follow_their_rows(self):
        self.spar("import", self.stored(1), self.stored(2))
        self.assertEqual(self.sql("PRAGMA foreign_key_check"), [])
        apart = {**self.judged("report", "--db", "1.db"), **self.judged("report", "--db", "2.db")}
        for name, together in self.judged().items():
            for key in "verdict", "ratio", "runs", "commit", "new":
                self.assertEqual(together.get(key), apart[name].get(key), (name, key))

    def test_two_shards_give_one_history_as_they_grow(self):
        for nights in range(10), range(10, 16):
            self.shard(1, nights, lambda night: {"a": 100, "b": 200})
            self.shard(2, nights, lambda night: {"c": 100 if night < 12 else 150})
            self.assertEqual(self.counts("1.db", "2.db"), (2 * len(nights), 2 * nights[0]))
        judged = self.judged("import", "1.db", "2.db", "--judge", status=1)
        self.assertEqual({name: (each["verdict"], each["runs"]) for name, each in judged.items()},
                         {"a": ("unchanged", 16), "b": ("unchanged", 16), "c": ("regression", 16)})
        self.assertEqual(judged["c"]["since"], commit(12))
        self.spar("import", "2.db", "--judge")
        self.spar("accept", "c", "--db", "2.db")
        self.assertEqual(self.verdicts("import", "2.db", "--judge")["c"], "unchanged")

    def test_no_shard_hides_the_troubles_of_another(self):
        for number, name in (1, "a"), (2, "b"):
            self.shard(number, range(2), lambda night: {name: 100})
        change(self.folder / "1.db", """
            INSERT INTO failures VALUES (1, 'gpu', 'no device', 1), (2, 'gpu', 'no device', 0);
            INSERT INTO unchecked VALUES (1, 'budget', 'old', 'x'), (2, 'budget', 'slow', 'x');
            INSERT INTO stages VALUES (2, 'fuzz', 'failed', 1, 'it broke', '');""")
        report = self.spar_json("import", "1.db", "2.db", "--judge")
        self.assertEqual([each["solver"] for each in report["findings"]], ["gpu"])
        report = self.spar_json("report")
        self.assertEqual([each["what"] for each in report["unchecked"]], ["slow"])
        self.assertIn("1 failed stage", report["headline"])
        self.shard(1, [2], lambda night: {"a": 100})
        self.assertEqual(self.spar_json("import", "1.db", "--judge")["findings"], [])

    def test_a_finding_stands_as_it_was_last_seen(self):
        other = self.stored(2)
        older = shutil.copyfile(other, self.folder / "older.db")
        self.spar("import", other)
        change(other, """
            INSERT INTO runs (machine_id, date, source, fingerprint)
                VALUES (1, '2099-01-01T00:00:00Z', 'nightly', 'x');
            UPDATE findings SET fixed_run = last_insert_rowid() WHERE problem = 'twice';""")
        self.spar("import", other, older)
        self.assertEqual(self.sql("SELECT problem FROM findings WHERE fixed_run"), [("twice",)])
        change(other, "DELETE FROM findings WHERE problem = 'read'")
        self.spar("import", other)
        self.assertEqual(self.sql("SELECT DISTINCT problem FROM findings"), [("twice",)])

    def test_runs_keep_the_order_of_their_commits(self):
        for db, depths in ("1.db", (1, 4, 5)), ("2.db", (3, 6, 2)):
            files = [self.save(f"{depth}.json", self.sweep({"a": 100}, depth)) for depth in depths]
            self.spar("import", *files, "--db", db)
            change(self.folder / db, "UPDATE runs SET commit_depth = substr(commit_id, 2) + 0,"
                   " position = substr(commit_id, 2) + 0, date = '2026-01-0' || id || 'T00:00:00Z'")
        self.spar("import", "1.db", "2.db")
        self.assertEqual(self.sql("SELECT commit_depth FROM runs ORDER BY position"),
                         [(depth,) for depth in range(1, 7)])

    def test_what_a_killed_run_left_is_not_touched(self):
        with contextlib.closing(sqlite3.connect(self.stored(2))) as db:
            db.executescript("PRAGMA cache_size = 1; BEGIN; DELETE FROM repetitions;"
                             " UPDATE runs SET flags = zeroblob(100000);")
            for ending in "", "-journal":
                shutil.copyfile(self.folder / f"2.db{ending}", self.folder / f"killed.db{ending}")
        self.assertIn("was killed", self.spar("import", "killed.db", status=2).stderr)
        self.spar("report", "--db", "killed.db")
        self.assertEqual(self.counts("killed.db"), (4, 0))

    def test_refusals_store_nothing(self):
        good = self.stored(2)
        change(self.folder / "foreign.db", "CREATE TABLE t (x)")
        self.write("torn.db", good.read_bytes()[:20000])
        change(shutil.copyfile(good, self.folder / "newer.db"), "PRAGMA user_version = 99")
        change(shutil.copyfile(good, self.folder / "lacking.db"), "DROP TABLE coverage")
        for word, cause in [("foreign.db", "not a spar history"), ("torn.db", "damaged"),
                            ("newer.db", "newer spar"), ("lacking.db", "coverage"),
                            ("--machine=box", "cannot apply")]:
            self.assertIn(cause, self.spar("import", good, word, status=2).stderr)
        self.assertEqual(self.counts(good)[1], 0)


class Projects(RepositoryTest):
    def night_in(self, folder):
        self.folder = self.root / folder
        self.spar("nightly", "--time", "20s", "--machine", "box")
        return self.folder / "spar-out/history.db"

    def test_two_clones_are_one_project_and_another_is_not(self):
        self.start_project(Parse=100)
        self.git("clone", "--quiet", ".", "../clone")
        self.git("init", "--quiet", "../other")
        histories = [self.night_in("a project")]
        self.write("../clone/costs", "Parse 101\n")
        histories.append(self.night_in("clone"))
        self.folder = self.root / "other"
        self.start_project(Print=900)
        histories.append(self.night_in("other"))
        self.folder = self.root
        for added in 3, 0:
            self.assertEqual(self.spar_json("import", *histories)["imported"], added)
        judged = by_name(self.spar_json("report"))
        self.assertEqual([(each["runs"], each["suite"] == "spar.yaml") for each in (
            judged["fake/BenchmarkParse"], judged["fake/BenchmarkPrint"])], [(2, True), (1, False)])

    def test_the_shards_of_a_night_make_one_report(self):
        names = [f"b{i}" for i in range(6)]
        self.start_project("benchmarks:\n" + "".join(
            f"  {name}: {{run: 'test ! -e {name}.broken && echo t 5 ms'}}\n" for name in names))
        histories = "../1.db", "../2.db"

        def night():
            for shard, db in enumerate(histories, 1):
                with self.start("nightly", "--time", "20s", "--machine", "box", "--db", db,
                                "--shard", f"{shard}/2") as child:
                    child.communicate()
            self.spar("import", *histories)
            return self.spar_json("report")

        night()
        report = night()
        self.assertEqual({name: (each["verdict"], each["runs"]) for name, each in by_name(
            report).items()}, {f"{name}/t": ("unchanged", 2) for name in names})
        self.assertEqual((report["status"], report["unchecked"]), ("clear", []))
        for name in names:
            self.write(f"{name}.broken", "")
        self.assertEqual(sorted(each["solver"] for each in night()["findings"]), names)
