"""What goes wrong when other people's programs are run."""
import os
import re
import signal

from checktest import CheckTest, processes_with, wait_until

DEEP_RECURSION = {
    "deep.c": """#include <stdio.h>
        int down(int n) { volatile char pad[100]; pad[0] = 0; return n ? down(n - 1) + pad[0] : 1; }
        int main(void) { printf("%d\\n", down(1000000)); }""",
    "Deep.java": """public class Deep {
        static int down(int n) { return n == 0 ? 1 : Math.abs(down(n - 1)); }
        public static void main(String[] a) { System.out.println(down(1000000)); } }""",
    "deep.js": "const down = n => n ? Math.abs(down(n - 1)) : 1; console.log(down(1e6));",
    "deep.py": "import sys\nsys.setrecursionlimit(2000000)\n"
               "def down(n): return abs(down(n - 1)) if n else 1\nprint(down(1000000))",
}


class Processes(CheckTest):
    def family(self):
        """A script whose children leave its process group, and the mark that they carry."""
        mark = f"900.{os.getpid()}"
        return self.script("family", f"sleep {mark} & setsid sleep {mark} & touch started; wait"), \
            mark

    def assert_nothing_left(self, mark):
        self.assertTrue(wait_until(lambda: not processes_with(mark)))
        self.assertTrue(wait_until(lambda: not list(self.temporary.iterdir())))

    def test_children_die_with_a_program_that_times_out(self):
        family, mark = self.family()
        self.finding("timeout", self.one_test(), family, "--time-limit", "100ms", "--jobs", 1)
        self.assertEqual(processes_with(mark), [])
        self.assert_nothing_left(mark)

    def test_a_child_that_holds_the_output_open_does_not_delay_a_pass(self):
        mark = f"901.{os.getpid()}"
        self.check(self.one_test(), self.script("s", f"echo 1; setsid sleep {mark} &"))
        self.assert_nothing_left(mark)

    def test_nothing_is_left_after_ctrl_c_or_a_kill(self):
        for number, status in (signal.SIGINT, 130), (signal.SIGKILL, -signal.SIGKILL):
            family, mark = self.family()
            with self.start("check", "wallbreak", family, "--time-limit", "5m") as spar:
                self.assertTrue(wait_until((self.folder / "started").exists))
                spar.send_signal(number)
                output = spar.communicate()[0]
            self.assertEqual(spar.returncode, status)
            self.assertNotIn("passed", output)
            self.assert_nothing_left(mark)
            (self.folder / "started").unlink()

    def test_a_kill_leaves_no_compiler_and_no_draft(self):
        mark = f"902.{os.getpid()}"
        self.script("bin/cc", f"sleep {mark} & touch {self.folder}/started; wait")
        self.write("s.c", "")
        env = {"PATH": f"{self.folder}/bin:{os.environ['PATH']}",
               "XDG_CACHE_HOME": str(self.folder / "cache")}
        with self.start("check", "wallbreak", "s.c", env=env) as spar:
            self.assertTrue(wait_until((self.folder / "started").exists))
            spar.kill()
        self.assert_nothing_left(mark)
        self.assertTrue(wait_until(lambda: not list(self.folder.glob("cache/*/*/draft-*"))))

    def test_a_sleeper_meets_the_wall_clock(self):
        found = self.finding("timeout", self.one_test(), "sleep 500", "--time-limit", "100ms")
        self.assertIn("wall time", found["detail"])

    def test_a_busy_child_counts_against_the_cpu_limit(self):
        busy = self.script("busy", "(while :; do :; done) & wait")
        found = self.finding("timeout", self.one_test(), busy, "--time-limit", "100ms")
        self.assertIn("CPU time", found["detail"])

    def test_a_timeout_is_tried_again_alone(self):
        slow_once = self.script("s", "mkdir was-slow 2>/dev/null && sleep 500; echo 1")
        result = self.check(self.one_test(), slow_once, "--time-limit", "300ms", "--jobs", 2)
        self.assertIn("1 of the cases timed out once", result["notes"][0])

    def test_pipes_cannot_deadlock(self):
        tests = self.one_test("7\n" * 500000, "1\n" * 200000)
        self.check(tests, self.script("never-reads", "yes 1 | head -n 200000"))
        self.check(tests, self.script("writes-first", "yes 1 | head -n 200000; cat >&2"))

    def test_endless_output_leaves_memory_flat(self):
        with self.start("check", self.one_test(), "yes", "--time-limit", "1m",
                        "--output-limit", "300M") as spar:
            output = spar.stdout.read()
            _, status, used = os.wait4(spar.pid, 0)
            spar.returncode = os.waitstatus_to_exitcode(status)
        self.assertEqual(spar.returncode, 1)
        self.assertIn("output-limit", output)
        self.assertLess(used.ru_maxrss, 150 << 10)

    def test_a_crash_shows_its_signal_and_last_words(self):
        dies = self.script("dies", "seq 100000 >&2; echo last words >&2; kill -SEGV $$")
        detail = self.finding("crash", self.one_test(), dies)["detail"]
        self.assertIn("SIGSEGV", detail)
        self.assertIn("last words", detail)
        self.assertIn("exit status 7", self.finding("crash", "test", "echo 1; exit 7")["detail"])


