#!/usr/bin/env python3
"""Plants one-line changes in the solvers and the grid reader, and counts those that verify catches.

It works on a copy of the source tree, and records each result as it comes, so a run that is stopped
goes on where it left off. A result is kept until the files of its area change.
"""
import argparse
import collections
import contextlib
import dataclasses
import hashlib
import json
import os
import pathlib
import platform
import re
import resource
import shutil
import signal
import subprocess
import sys
from typing import Iterator

SOURCE = pathlib.Path(__file__).resolve().parents[1]
OTHER_CPU = "_neon.c" if platform.machine() == "x86_64" else "_avx2.c"
# Enough for the largest case, and a mutant that allocates for ever then does no harm.
MEMORY = 6 << 30


@dataclasses.dataclass(frozen=True)
class Area:
    files: str
    mutants: int
    problems: tuple[str, ...]


AREAS = {
    "wallbreak": Area("solvers/wallbreak/*.[ch]", 30, ("wallbreak",)),
    "waypoints": Area("solvers/waypoints/*.[ch]", 30, ("waypoints",)),
    "hexant": Area("solvers/hexant/*.[ch]", 20, ("hexant",)),
    "deadend": Area("solvers/deadend/*.[ch]", 10, ("deadend",)),
    "packing": Area("solvers/grid/*.[ch]", 10, ("deadend", "wallbreak")),
    "reader": Area("problems/grid/grid_read.c", 20, ("deadend", "wallbreak", "waypoints")),
}

# Cheapest first. The first is the least that plain verify does, with less patience for a hang.
CHECKS = {"verify": ("--cases", "150k", "--time-limit", "2s"), "limits": ("--limits",)}

SWAPS = {"<": "<=", "<=": "<", ">": ">=", ">=": ">", "==": "!=", "!=": "==", "+": "-", "-": "+",
         "&&": "||", "||": "&&", "&": "|", "|": "&", "^": "|", "<<": ">>", ">>": "<<",
         "+=": "-=", "-=": "+=", "|=": "=", "&=": "=", "^=": "|="}
WORDS = {"uint128": "uint64_t", "uint64_t": "uint32_t", "uint32_t": "uint16_t",
         "int64_t": "int32_t", "true": "false", "false": "true"}
# Comments, strings, characters and the preprocessor's lines.
NOT_CODE = re.compile(r"""/\*.*?\*/|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|^#[^\n]*""", re.S | re.M)
# A call or an assignment that is all of its line.
STATEMENT = re.compile(r"\s+(?!return)[\w*][\w.>\[\]*-]*(\(.*\)| [-+|&^]?= .*|\+\+|--);\s*$")


@dataclasses.dataclass(frozen=True)
class Mutant:
    file: str
    line: int
    before: str
    after: str


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def edits(code: str) -> Iterator[tuple[int, int, str]]:
    """Each change to a line, as the span that goes and the text that takes its place."""
    for token in re.finditer(r"(?<= )[-+<>=!&|^]+(?= |$)", code):
        if token[0] in SWAPS:
            yield *token.span(), SWAPS[token[0]]
    for token in re.finditer(r"\b\w+\b", code):
        if token[0] in WORDS:
            yield *token.span(), WORDS[token[0]]
        elif token[0].isdigit():
            yield *token.span(), str(int(token[0]) + 1)
            if int(token[0]) > 0:
                yield *token.span(), str(int(token[0]) - 1)
    for token in re.finditer(r"[!~](?=[\w(*])", code):
        yield *token.span(), ""
    if STATEMENT.match(code):
        yield len(code) - len(code.lstrip()), len(code.rstrip()), ";"


def mutants_of(path: pathlib.Path) -> Iterator[Mutant]:
    text = path.read_text()
    code = NOT_CODE.sub(lambda found: re.sub(r".", " ", found[0]), text)
    for number, (line, bare) in enumerate(zip(text.split("\n"), code.split("\n")), 1):
        for start, end, new in edits(bare):
            changed = line[:start] + new + line[end:]
            yield Mutant(str(path.relative_to(SOURCE)), number, line, changed)


def files_of(area: Area) -> list[pathlib.Path]:
    return [path for path in sorted(SOURCE.glob(area.files)) if not path.name.endswith(OTHER_CPU)]


def shuffled(area: Area, seed: int) -> list[Mutant]:
    """The order does not depend on line numbers, so an edit elsewhere leaves the choice alone."""
    mutants = [mutant for path in files_of(area) for mutant in mutants_of(path)]
    return sorted(mutants, key=lambda each: digest(seed, each.file, each.before, each.after))


def limit_memory() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))


