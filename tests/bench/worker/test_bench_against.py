from planted import BRIEFLY, PlantedTest


class Against(PlantedTest):
    def against(self, other, *arguments, **options):
        return self.spar("bench", "--against", other, *BRIEFLY, "--inputs", 256, "--processes", 7,
                         *arguments, **options)

    def verdicts(self, other, *arguments, **options):
        document = self.spar_json("bench", "--against", other, "--each", "1ms", "--inputs", 16,
                                  *arguments, **options)
        return {row["name"]: row["verdict"] for row in document["benchmarks"]}

    def test_a_thousandfold_slowdown_is_seen_from_both_sides(self):
        slow = self.with_fault("slow")
        chosen = ("--filter", r"fast/c\+\+", "--processes", 12)
        self.assertEqual(self.verdicts(self.program, *chosen, program=slow, status=1),
                         {"sum/fast/c++/20": "regression"})
        self.assertEqual(self.verdicts("slow", *chosen), {"sum/fast/c++/20": "improvement"})

    def test_by_default_it_takes_best_and_parse_at_the_headline_sizes(self):
        self.assertEqual(set(self.verdicts(self.program, "--processes", 3, "--threshold", "1e6")),
                         {"sum/best/digits/20", "sum/parse/digits/20", "sum/best/c++/20",
                          "sum/parse/c++/20", "word/parse/samples/2"})

    def test_a_wrong_build_is_not_timed(self):
        run = self.against(self.with_fault("wrong"), "--filter", "fast/digits/20", status=1)
        self.assertIn("wrong verify sum --input", run.stderr)

    def test_what_is_no_build_of_the_same_program_is_refused(self):
        for other, message in [("./absent", "there is no program"), ("true", "is no spar program"),
                               (self.program.with_name("bench-slowed"), "nothing was compared")]:
            self.assertIn(message, self.against(other, "word", status=2).stderr)
