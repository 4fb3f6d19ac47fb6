"""`check --input-format` on problems that it has no traps for."""
import re

from spartest import BUILD, SOURCE, ProgramTest
from typical import ARRAY, PRELUDE, PROBLEMS

SUM = "input()\nprint(sum(map(int, input().split())))\n"


def size_of(text):
    """A number or a query's keyword counts once, and any other word by its characters."""
    return sum(1 if re.fullmatch(r"-?\d+|set|ask", word) else len(word) for word in text.split())


class Search(ProgramTest):
    def check(self, *arguments, status):
        return self.spar_json("check", *arguments, "--seed", 1, status=status,
                              env={"XDG_CACHE_HOME": str(BUILD / "test-cache")})["problems"][0]

    def test_twenty_typical_mistakes_are_found_and_shrunk(self):
        larger = {}
        for problem in PROBLEMS:
            with self.subTest(problem.name):
                self.write("right.py", PRELUDE + problem.code)
                self.write("wrong.py", PRELUDE + problem.code.replace(problem.right, problem.wrong))
                found, = self.check("wrong.py", "--ref", "right.py", "--input-format",
                                    problem.format, status=1)["findings"]
                self.assertEqual(found["verdict"], "wrong-answer")
                self.assertGreaterEqual(size_of(found["input"]), size_of(problem.smallest), found)
                if size_of(found["input"]) > size_of(problem.smallest):
                    larger[problem.name] = found["input"]
        print("larger than the smallest:", larger)
        self.assertLessEqual(len(larger), 2, larger)

    def test_the_examples_fail(self):
        for folder in sorted((SOURCE / "examples" / "formats").iterdir()):
            if folder.is_dir():
                with self.subTest(folder.name):
                    found, = self.check(folder / "fast.cpp", "--ref", folder / "slow.py",
                                        "--input-format", folder / "format.txt",
                                        "--shrink-time", "300ms", status=1)["findings"]
                    self.assertEqual(found["verdict"], "wrong-answer")

    def test_large_inputs_run_without_a_reference_that_cannot_keep_up(self):
        self.write("slow.py", "assert int(input()) < 25\nprint(sum(map(int, input().split())))\n")
        self.write("short.py", "assert int(input()) < 300\nprint(sum(map(int, input().split())))\n")
        found, = self.check("short.py", "--ref", "slow.py", "--input-format", "n:1..999; a[n]:0..9",
                            "--cases", 200, "--shrink-time", "300ms", status=1)["findings"]
        self.assertEqual(found["verdict"], "crash")

    def test_a_validator_passes_over_inputs_but_not_all(self):
        self.write("sum.py", SUM)
        self.write("even.py", "import sys\nsys.exit(int(input()) % 2)\n")
        given = "sum.py", "--ref", "sum.py", "--input-format", ARRAY, "--cases", 50, "--validator"
        self.assertIn("passed over", " ".join(self.check(*given, "even.py", status=0)["notes"]))
        self.assertIn("refused all", self.spar("check", *given, "false", status=3).stderr)

    def test_a_generators_inputs_are_validated_and_shrunk(self):
        self.write("sum.py", SUM)
        self.write("wrong.py", SUM.replace("sum", "max"))
        given = "wrong.py", "--ref", "sum.py", "--input-format", "n:1..9; a[n]:1..99", "--gen"
        found, = self.check(*given, r"printf '3\n7 8 9\n%.0s'", status=1)["findings"]
        self.assertEqual(found["input"], "2\n1 1\n")
        refusal = self.spar("check", *given, r"printf '1\n0\n%.0s'", "--out", "other", status=3)
        self.assertIn("expected a (1 to 99)", refusal.stderr)
