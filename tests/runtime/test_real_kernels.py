"""What real SIMD libraries need: the whole ABI, dispatch tables, nasm and another architecture."""
import pathlib
import platform
import shlex
import shutil
import statistics
import unittest

from spartest import ProgramTest

HERE = pathlib.Path(__file__).resolve().parent
ABI = (HERE / "abi_tests.c", HERE / "abi.S")
DISPATCHED = HERE / "dispatched.c"
HAS_AVX2 = "avx2" in pathlib.Path("/proc/cpuinfo").read_text().split()
ON_X86 = platform.machine() == "x86_64"

BREACHES = {"upper_half": r"upper half of the 32-bit argument in (rsi|x1),",
            "callers_stack": "wrote to its caller's stack",
            "stale_vector": "relies on a vector register that carries no argument",
            "callee_saved": r"callee-saved register (r14|x23)",
            "crash": r"SIGSEGV.* at pick_crash\+0x[0-9a-f]+"}
X86_BREACHES = {"direction": "direction flag", "mmx": "emms", "x87": "x87 stack"}


class KernelTest(ProgramTest):
    def verify(self, *arguments, cases=2000, **options):
        document = self.spar_json("verify", *arguments, "--cases", cases, "--seed", 1, **options)
        self.unchecked = [(each["kind"], each["why"]) for each in document["unchecked"]]
        return {each["name"]: each for each in document["problems"]}

    def assert_found(self, problems, wanted):
        for name, words in wanted.items():
            with self.subTest(name):
                [found] = problems[name]["findings"]
                self.assertRegex(found["detail"], words)

    def assert_replays(self, problem):
        [found] = problem["findings"]
        again = self.spar_json(*shlex.split(found["replay"])[1:], status=1)
        self.assertEqual(again["problems"][0]["findings"][0]["input"], found["input"])


class Abi(KernelTest):
    def test_each_breach_is_named(self):
        wanted = BREACHES | (X86_BREACHES if ON_X86 else {})
        problems = self.verify(*ABI, "right", *wanted, status=1)
        self.assert_found(problems, wanted)
        self.assertEqual((problems["right"]["findings"], self.unchecked), ([], []))

    def test_without_types_no_junk_is_put_into_arguments_and_that_is_said(self):
        self.verify(*ABI, "upper_half", "--compile-flags=-g0", "--strict")
        [(kind, why)] = self.unchecked
        self.assertEqual((kind, "debug information" in why), ("machine", True))

    @unittest.skipUnless(HAS_AVX2, "this CPU lacks AVX2")
    def test_a_missing_vzeroupper_is_a_warning_and_a_finding_if_strict(self):
        self.assertIn("warning: pick_upper_state returns without vzeroupper",
                      self.spar("verify", *ABI, "upper_state", "--cases", 100).stdout)
        problems = self.verify(*ABI, "upper_state", "--strict", status=1)
        self.assert_found(problems, {"upper_state": "vzeroupper"})
        self.assert_replays(problems["upper_state"])

    @unittest.skipUnless(HAS_AVX2 and shutil.which("qemu-x86_64"), "it needs AVX2 and qemu-user")
    def test_an_instruction_beyond_the_named_features(self):
        self.assertIn("not tried on older CPUs",
                      self.spar("verify", *ABI, "too_new", "--cases", 10, "--sanitize").stdout)
        self.verify(*ABI, "too_new", "--sanitize", cases=10)
        self.assertRegex(str(self.unchecked), "machine.*not tried on older CPUs")
        problems = self.verify(*ABI, "too_new", status=1)
        self.assert_found(problems, {"too_new": r"SIGILL.* at pick_too_new\+0x(.|\n)*Opteron_G1"})
        self.assert_replays(problems["too_new"])
        self.spar("verify", *ABI, "right", "--cases", 10)


