#!/usr/bin/env python3
"""Times `spar solve` far past the judges' sizes, with GNU time for the peak memory."""
import pathlib
import statistics
import subprocess
import tempfile
import time

SPAR = str(pathlib.Path(__file__).resolve().parents[2] / "build" / "spar")

# problem, family, size, solver, runs
INPUTS = [("hexant", "all", 22, "reference", 21), ("hexant", "all", 27, "reference", 5),
          ("hexant", "all", 44, "best", 5), ("hexant", "all", 48, "best", 1),
          ("waypoints", "corners", 12, "best", 5), ("waypoints", "corners", 13, "best", 5),
          ("wallbreak", "random20", 10000, "best", 5), ("wallbreak", "maze", 10000, "best", 5),
          ("wallbreak", "random39", 10000, "best", 5), ("deadend", "loops", 10000, "best", 5)]


def solve(problem: str, path: str, solver: str) -> tuple[float, int]:
    started = time.perf_counter()
    run = subprocess.run(["time", "-f", "%M", SPAR, "solve", problem, path, "--solver", solver],
                         check=True, capture_output=True, text=True)
    return time.perf_counter() - started, int(run.stderr.split()[-1])


def main() -> None:
    for problem, family, size, solver, runs in INPUTS:
        with tempfile.NamedTemporaryFile() as file:
            subprocess.run([SPAR, "gen", problem, "--family", family, "--size", str(size),
                            "--seed", "1"], check=True, stdout=file)
            seconds, kilobytes = zip(*(solve(problem, file.name, solver) for _ in range(runs)))
        print(f"{problem}/{solver}/{family}/{size}: {statistics.median(seconds):.3f} s, "
              f"{max(kilobytes) / 1024:.0f} MB")


if __name__ == "__main__":
    main()