class Memory(CheckTest):
    def test_runtimes_start_under_a_small_limit_and_are_held_to_it(self):
        self.write("Main.java", """public class Main { public static void main(String[] a) {
            System.out.println(new long[new java.util.Scanner(System.in).nextInt()][1000].length);
            } }""")
        self.write("main.js", """const n = Number(require('fs').readFileSync('/dev/stdin'));
            console.log(Array.from({length: n}, () => Array(1000).fill(0.5)).length);""")
        self.write("main.py", "print(len([[0] * 1000 for _ in range(int(input()))]))")
        for source in "Main.java", "main.js", "main.py":
            with self.subTest(source):
                limits = "--memory-limit", "32M", "--time-limit", "30s"
                self.check(self.one_test(), source, *limits)
                self.finding("memory-limit", self.one_test("100000\n", "100000\n"), source, *limits)

    def test_only_memory_that_is_touched_counts(self):
        self.write("big.c", """#include <stdio.h>
            static volatile char table[1 << 30];
            int main(void) { int n; scanf("%d", &n);
                for (int i = 0; i < n; i += 4096) table[i] = 1; printf("%d\\n", n); }""")
        self.check(self.one_test(), "big.c", "--memory-limit", "64M")
        self.finding("memory-limit", self.one_test("80000000\n", "80000000\n"), "big.c",
                     "--memory-limit", "64M")

    def test_the_stack_is_as_large_as_the_memory_limit(self):
        for name, source in DEEP_RECURSION.items():
            with self.subTest(name):
                self.check(self.one_test(), self.write(name, source), "--time-limit", "30s")


class Comparing(CheckTest):
    def test_line_ends_and_spacing_are_forgiven(self):
        self.check(self.one_test(answer="1 2\nYes\n"), r"printf '1  2 \r\nYES\r\n\r\n'")

    def test_real_differences_are_made_visible(self):
        tests = self.one_test(answer="1 2\n")
        found = self.finding("wrong-answer", tests, "printf '1\u00a02'")
        self.assertIn(r'found "1\u00A02"', found["detail"])
        found = self.finding("wrong-answer", tests, r"printf '1\t2\n'",
                             "--compare", "space_change_sensitive")
        self.assertIn(r'expected " ", found "\t"', found["detail"])
        self.assert_replays(found)

    def test_nan_and_inf_are_text(self):
        tolerance = "--float-tolerance", "1e-3"
        self.check(self.one_test(answer="1.0 nan inf\n"), "echo 1.0005 nan inf", *tolerance)
        for output in "nan nan inf", "1.0 1.0 inf", "1.0 nan 1e999", "1.01 nan inf":
            self.finding("wrong-answer", "test", f"echo {output}", *tolerance)


class Flakiness(CheckTest):
    def test_a_failure_that_comes_and_goes_is_said_to_and_is_shrunk_no_further_than_it_holds(self):
        # From 5 up, every other run of an input is wrong.
        flaky = self.script("flaky", """read n; [ $n -lt 5 ] && exec echo $n
            if mkdir odd$n 2>/dev/null; then echo wrong; else rmdir odd$n; echo $n; fi""")
        found = self.finding("wrong-answer", flaky, "--gen", self.script("g", "echo 40"), "--ref",
                             "cat", "--validator", "grep -qx '[0-9][0-9]*'", "--jobs", 1,
                             "--shrink-time", "1m")
        self.assertEqual(found["input"], "5\n")
        rate = re.search(r"sometimes: in (\d+) of (\d+)", found["detail"])
        failures, runs = map(int, rate.groups())
        self.assertLess(0.3 * runs, failures)
        self.assertLess(failures, runs)
        self.assertFalse(found["minimal"])


class Jury(CheckTest):
    def test_a_generator_that_ignores_its_seed_is_named(self):
        run = self.spar("check", "cat", "--gen", self.script("fixed", "echo 4"), "--ref", "cat",
                        "--cases", 50)
        self.assertRegex(run.stderr, r"warning: .*fixed repeats itself: 49 of its 50 .*seeds \d+")
        self.assertIn("1 distinct case in", run.stdout)

    def test_its_failures_are_never_the_solutions(self):
        self.write("broken.c", "int main(void) { return }")
        self.write("raises.py", "raise KeyError")
        cases = [("--gen", self.script("exits", "exit 3")), ("--ref", "./exits"),
                 ("--checker", "./exits"), ("--validator", "./exits"), ("--gen", "broken.c"),
                 ("--ref", self.script("dies", "kill -ABRT $$")), ("--checker", "./dies"),
                 ("--checker", "raises.py"), ("--gen", self.script("hangs", "sleep 500"))]
        for flag, culprit in cases:
            with self.subTest(flag=flag, culprit=culprit):
                limit = "100ms" if culprit == "./hangs" else "30s"
                run = self.spar("check", "cat", "--gen", "echo", "--ref", "cat", flag, culprit,
                                "--jury-time-limit", limit, status=3)
                self.assertIn(culprit, run.stderr)
                self.assertEqual(run.stdout, "")


