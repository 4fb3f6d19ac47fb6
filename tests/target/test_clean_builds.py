"""A project is built before it is looked at, and two sides are built from nothing, alike."""
import json
import os
import shutil

from repository import PARSE, PROJECT, RepositoryTest, verdicts

KERNEL = """#include <spar/kernel.h>
static int plain(int x) { return x; }
static int fast(int x) { return x + 1; }
SPAR_KERNEL(same, plain, SPAR_VARIANT(fast, "")) {
    int x = (int)spar_int(test, 0, 9);
    SPAR_RESULT(test, same(x));
}
"""


class CleanBuilds(RepositoryTest):
    def against(self, revision="HEAD", **options):
        return self.spar_json("bench", "--against", revision, "--processes", 4, **options)

    def broken(self, result):
        return " ".join(item["why"] for item in result["unchecked"] if item["kind"] == "broken")

    def test_sources_that_the_build_makes_are_found(self):
        self.write("kernel.txt", KERNEL)
        self.write("spar.yaml", "build: mkdir -p gen; cp kernel.txt gen/k.c\n"
                                "kernels: {simd: {sources: gen/*.c}}\n")
        for command, status in (("verify", 1), ("list", 0), ("bench", 1)):
            with self.subTest(command=command):
                shutil.rmtree(self.folder / "gen", ignore_errors=True)
                self.assertIn("simd" if status == 0 else "fast",
                              self.spar(command, status=status).stdout)

    def test_what_an_earlier_build_left_in_the_tree_does_not_count(self):
        self.start_project()
        self.write("build.sh", "[ -d built ] || { mkdir built; cp bench.sh costs built; }\n")
        self.commit()
        self.spar("bench", "--quick")
        self.set_costs(Parse=200, Print=100)
        self.assertEqual(verdicts(self.against(status=1))[PARSE], "regression")

    def test_a_program_that_is_committed_is_built_again(self):
        self.write("Makefile", "bench: bench.c\n\t$(CC) $(CFLAGS) bench.c -o bench\n")
        self.write("bench.c", '#include <stdio.h>\n#ifndef N\n#define N 100\n#endif\n'
                   'int main(void) { printf("BenchmarkParse 1 %d ns/op\\n", N); }\n')
        self.start_project("build: make\nbenchmarks: {fake: {run: ./bench}}\n")
        self.spar("bench", "--quick")
        self.commit()
        self.write("bench.c", "#define N 200\n" + (self.folder / "bench.c").read_text())
        self.write("Makefile", "zz: bench.c\n\t$(CC) bench.c -o zz\n")
        (self.folder / "bench").rename(self.folder / "zz")  # git writes it after its source
        self.write("spar.yaml", "build: make\nbenchmarks: {fake: {run: ./zz}}\n")
        self.commit()
        self.assertEqual(verdicts(self.against("HEAD~", status=1))[PARSE], "regression")

    def test_a_clone_is_built_again_under_another_environment(self):
        self.start_project()
        self.write(
            "build.sh",
            'mkdir -p built; cp bench.sh built; echo "Parse ${OPT:-$(cat cost)}" > built/costs\n')
        self.write("cost", "100")
        self.commit()
        self.against(env={"OPT": "500"})
        self.write("cost", "120")
        self.assertEqual(verdicts(self.against(status=1))[PARSE], "regression")

    def test_a_program_outside_the_tree_is_not_compared_with_itself(self):
        outside = self.root / "installed"
        self.write("tool", "#!/bin/sh\necho BenchmarkParse 1000 100 ns/op\n").chmod(0o755)
        self.start_project(f"build: cp tool {outside}\nbenchmarks: {{fake: {{run: {outside}}}}}\n")
        self.assertIn(str(outside), self.broken(self.against(status=3)))

    def test_a_file_that_git_ignores_is_missed_until_the_overlay_names_it(self):
        project = PROJECT.replace("run: sh", "run: cat data && sh")
        self.start_project(project)
        self.write(".git/info/exclude", "data\n")
        self.write("data", "")
        self.assertIn("`overlay`", self.broken(self.against(status=3)))
        self.write("spar.yaml", project + "overlay: [data]\n")
        self.assertEqual(verdicts(self.against())[PARSE], "unchanged")

    def test_a_partial_clone_gives_a_whole_tree_or_none(self):
        first = self.start_project()
        self.commit(Parse=200, Print=100)
        self.git("config", "uploadpack.allowFilter", "true")
        origin = self.folder
        for name in ("online", "offline"):
            self.git("clone", "--filter=blob:none", origin.as_uri(), self.root / name)
        lazy = {"GIT_NO_LAZY_FETCH": "0"}
        self.folder = self.root / "online"
        self.assertEqual(verdicts(self.against(first, status=1, env=lazy))[PARSE], "regression")
        self.folder = self.root / "offline"
        shutil.rmtree(origin)
        self.assertIn(first[:7], self.broken(self.against(first, status=3, env=lazy)))

    def test_files_in_lfs_are_whole(self):
        if not shutil.which("git-lfs"):
            self.skipTest("git-lfs is not installed")
        self.git("lfs", "install", "--local")
        self.git("lfs", "track", "costs")
        first = self.start_project()
        self.commit(Parse=200, Print=100)
        self.assertEqual(verdicts(self.against(first, status=1))[PARSE], "regression")

    def test_a_full_disk_stops_a_bisection_which_then_resumes(self):
        first = self.start_project()
        full = self.root / "full"
        build = (self.folder / "build.sh").read_text()
        self.write(
            "build.sh",
            f"if [ -e {full} ]; then echo 'No space left on device' >&2; exit 1; fi\n{build}")
        slow = self.commit(Parse=200, Print=100)
        self.write("build.sh", build)
        self.commit()
        full.touch()
        self.assertIn("to go on", self.spar("bisect", PARSE, "--good", first, status=3).stderr)
        full.unlink()
        self.assertEqual(self.spar_json("bisect", PARSE, "--good", first)["commit"], slow)

    def test_a_build_that_hangs_is_stopped(self):
        self.write("spar.yaml", PROJECT.replace("sh build.sh", "sleep 1000"))
        result = self.spar_json("bench", "--time", "1s", status=3)
        self.assertIn("ran out of time", self.broken(result))

    def test_a_working_tree_that_does_not_build_is_an_error(self):
        self.start_project()
        self.write("build.sh", "exit 1\n")
        self.assertIn("working tree does not build", self.broken(self.against(status=2)))
        self.commit()
        self.assertIn("does not build", self.broken(self.against(status=2)))

    def test_a_clone_with_a_read_only_folder_is_evicted(self):
        self.start_project(
            PROJECT.replace("sh build.sh", "sh build.sh; mkdir -p built/a/b; chmod 555 built/a"))
        for cost in range(100, 109):
            self.commit(Parse=100, Print=100, **{f"Other{cost}": 100})
            self.against()
        self.assertLessEqual(len(list((self.root / "the cache").rglob("build.sh"))), 6)
        for folder, _, _ in os.walk(self.root):
            os.chmod(folder, 0o755)

    def test_a_checkout_that_git_refuses_is_told_of(self):
        self.start_project()
        night = self.spar_json(
            "nightly", "--time", "20s", env={
                "GIT_TEST_ASSUME_DIFFERENT_OWNER": "1",
                "GIT_CONFIG_GLOBAL": "/dev/null",
                "GIT_CONFIG_SYSTEM": "/dev/null"
            })
        self.assertIn("ownership", json.dumps(night["unchecked"]))

    def test_a_closed_standard_input_changes_nothing(self):
        self.start_project()
        result = self.against(preexec_fn=lambda: os.close(0))
        self.assertEqual(verdicts(result)[PARSE], "unchanged")
