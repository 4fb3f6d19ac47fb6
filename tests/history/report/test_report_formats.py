import csv
import io

from sweeps import SweepTest

NAMES = ["=1+1", "-2", "@sum", 'a,"b"\nc', "<b>|[x](y)*`", "plain_name/8", "'; DROP TABLE runs"]


class ReportFormats(SweepTest):
    def setUp(self):
        super().setUp()
        self.import_nights(range(6), lambda night: {
            name: 200 if night >= 3 and name == NAMES[1] else 100 for name in NAMES})

    def test_csv_holds_the_figures_and_no_formula(self):
        rows = list(csv.DictReader(io.StringIO(self.spar("report", "--format", "csv").stdout)))
        self.assertEqual([row["name"] for row in rows], ["'=1+1", "'-2", "'@sum", *NAMES[3:]])
        self.assertEqual((rows[1]["verdict"], rows[1]["since"]), ("regression", "c0003"))
        self.assertAlmostEqual(float(rows[1]["seconds"]), 200e-9, delta=20e-9)

    def test_markdown_leads_with_the_verdict_and_holds_no_markup(self):
        text = self.spar("report", "--format", "markdown").stdout
        self.assertTrue(text.startswith("## 1 regression\n"))
        rows = [line for line in text.splitlines() if line.startswith("| ")][1:]
        self.assertEqual([row.split(" | ")[0][2:] for row in rows], [
            "-2", "=1+1", "@&#8203;sum", 'a,"b" c', r"&lt;b&gt;\|\[x\](y)\*\`", *NAMES[5:]])
        self.assertFalse((self.folder / "spar-out/report.html").exists())

    def test_the_suggested_accept_command_works(self):
        self.db.rename(self.folder / "my history.db")
        line = self.judged("report", "--db", "my history.db")["-2"]["accept"]
        self.assertIn("new normal", self.spar("-c", line, program="sh").stdout)

    def test_a_failing_benchmark_that_never_ran_again_is_not_fixed(self):
        for name in "dropped", NAMES[0]:
            self.sql("INSERT INTO failures VALUES (5, ?, 'oops', 1)", name)
        self.assertEqual([(each["solver"], each["status"])
                          for each in self.spar_json("report")["findings"]], [(NAMES[0], "fixed")])

    def test_another_machines_gap_is_no_all_clear(self):
        self.spar("accept", "*")
        self.import_nights([6], lambda night: {"a": 100}, host_name="last")
        self.assertEqual(self.spar_json("report")["headline"], "Nothing needs attention")
        self.sql("INSERT INTO unchecked VALUES (6, 'broken', 'read', 'it never started')")
        self.assertRegex(self.spar_json("report")["headline"], "^ok, but 1 machine is")
        self.sql("DELETE FROM unchecked")
        self.import_nights([40], lambda night: {"a": 100}, host_name="last")
        self.assertRegex(self.spar_json("report")["headline"], "^ok, but 1 machine is")

    def test_wrong_usage(self):
        self.assertIn("markdown", self.spar("report", "--format", "markdwn", status=2).stderr)
        self.spar("report", "--format", "csv", "--json", status=2)
