"""`spar fuzz` on sources that have a main and no harness."""
import shutil

from fuzztest import FuzzCase
from spartest import SOURCE

FILTER = SOURCE / "tests/fuzz/harnesses/filter.c"


class Programs(FuzzCase):
    def test_each_engine_finds_the_overflow_and_takes_no_exit_for_a_fault(self):
        for options in (["--engine=afl"], ["--engine=libfuzzer", "--args", "--parse @@"]):
            shutil.rmtree(self.folder / "spar-out", ignore_errors=True)
            found, = self.search(1, FILTER, *options)
            self.assertEqual((found["fault"], found["input"][:5]),
                             ("heap-buffer-overflow WRITE in main", "name "))

    def test_with_a_file_there_is_nothing_on_standard_input(self):
        self.write("input", "name too long")
        self.spar("fuzz", FILTER, "--replay", "input", "--args", "--ignore @@")
        self.spar("fuzz", FILTER, "--replay", "input", "--args", "'open", status=2)
        self.write("spar.yaml", f"fuzz:\n  tool: {{sources: [{FILTER}], args: --parse @@}}")
        self.assertIn("in main (filter.c", self.spar("fuzz", "--replay", "input", status=1).stdout)

    def test_a_program_that_reads_nothing_is_a_doubt(self):
        self.write("deaf.c", "int main(int count, char **words) { return count != 2; }")
        for arguments, is_doubted in [(["deaf.c"], True), (["deaf.c", "--args=@@"], True),
                                      ([FILTER], False), ([FILTER, "--args=--parse @@"], False)]:
            printed = self.start("fuzz", *arguments, "--time=0.1s").communicate()[0]
            self.assertEqual("never read its input" in printed, is_doubted, printed)

    def test_a_hang_is_shown_where_it_is(self):
        found = self.spar_json("fuzz", FILTER, "--replay", self.write("input", "spin"),
                               "--time-limit=200ms", env={"SPIN": "1"}, status=1)
        self.assertRegex(found["problems"][0]["findings"][0]["detail"], r"(?s)stopped in.* main ")

    def test_it_is_sound_under_memory_sanitizer_and_its_lines_are_counted(self):
        for text in ("exit", "quit", "other"):
            self.write(f"seeds/{text}", text)
        self.spar("fuzz", FILTER, "--replay=seeds", "--sanitizer=memory", "--args=--parse @@")
        result, = self.spar_json("fuzz", FILTER, "--seeds=seeds", "--coverage")["problems"]
        self.assertTrue(10 < result["coverage"]["covered"] < result["coverage"]["lines"])

    def test_a_dispatched_test_is_no_program_for_all_its_weak_main(self):
        self.write("t.c", '#include <spar/kernel.h>\nSPAR_DISPATCHED(k, "") {'
                          "SPAR_RESULT(test, spar_level(test)); }")
        found, = self.fuzz("t.c", seconds=0.1, status=1)[0]["findings"]
        self.assertEqual(found["verdict"], "wrong-answer")