class Building(CheckTest):
    def test_odd_paths(self):
        folder = "it's \"a\" 풀이 $HOME #1"
        self.write(f"{folder}/값 1.h", "#define ANSWER 2\n")
        sources = {
            "a b.c": '#include <stdio.h>\n#include "값 1.h"\nint main() { printf("%d", ANSWER); }',
            "2206 벽.java": """\ufeffpackage boj.gold; // public class Decoy
                class Helper { String s = "class X { void main"; }
                public class Main {
                    public static void main(String[] a) { System.out.print(2); } }""",
            "벽 1.py": "print(2)", "벽 1.js": "console.log(2)", "벽 1.rs": 'fn main() { print!("2") }',
        }
        for name, source in sources.items():
            with self.subTest(name):
                path = self.write(f"{folder}/{name}", source).relative_to(self.folder)
                found = self.finding("wrong-answer", self.one_test(), path, "--out", folder,
                                     env={"LC_ALL": "C"})
                self.assertEqual(found["actual"], "2")
                self.assert_replays(found)

    def test_the_cache_follows_sources_headers_and_flags(self):
        self.script("bin/cc", 'echo >>"$COUNT"; PATH=${PATH#*:} exec cc "$@"')
        count = self.write("count", "")
        env = {"PATH": f"{self.folder}/bin:{os.environ['PATH']}", "COUNT": str(count)}
        self.write("s.c", '#include <stdio.h>\n#include "a b/x.h"\nint main() { printf("%d", N); }')
        self.write("a b/x.h", '#include "y.h"')
        self.write("a b/y.h", "#ifndef N\n#define N 1\n#endif")
        for _ in range(2):
            self.check(self.one_test(), "s.c", env=env)
        self.assertEqual(count.read_text(), "\n")
        found = self.finding("wrong-answer", "test", "s.c", "--compile-flags", "-DN=3", env=env)
        self.assertEqual(found["actual"], "3")
        self.assert_replays(found)
        self.write("a b/y.h", "#define N 2")
        self.assertEqual(self.finding("wrong-answer", "test", "s.c", env=env)["actual"], "2")

    def test_the_cache_follows_sources_that_the_flags_add(self):
        self.write("m.c", '#include <stdio.h>\n#include "m.h"\nint lib(void);\n'
                          'int main(void) { printf("%d", M * lib()); }')
        self.write("lib.c", '#include "lib.h"\nint lib(void) { return L; }')
        for changed in "m.h", "lib.h":
            self.write("m.h", "#define M 1")
            self.write("lib.h", "#define L 1")
            self.check(self.one_test(), "m.c", "--compile-flags", "lib.c")
            self.write(changed, f"#define {changed[0].upper()} 2")
            self.finding("wrong-answer", "test", "m.c", "--compile-flags", "lib.c")

    def test_without_a_cache_folder_it_builds_in_a_temporary_one(self):
        self.write("s.c", '#include <stdio.h>\nint main(void) { puts("1"); }')
        self.check(self.one_test(), "s.c", env={"XDG_CACHE_HOME": "/dev/null/cache"})
        self.assertEqual(list(self.temporary.iterdir()), [])

    def test_what_does_not_compile_is_wrong_usage(self):
        for name in "bad.c", "bad.cpp", "bad.py", "bad.js", "bad.rs", "Bad.java":
            with self.subTest(name):
                self.write(name, "this is ( not code\n")
                message = self.spar("check", "hexant", name, status=2).stderr
                self.assertIn(f"{name} does not compile", message)
                self.assertIn("not code", message)

    def test_a_missing_compiler_is_the_environments_fault(self):
        self.write("s.rs", "fn main() {}")
        run = self.spar("check", "hexant", "s.rs", status=3, env={"PATH": "/nonexistent"})
        self.assertIn("rustc", run.stderr)

    def test_sanitize(self):
        self.write("s.c", """#include <stdio.h>
            #include <stdlib.h>
            int main(void) { int n; scanf("%d", &n); volatile char *a = malloc(n); a[n] = 0;
                puts("1"); }""")
        self.check(self.one_test(), "s.c")
        found = self.finding("crash", "test", "s.c", "--sanitize")
        self.assertIn("heap-buffer-overflow", found["detail"])
        self.assert_replays(found)