class Dispatch(KernelTest):
    def test_levels_are_solvers_and_inherited_code_is_accused_once(self):
        self.write("as.cc", f'#include "{DISPATCHED}"\n')
        for source in DISPATCHED, "as.cc":
            problems = self.verify(source, "put", "wrong_put", status=1)
            solvers = problems["put"]["solvers"]
            self.assertEqual((solvers[0], len(solvers), self.unchecked), ("reference", 3, []))
            [found] = problems["wrong_put"]["findings"]
            self.assertEqual(found["solver"], solvers[1])
            self.assertRegex(found["input"], "^param filter 1\nparam w 8\ninput u8.8.: 0.8\n")
        self.assert_replays(problems["wrong_put"])

    def test_every_combination_is_reached_or_that_is_said(self):
        self.verify(DISPATCHED, "wrong_put", cases=8, status=1)
        self.verify(DISPATCHED, "put", cases=7)
        self.assertEqual(self.unchecked, [("budget", "only 7 of its 8 combinations were reached")])

    def test_levels_that_only_have_the_reference_do_not_pass(self):
        self.verify(DISPATCHED, "never_chosen", status=3)
        self.assertEqual({kind for kind, _ in self.unchecked}, {"broken"})

    def test_versions_that_are_no_functions_of_their_own(self):
        for variant, status, words in [("f", 3, "only the reference's own code"),
                                       ("unset", 3, "unset is a null pointer")]:
            self.write("t.c", "#include <spar/kernel.h>\nint f(void) { return 1; }\n"
                       f'int (*unset)(void);\nSPAR_KERNEL(k, f, SPAR_VARIANT({variant}, ""))'
                       "{ SPAR_RESULT(test, k()); }")
            run = self.spar("verify", "t.c", "--cases", 10, status=status)
            self.assertIn(words, run.stdout + run.stderr)

    def write_levels(self, pointer="copy", before="", after=""):
        self.write("t.c", """#include <spar/kernel.h>
            void copy(char *to) { *to = 1; }
            void fast(char *to) { *to = 1; }
            SPAR_DISPATCHED(k, "") {
                size_t n = spar_length(test, 1, 64);
                int w = spar_param(test, "w", 4, 8);
                %s
                char *to = spar_out(test, char, 1);
                void (*table[])(char *) = {%s, w == 4 ? fast : %s};
                SPAR_CALL(test, SPAR_FUNCTION(test, table[spar_level(test)])(to));
                %s
            }""" % (before, pointer, pointer, after))

    def test_a_function_without_a_reference_is_refused_and_a_gap_in_all_is_not(self):
        self.write_levels("w == 4 ? 0 : copy")
        self.assertIn("the reference has none", self.spar("verify", "t.c", status=3).stderr)
        self.write_levels("w == 8 ? 0 : copy")
        self.verify("t.c")
        self.assertEqual(self.unchecked, [])

    def test_so_is_a_second_function_without_a_reference(self):
        self.write_levels(
            after="(void)SPAR_FUNCTION(test, w == 4 && !spar_level(test) ? 0 : fast);")
        self.assertIn("the reference has none", self.spar("verify", "t.c", status=3).stderr)

    @unittest.skipUnless(ON_X86 and shutil.which("qemu-x86_64"), "it needs x86-64 and qemu-user")
    def test_an_older_cpu_that_runs_out_of_time_is_unchecked(self):
        self.write("t.c", """#include <spar/kernel.h>
            #include <unistd.h>
            int plain(int n) { return n; }
            int slow(int n) { if (!__builtin_cpu_supports("ssse3")) usleep(20000); return n; }
            SPAR_KERNEL(k, plain, SPAR_VARIANT(slow, "sse2")) { SPAR_RESULT(test, k(1)); }""")
        self.verify("t.c")
        self.assertRegex(str(self.unchecked), "machine.*slow had time for only")

    def test_a_table_with_plain_entries_leaves_no_doubt_at_its_limits(self):
        self.write_levels()
        self.assertEqual(self.spar_json("verify", "t.c", "--limits")["unchecked"], [])

    def test_comparing_nothing_and_timing_nothing_are_doubts(self):
        self.write_levels(before="if (n % 2 == 0) return;", after="spar_used(test, to, 0);")
        self.verify("t.c")
        self.assertRegex(str(self.unchecked), "doubt.*no element of its outputs")
        timed = self.spar_json("bench", "t.c", DISPATCHED, "k", "global")
        self.assertIn("skips every length", timed["unchecked"][0]["why"])

    def test_what_a_test_can_allow(self):
        self.verify(DISPATCHED, "global", "padded", "within_two", "complex_near", "--jobs", 2,
                    cases=20000)
        wanted = {"too_little_before": "before the start", "too_little_after": "wrote",
                  "within_one": "wrong result", "complex_far": "wrong result",
                  "spotted": "row 1, column 2"}
        problems = self.verify(DISPATCHED, *wanted, status=1)
        self.assert_found(problems, wanted)
        self.assertRegex(problems["spotted"]["findings"][0]["actual"], r"0 +0 +0 *\n.*1 +1 +\[9\]")

    def test_a_sanitizer_sees_a_write_that_changes_nothing(self):
        self.write("t.c", """#include <spar/kernel.h>
            void plain(volatile char *to) { to[0] = to[16] = 1; }
            void wide(volatile char *to) { plain(to); to[8] = to[8]; }
            SPAR_KERNEL(k, plain, SPAR_VARIANT(wide, "")) {
                char *rows = spar_out(test, char, 1, SPAR_ROWS(2, 16));
                SPAR_CALL(test, k(rows));
            }""")
        self.verify("t.c")
        self.assert_found(self.verify("t.c", "--sanitize", status=1), {"k": "AddressSanitizer"})

    def test_complex_numbers_that_were_saved_as_bytes_still_replay(self):
        self.write("t.c", """#include <spar/kernel.h>
            typedef float _Complex pair;
            void plain(pair *to, const pair *from) { *to = *from; }
            void wrong(pair *to, const pair *from) { *to = *from == 2 ? 0 : *from; }
            SPAR_KERNEL(k, plain, SPAR_VARIANT(wrong, "")) {
                const pair *from = spar_in(test, pair, 1);
                pair *to = spar_out(test, pair, 1);
                SPAR_CALL(test, k(to, from));
            }""")
        for top, status in (64, 1), (63, 0):
            self.write("old.in", f"input u8[8]: 0*3 {top} 0*4\noutput u8[8]\n")
            self.spar("verify", "t.c", "k", "--input", "old.in", status=status)

    def test_runs_periods_and_small_floats_come(self):
        found = self.verify(DISPATCHED, "contents", cases=50000, status=1)["contents"]["findings"]
        self.assertEqual({each["solver"] for each in found},
                         {"has_two_runs", "has_period", "has_tiny"})

    def bench(self, *arguments):
        rows = {}
        for row in self.spar_json("bench", DISPATCHED, *arguments)["benchmarks"]:
            if row["run_type"] == "iteration":
                rows.setdefault(row["run_name"], []).append(row)
        return rows

    def test_each_combination_has_rows_and_no_code_is_timed_twice(self):
        rows = self.bench("put", "--filter", "w:8")
        low, high = ("sse2", "ssse3") if ON_X86 else ("neon", "dotprod")
        self.assertEqual(list(rows), [
            f"put/{who}/random/1/filter:{number}/w:8"
            for number, own in enumerate([[], [low], [high]])
            for who in ["reference", *own, "best"]])
        best, level = (rows[f"put/{who}/random/1/filter:1/w:8"] for who in ("best", low))
        self.assertEqual([row["real_time"] for row in best], [row["real_time"] for row in level])
        self.assertEqual(("spar_cycles" in best[0], best[0]["spar_solver"]), (ON_X86, low))

    def test_a_level_that_is_global_state_is_timed_as_itself(self):
        rows = self.bench("global", "--each", "10ms")
        plain, fast = (statistics.median(row["cpu_time"] for row in each)
                       for each in list(rows.values())[:2])
        self.assertEqual(list(rows)[0], "global/reference/zeros/16")
        self.assertGreater(plain, 5 * fast)


