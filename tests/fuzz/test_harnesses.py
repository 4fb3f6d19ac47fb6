"""`spar fuzz SOURCES...` on harnesses that know nothing of spar."""
import itertools
import os
import pathlib
import shutil
import subprocess

from fuzztest import FuzzCase
from spartest import SOURCE

HARNESSES = SOURCE / "tests/fuzz/harnesses"
FAULTS = HARNESSES / "faults.c"
ENGINES = ("afl", "libfuzzer")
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
                           env={"FAULTS": "cache late-start"})
        self.assertEqual((result[0]["name"], result[0]["findings"]), ("faults", []))
        self.assertGreater(result[0]["cases"], 0)

    def test_no_leaks_turns_the_checks_off(self):
        self.fuzz(FAULTS, "--no-leaks", seconds=0.5, env={"FAULTS": "always-leak"})

    def test_a_known_fault_does_not_starve_the_search(self):
        obstacles = ("always-leak", "always-wrap", "often-crash", "often-hang")
        for obstacle, engine in itertools.product(obstacles, ENGINES):
            with self.subTest(obstacle, engine=engine):
                shutil.rmtree(self.folder / "spar-out", ignore_errors=True)
                found = self.search(2, FAULTS, "--time-limit", "300ms", "--seed", 1,
                                    "--engine", engine, env={"FAULTS": f"{obstacle} deep"})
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

    def test_a_crash_that_needs_earlier_inputs_is_saved_with_them(self):
        for engine in ENGINES:
            with self.subTest(engine):
                shutil.rmtree(self.folder / "spar-out", ignore_errors=True)
                found, = self.search(1, FAULTS, "--engine", engine, "--no-leaks",
                                     env={"FAULTS": "stateful"})
                self.assertIn("double-free", found["detail"])
                lines = found["input"].splitlines()[1:]
                self.assertTrue(len(lines) >= 3 and not found["minimal"] or len(lines) == 3, lines)

    def test_a_thread_from_the_start_stops_neither_engine(self):
        for engine in ENGINES:
            with self.subTest(engine):
                shutil.rmtree(self.folder / "spar-out", ignore_errors=True)
                found, = self.search(1, FAULTS, "--engine", engine, env={"FAULTS": "thread deep"})
                self.assertEqual(found["input"], "d33P")

    def test_a_bad_build_costs_the_corpus_nothing(self):
        self.write("seeds/a", "cache")
        self.fuzz(FAULTS, "--seeds", "seeds", seconds=0.1, env={"FAULTS": "cache"})
        corpus = set(self.saved("fuzz/faults/parser/corpus/*"))
        self.assertIn(b"cache", [path.read_bytes() for path in corpus])
        self.fuzz(FAULTS, seconds=0.1, env={"FAULTS": "picky"})
        self.fuzz(FAULTS, seconds=0.1, env={"FAULTS": "always-crash"}, status=1)
        self.assertLessEqual(corpus, set(self.saved("fuzz/faults/parser/corpus/*")))

    def test_a_crash_that_has_been_mended_leaves_no_doubt(self):
        old = self.write("spar-out/fuzz/faults/parser/afl/default/crashes/id:0", "abort1")
        os.utime(old, (1, 1))
        self.assertNotIn("fresh process", str(self.fuzz(FAULTS, seconds=0.1)))

    def test_seeds_that_were_not_run_are_unchecked_and_come_first_next_time(self):
        for number in range(30):
            self.write(f"seeds/{number:02}", f"slow{number}")
        options = [FAULTS, "--seeds", "seeds", "--time", "0.1s", "--strict"]
        document = self.spar_json("fuzz", *options, env={"FAULTS": "slow"}, status=3)
        self.assertIn("faults/seeds", [each["what"] for each in document["unchecked"]])
        waiting = set(self.saved("fuzz/faults/parser/incoming/*"))
        self.spar("fuzz", *options, env={"FAULTS": "slow"}, status=3)
        self.assertFalse(all(path.exists() for path in waiting))

    def test_a_slow_seed_is_fuzzed_by_both_engines(self):
        self.write("seeds/a", "slow")
        for engine in ENGINES:
            child = self.start_long(FAULTS, "--seeds", "seeds", "--engine", engine, "--time-limit",
                                    "1m", "--out", engine, env={"FAULTS": "slow"})
            start = self.folder / engine / "fuzz/faults/parser/start"
            self.wait_for(lambda: b"slow" in [path.read_bytes() for path in start.glob("*")], child)
            self.assertEqual(self.interrupt(child)["findings"], [])

    def test_an_input_is_shown_exactly(self):
        for content, shown in [("exit\n", '5 bytes, as a C string\n    "exit\\n"\n'),
                               ("exit\ufeffa", 'as a C string\n    "exit\\xef\\xbb\\xbf""a"\n'),
                               ('exit "\\', '7 bytes\n    exit "\\\n')]:
            text = self.spar("fuzz", FAULTS, "--replay", self.write("input", content),
                             env={"FAULTS": "exit"}, status=1).stdout
            self.assertRegex(text, r"^crash: exit in end_badly \(faults\.c:\d+\), on faults\n")
            self.assertIn(shown, text)

    def test_a_count_shrinks_with_what_it_counts(self):
        self.write("spar-out/findings/faults/a.bytes", b"rec\x05abcde\x09")
        found, = self.search(1, FAULTS, env={"FAULTS": "rec"})
        self.assertEqual(found["input"][:4], "rec\0")
        self.assertEqual(len(found["input"]), 5)

    def test_a_dictionary_s_odd_lines_work_or_are_named(self):
        self.write("a.dict", b'\xef\xbb\xbf# words\r\nkey@9="a\tb"\r\n"\\n"\r\nbare\r\n')
        result, = self.fuzz(FAULTS, "--dictionary", "a.dict", seconds=0.1)
        self.assertEqual([note.split()[0] for note in result["notes"] if "a.dict" in note],
                         ["a.dict:3:", "a.dict:4:"])
        self.assertIn('key="a\\x09b"', self.saved("fuzz/faults/parser/tokens.dict")[0].read_text())

    def test_replay_takes_folders_and_files_and_writes_junit(self):
        for name in ("a", "deeper/b", "over", "over-again", "leak1"):
            self.write(f"inputs/{name}", name)
        self.write("inputs/large", "x" * (2 << 20))
        options = [FAULTS, "--replay", "inputs", "--replay", self.write("one", "abort1"),
                   "--junit", "junit.xml"]
        document = self.spar_json("fuzz", *options, env={"FAULTS": "over leak1 abort1"}, status=1)
        result, = document["problems"]
        self.assertEqual((result["cases"], len(result["findings"])), (6, 3))
        self.assertIn("4 of 7 files fail", " ".join(result["notes"]))
        self.assertIn("inputs/large", document["unchecked"][0]["why"])
        self.assertEqual((self.folder / "junit.xml").read_text().count("<failure"), 3)
        self.spar("fuzz", *options)
        self.assertIn('<testcase classname="faults" name="parse">',
                      (self.folder / "junit.xml").read_text())
        self.assertFalse((self.folder / "spar-out").exists())
        (self.folder / "empty").mkdir()
        self.spar("fuzz", FAULTS, "--replay", "empty", status=2)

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

    def test_two_bugs_in_one_helper_are_two_and_one_mark_hides_one(self):
        inputs = ["b1xx", *(fault + way for fault in "abcws" for way in "12")]
        for word in inputs:
            self.write(f"spar-out/findings/helpers/{word}.bytes", word)
        found = self.fuzz(HARNESSES / "helpers.c", seconds=0.1, status=1)[0]["findings"]
        self.assertEqual(sorted(each["input"][0] for each in found), list("aabbccssw"))
        for each in found:
            if each["input"][1] == "1" or each["input"][0] == "w":
                self.spar("ignore", each["file"], "--why", "known")
        found = self.fuzz(HARNESSES / "helpers.c", seconds=0.1, status=1)[0]["findings"]
        left = [each for each in found if "ignored" not in each and each["input"][0] != "s"]
        self.assertEqual(sorted(each["input"][:2] for each in left), ["a2", "b2", "c2"])
        for each in left:
            self.assertRegex(each["called_from"], r"^read_body \(/.*helpers\.c:\d+\)$")


