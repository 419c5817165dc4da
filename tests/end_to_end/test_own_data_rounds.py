"""Two rounds of suggest and fit through files, with the recommender standing in for a user's system."""

import json
import sys

from harness import PROGRAM, Case

# Keeps a user's CSV file, and lets `mtbo suggest` and `mtbo fit` make every decision.
CLIENT = """
import csv, io, json, subprocess, sys, tempfile

def mtbo(command, *more):
    return subprocess.check_output([sys.argv[1], command, "problem.yaml", "data.csv", *more], text=True)

for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "start":
        problem = {key: message[key] for key in ("parameters", "objective", "constraints", "status_quo")}
        open("problem.yaml", "w").write(json.dumps(problem))
        names = [parameter["name"] for parameter in problem["parameters"]]
        columns = ["arm_name", "trial_type", "trial_index", "metric_name", "mean", "sem"]
        open("data.csv", "w").write(",".join(columns + names) + "\\n")
    elif message["type"] == "tell":
        with open("data.csv", "a") as file:
            for row in message["observations"]:
                csv.writer(file).writerow([row[key] for key in columns] + list(row["parameters"].values()))
    elif message["type"] == "ask":
        rows = csv.DictReader(io.StringIO(mtbo("suggest", "--for", message["trial_type"], "-n", str(message["count"]))))
        arms = {row["arm_name"]: {name: float(row[name]) for name in names} for row in rows}
        print(json.dumps({"arms": list(arms.values())}), flush=True)
    elif message["type"] == "recommend":
        out = tempfile.mkdtemp(dir=".")
        mtbo("fit", "--out", out)
        print(json.dumps(json.load(open(out + "/fit.json"))["recommendation"]), flush=True)
"""


class Rounds(Case):
    def test_two_rounds_end_with_a_policy_that_truly_beats_the_status_quo(self):
        method = {"name": "external", "command": [sys.executable, self.write("user.py", CLIENT), PROGRAM]}
        self.study(json.dumps({"seeds": 1, "scenario": {"users": 512}, "methods": [method]}), "out")
        last = self.rows("out/trace.csv")[-1]
        self.assertEqual((last["round"], last["num_online"]), ("2", "40"))
        self.assertGreater(float(last["score"]), 3)
