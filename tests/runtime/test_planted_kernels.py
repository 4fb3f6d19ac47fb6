"""Each mistake in a variant is found, shrunk to its shortest length, explained and replayed."""
import platform
import re
import shlex

from spartest import BUILD, SANITIZED, ProgramTest

REGISTER = "r13" if platform.machine() == "x86_64" else "d9"
PLACE = r" \(planted\.c:\d+\)"

# For each kernel: the verdict, the shortest length, and what the finding says.
MISTAKES = {
    "wrong_element": ("wrong-answer", 21, f"output 1{PLACE} wrong at index 17; 1 of 21"),
    "read_past": ("crash", 33, f"read.* 1 byte past the end of input 1{PLACE}, at offset 33"),
    "read_before": ("crash", 5, f"read.* 1 byte before the start of input 1{PLACE}, at offset -1"),
    "write_past": ("crash", 9, f"wrote 1 byte past the end of output 1{PLACE}, at offset 9"),
    "write_before": ("crash", 3, f"wrote 1 byte before the start of output 1{PLACE}"),
    "aligned_load": ("crash", 16, f"alignment .* input 1{PLACE} at offset 1 from"),
    "aligned_store": ("crash", 16, f"alignment .* output 1{PLACE} at offset 1 from"),
    "one_offset": ("wrong-answer", 2, f"output 1{PLACE} wrong at index 1"),
    "unwritten": ("wrong-answer", 31, f"left output 1{PLACE} unwritten at index 30"),
    "old_output": ("wrong-answer", 7, f"output 1{PLACE} wrong at index 6"),
    "changed_input": ("wrong-answer", 8, f"changed input 1{PLACE} at offset 7"),
    "rounding": ("wrong-answer", 2, "changed the floating-point control"),
    "one_tail": ("wrong-answer", 191, "wrong at index 0"),
    "power_of_two": ("wrong-answer", 2049, "wrong at index 0"),
    "longest": ("wrong-answer", 4096, "wrong at index 0"),
    "wild": ("crash", 4, "SEGV"),
    "overflow": ("wrong-answer", 258, "wrong result"),
    "late_overflow": ("wrong-answer", 8225, "wrong result"),
    "one_odd": ("wrong-answer", 40, "wrong result"),
    "old_stack": ("wrong-answer", 3, "wrong result"),
    "clobber": ("wrong-answer", 7, f"did not restore the callee-saved register {REGISTER}"),
    "pointer": ("wrong-answer", 2, "wrong result"),
    "beyond_ulps": ("wrong-answer", 3, "index 2, by 2 in the last place"),
    "nan_asked": ("wrong-answer", 1, "wrong at index 0"),
    "gap": ("crash", 1, f"gap after row 0 of output 1{PLACE}, at offset 2"),
    "long_double": ("wrong-answer", 1, "wrong result"),
    "periodic": ("wrong-answer", 1024, "wrong at index 0"),
    "in_place": ("wrong-answer", 9, "with the output in place of its input"),
}
SOUND = ["right", "within_ulps", "nan_not_asked", "promises_kept", "partly_used"]


