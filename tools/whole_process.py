#!/usr/bin/env python3
"""Times `spar solve wallbreak FILE`, from start to exit, beside the plain C program of
plain_wallbreak.c. On a tiny grid that program is trivial, and what is left is start-up."""
import argparse
import os
import pathlib
import statistics
import subprocess
import sys
import tempfile
import time

HERE = pathlib.Path(__file__).resolve().parent
SIZES_AND_RUNS = {"start-up": (3, 2000), "large": (3000, 30)}


def seconds_of(command: list[str], discard: int) -> float:
    actions = [(os.POSIX_SPAWN_DUP2, discard, 1)]
    started = time.perf_counter()
    child = os.posix_spawn(command[0], command, os.environ, file_actions=actions)
    if os.waitpid(child, 0)[1] != 0:
        sys.exit(f"{command[0]} failed")
    return time.perf_counter() - started


def medians(commands: list[list[str]], runs: int) -> list[float]:
    """The commands take turns, so that a slow moment falls on all alike."""
    with open(os.devnull, "wb") as discard:
        turns = [[seconds_of(each, discard.fileno()) for each in commands] for _ in range(runs)]
    return [statistics.median(times) for times in zip(*turns)]


def measure(spar: str, folder: pathlib.Path, size: int, runs: int) -> None:
    plain, grid = str(folder / "plain"), folder / "grid.in"
    subprocess.run([os.environ.get("CC", "cc"), "-O3", HERE / "plain_wallbreak.c", "-o", plain],
                   check=True)
    grid.write_bytes(subprocess.check_output(
        [spar, "gen", "wallbreak", "--family", "random20", "--size", str(size), "--seed", "1"]))
    commands = [[spar, "solve", "wallbreak", str(grid)], [plain, str(grid)]]
    answers = {subprocess.check_output(each, text=True).strip() for each in commands}
    if len(answers) != 1:
        sys.exit(f"the programs disagree: {answers}")
    ours, theirs = medians(commands, runs)
    print(f"{size} x {size}, answer {answers.pop()}, medians of {runs} runs")
    print(f"spar {ours * 1e3:.3f} ms, plain C {theirs * 1e3:.3f} ms")
    print(f"spar is {theirs / ours:.2f} times as fast")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=SIZES_AND_RUNS)
    parser.add_argument("--build", type=pathlib.Path, default=HERE.parent / "build")
    parser.add_argument("--size", type=int)
    parser.add_argument("--runs", type=int)
    options = parser.parse_args()
    size, runs = SIZES_AND_RUNS[options.what]
    with tempfile.TemporaryDirectory() as folder:
        measure(str(options.build / "spar"), pathlib.Path(folder), options.size or size,
                options.runs or runs)


if __name__ == "__main__":
    main()
