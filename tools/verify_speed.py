#!/usr/bin/env python3
"""Measures verify: against the usual shell loop, on more threads, on more ranks, and its memory."""
import argparse
import json
import os
import pathlib
import statistics
import subprocess
import tempfile
import time

HERE = pathlib.Path(__file__).resolve().parent
BUILD = HERE.parent / "build"
SPAR = str(BUILD / "spar")
ROUNDS = 5

# Generate, run two programs, compare. All are small C programs: the loop at its best.
SHELL_LOOP = """for seed in $(seq "$2"); do
    "$1" gen wallbreak --family random30 --size 4 --seed "$seed" > case.in
    ./plain case.in > expected
    "$1" solve wallbreak case.in > actual
    cmp -s expected actual || exit 1
done"""


def seconds_of(command: list[str], folder: str | None = None) -> float:
    started = time.perf_counter()
    subprocess.run(command, check=True, cwd=folder, stdout=subprocess.DEVNULL)
    return time.perf_counter() - started


def verify_rate(command: list[str]) -> float:
    """Cases a second, by the run's own clock, which leaves out mpirun's start-up."""
    result = json.loads(subprocess.check_output([*command, "--seed", "1", "--json"]))
    return float(sum(each["cases"] for each in result["problems"]) / result["seconds"])


def show_ratio(title: str, new: list[str], old: list[str]) -> None:
    pairs = [(verify_rate(new), verify_rate(old)) for _ in range(ROUNDS)]
    ratios = sorted(first / second for first, second in pairs)
    print(f"{title}: {statistics.median(ratios):.2f} times (from {ratios[0]:.2f} to "
          f"{ratios[-1]:.2f}), {statistics.median(first for first, _ in pairs):,.0f} a second")


def shell_loop() -> None:
    cases = 1000
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["cc", "-O3", HERE / "plain_wallbreak.c", "-o", "plain"], cwd=folder,
                       check=True)
        pairs = [(verify_rate([SPAR, "verify", "wallbreak", "--exhaustive"]),
                  cases / seconds_of(["bash", "-c", SHELL_LOOP, "loop", SPAR, str(cases)], folder))
                 for _ in range(ROUNDS)]
    ours, loop = (statistics.median(rates) for rates in zip(*pairs))
    print(f"verify {ours:,.0f} a second, the shell loop {loop:,.0f}: {ours / loop:,.0f} times")


def threads() -> None:
    for cases in ["--exhaustive"], ["--cases", "1M"]:
        run = [SPAR, "verify", "wallbreak", *cases, "--jobs"]
        show_ratio(f"two threads over one, {' '.join(cases)}", [*run, "2"], [*run, "1"])


def ranks() -> None:
    run = ["verify", "wallbreak", "--cases", "2M", "--jobs", "1"]
    as_root = ["--allow-run-as-root"] if os.geteuid() == 0 else []
    mpirun = ["mpirun", *as_root, "--bind-to", "none", "-np", "2", str(BUILD / "spar-mpi")]
    show_ratio("two ranks over plain spar on one thread", [*mpirun, *run], [SPAR, *run])


def memory() -> None:
    """GNU time is a small parent. A child of this script would start from the script's own peak."""
    for cases in "1e6", "1e8":
        subprocess.run(["time", "-f", f"{cases} cases: %M KB at the peak, %e s", SPAR, "verify",
                        "deadend", "--cases", cases], check=True, stdout=subprocess.DEVNULL)


def main() -> None:
    measurements = {"shell-loop": shell_loop, "threads": threads, "ranks": ranks, "memory": memory}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=measurements)
    measurements[parser.parse_args().what]()


if __name__ == "__main__":
    main()
