#!/usr/bin/env python3
"""fuzz_speed.py SPAR [SECONDS [ROUNDS]]

Fuzzes the sound JSON example in turns under spar, under afl-fuzz set up by hand and under
libFuzzer, all with AddressSanitizer and UndefinedBehaviorSanitizer, and prints the median rates."""
import json
import os
import pathlib
import re
import statistics
import subprocess
import sys
import tempfile
from typing import Callable

EXAMPLE = pathlib.Path(__file__).resolve().parents[1] / "examples/fuzz-json"
SOURCES = [str(EXAMPLE / "fuzz/read.c"), str(EXAMPLE / "src/json.c")]
SEEDS = str(EXAMPLE / "fuzz/seeds")
FLAGS = ["-O2", "-g", "-DJSON_FIXED", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
AFL_SETTINGS = {"AFL_QUIET": "1", "AFL_NO_UI": "1", "AFL_SKIP_CPUFREQ": "1",
                "AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES": "1"}


def run(command: list[str], folder: str, **settings: str) -> str:
    done = subprocess.run(command, cwd=folder, env={**os.environ, **AFL_SETTINGS, **settings},
                          check=True, capture_output=True, text=True, errors="replace")
    return done.stdout if "--json" in command else done.stderr


def figure(name: str, text: str) -> float:
    found = re.search(name + r" *: ([\d.]+)", text)
    assert found, text
    return float(found.group(1))


def spar_rate(spar: str, seconds: int, folder: str, *options: str) -> float:
    output = run([spar, "fuzz", *SOURCES, "--compile-flags=-DJSON_FIXED", "--seeds", SEEDS,
                  "--time", f"{seconds}s", "--json", *options], folder)
    return float(json.loads(output)["problems"][0]["rate"])


def afl_rate(programs: str, seconds: int, folder: str, *options: str) -> float:
    run(["afl-fuzz", "-i", SEEDS, "-o", "out", "-V", str(seconds), *options, "--",
         f"{programs}/{'cmplog' if options else 'plain'}"], folder)
    return figure("execs_per_sec", pathlib.Path(folder, "out/default/fuzzer_stats").read_text())


def libfuzzer_rate(programs: str, seconds: int, folder: str) -> float:
    said = run([f"{programs}/libfuzzer", f"-max_total_time={seconds}", "-print_final_stats=1", ".",
                SEEDS], folder)
    return figure("average_exec_per_sec", re.sub(": +", ": ", said))


def main(spar: str, seconds: int = 10, rounds: int = 3) -> None:
    with tempfile.TemporaryDirectory() as programs:
        build = [*FLAGS, *SOURCES, "-fsanitize=fuzzer", "-o"]
        run(["afl-clang-fast", *build, "plain"], programs)
        run(["afl-clang-fast", *build, "cmplog"], programs, AFL_LLVM_CMPLOG="1")
        run(["clang", *build, "libfuzzer"], programs)
        ways: dict[str, Callable[[str], float]] = {
            "afl-fuzz by hand": lambda at: afl_rate(programs, seconds, at),
            "afl-fuzz by hand, with CmpLog": lambda at: afl_rate(programs, seconds, at, "-c", "0"),
            "spar": lambda at: spar_rate(spar, seconds, at, "--jobs=1"),
            "spar --no-leaks": lambda at: spar_rate(spar, seconds, at, "--jobs=1", "--no-leaks"),
            "spar --jobs 2": lambda at: spar_rate(spar, seconds, at, "--jobs=2"),
            "libFuzzer": lambda at: libfuzzer_rate(programs, seconds, at)}
        rates: dict[str, list[float]] = {name: [] for name in ways}
        for _ in range(rounds):
            for name, way in ways.items():
                with tempfile.TemporaryDirectory() as folder:
                    rates[name].append(way(folder))
    by_hand = statistics.median(rates["afl-fuzz by hand"])
    for name, each in rates.items():
        rate = statistics.median(each)
        print(f"| {name} | {rate:,.0f} | {rate / by_hand:.2f} |")


if __name__ == "__main__":
    main(os.path.abspath(sys.argv[1]), *map(int, sys.argv[2:]))