@unittest.skipUnless(ON_X86 and shutil.which("nasm"), "it needs x86-64 and nasm")
class Nasm(KernelTest):
    def test_flags_includes_and_the_cache(self):
        self.write("t.c", "#include <spar/kernel.h>\nint seven(void) { return 7; }\nint fast(void);"
                   'SPAR_KERNEL(k, seven, SPAR_VARIANT(fast, "")) { SPAR_RESULT(test, k()); }')
        self.write("x86/fast.asm", '%include "base.inc"\nglobal fast\nfast: mov eax, BASE + MORE\n'
                   "ret\nsection .note.GNU-stack noexec\n")
        self.write("x86/base.inc", "%define BASE 5\n")
        sources = "t.c", "x86/fast.asm", "--nasm-flags", "-Ifirst -DMORE=2"
        self.verify(*sources)
        self.write("x86/base.inc", "%define BASE 6\n")
        self.assert_replays(self.verify(*sources, status=1)["k"])
        self.write("first/base.inc", "%define BASE 5\n")
        self.verify(*sources)
        self.write("spar.yaml", "kernels:\n  k: {sources: [t.c, x86/*.asm], nasm-flags: -DMORE=1}")
        self.verify()
        self.assertIn("fast.asm does not compile",
                      self.spar("verify", *sources[:2], status=2).stderr)


