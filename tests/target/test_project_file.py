"""spar.yaml: reading it, writing a first one, and timing the suites that it names."""
import json
import shutil

from repository import PARSE, PROJECT, RepositoryTest, by_name, verdicts
from spartest import BUILD, SOURCE


class Reading(RepositoryTest):
    def test_mistakes_are_named_with_their_place(self):
        self.write("src/main.c", "")
        for text, message in [
            ("benchmark:\n", "1:1: unknown key 'benchmark'; did you mean 'benchmarks'?"),
            ("benchmarks:\n  a: {comand: x}\n", "2:7: unknown key 'comand'; did you mean"),
            ("benchmarks:\n  a: {command: x, run: y}\n", "2:19: `command` and `run` cannot be"),
            ("benchmarks:\n  a: {filter: x}\n", "2:3: 'a' needs `google-benchmark`"),
            ("benchmarks:\n  a: build/x\n", "2:6: expected a suite"),
            ("benchmarks:\n  a: {run: x}\n  a: {run: y}\n", "3:3: 'a' is already on line 2"),
            ("benchmarks:\n  a/b: {run: x}\n", "2:3: 'a/b' cannot be a name"),
            ("benchmarks:\n  a: {run: x, timeout: soon}\n", "2:24: expected a duration"),
            ("benchmarks:\n  a: {run: x, filter: '('}\n", "2:23: '(' is not a regular expression"),
            ("kernels:\n  a: {sources: [src/mian.c]}\n", "2:17: there is no 'src/mian.c'; did you "
                                                         "mean 'src/main.c'?"),
            ("fuzz:\n  a: {sources: scr/*.c}\n", "2:16: nothing matches 'scr/*.c'"),
            ("fuzz:\n  a: {sources: src/*.c, script: x}\n", "2:3: 'a' is built by its `script`"),
            ("build: [make]\n", "1:8: expected text for `build`"),
            ("build: 'make\n", "2:1: found unexpected end of stream"),
        ]:
            with self.subTest(text):
                self.write("spar.yaml", text)
                self.assertIn(f"spar.yaml:{message}", self.spar("list", status=2).stderr)

    def test_wildcards_start_from_the_files_folder(self):
        for name in ("b.c", "a.c", "a.h"):
            self.write(f"in [1]/src/{name}", "")
        self.write("in [1]/other.yaml", "fuzz:\n  a: {sources: [src/b.c, src/*.c], flags: -I'x y'}")
        entry, = self.spar_json("list", "--project", "in [1]/other.yaml")["fuzz"]
        self.assertEqual((entry["sources"], entry["flags"]), (["src/b.c", "src/a.c"], ["-Ix y"]))

    def test_a_named_problem_and_a_users_program_ignore_the_file(self):
        self.write("spar.yaml", "nonsense: 1\n")
        self.assertIn("hexant", self.spar("list", "hexant").stdout)
        self.assertIn("units", self.spar("list", program=BUILD / "spar-parsers").stdout)


class Init(RepositoryTest):
    def test_it_finds_what_the_example_has_and_overwrites_nothing(self):
        shutil.copytree(SOURCE / "examples/project", self.folder, dirs_exist_ok=True,
                        ignore=shutil.ignore_patterns("spar.yaml", "build", "spar-out"))
        self.spar("init")
        found = self.spar_json("list")
        library = ["src/checksum.c", "src/lines.c", "src/parse.c"]
        self.assertRegex(found["build"], "^make")
        self.assertEqual([each["command"] for each in found["benchmarks"]], ["build/codec_bench"])
        self.assertEqual(found["kernels"][0]["sources"], ["tests/kernels.c", *library])
        self.assertEqual(found["fuzz"][0]["sources"], ["fuzz/read.c", *library])
        self.assertEqual(found["fuzz"][0]["seeds"], "tests/inputs/")
        written = self.write("spar.yaml", "# mine\n")
        self.spar("init", status=2)
        self.assertEqual(written.read_text(), "# mine\n")

    def test_cmake_targets_scripts_and_odd_names(self):
        self.write("CMakeLists.txt", "add_subdirectory(perf)\n")
        self.write("perf/CMakeLists.txt", "add_executable(other x.c)\nadd_executable(speed\n b.cc)")
        self.write("perf/b.cc", "#include <benchmark/benchmark.h>\nBENCHMARK(f);\n")
        self.write("it's: #1.sh", "$CC $LIB_FUZZING_ENGINE\n")
        self.spar("init")
        found = self.spar_json("list")
        self.assertEqual(found["benchmarks"][0]["command"], "build/perf/speed")
        self.assertEqual(found["fuzz"][0]["script"], "it's: #1.sh")

    def test_an_empty_folder_gets_a_file_that_reads(self):
        self.assertIn("add your own", self.spar("init").stdout)
        self.assertEqual(self.spar_json("list")["benchmarks"], [])
        self.assertIn("has no `benchmarks`", self.spar("bench", status=2).stderr)


