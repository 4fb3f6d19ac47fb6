"""Instruction counts, with real compilers, Google Benchmark and Valgrind."""
import pathlib
import shutil
import unittest

from repository import RepositoryTest, by_name, verdicts

COUNTED = ("--metric", "instructions")
PROJECT = """build: c++ -O2 bench.cc -lbenchmark -pthread -o bench
benchmarks:
  s: {google-benchmark: bench}
rules: [{match: s/allocates, metric: allocs, threshold: 0}]
"""
SUITE = """#include <benchmark/benchmark.h>
#include <cstring>
#include <valgrind/valgrind.h>
#include "changed.h"
#define SPIN(name, count) __attribute__((noipa)) static void name() { \\
    for (int i = 0; i < (count); i++) benchmark::DoNotOptimize(i); }
SPIN(long_input, CHANGED ? 1000 : 100)
SPIN(wide_path, CHANGED ? 20000 : 1000)
SPIN(plain_path, 1000)
alignas(4096) static struct { char before[CHANGED ? 4080 : 2000], name[4]; } data = {"", "UTC"};

static void corpus(benchmark::State &state) {
    unsigned input = 0;
    for (auto _ : state) if (input++ % 256 > 16) long_input();
}
static void corpus_too(benchmark::State &state) { for (auto _ : state) long_input(); }
static void page_edge(benchmark::State &state) {
    char other[4] = "UTC";
    size_t length = 3;
    benchmark::DoNotOptimize(length), benchmark::DoNotOptimize(&data);
    for (auto _ : state) benchmark::DoNotOptimize(memcmp(data.name, other, length));
}
static void dispatched(benchmark::State &state) {
    for (auto _ : state) RUNNING_ON_VALGRIND ? plain_path() : wide_path();
}
static void dies_when_counted(benchmark::State &state) {
    for (auto _ : state) RUNNING_ON_VALGRIND ? __builtin_trap() : plain_path();
}
static void allocates(benchmark::State &state) {
    for (auto _ : state) plain_path();
    state.counters["allocs"] = CHANGED;
}
BENCHMARK(corpus);
BENCHMARK(corpus_too);
BENCHMARK(dies_when_counted);
BENCHMARK(page_edge);
BENCHMARK(dispatched);
BENCHMARK(allocates);
BENCHMARK_MAIN();
"""
OWN_MAIN = """#include <benchmark/benchmark.h>
static void spin(benchmark::State &state) {
    for (auto _ : state) for (int i = 0; i < 1000; i++) benchmark::DoNotOptimize(i);
}
BENCHMARK(spin)->Iterations(1600);
struct meter : benchmark::MemoryManager {
    void Start() {}
    void Stop(Result *) {}
    void Stop(Result &) {}
};
int main(int argc, char **argv) {
    if (strcmp(argv[1], "deaf") != 0) benchmark::Initialize(&argc, argv);
    benchmark::RegisterMemoryManager(new meter);
    benchmark::RunSpecifiedBenchmarks();
}
"""


