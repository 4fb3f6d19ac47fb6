"""The measuring scripts still run. What they measure is not judged here."""
import re
import sys

import spartest


class Scripts(spartest.ProgramTest):
    program = sys.executable

    def measure(self, script, *arguments):
        return self.spar("-B", spartest.SOURCE / "tools" / script, "--build",
                         spartest.BUILD, *arguments).stdout

    def test_start_up(self):
        self.assertRegex(self.measure("whole_process.py", "start-up", "--runs", 3), r"[\d.]+ times")

    def test_the_plain_program_agrees_with_spar(self):
        self.assertRegex(self.measure("whole_process.py", "large", "--size", 200, "--runs", 2),
                         r"[\d.]+ times")

    def test_fuzzing(self):
        if not (spartest.BUILD / "spar-fuzz").exists() or spartest.SANITIZED:
            self.skipTest("it needs AFL++, and a runtime without sanitizers of its own")
        table = self.measure("fuzz_speed.py", "--seconds", 1, "--runs", 1)
        self.assertEqual(len(re.findall(r"\| [\d.]+ \| [a-z]", table)), 6, table)

    def test_against(self):
        self.assertRegex(self.measure("against.py", "--runs", 1, "--processes", 3),
                         r"false alarms: [01] of 1\n.*found: [01] of 1")
