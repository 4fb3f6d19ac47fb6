"""`spar fuzz --script` with Make, CMake and autotools, and the harnesses of a spar.yaml."""
import pathlib
import re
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
        self.write("build.sh", ". fuzz/ossfuzz.sh; cp *.dict *.options /bin/true $OUT\n"
                               "ln -s $PWD/*.zip $OUT")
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

    def test_a_failed_build_is_kept_until_the_next_try(self):
        self.write("build.sh", "echo why >config.log; echo see $PWD/config.log; false")
        logs = [pathlib.Path(re.search(r"see (.*)", self.spar("fuzz", "--script", "build.sh",
                                                              status=2).stderr)[1])
                for _ in range(2)]
        self.assertEqual((logs[0].exists(), logs[1].read_text()), (False, "why\n"))

    def test_what_goes_wrong_is_said(self):
        for script, message in [
                ("seq 5000; echo 'int x = y;' >a.c; $CC -c a.c || { seq 5000; exit 1; }",
                 "a.c:1.*'y'"),
                ("no-such-tool", "no-such-tool"),
                ("echo found none", "(?s)found none.*left no harness"),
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


class Layout(FuzzCase):
    """The script lies in a folder of its own, as in OSS-Fuzz, and the project in `lib`."""

    def setUp(self):
        super().setUp()
        self.write("oss/beside.c", "int LLVMFuzzerTestOneInput(char *d, long n) { return d[n]; }")
        self.write("lib/input", "x")
        self.oss, self.folder = self.folder / "oss", self.folder / "lib"

    def finds_the_fault(self, script, *arguments, path="../oss/build.sh"):
        (self.oss / "build.sh").write_text(script + " $LIB_FUZZING_ENGINE -o $OUT/h")
        return self.spar_json("fuzz", "--script", path, "--replay", "input", *arguments,
                              status=1)["problems"][0]["findings"][0]

    def test_files_beside_the_script_are_in_src_and_are_watched(self):
        (self.oss / "unnamed").mkdir()
        script = """test $PWD = $SRC/lib && test -z "$(ls $SRC | grep ^unn)" || exit 1
                    $CC -v; $CC $SANITIZER_FLAGS $SRC/*.c"""
        self.assertIn(f"{self.oss.resolve()}/beside.c:1", self.finds_the_fault(script)["cause"])
        (self.oss / "beside.c").write_text("int LLVMFuzzerTestOneInput() { return 0; }")
        self.spar("fuzz", "--script", "../oss/build.sh", "--replay", "input")

    def test_a_script_that_enters_the_project_starts_in_src(self):
        self.finds_the_fault("cd lib; $CXX $CFLAGS -x c ../beside.c $FUZZER_LDFLAGS")

    def test_a_dockerfile_says_where_to_start_and_what_goes_where(self):
        (self.oss / "Dockerfile").write_text(
            "FROM gcr.io/oss-fuzz-base/base-builder\nWORKDIR renamed\n"
            "COPY build.sh \\\n  $SRC/\nCOPY *.c $SRC/renamed/fuzz/\n")
        self.finds_the_fault("test -f input; $CC $CFLAGS fuzz/beside.c")

    def test_an_oss_fuzz_folder_with_the_checkout_in_it_is_src(self):
        (self.oss / "Dockerfile").write_text("FROM gcr.io/oss-fuzz-base/base-builder\nWORKDIR oss")
        self.folder = self.oss
        self.write("oss/file", "")
        self.write("input", "x")
        self.finds_the_fault("test -f file; $CC $CFLAGS $SRC/beside.c", path="build.sh")

    def test_submodules_can_be_updated(self):
        subprocess.run("""export GIT_CONFIG_GLOBAL=/dev/null
            save() { git add . && git -c user.name=a -c user.email=a commit -qm a; }
            (cd ../oss && git init -q && save) && git init -q &&
            git -c protocol.file.allow=always submodule -q add "$PWD/../oss" part && save""",
                       shell=True, cwd=self.folder, check=True)
        self.finds_the_fault("git submodule update --init; $CC $CFLAGS part/beside.c")

    def test_ubsan_stops_no_tool_and_can_be_left_out(self):
        self.write("tool.c", "struct { int a[1], b[3]; } s; int main(int n) { return s.a[n + 1]; }")
        self.write("odd.c", "volatile int at = 1; _Alignas(8) char b[9];\n"
                            "int LLVMFuzzerTestOneInput() { return *(int *)(b + at); }")
        found = self.finds_the_fault("$CC $CFLAGS tool.c -o tool; ./tool; $CC $CFLAGS odd.c")
        self.assertIn("misaligned", found["detail"])
        self.spar("fuzz", "--script", "../oss/build.sh", "--replay", "input", "--sanitizer=address")

    def test_an_input_may_take_as_long_as_in_oss_fuzz(self):
        self.write("slow.c", "int LLVMFuzzerTestOneInput(char *d, long n) { usleep(2200000); "
                             "return d[n]; }")
        self.assertEqual(self.finds_the_fault("$CC $CFLAGS slow.c")["verdict"], "crash")

    def test_a_library_that_another_compiler_built_is_told_of(self):
        self.write("part.c", "int part(void) { return 0; }")
        self.write("h.c", "int part(void); int LLVMFuzzerTestOneInput() { return part(); }")
        (self.oss / "build.sh").write_text("gcc -c part.c; ar rc libpart.a part.o; $CC -c h.c\n"
                                           "$CC h.o -L. -lpart $LIB_FUZZING_ENGINE -o $OUT/h")
        document = self.spar_json("fuzz", "--script", "../oss/build.sh", "--replay", "input")
        self.assertIn("libpart.a is not instrumented", document["unchecked"][0]["why"])
