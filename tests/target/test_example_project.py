"""Real compilers, Google Benchmark and Valgrind, on examples/project and on small programs."""
import platform
import shutil
import unittest

from repository import RepositoryTest, by_name
from spartest import BUILD, SOURCE

PARSE = "codec/BM_parse/1024"
COUNTED = ("--metric", "instructions")
LOOPS = """#include <benchmark/benchmark.h>
__attribute__((noinline)) void untimed() { for (int i = 0; i < 99999; i++) asm volatile(""); }
__attribute__((noinline)) void timed() { for (int i = 0; i < 1000; i++) asm volatile("nop"); }
template <class T> void BM_t(benchmark::State &state) {
    untimed();
    for (auto _ : state) { state.PauseTiming(); untimed(); state.ResumeTiming(); timed(); }
}
void BM_crash(benchmark::State &state) { for (auto _ : state) __builtin_trap(); }
void BM_error(benchmark::State &state) { state.SkipWithError("no data"); }
BENCHMARK(BM_t<int[4]>)->Iterations(3);
BENCHMARK(BM_crash);
BENCHMARK(BM_error);
BENCHMARK_MAIN();
"""
OWN_PROGRAM = f"""cmake_minimum_required(VERSION 3.21)
project(own C)
add_executable(own edit_distance.c)
target_include_directories(own PRIVATE "{SOURCE}/harness/include")
target_link_libraries(own "{BUILD}/libspar.a" ${{LIBRARIES}})
"""


class Example(RepositoryTest):
    def setUp(self):
        super().setUp()
        shutil.copytree(SOURCE / "examples/project", self.folder, dirs_exist_ok=True,
                        ignore=shutil.ignore_patterns("build", "spar-out"))
        self.first = self.commit("Start")

    def edit(self, name, old, new):
        text = (self.folder / name).read_text()
        self.assertIn(old, text)
        self.write(name, text.replace(old, new))

    def test_two_percent_more_instructions_fail_and_name_the_function(self):
        self.edit("src/parse.c", "checksum(text, length)",
                  "checksum(text, length) + checksum(text, length / 14)")
        rows = by_name(self.spar_json("bench", "codec", "--against", "HEAD", *COUNTED, status=1))
        self.assertAlmostEqual(rows[PARSE]["ratio"], 1.02, delta=0.01)
        self.assertEqual(rows[PARSE]["functions"][0]["name"], "checksum")
        self.assertEqual(rows["codec/BM_lines/1024"]["ratio"], 1)

    def test_a_night_names_the_commit_and_the_function(self):
        self.edit("spar.yaml", "make -j", "make build/tool && seq 5000 > build/big.txt")
        self.commit()
        night = ("nightly", "cli", "--each", "1ms", "--threshold", "100")
        self.spar(*night)
        self.edit("src/parse.c", "    while (at <", "    for (volatile int i = 0; i < 2000; i++);\n"
                                                    "    while (at <")
        slow = self.commit("Wait")
        self.commit()
        row = by_name(self.spar_json(*night, status=1))["cli"]
        row = row if row["verdict"] == "regression" else row["metrics"]["instructions"]
        self.assertEqual((row["commit"], row["functions"][0]["name"]), (slow, "skip_space"))
        self.assertRegex(row["sentence"], r"\(Wait\); `skip_space` runs \d+ times the instructions")

    def test_kernels_are_verified_and_counted(self):
        self.edit("spar.yaml", "build: make -j\n", "")
        self.edit("spar.yaml", "kernels:\n", "kernels:\n  gone: {sources: absent.c}\n")
        run = self.spar("verify", "--cases", 100, status=2)
        self.assertRegex(run.stdout, "lines .* ok")
        self.assertIn("there is no 'absent.c'", run.stderr)
        counted = self.spar_json("bench", "simd", "--filter", "reference.*/256", "--processes", 1,
                                 *COUNTED)
        self.assertGreater(counted["benchmarks"][0]["INSTRUCTIONS"], 256 / 32)
        self.edit("src/lines.c", "at < length; count++", "at + 1 < length; count++")
        self.folder = self.root
        problem, = self.spar_json("verify", "simd", "--project", "a project", "--seed", 1,
                                  status=1)["problems"]
        self.spar("-c", problem["findings"][0]["replay"], program="sh", status=1)

    def test_a_night_fuzzes_what_builds_and_lists_what_is_ignored(self):
        self.edit("spar.yaml", "fuzz:\n", "fuzz:\n  gone: {sources: absent.c}\n")
        self.edit("src/parse.c", "at < length && (text[at] == ' '", "(text[at] == ' '")
        night = ("nightly", "--skip", "bench,verify", "--time", "3s", "--jobs", 1)
        report = self.spar_json(*night, status=1)
        self.assertIn("there is no 'absent.c'", report["stages"][1]["notes"])
        files = {each["file"]: each for each in report["coverage"][0]["files"]}
        self.assertGreater(files["src/checksum.c"]["covered"], 0)
        self.assertEqual(files["src/lines.c"]["covered"], 0)
        for finding in report["findings"]:
            self.spar("ignore", finding["file"], "--why", "known")
        report = self.spar_json(*night, "read")
        self.assertEqual({(each["status"], each["ignored"]) for each in report["findings"]},
                         {("ignored", "known")})
        self.assertIn("(ignored: known)", self.spar("report", "--format", "markdown").stdout)


