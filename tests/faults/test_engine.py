"""What the commands share, beyond the table of faults."""
import json
import os
import pathlib
import signal
import time
from xml.etree import ElementTree

from faulty import CAN_FUZZ, SMALLEST, FaultyTest, findings_of, solution, summary
from spartest import BUILD


class Engine(FaultyTest):
    def inputs(self, out):
        return [path for path in (self.folder / out).glob("findings/*/*")
                if path.suffix in (".in", ".bytes", ".draws")]

    def test_a_failure_is_saved_before_it_is_shrunk(self):
        def check(command):
            more = [solution("wrong")] if command == "check" else []
            child = self.begin(command, "full", "wrong,shrink-hang", command, *more)
            self.wait_for(lambda: self.records(command))
            child.kill()
            [record] = self.records(command)
            self.assertTrue(record["provisional"])
            self.assert_replay_fails({**record, "input": None}, "wrong")

        self.each(check, [("verify",), ("bench",), ("check",)])

    def test_a_later_run_shrinks_what_a_killed_one_left(self):
        child = self.begin("bench", "full", "wrong,shrink-hang", "out")
        self.wait_for(lambda: self.records("out"))
        child.kill()
        self.spar("verify", "full", "--cases", 1, "--out", "out", env={"FAULT": "wrong"}, status=1)
        self.assertEqual([path.read_text() for path in self.inputs("out")], [SMALLEST])

    def test_ctrl_c_keeps_the_finding_while_a_callback_hangs(self):
        child = self.begin("verify", "full", "wrong,shrink-hang,explain-hang", "out")
        self.wait_for(lambda: self.records("out"))
        child.send_signal(signal.SIGINT)
        stdout, _ = child.communicate(timeout=60)
        self.assertEqual(child.returncode, 130)
        [found] = findings_of(stdout)
        self.assertTrue((self.folder / found["file"]).exists())

    def test_one_fault_is_one_file_whichever_commands_meet_it(self):
        for command in "bench", "verify":
            self.meet(command, "bare", "wrong", out="out")
        self.assertEqual([path.read_text() for path in self.inputs("out")], [SMALLEST])

    def test_a_generator_that_redraws_is_shrunk(self):
        [found] = findings_of(self.meet("verify", "bare", "wrong,redraws")[0])
        self.assertEqual((found["input"], found["minimal"]), (SMALLEST, True))

    def test_a_fault_that_needs_other_inputs_in_its_batch_replays(self):
        for command in "verify", "bench":
            [found] = findings_of(self.meet(command, "bare", "neighbour")[0])
            self.assertEqual(summary(found), ("wrong-answer", "fast", SMALLEST))
            self.assert_replay_fails(found, "neighbour")

    def test_a_solver_is_not_accused_on_the_word_of_one_that_is_wrong(self):
        stdout = self.meet("verify", "bare", "last-wrong,far")[0]
        self.assertEqual([found["solver"] for found in findings_of(stdout)], ["last"])

    def test_bench_does_not_time_the_solver_that_verify_accuses(self):
        document = json.loads(self.meet("bench", "bare", "wrong,far")[0])
        timed = {row["name"].split("/")[1] for row in document["benchmarks"]}
        self.assertEqual(timed & {"fast", "best", "last"}, {"last"})

    def test_check_runs_beside_a_saved_input_that_kills_the_parser(self):
        self.write("out/findings/bare/old.in", "7 7\n")
        self.write("gen.sh", "#!/bin/sh\necho 1 $(($1 % 9))\n").chmod(0o755)
        self.meet("check", "bare", "parse-crash", solution("none"), "--gen", "./gen.sh", status=0,
                  out="out")

    def test_a_fault_is_seen_when_sigchld_is_inherited_as_ignored(self):
        self.write("crasher", SMALLEST)
        replays = [["verify", "--input"]] + [["fuzz", "--replay"]] * CAN_FUZZ
        for command, option in replays:
            run = self.spar(command, "bare", option, "crasher", "--json", status=1,
                            env={"FAULT": "solve-crash"},
                            preexec_fn=lambda: signal.signal(signal.SIGCHLD, signal.SIG_IGN))
            self.assertEqual([found["verdict"] for found in findings_of(run.stdout)], ["crash"])

    def test_threads_that_cannot_start_are_not_the_generators_fault(self):
        run = self.spar("verify", "bare", "--jobs", 1000, env={"OMP_STACKSIZE": "1000G"}, status=3)
        self.assertIn("threads could not be started", run.stderr)

    def test_junit_names_differ_for_a_solver_with_two_findings(self):
        self.write("out/findings/bare/0.in", "4 0\n")
        self.write("out/findings/bare/1.in", "5 0\n")
        self.spar("verify", "bare", "--cases", 9, "--out", "out", "--junit", "junit.xml",
                  "--jobs", 1, env={"FAULT": "wrong,five-crash"}, status=1)
        cases = list(ElementTree.parse(self.folder / "junit.xml").iter("testcase"))
        self.assertEqual(sum(case.find("failure") is not None for case in cases), 2)
        self.assertEqual(len({case.get("name") for case in cases}), len(cases))

    def test_plain_verify_runs_its_least_set_however_late_it_is(self):
        child = self.start("verify", "deadend", "--jobs", 1, "--json", program=BUILD / "spar")
        self.addCleanup(child.kill)
        self.hold_up(child, seconds=5.5)
        stdout, _ = child.communicate(timeout=120)
        self.assertGreaterEqual(json.loads(stdout)["problems"][0]["cases"], 150000)

    def hold_up(self, child, seconds):
        """Stops the run's first round, as a machine that is too busy would."""
        children = pathlib.Path(f"/proc/{child.pid}/task/{child.pid}/children")
        while not children.read_text():
            pass
        child.send_signal(signal.SIGSTOP)
        for pid in children.read_text().split():
            os.kill(int(pid), signal.SIGSTOP)
        time.sleep(seconds)
        for pid in children.read_text().split():
            os.kill(int(pid), signal.SIGCONT)
        child.send_signal(signal.SIGCONT)


class Shards(FaultyTest):
    def setUp(self):
        super().setUp()
        self.shards = [self.spar("verify", "--cases", 500, "--seed", 1, "--shard", f"{part}/2",
                                 "--json", env={"FAULT": "wrong"}, status=1).stdout
                       for part in (1, 2)]

    def merge(self, first, status):
        return self.spar("merge", self.write("1.json", first), self.write("2.json", self.shards[1]),
                         status=status)

    def test_a_finding_keeps_its_label(self):
        merged = self.merge(self.shards[0], status=1).stdout
        self.assertEqual((merged.count("(minimal)"), merged.count("(no smaller input fails)")),
                         (1, 1))

    def test_a_shard_saved_as_utf16_is_read(self):
        self.merge(self.shards[0].encode("utf-16"), status=1)

    def test_a_shard_with_other_problems_than_its_run_is_damaged(self):
        renamed, dropped = json.loads(self.shards[0]), json.loads(self.shards[0])
        renamed["problems"][0]["name"] = "bar"
        dropped["problems"].pop()
        for document in renamed, dropped:
            self.assertIn("1.json is a damaged shard", self.merge(json.dumps(document), 2).stderr)
