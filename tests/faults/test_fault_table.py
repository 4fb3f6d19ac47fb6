"""Every command that meets a fault gives the same verdict, solver and input, and a replay."""
import itertools
import json
import sqlite3
import unittest

from faulty import CAN_FUZZ, SMALLEST, FaultyTest, findings_of, solution, summary

DEATHS = {"crash": "crash", "hang": "timeout", "exit": "crash"}
SOLVER_FAULTS = {
    "wrong": "wrong-answer", "wrong,far": "wrong-answer", "lane": "wrong-answer",
    "unwritten": "wrong-answer", "memory": "memory-limit",
    **{f"{callback}-{death}": verdict for callback in ("solve", "fits", "convert")
       for death, verdict in DEATHS.items()},
}


class FaultTable(FaultyTest):
    def check_finding(self, command, problem, fault, expected):
        [found] = findings_of(self.meet(command, problem, fault)[0])
        self.assertEqual(summary(found), expected)
        self.assertTrue(found["minimal"])
        saved = self.folder / found["file"]
        self.assertEqual(saved.read_text(), found["input"])
        record = json.loads(saved.with_suffix(".json").read_text())
        self.assertEqual([record[key] for key in ("kind", "cause", "replay")],
                         [found[key] for key in ("kind", "cause", "replay")])
        self.assert_replay_fails(found, fault)

    def check_solver_faults(self, command):
        self.each(self.check_finding, [(command, "bare", fault, (verdict, "fast", SMALLEST))
                                       for fault, verdict in SOLVER_FAULTS.items()])

    def check_parser_faults(self, command):
        self.each(self.check_finding, [
            (command, "full", f"parse-{death}", (verdict, "parse", "4 0"))
            for death, verdict in DEATHS.items()])

    def test_verify(self):
        self.check_solver_faults("verify")
        self.check_parser_faults("verify")

    def test_bench(self):
        self.check_solver_faults("bench")
        self.check_parser_faults("bench")

    @unittest.skipUnless(CAN_FUZZ, "built without AFL++")
    def test_fuzz(self):
        self.check_solver_faults("fuzz")
        self.check_parser_faults("fuzz")

    def test_check(self):
        def check(fault, verdict):
            [found] = findings_of(self.meet("check", "bare", "", solution(fault))[0])
            self.assertEqual((found["verdict"], found["input"]), (verdict, SMALLEST))
            self.assert_replay_fails(found, "")

        self.each(check, [("wrong", "wrong-answer"), ("crash", "crash"), ("hang", "timeout"),
                          ("memory", "memory-limit")])

    @unittest.skipUnless(CAN_FUZZ, "built without AFL++")
    def test_nightly_has_one_open_finding_for_a_fault(self):
        def check(fault, expected):
            self.spar("nightly", "bare", "--time", "8s", "--each", "1ms", "--jobs", 1, "--out",
                      fault, env={"FAULT": fault}, status=1)
            with sqlite3.connect(self.folder / fault / "history.db") as history:
                rows = history.execute("SELECT verdict, solver, input FROM findings").fetchall()
            self.assertEqual([summary(dict(zip(("verdict", "solver", "input"), row)))
                              for row in rows], [expected])

        self.each(check, [("wrong", ("wrong-answer", "fast", SMALLEST)),
                          ("lane", ("wrong-answer", "fast", SMALLEST)),
                          ("solve-crash", ("crash", "fast", SMALLEST)),
                          ("parse-crash", ("crash", "parse", "4 0"))])

    def test_trusted_code_that_dies_is_named_and_no_finding(self):
        def check(command, callback, role, death):
            more = [solution("none")] if command == "check" else []
            fault = f"{callback}-{death}" + (",far" if callback == "relation" else "")
            stdout, stderr = self.meet(command, "full", fault, *more, status=3)
            self.assertRegex(stderr, f"the {role}( callback)?( of full)? failed")
            self.assertFalse(stdout and findings_of(stdout))

        shared = {"reference": "reference", "generate": "generator", "print": "print",
                  "accepts": "accepts"}
        roles = {"verify": {**shared, "relation": "relation"}, "bench": shared,
                 "check": {**shared, "parse": "parser", "measure": "measure",
                           "enumerate": "enumeration", "length": "enumeration"}}
        self.each(check, [(command, callback, role, death) for command in roles
                          for callback, role in roles[command].items() for death in DEATHS])

    @unittest.skipUnless(CAN_FUZZ, "built without AFL++")
    def test_to_a_fuzzer_trusted_code_is_under_test_too(self):
        def check(callback, name):
            found = findings_of(self.meet("fuzz", "full", f"{callback}-crash")[0])[0]
            self.assertEqual((found["verdict"], found["solver"]), ("crash", name))
            self.assert_replay_fails(found, f"{callback}-crash")

        self.each(check, [("reference", "reference"), ("print", "print"), ("accepts", "accepts")])

    def test_a_callback_that_dies_after_the_failure_costs_only_its_own_work(self):
        def check(command, callback, death):
            fault = f"wrong,{callback}-{death}"
            more = [solution("wrong")] if command == "check" else []
            stdout = self.meet(command, "full", fault, *more)[0]
            [found] = findings_of(stdout)
            self.assertEqual(found["verdict"], "wrong-answer")
            if callback != "measure":
                self.assertEqual(found["input"], SMALLEST)
            self.assertEqual(bool(found["drawing"]), callback != "explain")
            self.assertRegex(" ".join(json.loads(stdout)["problems"][0]["notes"]),
                             callback.replace("length", "enumerat").rstrip("e") + ".* failed")

        callbacks = {"verify": ["explain", "shrink", "measure", "enumerate", "length"],
                     "bench": ["explain", "shrink"], "check": ["explain", "shrink"]}
        self.each(check, [(command, *row) for command in callbacks
                          for row in itertools.product(callbacks[command], DEATHS)])
