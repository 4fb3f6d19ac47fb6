"""`spar fuzz --against`: the old revision as the reference."""
import subprocess

from changes import ENTRY, HARNESS, OVERFLOW, ChangeTest
from spartest import SOURCE

PROGRAM = """#include <stdio.h>
int main(int argc, char **argv) {
    int first = getc(fopen(argv[argc - 1], "r"));
    printf("%s %s", argv[0], argv[1]);
    return first == STATUS;
}
"""


class Differences(ChangeTest):
    def test_every_input_is_compared_under_both_engines(self):
        self.start_library()
        self.edit("/* a comment */")
        loud, doubts = self.fuzz("--against", "main", "--engine", "both", "--jobs", 2)
        outputs = loud["outputs"]
        self.assertEqual((loud["findings"], doubts, outputs["different"]), ([], "", 0))
        # An engine that is stopped may leave its last input unfinished.
        self.assertLessEqual(loud["cases"] - outputs["same"], 8)

    def test_a_difference_is_open_until_it_is_mended_accepted_or_ignored(self):
        base = self.start_library()
        self.edit(last="y")
        self.seed("a lazy dog")
        loud, _ = self.fuzz("--against", "main", status=1)
        (found,) = loud["findings"]
        keys = "verdict input expected actual new against".split()
        self.assertEqual([found[key] for key in keys],
                         ["wrong-answer", "z", "<Z", "<z", True, base])
        self.assertIn("at byte 1,", self.replay(found, 1).stdout)

        self.commit("Speed up")
        self.assertEqual(self.fuzz(status=1)[0]["findings"][0]["against"], base)
        self.assertFalse(self.fuzz("--against", "HEAD")[0]["findings"][0]["new"])

        self.spar("ignore", found["file"], "--why", "later")
        self.assertIn("may hide", self.fuzz("--against", base)[1])
        self.spar("ignore", found["file"], "--undo")

        self.commit("Mean something else\n\nSpar-Accept: quiet\nNot Spar-Accept: loud")
        self.replay(found, 1)
        self.commit("Mean it\n\nSpar-Accept: lo*")
        self.assertIn("Spar-Accept", self.replay(found, 0).stdout)
        self.spar("fuzz", "--replay", found["file"])

        self.git("reset", "--hard", base)
        self.replay(found, 0)

    def test_a_saved_difference_is_doubted_once_the_old_build_fails_on_it(self):
        self.start_library(start='if (getenv("FAILS")) abort();')
        self.edit(last="y")
        self.seed("z")
        (found,) = self.fuzz("--against", "main", status=1)[0]["findings"]
        said = self.spar("fuzz", "--replay", found["file"], "--strict", env={"FAILS": "1"},
                         status=3)
        self.assertIn("the old build fails on it", said.stdout + said.stderr)

    def test_the_old_build_has_its_own_headers_and_data(self):
        self.write("include/limit.h", "#define LIMIT 5\n")
        self.write("table", "A")
        self.start_library(
            ENTRY.replace("}", f""", flags: '"-I{self.folder.resolve()}/include"'}}"""),
            """#include <limit.h>
            FILE *table = fopen("table", "r");
            used = (size_t)sprintf(out, "%d%c", LIMIT, getc(table));
            fclose(table);""")
        self.write("include/limit.h", "#define LIMIT 6\n")
        self.write("table", "B")
        (found,) = self.fuzz("--against", "main", status=1)[0]["findings"]
        self.assertEqual((found["expected"], found["actual"]), ("<5A", "<6B"))
        self.spar("fuzz", "--at", "main", "--replay", found["file"])

    def test_a_difference_that_needs_earlier_inputs(self):
        self.start_library()
        self.edit("static char seen; if (seen == 'a' && length) return 0;"
                  "seen = length ? *text : 0;")
        self.seed("a", "ab", "abcd", "abcdefgh")
        (found,) = self.fuzz("--against", "main", status=1)[0]["findings"]
        self.assertEqual(found["actual"], "<")
        self.replay(found, 1)

    def test_a_program_is_its_output_and_its_exit_status(self):
        self.write("tool.c", PROGRAM.replace("STATUS", "-2"))
        self.commit()
        self.write("tool.c", PROGRAM.replace("STATUS", "'q'"))
        self.write("seeds/a", "quit")
        tool, _ = self.fuzz(self.folder / "tool.c", "--args", "@@", "--seeds", "seeds", "--against",
                            "HEAD", status=1)
        (found,) = tool["findings"]
        self.assertEqual((found["input"], found["detail"]), ("q", "only the exit status differs"))
        self.assertRegex(found["actual"], r"^program-fuzz \S+\[exit status 1]$")

    def test_what_cxx_has_not_flushed_is_output_too(self):
        program = ("#include <iostream>\nint main() { std::ios::sync_with_stdio(false);"
                   " std::cout << %d << std::cin.get(); }\n")
        self.write("tool.cc", program % 1)
        self.commit()
        self.write("tool.cc", program % 2)
        result = self.spar_json("fuzz", "tool.cc", "--sanitizer=address", "--against=HEAD",
                                "--replay=/dev/null", status=1)
        self.assertEqual(result["problems"][0]["findings"][0]["actual"], "2-1")

    def test_both_revisions_get_todays_harness_whatever_has_moved(self):
        self.start_library(harness=HARNESS.replace("spar_observe(out, used);", ""))
        self.git("mv", "src/shout.c", "src/loud.c")
        self.git("mv", "fuzz.c", "loud.c")
        self.write("loud.c", HARNESS)
        self.write("spar.yaml", ENTRY.replace("fuzz.c", "loud.c"))
        for sources in ((), ("loud.c", "src/loud.c", "--sanitizer=address")):
            loud, doubts = self.fuzz(*sources, "--against", "main")
            self.assertEqual((doubts, loud["outputs"]["different"]), ("", 0))
            self.assertGreater(loud["outputs"]["same"], 0)

    def test_a_script_builds_each_revision(self):
        self.write("build.sh", "$CC $CFLAGS fuzz.c src/*.c $LIB_FUZZING_ENGINE -o $OUT/loud\n")
        self.start_library("fuzz:\n  all: {script: build.sh, sanitizer: address}\n")
        self.edit(last="y")
        self.seed("z")
        self.assertEqual(self.fuzz("--against", "main", status=1)[0]["findings"][0]["input"], "z")

    def test_the_header_does_nothing_in_another_build(self):
        self.write("a.c", HARNESS + "size_t shout(const char *t, size_t n, char *o) { return 0; }\n"
                   'int main(void) { return LLVMFuzzerTestOneInput("", 0); }\n')
        for compiler in (("cc", "-std=c89"), ("c++", "-x", "c++")):
            subprocess.run([*compiler, "-Wall", "-Wpedantic", "-Werror", "a.c",
                            f"-I{SOURCE}/harness/include"], cwd=self.folder, check=True)
            subprocess.run([self.folder / "a.out"], check=True)