class Kinds(FuzzCase):
    def test_a_harness_in_cxx_with_a_data_provider(self):
        found = self.search(1, HARNESSES / "provider.cc", "--seed", 1)[0]
        self.assertIn("out_of_range", found["detail"])
        self.assertIn("provider.cc", found["cause"])

    def test_a_custom_mutator_is_used_even_if_it_sometimes_crashes(self):
        for engine in ENGINES:
            shutil.rmtree(self.folder / "spar-out", ignore_errors=True)
            found, = self.search(1, HARNESSES / "sealed.c", "--seed", 1, "--engine", engine,
                                 env={"FRAIL": "1"})
            self.assertIn("sealed.c", found["cause"])

    def test_a_cross_over_needs_no_custom_mutator(self):
        for engine in ENGINES:
            shutil.rmtree(self.folder / "spar-out", ignore_errors=True)
            self.search(1, HARNESSES / "crossed.c", "--engine", engine)

    def test_without_any_instrumented_code_nothing_passes(self):
        subprocess.run(["cc", "-c", HARNESSES / "chooser.c"], cwd=self.folder, check=True)
        result, = self.fuzz("chooser.o", seconds=0.1, status=3)
        self.assertRegex(" ".join(result["notes"]), "chooser.o is not.*nothing was fuzzed")

    def test_libfuzzer_needs_no_afl(self):
        tools = self.folder / "bin"
        tools.mkdir()
        for tool in pathlib.Path("/usr/bin").iterdir():
            if not tool.name.startswith("afl-"):
                (tools / tool.name).symlink_to(tool)
        options = dict(seconds=0.1, env={"PATH": str(tools)})
        self.fuzz(HARNESSES / "chooser.c", "--engine=libfuzzer", **options)
        self.fuzz(HARNESSES / "chooser.c", status=3, **options)

    def test_an_edit_compiles_only_that_source(self):
        self.write("other.c", "int other;")
        cache = {"XDG_CACHE_HOME": str(self.folder / "cache")}
        for count in (2, 3):
            self.spar("fuzz", HARNESSES / "chooser.c", "other.c", "--replay", "other.c", env=cache)
            self.assertEqual(len(list(self.folder.glob("cache/**/*.o"))), count)
            self.write("other.c", "int edited;")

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
