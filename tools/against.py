#!/usr/bin/env python3
"""How often `bench --against` accuses a build of being slower than itself, and how often it finds
the 10% slowdown planted in tests/bench/worker/slowed.c."""
import argparse
import json
import pathlib
import subprocess
import sys

PLANTED = "hexant/best/all/22"
UNCHANGED = f"^({PLANTED}|deadend/best/loops/10)$"


def finds_regression(new: pathlib.Path, old: pathlib.Path, names: str, more: list[str]) -> bool:
    command = [str(new), "bench", "--against", str(old), "--filter", names, "--json", *more]
    run = subprocess.run(command, capture_output=True, text=True)
    if run.returncode > 1 or not run.stdout:
        sys.exit(run.stderr)
    rows = json.loads(run.stdout)["benchmarks"]
    print(new.name, *(f"{row['ratio']:.3f} {row['verdict']}" for row in rows), file=sys.stderr)
    return run.returncode == 1


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=pathlib.Path,
                        default=pathlib.Path(__file__).resolve().parents[1] / "build")
    parser.add_argument("--runs", type=int, default=20)
    parser.add_argument("--processes", help="instead of spar's default")
    options = parser.parse_args()
    spar = options.build / "spar"
    slowed = options.build / "tests/bench/worker/bench-slowed"
    more = ["--processes", options.processes] if options.processes else []

    alarms = sum(finds_regression(spar, spar, UNCHANGED, more) for _ in range(options.runs))
    print(f"false alarms: {alarms} of {options.runs}")
    found = sum(finds_regression(slowed, spar, f"^{PLANTED}$", more) for _ in range(options.runs))
    print(f"planted slowdowns found: {found} of {options.runs}")


if __name__ == "__main__":
    main()
