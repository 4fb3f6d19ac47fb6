"""Files as people save them are read alike; anything else is refused, with its place."""
import codecs
import re
import subprocess

from spartest import SOURCE, ProgramTest


def spaced(text):
    header, rest = text.split("\n", 1)
    return header + "\n" + "\n".join(" ".join(line.replace(" ", "")) for line in rest.split("\n"))


def unspaced(text):
    header, *lines = text.split("\n")
    rows = int(header.split()[0])
    return "\n".join([header] + [line.replace(" ", "") for line in lines[:rows]] + lines[rows:])


LAYOUTS = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "no final newline": lambda text: text[:-1],
    "blank lines": lambda text: "\n \n" + text.replace("\n", "\n\n"),
    "padding": lambda text: " " + text.replace(" ", "\t").replace("\n", " \t\n  "),
    "ctrl-z": lambda text: text + "\x1a",
    "ctrl-z on the last line": lambda text: text[:-1] + "\x1a\r\n",
    "web spaces": lambda text: text.replace(" ", "\u00a0").replace("\n", "\u200b\u00a0\n\u200b"),
    "one line": lambda text: " ".join(text.split()) + " \n",
    "lower case": lambda text: text.lower() + " ",
    "spaced": lambda text: spaced(text) + " ",
    "unspaced": lambda text: unspaced(text) + " ",
    "spaced on one line": lambda text: spaced(text).replace("\n", " "),
}
ENCODINGS = [(b"", "utf-8"), (codecs.BOM_UTF8, "utf-8"), (codecs.BOM_UTF16_LE, "utf-16-le"),
             (codecs.BOM_UTF16_BE, "utf-16-be")]


class Inputs(ProgramTest):
    def corpus_digest(self, problem, name, contents):
        for number, content in enumerate(contents):
            self.write(f"{name}/{number}.in", content)
        return self.spar_json("verify", problem, "--corpus", name)["problems"][0]["digest"]

    def test_ordinary_forms_read_as_the_clean_file(self):
        for problem, family, size in [("wallbreak", "random30", 3), ("wallbreak", "maze", 259),
                                      ("deadend", "blobs", 10), ("waypoints", "route", 4),
                                      ("hexant", "all", 12)]:
            clean = self.spar("gen", problem, "--family", family, "--size", size,
                              "--seed", 1).stdout
            forms = [mark + layout(clean).encode(encoding)
                     for layout in LAYOUTS.values() for mark, encoding in ENCODINGS]
            with self.subTest(problem=problem, size=size):
                self.assertEqual(self.corpus_digest(problem, f"saved{size}", forms),
                                 self.corpus_digest(problem, f"clean{size}", [clean] * len(forms)))
                self.spar("validate", problem, "--strict", f"clean{size}/0.in")
                run = self.spar("validate", problem, "--strict",
                                *self.folder.glob(f"saved{size}/*"), status=1)
                self.assertEqual((run.stdout, run.stderr.count("expected")), ("", len(forms)))

    def test_other_forgiven_forms(self):
        for content in b"3 3 010110000", b"3\xa03\n010\n110\n000", b"03 03\n010\n1 10\n000\n":
            path = self.write("a", content)
            self.assertEqual(self.spar("solve", "wallbreak", path).stdout, "5\n")

    def test_invalid_examples_give_their_messages(self):
        examples = list(SOURCE.glob("corpora/*/invalid/*.txt"))
        self.assertGreater(len(examples), 40)
        for example in examples:
            problem = example.parent.parent.name
            self.write(example.name, example.read_bytes())
            message = example.with_suffix(".err").read_text()
            with self.subTest(example):
                self.assertRegex(message, re.escape(example.name) + r":\d+:\d+: expected .* found ")
                for command, status in ("solve", 2), ("validate", 1):
                    run = self.spar(command, problem, example.name, status=status)
                    self.assertEqual(run.stderr, message)

    def test_strict_says_what_differs(self):
        for problem, text, message in [
                ("hexant", "23\n", "1:1: expected the number of turns (1 to 22), found '23'"),
                ("hexant", "05\n", "no leading zero"),
                ("hexant", "5", "1:2: expected a newline, found the end of the input"),
                ("hexant", "5\r\n", "carriage return"),
                ("hexant", "5\n\n", "2:1: expected the end of the input"),
                ("hexant", "\ufeff5\n", "byte order mark"),
                ("wallbreak", "1\t1\n0\n", "expected a space and then the number of columns"),
                ("wallbreak", "1 2\n0 0\n", "2:2: expected '0' or '1' in row 1, found a space"),
                ("waypoints", "2 2\n00\n00\n1 1\n2 2\n", "2:2: expected a space"),
                ("deadend", "2 3\n...\n...\n", "(3 to 10)"),
                ("deadend", "3 3\n..x\n...\n...\n", "found 'x'"),
                ("deadend", "3 3\n..X\nXXX\nX..\n", "row 3, column 2 cut off"),
                ("deadend", "3 3\n.XX\nXXX\nXXX\n", "two or more road cells, found 1")]:
            path = self.write("a", text)
            with self.subTest(text):
                self.spar("validate", problem, path)
                self.assertIn(message, self.spar("validate", problem, "--strict", path,
                                                 status=1).stderr)

    def test_errors_far_into_a_file_are_placed(self):
        rows = ["0" * 500] * 500
        rows[400] = "0" * 321 + "o" + "0" * 178
        for encoding in "utf-8", "utf-16":
            self.write("big", "\r\n".join(["500 500"] + rows).encode(encoding))
            self.assertIn("big:402:322: ", self.spar("solve", "wallbreak", "big", status=2).stderr)

    def test_broken_utf16(self):
        for tail, found in (b"\x3d\xd8\x00\xde", "1F600"), (b"\x3d\xd8", "FFFD"), (b"5", "FFFD"):
            path = self.write("a", codecs.BOM_UTF16_LE + tail)
            self.assertIn(f"U+{found}", self.spar("solve", "hexant", path, status=2).stderr)

    def test_endless_streams_end(self):
        for line in "", "0", "1 1", "0 \u200b":
            with self.subTest(line), subprocess.Popen(["yes", line], stdout=subprocess.PIPE) as yes:
                with self.start("solve", "wallbreak", stdin=yes.stdout) as child:
                    self.assertIn("<stdin>:", child.communicate(timeout=120)[1])
                self.assertEqual(child.returncode, 2)
                yes.kill()
        self.assertIn("NUL", self.spar("solve", "deadend", "/dev/zero", status=2).stderr)

    def test_what_is_no_file(self):
        self.assertIn("directory", self.spar("solve", "hexant", ".", status=2).stderr)
        self.assertIn("absent", self.spar("solve", "hexant", "absent", status=2).stderr)
        closed = self.spar("-c", '"$0" solve hexant <&-', self.program, program="sh", status=2)
        self.assertIn("cannot read <stdin>", closed.stderr)
