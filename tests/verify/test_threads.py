"""One seed gives one digest. ThreadSanitizer runs this file."""
from spartest import BUILD, ProgramTest

# libomp is not instrumented, and without this its own synchronisation looks like races.
QUIET = {"TSAN_OPTIONS": "ignore_noninstrumented_modules=1 halt_on_error=1"}


class Threads(ProgramTest):
    def digests(self, jobs, isa):
        def run(*arguments):
            result = self.spar_json("verify", *arguments, "--seed", 9, "--jobs", jobs,
                                    env={"SPAR_ISA": isa, **QUIET})
            return [(each["cases"], each["digest"], each["distinct"])
                    for each in result["problems"]]
        return (run("waypoints", "deadend", "--cases", 3000) + run("hexant", "--cases", 20)
                + run("wallbreak", "--cases", 500, "--size", 70))

    def test_any_jobs_and_instruction_set(self):
        expected = self.digests(1, "")
        for jobs, isa in (2, "scalar"), (5, "avx2"), (3, "neon"):
            self.assertEqual(self.digests(jobs, isa), expected)

    def test_solver_with_threads_of_its_own(self):
        run = self.spar("solve", "hexant", "--jobs", 3, stdin="36", env=QUIET)
        self.assertEqual(run.stdout, "706151872\n")
        grid = self.spar("gen", "waypoints", "--family", "corners", "--size", 12).stdout
        run = self.spar("solve", "waypoints", "--jobs", 3, stdin=grid, env=QUIET)
        self.assertEqual(run.stdout, "182413291514248049241470885236\n")

    def test_threads_that_all_find_mismatches(self):
        result = self.spar_json("verify", "runs", "--cases", 5000, "--jobs", 4, status=1,
                                program=BUILD / "tests/verify/planted",
                                env={"PLANT": "wrong", **QUIET})
        self.assertEqual([each["verdict"] for each in result["problems"][0]["findings"]],
                         ["wrong-answer"])
