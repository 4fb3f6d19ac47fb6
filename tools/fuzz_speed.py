#!/usr/bin/env python3
"""Holds `spar fuzz` on one harness to libFuzzer by hand, afl-fuzz by hand and an older spar.

Everything runs on one core, in turns, from the same seeds and under the same sanitizers. It prints
medians, and each ratio beside its target. Without sources, it takes the sound JSON example."""
import argparse
import json
import os
import pathlib
import re
import resource
import shlex
import shutil
import statistics
import subprocess
import tempfile
from typing import Callable, NamedTuple

EXAMPLE = pathlib.Path(__file__).resolve().parents[1] / "examples/fuzz-json"
BY_HAND = ["-O1", "-gline-tables-only", "-w", "-DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION"]
AFL_SETTINGS = {"AFL_QUIET": "1", "AFL_NO_UI": "1", "AFL_SKIP_CPUFREQ": "1", "AFL_NO_AFFINITY": "1",
                "AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES": "1", "AFL_DONT_OPTIMIZE": "1"}
ROWS = ("builds", "rates", "lines")


class Outcome(NamedTuple):
    executions: float
    corpus: pathlib.Path


def cpu_seconds() -> float:
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def figure(name: str, text: str) -> float:
    found = re.search(name + r" *: *([\d.]+)", text)
    if not found:
        raise SystemExit(f"no {name} in:\n{text}")
    return float(found.group(1))


class Bench:
    """One harness. Its first source is copied, so that it can be edited."""

    def __init__(self, options: argparse.Namespace, scratch: pathlib.Path) -> None:
        self.options, self.scratch = options, scratch
        self.sources = [os.path.abspath(each) for each in options.sources]
        self.flags = shlex.split(options.compile_flags)
        self.edited = scratch / pathlib.Path(self.sources[0]).name
        shutil.copy(self.sources[0], self.edited)
        self.flags.append(f"-iquote{os.path.dirname(self.sources[0])}")
        self.sources[0] = str(self.edited)
        self.seeds = scratch / "seeds"
        if options.seeds:
            shutil.copytree(options.seeds, self.seeds)
        self.seeds.mkdir(exist_ok=True)
        (self.seeds / "line").write_text("\n")
        self.cache = scratch / "cache"

    def run(self, *command: object, **settings: str) -> str:
        is_spar = "--json" in command
        environment = {**os.environ, "XDG_CACHE_HOME": str(self.cache), **settings}
        done = subprocess.run([str(word) for word in command], env=environment, text=True,
                              capture_output=True, errors="replace", check=False)
        if done.returncode not in (0, 1 if is_spar else 0):
            raise SystemExit(f"{command[0]} ended with {done.returncode}:\n{done.stderr[-2000:]}")
        return done.stdout if is_spar else done.stderr

    def spar(self, program: str, *options: object) -> str:
        return self.run(program, "fuzz", *self.sources, f"--compile-flags={shlex.join(self.flags)}",
                        "--json", *options)

    def compile(self, compiler: str, name: str, sanitizers: str, **settings: str) -> None:
        is_cxx = any(not each.endswith(".c") for each in self.sources)
        self.run(compiler + "++" * is_cxx, *BY_HAND, f"-fsanitize={sanitizers},fuzzer",
                 *self.sources, *self.flags, "-o", self.scratch / name, **settings)

    def build_with(self, program: str, *options: str) -> None:
        self.spar(program, "--replay", self.seeds / "line", *options)

    def fuzz_with(self, program: str, folder: pathlib.Path, *options: str) -> Outcome:
        printed = self.spar(program, "--time", f"{self.options.seconds}s", "--jobs=1", "--seeds",
                            self.seeds, "--out", folder, *options)
        return Outcome(json.loads(printed)["problems"][0]["cases"], folder / "fuzz")

    def libfuzzer(self, folder: pathlib.Path) -> Outcome:
        said = self.run(self.scratch / "libfuzzer", f"-max_total_time={self.options.seconds}",
                        "-print_final_stats=1", f"-artifact_prefix={folder}/", folder, self.seeds)
        # It stops only at the first whole second past its time.
        seconds = int(re.findall(r"Done \d+ runs in (\d+) second", said)[0])
        return Outcome(figure("executed_units", said) * self.options.seconds / seconds, folder)

    def afl(self, folder: pathlib.Path) -> Outcome:
        self.run("afl-fuzz", "-i", self.seeds, "-o", folder, "-V", self.options.seconds, "-c", "0",
                 "--", self.scratch / "afl", **AFL_SETTINGS)
        stats = (folder / "default/fuzzer_stats").read_text()
        return Outcome(figure("execs_done", stats), folder / "default/queue")

    def lines(self, corpus: pathlib.Path) -> float:
        kept = [path for name in ("corpus", "libfuzzer", "queue") for path in corpus.rglob(name)]
        seeds = [f"--seeds={each}" for each in kept or [corpus]]
        printed = self.spar(self.options.spar, "--coverage", "--out", self.scratch / "out", *seeds)
        return float(json.loads(printed)["problems"][0]["coverage"]["covered"])


