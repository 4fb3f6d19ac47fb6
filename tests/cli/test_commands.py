"""list, solve, validate, gen, and what every command shares."""
import os
import pty
import re

from spartest import ProgramTest

HEXANT = [0, 0, 0, 0, 2, 2, 4, 8, 26, 36, 80, 148, 332, 556, 1172, 2112, 4350, 7732, 15568, 28204,
          56100, 101640, 199572, 364068, 710022, 1297060]


class Commands(ProgramTest):
    def test_every_command_has_help_with_an_example(self):
        names = re.findall(r"^  ([a-z]+)  ", self.spar("--help").stdout, re.MULTILINE)
        self.assertIn("verify", names)
        for name in names:
            text = self.spar(name, "--help").stdout
            self.assertIn(f"Example:\n  spar {name}", text)
            self.assertEqual(self.spar("help", name).stdout, text)

    def test_mistyped_names_get_a_suggestion(self):
        for arguments, meant in [(["verfy"], "verify"), (["solve", "walbreak"], "wallbreak"),
                                 (["verify", "--seeed=1"], "--seed"),
                                 (["gen", "wallbreak", "--family", "mase"], "maze"),
                                 (["solve", "wallbreak", "--solver", "refrence"], "reference")]:
            self.assertIn(f"did you mean '{meant}'", self.spar(*arguments, status=2).stderr)

    def test_wrong_usage_names_the_cause(self):
        for arguments, words in [([], "Usage"), (["solve"], "PROBLEM"),
                                 (["solve", "hexant", "a", "b"], "unexpected argument 'b'"),
                                 (["verify", "--time", "soon"], "found 'soon'"),
                                 (["verify", "--seed", "-1"], "found '-1'"),
                                 (["verify", "--jobs", "0"], "above 0"),
                                 (["verify", "--seed", "--json"], "needs a value"),
                                 (["list", "--json=1"], "takes no value"),
                                 (["solve", "zzzzzz"], "choose from waypoints"),
                                 (["gen", "hexant", "--size", 49], "1 to 48")]:
            with self.subTest(arguments):
                run = self.spar(*arguments, status=2)
                self.assertIn(words, run.stderr)
                self.assertEqual(run.stdout, "")
        self.assertIn("SPAR_ISA", self.spar("list", env={"SPAR_ISA": "sse"}, status=2).stderr)

    def test_instruction_set_can_be_capped(self):
        capped = {"SPAR_ISA": "scalar"}
        for problem in self.spar_json("list", env=capped)["problems"]:
            self.assertEqual(problem["parser_isa"], "scalar")
            for solver in problem["solvers"]:
                self.assertEqual(solver["available"], solver["isa"] == "scalar")
                if not solver["available"]:
                    self.spar("solve", problem["name"], "--solver", solver["name"], env=capped,
                              status=3)
        self.assertIn("(not available)", self.spar("list", env=capped).stdout)

    def test_published_hexant_answers(self):
        for turns, answer in enumerate(HEXANT, 1):
            self.assertEqual(self.spar("solve", "hexant", stdin=str(turns)).stdout, f"{answer}\n")

    def test_solver_that_does_not_fit(self):
        town = self.spar("gen", "deadend", "--size", 40).stdout
        run = self.spar("solve", "deadend", "--solver", "small", stdin=town, status=2)
        self.assertIn("does not take", run.stderr)

    def test_gen_repeats_with_its_seed(self):
        first = self.spar("gen", "wallbreak", "--family", "maze", "--size", 21)
        seed = first.stderr.split()[-1]
        again = self.spar("gen", "wallbreak", "--family", "maze", "--size", 21, "--seed", seed)
        self.assertEqual((again.stdout, again.stderr), (first.stdout, ""))
        self.assertTrue(first.stdout.startswith("21 21\n"))

    def test_gen_writes_a_corpus(self):
        self.spar("gen", "waypoints", "--count", 12, "--out", "new/set")
        self.spar("validate", "waypoints", "--strict", *self.folder.glob("new/set/*.in"))
        result = self.spar_json("verify", "waypoints", "--corpus", "new/set")["problems"][0]
        self.assertEqual(result["checks"]["answer_file"], 12)

    def test_validate_goes_through_every_file(self):
        self.write("good", "5\n")
        self.write("bad", "x\n")
        run = self.spar("validate", "hexant", "bad", "good", status=1)
        self.assertEqual((run.stdout, run.stderr[:9]), ("good: ok\n", "bad:1:1: "))
        self.spar("validate", "hexant", "absent", "bad", status=2)

    def test_failed_output_is_an_error(self):
        with open("/dev/full", "w") as full:
            run = self.spar("solve", "hexant", stdin="5", stdout=full, status=3)
        self.assertIn("standard output", run.stderr)
        with self.start("gen", "wallbreak", "--size", 1000) as child:
            child.stdout.close()
            self.assertEqual(child.wait(), 3)

    def on_terminal(self, no_colour):
        ours, theirs = pty.openpty()
        self.spar("verify", "deadend", "--time", "600ms", stdout=theirs, stderr=theirs,
                  env={"TERM": "xterm", "NO_COLOR": no_colour})
        shown = ""
        while "ok" not in shown:
            shown += os.read(ours, 1 << 16).decode()
        os.close(ours)
        os.close(theirs)
        return shown

    def test_terminal_gets_progress_and_colour_unless_refused(self):
        shown = self.on_terminal("")
        self.assertRegex(shown, r"\rdeadend: [\d,]+ cases, .*/s")
        self.assertIn("\033[32mok", shown)
        self.assertNotRegex(self.on_terminal("1"), r"\033\[[\d;]*m")
