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
    def test_same_digests_under_emulation(self):
        build = BUILD / "tests/arm/aarch64"
        self.spar("-S", pathlib.Path(__file__).resolve().parent / "project", "-B", build, "-GNinja",
                  "-DCMAKE_SYSTEM_NAME=Linux", "-DCMAKE_SYSTEM_PROCESSOR=aarch64",
                  f"-DCMAKE_C_COMPILER={COMPILER}", "-DCMAKE_BUILD_TYPE=Release",
                  "-DSPAR_WERROR=ON", program="cmake")
        self.spar("--build", build, "--target", "digests", program="cmake")
        emulated = self.spar("-L", "/usr/aarch64-linux-gnu", build / "digests", 11, CASES,
                             program="qemu-aarch64").stdout
        native = self.spar_json("verify", "--seed", 11, "--cases", CASES)["problems"]
        self.assertEqual([line.split()[:2] for line in emulated.splitlines()],
                         [[each["name"], each["digest"]] for each in native])
        for solver in "index-neon", "small-neon", "rows-neon", "masks-neon":
            self.assertIn(solver, emulated)
