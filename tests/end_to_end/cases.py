"""Runs a folder of tests/cases, or a seeded variant of one with other scales, signs and sizes."""

import csv
import io
import itertools
import json
import math
import random

from harness import SOURCE, Case

CASES = SOURCE / "tests/cases"
VARIANTS = range(5)


class Variant:
    """A problem on x in [0, 1] whose metrics are written in random units, with a random direction."""

    def __init__(self, seed, scale=None):
        self.random = random.Random(seed)
        self.scale = 10 ** self.random.uniform(-4, 4)
        self.scale = scale or self.scale
        self.sign = self.random.choice([-1, 1])
        self.size = self.random.randint(12, 24)
        self.peak = self.random.uniform(0.3, 0.6)
        self.rows = []
        self.names = ["x"]
        self.problem = {"objective": {"metric": "score", "goal": "maximize" if self.sign > 0 else "minimize"}}

    def spread(self, count=None):
        count = count or self.size
        return [round((i + self.random.uniform(0.3, 0.7)) / count, 4) for i in range(count)]

    def hill(self, x):
        return 10 - 8 * (x - self.peak) ** 2

    def add(self, name, x, metric, value, sem, trial=0, source="online", known=True):
        """`score` is given with higher as better."""
        factor = self.scale * (self.sign if metric == "score" else 1)
        mean = value if isinstance(value, str) else (value + self.random.gauss(0, sem)) * factor
        point = x if isinstance(x, list) else [x]
        self.rows.append([name, source, trial, metric, mean, sem * self.scale if known else "", *point])

    def bound(self, metric, **limit):
        relative = limit.pop("relative", False)
        limit = {key: value * (1 if relative else self.scale) for key, value in limit.items()}
        self.problem["constraints"] = [{"metric": metric, "relative": relative, **limit}]

    def paired_sources(self, own_trials=False):
        self.names = ["x", "y", "z"]
        for source, count in (("online", 12), ("offline", 60 + 2 * self.size)):
            for i in range(count):
                x, y, z = point = [round(self.random.random(), 3) for _ in range(3)]
                trial = 0 if source == "online" else 1 + i * own_trials
                value = math.sin(7 * x) + math.cos(6 * y) + math.sin(5 * z)
                self.add(f"{source}{i}", point, "score", value, 0.05, trial, source)
        return self


class AdviceCase(Case):
    def setUp(self):
        super().setUp()
        self.counter = itertools.count()

    def files(self, case):
        if isinstance(case, str):
            return CASES / case / "problem.yaml", CASES / case / "data.csv"
        parameters = [{"name": name, "lower": 0, "upper": 1} for name in case.names]
        header = ["arm_name", "trial_type", "trial_index", "metric_name", "mean", "sem", *case.names]
        text = "".join(",".join(map(str, row)) + "\n" for row in [header, *case.rows])
        return self.write("p.yaml", json.dumps({"parameters": parameters} | case.problem)), self.write("d.csv", text)

    def fit(self, case):
        self.out = f"fit{next(self.counter)}"
        done = self.mtbo("fit", *self.files(case), "--out", self.out)
        self.said = done.stdout + done.stderr
        self.result = self.json(f"{self.out}/fit.json")
        self.advice = self.result["recommendation"]
        return self.advice.get("parameters", {}).get("x")

    def suggest(self, case, count):
        done = self.mtbo("suggest", *self.files(case), "--for", "online", "-n", count)
        self.said = done.stderr
        rows = {row.get("arm_name", i): row for i, row in enumerate(csv.DictReader(io.StringIO(done.stdout)))}.values()
        self.assertEqual(len(rows), count)
        return [[float(row[name]) for name in "xy" if name in row] for row in rows]

    def doubted(self, metric):
        return [row["arm_name"] for row in self.result["metrics"][metric]["doubted"]]

    def variants(self):
        for seed in VARIANTS:
            yield Variant(f"{self.id().split('.')[-1]} {seed}")
