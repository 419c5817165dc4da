"""Files as Ax, Optuna, schedulers and spreadsheets write them: the cases of tests/cases, and variants of each."""

import csv
import io
import itertools
import json
import re
import struct

from harness import SOURCE, Case

X = [{"name": "x", "lower": 0, "upper": 1}]


def case(name):
    folder = SOURCE / "tests/cases" / name
    return (folder / "problem.yaml").read_text(), (folder / "data.csv").read_text()


def problem(metric, goal="maximize", parameters=X, **more):
    return json.dumps({"parameters": parameters, "objective": {"metric": metric, "goal": goal}, **more})


def single(value):
    return struct.unpack("f", struct.pack("f", value))[0]


class Exports(Case):
    counter = itertools.count()

    def files(self, problem_text, data):
        return self.write("problem.yaml", problem_text), self.write("data.csv", data)

    def fit(self, problem_text, data, *more):
        self.out = out = f"fit{next(self.counter)}"
        self.said = self.mtbo("fit", *self.files(problem_text, data), "--out", out, *more).stderr
        self.found = self.json(f"{out}/fit.json")
        return self.found["recommendation"]

    def best_x(self, *texts):
        return self.fit(*texts)["parameters"]["x"]

    def suggested(self, problem_text, data, header="x"):
        done = self.mtbo("suggest", *self.files(problem_text, data), "--for", "online", "-n", 4)
        return [float(row[header]) for row in csv.DictReader(io.StringIO(done.stdout))]

    def test_a_run_that_did_not_complete_is_never_recommended(self):
        text, data = case("crashed-run-with-a-value")
        completed = {row["arm_name"] for row in csv.DictReader(io.StringIO(data)) if row["status"] == "COMPLETED"}
        failure = "FAILED|ABANDONED"
        variants = [
            data,
            data.replace("status", "Run State").replace("COMPLETED", "finished").replace("FAILED", "crashed"),
            data.replace("status", "outcome").replace("COMPLETED", "ok"),
            re.sub(failure, "True", data.replace("status", "failed").replace("COMPLETED", "False")),
            re.sub(failure, "killed", data.replace("COMPLETED", "")),
        ]
        for variant in variants:
            self.assertIn(self.fit(text, variant)["arm_name"], completed)
        self.refused("fit", *self.files(text, data.replace("FAILED", "LOST")), "--out", "no", saying="'LOST'")

    def test_a_batch_keeps_away_from_where_runs_were_pruned_or_diverged(self):
        text, data = case("pruned-region")
        for variant in (data, data.replace("PRUNED", "EARLY_STOPPED")):
            self.assertLessEqual(sum(x > 0.7 for x in self.suggested(text, variant, "params_x")), 1)
        text, data = case("nan-from-a-diverged-run")
        unmarked = data.replace("trial_status,", "").replace("COMPLETED,", "")
        for variant in (data, data.replace("nan", ""), unmarked.replace("nan", "NaN")):
            self.assertLessEqual(sum(x > 0.7 for x in self.suggested(text, variant)), 1)

    def test_a_run_that_stopped_before_it_chose_every_parameter_marks_its_region(self):
        text = json.dumps(
            {"parameters": [{"name": name, "lower": 0, "upper": 1} for name in "xz"], "objective": {"metric": "y"}}
        )
        for state in ("PRUNED", "FAIL"):
            lines = [
                f"{i},{i / 30},{i / 30},{i * 7 % 10 / 9},COMPLETE" if i <= 18 else f"{i},,{i / 30},,{state}"
                for i in range(31)
            ]
            data = "\n".join(["number,value,params_x,params_z,state", *lines])
            self.assertLess(max(self.suggested(text, data, "params_x")), 0.7)

    def test_no_arm_is_likely_to_lie_in_a_band_far_narrower_than_the_noise(self):
        self.fit(*case("two-sided-bound"))
        self.assertLess(max(float(row["probability_feasible"]) for row in self.rows(f"{self.out}/arms.csv")), 0.15)

    def test_a_test_whose_objective_is_not_in_yet_has_not_failed(self):
        lines = [f"{i // 4},a{i},COMPLETED,{i / 8},{i if i < 4 else ''}" for i in range(8)]
        self.fit(problem("y"), "\n".join(["trial_index,arm_name,trial_status,x,y", *lines]))
        self.assertNotIn("failed", self.said)

    def test_single_precision_moves_no_arm_out_of_the_problem(self):
        self.assertEqual(self.fit(*case("single-precision-at-a-bound"))["parameters"], {"rate": 0.1})
        for parameter in (
            {"lower": 1e-5, "upper": 0.3, "scale": "log"},
            {"lower": 0.1, "upper": 0.3, "step": 0.05},
            {"values": [0.1, 0.15, 0.2, 0.25, 0.3]},
        ):
            data = "x,y\n" + "".join(f"{single(x)},{x}\n" for x in (0.1, 0.15, 0.2, 0.25, 0.3))
            self.assertEqual(self.best_x(problem("y", parameters=[{"name": "x", **parameter}]), data), 0.3)
        wide = [{"name": name, "lower": 0, "upper": 2000} for name in "xz"]
        text = problem("y", parameters=wide, parameter_constraints=[{"weights": {"x": 1, "z": 1}, "at_most": 1000}])
        data = "x,z,y\n" + "".join(f"{single(x)},{single(0.9)},{x}\n" for x in (1, 300, 500, 700)) + "999.1002,0.9,999"
        self.assertGreater(self.best_x(text, data), 999)

    def test_percent_cells_are_read_unless_a_bound_needs_their_unit(self):
        text, data = case("percent-cells")
        plain = self.fit(text, data.replace("%", ""))
        european = data.replace(",", ";").replace(".", ",").replace("%", "\u00a0%")
        for variant in (data, european):
            self.assertEqual(self.fit(text, variant), plain)
        bounded = text + "constraints: [{metric: yield, at_least: 0.4}]"
        self.refused("fit", *self.files(bounded, data), "--out", "no", saying=["data.csv:2", "fraction"])
        mixed = data.replace("43.6%", "0.436")
        self.refused("fit", *self.files(text, mixed), "--out", "no", saying=["data.csv:3", "percent sign"])

    def test_optunas_own_columns_are_told_from_parameters_and_attributes(self):
        text, data = case("optuna-attribute-beside-value")
        best = min(csv.DictReader(io.StringIO(data)), key=lambda row: float(row["value"]))
        self.assertAlmostEqual(self.best_x(text, data), float(best["params_x"]), delta=0.1)
        self.assertIn("user_attrs_loss", self.said)
        self.assertGreater(self.best_x(text + "columns: {loss: user_attrs_loss}", data), 0.85)
        for name in ("number", "value", "duration", "state"):
            parameters = [{"name": name, "lower": 0, "upper": 20}]
            found = self.fit(problem("loss", "minimize", parameters), data.replace("params_x", f"params_{name}"))
            self.assertLess(found["parameters"][name], 0.5)

    def test_an_attribute_is_not_silently_read_in_place_of_a_named_value(self):
        text, data = case("optuna-attribute-beside-value")
        for header in ("values_0", "value_val_loss", "values_val_loss"):
            self.fit(text, data.replace(",value,", f",{header},"))
            self.assertIn(f"not from {header}", self.said)

    def test_the_constraints_of_an_optuna_study_hold(self):
        text, data = case("optuna-constraints")
        feasible = max(x for x in map(float, re.findall(r"([\d.]+),\[-", data)))
        variants = [
            data,
            re.sub(r"\[(.*?)\]", r'"(-1.0, np.float64(\1))"', data),
            re.sub(r"\[(.*?)\]", r"\1", data).replace("system_attrs_constraints", "system_attrs_constraints:memory"),
        ]
        for flag in ("[%s]", '"(np.%s_,)"'):
            variants.append(re.sub(r"\[(.*?)\]", lambda found: flag % (float(found[1]) > 0), data))
        for variant in variants:
            self.assertEqual(self.best_x(text, variant), feasible)
            self.assertLess(min(self.suggested(text, variant, "params_x")), 0.65)

    def test_an_arm_that_ax_calls_infeasible_is_not_recommended(self):
        lines = [f"{i},a{i},COMPLETED,{i < 6},{i / 10},{i}" for i in range(10)]
        data = "\n".join(["trial_index,arm_name,trial_status,is_feasible,x,y", *lines])
        self.assertEqual(self.fit(problem("y"), data)["arm_name"], "a5")

    def test_a_running_test_counts_and_a_running_job_does_not(self):
        text, data = case("ax-running-with-results")
        for variant in (data, data.replace(",0.03,", ",,")):
            self.assertEqual(self.fit(text, variant)["arm_name"], "1_6")
        lines = [f"{i},a{i},{'RUNNING' if i == 7 else 'COMPLETED'},{i / 8},{3 if i == 7 else 50 + i}" for i in range(8)]
        data = "\n".join(["trial_index,arm_name,trial_status,x,seconds", *lines])
        self.assertEqual(self.fit(problem("seconds", "minimize"), data)["arm_name"], "a0")
        self.assertIn("RUNNING trials are left out", self.said)

    def test_a_curve_is_judged_by_its_last_step(self):
        text, data = case("ax-steps-of-a-curve")
        header, *lines = data.splitlines()
        last = self.fit(text, "\n".join([header, *(line for line in lines if ",,6," in line)]))
        self.assertLess(last["parameters"]["x"], 0.25)
        for variant in (data, "\n".join([header.replace("step", "Epoch"), *reversed(lines)])):
            self.assertEqual(self.fit(text, variant), last)

    def test_the_trial_types_of_ax_are_sources(self):
        def export(header, online, offline):
            lines = [
                f"{i},a{i},COMPLETED,{online if i < 9 else offline},{i % 9 / 9 + i / 999},{i % 9}" for i in range(27)
            ]
            return "\n".join([f"trial_index,arm_name,trial_status,{header},x,y", *lines])

        named = [{"name": "online", "trial_type": "field"}, {"name": "offline", "trial_type": "replay"}]
        for text, data in (
            (problem("y"), export("trial_type", "long_run", "short_run")),
            (problem("y"), export("trial_properties_trial_type", "long_run", "short_run")),
            (problem("y"), export("trial_type", "", "offline")),
            (problem("y", sources=named), export("trial_properties_trial_type", "field", "replay")),
        ):
            self.fit(text, data)
            self.assertEqual([self.found["metrics"]["y"][f"num_{source}"] for source in ("online", "offline")], [9, 18])
        self.refused("fit", *self.files(problem("y"), data), "--out", "no", saying=["'field'", "trial_type"])

    def test_ax_data_without_parameters(self):
        lines = [f"{i},0_{i},y,{-abs(i - 4)},0.1,0,1000" for i in range(7)]
        data = "\n".join([",arm_name,metric_name,mean,sem,trial_index,n", *lines])
        self.assertEqual(self.fit(problem("y"), data)["arm_name"], "0_4")
        self.refused("suggest", "problem.yaml", "data.csv", "--for", "online", "-n", 1, saying="--arms")
        arms = self.write("arms.csv", "arm_name,x\n" + "".join(f"0_{i},{i / 10}\n" for i in range(7)))
        self.assertEqual(self.fit(problem("y"), data, "--arms", arms)["parameters"], {"x": 0.4})
        batch = self.mtbo("suggest", "problem.yaml", "data.csv", "--arms", arms, "--for", "online", "-n", 1).stdout
        self.assertIn("x", next(csv.DictReader(io.StringIO(batch))))
