"""The language of input formats, through `gen` and `validate`."""
from spartest import ProgramTest

FORMATS = [
    "n:0..50; a[n]:-5..1e18 sorted; b[n]:1..50 distinct; p:perm(n)",
    'n:1..20 m:1..400/n; repeat n { s:string(m,"a-c#") }; e:string(0..3,"01"); 7 "end"',
    "n:1..40; x[n]:real(-0.5..2,3); parents(n); tree(n) w:1..n; l:1..n r:l+1..n+1",
    "n:1..30 m:0..500; graph(n,m) simple connected",
    "n:1..30 m:0..500; graph(n,m) simple directed acyclic connected",
    "n:1..30 m:0..50; graph(n,m) acyclic; graph(n,n) directed",
    "t:1..20; repeat t { n:2..90; repeat n { either { 1 l:1..n r:l+1..n | 2 } } }; sum n <= 100",
    "k:0..99; a[5]:0..k; b:-9223372036854775807..9223372036854775807; sum a <= k",
]

MISTAKES = {
    "n:1..": "1:6: expected a number or a name, found the end of the line",
    "n:1..5\na[m]:1..2": "2:3: 'm' is not named earlier",
    "n:1..5 n:1..5": "1:8: 'n' is already named",
    "n:5..1": "1:1: the range of n is empty",
    "n:1..1e19": "1:6: this number overflows",
    "n:1..1e10 m:1..n*n": "1:11: m overflows",
    "n:0..5 m:0..9/n": "divides by zero",
    "n:1..1e9; a[n]:1..2": "1:1: too large",
    "repeat 1e6 { a[1e6]:1..2 }": "makes it too large",
    "a[5]:1..3 distinct": "too few distinct values",
    "n:1..3; graph(n,9) simple": "cannot have that many edges",
    "repeat 3 { n:5..9 }; sum n <= 14": "the sum of n",
    "n:1..5; sum m <= 3": "1:13: nothing is named 'm'",
    "repeat 2 { n:1..2": "expected '}'",
    'a[2]:1..2 b:1..a': "not a single integer",
    's:string(3,"z-a")': "runs backwards",
    "n:1.5..3": "a fraction",
    "n:" + "(" * 999: "nested",
    "no-such-file.txt": "cannot read",
}

INVALID = [
    ("n:1..5; a[n]:1..n", "2\n1 3\n", "2:3: expected a (1 to 2)"),
    ("n:1..5; a[n]:1..n", "2\n1\n", "2:2: expected"),
    ("n:1..5", "2\n1\n", "2:1: expected the end of the input"),
    ("a[3]:1..9 sorted", "1 3 2\n", "1:5: a must be sorted"),
    ("p:perm(3)", "1 3 1\n", "1:5: p has this value twice"),
    ('s:string(3,"ab")', "abc\n", "1:3: s may hold only"),
    ('s:string(3,"ab")', "ab\n", "1:1: expected s of 3"),
    ("x:real(0..1,2)", "0.125\n", "up to 2 places"),
    ("x:real(0..1,2)", "1.01\n", "(0 to 1,"),
    ("tree(4)", "1 2\n2 1\n3 4\n", "2:1: the tree has a cycle"),
    ("graph(3,2) simple", "1 2\n2 1\n", "2:1: the graph has this edge twice"),
    ("graph(3,1) simple", "2 2\n", "has a loop"),
    ("graph(3,2) connected", "1 2\n2 1\n", "is not connected"),
    ("graph(3,3) directed acyclic", "1 2\n2 3\n3 1\n", "has a cycle"),
    ("parents(3)", "1 3\n", "1:3: expected a parent (1 to 2)"),
    ('either { 1 x:1..2 | "b" }', "1 3\n", "1:3: expected x"),
    ("repeat 2 { n:1..9 }; sum n <= 9", "5\n5\n", "2:1: the sum of n"),
    ("n:-7/2..0", "-5\n", "(-4 to 0)"),
]


class Language(ProgramTest):
    def test_what_is_generated_is_valid_and_varies(self):
        for number, text in enumerate(FORMATS):
            with self.subTest(text):
                self.spar("gen", "--input-format", text, "--count", 150, "--out", f"o{number}")
                files = list((self.folder / f"o{number}").glob("*.in"))
                self.assertGreater(len({path.read_text() for path in files}), 40)
                self.spar("validate", "--strict", "--input-format", text, *files)

    def test_size_caps_every_count(self):
        made = self.spar("gen", "--input-format", 'n:1..99; a[n]:7..7; s:string(1..99,"x")',
                         "--size", 3)
        self.assertEqual(made.stdout, "3\n7 7 7\nxxx\n")

    def test_a_mistake_gets_its_place_and_cause(self):
        for text, message in MISTAKES.items():
            with self.subTest(text):
                self.assertIn(message, self.spar("gen", "--input-format", text, status=2).stderr)

    def test_an_invalid_input_gets_its_place_and_cause(self):
        for text, given, message in INVALID:
            with self.subTest(text):
                refusal = self.spar("validate", "--input-format", text, stdin=given, status=1)
                self.assertIn(message, refusal.stderr)

    def test_only_strict_minds_the_layout(self):
        self.write("format.txt", "n:0..5  # a comment\r\n\r\na[n]:1..9\rk:1..9\r\n")
        for given in "1 \n2\n3", "1\r\n2\r\n3\r\n", "0\n3\n":
            self.spar("validate", "--input-format", "format.txt", stdin=given)
            self.spar("validate", "--input-format", "format.txt", "--strict", stdin=given, status=1)
        (self.folder / "wide.in").write_text("0\n\n3\n", encoding="utf-16")
        self.spar("validate", "--input-format", "format.txt", "wide.in")
