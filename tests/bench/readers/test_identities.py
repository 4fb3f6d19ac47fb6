"""Benchmarks of one name are paired by their package, test case or executable, not their order."""
from pairs import PairTest

RULE = "-" * 79


def go(**times):
    return "".join(f"pkg: {path}\n" + f"BenchmarkA-4 \t9\t{time} ns/op\n" * 6
                   for path, time in times.items())


def catch2_console(**times):
    return "".join(f"{RULE}\n{title}\n  fast\n{RULE}\nt.cpp:1\n{'.' * 79}\n\nbenchmark name x\n"
                   f"{RULE}\nsort 100 1 1 ms\n {time} ns 1 ns 1 ns\n 1 ns 1 ns 1 ns\n\n"
                   for title, time in times.items())


def catch2_xml(**times):
    return "".join(f'<TestCase name="{title}"><Section name="fast"><BenchmarkResults name="sort" '
                   f'samples="100"><mean value="{time}"/><standardDeviation value="1"/>'
                   '</BenchmarkResults></Section><OverallResult success="true"/></TestCase>\n'
                   for title, time in times.items())


def cargo(**times):
    return "".join(f"     Running benches/{name}.rs (target/release/deps/{name}-{time}ab)\n"
                   f"running 1 test\ntest a ... bench: {time} ns/iter (+/- 1)\n"
                   for name, time in times.items())


class Identities(PairTest):
    def test_a_package_is_added_in_front(self):
        self.assertEqual(self.outcome(go(stock=900), go(cart=100, stock=900)),
                         {"BenchmarkA-4 (cart)": "new", "BenchmarkA-4 (stock)": "unchanged"})

    def test_a_package_goes_and_the_other_slows(self):
        self.assertEqual(self.outcome(go(cart=900, stock=100), go(stock=300), status=1),
                         {"BenchmarkA-4 (cart)": "missing", "BenchmarkA-4 (stock)": "regression"})

    def test_two_packages_are_never_one_benchmark(self):
        self.compare(go(cart=100), go(stock=900), status=2)
        for night in range(6):
            for path, time in ("cart", 100), ("stock", 900):
                self.spar("import", self.write("go", go(**{path: time + night / 10})), "--judge")
        self.assertEqual([each["runs"] for each in self.judged().values()], [6, 6])

    def test_appended_runs_are_repetitions(self):
        old, new = ("".join(f"pkg: a\nBenchmarkA 9 {time + i} ns/op\nPASS\n" for i in range(5))
                    for time in (1000, 1200))
        self.assertEqual(self.outcome(old, new, status=1), {"BenchmarkA": "regression"})

    def test_shuffled_test_cases_in_either_report(self):
        for new in catch2_console, catch2_xml:
            self.assertEqual(self.outcome(catch2_console(a=100, b=900), new(b=900, a=100)),
                             {"sort (a fast)": "unchanged", "sort (b fast)": "unchanged"})

    def test_a_renamed_test_case_keeps_its_benchmark(self):
        self.assertEqual(self.outcome(catch2_xml(a=100), catch2_xml(b=101)), {"sort": "unchanged"})
        self.spar("import", "old", "new")
        self.assertEqual(self.judged()["sort"]["runs"], 2)

    def test_cargos_executables(self):
        judged = self.compare(cargo(a=100, b=900), cargo(b=900, a=100))
        self.assertEqual({name: each["ratio"] for name, each in judged.items()},
                         {"a (a)": 1, "a (b)": 1})

    def test_a_series_follows_its_package_as_namesakes_come_and_go(self):
        for night, others in enumerate([{}, {"cart": 100}, {}, {"basket": 5}]):
            self.spar("import", self.write("go", go(**others, stock=900 + night)), "--judge")
        self.assertEqual({name: each["runs"] for name, each in self.judged().items()},
                         {"BenchmarkA-4 (stock)": 4, "BenchmarkA-4 (cart)": 1,
                          "BenchmarkA-4 (basket)": 1})
