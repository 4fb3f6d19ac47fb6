"""bench --against REVISION, bisect and backfill, in the repositories that people really have."""
import shutil
import sqlite3

from repository import BUILD, PARSE, PROJECT, RepositoryTest, by_name, verdicts

QUICK = ("--processes", 3)


class Against(RepositoryTest):
    def against(self, revision, **options):
        return self.spar_json("bench", "--against", revision, *QUICK, **options)

    def test_a_dirty_tree_is_the_new_side_and_is_left_as_it_was(self):
        self.start_project()
        self.set_costs(Parse=110, Print=100)
        self.write("main", "#!/bin/sh\ntouch ran\n").chmod(0o755)
        store = self.folder / ".git"
        before = {path: path.read_bytes() for path in store.rglob("*") if path.is_file()}
        as_in_a_hook = {"GIT_DIR": str(store), "GIT_INDEX_FILE": str(store / "index")}
        row = by_name(self.against("main", status=1, env=as_in_a_hook))[PARSE]
        self.assertEqual((row["verdict"], round(row["ratio"], 6)), ("regression", 1.1))
        self.assertEqual({path: path.read_bytes() for path in store.rglob("*") if path.is_file()},
                         before)
        self.assertEqual(self.git("status", "--porcelain").split(), ["M", "costs", "??", "main"])

    def test_a_renamed_benchmark_is_new_and_missing(self):
        self.start_project()
        self.commit(Read=500, Print=100)
        self.assertEqual(verdicts(self.against("HEAD~")),
                         {"fake/BenchmarkRead": "new", "fake/BenchmarkPrint": "unchanged",
                          PARSE: "missing"})

    def test_a_revision_from_before_the_file_uses_todays(self):
        self.start_project()
        self.git("rm", "--quiet", "spar.yaml")
        self.commit()
        self.write("spar.yaml", PROJECT)
        self.set_costs(Parse=50)
        self.assertEqual(verdicts(self.against("HEAD"))[PARSE], "improvement")

    def test_a_project_in_a_subfolder_from_elsewhere(self):
        self.start_project()
        (self.folder / "lib").mkdir()
        self.git("mv", "spar.yaml", "build.sh", "bench.sh", "costs", "lib")
        self.commit()
        self.write("lib/costs", "Parse 200\n")
        result = self.spar_json("bench", "--project", "lib", "--against", "HEAD", *QUICK, status=1)
        self.assertEqual(verdicts(result)[PARSE], "regression")

    def test_a_submodule_is_at_the_revisions_own_commit(self):
        self.git("init", "--quiet", "../inner")
        for cost in (100, 200):
            self.write("../inner/costs", f"Inner {cost}\n")
            self.git("-C", "../inner", "add", "costs")
            self.git("-C", "../inner", "commit", "--message", "Set the cost")
        self.git("submodule", "add", self.root / "inner", "sub module")
        self.git("-C", "sub module", "checkout", "HEAD~")
        self.start_project()
        self.git("-C", "sub module", "checkout", "-")
        self.commit()
        shutil.rmtree(self.root / "inner")
        self.assertEqual(verdicts(self.against("HEAD~", status=1))["fake/BenchmarkInner"],
                         "regression")

    def test_a_shallow_clone(self):
        first = self.start_project()
        self.commit()
        self.commit(Parse=200)
        self.git("clone", "--depth=2", self.folder.as_uri(), "../shallow")
        self.folder = self.root / "shallow"
        self.assertEqual(verdicts(self.against("HEAD~", status=1))[PARSE], "regression")
        refused = self.spar("bench", "--against", first, status=2)
        self.assertIn("git fetch --unshallow", refused.stderr)

    def test_what_cannot_be_compared_is_never_a_pass(self):
        self.start_project()
        broken = self.commit_broken()
        self.assertRegex(self.spar("bench", "--against", broken, status=2).stderr,
                         f"{broken[:7]} does not build: .*error: oops; see .*build.log")
        self.assertIn("knows no revision", self.spar("bench", "--against=--all", status=2).stderr)
        self.write("bench.sh", "exit 3\n")
        self.assertEqual(verdicts(self.against("HEAD~", status=1))["fake"], "failed")

    def test_a_build_that_was_interrupted_is_not_used(self):
        self.start_project()
        self.write("build.sh", f'[ -z "$MARK" ] || {{ touch "$MARK"; sleep 600; }}\n{BUILD}')
        self.commit()
        self.write("build.sh", BUILD)
        mark = self.root / "building"
        self.interrupt_at(mark, "bench", "--against", "HEAD", env={"MARK": str(mark)})
        self.assertEqual(verdicts(self.against("HEAD"))[PARSE], "unchanged")


