"""--debug, with a real gdb that takes its commands from standard input."""
import os
import shutil
import unittest

from fuzztest import FuzzCase
from spartest import BUILD, SOURCE

HARNESSES = SOURCE / "tests/fuzz/harnesses"
KERNEL = """#include <spar/kernel.h>
static int plain(int x) { return x; }
static int fast(int x) {
    return x == 7 ? 8 : x;
}
SPAR_KERNEL(same, plain, SPAR_VARIANT(fast, "")) {
    int x = spar_int(test, 0, 9);
    SPAR_RESULT(test, same(x));
}"""


@unittest.skipUnless(shutil.which("gdb"), "there is no gdb")
class Debugging(FuzzCase):
    def frame(self, *arguments, ask="", **options):
        """What gdb says of the frame that it has selected."""
        printed = self.spar(*arguments, stdin=f"echo HERE\\n\nframe\n{ask}\n", **options).stdout
        return printed.partition("HERE\n")[2]

    def harness_frame(self, word, *arguments, **options):
        return self.frame("fuzz", HARNESSES / "faults.c", "--debug", self.write("input", word),
                          *arguments, env={"FAULTS": word}, **options)

    def test_a_crash_is_stopped_in_the_user_s_frame_with_its_variables(self):
        self.assertRegex(self.harness_frame("over", ask="print size"),
                         r"(?s)in read_a_pair .*data\[size\].*= 4\n")

    def test_a_leak_is_stopped_where_it_is_taken(self):
        self.assertIn("xmalloc(5)", self.harness_frame("leak1"))

    def test_a_hang_is_stopped_after_the_time_limit(self):
        self.assertIn("end_badly", self.harness_frame("spin", "--time-limit=200ms", ask="bt"))

    def test_a_sound_input_is_stopped_at_the_start(self):
        self.assertIn("LLVMFuzzerTestOneInput", self.harness_frame("sound"))

    def test_a_program_runs_without_a_fork(self):
        self.assertIn("strcpy(name, line)", self.frame(
            "fuzz", HARNESSES / "filter.c", "--debug", self.write("input", "name too long")))

    def test_a_wrong_answer_is_stopped_in_its_solver(self):
        self.write("kernel.c", KERNEL)
        found = self.spar_json("verify", "kernel.c", "--cases=1000", status=1)
        path = found["problems"][0]["findings"][0]["file"]
        self.assertIn("fast (x=", self.frame("verify", "kernel.c", "--debug", path))
        self.write("spar.yaml", "kernels: {a: {sources: [kernel.c]}, b: {sources: [kernel.c]}}")
        self.assertIn("fast (x=", self.frame("verify", "--debug", path))
        self.assertIn("planted.c", self.frame("fuzz", "magic", "--debug", self.write("a", "W#0N\n"),
                                              program=BUILD / "tests/fuzz/fuzz-planted"))

    def test_without_gdb_it_says_what_to_install(self):
        failed = self.spar("verify", "hexant", "--debug", self.write("a.in", "1\n"),
                           env={"PATH": os.devnull}, status=3)
        self.assertIn("apt install gdb", failed.stderr)
