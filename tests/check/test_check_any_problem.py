"""Problems that spar does not know: a generator with a reference, packages, and one's own."""
from checktest import CheckTest
from spartest import BUILD

GENERATOR = """awk -v seed="$1" 'BEGIN { srand(seed); n = 5 + int(rand() * 20); print n
    for (i = 1; i <= n; i++) printf "%d%s", int(rand() * 100), i < n ? " " : "\\n" }'"""
VALIDATOR = """awk 'NR == 1 { n = $1; ok = NF == 1 && n >= 1 } NR == 2 { ok = ok && NF == n
    for (i = 1; i <= NF; i++) ok = ok && $i >= 0 } END { exit ok && NR == 2 ? 42 : 43 }'"""
SUM = "awk 'NR == 2 { for (i = 1; i <= NF; i++) s += $i; print s }'"
SUM_BELOW_50 = "awk 'NR == 2 { for (i = 1; i <= NF; i++) s += $i % 50; print s }'"


class Stress(CheckTest):
    def setUp(self):
        super().setUp()
        self.jury = "--gen", self.script("gen", GENERATOR), "--ref", self.script("sum", SUM)
        self.wrong = self.script("wrong", SUM_BELOW_50)

    def test_with_a_validator_counts_stay_in_step(self):
        found = self.finding("wrong-answer", self.wrong, *self.jury, "--validator",
                             self.script("valid", VALIDATOR), "--shrink-time", "1m")
        self.assertEqual((found["input"], found["minimal"]), ("1\n50\n", True))
        self.assert_replays(found)

    def test_without_one_only_generated_inputs_are_run(self):
        spy = self.script("spy", "tee -a given | ./wrong")
        found = self.finding("wrong-answer", spy, "--gen", "./gen {seed} | tee -a made", "--ref",
                             "./sum", "--jobs", 1, "--shrink-time", "3s")
        made, given = ((self.folder / name).read_text().splitlines() for name in ("made", "given"))
        self.assertLessEqual(set(given), set(made))
        self.assertLessEqual(len(found["input"]), len("\n".join(given[:2])) + 1)
        self.assertFalse(found["minimal"])

    def test_saved_inputs_belong_to_their_reference(self):
        self.finding("wrong-answer", self.wrong, *self.jury, "--shrink-time", "100ms")
        self.assertEqual(self.check("./sum", *self.jury, "--cases", 3)["replayed"], 1)
        self.script("sum", "cat")
        self.assertEqual(self.check("./sum", *self.jury, "--cases", 3)["replayed"], 0)

    def test_seeds_differ_and_fit_an_int(self):
        self.write("gen.py", "import sys\nprint(sys.argv[1], sys.argv[2] == 'x')")
        fits = "awk '{ print ($1 < 2 ^ 31), $2 }'"
        result = self.check(fits, "--gen", "gen.py {seed} x", "--ref", "echo 1 True", "--cases", 6,
                            "--seed", 2 ** 64 - 1)
        self.assertEqual(result["distinct"], 6)

    def test_a_checker_takes_input_output_answer(self):
        checker = self.script("checker", """[ $(cat "$1") = 1 ] && [ $(cat "$3") = 5 ] || exit 3
            echo "got $(cat "$2")" >&2; exit $(cat "$2")""")
        tests = self.one_test("1\n", "5\n")
        self.check(tests, "echo 0", "--checker", checker)
        for status in 1, 2:
            found = self.finding("wrong-answer", tests, f"echo {status}", "--checker", checker)
            self.assertIn(f"got {status}", found["detail"])
            self.assert_replays(found)
        self.spar("check", tests, "echo 3", "--checker", checker, status=3)


