"""`spar fuzz --script` with Make, CMake and autotools, and the harnesses of a spar.yaml."""
import shlex
import shutil
import subprocess
import zipfile

from fuzztest import FuzzCase
from spartest import SOURCE

EXAMPLE = SOURCE / "examples/fuzz-json"
OVER_READ = '["a", "\\u1'


class Scripts(FuzzCase):
    def setUp(self):
        super().setUp()
        self.folder = self.folder / "my-json"
        shutil.copytree(EXAMPLE, self.folder)
        self.write("over-read", OVER_READ)

    def assert_over_read_is_seen(self, script):
        before = self.snapshot()
        found = self.spar_json("fuzz", "--script", script, "read", "--replay", "over-read",
                               status=1)
        self.assertIn(f" at {self.folder.resolve()}/src/json.c:",
                      found["problems"][0]["findings"][0]["cause"])
        self.assertEqual(self.snapshot(), before)

    def test_make_with_stale_objects_whether_or_not_git_ignores_them(self):
        subprocess.run(["make", "--silent"], cwd=self.folder, check=True)
        self.assert_over_read_is_seen("fuzz/ossfuzz.sh")
        self.write(".gitignore", "*.[oa]\nsecret/\n")
        self.write("secret/file", "")
        self.write("build.sh", """
            test ! -e secret && test ! -e libjson.a && test ! -e spar-out && test -d empty
            test "$PWD $SANITIZER $FUZZING_ENGINE" = "$SRC/my-json address afl"
            git ls-files | grep -q json.c
            . fuzz/ossfuzz.sh""")
        self.write("spar-out/file", "")
        (self.folder / "empty").mkdir()
        subprocess.run("git init -q && git add . && "
                       "git -c user.name=a -c user.email=a commit -qm a",
                       shell=True, cwd=self.folder, check=True)
        self.assert_over_read_is_seen("build.sh")

    def test_cmake(self):
        self.write("CMakeLists.txt", """
            cmake_minimum_required(VERSION 3.21)
            project(json C)
            add_library(json src/json.c)
            add_executable(read fuzz/read.c)
            target_link_libraries(read json $ENV{LIB_FUZZING_ENGINE})""")
        self.write("build.sh", 'cmake -B $WORK; cmake --build $WORK; cp $WORK/read $OUT')
        self.assert_over_read_is_seen("build.sh")

    def test_autotools(self):
        self.write("configure.ac", "AC_INIT([json], [1])\n"
                   "AM_INIT_AUTOMAKE([foreign subdir-objects])\n"
                                   "AC_PROG_CC\nAC_CONFIG_FILES([Makefile])\nAC_OUTPUT\n")
        self.write("Makefile.am", "bin_PROGRAMS = read\nread_SOURCES = fuzz/read.c src/json.c\n"
                                  "read_LDFLAGS = -fsanitize=fuzzer\n")
        self.write("build.sh", "autoreconf -i; ./configure; make; cp read $OUT")
        self.assert_over_read_is_seen("build.sh")

    def test_the_files_beside_a_harness_are_used(self):
        archive = self.folder / "read_seed_corpus.zip"
        with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as seeds:
            seeds.writestr("folder/", "")
            seeds.writestr("../over-read", OVER_READ)
            seeds.writestr("leak", '{"a" 1}')
            seeds.writestr("hang", " " * 20 + "/*")
        self.write("read.dict", '"first"')
        self.write("other.dict", '"second"')
        self.write("read.options", "[libfuzzer]\nmax_len = 12\ndict = other.dict\n"
                                   "[asan]\ndetect_leaks = 0\n")
        self.write("build.sh", ". fuzz/ossfuzz.sh; cp *.dict *.options *.zip /bin/true $OUT")
        self.write("long", " " * 12 + OVER_READ)
        self.write("leak", '{"a" 1}')
        for harmless in ("long", "leak"):
            self.spar("fuzz", "--script", "build.sh", "--replay", harmless)
        result, = self.fuzz("--script", "build.sh", "--time-limit", "200ms", seconds=2, status=1)
        self.assertIn('"\\u', [each["input"] for each in result["findings"]])
        tokens = self.saved("fuzz/read/parser/tokens.dict")[0].read_text()
        self.assertTrue('"first"' in tokens and '"second"' in tokens, tokens)
        covered = self.spar_json("fuzz", "--script", "build.sh", "--coverage")["problems"][0]
        self.assertEqual(sorted(each["file"] for each in covered["coverage"]["files"]),
                         ["fuzz/read.c", "src/json.c"])

    def test_what_goes_wrong_is_said(self):
        for script, message in [
                ("seq 5000; echo 'int x = y;' >a.c; $CC -c a.c || { seq 5000; exit 1; }",
                 "a.c:1.*'y'"),
                ("no-such-tool", "no-such-tool"),
                ("true", "left no harness"),
                ("echo 'int LLVMFuzzerTestOneInput; int main() {}' | cc -x c - -o $OUT/a",
                 "LIB_FUZZING_ENGINE"),
                (". fuzz/ossfuzz.sh; printf '[libfuzzer]\\nmax_len=x' >$OUT/read.options",
                 "read.options:2: expected a whole number")]:
            self.write("build.sh", script)
            self.assertRegex(self.spar("fuzz", "--script", "build.sh", status=2).stderr, message)
        self.write("bad.zip", "PK")
        failed = self.spar("fuzz", "--script", "fuzz/ossfuzz.sh", "--seeds", "bad.zip", status=2)
        self.assertIn("cannot read bad.zip", failed.stderr)

    def test_a_project_s_broken_entry_costs_only_itself(self):
        self.write("broken.c", "int x = y;")
        self.write("inputs/a", OVER_READ)
        self.write("spar.yaml", """
            fuzz:
              broken: {sources: [broken.c]}
              read: {sources: [fuzz/read.c, src/*.c], flags: -DJSON_FIXED}
              rest: {script: fuzz/ossfuzz.sh, seeds: inputs}""".replace(" " * 12, ""))
        self.folder = self.folder.parent
        broken, read, rest = self.fuzz("--project", "my-json/spar.yaml", "--time-limit", "200ms",
                                       seconds=3, status=2)
        self.assertIn("'y'", broken["error"])
        self.assertEqual((read["name"], read["findings"], rest["name"]), ("read", [], "rest-read"))
        self.assertGreater(read["cases"], 0)
        program, *replay = shlex.split(rest["findings"][0]["replay"])
        self.spar(*replay, program=program, status=1)
        self.fuzz("--project", "my-json/spar.yaml", "read", seconds=0.5)
