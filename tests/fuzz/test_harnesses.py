"""`spar fuzz SOURCES...` on harnesses that know nothing of spar."""
import shutil

from fuzztest import FuzzCase
from spartest import SOURCE

HARNESSES = SOURCE / "tests/fuzz/harnesses"
FAULTS = HARNESSES / "faults.c"
EXAMPLE = SOURCE / "examples/fuzz-json"


class Faults(FuzzCase):
    def seeded(self, count, words, *arguments, more=""):
        for word in words:
            self.write(f"seeds/{word}", word + "-and-more")
            self.write(f"seeds/{word}-odd", word + "-and-less!")
        found = self.search(count, FAULTS, "--seeds", "seeds", *arguments,
                            env={"FAULTS": " ".join([*words, more])})
        return {each["input"]: each for each in found}

    def test_each_cause_is_one_finding_with_its_least_input(self):
        verdicts = {"over": "crash", "under": "crash", "abort1": "crash", "abort2": "crash",
                    "exit": "crash", "quit": "crash", "leak1": "leak", "leak2": "leak",
                    "huge": "memory-limit", "grow": "memory-limit", "spin": "timeout"}
        found = self.seeded(len(verdicts), [*verdicts, "cache"], "--time-limit", "300ms",
                            "--memory", "100M")
        self.assertEqual({word: each["verdict"] for word, each in found.items()}, verdicts)
        self.assertIn("exit(0)", found["exit"]["detail"])
        self.assertRegex(found["spin"]["detail"], r"(?s)stopped in.* end_badly .*faults\.c:\d+")
        self.assertRegex(found["leak1"]["cause"], r"^leak in parse at /.*faults\.c:\d+$")

    def test_the_empty_input_is_tried_and_has_no_byte(self):
        text = self.spar("fuzz", FAULTS, "--time", "0.5s", env={"FAULTS": "first-byte"}, status=1)
        self.assertIn("input (minimal), 0 bytes", text.stdout)

    def test_memory_that_is_kept_or_lost_at_the_start_is_no_leak(self):
        self.write("seeds/a", "cache")
        result = self.fuzz(FAULTS, "--seeds", "seeds", seconds=2,
                           env={"FAULTS": "cache slow-start"})
        self.assertEqual((result[0]["name"], result[0]["findings"]), ("faults", []))
        self.assertGreater(result[0]["cases"], 0)

    def test_no_leaks_turns_the_checks_off(self):
        self.fuzz(FAULTS, "--no-leaks", seconds=0.5, env={"FAULTS": "always-leak"})

    def test_a_known_fault_does_not_starve_the_search(self):
        for obstacle in ("always-leak", "always-wrap", "often-crash", "often-hang"):
            with self.subTest(obstacle):
                shutil.rmtree(self.folder / "spar-out", ignore_errors=True)
                found = self.search(2, FAULTS, "--time-limit", "300ms", "--seed", 1,
                                    env={"FAULTS": f"{obstacle} deep"})
                self.assertIn("d33P", [each["input"] for each in found])

    def test_rejected_inputs_stay_out_of_the_corpus(self):
        picky = {"FAULTS": "picky"}
        self.write("seeds/a", "x" * 40)
        child = self.start_long(FAULTS, "--seeds", "seeds", env=picky)
        self.wait_for(lambda: self.saved("fuzz/faults/parser/afl/*/queue/*+cov"), child)
        self.assertLess(self.interrupt(child)["since_last_new"], 1000)
        self.spar("fuzz", FAULTS, "--export", "copy", env=picky)
        self.assertEqual({path.read_bytes()[:1] for path in (self.folder / "copy").iterdir()},
                         {b"d"})

    def test_a_harness_that_always_fails_is_a_finding(self):
        result = self.fuzz(FAULTS, seconds=3, status=1, env={"FAULTS": "always-crash"})[0]
        self.assertIn("Assertion", result["findings"][0]["detail"])
        self.assertIn("nothing was fuzzed", " ".join(result["notes"]))

    def test_a_crash_that_needs_earlier_inputs_is_told_of(self):
        result = self.fuzz(FAULTS, seconds=2, env={"FAULTS": "stateful"})[0]
        self.assertIn("not in a fresh process", " ".join(result["notes"]))

    def test_binary_input_is_shown_as_a_dump(self):
        self.write("input", b"exit" + b"\xff" * 1000)
        text = self.spar("fuzz", FAULTS, "--replay", "input", env={"FAULTS": "exit"}, status=1)
        self.assertRegex(text.stdout, r"1004 bytes\n +000000  65 78 69 74 ff .* exit\.{12}\n"
                                      r" +000010  ff .*\n +\* +the same 60 times more\n +0003e0 ")


