"""`spar fuzz` with both real engines, on problems with planted faults and on the shipped ones."""
import os
import pathlib
import shutil
import signal

from fuzztest import FuzzCase
from spartest import BUILD

PLANTED = BUILD / "tests/fuzz/fuzz-planted"


def processes_in(folder):
    """The processes that run in `folder`, as everything that a test starts does."""
    found = []
    for link in pathlib.Path("/proc").glob("[0-9]*/cwd"):
        try:
            if link.readlink() == folder.resolve():
                found.append(link.parent.name)
        except OSError:
            pass
    return found


class FuzzTest(FuzzCase):
    program = PLANTED

    def findings(self, problem, count, *arguments):
        return {each["verdict"]: each for each in self.search(count, problem, *arguments)}

    def test_faults_behind_magic_values_are_found_minimised_and_replayed(self):
        found = self.findings("magic", 2, "--seed", 1)
        crash, wrong = found["crash"], found["wrong-answer"]
        self.assertEqual((crash["input"], crash["solver"]), ("B0@M", "parser"))
        self.assertTrue(crash["minimal"] and crash["file"].endswith(".bytes"))
        report = (self.folder / crash["file"]).with_suffix(".txt").read_text()
        self.assertRegex(report, r"(?s)AddressSanitizer.*WRITE of size 5.*parse_magic.*planted\.c")
        self.assertEqual([wrong[key] for key in ("input", "solver", "expected", "actual")],
                         ["W#0N\n", "fast", "4", "-1"])
        self.assertTrue(wrong["file"].endswith(".in"))

        later = self.fuzz("magic", seconds=2, status=1)[0]
        self.assertTrue(later["findings"], "a saved finding fails until it is fixed")

    def test_a_magic_number_is_found_in_decimal(self):
        self.assertEqual(self.findings("digits", 1)["crash"]["input"], "1592594423")

    def test_both_engines_take_part_however_short_the_budget(self):
        for engine, expected in [("both", ["afl", "libfuzzer"]), ("afl", ["afl"]),
                                 ("libfuzzer", ["libfuzzer"])]:
            result, = self.fuzz("sound", "--engine", engine, "--out", engine, seconds=0.2)
            if not any("took all the time" in note for note in result["notes"]):
                self.assertEqual([each["name"] for each in result["engines"] if each["cases"]],
                                 expected)
            self.assertGreater(result["cases"], 0)

    def test_other_tools_can_drive_the_target(self):
        chosen = {"SPAR_FUZZ_TARGET": "sound/parser"}
        twin = f"{PLANTED}-fuzz"
        self.assertIn("Done 50 runs", self.spar("-runs=50", program=twin, env=chosen).stderr)
        self.write("inputs/a", "word\n")
        self.spar("-C", "-i", "inputs", "-o", "all", "--", twin, program="afl-showmap", env=chosen)
        self.spar("-o", "one", "--", twin, program="afl-showmap", env=chosen, stdin="word\n")
        for edges in ("all", "one"):
            self.assertGreater(len((self.folder / edges).read_text().split()), 20)

    def test_without_a_project_the_first_line_says_so(self):
        printed = self.spar("fuzz", "--replay", "hexant/absent", program=BUILD / "spar", status=2)
        self.assertIn("no spar.yaml", printed.stdout.splitlines()[0])

    def test_a_users_dictionary_is_used(self):
        self.write("my@1.dict", 'token="only"')
        child = self.start_long("bare", "--dictionary", "my@1.dict")
        self.wait_for(lambda: self.saved("fuzz/bare/parser/afl/default/fuzzer_stats"))
        self.interrupt(child)
        self.assertIn('\ntoken="only"', self.saved("fuzz/bare/parser/tokens.dict")[0].read_text())

    def test_each_kind_of_fault_in_a_bare_parser(self):
        for name in ("wrap", "wrap around", "huge", "hang", "only"):
            self.write(f"seeds/{name}", name + "!")
        found = self.findings("bare", 4, "--seeds", "seeds", "--time-limit", "500ms")
        self.assertEqual({verdict: finding["input"] for verdict, finding in found.items()},
                         {"crash": "wrap", "memory-limit": "huge", "timeout": "hang",
                          "wrong-answer": "only"})
        self.assertIn("signed integer overflow", found["crash"]["detail"])
        self.assertIn("strict", found["wrong-answer"]["detail"])
        self.assertEqual(self.saved("findings/bare/*.in"), [])

    def test_the_solver_target_finds_faults_of_solvers_and_generators(self):
        self.write("spar-out/fuzz/drawn/parser/afl/marks-it-as-just-fuzzed", "")
        found = self.findings("drawn", 2)
        self.assertEqual(found["crash"]["solver"], "generator")
        self.assertEqual((self.folder / found["crash"]["file"]).read_bytes(), b"\0\0M")
        self.assertRegex(found["wrong-answer"]["input"], r"^[a-z]{10}\n$")
        self.assertTrue(found["wrong-answer"]["file"].endswith(".in"))

    def test_every_property_can_fail(self):
        for word, solver, fault in [("column", "parser", "lies outside"),
                                    ("line", "parser", "lies outside"),
                                    ("vector", "parser", "vector paths off"),
                                    ("pieces", "parser", "in pieces"),
                                    ("++twice", "parser", "parse back"),
                                    ("batch", "first", "in a batch"),
                                    ("a-b", "second", ""),
                                    ("past-the-reference", "first", "is that of second"),
                                    ("*pastthereference", "second", "'unstarred' changes")]:
            with self.subTest(word):
                self.write("word", word + "\n")
                result = self.spar_json("fuzz", "sloppy", "--replay", "word", status=1)
                finding = result["problems"][0]["findings"][0]
                self.assertEqual((finding["verdict"], finding["solver"]), ("wrong-answer", solver))
                self.assertIn(fault, finding["detail"])

    def test_the_samples_of_spars_own_parsers_pass(self):
        program = BUILD / "spar-parsers"
        for problem in self.spar_json("list", program=program)["problems"]:
            result = self.fuzz(problem["name"], seconds=0.3, program=program)[0]
            self.assertEqual([target["name"] for target in result["targets"]], ["parser"])

    def test_a_later_run_resumes_from_a_minimised_queue(self):
        queue = "spar-out/fuzz/sound/parser/afl/default/queue"
        for number in range(100):
            self.write(f"{queue}/id:{number:06}", f"{number:030}\n")
        self.write(f"{queue}/id:000100", b"\xff\xfea\0\n\0")
        self.write("spar-out/fuzz/sound/solver/afl/marks-it-as-just-fuzzed", "")
        child = self.start_long("sound")
        self.wait_for(lambda: self.saved("fuzz/sound/parser/afl/default/fuzzer_stats"))
        self.interrupt(child)
        kept = [path.read_bytes() for path in self.saved("fuzz/sound/parser/corpus/*")]
        self.assertIn(b"\xff\xfea\0\n\0", kept)
        self.assertLess(len({f"{number:030}\n".encode() for number in range(100)} & set(kept)), 25)

    def test_a_hang_that_takes_too_long_to_confirm_says_what_to_do(self):
        self.write("spar-out/fuzz/bare/parser/suspects/earlier", "hang!")
        with self.start("fuzz", "bare", "--time-limit=25s", "--time=3s", "--jobs=1") as child:
            self.assertIn("takes 25.0 s to confirm", child.communicate()[0])

    def test_a_short_budget_loses_none_of_a_slow_corpus(self):
        corpus = [self.write(f"spar-out/fuzz/bare/parser/corpus/{number}", f"hang{number}")
                  for number in range(40)]
        result, = self.fuzz("bare", "--time-limit", "1h", seconds=0.5)
        self.assertEqual([path.read_text() for path in corpus],
                         [f"hang{number}" for number in range(40)])
        self.assertRegex(" ".join(result["notes"]), r"no time to run \d+ of the seeds")

    def test_jobs_cooperate_and_leave_nothing_running(self):
        for ending in (signal.SIGINT, signal.SIGKILL):
            shutil.rmtree(self.folder / "spar-out", ignore_errors=True)
            child = self.start_long("sound", jobs=2)
            self.wait_for(lambda: len(self.saved("fuzz/sound/parser/afl/*/fuzzer_stats")) == 2)
            if ending == signal.SIGKILL:
                second = self.spar("fuzz", "sound", "--time", "5s", status=3)
                self.assertIn("another run is using", second.stderr)
                child.kill()
            else:
                result = self.interrupt(child)
                self.assertTrue(0 < result["edges"] < result["total_edges"])
                self.assertGreater(result["rate"], 0)
            self.wait_for(lambda: not processes_in(self.folder))

    def test_a_short_budget_says_what_it_left_out(self):
        problems = self.fuzz("--out", "a b@2", seconds=1.5, program=BUILD / "spar",
                             env={"ASAN_OPTIONS": "symbolize=1", "MSAN_OPTIONS": "symbolize=1"})
        self.assertGreater(problems[0]["cases"], 0)
        self.assertIn("no time was left for the solver target", " ".join(problems[-1]["notes"]))
        self.assertEqual([each["findings"] for each in problems], [[]] * len(problems))
        self.assertEqual(os.listdir(self.folder), ["a b@2"])

    def test_a_parser_that_takes_a_length_gets_no_byte_more(self):
        self.write("seeds/a", "=a")
        found = self.findings("exact", 1, "--seeds", "seeds")["crash"]
        self.assertEqual(found["input"], "=")
        self.assertIn("READ of size 1", found["detail"])

    def test_only_what_an_input_does_not_point_to_is_a_leak(self):
        for name in ("kept", "kept and more", "lost", "!refused"):
            self.write(f"seeds/{name}", name + "\n")
            self.spar("fuzz", "owning", "--replay", f"seeds/{name}", status=int(name[0] != "k"))
        found = self.search(2, "owning", "--seeds", "seeds")
        self.assertEqual(sorted((each["verdict"], each["input"]) for each in found),
                         [("leak", "!"), ("leak", "lost")])
        self.assertEqual(self.fuzz("owning", "--no-leaks")[0]["findings"], [])

    def test_a_harness_that_the_program_links_is_fuzzed_beside_its_problems(self):
        self.write("seeds/a", "linked")
        found = self.findings("linked", 1, "--seeds", "seeds")["crash"]
        self.assertIn("linked.c", found["cause"])
        self.assertGreater(self.fuzz("sound")[0]["cases"], 100)

    def test_an_ignored_finding_fails_neither_fuzz_nor_verify(self):
        self.write("seeds/a", "W#0N\n")
        found = self.fuzz("magic", "--seeds", "seeds", status=1)[0]["findings"]
        for each in found:
            self.spar("ignore", each["file"], "--why", "known")
        self.spar("verify", "magic", "--cases", 100, "--junit", "junit.xml")
        self.assertIn("<skipped", (self.folder / "junit.xml").read_text())

    def test_an_ignored_wrong_answer_hides_none_with_a_smaller_input(self):
        marked = self.write("spar-out/findings/drawn/long.in", "z" * 12 + "\n")
        self.spar("ignore", marked, "--why", "known")
        found = self.spar_json("verify", "drawn", "--cases", 1, "--seed", 1, status=1)
        self.assertNotIn("ignored", found["problems"][0]["findings"][0])

    def test_coverage_of_a_problem_leaves_out_the_files_of_others(self):
        result = self.spar_json("fuzz", "deadend", "--coverage", program=BUILD / "spar")
        files = {each["file"].split("/")[-2]: each
                 for each in result["problems"][0]["coverage"]["files"]}
        self.assertGreater(files["deadend"]["covered"], 0)
        self.assertFalse({"wallbreak", "subject", "target"} & set(files), files)
        self.assertFalse(self.saved("fuzz"))

    def test_another_version_of_afl_is_refused_with_advice(self):
        self.write("bin/afl-fuzz", "#!/bin/sh\necho 'afl-fuzz++9.99c based on afl'\n").chmod(0o755)
        failed = self.spar("fuzz", "sound", env={"PATH": f"bin:{os.environ['PATH']}"}, status=3)
        self.assertRegex(failed.stderr, "afl-fuzz is 9.99c. Build it again")

    def test_replay_of_a_sound_input(self):
        self.write("sound/word", "word\n")
        self.assertIn("no fault", self.spar("fuzz", "--replay", "sound/word").stdout)

    def test_wrong_usage(self):
        self.write("word", "word\n")
        for arguments, message in [("--replay word", "name the problem"),
                                   ("sound --replay absent", "cannot read absent"),
                                   ("sound --replay word --time 1s", "cannot be combined"),
                                   ("sound --seeds word", "not a folder"),
                                   ("sound --dictionary absent", "not a file"),
                                   ("sound --engine alf", "afl"),
                                   ("sound --sanitizer adress", "address"),
                                   ("sound --sanitizer memory", "only to sources"),
                                   ("sound --args -x", "only a program"),
                                   ("suond", "sound")]:
            self.assertIn(message, self.spar("fuzz", *arguments.split(), status=2).stderr)

    def test_what_afl_refuses_is_passed_on(self):
        complaint = r"chatter\n\033[1;91m[-] PROGRAM ABORT : \033[0mNo room\n"
        self.write("bin/afl-fuzz", f"#!/bin/sh\nprintf '{complaint}'\nexit 1\n").chmod(0o755)
        failed = self.spar("fuzz", "sound", env={"PATH": f"bin:{os.environ['PATH']}"}, status=3)
        self.assertIn("afl-fuzz stopped early:\n[-] PROGRAM ABORT : No room\n", failed.stderr)

    def test_without_afl_it_says_what_to_install(self):
        self.assertIn("afl++", self.spar("fuzz", env={"PATH": "/nowhere"}, status=3).stderr)
        alone = shutil.copy(PLANTED, self.folder)
        self.assertIn("afl++", self.spar("fuzz", program=alone, status=3).stderr)
