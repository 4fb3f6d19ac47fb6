#!/usr/bin/env python3
"""typical_mistakes.py SPAR

Runs `check --input-format`, with default settings, on the twenty wrong solutions of
tests/check/format/typical.py, and counts those that it finds and shrinks to the smallest size."""
import json
import os
import pathlib
import runpy
import subprocess
import sys
import tempfile
from typing import Any

SOURCE = pathlib.Path(__file__).resolve().parents[1]
TYPICAL = runpy.run_path(str(SOURCE / "tests/check/format/typical.py"))


def check(spar: str, problem: Any) -> Any:
    with tempfile.TemporaryDirectory() as folder:
        for name in "right", "wrong":
            pathlib.Path(folder, f"{name}.py").write_text(TYPICAL[f"{name}_code"](problem))
        run = subprocess.run([spar, "check", "wrong.py", "--ref", "right.py", "--input-format",
                              problem.format, "--seed", "1", "--json"], cwd=folder,
                             capture_output=True)
    return json.loads(run.stdout)


def main(spar: str) -> None:
    found = smallest = 0
    for problem in TYPICAL["PROBLEMS"]:
        result = check(spar, problem)
        sizes = [TYPICAL["size_of"](each["input"]) for each in result["problems"][0]["findings"]]
        least = TYPICAL["size_of"](problem.smallest)
        print(f"{problem.name}: {sizes or 'not found'}, of at least {least},",
              f"in {result['seconds']:.1f} s", flush=True)
        found += bool(sizes)
        smallest += sizes == [least]
    print(f"{found} found, and {smallest} shrunk to the smallest size")


if __name__ == "__main__":
    main(os.path.abspath(sys.argv[1]))
