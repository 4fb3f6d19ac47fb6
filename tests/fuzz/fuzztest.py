"""What the tests of `spar fuzz` have in common."""
import json
import os
import pathlib
import shlex
import signal
import time
import unittest

from spartest import BUILD, ProgramTest

PATIENCE = float(os.environ.get("SPAR_PATIENCE", 120))


@unittest.skipUnless((BUILD / "spar-fuzz").exists(), "built without AFL++")
class FuzzCase(ProgramTest):
    def setUp(self):
        super().setUp()
        os.environ["XDG_CACHE_HOME"] = str(BUILD / "tests/fuzz/cache")

    def fuzz(self, *arguments, seconds=1, **options):
        document = self.spar_json("fuzz", "--time", seconds, "--jobs", 1, *arguments, **options)
        self.assertEqual(document["schema"], 1)
        return document["problems"]

    def wait_for(self, condition, child=None):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            self.assertLess(time.monotonic(), deadline, "it never happened")
            if child and child.poll() is not None:
                self.fail(f"it ended early: {child.communicate()}")
            time.sleep(0.05)

    def saved(self, pattern):
        return list((self.folder / "spar-out").glob(pattern))

    def start_long(self, *arguments, jobs=1, **options):
        child = self.start("fuzz", *arguments, "--time", "1h", "--jobs", jobs, "--json", **options)
        self.addCleanup(child.communicate)
        self.addCleanup(child.kill)
        return child

    def interrupt(self, child):
        child.send_signal(signal.SIGINT)
        output, errors = child.communicate(timeout=PATIENCE)
        self.assertEqual(child.returncode, 130, errors)
        return json.loads(output)["problems"][0]

    def search(self, count, *arguments, **options):
        """Fuzzes for as long as it takes, so that the machine's speed does not matter."""
        child = self.start_long(*arguments, **options)
        self.wait_for(lambda: len(self.saved("findings/*/*.txt")) >= count, child)
        findings = self.interrupt(child)["findings"]
        self.assertEqual(len(findings), count, findings)
        for finding in findings:
            program, *rest = shlex.split(finding["replay"])
            again = self.spar_json(*rest, program=program, status=1, **options)
            self.assertIn(finding["cause"],
                          [each["cause"] for each in again["problems"][0]["findings"]])
        return findings

    def snapshot(self):
        """Every file of the user's, with its bytes."""
        return {path: path.read_bytes() for path in pathlib.Path(self.folder).rglob("*")
                if path.is_file() and "spar-out" not in path.parts}
