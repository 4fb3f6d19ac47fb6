"""The test program, under the names that switch its faults on."""
import shutil

import spartest

BRIEFLY = ("--each", "1ms", "--repetitions", "2")


class PlantedTest(spartest.ProgramTest):
    program = spartest.BUILD / "tests/bench/worker/bench-planted"

    def with_fault(self, fault):
        return shutil.copy(self.program, self.folder / fault)
