"""Judging one text against another."""
from sweeps import SweepTest


class PairTest(SweepTest):
    def compare(self, old, new, status=0):
        """The benchmarks by name. `self.doubts` is then all that is unchecked, as one text."""
        result = self.spar_json("compare", self.write("old", old), self.write("new", new),
                                status=status)
        self.doubts = "\n".join(f"{each['what']}: {each['why']}" for each in result["unchecked"])
        return {each["name"]: each for each in result["benchmarks"]}

    def outcome(self, old, new, status=0):
        return {name: each["verdict"] for name, each in self.compare(old, new, status).items()}

    def figures(self, text):
        """Each value that the text holds, by its benchmark and its metric."""
        found = {}
        for name, each in self.compare(text, text).items():
            found[name, "wall_time"] = each["new_seconds"]
            found.update({(name, metric): other["new_value"]
                          for metric, other in each["metrics"].items()})
        return {key: float(f"{value:.6g}") for key, value in found.items() if value is not None}
