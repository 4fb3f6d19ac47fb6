"""verify on the shipped problems."""
from spartest import SANITIZED, SOURCE, ProgramTest

PROBLEMS = ["waypoints", "deadend", "hexant", "wallbreak"]


class Verify(ProgramTest):
    def test_generators_match_their_committed_digests(self):
        for problem in self.spar_json("list")["problems"]:
            name = problem["name"]
            header, *lines = (SOURCE / "corpora" / name / "digests").read_text().splitlines()
            self.assertEqual(header, f"# generator version {problem['generator_version']}")
            self.assertEqual(len(lines), 1 + len(problem["families"]))
            for digest, *arguments in map(str.split, lines):
                with self.subTest(name=name, arguments=arguments):
                    result = self.spar_json("verify", name, *arguments)["problems"][0]
                    self.assertEqual(result["digest"], digest, "see scripts/update-digests")

    def test_every_available_solver_is_checked(self):
        listed = {problem["name"]: [each["name"] for each in problem["solvers"]
                                    if each["available"]]
                  for problem in self.spar_json("list")["problems"]}
        ran = {each["name"]: each["solvers"]
               for each in self.spar_json("verify", "--cases", 30)["problems"]}
        self.assertEqual(ran, listed)

    def test_timed_run_checks_the_first_so_many_cases(self):
        timed = self.spar_json("verify", "deadend", "--time", "2s" if SANITIZED else "1s")
        cases = timed["problems"][0]["cases"]
        counted = self.spar_json("verify", "deadend", "--cases", cases, "--seed", timed["seed"])
        self.assertEqual(counted["problems"][0]["digest"], timed["problems"][0]["digest"])

    def test_table_says_how_cases_were_checked(self):
        text = self.spar("verify", "hexant", "waypoints", "--cases", 2000, "--seed", 1).stdout
        for words in "against the reference", "against each other", "by relations", "run once":
            self.assertIn(words, text)
        self.assertRegex(text.splitlines()[-1], r"^waypoints +6 +2,000 .* ok$")
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_repeats_count_in_the_digest_but_are_not_distinct(self):
        def twins(count):
            return self.spar_json("verify", "wallbreak", "--family", "open", "--size", 3,
                                  "--cases", count)["problems"][0]
        self.assertEqual(twins(2)["distinct"], 1)
        self.assertEqual(int(twins(2)["digest"], 16), 2 * int(twins(1)["digest"], 16) % 2**64)

    def test_corpus_is_held_to_its_answers(self):
        self.write("c/a.in", "1 2\n00\n")
        self.write("c/a.ans", "2 \r\n\r\n".encode("utf-16"))
        self.write("c/deep/b.in", "1 3\n000\n")
        result = self.spar_json("verify", "wallbreak", "--corpus", "c")["problems"][0]
        self.assertEqual((result["cases"], result["checks"]["answer_file"]), (2, 1))
        self.write("c/deep/b.out", "4\n")
        result = self.spar_json("verify", "wallbreak", "--corpus", "c", status=1)["problems"][0]
        finding, = result["findings"]
        self.assertEqual((finding["file"], finding["expected"], finding["actual"]),
                         ("c/deep/b.in", "4", "3"))

    def test_corpus_with_a_folder_for_each_problem(self):
        result = self.spar_json("verify", "--corpus", SOURCE / "corpora")
        self.assertEqual([each["name"] for each in result["problems"]], PROBLEMS)

    def test_bad_file_in_a_corpus_is_named(self):
        self.write("c/bad.in", "2 2\n00\n0\n")
        run = self.spar("verify", "wallbreak", "--corpus", "c", status=2)
        self.assertTrue(run.stderr.startswith("c/bad.in:3:2: expected"), run.stderr)

    def test_bad_saved_input_is_only_noted(self):
        self.write("spar-out/findings/deadend/bad.in", "nonsense")
        result = self.spar_json("verify", "deadend", "--cases", 10)["problems"][0]
        self.assertIn("not valid", result["notes"][0])

    def test_checking_nothing_is_no_success(self):
        (self.folder / "empty").mkdir()
        for arguments in [("wallbreak", "--corpus", "empty"), ("--corpus", "empty"),
                          ("wallbreak", "--corpus", "absent"), ("--cases", "0"),
                          ("deadend", "--solver", "small", "--size", 20, "--cases", 5),
                          ("deadend", "--solver", "reference", "--cases", 5),
                          ("--solver", "nobody"), ("--cases", 5, "--exhaustive"),
                          ("--input", "empty"), ("--exhaustive", "--size", 3)]:
            with self.subTest(arguments):
                self.assertIn("spar: ", self.spar("verify", *arguments, status=2).stderr)

    def test_solver_picks_its_problem(self):
        result, = self.spar_json("verify", "--solver", "rows", "--cases", 50)["problems"]
        self.assertEqual((result["name"], result["solvers"]), ("deadend", ["reference", "rows"]))
