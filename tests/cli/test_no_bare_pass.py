"""Every command, on every kind of target, in every way in which its check can fail to happen."""
import json
import shutil

from spartest import BUILD
from repository import RepositoryTest

# What each mishap puts in front of the code under test.
PRELUDES = {
    "does not build": "#error it does not build\n",
    "does not start":
        "#include <unistd.h>\n__attribute__((constructor)) static void quit(void) { _exit(0); }\n",
    "hangs": "#define WORK() for (volatile int on = 1; on;) {}\n",
}
NO_MISHAP = "#ifndef WORK\n#define WORK()\n#endif\n"
KERNEL = """#include <spar/kernel.h>
static int plain(int x) { return x; }
static int fast(int x) { WORK(); return x; }
SPAR_KERNEL(same, plain, SPAR_VARIANT(fast, "")) {
    int x = (int)spar_int(test, 0, 9);
    SPAR_RESULT(test, same(x));
}
"""
HARNESS = """#include <stddef.h>
int LLVMFuzzerTestOneInput(const char *data, size_t size) { WORK(); return size && *data == 1; }
"""
PROGRAM = "int main(void) { WORK(); return 0; }\n"
SCRIPT = "$CC $CFLAGS -c harness.c\n$CXX $CXXFLAGS $LIB_FUZZING_ENGINE harness.o -o $OUT/read\n"
PROJECT = """build: cc program.c -o program
benchmarks: {program: {command: ./program, timeout: 1s}}
kernels: {simd: {sources: kernel.c}}
fuzz: {read: {sources: harness.c}}
"""

LIMIT = ("--time-limit", "200ms")
COMMANDS = {
    "built-in": [("verify", "wallbreak"), ("bench", "wallbreak"), ("fuzz", "wallbreak"),
                 ("nightly", "wallbreak"), ("check", "wallbreak", "program.c", *LIMIT)],
    "sources": [("verify", "kernel.c", *LIMIT), ("bench", "kernel.c", *LIMIT),
                ("fuzz", "kernel.c", *LIMIT), ("fuzz", "harness.c", *LIMIT),
                ("nightly", "kernel.c"),
                ("check", "program.c", "--ref", "echo.sh", "--input-format", "n:1..9", *LIMIT)],
    "script": [("fuzz", "--script", "build.sh", *LIMIT)],
    "project": [("verify", *LIMIT), ("bench", *LIMIT), ("bench", "--against", "HEAD", *LIMIT),
                ("fuzz", *LIMIT), ("nightly",), ("bisect", "program", "--good", "HEAD~"),
                ("backfill", "HEAD~2..")],
}


def applies(kind, command, mishap):
    """The built-in problems are built already, and only their fuzzing is another program."""
    if kind == "built-in" and command[0] != "check":
        return mishap == "no time" or (
            command[0] in ("fuzz", "nightly") and mishap in ("does not start", "no tool"))
    if "--against" in command and mishap == "no time":
        return False  # its first three turns are always run, and may earn a verdict
    # A night has no --time-limit, and would wait out the usual ones.
    return not (command[0] == "nightly" and mishap == "hangs" and kind == "sources")


def options_for(kind, command, mishap):
    name = command[0]
    if mishap == "no time":
        # --time is all that a plain verify is asked for, so it is given cases that it must reach.
        return ("--time", "0.001ms", *(("--limits",) if name == "verify" else ()))
    if (name, mishap) == ("backfill", "hangs"):
        return ("--filter", "^program")
    if name == "nightly":
        return ("--time", "6s", *(("--skip", "verify") if mishap == "hangs" else ()),
                *(("program", "read") if (kind, mishap) == ("project", "hangs") else ()))
    return ("--time", "1s") if name in ("verify", "fuzz", "bench", "check") else ()


class NoBarePass(RepositoryTest):
    def start(self, *arguments, env=None, **options):
        """One cache serves all, since a kernel's fuzz target takes long to build."""
        own = {"XDG_CACHE_HOME": str(BUILD / "tests/fuzz/cache"), **(env or {})}
        return super().start(*arguments, env=own, **options)

    def prepare(self, mishap):
        prelude = PRELUDES.get(mishap, "") + NO_MISHAP
        for name, code in (("kernel.c", KERNEL), ("harness.c", HARNESS), ("program.c", PROGRAM)):
            self.write(name, prelude + code)
        self.write("echo.sh", "#!/bin/sh\necho 1\n").chmod(0o755)
        self.write("build.sh", SCRIPT)
        self.write("spar.yaml", PROJECT)
        self.write(".gitignore", "/program\n/spar-out\n")
        for _ in range(3):
            self.commit()

    def environment(self, kind, mishap):
        if mishap == "no tool":
            tools = self.root / "few tools"
            tools.mkdir(exist_ok=True)
            for name in ("sh", "git"):
                if not (tools / name).exists():
                    (tools / name).symlink_to(shutil.which(name))
            return {"PATH": str(tools)}
        if (kind, mishap) == ("built-in", "does not start"):
            return {"SPAR_FUZZ_PROGRAM": shutil.which("true")}
        return {}

    def cross(self, mishap):
        self.prepare(mishap)
        for kind, commands in COMMANDS.items():
            for command in filter(lambda each: applies(kind, each, mishap), commands):
                with self.subTest(kind=kind, command=command):
                    shutil.rmtree(self.folder / "spar-out", ignore_errors=True)
                    with self.start(*command, *options_for(kind, command, mishap), "--strict",
                                    "--json", env=self.environment(kind, mishap)) as child:
                        try:
                            stdout, stderr = child.communicate(timeout=120)
                        finally:
                            child.kill()
                    self.assertIn(child.returncode, (1, 2, 3), stdout + stderr)
                    if child.returncode != 1 and (command[0], mishap) != ("bisect",
                                                                          "does not start"):
                        self.assertTrue(json.loads(stdout)["unchecked"], stderr)

    def test_it_does_not_build(self):
        self.cross("does not build")

    def test_it_does_not_start(self):
        self.cross("does not start")

    def test_it_hangs(self):
        self.cross("hangs")

    def test_there_is_no_time(self):
        self.cross("no time")

    def test_a_tool_is_missing(self):
        self.cross("no tool")

    def test_without_a_mishap_the_same_targets_pass(self):
        self.prepare(None)
        shutil.copy(self.folder / "echo.sh", self.folder / "same.sh")
        for command in (("verify", "wallbreak"), ("verify", "kernel.c"), ("verify",), ("fuzz",),
                        ("fuzz", "--script", "build.sh"),
                        ("check", "./same.sh", "--ref", "echo.sh", "--input-format", "n:1..9")):
            with self.subTest(command=command):
                result = self.spar_json(*command, "--time", "2s", "--strict")
                self.assertEqual([i for i in result["unchecked"] if i["kind"] != "machine"], [])