class Counting(RepositoryTest):
    def test_only_the_timed_loop_counts_and_a_crash_costs_one_benchmark(self):
        self.write("loops.cc", LOOPS)
        self.write("spar.yaml", "build: c++ -O1 loops.cc -lbenchmark -pthread -o 'the loops'\n"
                                "benchmarks:\n  a: {google-benchmark: the loops}\n")
        rows = by_name(self.spar_json("bench", "--processes", 1, *COUNTED, status=1))
        self.assertTrue(3000 <= rows["a/BM_t<int[4]>/iterations:3"]["INSTRUCTIONS"] < 4200)
        self.assertRegex(rows["a/BM_crash"]["error_message"], "it ended with SIG")
        self.assertEqual(rows["a/BM_error"]["error_message"], "no data")

    @unittest.skipUnless(platform.machine() == "x86_64", "the instruction is x86's")
    def test_what_valgrind_cannot_run_is_judged_by_time(self):
        self.write("odd.c", 'int main(void) { asm volatile("enter $0, $2; '
                            'leave" ::: "memory"); return 0; }')
        self.write("spar.yaml", "build: cc odd.c -o odd\nbenchmarks:\n  odd: {command: ./odd}\n")
        self.commit()
        row, = self.spar_json("bench", "--against", "HEAD", *COUNTED, "--threshold", "1e6",
                              "--processes", 3)["benchmarks"]
        self.assertIn("judged by time, since Valgrind cannot run", row["note"])
        self.assertGreater(row["new_seconds"], 0)

    def test_a_missing_valgrind_names_its_package(self):
        self.start_project()
        run = self.spar("bench", *COUNTED, env={"PATH": str(self.folder)}, status=3)
        self.assertIn("install valgrind", run.stderr)


class OwnProgram(RepositoryTest):
    def test_a_cmake_program_builds_another_revision_as_it_was_configured(self):
        source = (SOURCE / "examples/own-kernel/edit_distance.c").read_text()
        self.write("edit_distance.c", source)
        self.write("CMakeLists.txt", OWN_PROGRAM)
        self.write(".gitignore", "/out\n")
        self.commit()
        self.spar("-B", "out", "-DLIBRARIES=gomp;m;dl;pthread", "-DCMAKE_C_FLAGS=-O1",
                  program="cmake")
        self.spar("--build", "out", program="cmake")
        own = self.folder / "out/own"
        name = next(each for each in self.spar_json("bench", "--list", program=own)["names"]
                    if "/reference/" in each)
        self.write("edit_distance.c", '#pragma GCC optimize("O0")\n' + source)
        row, = self.spar_json("bench", "--against", "HEAD", "--filter", f"^{name}$", *COUNTED,
                              program=own, status=1)["benchmarks"]
        self.assertGreater(row["ratio"], 1.2)
