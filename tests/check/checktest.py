"""What the tests of `spar check` have in common."""
import json
import os
import pathlib
import shlex
import subprocess
import time

from spartest import BUILD, SOURCE, ProgramTest

EXAMPLES = SOURCE / "examples" / "solutions"


def processes_with(marker):
    """The running processes whose command line holds `marker`."""
    found = []
    for path in pathlib.Path("/proc").glob("[0-9]*/cmdline"):
        try:
            if marker.encode() in path.read_bytes():
                found.append(path.parent.name)
        except OSError:
            pass
    return found


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return condition()


class CheckTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.temporary = self.folder / "tmp"
        self.temporary.mkdir()
        self.environment = {"XDG_CACHE_HOME": str(BUILD / "test-cache"),
                            "TMPDIR": str(self.temporary)}

    def start(self, *arguments, env=None, **options):
        return super().start(*arguments, env={**self.environment, **(env or {})}, **options)

    def script(self, name, body):
        """An executable shell script, which starts much faster than Python."""
        self.write(name, f"#!/bin/sh\n{body}\n").chmod(0o755)
        return f"./{name}"

    def check(self, *arguments, status=0, **options):
        return self.spar_json("check", *arguments, status=status, **options)["problems"][0]

    def finding(self, verdict, *arguments, **options):
        found, = self.check(*arguments, status=1, **options)["findings"]
        self.assertEqual(found["verdict"], verdict, found)
        return found

    def one_test(self, given="1\n", answer="1\n"):
        """A plain folder with one test."""
        self.write("test/a.in", given)
        self.write("test/a.out", answer)
        return "test"

    def assert_replays(self, found):
        again = subprocess.run(found["replay"] + " --json", shell=True, cwd=self.folder,
                               env={**os.environ, **self.environment}, capture_output=True)
        self.assertEqual(again.returncode, 1, again.stderr)
        replayed, = json.loads(again.stdout)["problems"][0]["findings"]
        for field in "verdict", "input", "expected":
            self.assertEqual(replayed[field], found[field])
        self.assertIn("--time-limit", shlex.split(found["replay"]))