class Bench(RepositoryTest):
    def test_its_json_can_be_compared(self):
        self.start_project()
        self.write("old.json", self.spar("bench", "--quick", "--json").stdout)
        self.set_costs(Parse=150, Print=100)
        self.write("new.json", self.spar("bench", "--quick", "--json").stdout)
        self.assertEqual(verdicts(self.spar_json("compare", "old.json", "new.json", status=1)),
                         {PARSE: "regression", "fake/BenchmarkPrint": "unchanged"})

    def test_filters_operands_and_results_files(self):
        self.start_project(PROJECT + "  file: {run: 'sh bench.sh > {results}', filter: -Parse}\n")
        for arguments, names in [(["file"], {"file/BenchmarkPrint"}),
                                 (["--filter", "^fake/.*se$"], {PARSE})]:
            self.assertEqual(set(by_name(self.spar_json("bench", "--quick", *arguments))), names)
        self.assertIn("did you mean 'fake'", self.spar("bench", "faek", status=2).stderr)
        self.assertIn("no benchmark matches", self.spar("bench", "--filter", "x", status=2).stderr)

    def test_a_suite_that_fails_costs_only_itself(self):
        self.start_project(PROJECT + "  bad: {command: 'echo no input >&2; exit 4'}\n"
                                     "  hang: {command: sleep 600, timeout: 100ms}\n"
                                     "  mute: {run: 'true {results}'}\n")
        rows = by_name(self.spar_json("bench", "--quick", status=1))
        self.assertAlmostEqual(rows[PARSE]["real_time"], 10000)
        self.assertEqual([rows[name]["error_message"] for name in ("bad", "hang", "mute")],
                         ["it ended with exit status 4: no input",
                          "it ran past its timeout of 100 ms", "it wrote nothing to {results}"])

    def test_a_missing_executable_is_an_error_after_the_others_figures(self):
        self.start_project(PROJECT + "  gone: {google-benchmark: built/bench.hs}\n")
        run = self.spar("bench", "--quick", status=2)
        self.assertIn(PARSE, run.stdout)
        self.assertIn("spar.yaml:4:28: there is no 'built/bench.hs'; did you mean", run.stderr)

    def test_a_commands_peak_memory(self):
        self.start_project("benchmarks:\n  big: {command: dd if=/dev/zero bs=200M count=1}\n")
        row = by_name(self.spar_json("bench", "--processes", 1))["big"]
        self.assertAlmostEqual(row["max_bytes_used"] / 2**20, 200, delta=20)


class Shards(RepositoryTest):
    def shards(self, count, *arguments):
        return [self.write(f"{index}.json", self.spar("bench", *arguments, "--json", "--shard",
                                                      f"{index}/{count}").stdout)
                for index in range(1, count + 1)]

    def test_each_solver_stays_with_its_reference(self):
        chosen = ("deadend", "--filter", "/(best|reference)/.*/10$", "--each", "1ms", "--inputs", 2)
        files = self.shards(2, *chosen)
        for file in files:
            names = {row["run_name"] for row in json.loads(file.read_text())["benchmarks"]}
            self.assertEqual({name.replace("/best/", "/reference/") for name in names},
                             {name for name in names if "/reference/" in name})
        whole = self.spar_json("merge", *reversed(files))
        self.assertEqual(list(dict.fromkeys(row["run_name"] for row in whole["benchmarks"])),
                         self.spar_json("bench", *chosen, "--list")["names"])
        self.assertIn("speed-up", self.spar("merge", *files).stdout)
        self.assertIn("missing shard 2/2", self.spar("merge", files[0], status=2).stderr)

    def test_a_projects_shards(self):
        self.start_project(PROJECT + "  cli: {command: 'true'}\n")
        files = self.shards(3, "--quick")
        self.assertEqual(set(by_name(self.spar_json("merge", *files))),
                         {"cli", PARSE, "fake/BenchmarkPrint"})
        self.assertIn(PARSE, self.spar("merge", *files).stdout)
        self.commit()
        files[0].write_text(self.spar("bench", "--quick", "--json", "--shard", "1/3").stdout)
        self.assertIn("of another run", self.spar("merge", *files, status=2).stderr)