class Counting(RepositoryTest):
    def test_a_suite_of_what_counts_once_got_wrong(self):
        self.write("spar.yaml", PROJECT)
        self.write("bench.cc", SUITE)
        self.write("changed.h", "#define CHANGED 0\n")
        self.commit()
        self.write("changed.h", "#define CHANGED 1\n")
        result = self.spar_json("bench", "--against", "HEAD", *COUNTED, "--quick", status=1)
        rows = by_name(result)
        self.assertAlmostEqual(rows["s/corpus"]["ratio"], 9.6, delta=0.5)
        self.assertEqual(rows["s/corpus"]["functions"][0]["name"], "long_input")
        self.assertEqual(rows["s/corpus"]["shared_with"], ["s/corpus_too"])
        self.assertEqual(rows["s/corpus_too"]["same_cause_as"], "s/corpus")
        kept, = map(pathlib.Path, rows["s/corpus"]["callgrind"]["new"])
        self.assertTrue(kept.is_relative_to((self.folder / "spar-out").resolve()))
        self.assertIn("long_input", kept.read_text())
        self.assertEqual((rows["s/page_edge"]["metric"], rows["s/page_edge"]["ratio"]),
                         ("instructions", 1))
        self.assertEqual(rows["s/dispatched"]["verdict"], "regression")
        self.assertIn("by time, since it takes another path", rows["s/dispatched"]["note"])
        self.assertIn("by time, since Valgrind cannot run", rows["s/dies_when_counted"]["note"])
        self.assertEqual(rows["s/allocates"]["verdict"], "unchanged")
        self.assertEqual(rows["s/allocates"]["metrics"]["allocs"]["verdict"], "regression")
        self.assertEqual({each["what"] for each in result["unchecked"]
                          if each["kind"] == "machine"}, {"s/dispatched", "s/dies_when_counted"})

    def test_string_routines_are_right_and_cost_the_same_anywhere(self):
        shutil.copy(pathlib.Path(__file__).with_name("string_routines.c"), self.folder)
        self.write("spar.yaml", "build: cc -O1 -D_GNU_SOURCE -fno-builtin string_routines.c -o t\n"
                   "benchmarks:\n  a: {command: ./t 1024}\n  b: {command: ./t 4077}\n")
        rows = by_name(self.spar_json("bench", "--processes", 1, *COUNTED))
        self.assertAlmostEqual(rows["a"]["INSTRUCTIONS"], rows["b"]["INSTRUCTIONS"], delta=20)

    def test_a_main_of_the_projects_own(self):
        self.write("main.cc", "#include <cstring>\n" + OWN_MAIN)
        self.write("spar.yaml", "build: c++ -O2 main.cc -lbenchmark -pthread -o t\nbenchmarks:\n"
                   "  a: {google-benchmark: t listens}\n  b: {google-benchmark: t deaf}\n")
        result = self.spar_json("bench", "--processes", 1, *COUNTED, status=2)
        self.assertAlmostEqual(by_name(result)["a/spin/iterations:1600"]["INSTRUCTIONS"], 3000,
                               delta=1100)
        self.assertIn("benchmark::Initialize", result["unchecked"][0]["why"])

    @unittest.skipUnless(shutil.which("clang"), "clang is not installed")
    def test_debug_information_that_valgrind_cannot_read(self):
        self.write("main.c", "int f(int);\nint main(void) { return f(0); }\n")
        self.write("f.c", "int g(int);\nint f(int x) { return g(x); }\n")
        self.write("g.c", "int g(int x) { for (volatile int i = 0; i < 99999; i++); return x; }\n")
        self.write("spar.yaml", """build: |
  clang -O1 -g -gdwarf-5 -shared -fPIC -Wl,-soname,libf.so f.c g.c -o libf.so
  clang -O1 -g -gdwarf-5 main.c f.c g.c -o whole
  clang -O1 main.c -L. -lf -Wl,-rpath,"$PWD" -o linked
benchmarks:
  whole: {command: ./whole}
  linked: {command: ./linked}
  shell: {command: ./whole < /dev/null}
""")
        self.write(".gitignore", "libf.so\nwhole\nlinked\nspar-out\n")
        self.commit()
        result = self.spar_json("bench", "whole", "linked", "--processes", 1, *COUNTED)
        self.assertEqual([row["INSTRUCTIONS"] > 400000 for row in result["benchmarks"]], [True] * 2)
        self.assertIn(b".debug_info", (self.folder / "whole").read_bytes())
        result = self.spar_json("bench", "shell", "--against", "HEAD", *COUNTED)
        self.assertEqual((verdicts(result), result["unchecked"]), ({"shell": "unchanged"}, []))

    def test_prepare_runs_before_each_process_and_is_not_counted(self):
        self.write("spar.yaml", "benchmarks:\n  once: {command: mkdir made, prepare: rm -rf made}\n"
                                "  plain: {command: mkdir -p else}\n")
        rows = by_name(self.spar_json("bench", "--processes", 1, *COUNTED))
        self.assertLess(rows["once"]["INSTRUCTIONS"], 1.2 * rows["plain"]["INSTRUCTIONS"])
        self.write("spar.yaml", "benchmarks:\n  once: {command: 'true', prepare: exit 4}\n")
        self.assertIn("in `prepare`, it ended with exit status 4",
                      self.spar("bench", status=1).stdout)
