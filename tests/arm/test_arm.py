"""The NEON kernels, cross-compiled and emulated, give the same answers as this machine's."""
import pathlib
import shutil
import unittest

from spartest import BUILD, ProgramTest

COMPILER = "aarch64-linux-gnu-gcc"
CASES = 5000


@unittest.skipUnless(shutil.which(COMPILER) and shutil.which("qemu-aarch64"),
                     "gcc-aarch64-linux-gnu or qemu-user is not installed")
class Arm(ProgramTest):
    def emulate(self, target, status=0):
        build = BUILD / "tests/arm/aarch64"
        self.spar("-S", pathlib.Path(__file__).resolve().parent / "project", "-B", build, "-GNinja",
                  "-DCMAKE_SYSTEM_NAME=Linux", "-DCMAKE_SYSTEM_PROCESSOR=aarch64",
                  f"-DCMAKE_C_COMPILER={COMPILER}", "-DCMAKE_BUILD_TYPE=Release",
                  "-DSPAR_WERROR=ON", program="cmake")
        self.spar("--build", build, "--target", target, program="cmake")
        return self.spar("-L", "/usr/aarch64-linux-gnu", build / target, 11, CASES,
                         program="qemu-aarch64", status=status).stdout

    def test_the_example_kernels_pass_with_neon(self):
        self.assertEqual([line.split()[-1].endswith("_neon")
                          for line in self.emulate("examples").splitlines()], [True] * 7)

    def test_mistakes_in_kernels_are_caught(self):
        said = self.emulate("planted", status=1)
        for words in ["sum_clobbering: did not restore the callee-saved register d9",
                      "rounding_bad: changed the floating-point control",
                      "read_past_bad: read or wrote 1 byte past the end of input 1",
                      "aligned_load_bad: needs an alignment", "sum_from_old_stack: returned"]:
            self.assertIn(words, said)
        for sound in "right_bad", "fill_c", "invert_in_vectors":
            self.assertNotIn(f"{sound}:", said)

    def test_same_digests_under_emulation(self):
        emulated = self.emulate("digests")
        native = self.spar_json("verify", "--seed", 11, "--cases", CASES)["problems"]
        self.assertEqual([line.split()[:2] for line in emulated.splitlines()],
                         [[each["name"], each["digest"]] for each in native])
        for solver in "index-neon", "small-neon", "rows-neon", "masks-neon", "board-neon":
            self.assertIn(solver, emulated)