@unittest.skipUnless(ON_X86 and shutil.which("aarch64-linux-gnu-gcc")
                     and shutil.which("qemu-aarch64"), "it needs a cross compiler and qemu-user")
class Arm(KernelTest):
    def test_the_abi_and_the_levels_under_emulation(self):
        problems = self.verify(*ABI, DISPATCHED, "right", "put", "wrong_put", *BREACHES, "--arch",
                               "aarch64", "--compile-flags=-mbranch-protection=standard",
                               cases=200, status=1)
        self.assert_found(problems, BREACHES | {"wrong_put": "wrong at index 0"})
        self.assertEqual(problems["put"]["solvers"], ["reference", "neon", "dotprod"])
        self.assertEqual((problems["right"]["findings"], self.unchecked), ([], []))
        self.assert_replays(problems["wrong_put"])

        self.write("t.c", "#include <spar/kernel.h>\n#include <stdlib.h>\n"
                   "int plain(int n) { return n; }\n"
                   "int aborts(int n) { if (n > 5) abort(); return n; }\n"
                   "int hangs(int n) { for (volatile int k = n; k > 6;); return n; }\n"
                   'SPAR_KERNEL(k, plain, SPAR_VARIANT(aborts, "neon"), SPAR_VARIANT(hangs, ""),'
                   'SPAR_VARIANT(plain, "avx2"))'
                   "{ int n = spar_int(test, 0, 9); SPAR_RESULT(test, k(n)); }")
        self.write("spar.yaml", "kernels:\n  k: {sources: [t.c]}")
        found = self.verify("--arch=aarch64", "--time-limit=0.3s", "--jobs=1", cases=50,
                            status=1)["k"]["findings"]
        self.assertEqual([(each["solver"], each["verdict"], each["input"]) for each in found],
                         [("aborts", "crash", "int 6\n"), ("hangs", "timeout", "int 7\n")])
        self.assertEqual([kind for kind, _ in self.unchecked], ["machine"])

    def test_what_cannot_be_done_is_refused(self):
        for arguments, status, words in [
                ((*ABI, "--arch=mips"), 2, "expected aarch64"),
                (("--arch=aarch64",), 2, "applies only to sources"),
                ((*ABI, "--arch=aarch64", "--sanitize"), 2, "cannot be combined")]:
            self.assertIn(words, self.spar("verify", *arguments, status=status).stderr)
        self.assertIn("install g++-aarch64-linux-gnu",
                      self.spar("verify", *ABI, "--arch=aarch64", env={"AARCH64_CC": "absent"},
                                status=3).stderr)
