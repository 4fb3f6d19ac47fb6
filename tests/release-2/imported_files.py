"""Result files that the second release read wrongly. `stored/imported.db` holds their first nights.

Run with a program and a database, it imports those nights, each kind as a suite of its own."""
import json
import os
import subprocess
import sys
import tempfile

NIGHTS = 8
RULE = "-" * 79


def wobble(night, value):
    return round(value * (1 + 0.001 * (night * 7 % 5)) + 0.01 * night, 3)


def go_package(path, time):
    return f"pkg: {path}\n" + "".join(
        f"BenchmarkEncode-4 \t1000\t{time + turn / 100:.3f} ns/op\t16 B/op\n" for turn in range(4))


def packages(night, times=(("cart", 100), ("stock", 900))):
    return "".join(go_package(path, wobble(night, time)) for path, time in times)


def appended(night):
    return "".join(go_package("cart", wobble(night, 100) + turn / 10) for turn in range(3))


def catch2(night, times=(("small", 100), ("large", 900))):
    return "".join(f"{RULE}\n{title}\n{RULE}\nt.cpp:1\n{'.' * 79}\n\nbenchmark name samples\n"
                   f"{RULE}\nsort 100 1 1 ms\n {wobble(night, time)} ns 1 ns 1 ns\n"
                   " 1 ns 1 ns 1 ns\n\n" for title, time in times)


def console(night):
    rows = [("BM_running_mean", 10, 5000), *[("BM_a", 100, 5000)] * 3, ("BM_a_mean", 100, 3),
            ("BM_a_iqr", 1, 3)]
    return "Benchmark Time CPU Iterations\n" + "".join(
        f"{name} {wobble(night, time)} ns {wobble(night, time)} ns {count}\n"
        for name, time, count in rows)


def hyperfine(night):
    return json.dumps({"results": [
        {"command": name, "times": [wobble(night, 5)] * 4, "memory_usage_byte": [2**26] * 4}
        for name in ("large", "small")]})


def history(last_night):
    suites = {
        "go": [("BenchmarkHash", 1000, "ns/op\t 1024.00 MB/s")],
        "jmh": [("parse", 5, "ops/ms")],
        "googlecpp": [(f"BM_a_{kind}", time, "ns/iter")
                      for kind, time in (("mean", 50), ("median", 50), ("stddev", 2))],
        "customSmallerIsBetter": [("heap", 20, "MB"), ("spill", 400, "MB/s")],
        "customBiggerIsBetter": [("pack", 400, "MB/s"), ("score", 70, "points")]}
    return "window.BENCHMARK_DATA = " + json.dumps({"entries": {tool: [
        {"commit": {"id": f"c{night}"}, "date": 1.7e12 + 8.64e7 * night, "tool": tool,
         "benches": [{"name": name, "value": wobble(night, value), "unit": unit}
                     for name, value, unit in benches]} for night in range(last_night + 1)]
        for tool, benches in suites.items()}})


KINDS = (packages, appended, catch2, console, hyperfine)


def options_for(kind, night):
    return ("--suite", kind.__name__, "--date", f"2026-01-{night + 1:02d}")


def store(program, db):
    files = [(kind(night), options_for(kind, night)) for kind in KINDS for night in range(NIGHTS)]
    for text, options in [*files, (history(NIGHTS - 1), ())]:
        with open("results", "w") as file:
            file.write(text)
        subprocess.run([program, "import", "results", "--db", db, "--judge", *options], check=True)


if __name__ == "__main__":
    paths = [os.path.abspath(word) for word in sys.argv[1:]]
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        store(*paths)