class Ignoring(FuzzCase):
    def run_on(self, source, faults, status):
        self.write("faults.c", source)
        found = self.fuzz("faults.c", "--seeds", "seeds", seconds=0.1, status=status,
                          env={"FAULTS": faults})[0]["findings"]
        return {each["input"]: each for each in found}

    def test_only_the_marked_cause_is_set_aside_and_it_may_move(self):
        source = FAULTS.read_text()
        for word in ("abort1", "abort2"):
            self.write(f"spar-out/findings/faults/{word}.bytes", word)
        self.write("seeds/a", "a")
        first = self.run_on(source, "abort1", 1)["abort1"]["file"]
        self.spar("ignore", first, status=2)
        self.spar("ignore", "faults.c", "--why", "no finding", status=2)
        self.spar("ignore", first, "--why", "<known>")
        self.assertEqual(self.run_on(source, "abort1", 0)["abort1"]["ignored"], "<known>")

        found = self.run_on("\n\n" + source, "abort1 abort2", 1)
        self.assertEqual({word: "ignored" in each for word, each in found.items()},
                         {"abort1": True, "abort2": False})
        self.run_on("\n\n" + source, "abort1 always-crash", 1)
        self.spar("ignore", first, "--undo")
        self.run_on("\n\n" + source, "abort1", 1)


class Kinds(FuzzCase):
    def test_a_harness_in_cxx_with_a_data_provider(self):
        found = self.search(1, HARNESSES / "provider.cc", "--seed", 1)[0]
        self.assertIn("out_of_range", found["detail"])
        self.assertIn("provider.cc", found["cause"])

    def test_a_custom_mutator_is_used_even_if_it_sometimes_crashes(self):
        found = self.search(1, HARNESSES / "sealed.c", "--seed", 1, env={"FRAIL": "1"})[0]
        self.assertIn("sealed.c", found["cause"])

    def test_the_instrumentation_causes_no_crash_of_its_own(self):
        self.write("after.c", '__attribute__((section("after_guards"))) int no_edge = -1e9;')
        for text in ("a", "z"):
            self.spar("fuzz", HARNESSES / "chooser.c", "after.c", "--replay",
                      self.write("input", text))

    def test_a_build_that_fails_shows_why(self):
        self.write("broken.c", "int LLVMFuzzerTestOneInput(char *data, long size) { return x; }")
        self.assertRegex(self.spar("fuzz", "broken.c", status=2).stderr, "broken.c:1.*'x'")
        self.write("mangled.cc", "int LLVMFuzzerTestOneInput(char *, long) { return 0; }")
        self.assertIn('extern "C"', self.spar("fuzz", "mangled.cc", status=2).stderr)


class Example(FuzzCase):
    sources = [EXAMPLE / "fuzz/read.c", EXAMPLE / "src/json.c"]
    fixed = [*sources, "--compile-flags=-DJSON_FIXED"]

    def test_its_faults_are_found_and_travel_to_another_folder(self):
        for name, text in enumerate(['[1] /* open', '["a", "\\u0', '{"key" 1}',
                                     '{"":"","":1e9999999999',
                                     '/* */ {"a": ["\\u0041", 1e9, true, null]}']):
            self.write(f"seeds/{name}", text)
        before = self.snapshot()
        found = self.search(4, *self.sources, "--seeds", "seeds", "--time-limit", "300ms")
        self.assertEqual(sorted(each["verdict"] for each in found),
                         ["crash", "crash", "leak", "timeout"])
        self.assertLess({'"\\u', "/*", '{""'}, {each["input"] for each in found})
        self.assertLessEqual(max(len(each["input"]) for each in found), len("0e3000000000"))
        self.assertEqual(self.snapshot(), before)

        self.write("empty/file", "")
        self.spar("fuzz", *self.fixed, "--pool", "spar-out", "empty", status=2)
        self.fuzz(*self.fixed, "--pool", "spar-out", "--out", "pooled")
        self.assertEqual(len(list(self.folder.glob("pooled/findings/read/*.bytes"))), 4)
        self.assertGreater(len(list(self.folder.glob("pooled/fuzz/read/parser/corpus/*"))), 10)

    def test_coverage_names_what_was_never_reached(self):
        self.write("seeds/a", "[1]")
        covered = self.spar_json("fuzz", *self.fixed, "--seeds", "seeds", "--coverage")
        coverage = covered["problems"][0]["coverage"]
        self.assertEqual(sorted(each["file"] for each in coverage["files"]),
                         sorted(map(str, self.sources)))
        self.assertEqual(coverage["covered"], sum(each["covered"] for each in coverage["files"]))
        unreached = [each["name"] for each in coverage["unreached"]]
        self.assertEqual(unreached[0], "parse_escape")
        self.assertNotIn("parse_number", unreached)
        self.assertIn(f"SF:{self.sources[1]}\n", self.saved("coverage/lcov.info")[0].read_text())
        self.assertIn("parse_escape", self.saved("coverage/read/**/json.c.html")[0].read_text())

        self.write("seeds/b", '"\\n"')
        text = self.spar("fuzz", *self.fixed, "--seeds", "seeds", "--coverage").stdout
        self.assertRegex(text, r"json_member +\d+ lines")
        self.assertNotIn("parse_escape", text)

    def test_time_goes_to_the_harness_that_still_finds_edges(self):
        self.write("dry.c", "int LLVMFuzzerTestOneInput(char *data, long size) { return 0; }")
        dry, read = self.fuzz("dry.c", *self.fixed, seconds=8)
        self.assertEqual((dry["name"], dry["since_last_new"]), ("dry", None))
        self.assertGreater(read["seconds"], dry["seconds"])
