import shutil
import unittest

import spartest
from user import UserTest


@unittest.skipUnless(shutil.which("dpkg-shlibdeps"), "dpkg-dev is not installed")
class Package(UserTest):
    def test_the_package_says_what_it_needs_and_runs_the_main_job(self):
        self.run_tool("cpack", "--config", spartest.BUILD / "CPackConfig.cmake", "-B", "packages")
        [package] = (self.folder / "packages").glob("spar_*.deb")
        depends = self.run_tool("dpkg-deb", "--field", package, "Depends")
        self.assertRegex(depends, "libc6")
        self.assertRegex(depends, "libbenchmark")
        self.assertNotRegex(depends, "mpi|afl|chromium|python|cmocka")

        self.run_tool("dpkg-deb", "--extract", package, "root")
        prefix = self.folder / "root/usr"
        self.assertFalse((prefix / "bin/spar-mpi").exists())
        self.check_stands_alone(prefix)
        self.check_main_job(prefix)
