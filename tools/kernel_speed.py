#!/usr/bin/env python3
"""kernel_speed.py SPAR: what a kernel test costs, as medians of ratios from runs made by turns."""
import json
import pathlib
import statistics
import subprocess
import sys
import tempfile
from typing import Any

SOURCES = pathlib.Path(__file__).resolve().with_name("byte_sum")
ROUNDS = 5


def output(*command: object) -> Any:
    return json.loads(subprocess.check_output(list(map(str, command)), stderr=subprocess.DEVNULL))


def rate(spar: str, test: str, jobs: int, flags: str = "-O2") -> float:
    [result] = output(spar, "verify", SOURCES / test, SOURCES / "sum.c", "--time", "700ms",
                      "--jobs", jobs, f"--compile-flags={flags}", "--json")["problems"]
    return float(result["cases"] / result["seconds"])


def fastest_times(document: Any) -> dict[str, float]:
    times: dict[str, float] = {}
    for row in document["benchmarks"]:
        if row["run_type"] == "iteration":
            length = row["run_name"].split("/")[-1]
            times[length] = min(times.get(length, row["real_time"]), row["real_time"])
    return times


def compare_checking(spar: str) -> None:
    runs = [(rate(spar, "as_kernel.c", 1), rate(spar, "as_problem.c", 1),
             rate(spar, "as_problem.c", 1, "-DRAW"), rate(spar, "as_kernel.c", 2))
            for _ in range(ROUNDS)]
    print(f"one thread: {statistics.median(run[0] for run in runs):,.0f} cases a second")
    for name, over, under in [("over a problem in decimal", 0, 1), ("over one in raw bytes", 0, 2),
                              ("two threads over one", 3, 0)]:
        print(f"{name}: {statistics.median(run[over] / run[under] for run in runs):.2f}")


def compare_timing(spar: str, folder: str) -> None:
    subprocess.check_call(["cc", "-O2", "-c", SOURCES / "sum.c"], cwd=folder)
    subprocess.check_call(["c++", "-O2", SOURCES / "by_hand.cc", "sum.o", "-lbenchmark"],
                          cwd=folder)
    pairs = [(fastest_times(output(spar, "bench", SOURCES / "as_kernel.c", SOURCES / "sum.c",
                                   "--json", "--each", "100ms", "--filter",
                                   "best/.*/(16|256|4096|65536)$")),
              fastest_times(output(f"{folder}/a.out", "--benchmark_format=json",
                                   "--benchmark_min_time=0.01", "--benchmark_repetitions=12")))
             for _ in range(ROUNDS)]
    for length in pairs[0][0]:
        ratio = statistics.median(ours[length] / theirs[length] for ours, theirs in pairs)
        print(f"bench over a hand-written benchmark, at {length}: {ratio:.2f}")


if __name__ == "__main__":
    compare_checking(sys.argv[1])
    with tempfile.TemporaryDirectory() as scratch:
        compare_timing(sys.argv[1], scratch)
