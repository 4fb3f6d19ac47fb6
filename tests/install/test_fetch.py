import shutil

import spartest
from user import UserTest

OPTIONAL = ("MPI", "Python3")


class Fetched(UserTest):
    def test_the_example_builds_spar_from_a_repository(self):
        # Without tests/, so that the library is seen not to need cmocka either.
        at_top = shutil.ignore_patterns(".*", "build", "build-*", "spar-out", "tests")

        def left_out(folder, names):
            return at_top(folder, names) if folder == str(spartest.SOURCE) else []
        origin = shutil.copytree(spartest.SOURCE, self.folder / "origin", ignore=left_out)
        self.commit_all(origin)
        program = self.build_example(
            f"-DSPAR_GIT_URL={origin.as_uri()}", "-DCMAKE_BUILD_TYPE=Debug", "-DSPAR_FUZZ=OFF",
            *(f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in OPTIONAL))

        self.run_tool("cmake", "--install", program.parent, "--prefix", "installed")
        self.assertFalse((self.folder / "installed").exists())
        shutil.copy(program, self.folder / "alone")
        shutil.rmtree(origin)
        shutil.rmtree(program.parent)
        self.run_without_checkout(self.folder / "alone", "verify", "--cases", 1000)