class Novelty(ChangeTest):
    def test_only_new_findings_fail_and_none_is_accepted(self):
        self.start_library(start=OVERFLOW % "*text == '!'")
        self.seed("!", "?")
        self.edit("\n\n" + OVERFLOW % "*text == '!'")
        loud, doubts = self.fuzz("--against", "main")
        self.assertEqual(([each["new"] for each in loud["findings"]], doubts), ([False], ""))

        self.edit(OVERFLOW % "(*text == '!' || *text == '?')")
        self.commit("Reach it more often\n\nSpar-Accept: *")
        loud, _ = self.fuzz("--against", "HEAD^", status=1)
        self.assertEqual({each["input"]: each["new"] for each in loud["findings"]},
                         {"!": False, "?": True})

        self.edit()
        loud, doubts = self.fuzz("--against", "HEAD")
        self.assertEqual((loud["findings"], doubts), ([], ""))
        self.assertGreater(loud["outputs"]["not_compared"], 0)

    def test_a_harness_that_the_old_revision_lacks_has_only_new_findings(self):
        self.start_library("build: 'true'\n", start=OVERFLOW % "*text == '!'")
        self.write("spar.yaml", ENTRY)
        self.seed("!")
        loud, doubts = self.fuzz("--against", "main", status=1)
        self.assertTrue(loud["findings"][0]["new"])
        self.assertIn("no output was compared", doubts)


class Doubts(ChangeTest):
    def assert_doubt(self, words):
        loud, doubts = self.fuzz("--against", "main")
        self.assertIn(words, doubts)
        self.assertEqual((loud["findings"], loud.get("outputs", {}).get("same", 0)), ([], 0))

    def test_a_harness_that_observes_nothing(self):
        self.start_library(harness=HARNESS.replace("spar_observe(", "(void)("))
        self.assert_doubt("observes nothing")

    def test_output_past_the_limit(self):
        self.start_library()
        self.write("tool.c", '#include <stdio.h>\nint main(void) { printf("%*d", 17 << 20, 1); }')
        self.commit()
        self.write("tool.c", '#include <stdio.h>\nint main(void) { printf("%*d", 17 << 20, 2); }')
        _, doubts = self.fuzz(self.folder / "tool.c", "--against", "HEAD")
        self.assertIn("what would have followed was not compared", doubts)

    def test_an_output_that_is_no_function_of_the_input(self):
        self.start_library(start="srand(getpid() + rand()); out[used++] = rand() % 2;")
        self.assert_doubt("differs between two runs")

    def test_an_output_with_unwritten_bytes(self):
        self.start_library(start="char *spare = malloc(1); out[used++] = *spare; free(spare);")
        self.edit("out[used++] = 0;")
        self.assert_doubt("differs between two runs")

    def test_an_old_revision_that_does_not_build(self):
        self.start_library(start="oops")
        self.edit()
        self.assert_doubt("no output was compared")

    def test_code_that_changed_inside_the_harness(self):
        self.start_library()
        self.write("fuzz.c", HARNESS + "int helper(void) { return 1; }\n")
        self.assertIn("both builds have today's", self.fuzz("--against", "main")[1])

    def test_what_has_no_revision_is_refused(self):
        self.start_library()
        self.assertIn("no revision", self.spar("fuzz", "--against", "nowhere", status=2).stderr)
        self.assertIn("references of their own",
                      self.spar("fuzz", "hexant", "--against", "main", status=2).stderr)
