"""check with a part of the jury missing, more generators, and more languages."""
import os
import shutil
import subprocess
import unittest

from checktest import EXAMPLES, CheckTest


class LessToWrite(CheckTest):
    def test_without_a_reference_it_looks_for_crashes(self):
        passed = self.check("echo anything", "--gen", "echo", "--cases", 5)
        self.assertIn("only crashes", passed["notes"][0])
        fragile = self.script("fragile", "read n; [ $n -lt 4 ]")
        found = self.finding("crash", fragile, "--gen", "echo {size} #{seed}")
        self.assertEqual(found["input"], "4\n")
        self.assert_replays(found)

    def test_a_checker_alone_judges(self):
        checker = self.script("checker", 'cmp -s "$1" "$2"')
        self.check("cat", "--gen", "echo", "--checker", checker, "--cases", 5)
        self.assert_replays(self.finding("wrong-answer", "echo 1", "--gen", "echo", "--checker",
                                         checker, "--shrink-time", "100ms"))

    def test_every_generator_is_used(self):
        for order in ("echo a", "echo b"), ("echo b", "echo a"):
            self.finding("wrong-answer", "tr b c", "--ref", "cat", "--gen", order[0], "--gen",
                         order[1], "--cases", 2, "--shrink-time", "50ms", "--out", order[0][-1])

    def test_the_jury_gets_compiler_flags(self):
        self.write("ref.c", "int puts(const char *);\nint main(void) { puts(ANSWER); }\n")
        self.check("echo 7", "--gen", "echo", "--ref", "ref.c", "--cases", 1,
                   "--jury-compile-flags", "-DANSWER='\"7\"'")

    def test_an_unknown_ending_points_to_a_command_line(self):
        self.write("a.rb", "puts 1\n")
        self.assertIn("command line", self.spar("check", self.one_test(), "a.rb", status=2).stderr)

    @unittest.skipUnless(shutil.which("go"), "needs Go")
    def test_go(self):
        self.write("a.go", 'package main\nimport "fmt"\nfunc main() { fmt.Println(1) }\n')
        self.check(self.one_test(), "a.go")

    @unittest.skipUnless(shutil.which("javac"), "needs a JDK")
    def test_jar(self):
        self.write("A.java", "class A { public static void main(String[] a) {"
                             "System.out.println(1); } }")
        subprocess.run("javac A.java && jar cfe a.jar A A.class", shell=True, cwd=self.folder,
                       check=True)
        self.check(self.one_test(), "a.jar")

    @unittest.skipUnless(shutil.which("node"), "needs Node")
    def test_a_node_crash_shows_its_message(self):
        self.write("a.js", "function f(n) { if (!n) throw Error('the cause'); f(n - 1); } f(20)")
        self.assertIn("Error: the cause", self.finding("crash", self.one_test(), "a.js")["detail"])

    def test_a_shared_only_library_links_under_any_linker(self):
        self.write("one.c", "int one(void) { return 1; }\n")
        subprocess.run("cc -shared -fPIC one.c -o libone.so", shell=True, cwd=self.folder,
                       check=True)
        self.write("a.c", "#include <stdio.h>\nint one(void);\n"
                          'int main(void) { printf("%d\\n", one()); }\n')
        self.check(self.one_test(), "a.c", "--compile-flags",
                   f"-fuse-ld=bfd -L{self.folder} -lone -Wl,-rpath,{self.folder}")

    def test_a_busy_thread_is_not_asleep(self):
        """The main thread waits for longer than the limit on blocking, while another works."""
        self.write("a.c", """#include <pthread.h>
            #include <stdio.h>
            #include <time.h>
            static void *work(void *none) { while (clock() < CLOCKS_PER_SEC / 4) {} return none; }
            int main(void) { pthread_t other; pthread_create(&other, 0, work, 0);
                             pthread_join(other, 0); puts("1"); }""")
        self.check(self.one_test(), "a.c")
        crowd = [subprocess.Popen(["taskset", "-c", str(min(os.sched_getaffinity(0))),
                                   self.program, "check", "test", "a.c", "--time-limit", "400ms"],
                                  cwd=self.folder, env={**os.environ, **self.environment},
                                  stdout=subprocess.DEVNULL) for _ in range(6)]
        self.assertEqual([each.wait() for each in crowd], [0] * 6)

    def test_a_pass_says_which_known_inputs_it_did_not_reach(self):
        passed = self.check("wallbreak", EXAMPLES / "wallbreak" / "right.cpp", "--cases", 12)
        self.assertIn("known inputs ran", " ".join(passed["notes"]))

    def test_the_replay_of_an_erratic_failure_repeats(self):
        coin = self.script("coin", "[ $(od -An -N1 -tu1 /dev/urandom) -lt 64 ] && echo 2 || echo 1")
        found = self.finding("wrong-answer", self.one_test(), coin, "--input", "test/a.in",
                             "--repeat", 200)
        self.assertIn("--repeat", found["replay"])
        self.assert_replays(found)

    def test_a_validator_lets_a_tree_lose_a_vertex_with_its_value(self):
        self.write("tree.txt", "n:1..9; a[n]:1..9; tree(n); v:1..n")
        validator = f"{self.program} validate --strict --input-format tree.txt"
        self.write("four.in", "4\n1 1 7 1\n1 2\n2 3\n3 4\n3\n")
        found = self.finding("crash", "awk 'NR == 2 && NF > 1 && /7/ { exit 1 }'", "--validator",
                             validator, "--input", "four.in", "--shrink-time", "1m")
        self.assertEqual(found["input"].split()[0], "2")

    def test_a_timeout_is_approached_from_below(self):
        slow = self.script("slow", "read n; [ $n -lt 20 ] || while :; do :; done")
        found = self.finding("timeout", slow, "--input-format", "n:1..1e5; a[n]:0..0", "--cases",
                             100, "--time-limit", "100ms", "--shrink-time", "1m")
        self.assertEqual(found["input"].split()[0], "20")
