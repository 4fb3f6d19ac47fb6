"""Nights that must not pass, and nights that must raise no alarm."""
import json
import shutil
import sqlite3
from contextlib import closing

from repository import PARSE, PROJECT, RepositoryTest, by_name, verdicts

KERNEL = """#include <spar/kernel.h>
static int plain(int x) { return x; }
static int fast(int x) { return x + %d; }
SPAR_KERNEL(same, plain, SPAR_VARIANT(fast, "")) {
    int x = (int)spar_int(test, 0, 9);
    SPAR_RESULT(test, same(x));
}
"""
WITH_KERNEL = PROJECT + "kernels: {simd: {sources: kernel.c}}\n"


class NightTest(RepositoryTest):
    def night(self, *options, time="60s", **more):
        return self.spar_json("nightly", "--time", time, *options, **more)

    def quiet_nights(self, count=3, **more):
        for _ in range(count):
            self.commit()
            self.night(**more)

    def query(self, sql):
        with closing(sqlite3.connect(self.folder / "spar-out/history.db")) as db:
            return db.execute(sql).fetchall()


class RewrittenHistories(NightTest):
    def test_a_slowdown_after_a_squash_is_found_that_night(self):
        first = self.start_project()
        self.quiet_nights()
        self.git("reset", "--soft", first)
        slow = self.commit("Squash", Parse=200, Print=100)
        self.assertEqual(by_name(self.night(status=1))[PARSE]["commit"], slow)

    def test_so_is_a_reset_to_a_slower_commit(self):
        first = self.start_project(Parse=200)
        self.commit(Parse=100)
        self.quiet_nights()
        self.git("reset", "--hard", first)
        self.assertIn("no longer in the branch", by_name(self.night(status=1))[PARSE]["sentence"])

    def test_import_judges_the_run_after_a_squash_as_the_newest(self):
        def judge(cost, status=0):
            self.write("../results.txt", "".join(
                f"BenchmarkParse 1000 {cost + i} ns/op\n" for i in range(8)))
            self.spar("import", "../results.txt", "--commit", self.commit(), "--judge",
                      status=status)
        first = self.start_project()
        for cost in range(1000, 1008):
            judge(cost)
        self.git("reset", "--soft", first)
        judge(2000, status=1)


class OpenFaults(NightTest):
    def test_a_benchmark_that_begins_to_hang_is_a_finding(self):
        self.start_project(PROJECT + "  tool: {run: sh tool.sh}\n")
        self.write("tool.sh", "echo BenchmarkTool 1 100 ns/op\n")
        self.quiet_nights(1)
        self.write("tool.sh", "sleep 1000\n")
        self.assertIn("hangs", self.night(time="16s", status=1)["findings"][0]["detail"])

    def test_a_failing_benchmark_fails_every_night_until_it_is_mended(self):
        self.start_project(PROJECT + "  tool: {command: test ! -e broken}\n")
        broken = self.write("broken", "")
        for options in ((), (), ("fake",), ("--filter", "Parse")):
            self.night(*options, status=1)
        broken.unlink()
        self.night()

    def test_an_open_finding_fails_a_night_that_does_not_replay_it(self):
        self.write("kernel.c", KERNEL % 1)
        self.start_project(WITH_KERNEL)
        found = self.night("--skip", "bench", time="4s", status=1)["findings"][0]
        night = self.night("fake", status=1)
        self.assertIn("not replayed", json.dumps(night["unchecked"]))
        self.spar("ignore", found["file"], "--why", "known")
        self.night("fake")
        self.spar("ignore", found["file"], "--undo")
        self.night("fake", status=1)
        self.write("spar.yaml", PROJECT)
        self.assertIn("gone", json.dumps(self.night()["unchecked"]))

    def test_confirming_leaves_the_searches_their_share(self):
        self.write("kernel.c", KERNEL % 0)
        self.start_project(
            WITH_KERNEL.replace("sh build.sh", "sh build.sh; test -d spar-out || sleep 1000"))
        self.night("fake")
        self.write("kernel.c", KERNEL % 1)
        self.commit(Parse=104, Print=100)
        night = self.night("--filter", "Parse", time="12s", status=1)
        self.assertEqual([found["stage"] for found in night["findings"]], ["verify"])

    def test_an_interrupt_after_the_summary_does_not_lose_the_alarm(self):
        self.start_project()
        self.quiet_nights()
        self.commit(Parse=200, Print=100)
        with self.start("nightly", "--time", "60s") as child:
            while "regression" not in child.stdout.readline() and child.poll() is None:
                pass
            child.send_signal(2)
            child.communicate()
        self.assertIn(child.returncode, (1, 130))
        self.night(status=0 if child.returncode == 1 else 1)


