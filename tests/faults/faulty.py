"""Runs faulty.c's program under each command."""
import concurrent.futures
import json
import shlex
import signal
import time

from spartest import BUILD, ProgramTest

FAULTY = BUILD / "tests/faults/faulty"
SOLUTION = FAULTY.with_name("faulty-solution")
CAN_FUZZ = FAULTY.with_name("faulty-fuzz").exists()
SMALLEST = "4 0\n"
PATIENCE = 120

OPTIONS = {
    "verify": ["--cases", 3000, "--seed", 1, "--jobs", 2, "--time-limit", "500ms"],
    "bench": ["--each", "1ms", "--repetitions", 2, "--inputs", 300, "--time-limit", "500ms"],
    "fuzz": ["--time", "1h", "--seed", 1, "--jobs", 1, "--time-limit", "500ms"],
    "check": ["--cases", 200, "--seed", 1, "--jobs", 1, "--time-limit", "300ms",
              "--memory-limit", "64M", "--jury-time-limit", "1s"],
}


def solution(fault):
    return f"{shlex.quote(str(SOLUTION))} {fault}"


def findings_of(stdout):
    return [found for problem in json.loads(stdout)["problems"] for found in problem["findings"]]


def summary(found):
    solver = "parse" if found["solver"] == "parser" else found["solver"]
    return found["verdict"], solver, found["input"]


class FaultyTest(ProgramTest):
    program = FAULTY

    def begin(self, command, problem, fault, out, *more):
        child = self.start(command, problem, *more, *OPTIONS[command], "--out", out, "--json",
                           env={"FAULT": fault})
        self.addCleanup(child.communicate)
        self.addCleanup(child.kill)
        return child

    def records(self, out):
        found = []
        for path in (self.folder / out).glob("findings/*/*.json"):
            try:
                found.append(json.loads(path.read_text()))
            except FileNotFoundError:
                pass  # a provisional one has just given way
        return found

    def wait_for(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            self.assertLess(time.monotonic(), deadline, "it never happened")
            time.sleep(0.02)

    def meet(self, command, problem, fault, *more, status=1, out=None):
        """Runs a command into a fault for its output. fuzz goes on until it has a finding."""
        out = out or f"{command}-{problem}-{fault}-{abs(hash(more))}"
        if "far" in fault:  # only the solver target goes past the reference, so it is to come first
            self.write(f"{out}/fuzz/{problem}/parser/afl/just-fuzzed", "")
        child = self.begin(command, problem, fault, out, *more)
        if command == "fuzz":
            self.wait_for(lambda: any(not each["provisional"] for each in self.records(out)))
            child.send_signal(signal.SIGINT)
            status = 130
        stdout, stderr = child.communicate(timeout=PATIENCE)
        self.assertEqual(child.returncode, status, f"{stdout}\n{stderr}")
        return stdout, stderr

    def assert_replay_fails(self, found, fault):
        program, *arguments = shlex.split(found["replay"])
        again = self.spar(*arguments, "--json", program=program, env={"FAULT": fault}, status=1)
        self.assertEqual([summary(each)[:2] for each in findings_of(again.stdout)],
                         [summary(found)[:2]])

    def each(self, check, rows):
        """Most rows wait on a callback that hangs, so several run at once."""
        with concurrent.futures.ThreadPoolExecutor(4) as pool:
            for row, outcome in [(row, pool.submit(check, *row)) for row in rows]:
                with self.subTest(row):
                    outcome.result()
