import json
import pathlib
import shlex
import signal
import subprocess
import time

import spartest
from planted import BRIEFLY, PlantedTest

COMPARE = pathlib.Path("/usr/share/benchmark/compare.py")


def rows(document):
    """The first repetition of each benchmark, by name."""
    return {row["name"]: row for row in document["benchmarks"] if row.get("repetition_index") == 0}


def findings(document):
    return [found for problem in document["problems"] for found in problem["findings"]]


class Sweep(PlantedTest):
    def bench(self, *arguments, **options):
        return self.spar_json("bench", *BRIEFLY, *arguments, **options)

    def test_rows_are_those_of_the_solvers_that_take_every_input(self):
        timed = rows(self.bench("--filter", "digits/[25]0|word"))
        everywhere = ["fast", "batch", "best", "parse", "memcpy"]
        self.assertEqual(list(timed), [
            *(f"sum/{who}/digits/20" for who in ["reference", *everywhere]),
            *(f"sum/{who}/digits/50" for who in everywhere),
            "word/parse/samples/2", "word/memcpy/samples/2"])
        self.assertEqual([row["family_index"] for row in timed.values()], list(range(len(timed))))

    def test_an_iteration_is_a_case_and_a_repetition_whole_passes(self):
        document = self.bench("--filter", "/(fast|batch)/digits/20", "--repetitions", 5)
        raw = [row for row in document["benchmarks"] if row["run_type"] == "iteration"]
        self.assertEqual(len(raw), 10)
        for row in raw:
            self.assertEqual((row["spar_inputs"], row["iterations"] % 4096), (4096, 0))
            self.assertAlmostEqual(row["real_time"] * row["items_per_second"] / 1e9, 1, places=5)
            self.assertAlmostEqual(row["bytes_per_second"] / row["items_per_second"], 21, places=5)

    def test_the_label_follows_the_inputs_and_nothing_else(self):
        def labels(*arguments):
            return {row["label"] for row in rows(self.bench(*arguments)).values()}
        usual = labels("--filter", "digits/20")
        self.assertEqual(len(usual), 1)
        self.assertEqual(labels("--filter", "best/digits/20", "--time", "1h"), usual)
        self.assertNotEqual(labels("--filter", "best/digits/20", "--inputs", 9), usual)
        self.assertNotEqual(labels("--filter", r"best/c\+\+/20"), usual)

    def test_a_slow_problem_gets_fewer_inputs(self):
        timed = rows(self.bench("--filter", "(best|parse)/digits/20",
                                program=self.with_fault("slow-reference")))
        self.assertIn(timed["sum/best/digits/20"]["spar_inputs"], (1, 8, 64, 512))
        self.assertEqual(timed["sum/parse/digits/20"]["spar_inputs"], 4096)

    def test_the_context_says_what_was_measured(self):
        context = self.bench("word", env={"SPAR_ISA": "scalar", "SPAR_COMMIT": "v2"})["context"]
        self.assertEqual((context["spar_isa"], context["spar_commit"]), ("scalar", "v2"))
        self.assertRegex(context["spar_compiler"], r"\w+ \d+\.")
        self.assertRegex(context["spar_flags"], "-[Og]")
        self.assertTrue(context["spar_cpu"] and context["num_cpus"])

    def test_another_program_s_benchmark_variables_are_ignored(self):
        stray = {"BENCHMARK_FILTER": "none", "BENCHMARK_OUT": "stray", "BENCHMARK_LIST_TESTS": "1",
                 "BENCHMARK_REPORT_AGGREGATES_ONLY": "1"}
        self.assertEqual(len(rows(self.bench("word", env=stray))), 2)
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_scratch_is_rewound_and_prints_stay_out_of_the_json(self):
        document = self.bench("--filter", "fast/digits/20", "--memory", "64K",
                              program=self.with_fault("chatty"))
        self.assertEqual(len(rows(document)), 1)

    def test_the_table(self):
        table = self.spar("bench", "sum", *BRIEFLY, "--filter", "digits").stdout
        self.assertRegex(table, r"sum/best/digits/20 .*s +±.*/s .*/s +[\d.]+× +±.* n\^")
        self.assertRegex(table, r"sum/parse/digits/4 .*× memcpy")

    def test_compare_py_reads_it(self):
        if not COMPARE.exists():
            self.skipTest("libbenchmark-tools is not installed")
        path = self.write("run.json", json.dumps(self.bench("--filter", "digits/4")))
        report = subprocess.run(["/usr/bin/python3", "-B", COMPARE, "benchmarks", path, path],
                                check=True, capture_output=True, text=True).stdout
        self.assertIn("sum/best/digits/4_pvalue", report)

    def test_a_budget_keeps_the_headline_pairs_first(self):
        def kept(seconds):
            return self.spar("bench", "--list", "--time", seconds).stdout.split()
        self.assertEqual(kept("0.1s"), ["sum/reference/digits/20", "sum/best/digits/20"])
        self.assertEqual(kept("2s"),
                         kept("0.1s") + ["word/parse/samples/2", "word/memcpy/samples/2"])
        self.assertFalse([name for name in kept("15s") if name.endswith("/50")])
        self.assertEqual(kept("1h"), self.spar_json("bench", "--list")["names"])

    def test_what_time_cannot_pay_for_is_named(self):
        document = self.bench("--time", "1ms", program=self.with_fault("hang"), status=2)
        self.assertEqual(document["context"]["spar_left_out"],
                         self.spar("bench", "--list").stdout.split())

    def test_an_interrupt_still_prints_the_document(self):
        with self.start("bench", "sum", "--json", program=self.with_fault("hang")) as child:
            status = pathlib.Path(f"/proc/{child.pid}/status")
            while not int(status.read_text().split("SigCgt:")[1].split()[0], 16) & 2:
                time.sleep(0.01)
            child.send_signal(signal.SIGINT)
            output = child.communicate(timeout=60)[0]
        self.assertEqual(child.returncode, 130)
        self.assertIn("sum/best/digits/20", json.loads(output)["context"]["spar_left_out"])

    def test_wrong_usage(self):
        for arguments, message in [(["--filter", "nothing"], "no benchmark matches"),
                                   (["--filter", "("], "not a regular expression"),
                                   (["--filter", "picky"], "do not take these inputs"),
                                   (["--quick", "--each", "1s"], "cannot be combined"),
                                   (["--repetitions", "1e9"], "goes up to"),
                                   (["smu"], "sum")]:
            self.assertIn(message, self.spar("bench", *arguments, status=2).stderr)

    def test_every_built_in_problem_can_be_timed(self):
        document = self.bench("--filter", "/(open|loops|all)/(3|10)$", "--inputs", 16,
                              program=spartest.BUILD / "spar")
        self.assertLessEqual({"waypoints/best/open/3", "deadend/best/loops/10",
                              "hexant/best/all/10", "wallbreak/best/open/10"}, set(rows(document)))

    def test_no_cxx_runtime_is_loaded_at_start_up(self):
        needed = subprocess.check_output(["readelf", "-d", spartest.BUILD / "spar"], text=True)
        self.assertNotRegex(needed, r"libstdc\+\+|libbenchmark")


