"""Three ranks on loopback."""
import os
import shutil
import unittest

from spartest import BUILD, ProgramTest

PLANTED = BUILD / "tests/verify/planted-mpi"
LOOPBACK = ["--mca", "oob_tcp_if_include", "lo", "--mca", "btl_tcp_if_include", "lo"]
AS_ROOT = ["--allow-run-as-root"] if os.geteuid() == 0 else []


def mpirun(program=BUILD / "spar-mpi", ranks=3, binding="none"):
    return [*AS_ROOT, *LOOPBACK, "--oversubscribe", "--bind-to", binding, "-np", ranks, program]


@unittest.skipUnless(shutil.which("mpirun") and PLANTED.exists(), "Open MPI is not installed")
class Ranks(ProgramTest):
    program = "mpirun"

    def test_ranks_give_the_single_runs_result(self):
        run = "verify", "--cases", "50k", "--seed", 2
        alone = self.spar_json(*run, program=BUILD / "spar")
        shared = self.spar_json(*mpirun(), *run, "--jobs", 2)
        for key in "name", "cases", "digest", "distinct", "checks", "notes":
            self.assertEqual([each[key] for each in shared["problems"]],
                             [each[key] for each in alone["problems"]])

    def test_timed_run_has_one_seed_and_no_holes(self):
        shared = self.spar_json(*mpirun(), "verify", "deadend", "--time", "300ms")
        alone = self.spar_json("verify", "deadend", "--seed", shared["seed"], "--cases",
                               shared["problems"][0]["cases"], program=BUILD / "spar")
        self.assertEqual(shared["problems"][0]["digest"], alone["problems"][0]["digest"])

    def test_ranks_share_the_cases_of_limits(self):
        run = "verify", "runs", "--limits", "--seed", 2
        alone, = self.spar_json(*run, program=PLANTED.with_name("planted"))["problems"]
        shared, = self.spar_json(*mpirun(PLANTED), *run, "--jobs", 1)["problems"]
        for key in "cases", "digest", "checks", "unreached":
            self.assertEqual(shared[key], alone[key])

    def test_crash_on_every_rank_is_one_finding(self):
        result, = self.spar_json(*mpirun(PLANTED), "verify", "wallbreak", "--cases", "50k",
                                 env={"PLANT": "crash"}, status=1)["problems"]
        finding, = result["findings"]
        self.assertEqual((result["cases"], finding["verdict"]), (50000, "crash"))
        self.assertEqual((self.folder / finding["file"]).read_text(), "3 1\n0\n1\n0\n")

    def test_failure_on_any_rank_fails_the_run(self):
        run = self.spar(*mpirun(PLANTED), "verify", "runs", env={"PLANT": "reference"}, status=3)
        self.assertEqual(run.stderr.count("the reference of runs failed"), 1)

    def test_mistakes_are_reported_once(self):
        for mistake in "--casez", "walbreak":
            run = self.spar(*mpirun(), "verify", mistake, status=2)
            self.assertEqual(run.stderr.count("did you mean"), 1)

    def test_redirected_table_has_no_colour(self):
        run = self.spar(*mpirun(), "verify", "deadend", "--cases", 10, env={"TERM": "xterm"})
        self.assertRegex(run.stdout, r"[0-9a-f]{16}  ok\n$")

    def test_other_commands_run_once(self):
        self.assertEqual(len(self.spar_json(*mpirun(), "list")["problems"]), 4)

    def test_binding_to_one_thread_is_warned_of(self):
        run = self.spar(*mpirun(ranks=1, binding="hwthread"), "verify", "deadend", "--cases", 10)
        self.assertEqual("--bind-to none" in run.stderr, os.cpu_count() > 1)

    def test_plain_spar_links_no_mpi(self):
        self.assertNotIn("mpi", self.spar(BUILD / "spar", program="ldd").stdout)
