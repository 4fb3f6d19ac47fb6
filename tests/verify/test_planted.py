"""Faults planted in solvers are found, shrunk, saved and replayed."""
import json
import shlex
import signal
import xml.etree.ElementTree as xml

from spartest import BUILD, ProgramTest

RUN = ("--cases", 3000, "--seed", 5, "--jobs", 2)


class Planted(ProgramTest):
    program = BUILD / "tests/verify/planted"

    def verify(self, plant, problem, *arguments, status=1):
        result = self.spar_json("verify", problem, *(arguments or RUN), env={"PLANT": plant},
                                status=status)
        return result["problems"][0]

    def only_finding(self, plant, problem="wallbreak", *arguments):
        result = self.verify(plant, problem, *arguments)
        self.assertEqual(len(result["findings"]), 1, result["findings"])
        return result["findings"][0]

    def assert_replays(self, plant, finding):
        self.assertEqual((self.folder / finding["file"]).read_text(), finding["input"])
        program, *arguments = shlex.split(finding["replay"])
        again = self.spar_json(*arguments, program=program, env={"PLANT": plant}, status=1)
        self.assertEqual([(each["verdict"], each["input"])
                          for each in again["problems"][0]["findings"]],
                         [(finding["verdict"], finding["input"])])
        self.spar(*arguments, program=program)

    def assert_run_was_whole(self, result):
        sound = self.verify("", "wallbreak", *RUN, "--out", "other", status=0)
        self.assertEqual((result["cases"], result["digest"]), (3000, sound["digest"]))

    def test_wrong_answer(self):
        result = self.verify("wrong", "wallbreak")
        finding, = result["findings"]
        self.assertEqual((finding["verdict"], finding["solver"]), ("wrong-answer", "planted"))
        self.assertEqual((finding["input"], finding["expected"], finding["actual"]),
                         ("1 4\n0110\n", "-1", "1"))
        self.assert_replays("wrong", finding)
        self.assert_run_was_whole(result)

    def test_shrinking_finds_its_way_out_of_a_dead_end(self):
        self.write("wide.in", "2 65\n" + ("0" * 65 + "\n") * 2)
        for arguments in RUN, ("--input", "wide.in"):
            finding = self.only_finding("dead-end", "wallbreak", *arguments)
            self.assertEqual(finding["input"], "1 33\n" + "0" * 33 + "\n")

    def test_the_least_set_reaches_one_row_of_one_word(self):
        self.only_finding("one-word", "wallbreak", "--cases", "150k", "--seed", 1)

    def test_rare_fault_shrinks_to_the_true_minimum(self):
        rows, columns = map(int, self.only_finding("no-detours")["input"].split()[:2])
        self.assertEqual(rows * columns, 12)  # as --exhaustive finds

    def test_fault_that_needs_a_large_input(self):
        self.assertEqual(self.only_finding("wide")["input"], "1 65\n" + "0" * 65 + "\n")

    def test_crash(self):
        result = self.verify("crash", "wallbreak")
        finding, = result["findings"]
        self.assertEqual((finding["verdict"], finding["input"], finding["expected"]),
                         ("crash", "3 1\n0\n1\n0\n", "3"))
        self.assertIn("SIGABRT", finding["detail"])
        self.assertIn("last words", finding["detail"])
        self.assert_replays("crash", finding)
        self.assert_run_was_whole(result)

    def test_solver_that_exits(self):
        self.assertEqual(self.only_finding("exit")["verdict"], "crash")

    def test_hang(self):
        result = self.verify("hang", "wallbreak", *RUN, "--time-limit", "500ms")
        finding, = result["findings"]
        self.assertEqual((finding["verdict"], finding["input"]), ("timeout", "3 1\n0\n1\n0\n"))
        self.assert_replays("hang", finding)
        self.assert_run_was_whole(result)

    def test_faults_in_one_lane_of_a_batch(self):
        for plant, verdict in ("lane", "wrong-answer"), ("lane-crash", "crash"):
            with self.subTest(plant):
                finding = self.only_finding(plant, "wallbreak", *RUN, "--out", plant)
                self.assertEqual((finding["verdict"], finding["input"]), (verdict, "1 3\n010\n"))
                self.assert_replays(plant, finding)

    def test_fault_that_needs_earlier_cases_is_said_to(self):
        finding = self.only_finding("wears-out")
        self.assertEqual((finding["solver"], finding["minimal"]), ("planted", False))
        self.assertIn("did not fail again", finding["detail"])

    def test_crash_that_never_repeats_is_still_a_finding(self):
        finding = self.only_finding("crash-once", "wallbreak", "--cases", 300, "--jobs", 1)
        self.assertEqual((finding["solver"], finding["verdict"]), ("planted", "crash"))
        self.assertIn("did not fail again", finding["detail"])

    def test_short_wait_that_never_repeats_is_no_finding(self):
        self.assert_run_was_whole(self.verify("slow-once", "wallbreak", *RUN, "--time-limit", "1s",
                                              status=0))

    def test_one_bug_in_two_solvers_is_one_finding(self):
        result = self.verify("twins", "wallbreak")
        self.assertEqual(len(result["findings"]), 1)
        self.assertIn("twin fails just as planted does", result["notes"])

    def test_what_a_solver_prints_stays_out_of_the_result(self):
        self.assertEqual(self.verify("chatter", "wallbreak", status=0)["cases"], 3000)

    def test_string_answers_shrink_by_their_draws(self):
        finding = self.only_finding("wrong", "runs")
        self.assertRegex(finding["input"], r"^(.)\1\1\1\n$")
        letter = finding["input"][0]
        self.assertEqual((finding["expected"], finding["actual"]),
                         (f"4{letter}", f"3{letter}1{letter}"))
        self.assert_replays("wrong", finding)

    def test_relation_catches_what_no_reference_reaches(self):
        finding = self.only_finding("relation", "runs")
        self.assertEqual(len(finding["input"].strip()), 4)
        self.assertIn("backwards", finding["detail"])

    def test_faults_in_the_parser(self):
        for plant, verdict in ("parser", "wrong-answer"), ("parser-crash", "crash"):
            with self.subTest(plant):
                finding = self.only_finding(plant, "runs", *RUN, "--out", plant)
                self.assertEqual((finding["solver"], finding["verdict"]), ("parse", verdict))
                self.assertIn("cb", finding["input"])

    def test_broken_surroundings_are_not_blamed_on_a_solver(self):
        for plant, problem, cause in [("reference", "runs", "the reference of runs failed"),
                                      ("generator", "runs", "family doomed"),
                                      ("incomplete", "runs", "needs a `print`")]:
            with self.subTest(plant):
                run = self.spar("verify", problem, *RUN, env={"PLANT": plant}, status=3)
                self.assertIn(cause, run.stderr)

    def test_a_solver_that_wants_far_more_memory_than_the_reference(self):
        finding = self.only_finding("greedy")
        self.assertEqual((finding["verdict"], finding["input"]), ("memory-limit", "3 1\n0\n1\n0\n"))

    def test_saved_findings_are_replayed_but_not_counted(self):
        self.only_finding("wide")
        result = self.verify("wide", "wallbreak", "--cases", 1, "--seed", 1)
        self.assertEqual((result["cases"], len(result["findings"])), (1, 1))

    def test_finding_is_shown_even_if_it_cannot_be_saved(self):
        self.write("taken", "")
        run = self.spar("verify", "wallbreak", *RUN, "--out", "taken", env={"PLANT": "wrong"},
                        status=3)
        self.assertIn("0110", run.stdout)
        self.assertIn("taken", run.stderr)

    def test_junit_and_awkward_paths(self):
        finding = self.only_finding("wrong", "wallbreak", *RUN, "--junit", "j.xml",
                                    "--out", "it's <a> &path")
        self.assert_replays("wrong", finding)
        suite = xml.parse(self.folder / "j.xml").getroot()[0]
        self.assertEqual((suite.get("tests"), suite.get("failures")), ("4", "1"))
        self.assertIn("it's <a> &path", suite.find("testcase/failure").text)

    def test_ctrl_c_keeps_what_was_found(self):
        with self.start("verify", "wallbreak", "--time", "1h", "--json",
                        env={"PLANT": "wrong"}) as child:
            child.stderr.readline()  # the first line of progress
            child.send_signal(signal.SIGINT)
            result = json.loads(child.communicate(timeout=60)[0])
        self.assertEqual((child.returncode, result["interrupted"]), (130, True))
        self.assertGreater(result["problems"][0]["cases"], 0)
        self.assertTrue((self.folder / result["problems"][0]["findings"][0]["file"]).exists())

    def test_ctrl_c_during_a_hang(self):
        with self.start("verify", "wallbreak", "--time-limit", "1h", "--time", "1h",
                        env={"PLANT": "hang"}) as child:
            child.stderr.readline()
            child.send_signal(signal.SIGINT)
            child.communicate(timeout=60)
        self.assertEqual(child.returncode, 130)
