"""A cached program is used again only while all that went into it is unchanged."""
import shutil
import subprocess

from spartest import ProgramTest

KERNEL = """#include <spar/kernel.h>
%s
static int plain(int x) { return x; }
static int fast(int x) { return x + OFFSET; }
SPAR_KERNEL(same, plain, SPAR_VARIANT(fast, "")) {
    int x = (int)spar_int(test, 0, 9);
    SPAR_RESULT(test, same(x));
}
"""
FROM_HEADER = "#include <offset.h>"
FROM_LIBRARY = "int offset(void);\n#define OFFSET offset()"
FROM_ASSEMBLY = r"""__asm__(".pushsection .rodata\noffset:\n.include \"offset.inc\"\n.popsection");
extern const unsigned char offset;
#define OFFSET offset"""


class Cache(ProgramTest):
    def verify(self, flags="", status=0, **env):
        return self.spar("verify", "kernel.c", "--cases", 20, f"--compile-flags={flags} ",
                         status=status, env={"XDG_CACHE_HOME": str(self.folder / "cache"), **env})

    def sees_change(self, source, change, flags="", **env):
        """`change` takes the offset, of which only 0 is right."""
        self.write("kernel.c", KERNEL % source)
        change(0)
        self.verify(flags, **env)
        change(1)
        self.verify(flags, status=1, **env)

    def header_at(self, path):
        return lambda offset: self.write(path, f"#define OFFSET {offset}\n")

    def library_at(self, path, offset):
        self.write(f"{path}/offset.c", f"int offset(void) {{ return {offset}; }}\n")
        subprocess.run("cc -c offset.c && ar rc liboffset.a offset.o", shell=True, check=True,
                       cwd=self.folder / path)

    def test_a_system_header(self):
        self.sees_change(FROM_HEADER, self.header_at("inc/offset.h"), "-isystem inc")

    def test_a_header_from_the_environment(self):
        self.sees_change(FROM_HEADER, self.header_at("inc/offset.h"), C_INCLUDE_PATH="inc")

    def test_the_environment_itself(self):
        self.write("kernel.c", KERNEL % FROM_HEADER)
        for offset in (0, 1):
            self.header_at(f"{offset}/offset.h")(offset)
        self.verify(CPATH="0")
        self.verify(CPATH="1", status=1)

    def test_a_new_header_that_shadows_the_old(self):
        self.sees_change(FROM_HEADER, lambda n: self.header_at(f"{n}/offset.h")(n), "-I1 -I0")

    def test_a_file_of_flags(self):
        self.sees_change("", lambda offset: self.write("flags", f"-DOFFSET={offset}"), "@flags")

    def test_what_the_assembler_includes(self):
        self.sees_change(FROM_ASSEMBLY,
                         lambda offset: self.write("offset.inc", f".byte {offset}\n"))

    def test_the_same_where_it_runs_only_at_the_link(self):
        self.sees_change(FROM_ASSEMBLY, lambda n: self.write("offset.inc", f".byte {n}\n"),
                         "-flto -flto-partition=one")

    def test_a_linked_library(self):
        self.sees_change(FROM_LIBRARY, lambda n: self.library_at("lib", n), "-Llib -loffset")

    def test_a_new_library_that_shadows_the_old(self):
        self.sees_change(FROM_LIBRARY, lambda n: self.library_at(str(n), n), "-L1 -L0 -loffset")

    def test_a_library_that_a_solution_links(self):
        self.write("main.c", "#include <stdio.h>\nint offset(void);\n"
                             'int main(void) { printf("%d\\n", offset()); }\n')
        self.write("zero.sh", "#!/bin/sh\necho 0\n").chmod(0o755)
        for offset in (0, 1):
            self.library_at("lib", offset)
            self.spar("check", "main.c", "--ref", "zero.sh", "--input-format", "n:1..9", "--cases",
                      3, "--compile-flags=-Llib -loffset", status=offset,
                      env={"XDG_CACHE_HOME": str(self.folder / "cache")})

    def test_an_unchanged_second_run_compiles_nothing(self):
        self.write("kernel.c", KERNEL % "#define OFFSET 0")
        compiler = self.write("tools/cc", f'#!/bin/sh\necho "$@" >> {self.folder}/tools/calls\n'
                                          f'exec {shutil.which("cc")} "$@"\n')
        compiler.chmod(0o755)
        self.verify(CC=str(compiler))
        self.verify(CC=str(compiler))  # files as young as a build are not yet trusted by it
        calls = self.write("tools/calls", "")
        self.verify(CC=str(compiler))
        self.assertNotIn("kernel.c", calls.read_text())

    def test_a_program_that_a_cleaner_deleted_is_built_again(self):
        self.write("kernel.c", KERNEL % "#define OFFSET 0")
        self.verify()
        programs = [path for path in (self.folder / "cache").rglob("*")
                    if path.is_file() and path.read_bytes().startswith(b"\x7fELF")]
        self.assertTrue(programs)
        for path in programs:
            path.unlink()
        self.verify()

    def test_without_a_home_nothing_is_left(self):
        self.write("kernel.c", KERNEL % "#define OFFSET 0")
        (self.folder / "tmp").mkdir()
        self.verify(XDG_CACHE_HOME="", HOME="/dev/null/none", TMPDIR=str(self.folder / "tmp"))
        self.assertEqual(list((self.folder / "tmp").iterdir()), [])
