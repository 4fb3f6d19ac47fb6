"""Simulated Google Benchmark sweeps, for the tests of verdicts, history and report."""
import contextlib
import datetime
import json
import random
import sqlite3

from spartest import ProgramTest


def commit(night):
    return f"c{night:04d}"


def row(name, time, **fields):
    return {"name": name, "run_name": name, "run_type": "iteration", "real_time": time,
            "cpu_time": time, "time_unit": "ns", **fields}


class SweepTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.random = random.Random(1)

    def sweep(self, times, night=0, between=0.015, within=0.02, label="w1", **context):
        """12 repetitions of each name in `times`, of which 3% spike by 60%."""
        rows = []
        for name, time in times.items():
            level = time * self.random.lognormvariate(0, between)
            for _ in range(12):
                spike = 1.6 if self.random.random() < 0.03 else 1
                sample = level * self.random.lognormvariate(0, within) * spike
                rows.append(row(name, sample, label=label))
        date = datetime.datetime(2020, 1, 1, 2) + datetime.timedelta(days=night)
        return {"context": {"date": date.isoformat() + "+00:00", "host_name": "box", "num_cpus": 4,
                            "spar_commit": commit(night), "spar_compiler": "gcc 12", **context},
                "benchmarks": rows}

    def save(self, name, document):
        return self.write(name, json.dumps(document))

    def import_nights(self, nights, times_on, **options):
        files = [self.save(f"{night}.json", self.sweep(times_on(night), night, **options))
                 for night in nights]
        self.spar("import", *files)

    def judged(self, *arguments, **options):
        """The benchmarks of a command's JSON, by name; `report` by default."""
        document = self.spar_json(*(arguments or ["report"]), **options)
        return {each["name"]: each for each in document["benchmarks"]}

    def verdicts(self, *arguments, **options):
        return {name: each["verdict"] for name, each in self.judged(*arguments, **options).items()}

    @property
    def db(self):
        return self.folder / "spar-out/history.db"

    def sql(self, statement, *values):
        with contextlib.closing(sqlite3.connect(self.db)) as connection, connection:
            return connection.execute(statement, values).fetchall()
