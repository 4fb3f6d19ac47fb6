"""What the tests that drive the built programs have in common."""
import json
import os
import pathlib
import subprocess
import tempfile
import unittest

SOURCE = pathlib.Path(__file__).resolve().parents[2]
BUILD = pathlib.Path(os.environ.get("SPAR_BUILD", SOURCE / "build"))
SANITIZED = bool(os.environ.get("SPAR_SANITIZE"))


class ProgramTest(unittest.TestCase):
    """Each test runs in a folder of its own."""

    program = BUILD / "spar"

    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="spar-test-")
        self.addCleanup(folder.cleanup)
        self.folder = pathlib.Path(folder.name)

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def start(self, *arguments, program=None, env=None, **options):
        streams = dict(stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        return subprocess.Popen([str(program or self.program), *map(str, arguments)],
                                cwd=self.folder, env={**os.environ, **(env or {})},
                                encoding="utf-8", errors="replace", **{**streams, **options})

    def spar(self, *arguments, status=0, stdin="", **options):
        """Runs the program and insists on its exit status."""
        with self.start(*arguments, **options) as child:
            try:
                stdout, stderr = child.communicate(stdin, timeout=300)
            finally:
                child.kill()
        self.assertEqual(child.returncode, status, f"{child.args}\n{stdout}\n{stderr}")
        return subprocess.CompletedProcess(child.args, child.returncode, stdout, stderr)

    def spar_json(self, *arguments, **options):
        return json.loads(self.spar(*arguments, "--json", **options).stdout)