def report(what: str, ours: float, theirs: float, against: str, target: str) -> None:
    digits = 2 if theirs < 1000 else 0
    print(f"| {what} | {ours:,.{digits}f} | {theirs:,.{digits}f}, {against} | {ours / theirs:.2f} "
          f"| {target} |", flush=True)


def cost_of(work: Callable[[], None]) -> float:
    before = cpu_seconds()
    work()
    return cpu_seconds() - before


def measure_builds(bench: Bench) -> None:
    """Each starts from an empty cache. The last leaves that warm for the other rows."""
    spar, old = bench.options.spar, bench.options.old
    ways = {"clang": lambda: bench.compile("clang", "plain", "address"),
            "address": lambda: bench.build_with(spar, "--sanitizer=address"),
            "default": lambda: bench.build_with(spar),
            **({"old": lambda: bench.build_with(old)} if old else {})}
    costs: dict[str, list[float]] = {name: [] for name in ways}
    for _ in range(bench.options.builds):
        shutil.rmtree(bench.cache, ignore_errors=True)
        for name, way in ways.items():
            costs[name].append(cost_of(way))
    cost = {name: statistics.median(each) for name, each in costs.items()}
    report("building with `--sanitizer address`, CPU s", cost["address"], cost["clang"], "clang",
           "at most 2")
    if old:
        report("building by default, CPU s", cost["default"], cost["old"], "the older spar",
               "at most 0.33")
    objects = set(bench.cache.rglob("*.o"))
    with bench.edited.open("a") as source:
        source.write("\nint spar_edit;\n")
    bench.build_with(spar)
    report("sources compiled after an edit to one", len(set(bench.cache.rglob("*.o")) - objects),
           len(bench.sources), "in all", "one source")


def measure_fuzzing(bench: Bench, counts_rates: bool, counts_lines: bool) -> None:
    spar, old = bench.options.spar, bench.options.old
    ways: dict[str, Callable[[pathlib.Path], Outcome]] = {
        "libFuzzer": bench.libfuzzer, "both": lambda at: bench.fuzz_with(spar, at)}
    bench.compile("clang", "libfuzzer", "address,undefined")
    if counts_rates:
        ways["alone"] = lambda at: bench.fuzz_with(spar, at, "--engine=libfuzzer")
    if counts_rates and old:
        ways["old"] = lambda at: bench.fuzz_with(old, at)
    if counts_lines:
        bench.compile("afl-clang-fast", "afl", "address,undefined", AFL_LLVM_CMPLOG="1",
                      **AFL_SETTINGS)
        ways["afl-fuzz"] = bench.afl
    rates: dict[str, list[float]] = {name: [] for name in ways}
    lines: dict[str, list[float]] = {name: [] for name in ("both", "libFuzzer", "afl-fuzz")}
    for _ in range(bench.options.runs):
        for name, way in ways.items():
            with tempfile.TemporaryDirectory(dir=bench.scratch) as folder:
                outcome = way(pathlib.Path(folder))
                rates[name].append(outcome.executions / bench.options.seconds)
                if counts_lines and name in lines:
                    lines[name].append(bench.lines(outcome.corpus))
    if counts_rates:
        report_rates({name: statistics.median(each) for name, each in rates.items()})
    if counts_lines:
        covered = {name: statistics.median(each) for name, each in lines.items()}
        for name in ("libFuzzer", "afl-fuzz"):
            report(f"`both`, lines in {bench.options.seconds} s", covered["both"], covered[name],
                   f"{name} by hand", "at least 1")


def report_rates(rate: dict[str, float]) -> None:
    report("`--engine libfuzzer`, executions a second", rate["alone"], rate["libFuzzer"],
           "libFuzzer by hand", "at least 0.9")
    report("`both`, executions a second", rate["both"], rate["libFuzzer"], "libFuzzer by hand",
           "none")
    if "old" in rate:
        lead = rate["libFuzzer"] / rate["old"]
        target = "at least 2" if lead >= 3 else "none"
        report("`both`, executions a second", rate["both"], rate["old"], "the older spar",
               f"{target}, as libFuzzer has {lead:.1f} times its rate")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", nargs="*", help="the harness first")
    parser.add_argument("--compile-flags", default="")
    parser.add_argument("--seeds", help="a folder")
    parser.add_argument("--build", default="build", help="the folder that holds spar")
    parser.add_argument("--old", help="an older spar")
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=ROWS)
    parser.add_argument("--seconds", type=int, default=60, help="of each run")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--builds", type=int, default=1, help="how often to time each build")
    options = parser.parse_args()
    options.spar = os.path.abspath(os.path.join(options.build, "spar"))
    if not options.sources:
        options.sources = [EXAMPLE / "fuzz/read.c", EXAMPLE / "src/json.c"]
        options.compile_flags, options.seeds = "-DJSON_FIXED", EXAMPLE / "fuzz/seeds"
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    print("| | spar | against | ratio | target |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(options, pathlib.Path(scratch))
        if "builds" in options.rows:
            measure_builds(bench)
        if {"rates", "lines"} & set(options.rows):
            measure_fuzzing(bench, "rates" in options.rows, "lines" in options.rows)


if __name__ == "__main__":
    main()
