"""Sources on the command line, as a newcomer would give them."""
import json
import os
import platform
import re
import shlex
import shutil
import unittest

from spartest import BUILD, SOURCE, ProgramTest

EXAMPLES = sorted(path for path in (SOURCE / "examples/kernels").iterdir()
                  if path.suffix in (".c", ".S"))
CACHE = {"XDG_CACHE_HOME": str(BUILD / "tests/build/cache")}
ON_X86 = platform.machine() == "x86_64"
BRIEFLY = ["--cases", 2000, "--seed", 1]

HEADER = """#include <stddef.h>
#include <stdint.h>
#ifdef __cplusplus
extern "C" {
#endif
uint32_t checksum_c(const uint8_t *, size_t), checksum_avx2(const uint8_t *, size_t);
#ifdef __cplusplus
}
#endif
"""
SUM = """#include "codec.h"
uint32_t %s(const uint8_t *data, size_t n) {
    uint32_t sum = 0;
    for (size_t i = 0; i < %s; i++) sum += data[i];
    return sum;
}
"""
TEST = """#include <spar/kernel.h>
#include "codec.h"

SPAR_KERNEL(checksum, checksum_c, SPAR_VARIANT(checksum_avx2, "avx2")) {
    size_t n = spar_length(test, 0, 65536);
    const uint8_t *data = spar_in(test, uint8_t, n);
    SPAR_RESULT(test, checksum(data, n));
}
"""
PROBLEM = """#include <spar/spar.h>
#include <string.h>
static const void *parse(spar_reader *r, spar_context *c) {
    const char *word = spar_read_word(r, "a word", 99);
    return word && spar_end_line(r) ? word : NULL;
}
static void print(const void *word, spar_text *t) { spar_printf(t, "%s\\n", (const char *)word); }
static const void *make(spar_context *c, int n) { return spar_string(c, "%0*d", n, 0).text; }
static spar_answer plain(const void *word, spar_context *c) {
    return spar_bytes(c, word, strlen(word) + 1);
}
static spar_answer fast(const void *word, spar_context *c) {
    size_t n = strlen(word);
    char *copy = memcpy(spar_alloc(c, n + ROOM), word, n + 1);
    copy[n] = n > 4 ? LAST : 0;
    return spar_bytes(c, copy, n + 1);
}
static const spar_problem echo = {"echo", parse, print, (const spar_family[]){{"zeros", make}, {0}},
    (const spar_solver[]){{"plain", plain}, {0}},
    (const spar_solver[]){{"fast", fast}, {"wide", fast, .features = "sve,avx2"}, {0}}, {1, 9}};
SPAR_MAIN(&echo)
"""