class Causes(NightTest):
    def test_a_file_that_git_does_not_know_is_named(self):
        self.start_project()
        self.quiet_nights()
        self.write("build.sh",
                   "mkdir -p built; cp bench.sh costs built; cp local built/costs || true\n")
        self.quiet_nights(1)
        self.write("local", "Parse 300\nPrint 100\n")
        self.assertIn("not committed: local", by_name(self.night(status=1))[PARSE]["sentence"])

    def test_new_flags_are_named(self):
        self.start_project()
        self.write(
            "build.sh",
            'mkdir -p built; cp bench.sh built; echo "Parse ${CFLAGS#-DCOST=}" > built/costs\n')
        self.quiet_nights(6, env={"CFLAGS": "-DCOST=100"})
        parse = by_name(self.night(status=1, env={"CFLAGS": "-DCOST=300"}))[PARSE]
        self.assertIn("-DCOST=100", parse["old_build"])
        self.assertIn("-DCOST=300", parse["new_build"])

    def test_new_flags_count_from_the_night_on_which_make_heeds_them(self):
        self.write("Makefile", "bench: bench.c\n\t$(CC) $(CFLAGS) bench.c -o bench\n")
        self.write("bench.c", '#include <stdio.h>\n#ifndef N\n#define N 100\n#endif\n'
                   'int main(void) { printf("BenchmarkParse 1 %d ns/op\\n", N); }\n')
        self.write(".git/info/exclude", "/bench\n")
        self.start_project("build: make\nbenchmarks: {fake: {run: ./bench}}\n")
        self.quiet_nights(5)
        slow = {"CFLAGS": "-DN=200"}
        self.assertEqual(self.night(env=slow)["unchecked"][0]["what"], "build")
        (self.folder / "bench").unlink()
        self.assertIn("-DN=200", by_name(self.night(status=1, env=slow))[PARSE]["new_build"])

    def test_dropping_an_experiment_is_no_regression(self):
        self.start_project(Parse=100)
        for cost in (100, 50, 100, 100):
            self.set_costs(Parse=cost)
            self.night()

    def test_a_gain_of_one_night_is_kept_in_mind(self):
        self.start_project(Parse=100)
        self.night()
        for cost, status in ((200, 1), (100, 0), (200, 1)):
            self.commit(Parse=cost)
            self.night(status=status)
            self.spar("accept", PARSE)

    def test_a_benchmark_that_is_gone_is_unchecked_once(self):
        self.start_project()
        self.night()
        self.commit(Print=100)
        self.assertEqual(self.night("--strict", status=3)["unchecked"][0]["what"], PARSE)
        self.night("--strict")

    def test_a_shallow_clone_goes_on_with_the_series(self):
        self.start_project()
        self.night()
        self.git("clone", "--depth=1", self.folder.as_uri(), self.root / "shallow")
        shutil.copytree(self.folder / "spar-out", self.root / "shallow/spar-out")
        self.folder = self.root / "shallow"
        self.assertEqual(by_name(self.night())[PARSE]["runs"], 2)

    def test_one_bisection_serves_all_that_a_commit_slowed(self):
        names = [f"Case{i}" for i in range(300)]
        self.start_project(**dict.fromkeys(names, 100))
        self.quiet_nights(2)
        self.commit()
        slow = self.commit(**dict.fromkeys(names, 200))
        self.commit()
        done = self.spar("nightly", "--time", "120s", "--json", status=1)
        self.assertEqual({row["commit"] for row in json.loads(done.stdout)["benchmarks"]}, {slow})
        self.assertLess(done.stderr.count("bisect: trying"), 5)

    def test_a_change_with_no_time_to_confirm_it_waits_for_the_next_night(self):
        slow_builds = self.root / "slow builds"
        self.start_project(
            PROJECT.replace(
                "sh build.sh",
                f"sh build.sh; test -d spar-out || test ! -e '{slow_builds}' || sleep 1000"))
        self.quiet_nights(5)
        self.commit()
        slow_builds.touch()
        night = self.night(time="4s", env={"SLOWDOWN": "80"})
        self.assertEqual(verdicts(night)[PARSE], "inconclusive")
        self.assertIn((PARSE, "budget"),
                      [(item["what"], item["kind"]) for item in night["unchecked"]])
        slow_builds.unlink()
        night = self.night(env={"SLOWDOWN": "80"})
        self.assertEqual((verdicts(night)[PARSE], night["unchecked"]), ("unchanged", []))

    def test_an_older_commit_that_cannot_be_measured_is_told_of(self):
        self.start_project(Parse=100)
        self.commit_broken()
        for _ in range(3):
            self.night()
        self.commit(Parse=200)
        self.night(env={"SLOWDOWN": "-50"})
        self.commit()
        self.assertIn("an older one", self.night("--strict", status=3)["unchecked"][0]["why"])

    def test_lines_that_cannot_be_counted_are_unchecked(self):
        self.write("read.c", "int LLVMFuzzerTestOneInput(const char *data, long n) { return 0; }\n")
        self.start_project("fuzz: {read: {sources: read.c}}\n")
        self.write("spar-out/coverage", "")
        self.assertIn("coverage", [item["what"] for item in self.night(time="3s")["unchecked"]])

    def test_a_machine_that_gets_faster_is_no_improvement(self):
        self.start_project()
        self.quiet_nights(5, env={"SLOWDOWN": "400"})
        self.assertEqual(verdicts(self.night())[PARSE], "unchanged")

    def test_a_missing_temporary_folder_is_not_the_benchmarks_fault(self):
        self.start_project()
        night = self.night(status=3, env={"TMPDIR": str(self.root / "none")})
        self.assertEqual(night["findings"], [])

    def test_a_projects_kernels_have_their_speed_up(self):
        self.write("kernel.c", KERNEL % 0)
        self.start_project(WITH_KERNEL)
        night = self.night("simd", "--skip", "verify", "--each", "50ms")
        fast = [row for row in night["benchmarks"] if "/fast/" in row["name"]]
        self.assertTrue(fast and all(row["speedup"] for row in fast))


