"""--sanitizer, the flags that a user adds, and the sanitizers' own options."""
import subprocess

from fuzztest import FuzzCase
from spartest import SOURCE

HEADERS = "#include <stdint.h>\n#include <stdlib.h>\nstatic volatile unsigned sink;\n"
EACH_SANITIZER = """
    int *value = malloc(sizeof *value);
    if (n > 0 && d[0] != 'm') *value = 1;
    if (n > 0 && *value > 100) sink++;
    free(value);
    if (n > 0 && d[0] == 'a') sink = d[n];
    if (n > 0 && d[0] == 'u') sink = (int)n + INT32_MAX;
    if (n > 0 && d[0] == 'h') { void *volatile all = malloc((size_t)3 << 30); free(all); }"""


class Sanitizers(FuzzCase):
    def harness(self, body, before=""):
        self.write("h.c", f"{HEADERS}{before}\nint LLVMFuzzerTestOneInput(const uint8_t *d, "
                          f"size_t n) {{{body}\nreturn 0; }}")

    def replay(self, *arguments, status, text="x", **options):
        self.write("input", text)
        return self.spar_json("fuzz", "h.c", "--replay", "input", *arguments, status=status,
                              **options)

    def test_each_list_finds_just_its_own(self):
        self.harness(EACH_SANITIZER)
        for letter in "amuhx":
            self.write(f"inputs/{letter}", letter)
        for chosen, failing in [([], "ahu"), (["--sanitizer=address"], "ah"),
                                (["--sanitizer=undefined"], "hu"),
                                (["--sanitizer=memory,address"], "ahm"),
                                (["--compile-flags=-fsanitize=memory"], "ahmu")]:
            result, = self.spar_json("fuzz", "h.c", "--replay", "inputs", *chosen,
                                     status=1)["problems"]
            self.assertEqual({each["input"] for each in result["findings"]}, set(failing), chosen)

    def test_a_project_s_entry_is_fuzzed_under_both_its_builds(self):
        self.harness(EACH_SANITIZER.replace("'h'", "0x100"))
        self.write("spar.yaml", "fuzz:\n  h: {sources: [h.c], sanitizer: [address, memory], "
                                "seeds: seeds}")
        for letter in "am":
            self.write(f"seeds/{letter}", letter)
        result, = self.fuzz(seconds=1, status=1)
        self.assertEqual(sorted((each["verdict"], each["input"]) for each in result["findings"]),
                         [("crash", "a"), ("crash", "m")])
        self.write("spar.yaml", "fuzz:\n  h: {sources: [h.c], sanitizer: 'address,thread'}")
        self.assertRegex(self.spar("fuzz", status=2).stderr, "spar.yaml:2:.*thread")

    def test_memory_sanitizer_accuses_no_sound_code(self):
        example = SOURCE / "examples"
        for sources in ([example / "fuzz-json/fuzz/read.c", example / "fuzz-json/src/json.c",
                         "--compile-flags=-DJSON_FIXED"],
                        [SOURCE / "tests/fuzz/harnesses/chooser.c"]):
            document = self.spar_json("fuzz", *sources, "--sanitizer=memory", "--time=1s")
            self.assertNotIn("doubt", [each["kind"] for each in document["unchecked"]])

    def test_what_an_uninstrumented_library_writes_is_a_doubt(self):
        self.write("fill.c", "void fill(int *value) { *value = 1; }")
        subprocess.run(["cc", "-c", "fill.c"], cwd=self.folder, check=True)
        self.harness("int value; fill(&value); if (value > 1) sink++;", "void fill(int *);")
        for mode in (["--replay", "fill.c"], ["--time=0.1s"]):
            document = self.spar_json("fuzz", "h.c", "fill.o", "--sanitizer=memory", *mode)
            self.assertEqual(document["problems"][0]["findings"], [])
            self.assertRegex(str(document["unchecked"]), "MemorySanitizer.*calls fill.o")
        self.assertEqual(self.replay("fill.c", "--sanitizer=memory", status=0)["unchecked"], [])

    def test_flags_are_obeyed(self):
        self.harness("sink = d[0] - 300u;", "#ifdef __OPTIMIZE__\n#error optimised\n#endif")
        found = self.replay("--compile-flags=-O0 -fsanitize=unsigned-integer-overflow", status=1)
        self.assertIn("unsigned integer overflow", found["problems"][0]["findings"][0]["detail"])

    def test_harmful_undefined_behaviour_ends_the_execution(self):
        self.harness("static int table[2][2]; sink = table[0][n + 1]; abort();")
        found, = self.replay(status=1)["problems"][0]["findings"]
        self.assertEqual(found["fault"], "undefined-behavior in LLVMFuzzerTestOneInput")

    def test_cxx17_is_the_default(self):
        self.write("h.cc", 'extern "C" int LLVMFuzzerTestOneInput() { if constexpr (true) {} '
                           "static_assert(__cplusplus == 201703); return 0; }")
        self.spar("fuzz", "h.cc", "--replay", "h.cc")

    def test_use_after_return_is_found_unless_the_user_turns_that_off(self):
        self.harness("keep(d[0]); sink = *kept;", """static char *volatile kept;
            __attribute__((noinline)) void keep(char c) { char own[16] = {c}; kept = own; }""")
        self.assertIn("use-after-return", str(self.replay(status=1)))
        self.replay(status=0, env={"ASAN_OPTIONS": "detect_stack_use_after_return=0"})

    def test_a_harness_s_own_options_and_suppressions_hold(self):
        self.harness("""if (d[0] == 'L') known(); if (d[0] == 'N') unknown();
                        if (d[0] == 'M') { block = malloc((size_t)1 << 45); free(block); }""",
                     """static void *volatile block;
            const char *__lsan_default_suppressions(void) { return "leak:^known$"; }
            const char *__asan_default_options(void) { return "allocator_may_return_null=1"; }
            __attribute__((noinline)) void known(void) { block = malloc(9); block = 0; }
            __attribute__((noinline)) void unknown(void) { block = malloc(8); block = 0; }""")
        for text, status in [("L", 0), ("M", 0), ("N", 1)]:
            self.replay(text=text, status=status)
        self.write("more", "leak:unknown")
        self.replay(text="N", status=0, env={"LSAN_OPTIONS": "suppressions=more"})
