"""A git repository whose benchmarks print the figures that its files give, so nothing is noisy."""
import os
import signal
import subprocess
import time

from spartest import ProgramTest

PROJECT = """build: sh build.sh
benchmarks:
  fake: {run: sh built/bench.sh}
"""
# The figures are those of the last build. SLOWDOWN, in percent, is the machine's.
BUILD = "mkdir -p built; cp bench.sh built; cat costs */costs > built/costs 2>/dev/null; true\n"
BENCH = """while read name cost; do
  echo "Benchmark$name 1000 $((cost * (100 + ${SLOWDOWN:-0}))) ns/op"
done < built/costs
"""
PARSE = "fake/BenchmarkParse"


class RepositoryTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.root = self.folder
        self.folder = self.root / "a project"
        self.folder.mkdir()
        self.git("init", "--quiet", "--initial-branch=main")

    def start(self, *arguments, env=None, **options):
        own = {"XDG_CACHE_HOME": str(self.root / "the cache"), **(env or {})}
        return super().start(*arguments, env=own, **options)

    def git(self, *arguments):
        settings = ("-c", "user.name=test", "-c", "user.email=test@example.org", "-c",
                    "protocol.file.allow=always", "-c", "commit.gpgSign=false")
        return subprocess.run(["git", *settings, *map(str, arguments)], cwd=self.folder, text=True,
                              capture_output=True, check=True).stdout.strip()

    def commit(self, subject="Change nothing", **costs):
        if costs:
            self.set_costs(**costs)
        self.git("add", "--all")
        self.git("commit", "--quiet", "--allow-empty", "--message", subject)
        return self.git("rev-parse", "HEAD")

    def set_costs(self, **costs):
        self.write("costs", "".join(f"{name} {cost}\n" for name, cost in costs.items()))

    def start_project(self, project=PROJECT, **costs):
        self.write("spar.yaml", project)
        self.write("build.sh", BUILD)
        self.write("bench.sh", BENCH)
        self.write(".gitignore", "/built\n/spar-out\n")
        return self.commit("Start", **(costs or {"Parse": 100, "Print": 100}))

    def commit_broken(self):
        """One that does not build. The working tree is left mended."""
        self.write("build.sh", "echo 'a.c:1: error: oops' >&2; exit 1\n")
        broken = self.commit("Break the build")
        self.write("build.sh", BUILD)
        return broken

    def interrupt_at(self, mark, *arguments, **options):
        """Sends Ctrl-C once the file `mark` exists, and returns what was printed."""
        with self.start(*arguments, **options) as child:
            while not mark.exists() and child.poll() is None:
                time.sleep(0.01)
            os.kill(child.pid, signal.SIGINT)
            stdout, stderr = child.communicate(timeout=60)
        self.assertEqual(child.returncode, 130, stdout + stderr)
        return stdout + stderr


def by_name(result):
    return {row["name"]: row for row in result["benchmarks"]}


def verdicts(result):
    return {row["name"]: row["verdict"] for row in result["benchmarks"]}
