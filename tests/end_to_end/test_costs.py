"""Cost budgets, several simulators, and tables as scenarios."""

import collections
import json
import math
import signal
import sys

from harness import SMALL_WORLD, SOURCE, Case

RIVALS = ["mf_mes", "mf_kg", "target_aware", "screen", "mtbo", "online_only"]
TWO = {"name": "gp_sample", "dimensions": 2, "worlds": 4}
TWO["simulators"] = [{"name": "useless", "cost": 0.1, "rho": 0}, {"name": "good", "cost": 0.1, "rho": 0.95}]
PRICES = {"online": 1, "useless": 0.1, "good": 0.1}
TABLE = {"name": "table", "problem": str(SOURCE / "examples/table/problem.yaml")}
TABLE["data"] = str(SOURCE / "examples/table/results.csv")

# Asks for a round's worth of the last source, whatever it costs, and says what it was told.
CLIENT = """
import json, sys
told = set()
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "start":
        arm = {parameter["name"]: 0.4 for parameter in message["parameters"]}
        last = message.get("sources", [{"name": ""}])[-1]["name"]
    elif message["type"] == "tell":
        told |= {row[key] for row in message["observations"] for key in ("trial_type", "metric_name")}
    elif message["type"] == "choose":
        print(json.dumps({"choices": [{"trial_type": last, "parameters": arm}] * message["count"]}), flush=True)
    elif message["type"] == "ask":
        print(json.dumps({"arms": [arm] * message["count"]}), flush=True)
    elif message["type"] == "recommend":
        print(json.dumps({"arm_name": None, "diagnostics": dict.fromkeys(told, 1)}), flush=True)
"""


def config(scenario, methods, seeds=2, **budget):
    return json.dumps({"seeds": seeds, "scenario": scenario, "methods": methods, "budget": budget})


