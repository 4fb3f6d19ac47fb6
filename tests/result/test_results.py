"""A result as it leaves spar: JUnit, merged shards, and the commands that it prints."""
import os
import subprocess
from xml.etree import ElementTree

from repository import RepositoryTest

KERNEL = """#include <spar/kernel.h>
static void plain(uint8_t *bytes, size_t count) { while (count--) bytes[count] = 0; }
static void fast(uint8_t *bytes, size_t count) { while (count--) bytes[count] = %d; }
SPAR_KERNEL(clear, plain, SPAR_VARIANT(fast, "%s")) {
    size_t count = spar_length(test, 1, 4096);
    uint8_t *bytes = spar_out(test, uint8_t, count);
    SPAR_CALL(test, clear(bytes, count));
}
"""


class Results(RepositoryTest):
    def marks(self):
        return [
            mark.tag
            for mark in ElementTree.parse(self.folder / "junit.xml").findall(".//testcase/*")
        ]

    def test_junit_is_written_whatever_goes_wrong(self):
        self.write("a.c", KERNEL % (0, ""))
        self.write("spar.yaml", "kernels: {a: {sources: a.c}, b: {sources: b.c}}\n")
        for file, text in (("b.c", "#error no\n"), ("a.c", "#error no\n"), ("spar.yaml",
                                                                            "kernels: [")):
            with self.subTest(file=file):
                self.write("junit.xml", "<testsuites/>")
                self.write(file, text)
                self.spar("verify", "--cases", 10, "--junit", "junit.xml", status=2)
                self.assertIn("error", self.marks())

    def test_a_variant_that_is_not_run_is_skipped_and_fails_no_strict_run(self):
        self.write("a.c", KERNEL % (0, ""))
        self.write(
            "b.c",
            KERNEL.replace("clear", "other") %
            (0, "neon" if os.uname().machine == "x86_64" else "avx2"))
        self.write("spar.yaml", "kernels: {a: {sources: a.c}, b: {sources: b.c}}\n")
        done = self.spar("verify", "--cases", 10, "--junit", "junit.xml", "--strict")
        self.assertEqual(self.marks(), ["skipped"])
        self.assertRegex(done.stdout.splitlines()[-1], "^ok, but ")

    def test_a_replay_that_passes_lists_the_entry_that_it_could_not_build(self):
        self.write("a.c", KERNEL % (1, ""))
        self.write("spar.yaml", "kernels: {a: {sources: a.c}, b: {sources: absent.c}}\n")
        found = self.spar_json("verify", "a", "--cases", 10, status=1)["problems"][0]["findings"]
        self.write("a.c", KERNEL % (0, ""))
        again = self.spar_json("verify", "clear", "--input", found[0]["file"])
        self.assertEqual([item["what"] for item in again["unchecked"]], ["b"])

    def test_one_fault_in_two_bench_shards_is_one_finding(self):
        self.write("a.c", KERNEL % (1, ""))
        for index in (1, 2):
            self.write(
                f"{index}.json",
                self.spar("bench", "a.c", "--each", "10ms", "--shard", f"{index}/2", "--json",
                          status=1).stdout)
        merged = self.spar_json("merge", "1.json", "2.json", status=1)
        self.assertEqual([len(problem["findings"]) for problem in merged["problems"]], [1])

    def test_a_replay_runs_whatever_its_paths_hold(self):
        for name in (b"caf\xe9", b"two\rlines"):
            with self.subTest(name=name):
                source = self.write(os.fsdecode(name.replace(b"\r", b"") + b".c"), KERNEL % (1, ""))
                result = self.spar_json("verify", source, "--out", os.fsdecode(name), "--cases", 10,
                                        status=1)
                again = subprocess.run(
                    result["problems"][0]["findings"][0]["replay"], shell=True, cwd=self.folder,
                    env={
                        **os.environ, "XDG_CACHE_HOME": str(self.root / "the cache")
                    }, capture_output=True)
                self.assertEqual(again.returncode, 1, again.stderr)
