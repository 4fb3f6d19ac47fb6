"""Warm starts give the verdicts that fresh processes would. Each program should echo a number."""
import shutil
import unittest

from checktest import CheckTest

CASES = 40
FORMAT = "--ref", "cat", "--input-format", "n:1..1e9", "--cases", CASES, "--jobs", 1, "--seed", 1

# Each run notes the process that its runtime started in.
PYTHON_LOG = """import os, sys
with open("starts", "a") as log:
    print(os.getppid() if "-c" in open("/proc/self/cmdline").read().split("\\0") else os.getpid(),
          file=log)
"""
JAVA = """import java.io.*; import java.nio.file.*; import java.util.*;
public class Main {
    static int runs;
    static int read() { return new Scanner(System.in).nextInt(); }
    public static void main(String[] arguments) throws Exception {
        try (Writer log = new FileWriter("starts", true)) {
            log.write(Long.toString(ProcessHandle.current().pid()).concat("\\n"));
        }
        %s
    }
}"""


class Warm(CheckTest):
    def starts(self, name, code, *more):
        self.write("starts", "")
        self.write(name, code)
        self.check(name, *FORMAT, *more)
        return len(set((self.folder / "starts").read_text().split()))

    def test_python_stays_warm(self):
        for code in ["import math\nmath.runs = getattr(math, 'runs', 0) + 1\n"
                     "print(int(input()) * math.runs)",
                     "print(open(0).read())",
                     "import atexit\natexit.register(print, input())",
                     "print(input(), flush=True)\nos._exit(0)",
                     "print(input())\nsys.stdin.close()\nsys.stdout.close()\nsys.exit()",
                     "out = open(1, 'w')\nout.write(input())",
                     "import threading\nthreading.stack_size(1 << 27)\n"
                     "threading.Thread(target=lambda: print(input())).start()"]:
            with self.subTest(code):
                self.assertLess(self.starts("a.py", PYTHON_LOG + code), CASES / 2)

    def test_cold_gives_each_case_a_process(self):
        self.assertEqual(self.starts("a.py", PYTHON_LOG + "print(input())", "--cold"), CASES)

    def test_a_python_fault_is_found_and_replays(self):
        for verdict, fault in [("wrong-answer", "print(0)"), ("crash", "1 / 0"),
                               ("crash", "sys.exit(42)"), ("timeout", "while True: pass")]:
            with self.subTest(fault):
                self.write("a.py", f"import os, sys\nn = int(input())\nprint(n)\n"
                                   f"if n > 100:\n    {fault}\n")
                self.assert_replays(self.finding(verdict, "a.py", *FORMAT, "--time-limit", "300ms",
                                                 "--shrink-time", "100ms", "--out", verdict))

    def test_what_fails_only_when_warm_is_no_finding(self):
        self.write("a.py", "n = int(input())\n"
                           "warm = '\\0-c\\0' in open('/proc/self/cmdline').read()\n"
                           "print(n + (n > 100 and warm))")
        self.check("a.py", *FORMAT)
        self.check("cat", *FORMAT, "--ref", "a.py")

    @unittest.skipUnless(shutil.which("javac"), "needs a JDK")
    def test_java_stays_warm(self):
        for code in ["System.out.println(read() * ++runs); System.in.close(); System.out.close();",
                     "try { System.out.println(read()); System.exit(0); }"
                     "finally { System.out.println(0); }",
                     "new Thread(null, () -> System.out.println(new Scanner(new FileInputStream("
                     "FileDescriptor.in)).nextInt()), \"big\", 1 << 28).start();"]:
            with self.subTest(code):
                self.assertLess(self.starts("Main.java", JAVA % code), CASES / 2)

    @unittest.skipUnless(shutil.which("javac"), "needs a JDK")
    def test_java_that_does_not_suit_falls_back(self):
        code = ("int n = read(); Runtime.getRuntime().addShutdownHook("
                "new Thread(() -> System.out.println(n)));")
        self.assertGreaterEqual(self.starts("Main.java", JAVA % code, "--cases", 8), 8)

    @unittest.skipUnless(shutil.which("javac"), "needs a JDK")
    def test_java_loses_what_it_had_not_flushed_at_exit(self):
        self.write("Main.java", JAVA %
                   "int n = read(); PrintWriter out = new PrintWriter(System.out);"
                   "try { out.println(n); if (n > 100) System.exit(0); } finally { out.flush(); }")
        self.finding("wrong-answer", "Main.java", *FORMAT, "--shrink-time", "100ms")