class Planted(ProgramTest):
    program = BUILD / "tests/runtime/planted-kernels"

    def test_each_mistake(self):
        step = 7 if SANITIZED else 1  # the plain build has tried them all
        for kernel, (verdict, length, words) in list(MISTAKES.items())[::step]:
            with self.subTest(kernel):
                result = self.spar_json("verify", kernel, "--cases", "100k", "--seed", 1, status=1)
                [found] = result["problems"][0]["findings"]
                self.assertEqual((found["verdict"], found["input"].split("\n")[0]),
                                 (verdict, f"length {length}"))
                self.assertRegex(found["detail"], words)
                again = self.spar_json(*shlex.split(found["replay"])[1:], status=1)
                self.assertEqual(again["problems"][0]["findings"][0]["input"], found["input"])

    def test_what_is_allowed_passes_and_has_one_digest(self):
        runs = [self.spar_json("verify", *SOUND, "--cases", "50k", "--seed", 1, "--jobs", jobs)
                for jobs in (1, 2)]
        first, second = ([each["digest"] for each in run["problems"]] for run in runs)
        self.assertEqual(first, second)

    def test_contents_are_shrunk_to_the_plainest_and_differences_shown(self):
        odd, wrong = (self.spar_json("verify", kernel, "--cases", "20k", "--seed", 1, status=1)
                      ["problems"][0]["findings"][0] for kernel in ("one_odd", "wrong_element"))
        self.assertEqual(odd["input"], "length 40\ninput u8[40]: 0*39 1\n")
        self.assertEqual(wrong["actual"], "... 255 255 255 [254] 255 255 255")

    def test_bench_reports_what_verify_does_and_times_the_rest(self):
        document = self.spar_json("bench", "read_past", "right", "--each", "1ms", status=1)
        [found] = [each for problem in document["problems"] for each in problem["findings"]]
        self.assertEqual(found["input"], "length 33\ninput u8[33]: 0*33\noutput u8[33]\n")
        rows = {row["run_name"]: row for row in document["benchmarks"] if "repetition_index" in row}
        self.assertEqual({name.split("/")[1] for name in rows if name.startswith("read_past/")
                          and not name.endswith("/16")}, {"reference"})
        for length in 16, 64, 256, 1024, 4096:
            row = rows[f"right/best/random/{length}"]
            self.assertEqual(row["spar_solver"], "right_bad")
            self.assertAlmostEqual(row["bytes_per_second"] / row["items_per_second"], length, 3)

    def test_a_file_that_is_no_input_is_refused_at_its_line(self):
        for text, message in [("length 2\ninput u8[2]: 1\n", ":2:15: expected another element"),
                              ("length 2\ninput u8[2]: 1 256\n", ":2:16: expected another element"),
                              ("length 2\ninput u8[2]: 1*3\n", ":2:17: expected a run that ends"),
                              ("size 2\n", ":1:1: expected length, int"),
                              ("length 2\ninput u8[3]: 0*3\noutput u8[2]\n", ":2:1: this is not"),
                              ("length 5000\n", ":1:1: this is not what the test")]:
            with self.subTest(text):
                run = self.spar("verify", "right", "--input", self.write("x.in", text), status=2)
                self.assertIn(message, run.stderr)
        self.write("x.in", "\ufeff# mine\r\nlength 2\r\n\r\n input u8[2]:  7 8 \r\noutput u8[2]")
        self.spar("verify", "right", "--input", "x.in")

    def test_a_generated_input_can_be_replayed(self):
        self.write("x.in", self.spar("gen", "within_ulps", "--size", 9, "--seed", 1).stdout)
        self.assertIn("inout f32[9]: ", (self.folder / "x.in").read_text())
        self.spar("verify", "within_ulps", "--input", "x.in")

    def test_commands_for_text_refuse_a_kernel(self):
        for arguments in ["solve", "right"], ["check", "right", "cat"]:
            self.assertIn("kernel test", self.spar(*arguments, status=2).stderr)


class Mistaken(ProgramTest):
    program = BUILD / "tests/runtime/mistaken-kernels"

    def test_a_mistake_in_the_test_is_never_put_on_a_variant(self):
        for kernel, message in {
            "unmarked": "the test .*marks no call",
            "uncompared": "the test .*compares nothing",
            "too_large": "the test .*too large",
            "short_input": "the reference .*" + ("failed" if SANITIZED
                                                 else "1 byte past the end of input 1"),
            "long_output": "the reference .*unwritten",
            "own_overrun": "outside the marked call, the test .*wrote 1 byte past",
            "backward_bounds": "spar_length needs low <= high",
            "narrow_type": "SPAR_RANGE needs bounds",
            "drawn_in_call": "before the marked call",
            "only_the_reference": "never calls only_the_reference",
            "foreign_pointer": "cannot compare a pointer",
            "unsteady": "the same buffers in every run",
        }.items():
            for command in ["verify", "--cases", "10k"], ["bench", "--each", "1ms"]:
                with self.subTest(kernel, command=command[0]):
                    run = self.spar(command[0], kernel, *command[1:], status=3)
                    self.assertRegex(run.stderr, message)
                    self.assertIsNone(re.search("wrong-answer:|crash:", run.stdout))
