"""The scripts and the files that schedule them, on small repositories made for the purpose."""
import fcntl
import json
import os
import shutil
import subprocess

from spartest import SOURCE
from sweeps import SweepTest

EXAMPLES = SOURCE / "examples/nightly"
PROJECT = """cmake_minimum_required(VERSION 3.21)
project(small NONE)
configure_file(program.sh {name} COPYONLY)
"""


class Scripts(SweepTest):
    def run_tool(self, *arguments, **options):
        if not shutil.which(arguments[0]):
            self.skipTest(f"{arguments[0]} is not installed")
        return self.spar(*arguments[1:], program=arguments[0], **options)

    def git(self, *arguments):
        return self.run_tool("git", "-c", "user.name=test", "-c", "user.email=test@example.org",
                             *arguments).stdout.strip()

    def commit_program(self, folder, name, script):
        self.write(f"{folder}/CMakeLists.txt", PROJECT.format(name=name))
        self.write(f"{folder}/program.sh", f"#!/bin/sh\n{script}\n").chmod(0o755)
        self.git("init", "--quiet", folder)
        self.git("-C", folder, "add", "CMakeLists.txt", "program.sh")
        self.git("-C", folder, "commit", "--allow-empty", "-m", "Change the program")
        return self.git("-C", folder, "rev-parse", "HEAD")

    def test_shellcheck(self):
        self.run_tool("shellcheck", *SOURCE.glob("scripts/nightly*"))

    def test_actionlint(self):
        self.run_tool("actionlint", *EXAMPLES.glob("github-*.yml"))

    def test_systemd_units(self):
        (self.folder / "spar").symlink_to(SOURCE)
        home = {"HOME": str(self.folder), "XDG_RUNTIME_DIR": str(self.folder)}
        checked = self.run_tool("systemd-analyze", "--user", "verify",
                                *EXAMPLES.glob("spar-nightly.*"), env=home)
        self.assertNotIn("spar-nightly", checked.stderr)

    def test_the_cron_line_speaks_only_of_failure(self):
        line = (EXAMPLES / "crontab").read_text().splitlines()[-1]
        self.assertRegex(line, r"^0 1 \* \* \* [^%]*$")
        for status, mailed in ((0, ""), (1, "ran --time 6h\n")):
            stand_in = f'#!/bin/sh\necho ran "$@"; exit {status}'
            self.write("spar/scripts/nightly", stand_in).chmod(0o755)
            said = self.run_tool("sh", "-c", line.split(None, 5)[5], env={"HOME": str(self.folder)})
            self.assertEqual(said.stdout, mailed)

    def test_the_script_updates_rebuilds_and_runs(self):
        self.commit_program("origin", "spar", "echo old")
        self.git("clone", "origin", "a clone")
        script = self.write("a clone/scripts/nightly", (SOURCE / "scripts/nightly").read_text())
        self.commit_program("origin", "spar", 'echo new "$@"; exit "${STATUS:-0}"')
        self.assertEqual(self.run_tool("sh", script, "--time=1h").stdout, "new nightly --time=1h\n")
        self.run_tool("sh", script, env={"STATUS": "1"}, status=1)
        with open(self.folder / "a clone/build/nightly.lock") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            self.assertIn("still running", self.run_tool("sh", script, status=3).stderr)
        shutil.rmtree(self.folder / "origin")
        self.assertEqual(self.run_tool("sh", script, status=3).stdout, "new nightly\n")
        self.write("a clone/CMakeLists.txt", "nonsense")
        self.assertIn("build failed", self.run_tool("sh", script, status=3).stderr)

    def test_the_reports_bisect_line_finds_the_commit(self):
        name = "BM_sort<it's>/8"
        commits = []
        for night, time in enumerate([100, 100, 100, 200, 200, 200]):
            sweep = self.save(f"sweeps/{night}.json", self.sweep({name: time}))
            commits.append(self.commit_program(".", "timer", f'cp "{sweep}" "${{3#*=}}"'))
        for night, time in ((0, 100), (5, 200)):
            self.import_nights([night], lambda _: {name: time}, spar_commit=commits[night],
                               executable="./build/timer")
        line = self.judged()[name]["bisect"]
        said = subprocess.run(line, shell=True, cwd=self.folder, capture_output=True, text=True)
        self.assertIn(f"{commits[3]} is the first bad commit", said.stdout, said.stderr)

    def bisect(self, name, **environment):
        return subprocess.run(self.judged()[name]["bisect"], shell=True, cwd=self.folder, text=True,
                              capture_output=True, env={**os.environ, **environment})

    def test_a_name_with_brackets_is_given_as_google_benchmark_takes_it(self):
        name = "BM_t<int[4]>"
        commits = []
        for night, time in enumerate([100, 100, 200, 200]):
            sweep = self.save(f"sweeps/{night}.json", self.sweep({name: time}))
            script = f"[ \"${{1#*=}}\" = '^BM_t<int\\[4]>$' ] && cp '{sweep}' \"${{3#*=}}\""
            commits.append(self.commit_program(".", "timer", script))
        for night, time in ((0, 100), (3, 200)):
            self.import_nights([night], lambda _: {name: time}, spar_commit=commits[night],
                               executable="timer")
        self.assertIn(f"{commits[2]} is the first bad commit", self.bisect(name).stdout)

    def test_neighbouring_commits_need_no_build(self):
        commits = [self.commit_program(".", "timer", f"exit {night}") for night in range(3)]
        for night, time in ((0, 100), (1, 200)):
            self.import_nights([night], lambda _: {"a": time}, spar_commit=commits[night],
                               executable="timer")
        run = self.bisect("a", SPAR_BUILD_COMMAND="false")
        self.assertEqual(run.returncode, 0, run.stderr)
        self.assertIn(f"{commits[1]} is the first bad commit", run.stdout)

    def import_labelled(self, row):
        """Two nights of hyperfine's, and a stand-in for it that runs the command for its time."""
        self.write("bin/hyperfine", '#!/bin/sh\nsh -c "$6" > "$4"\n').chmod(0o755)
        commits = []
        for night, time in enumerate([1, 1, 3, 3]):
            result = {"command": "x", "times": [time] * 9}
            printed = json.dumps({"results": [result]})
            commits.append(self.commit_program(".", "tool", f"echo '{printed}'"))
            if night in (0, 3):
                self.spar("import", self.save("night.json", {"results": [{**result, **row}]}),
                          "--commit", commits[-1])
        return commits, f"{self.folder}/bin:{os.environ['PATH']}"

    def test_a_label_of_hyperfine_2_bisects_its_command(self):
        commits, path = self.import_labelled({"name": "label", "command": "build/tool"})
        self.assertIn(f"{commits[2]} is the first bad", self.bisect("label", PATH=path).stdout)

    def test_a_label_of_hyperfine_1_is_not_run(self):
        commits, path = self.import_labelled({"command": "label"})
        self.assertIn("export SPAR_COMMAND", self.bisect("label", PATH=path).stderr)
        said = self.bisect("label", PATH=path, SPAR_COMMAND="build/tool").stdout
        self.assertIn(f"{commits[2]} is the first bad", said)