class Sources(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("tests.c", TEST.replace('"avx2"', '""'))
        self.write("my include/codec.h", HEADER)
        self.write("codec.c", SUM % ("checksum_c", "n"))
        self.write("fast.c", SUM % ("checksum_avx2", "n"))
        self.sources = ["tests.c", "codec.c", "fast.c", "--compile-flags", "-I'my include'"]

    def start(self, *arguments, env=None, **options):
        return super().start(*arguments, env={**CACHE, **(env or {})}, **options)

    def only_finding(self, *arguments):
        [found] = self.spar_json(*arguments, status=1)["problems"][0]["findings"]
        return found

    def test_the_examples_pass_and_each_test_is_at_most_a_dozen_lines(self):
        problems = self.spar_json("verify", *EXAMPLES, "--cases", "50k")["problems"]
        self.assertEqual([(len(each["solvers"]), len(each["not_run"])) for each in problems],
                         [(2, 1)] * 7)
        tests = re.findall(r"^SPAR_KERNEL.*?^}", (EXAMPLES[0].parent / "tests.c").read_text(),
                           re.DOTALL | re.MULTILINE)
        self.assertEqual([test.count("\n") < 12 for test in tests], [True] * 7)

    def test_a_replay_builds_the_sources_as_they_are_by_then(self):
        self.write("fast.c", SUM % ("checksum_avx2", "n + (n > 32)"))
        found = self.only_finding("verify", *self.sources, *BRIEFLY)
        self.assertIn("1 byte past the end of input 1 (tests.c:6)", found["detail"])
        self.spar(*shlex.split(found["replay"])[1:], status=1)
        self.write("fast.c", SUM % ("checksum_avx2", "n"))
        self.spar(*shlex.split(found["replay"])[1:])

    def test_only_what_changed_is_compiled_again(self):
        self.write("cc", '#!/bin/sh\necho >>count\nexec cc "$@"\n').chmod(0o755)
        counts = []
        for header in HEADER, HEADER, HEADER + "\n":
            self.write("my include/codec.h", header)
            self.spar("list", *self.sources, env={"CC": "./cc"})
            counts.append(len((self.folder / "count").read_text()))
        self.assertEqual(counts, [4, 4, 8])

    def test_the_header_is_clean_as_c_and_as_cxx(self):
        self.write("tests.cpp", (EXAMPLES[0].parent / "tests.c").read_text())
        self.write("tests.c", (EXAMPLES[0].parent / "tests.c").read_text())
        others = [path for path in EXAMPLES if path.name != "tests.c"]
        self.write("kernels.h", f'#ifdef __cplusplus\nextern "C" {{\n#endif\n'
                   f'#include "{EXAMPLES[0].parent}/kernels.h"\n#ifdef __cplusplus\n}}\n#endif\n')
        for compilers in {"CC": "gcc", "CXX": "g++"}, {"CC": "clang", "CXX": "clang++"}:
            for test in "tests.c", "tests.cpp":
                with self.subTest(test, **compilers):
                    self.spar("verify", test, *others, *BRIEFLY, env=compilers, *[
                        "--compile-flags", "-O0 -Wall -Wextra -Wshadow -Wconversion -Werror"])

    def test_objects_and_archives(self):
        self.spar("-c", "-Imy include", "codec.c", "fast.c", program="cc")
        self.spar("rc", "libfast.a", "fast.o", program="ar")
        self.spar("verify", "tests.c", "codec.o", "libfast.a", *self.sources[3:], *BRIEFLY)

    def test_what_cannot_be_built_is_wrong_usage(self):
        self.write("bad.c", "this is not C\n")
        for arguments, message in [(["bad.c"], "bad.c does not compile"),
                                   (["gone.c"], "gone.c is not a file"),
                                   (self.sources[1:], "no SPAR_KERNEL and no SPAR_MAIN"),
                                   (["tests.c", *self.sources[2:]], "checksum_c"),
                                   (["hexant", "--sanitize"], "only to sources")]:
            self.assertIn(message, self.spar("verify", *arguments, status=2).stderr)

    def test_an_unknown_feature_gets_a_suggestion(self):
        self.write("tests.c", TEST.replace('"avx2"', '"sse2,avx3"'))
        self.assertRegex(self.spar("verify", *self.sources, status=3).stderr,
                         "checksum_avx2: unknown CPU feature 'avx3'.*avx")

    @unittest.skipUnless(ON_X86 and shutil.which("qemu-x86_64"), "it needs qemu-user on x86-64")
    def test_a_feature_that_the_cpu_lacks_is_only_detected(self):
        self.write("tests.c", TEST.replace(
            '"avx2")', '"avx2"), SPAR_VARIANT(checksum_c, "sse4.2,popcnt")'))
        self.spar("-Imy include", f"-I{SOURCE}/harness/include", "tests.c", "codec.c", "fast.c",
                  BUILD / "libspar.a", "-lgomp", "-lm", "-o", "tests", program="cc")
        for cpu, available in ("core2duo", 1), ("Nehalem", 2), ("Haswell", 3):
            listed = self.spar_json("-cpu", cpu, "./tests", "list", program="qemu-x86_64")
            self.assertEqual(sum(each["available"] for each in listed["problems"][0]["solvers"]),
                             available)
        run = self.spar("verify", program="./tests", env={"SPAR_ISA": "scalar"}, status=2,
                        *["--cases", 10])
        self.assertIn("checksum_avx2 was not run: it needs avx2", run.stdout)

    def test_a_problem_answers_with_bytes_and_is_guarded_under_sanitize(self):
        self.write("echo.c", PROBLEM)
        verify = ["verify", "echo.c", *BRIEFLY, "--compile-flags"]
        result = self.spar_json(*verify, "-DROOM=0 -DLAST=0")["problems"][0]
        self.assertEqual(result["not_run"], ["wide"])
        wrong = self.only_finding(*verify, "-DROOM=1 -DLAST=1", "--out", "wrong")
        self.assertEqual((wrong["expected"], wrong["actual"]), ("303030303000", "303030303001"))
        overflow = self.only_finding(*verify, "-DROOM=0 -DLAST=0", "--sanitize")
        self.assertIn("AddressSanitizer", overflow["detail"])
        self.assertIn("--sanitize", overflow["replay"])

    def test_shards_and_ranks_give_the_single_runs_digest(self):
        verify = ["verify", *self.sources, "--cases", "20k", "--seed", 1]
        digest = self.spar_json(*verify)["problems"][0]["digest"]
        parts = [self.write(f"{i}.json", self.spar(*verify, "--shard", f"{i}/2", "--json").stdout)
                 for i in (1, 2)]
        self.assertEqual(self.spar_json("merge", *parts)["problems"][0]["digest"], digest)
        if not (BUILD / "spar-mpi").exists():
            self.skipTest("Open MPI is not installed")
        ranks = ["--allow-run-as-root"] * (os.geteuid() == 0) + [
            "--mca", "oob_tcp_if_include", "lo", "--mca", "btl_tcp_if_include", "lo",
            "--oversubscribe", "--bind-to", "none", "-np", 3, BUILD / "spar-mpi"]
        result = self.spar_json(*ranks, *verify, program="mpirun")["problems"][0]
        self.assertEqual((result["cases"], result["digest"]), (20000, digest))

    @unittest.skipUnless(shutil.which("afl-clang-fast"), "AFL++ is not installed")
    def test_a_night_times_fuzzes_and_checks_a_kernel(self):
        self.write("fast.c", SUM % ("checksum_avx2", "n + (n > 32)"))
        self.spar("nightly", *self.sources, "--time", "8s", "--each", "1ms", "--jobs", 1, status=1)
        report = self.spar_json("report")
        self.assertEqual([stage["outcome"] for stage in report["stages"]], ["done"] * 3)
        [found] = report["findings"]
        self.assertEqual(found["input"], "length 33\ninput u8[33]: 0*33\n")
        self.assertIn("checksum/reference/random/65536", json.dumps(report["benchmarks"]))
        self.spar(*shlex.split(found["replay"])[1:], status=1)
        fuzzed = self.only_finding("fuzz", *self.sources, "--time", 5, "--jobs", 1, "--out", "new")
        self.assertEqual(fuzzed["input"], found["input"])
