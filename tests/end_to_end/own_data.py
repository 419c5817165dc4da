"""Small experiments in files, for the tests of fit, suggest and size."""

import csv
import io
import itertools
import json

from harness import Case

HEADER = "arm_name,trial_type,trial_index,metric_name,mean,sem"


def grid(count):
    return [i / (count - 1) for i in range(count)]


def rows(source, points, function, sem=0.01, trial=None, metric="f"):
    trial = int(source == "offline") if trial is None else trial
    points = [point if isinstance(point, (list, tuple)) else [point] for point in points]
    return [
        f"at_{'_'.join(map(str, point))},{source},{trial},{metric},{function(*point)},{sem},{','.join(map(str, point))}"
        for point in points
    ]


class OwnData(Case):
    def setUp(self):
        super().setUp()
        self.counter = itertools.count()
        self.problem()

    def problem(self, names="x", **more):
        self.names = list(names)
        parameters = [{"name": name, "lower": 0, "upper": 1} for name in names]
        problem = {"parameters": parameters, "objective": {"metric": "f", "goal": "maximize"}, **more}
        self.write("problem.yaml", json.dumps(problem))

    def data(self, lines):
        return self.write("data.csv", "\n".join([",".join([HEADER, *self.names]), *lines]) + "\n")

    def fit(self, lines, predict=()):
        """fit.json, with the predictions of f and the terminal's text added."""
        out = f"fit{next(self.counter)}"
        arms = "".join(f"{i},{','.join(map(str, point))}\n" for i, point in enumerate(predict))
        more = ["--predict", self.write("arms.csv", f"arm_name,{','.join(self.names)}\n{arms}")] if predict else []
        done = self.mtbo("fit", "problem.yaml", self.data(lines), "--out", out, *more)
        result = dict(self.json(f"{out}/fit.json"), text=done.stdout + done.stderr)
        if predict:
            predictions = self.rows(f"{out}/predictions.csv", metric_name="f")
            result["means"] = [float(row["mean"]) for row in predictions]
            result["sds"] = [float(row["sd"]) for row in predictions]
        return result

    def suggest(self, lines, count=1, source="online"):
        done = self.mtbo("suggest", "problem.yaml", self.data(lines), "--for", source, "-n", count)
        self.notes = done.stderr
        return [float(row["x"]) for row in csv.DictReader(io.StringIO(done.stdout)) if row["metric_name"] == "f"]
