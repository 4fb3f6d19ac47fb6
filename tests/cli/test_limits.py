"""The largest inputs, and the memory that they may take."""
import resource

from spartest import ProgramTest

A007764 = {2: 2, 3: 12, 7: 575780564, 10: 41044208702632496804, 12: 182413291514248049241470885236,
           13: 64528039343270018963357185158482118}


def empty_map(side, stops):
    rows = [" ".join("0" * side)] * side
    return "\n".join([f"{side} {len(stops)}", *rows, *(f"{row} {column}" for row, column in stops)])


def capped(size):
    return {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_AS, (size, size))}


class Limits(ProgramTest):
    def test_corner_to_corner_routes(self):
        for side, routes in A007764.items():
            run = self.spar("solve", "waypoints", stdin=empty_map(side, [(1, 1), (side, side)]))
            self.assertEqual(int(run.stdout), routes)

    def test_hexant_past_the_reference(self):
        for turns, walks in (32, 57285120), (36, 706151872), (39, 4683852840):
            self.assertEqual(int(self.spar("solve", "hexant", stdin=str(turns)).stdout), walks)

    def test_too_many_states_stop_with_a_message(self):
        text = empty_map(13, [(row, column) for row in (2, 5, 8, 11) for column in (2, 5, 8, 11)])
        run = self.spar("solve", "waypoints", "--memory", "20M", stdin=text, status=3)
        self.assertIn("20.0M that --memory allows", run.stderr)
        run = self.spar("solve", "waypoints", stdin=text, status=3, **capped(128 << 20))
        self.assertIn("--memory", run.stderr)

    def test_huge_header_takes_no_memory(self):
        for problem, cell in ("wallbreak", "0"), ("deadend", "."):
            run = self.spar("solve", problem, "--memory", "512K", stdin=f"10000 10000\n{cell}",
                            status=2, **capped(512 << 20))
            self.assertIn("expected 10000 cells in row 1", run.stderr)

    def test_largest_grids_fit_half_a_byte_a_cell(self):
        for problem, family, answer in [("wallbreak", "open", 19999), ("wallbreak", "sealed", -1),
                                        ("wallbreak", "snake-columns", None),
                                        ("deadend", "loops", 0)]:
            with open(self.folder / "big", "w") as big:
                self.spar("gen", problem, "--family", family, "--size", 10000, stdout=big)
            if answer is None:
                answer = int(self.spar("solve", problem, "big", "--solver", "reference").stdout)
            run = self.spar("solve", problem, "big", "--memory", "48M")
            self.assertEqual(int(run.stdout), answer)

    def test_kernels_on_rows_wider_than_64_words(self):
        for size in 4100, 8200:
            self.spar("verify", "wallbreak", "--family", "strip", "--size", size, "--cases", 50)
        self.spar("verify", "wallbreak", "--family", "random30", "--size", 4100, "--cases", 1)
