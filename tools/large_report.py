#!/usr/bin/env python3
"""Times writing and opening the report on 1,000 nights of 200 benchmarks.

Usage: tools/large_report.py [SPAR]
"""
import contextlib
import json
import os
import pathlib
import random
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time

NIGHTS = 1000
NAMES = [f"grid/{solver}/family{family}/{size}" for solver in ("reference", "best", "plain", "wide")
         for family in range(10) for size in (10, 32, 100, 316, 1000)]


def fill_history(spar: str, out: pathlib.Path) -> None:
    """Imports one night and makes up the rest. One benchmark in ten slows down at some point."""
    first = out / "first.json"
    first.write_text(json.dumps({"benchmarks": [{"name": n, "real_time": 1000} for n in NAMES]}))
    subprocess.run([spar, "import", first, "--out", out, "--date", "2020-01-01"], check=True,
                   stdout=subprocess.DEVNULL)
    chance = random.Random(1)
    steps = [chance.randrange(10 * NIGHTS) for _ in NAMES]
    with contextlib.closing(sqlite3.connect(out / "history.db")) as db, db:
        for run in range(2, NIGHTS + 1):
            db.execute("INSERT INTO runs (id, machine_id, date, source, commit_id, fingerprint)"
                       " VALUES (?, 1, strftime('%Y-%m-%dT%H:%M:%SZ', '2020-01-01', ?), '', ?, '')",
                       (run, f"{run} days", f"{chance.getrandbits(160):040x}"))
            db.executemany("INSERT INTO results VALUES (?, ?, ?, 0.02, 12)", [
                (run, i + 1, (1.2e-6 if run > step else 1e-6) * chance.lognormvariate(0, 0.017))
                for i, step in enumerate(steps)])


def median_seconds(command: list[str]) -> float:
    times = []
    for _ in range(3):
        started = time.perf_counter()
        subprocess.run(command, check=True, capture_output=True)
        times.append(time.perf_counter() - started)
    return statistics.median(times)


def chromium(folder: str, picture: pathlib.Path) -> list[str]:
    """The start of a command that photographs a page."""
    return ["chromium", "--headless", "--disable-gpu", "--disable-background-networking",
            "--disable-component-update", "--disable-sync", "--no-first-run",
            f"--user-data-dir={folder}/profile", f"--screenshot={picture}",
            *(["--no-sandbox"] if os.geteuid() == 0 else [])]


def main() -> None:
    spar = sys.argv[1] if len(sys.argv) > 1 else "build/spar"
    with tempfile.TemporaryDirectory() as folder:
        page = pathlib.Path(folder) / "report.html"
        fill_history(spar, page.parent)
        written = median_seconds([spar, "report", "--out", folder])
        print(f"written in {written:.2f} s, {page.stat().st_size / 1e6:.1f} MB")
        opened = median_seconds([*chromium(folder, page.with_suffix(".png")), page.as_uri()])
        print(f"opened in {opened:.2f} s, starting Chromium included")


if __name__ == "__main__":
    main()