class Packages(CheckTest):
    def setUp(self):
        super().setUp()
        self.write("p/problem.yaml", "name: Sum\nlimits:\n  time_limit: 0.3\n  memory: 100\n")
        for name, given, answer in (("sample/1", "1\n2\n", "2\n"),
                                    ("secret/a/1", "2\n3 4\n", "7\n"),
                                    ("secret/b/1", "3\n1 70 2\n", "73\n")):
            self.write(f"p/data/{name}.in", given)
            self.write(f"p/data/{name}.ans", answer)
        self.write("p/submissions/accepted/sum.py",
                   "input()\nprint(sum(map(int, input().split())))")
        self.script("p/submissions/wrong_answer/below", SUM_BELOW_50)
        self.right = self.script("sum", SUM)

    def test_tests_and_limits(self):
        result = self.check("p/", self.right)
        self.assertEqual((result["name"], result["cases"]), ("p", 3))
        self.assertEqual(result["limits"],
                         {"seconds": 0.3, "memory": 100 << 20, "output": 64 << 20})
        found = self.finding("wrong-answer", "p", "echo 2")
        self.assertIn("secret/a/1.in", found["detail"])
        self.assert_replays(found)

    def test_without_a_time_limit_it_comes_from_the_accepted_submissions(self):
        self.write("p/problem.yaml", "limits: {time_resolution: 7}")
        self.assertEqual(self.check("p", self.right)["limits"]["seconds"] % 7, 0)
        self.write("p/.timelimit", "3\n")
        self.assertEqual(self.check("p", self.right)["limits"]["seconds"], 3)

    def test_input_validators_allow_shrinking_and_only_42_is_valid(self):
        self.script("p/input_validators/v/build", "mv source run")
        self.script("p/input_validators/v/source", VALIDATOR)
        found = self.finding("wrong-answer", "p", "p/submissions/wrong_answer/below",
                             "--shrink-time", "1m")
        self.assertEqual(found["input"], "1\n50\n")
        self.script("p/input_validators/zero", "exit 0")
        self.assertIn("input_validators/zero", self.spar("check", "p", self.right, status=3).stderr)

    def test_fresh_cases_are_held_to_the_accepted_solution(self):
        short = self.script("short", "awk 'NR == 2 { print $1 + $2 + $3 }'")
        self.check("p", short)
        found = self.finding("wrong-answer", "p", short, "--gen", self.script("gen", GENERATOR),
                             "--shrink-time", "100ms")
        self.assert_replays(found)

    def test_flags_of_the_default_validator(self):
        near = self.script("near", SUM.replace("print s", "print s + 0.01"))
        self.finding("wrong-answer", "p", near)
        self.write("p/problem.yaml", "validator_flags: float_absolute_tolerance 0.1\n")
        self.check("p", near)
        self.write("p/data/secret/b/test_group.yaml",
                   "output_validator_args: [float_absolute_tolerance, 0]\n")
        self.assertIn("secret/b", self.finding("wrong-answer", "p", near)["detail"])

    def test_output_validators(self):
        self.write("p/problem.yaml", "validation: custom\nvalidator_flags: lenient\n")
        self.write("p/output_validators/v/codes.h", "enum { YES = 42, NO = 43 };")
        self.write("p/output_validators/v/v.c", """#include <stdio.h>
            #include <string.h>
            #include "codes.h"
            int main(int argc, char **argv) { int given, answer; char path[4096];
                if (argc != 5 || strcmp(argv[4], "lenient") || scanf("%d", &given) != 1) return 0;
                fscanf(fopen(argv[2], "r"), "%d", &answer);
                sprintf(path, "%sjudgemessage.txt", argv[3]); fputs("too low", fopen(path, "w"));
                return given >= answer ? YES : NO; }""")
        for _ in "legacy", "2025-09":
            self.check("p", "echo 99")
            self.assertIn("too low", self.finding("wrong-answer", "p", "echo 5")["detail"])
            self.assertIn("output validator", self.spar("check", "p", "echo x", status=3).stderr)
            if (self.folder / "p/output_validators/v").exists():
                (self.folder / "p/output_validators/v").rename(self.folder / "p/output_validator")

    def test_each_submission_is_held_to_its_folder(self):
        self.script("p/submissions/time_limit_exceeded/spins", "while :; do :; done")
        self.script("p/submissions/run_time_error/late", "read n; [ $n -lt 3 ] && echo wrong")
        result = self.check("p", "--time-limit", "500ms")
        self.assertEqual([each["actual"] for each in result["submissions"]],
                         ["accepted", "wrong-answer", "timeout", "crash"])
        (self.folder / "p/submissions/time_limit_exceeded/spins").unlink()
        self.script("p/submissions/wrong_answer/right", SUM)
        self.script("p/submissions/accepted/wrong", SUM_BELOW_50)
        findings = self.check("p", status=1)["findings"]
        self.assertEqual([each["solver"] for each in findings],
                         ["p/submissions/accepted/wrong", "p/submissions/wrong_answer/right"])
        self.assert_replays(findings[0])
        self.assertEqual(self.spar("check", "p", status=1).stdout.count("UNEXPECTED"), 2)

    def test_refusals(self):
        cases = {"type: interactive": "interactive",
                 "validation: custom interactive": "interactive",
                 "type: [scoring, multi-pass]": "multi-pass", "limits: [1": "problem.yaml:2:1",
                 "limits: {memory: lots}": "lots", "validator_flags: roughly": "roughly",
                 "validation: custom": "no output validator"}
        for text, word in cases.items():
            with self.subTest(text):
                self.write("p/problem.yaml", text + "\n")
                self.assertIn(word, self.spar("check", "p", self.right, status=2).stderr)


class OwnProblem(CheckTest):
    program = BUILD / "tests" / "check" / "letters"

    def test_any_answer_that_the_problem_accepts_passes(self):
        self.check("letters", r"printf '%s \r\n' $(rev)", "--cases", 50)

    def test_the_generators_draws_are_shrunk(self):
        found = self.finding("wrong-answer", "letters", "sed s/cc/c/", "--shrink-time", "1m")
        self.assertEqual((found["input"], found["actual"]), ("cc\n", "c"))
        self.assert_replays(found)