class Bisect(RepositoryTest):
    def bisect(self, good, **options):
        return self.spar_json("bisect", PARSE, "--good", good, **options)

    def test_the_first_slow_commit_among_broken_and_renamed_ones(self):
        good = self.start_project()
        self.commit()
        slow = self.commit("Slow down", Parse=110)
        self.commit_broken()
        self.commit(Renamed=110)
        self.commit(Parse=110)
        self.commit(Parse=300)
        found = self.bisect(good)
        self.assertEqual((found["commit"], found["subject"]), (slow, "Slow down"))
        self.assertEqual(len(found["skipped"]), 1)
        self.assertIn(f"{slow} is the first slow commit",
                      self.spar("bisect", PARSE, "--good", good, "--bad", slow).stdout)

    def test_a_broken_commit_just_before_it_may_be_the_one(self):
        good = self.start_project()
        broken = self.commit_broken()
        slow = self.commit(Parse=150)
        found = self.bisect(good)
        self.assertEqual((found["commit"], found["or_one_of"]), (slow, [broken]))

    def test_it_looks_into_a_branch_that_forked_before_the_good_commit(self):
        self.start_project(Parse=100)
        self.git("checkout", "-b", "side")
        self.commit()
        slow = self.commit(Parse=150)
        self.commit()
        self.git("checkout", "main")
        good = self.commit("Go on")
        self.git("merge", "--no-edit", "side")
        self.commit()
        self.assertEqual(self.bisect(good)["commit"], slow)

    def test_a_merge_that_is_slow_by_itself(self):
        good = self.start_project(Parse=100)
        self.git("checkout", "-b", "side")
        self.commit()
        self.git("checkout", "main")
        self.git("merge", "--no-ff", "--no-commit", "side")
        merge = self.commit("Merge", Parse=150)
        self.assertEqual(self.bisect(good)["commit"], merge)

    def test_it_names_no_commit_without_reason(self):
        good = self.start_project(Parse=1000)
        commits = [self.commit(Parse=1000 + 10 * step) for step in range(1, 7)]
        for arguments, status, message in [
            ((PARSE, "--good", good), 3, "no one commit accounts for it"),
            ((PARSE, "--good", commits[-2]), 2, "is not slower"),
            ((PARSE, "--good", "HEAD", "--bad", good), 2, "is not an ancestor"),
            (("fake/Absent", "--good", good), 2, "there is no such benchmark"),
            ((PARSE, "--good", good, "--time", "1ms"), 3, f"to go on, give --good {good[:7]}"),
        ]:
            self.assertIn(message, self.spar("bisect", *arguments, status=status).stderr)


class Backfill(RepositoryTest):
    def test_it_follows_first_parents_skips_and_resumes(self):
        start = self.start_project()
        self.git("checkout", "-b", "side")
        self.commit("On the side")
        self.git("checkout", "main")
        self.git("merge", "--no-ff", "--no-edit", "side")
        merge = self.git("rev-parse", "HEAD")
        broken = self.commit_broken()
        later = [self.commit(), self.commit(), self.commit(Parse=200)]
        self.assertEqual(self.spar_json("backfill", f"{start}..", "--every", 4)["measured"],
                         [merge, later[2]])
        rest = self.spar_json("backfill", f"{start}..main")
        self.assertEqual((rest["measured"], rest["known"]), (later[:2], [merge, later[2]]))
        self.assertEqual([each["commit"] for each in rest["skipped"]], [broken])
        row = by_name(self.spar_json("report"))[PARSE]
        self.assertEqual((row["verdict"], row["since"]), ("regression", later[2]))
        self.assertIn(later[2], self.spar("-c", row["bisect"], program="sh").stdout)

    def test_a_commit_that_is_interrupted_is_not_stored(self):
        start = self.start_project()
        first = self.commit()
        self.write("bench.sh", 'touch "$MARK"; sleep 600\n')
        self.commit()
        mark = self.root / "timing"
        said = self.interrupt_at(mark, "backfill", f"{start}..", env={"MARK": str(mark)})
        self.assertIn("goes on with the other 1", said)
        with sqlite3.connect(self.folder / "spar-out/history.db") as history:
            self.assertEqual(history.execute("SELECT commit_id FROM runs").fetchall(), [(first,)])
