"""The finer points of the problem package format."""
from checktest import CheckTest

MODERN = "problem_format_version: 2025-09\n"
BURN = "import time\nwhile time.process_time() < %s: pass\n"


class Packages(CheckTest):
    def package(self, settings, files):
        tests = {f"data/secret/{n}.{ending}": f"{n}\n" for n in (1, 2) for ending in ("in", "ans")}
        for name, text in {"problem.yaml": settings, "submissions/accepted/a.py": "print(input())",
                           **tests, **files}.items():
            self.write(f"p/{name}", text)
        return "p"

    def notes(self, settings, files):
        return "\n".join(self.check(self.package(settings, files))["notes"])

    def test_the_time_limit_leaves_room_for_a_slow_wrong_answer(self):
        result = self.check(self.package(MODERN, {"submissions/wrong_answer/w.py": BURN % 0.6}))
        self.assertGreaterEqual(result["limits"]["seconds"], 2)
        self.assertEqual(result["limits"]["memory"], 2048 << 20)

    def test_a_verdict_that_the_folder_forbids_is_a_finding(self):
        self.package(MODERN, {"submissions/wrong_answer/w.py": "assert input() != '2'",
                              "submissions/brute_force/b.py": "print(7)",
                              "submissions/brute_force/fair.py": "assert 0"})
        self.assertEqual([(each["actual"], each["ok"])
                          for each in self.check("p", status=1)["submissions"]],
                         [("accepted", True), ("crash", False), ("wrong-answer", False),
                          ("crash", True)])
        self.write("p/submissions/submissions.yaml", "wrong_answer: {permitted: [WA, RTE]}\n"
                   "brute_force: {permitted: [WA, RTE], required: [WA, RTE]}\n")
        self.check("p")

    def test_thin_margins_are_noted(self):
        notes = self.notes(
            MODERN + "limits: {time_limit: 0.5, time_multipliers: "
                     "{ac_to_time_limit: 10, time_limit_to_tle: 4}}",
            {"submissions/accepted/b.py": BURN % 0.1 + "print(input())",
             "submissions/time_limit_exceeded/t.py": BURN % 0.6 + "print(input())"})
        self.assertRegex(notes, "b.py takes .* lacks its margin")
        self.assertRegex(notes, "t.py takes only")

    def test_flags_as_a_map(self):
        self.check(self.package("", {
            "data/secret/testdata.yaml": "input_validator_flags: {name: v, flags: big}\n"
            "output_validator_flags: {name: default, flags: float_tolerance 0.5}\n",
            "input_validators/v.py": "import sys\nsys.exit(42 + (sys.argv[1:] != ['big']))",
            "input_validators/w.py": "import sys\nsys.exit(42 + (sys.argv[1:] != []))",
            "submissions/accepted/near.py": "print(int(input()) + 0.1)"}))

    def test_validators_that_are_unused_or_have_files(self):
        self.check(self.package("", {
            "output_validators/old/v.py": "exit(43)",
            "input_validators/v/__main__.py": "exit(int(open('status').read()))",
            "input_validators/v/status": "42"}))

    def test_a_tests_files_and_arguments(self):
        result = self.check(self.package(MODERN, {
            "data/secret/1.files/extra.in": "1", "data/secret/2.yaml": "args: ['2']",
            "submissions/accepted/a.py":
            "import sys\nprint(sys.argv[1] if sys.argv[1:] else open('extra.in').read())"}))
        self.assertEqual(result["cases"], 2)

    def test_what_cannot_run_is_a_note(self):
        notes = self.notes("", {"submissions/accepted/old.py": "#!/usr/bin/python2\nprint 1",
                                "submissions/accepted/a.kt": "", "input_validators/v.ctd": "",
                                "data/invalid_output/a.in": ""})
        for expected in "old.py is left out", "a.kt is left out", "cannot shrink", "is ignored":
            self.assertIn(expected, notes)

    def test_constants_included_files_and_invalid_inputs(self):
        self.check(self.package(MODERN + "constants: {most: 5, least: {value: 1}}", {
            "input_validators/v.py": "exit(43 - ({{least.value}} <= int(input()) <= {{most}}))",
            "include/python3/helper.py": "echo = lambda: print(input())",
            "include/c/main.c": "void echo(void);\nint main(void) { echo(); }",
            "submissions/accepted/a.py": "import helper\nhelper.echo()",
            "submissions/accepted/b.c": "#include <stdio.h>\nvoid echo(void) {putchar(getchar());}",
            "data/invalid_input/six.in": "6\n"}))
        self.write("p/data/invalid_input/five.in", "5\n")
        self.assertIn("five.in", self.spar("check", "p", status=3).stderr)

    def test_equal_submissions_keep_their_own_names(self):
        code = "#include <assert.h>\nint main(void) { assert(0); }\n"
        self.package("", {f"submissions/accepted/{name}.c": code for name in ("one", "two")})
        for found in self.check("p", status=1)["findings"]:
            self.assertIn(found["solver"], found["detail"])