class Copy:
    """A source tree to plant changes in, with its own build."""

    def __init__(self, folder: pathlib.Path, seed: int):
        self.tree, self.build, self.out = folder / "tree", folder / "build", folder / "out"
        self.seed = seed
        self.update()
        subprocess.run(["cmake", "-S", self.tree, "-B", self.build, "-G", "Ninja",
                        "-DCMAKE_BUILD_TYPE=Release", "-DSPAR_TESTS=OFF"],
                       check=True, stdout=subprocess.DEVNULL)
        self.sound_program = self.compile()
        if not self.sound_program:
            sys.exit(f"the unchanged source does not build in {self.build}")

    def update(self) -> None:
        """Only what differs is written, so that the build stays incremental."""
        listed = subprocess.check_output(["git", "ls-files", "-z"], cwd=SOURCE, text=True)
        names = set(listed.split("\0")[:-1])
        for path in self.tree.rglob("*"):
            if path.is_file() and str(path.relative_to(self.tree)) not in names:
                path.unlink()
        for name in names:
            copy = self.tree / name
            if not copy.exists() or copy.read_bytes() != (SOURCE / name).read_bytes():
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(SOURCE / name, copy)

    def compile(self) -> str | None:
        """A digest of the program, or None if it does not build."""
        built = subprocess.run(["ninja", "-C", self.build, "spar"], capture_output=True)
        return digest((self.build / "spar").read_bytes()) if built.returncode == 0 else None

    @contextlib.contextmanager
    def planted(self, mutant: Mutant) -> Iterator[None]:
        path = self.tree / mutant.file
        original = path.read_text()
        lines = original.split("\n")
        lines[mutant.line - 1] = mutant.after
        path.write_text("\n".join(lines))
        try:
            yield
        finally:
            path.write_text(original)

    def first_record(self) -> str | None:
        """verify saves a finding as soon as it is seen, before it is shrunk."""
        for record in self.out.glob("findings/*/*.json"):
            with contextlib.suppress(FileNotFoundError):  # a shorter input has taken its place
                return str(json.loads(record.read_text())["cause"])
        return None

    def verify(self, problem: str, options: tuple[str, ...]) -> str | None:
        """What verify objects to, or None."""
        shutil.rmtree(self.out, ignore_errors=True)
        command = [str(self.build / "spar"), "verify", problem, *options, "--seed", str(self.seed),
                   "--jobs", "1", "--out", str(self.out)]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True,
                              start_new_session=True, preexec_fn=limit_memory) as run:
            try:
                while not (cause := self.first_record()) and run.returncode is None:
                    with contextlib.suppress(subprocess.TimeoutExpired):
                        errors = run.communicate(timeout=0.1)[1]
            finally:
                if run.returncode is None:
                    os.killpg(run.pid, signal.SIGKILL)
        return cause or (errors.strip().split("\n")[-1] or "it died" if run.returncode else None)

    def objection(self, area: Area) -> tuple[str, str]:
        """The check that catches the program as it is built, and what it says."""
        for check, options in CHECKS.items():
            for problem in area.problems:
                if cause := self.verify(problem, options):
                    return check, cause
        return "survived", ""

    def judge(self, area: Area, mutant: Mutant) -> tuple[str, str]:
        with self.planted(mutant):
            program = self.compile()
            if program in (None, self.sound_program):
                return "same program" if program else "does not compile", ""
            return self.objection(area)


class Results:
    """Outcomes by key, in a file with a line for each. The last line for a key counts."""

    def __init__(self, path: pathlib.Path):
        self.path = path
        lines = path.read_text().splitlines() if path.exists() else []
        self.outcomes: dict[str, str] = {each["key"]: each["outcome"]
                                         for each in map(json.loads, lines)}

    def add(self, key: str, outcome: str, **details: object) -> None:
        self.outcomes[key] = outcome
        with self.path.open("a") as file:
            print(json.dumps({"key": key, "outcome": outcome, **details}), file=file)


def require_sound(copy: Copy, results: Results, area: Area, version: str) -> None:
    """If the unchanged program failed, every mutant would seem to be caught."""
    for problem in area.problems:
        key = digest(problem, version if len(area.problems) == 1 else "")
        if key not in results.outcomes:
            copy.compile()
            outcome, cause = copy.objection(dataclasses.replace(area, problems=(problem,)))
            if cause:
                sys.exit(f"the unchanged program fails {outcome}: {cause}")
            results.add(key, "sound", problem=problem)


def measure(copy: Copy, results: Results, area: Area, again: list[str]) -> dict[Mutant, str]:
    """Changes that do not compile, or compile to the same program, give way to the next."""
    version = digest(copy.seed, [path.read_bytes() for path in files_of(area)])
    require_sound(copy, results, area, version)
    outcomes: dict[Mutant, str] = {}
    for mutant in shuffled(area, copy.seed):
        if len(outcomes) == area.mutants:
            break
        key = digest(version, mutant)
        if key not in results.outcomes or f"{mutant.file}:{mutant.line}" in again:
            outcome, cause = copy.judge(area, mutant)
            results.add(key, outcome, cause=cause, **dataclasses.asdict(mutant))
            print(f"{mutant.file}:{mutant.line}: {outcome} {cause}", file=sys.stderr, flush=True)
        if results.outcomes[key] in (*CHECKS, "survived"):
            outcomes[mutant] = results.outcomes[key]
    return outcomes


def report(outcomes: dict[str, dict[Mutant, str]]) -> None:
    everything = {mutant: outcome for area in outcomes.values() for mutant, outcome in area.items()}
    for mutant, outcome in everything.items():
        if outcome == "survived":
            print(f"{mutant.file}:{mutant.line} survived\n"
                  f"  - {mutant.before.strip()}\n  + {mutant.after.strip()}\n")
    print("| area | changes | caught by `verify` | only by `--limits` | survived |")
    print("|---|---|---|---|---|")
    for name, area in {**outcomes, "all": everything}.items():
        counts = collections.Counter(area.values())
        print(f"| {name} | {len(area)} | {counts['verify']} | {counts['limits']} "
              f"| {counts['survived']} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=pathlib.Path, help="for the copy and the results")
    parser.add_argument("--area", choices=AREAS, action="append", help="only this; it may repeat")
    parser.add_argument("--seed", type=int, default=1, help="of the changes, and of verify")
    parser.add_argument("--again", metavar="FILE:LINE", action="append", default=[],
                        help="try this line's changes again, after a gap has been closed")
    arguments = parser.parse_args()
    folder = arguments.folder.resolve()
    copy = Copy(folder, arguments.seed)
    results = Results(folder / "results.jsonl")
    report({name: measure(copy, results, AREAS[name], arguments.again)
            for name in arguments.area or AREAS})


if __name__ == "__main__":
    main()