class Faults(PlantedTest):
    def bench(self, fault, *arguments, status=1):
        return self.spar("bench", "sum", "--json", *BRIEFLY, *arguments, status=status,
                         program=self.with_fault(fault))

    def test_a_faulty_solver_is_one_finding_and_no_timing(self):
        for fault, verdict in [("wrong", "wrong-answer"), ("crash", "crash"), ("hang", "timeout")]:
            with self.subTest(fault):
                document = json.loads(self.bench(fault, "--time-limit", "2s").stdout)
                [found] = findings(document)
                self.assertEqual((found["verdict"], found["solver"]), (verdict, "fast"))
                self.assertEqual((self.folder / found["file"]).read_text(), found["input"])
                self.assertTrue(found["input"].startswith("77"))
                self.assertEqual({name.split("/")[1] for name in rows(document)},
                                 {"reference", "batch", "parse", "memcpy"})

    def test_the_replay_command_shows_it_again(self):
        [found] = findings(json.loads(self.bench("wrong").stdout))
        self.assertEqual(int(found["actual"]), int(found["expected"]) + 1)
        program, *arguments = shlex.split(found["replay"])
        self.spar(*arguments, program=program, status=1)

    def test_a_batch_is_checked_as_a_batch(self):
        [found] = findings(json.loads(self.bench("batch-wrong").stdout))
        self.assertEqual((found["verdict"], found["solver"]), ("wrong-answer", "batch"))

    def test_a_faulty_parser_is_a_finding(self):
        for fault, verdict in [("parser-wrong", "wrong-answer"), ("parser-crash", "crash"),
                               ("parser-refuses", "wrong-answer")]:
            document = json.loads(self.bench(fault).stdout)
            self.assertEqual([(found["verdict"], found["solver"]) for found in findings(document)],
                             [(verdict, "parse")])
            self.assertFalse(rows(document))

    def test_a_broken_workload_does_not_lose_the_others(self):
        run = self.bench("generator-crash", status=3)
        self.assertIn("sum, digits, size 4: the generator failed", run.stderr)
        self.assertIn("sum/best/digits/50", rows(json.loads(run.stdout)))

    def test_the_environment_s_failures_are_no_findings(self):
        for fault, message in [("reference-crash", "the reference failed"),
                               ("greedy", "memory ran out")]:
            run = self.bench(fault, "--memory", "1M", "--filter", "digits/20", status=3)
            self.assertIn(message, run.stderr)
            self.assertFalse(findings(json.loads(run.stdout)))
