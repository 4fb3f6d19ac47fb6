#!/usr/bin/env python3
"""How often spar is right about examples/project, given a git history with planted slowdowns.

A slowdown is planted by having the parser take the checksum of part of its text twice. The part
that gives the wanted percentage is worked out from two long measurements, so start this on a quiet
machine. The trials then run beside busy processes of the script's own."""
import argparse
import contextlib
import json
import multiprocessing
import os
import pathlib
import random
import shutil
import statistics
import subprocess
import tempfile
import time
from typing import Any, Iterator

SOURCE = pathlib.Path(__file__).resolve().parents[1]
BENCHMARK = "codec/BM_parse/1024"
CALL = "checksum(text, length)"
NIGHT = ("nightly", "codec", "cli", "--skip", "fuzz,verify", "--time", "10m")


class Project:
    def __init__(self, folder: pathlib.Path, spar: pathlib.Path) -> None:
        self.folder, self.program = folder, spar
        shutil.copytree(SOURCE / "examples/project", folder,
                        ignore=shutil.ignore_patterns("build", "spar-out"))
        self.parser = folder / "src/parse.c"
        self.git("init", "--quiet")
        self.start = self.commit("Start")

    def git(self, *words: str) -> str:
        identity = ["-c", "user.name=measure", "-c", "user.email=measure@example.org"]
        return subprocess.check_output(["git", *identity, *words], cwd=self.folder,
                                       text=True).strip()

    def commit(self, subject: str) -> str:
        self.git("add", "--all")
        self.git("commit", "--quiet", "--message", subject)
        return self.git("rev-parse", "HEAD")

    def reset(self) -> None:
        self.git("reset", "--quiet", "--hard", self.start)

    def comment(self) -> str:
        self.parser.write_text(f"/* {random.random()} */\n{self.parser.read_text()}")
        return self.commit("Add a comment")

    def plant(self, part: float) -> str:
        again = f"{CALL} + checksum(text, length * {round(1024 * part)} / 1024)"
        self.parser.write_text(self.parser.read_text().replace(CALL, again))
        return self.commit("Check the start of the text twice")

    def spar(self, *words: str) -> tuple[int, Any]:
        run = subprocess.run([str(self.program), *words, "--json"], cwd=self.folder,
                             capture_output=True, text=True)
        if run.returncode > 1:
            raise SystemExit(run.stderr)
        return run.returncode, json.loads(run.stdout)

    def against(self, *words: str) -> tuple[int, Any]:
        return self.spar("bench", "codec", "cli", "--against", self.start, *words)

    def part_for(self, percent: float, *words: str) -> float:
        part = percent / 100
        for _ in range(2):
            self.plant(part)
            _, result = self.against("--filter", BENCHMARK, *words)
            self.reset()
            part *= percent / 100 / (float(parse_row(result)["ratio"]) - 1)
        return part


def disturb() -> None:
    """Copies memory in bursts of up to two seconds, with shorter rests between them."""
    block = bytearray(8 << 20)
    while True:
        end = time.monotonic() + random.uniform(0, 2)
        while time.monotonic() < end:
            bytes(block)
        time.sleep(random.uniform(0, 0.5))


@contextlib.contextmanager
def busy_machine() -> Iterator[None]:
    count = len(os.sched_getaffinity(0)) + 1
    neighbours = [multiprocessing.Process(target=disturb, daemon=True) for _ in range(count)]
    for each in neighbours:
        each.start()
    try:
        yield
    finally:
        for each in neighbours:
            each.kill()


def parse_row(result: Any) -> Any:
    return next(row for row in result["benchmarks"] if row["name"] == BENCHMARK)


def repeat_gate(project: Project, runs: int, title: str, *words: str) -> None:
    started = time.monotonic()
    outcomes = [project.against(*words) for _ in range(runs)]
    rows = [parse_row(result) for _, result in outcomes]
    print(f"{title}: {sum(status for status, _ in outcomes)} of {runs} runs fail,",
          f"{sum(row['verdict'] == 'regression' for row in rows)} for {BENCHMARK};",
          f"median ratio {statistics.median(row['ratio'] for row in rows):.4f};",
          f"{(time.monotonic() - started) / runs:.1f} s a run", flush=True)


@busy_machine()
def gate(project: Project, runs: int, percent: float, part: float, *words: str) -> None:
    project.plant(part)
    repeat_gate(project, runs, f"{percent}% planted", *words)
    project.reset()
    project.comment()
    repeat_gate(project, runs, "only a comment", *words)


def by_instructions(project: Project, runs: int) -> None:
    metric = ("--metric", "instructions")
    gate(project, runs or 20, 2, project.part_for(2, *metric), *metric)


def by_time(project: Project, runs: int) -> None:
    gate(project, runs or 20, 5, project.part_for(5, "--processes", "200"), "--threshold", "2")


@busy_machine()
def quiet_nights(project: Project, runs: int) -> None:
    alarms = looks = 0
    for _ in range(runs or 30):
        project.comment()
        status, report = project.spar(*NIGHT)
        alarms += status != 0 or report["status"] != "clear"
        looks += "last good commit" in report["stages"][0]["notes"]
    print(f"{alarms} of {runs or 30} nights raise an alarm; {looks} had suspects")


@busy_machine()
def slow_night(project: Project, part: float) -> bool:
    project.reset()
    shutil.rmtree(project.folder / "spar-out", ignore_errors=True)
    project.spar(*NIGHT)
    place = random.randrange(30)
    commits = [project.plant(part) if i == place else project.comment() for i in range(30)]
    started = time.monotonic()
    status, report = project.spar(*NIGHT)
    row = parse_row(report)
    print(f"{time.monotonic() - started:.0f} s:", row.get("sentence", row["verdict"]), flush=True)
    return (status == 1 and row.get("commit") == commits[place] and
            [each["name"] for each in row["functions"][:1]] == ["checksum"])


def slow_nights(project: Project, runs: int) -> None:
    part = project.part_for(10, "--processes", "200")
    named = sum(slow_night(project, part) for _ in range(runs or 10))
    print(f"{named} of {runs or 10} nights name the commit and the function")


def main() -> None:
    trials = {"instructions": by_instructions, "time": by_time, "quiet-nights": quiet_nights,
              "slow-nights": slow_nights}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trial", choices=trials)
    parser.add_argument("--spar", type=pathlib.Path, default=SOURCE / "build/spar")
    parser.add_argument("--runs", type=int, default=0, help="instead of the usual number")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_CACHE_HOME"] = f"{folder}/cache"
        trials[options.trial](Project(pathlib.Path(folder) / "a project", options.spar.resolve()),
                              options.runs)


if __name__ == "__main__":
    main()
