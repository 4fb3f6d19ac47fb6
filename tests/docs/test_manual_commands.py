"""The commands of the README and of each teaching page do what the page says.

docs/maintaining.md gives the conventions."""
import concurrent.futures
import os
import re
import shlex
import shutil
import subprocess
import unittest

from manual import BLOCK, TEACHING
from spartest import BUILD, SOURCE, ProgramTest

TOOLS = ("afl-fuzz", "aarch64-linux-gnu-gcc", "gdb", "mpirun", "qemu-aarch64", "valgrind")

# The pages' budgets are for people. Here a search gets a little time, and then twice as much, until
# it has found what the page promises, so a busy machine only takes longer.
PRELUDE = """declare -A budgets=([fuzz]=3 [gate]=5 [nightly]=6)
spar() {
    local words=("$@") i
    for i in "${!words[@]}"; do
        [[ ${words[i]} != --time ]] || words[i + 1]=$((${budgets[$1]:-1} << try))s
    done
    command spar "${words[@]}"
}
expect() {
    local command=$1 status=$2 line=$3 tries=1
    [[ $status != 1 || ! $command =~ ^spar\\ (fuzz|gate) ]] || tries=6
    for ((try = 0; try < tries; try++)); do
        eval "$command" > ~/output 2>&1
        [[ $? == "$status" && $(cat ~/output) =~ $line ]] && return
    done
    printf '%s\\n' "this should exit with $status and print /$line/:" "$command"
    cat ~/output
    exit 1
}
"""
GIT_SETTINGS = "[user]\nname = test\nemail = test@example.org\n"
COMMAND = re.compile(r"^for (?:.*\n)*?done\n|(?:.*\\\n)*.+\n", re.MULTILINE)


def whatever_its_figures(line):
    """A regular expression for the line, in which numbers, hashes and spacing may differ."""
    parts = re.split(r"(\b[0-9a-f]{7}\b|[\d.]*\d| +)", line)
    return "".join(re.sub(r"[][().*+?^$|{}]", r"\\\g<0>", part) if i % 2 == 0 else
                   " +" if part.isspace() else "[0-9a-f.]+" for i, part in enumerate(parts))


def steps_of(page):
    blocks = list(BLOCK.finditer(page.read_text()))
    samples = {block.start() - 1: block["code"] for block in blocks if block["kind"] == "text"}
    for block in blocks:
        if title := re.search(r'title="(.*)"', block["kind"]):
            yield f"printf %s {shlex.quote(block['code'])} > {title[1]}"
        commands = COMMAND.findall(block["code"]) if block["kind"] == "sh" else []
        for i, command in enumerate(commands, 1):
            status = re.search(r"# exits with (\d+)", command)
            sample = samples.get(block.end(), "") if i == len(commands) else ""
            yield shlex.join(["expect", command, status[1] if status else "0",
                              whatever_its_figures(sample.partition("\n")[0])])


@unittest.skipUnless(all(map(shutil.which, TOOLS)) and (BUILD / "spar-mpi").exists(),
                     "the manual needs every optional package")
class ManualCommands(ProgramTest):
    def run_page(self, page):
        home = self.folder / page.stem
        checkout = home / "spar"
        shutil.copytree(SOURCE / "examples", checkout / "examples",
                        ignore=shutil.ignore_patterns("build", "spar-out"))
        (checkout / "build").symlink_to(BUILD)
        (home / ".gitconfig").write_text(GIT_SETTINGS)
        if page.stem == "own-problem":  # it starts where the page on installing ends
            self.spar("--install", BUILD, "--prefix", home / ".local", program="cmake")
        settings = {"HOME": str(home), "PATH": f"{BUILD}:{os.environ['PATH']}",
                    "XDG_CACHE_HOME": str(home / "cache"), "OMPI_ALLOW_RUN_AS_ROOT": "1",
                    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
                    "OMPI_MCA_rmaps_base_oversubscribe": "1"}
        script = PRELUDE + "\n".join(steps_of(page))
        return subprocess.run(["bash", "-c", script], cwd=checkout, text=True,
                              env={**os.environ, **settings}, errors="replace",
                              stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                              stderr=subprocess.STDOUT)

    def test_every_page(self):
        with concurrent.futures.ThreadPoolExecutor(2) as pool:
            runs = list(pool.map(self.run_page, TEACHING))
        for page, run in zip(TEACHING, runs):
            with self.subTest(page.name):
                self.assertIn("expect", "".join(steps_of(page)))
                self.assertEqual(run.returncode, 0, run.stdout[-6000:])
