"""verify --limits finds each kind of fault that lies beyond plain verify, and says what it did."""
import json
import shlex

from spartest import BUILD, ProgramTest

LIMITS = "--limits", "--seed", 1


class Limits(ProgramTest):
    program = BUILD / "tests/verify/planted-far"

    def result(self, problem, *options, fault="", status=0):
        run = self.spar_json("verify", problem, *LIMITS, *options, env={"PLANT": fault},
                             status=status)
        return run["problems"][0]

    def finding(self, problem, fault, *options):
        """Its replay fails just as it did, and passes once the fault is gone."""
        found, = self.result(problem, *options, "--out", fault, fault=fault, status=1)["findings"]
        self.assertNotIn("did not fail again", found["detail"])
        replay = shlex.split(found["replay"])[1:]
        again = self.spar_json(*replay, env={"PLANT": fault}, status=1)["problems"][0]
        self.assertEqual([each["cause"] for each in again["findings"]], [found["cause"]])
        self.spar(*replay)
        return found


class Faults(Limits):
    def test_faults_past_the_usual_sizes_are_shrunk_to_where_they_begin(self):
        for fault, solver, detail in [("far", "quick", ""), ("dirty", "quick", ""),
                                      ("dirty-parser", "quick", ""),
                                      ("threads", "quick", "on 3 threads"),
                                      ("stream", "parse", "in pieces")]:
            with self.subTest(fault):
                self.spar("verify", "letters", "--cases", 2000, env={"PLANT": fault})
                found = self.finding("letters", fault, "--jobs", 2)
                self.assertEqual(found["solver"], solver)
                self.assertIn(detail, found["detail"])
                self.assertIn(len(found["input"].strip()),
                              range(300, 320) if fault == "dirty-parser" else [300])

    def test_long_thin_grids(self):
        for fault, long_side in ("tall", 0), ("wide", 1):
            sides = [int(side) for side in self.finding("wallbreak", fault)["input"].split()[:2]]
            self.assertIn(sides[long_side], range(4097, 4401))
            self.assertLess(sides[1 - long_side], 131)

    def test_one_path_of_the_parser_accepts_too_much(self):
        found = self.finding("letters", "fast-path")
        self.assertEqual((found["solver"], found["kind"], found["input"]), ("parse", "bytes", "A"))

    def test_every_path_of_the_parser_accepts_too_much(self):
        found = self.finding("wallbreak", "corners")
        self.assertEqual((found["solver"], found["expected"]), ("parse", "refused"))

    def test_strict_parser_refuses_too_much(self):
        found = self.finding("wallbreak", "strict")
        self.assertEqual((found["input"], found["expected"]), ("1 1\n0\n", "accepted"))

    def test_count_cut_to_64_bits(self):
        found = self.finding("waypoints", "cut-published")
        self.assertEqual(int(found["actual"]), 41044208702632496804 % 2**64)
        self.assertEqual(found["expected"], "41044208702632496804")
        self.assertIn("A007764", found["detail"])
        self.assertIn("modulo", self.finding("waypoints", "cut")["expected"])

    def test_solvers_that_agree_on_a_wrong_count(self):
        for fault, turns, source in ("24-bits", "31\n", "A001668"), ("25-bits", "32\n", "recorded"):
            result = self.result("hexant", "--out", fault, fault=fault, status=1)
            self.assertIn((turns, True), [(each["input"], source in each["detail"])
                                          for each in result["findings"]])

    def test_hang_where_the_case_is_known_to_be_feasible(self):
        for fault in "hang", "slow-promised":
            result = self.result("letters", "--time-limit", "50ms", "--out", fault, fault=fault,
                                 status=1)
            self.assertEqual([each["cause"] for each in result["findings"]], ["timeout in quick"])

    def test_kernel_test(self):
        result = self.spar_json("verify", "longest", *LIMITS, status=1,
                                program=BUILD / "tests/runtime/planted-kernels")["problems"][0]
        self.assertIn("wrong at index 0", result["findings"][0]["detail"])
        self.assertRegex(result["notes"][0], "^sizes 0 to 4,096: .* against the reference")

    def test_a_night_runs_it(self):
        night = self.spar_json("nightly", "hexant", "--time", "20s", "--skip", "bench,fuzz",
                               env={"PLANT": "first-far"}, status=1)
        self.assertEqual([each["input"] for each in night["findings"]], ["28\n"])
        self.assertIn("hexant: --limits checked", json.dumps(night["stages"]))


class Accounts(Limits):
    def test_it_says_which_sizes_rest_on_what(self):
        self.assertEqual(self.result("hexant")["notes"], [
            "sizes 28 to 31: 4 cases checked against the published counts (OEIS A001668)",
            "sizes 32 to 33: 2 cases checked against spar's recorded counts",
            "sizes 32 to 33: 2 cases ran on several threads"])
        notes = "\n".join(self.result("waypoints")["notes"])
        self.assertRegex(notes, r"sizes 6 to 10: \d+ cases checked against the published")
        self.assertRegex(notes, r"sizes 6 to 11: \d+ cases checked against a separate count")
        notes = "\n".join(self.result("letters", fault="unreferenced")["notes"])
        self.assertRegex(notes, r"sizes 1 to 29\d: .* against the reference")
        self.assertRegex(notes, r"sizes 30\d to 1,000: .* had nothing to be checked against")

    def test_slowest_cases_get_one_solver(self):
        self.assertEqual(self.result("hexant")["checks"]["solvers"], 4)

    def test_outgrowing_the_machine_or_the_algorithm_is_no_finding(self):
        for fault, name in ("greedy-reference", "reference"), ("slow", "quick"):
            result = self.result("letters", "--time-limit", "50ms", fault=fault)
            self.assertRegex(result["notes"][0], f"ended at .* size 30.*too much for {name}")
            self.assertGreater(result["unreached"], 0)
        table = self.spar("verify", "letters", *LIMITS, env={"PLANT": "greedy-reference"}).stdout
        self.assertIn("up to size 1,000 were not reached", table)
        self.assertRegex(table, "ok so far\nok, but .* unchecked")

    def test_a_set_time_cuts_it_short(self):
        for problem in self.spar_json("verify", *LIMITS, "--time", "1ms",
                                      program=BUILD / "spar")["problems"]:
            self.assertGreater(problem["cases"], 0)
            self.assertGreater(problem["unreached"], 0)

    def test_threads_and_shards_check_the_same_cases(self):
        whole = self.result("letters", "--jobs", 1)
        self.assertEqual(whole["unreached"], 0)
        for part in 1, 2:
            run = self.spar("verify", "letters", *LIMITS, "--jobs", 3, "--shard", f"{part}/2",
                            "--json")
            self.write(f"{part}.json", run.stdout)
        merged, = self.spar_json("merge", "1.json", "2.json")["problems"]
        for key in "cases", "digest", "checks", "unreached":
            self.assertEqual(merged[key], whole[key])

    def test_misuse_is_refused(self):
        for options in ("--cases", 5), ("--exhaustive",), ("--size", 5), ("--family", "any"):
            self.assertIn("--limits", self.spar("verify", *LIMITS, *options, status=2).stderr)
        self.assertIn("nothing was checked", self.spar("verify", "letters", *LIMITS, "--solver",
                                                       "reference", status=2).stderr)
        for fault, field in ("bad-group", "limit_groups"), ("bad-check", "is_right"):
            self.assertIn(field, self.spar("list", env={"PLANT": fault}, status=3).stderr)