class Parts(NightTest):
    def test_short_nights_take_the_benchmarks_in_turn(self):
        self.start_project("benchmarks:\n" + "".join(
            f"  s{i}: {{run: sleep 0.5; echo BenchmarkIt 1 100 ns/op}}\n" for i in range(9)))
        done = self.spar("nightly", "--time", "6s")
        self.assertRegex(done.stdout.splitlines()[-1],
                         r"^ok, but \d of 9 benchmarks were not timed")
        self.assertRegex(self.spar_json("report")["headline"], r"^ok, but \d of 9 benchmarks")
        self.assertIn("no time", self.spar("report", "--format", "markdown").stdout)
        before = set(self.query("SELECT name FROM series"))
        night = self.night("--strict", time="6s", status=3)
        self.assertGreater(set(self.query("SELECT name FROM series")), before)
        self.assertNotIn("missing", verdicts(night).values())

    def test_a_filtered_backfill_leaves_the_rest_for_later(self):
        first = self.start_project()
        last = self.commit()
        for options, outcome in ((("--filter", "Parse"), "measured"),
                                 (("--filter", "Parse"), "known"), ((), "measured"), ((), "known")):
            self.assertEqual(self.spar_json("backfill", f"{first}..", *options)[outcome], [last])
        self.assertEqual(self.query("SELECT count(*), count(DISTINCT series_id) FROM results"),
                         [(2, 2)])

    def test_two_backfills_at_once_store_each_commit_once(self):
        first = self.start_project()
        for _ in range(3):
            self.commit()
        for child in [self.start("backfill", f"{first}..") for _ in range(2)]:
            with child:
                child.communicate()
            self.assertEqual(child.returncode, 0)
        self.assertEqual(self.query("SELECT count(*) FROM runs"), [(3,)])

    def test_two_projects_in_one_history_stay_apart_and_may_move(self):
        self.start_project()
        for name, cost in (("spar-out/one", 100), ("spar-out/two", 900)):
            self.write(f"{name}/spar.yaml",
                       f"benchmarks: {{fake: {{run: echo BenchmarkParse 1 {cost} ns/op}}}}\n")
        for name in ("one", "two", "one", "two"):
            self.night("--project", f"spar-out/{name}")
        shutil.copytree(self.folder, self.root / "moved")
        self.folder = self.root / "moved"
        night = self.night("--project", "spar-out/two")
        self.assertEqual({row["suite"]: row["runs"] for row in night["benchmarks"]},
                         {"spar.yaml": 2, "spar.yaml in two": 3})