class Costs(Case):
    def finals(self, out="out"):
        return {(row["method"], row["seed"]): row for row in self.rows(f"{out}/trace.csv")}

    def test_auto_simulates_its_first_online_arms_for_at_most_one_test(self):
        for price, expected in ((0.1, 6), (0.4, 2)):
            scenario = {"name": "gp_sample", "dimensions": 2, "rho": 0, "offline_cost": price}
            self.study(config(scenario, ["auto"], seeds=1, cost=18, initial_online=8, initial_offline=5), f"{price}")
            rows = self.rows(f"{price}/observations.csv", metric_name="objective")
            first = {(row["x1"], row["x2"]) for row in rows if row["trial_type"] == "online" and row["round"] == "0"}
            later = [(row["trial_type"], (row["x1"], row["x2"]) in first) for row in rows if row["round"] != "0"]
            self.assertEqual(later[:expected], [("offline", True)] * expected)
            self.assertNotEqual(later[expected], ("offline", True))

    def test_the_account_and_the_new_columns_follow_from_the_observations(self):
        self.study(config(TWO, RIVALS, 4, cost=14.55, initial_online=6, initial_offline=10, online_per_round=2), "out")
        worlds = self.json("out/manifest.json")["cells"][0]["survey"]["worlds"]
        chosen = collections.Counter()
        for (method, seed), last in self.finals().items():
            rows = self.rows("out/observations.csv", method=method, seed=seed, metric_name="objective")[1:]
            prices = {**PRICES, "useless": 0} if method == "online_only" else PRICES
            for point in self.rows("out/trace.csv", method=method, seed=seed):
                spent = sum(prices[row["trial_type"]] for row in rows if int(row["round"]) <= int(point["round"]))
                self.assertAlmostEqual(float(point["cost"]), spent)
            self.assertTrue(13.5 < float(last["cost"]) <= 14.55, last)
            best = worlds[int(seed)]["best_score"]
            self.assertAlmostEqual(float(last["normalized_score"]) * best, float(last["score"]))
            chosen.update((method, row["trial_type"]) for row in rows if row["round"] != "0")
        for method in ("mf_mes", "mf_kg", "screen"):
            self.assertGreater(chosen[method, "good"], 2 * chosen[method, "useless"], chosen)
        self.assertEqual(chosen["mtbo", "good"], 0)
        self.assertAlmostEqual(sum(float(row["share"]) for row in self.rows("out/spending.csv", method="mf_kg")), 1)
        self.assertEqual({row["cost"] for row in self.rows("out/equal_cost.csv")}, {"14.55"})
        self.mtbo("compare", "out", "out")

    def test_online_regret_sums_over_the_tests(self):
        self.study(config("currin", ["sobol"], 1), "out")
        (world,) = self.json("out/manifest.json")["cells"][0]["survey"]["worlds"]
        values = [float(row["true_value"]) for row in self.rows("out/observations.csv", trial_type="online")[1:]]
        expected = sum(world["best_known"] - max(value, world["baseline"]) for value in values)
        self.assertAlmostEqual(float(self.finals()["sobol", "0"]["online_regret"]), expected)

    def test_the_same_bytes_for_any_threads_shards_or_kills(self):
        text = config(TWO, RIVALS, 4, cost=9, initial_online=3, initial_offline=8, batch=3)
        self.study(text, "whole", "--threads", 1)
        for shard in range(2):
            self.study(text, f"shard{shard}", "--shard", f"{shard}/2", "--threads", 3)
        self.mtbo("merge", "shard0", "shard1", "--out", "merged", "--no-report")
        process = self.start("run", "study.yaml", "--out", "killed")
        self.wait_until(lambda: self.records("killed"))
        process.send_signal(signal.SIGKILL)
        process.wait()
        self.study(text, "killed")
        self.assertEqual(self.tables("merged"), self.tables("whole"))
        self.assertEqual(self.tables("killed"), self.tables("whole"))

    def test_a_client_sees_one_simulator_unless_it_opts_in_and_cannot_overspend(self):
        client = {"name": "external", "command": [sys.executable, self.write("client.py", CLIENT)]}
        methods = [client | {"label": "old"}, client | {"label": "new", "chooses_sources": True}]
        self.study(config(TWO, methods, 1, cost=6.25, initial_online=2, initial_offline=5, batch=7), "out")
        for label, told, cost in (("old", {"offline"}, "6.2"), ("new", {"good", "useless"}, "6.2")):
            names = {row["name"] for row in self.rows("out/diagnostics.csv", method=label)}
            self.assertEqual(names, told | {"online", "objective", "constraint_1"})
            self.assertEqual(self.finals()[label, "0"]["cost"], cost)
        self.study(config("recommender", [client | {"offline_metrics": "all"}], 1, rounds=0), "all", *SMALL_WORLD)
        for source, count in (("online", 3), ("offline", 7)):
            self.assertEqual(
                len({row["metric_name"] for row in self.rows("all/observations.csv", trial_type=source)}), count
            )

    def test_a_methods_own_budget_and_a_shared_design(self):
        methods = ["sobol", {"name": "sobol", "label": "long", "budget": {"rounds": 5, "shared_design": True}}]
        self.study(config("currin", methods, rounds=1), "out")
        self.assertEqual([row["round"] for row in self.finals().values()], ["1", "1", "5", "5"])
        for label, count in (("sobol", 0), ("long", 3)):
            rows = self.rows("out/observations.csv", method=label, seed=0, round=0)
            self.assertEqual(len(rows) - len({row["arm_name"] for row in rows}), count)
        self.refused("run", "study.yaml", "--out", "out", "--set", "methods.long.budget.rounds=4", saying="budget")
        self.study(json.dumps(self.json("out/manifest.json")["config"]), "out")

    def test_target_rho2_is_met_and_keeps_the_truth(self):
        names = ["hartmann6", "forrester", "currin", "park", "borehole"]
        study = {
            "study": "bias",
            "seeds": 1,
            "policies": 3,
            "scenarios": [{"name": name, "worlds": 3} for name in names],
        }
        self.study(json.dumps(study | {"sweep": {"scenario.target_rho2": [0, 0.3, 0.6, 0.95]}}), "out")
        for cell in self.json("out/manifest.json")["cells"]:
            for world in cell["survey"]["worlds"]:
                self.assertAlmostEqual(world["rho2"], float(cell["swept"][0]), delta=0.05)
        self.study(json.dumps(study), "plain")
        self.assertEqual(*({row["online"] for row in self.rows(f"{out}/bias.csv")} for out in ("out", "plain")))

    def small_table(self, lines):
        self.write("p.yaml", "{parameters: [{name: x, lower: 0, upper: 9}], objective: {metric: y}}")
        self.write("t.csv", "x,trial_type,y\n" + "".join(lines))
        return {"name": "table", "problem": "p.yaml", "data": "t.csv"}

    def test_a_pool_that_runs_out_ends_the_run(self):
        lines = [f"{x},{source},{math.sin(x)}\n" for x in range(7) for source in ("online", "offline")]
        table = self.small_table(lines + ["8,online,99\n"])
        methods = RIVALS + ["sobol", "adaptive", "simulator_only"]
        self.study(config(table, methods, cost=50, initial_online=2, initial_offline=3), "out")
        self.study(config(table, methods), "rounds")
        for last in [*self.finals().values(), *self.finals("rounds").values()]:
            self.assertLessEqual(float(last["num_online"]), 7)
            self.assertAlmostEqual(float(last["score"]), math.sin(2) - math.sin(0))
        self.write("t.csv", self.text("t.csv").replace("99", "98"))
        self.refused("run", "study.yaml", "--out", "rounds", saying="other contents")

    def test_the_example_table_and_a_map_of_gains_are_reported(self):
        methods = ["mf_mes", {"name": "online_only", "budget": {"initial_offline": 0}}]
        self.study(config(TABLE, methods, cost=10), "table")
        study = json.loads(config("currin", methods, cost=9, initial_offline=4))
        self.study(
            json.dumps(study | {"sweep": {"scenario.target_rho2": [0.1, 0.9], "scenario.offline_cost": [0.2, 1]}}),
            "map",
        )
        for out, figure in (("table", "by_cost_score_table.svg"), ("map", "gain_map_mf_mes_on_currin.svg")):
            self.mtbo("report", out)
            self.assertIn("saves a cost", self.text(f"{out}/report.html"))
            self.assertTrue((self.folder / out / "figures" / figure).exists())

    def test_what_cannot_work_is_refused_before_any_work(self):
        twins = [{"name": "a"}, {"name": "A"}]
        for text, piece in (
            (config("currin", ["sobol"], cost=0), "above 0"),
            (config({"name": "currin", "offline_cost": -1}, ["sobol"]), "above 0"),
            (config({"name": "currin", "simulators": [{"name": "a", "cost": 0}]}, ["sobol"]), "above 0"),
            (config("currin", ["sobol"], cost=3.3), "initial design, 3.4"),
            (config("currin", [{"name": "sobol", "budget": {"cost": 1}}]), "initial design"),
            (config({"name": "currin", "simulators": twins}, ["sobol"]), "two sources"),
            (config({"name": "currin", "simulators": [{"name": "online"}]}, ["sobol"]), "two sources"),
            (config({"name": "gp_sample", "simulators": [{"name": "a", "lengthscale": 1}]}, ["sobol"]), "truth"),
            (config({"name": "currin", "simulators": [{"name": "a", "online_noise": 1}]}, ["sobol"]), "truth"),
            (config(self.small_table(["1,online,1\n", "2,offline,1\n"]), ["sobol"]), "all sources"),
        ):
            self.refused("run", self.write("bad.yaml", text), "--out", "out", saying=piece)
            self.assertFalse((self.folder / "out").exists())
