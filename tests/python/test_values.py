"""Values, frames and scores cross between Python and the library unchanged."""

import json
import pathlib

import numpy as np
import pandas as pd
import pytest

import mtbo

X = {"name": "x", "lower": 0, "upper": 1}
CHOICES = {"flag": [True, False], "depth": [None, 3, "deep"], "version": ["1.1", "1.10"], "share": [0.5, 1.0, 2]}
TYPED = {
    "parameters": [
        *({"name": name, "values": values} for name, values in CHOICES.items()),
        {"name": "count", "lower": 1, "upper": 4, "type": "integer"},
    ],
    "objective": {"metric": "f"},
}


def is_as_given(arm, names=tuple(CHOICES)):
    return type(arm["count"]) is int and all(repr(arm[name]) in map(repr, CHOICES[name]) for name in names)


def test_numeric_columns_hold_every_value():
    results = mtbo.run(scenario="forrester", methods=["sobol"], seeds=3, out="out", report=False)
    assert results.trace.seed.tolist() == [0] * 4 + [1] * 4 + [2] * 4
    assert (
        results.observations["mean"].tolist()
        == pd.read_csv("out/observations.csv", float_precision="round_trip")["mean"].tolist()
    )


def test_values_come_back_as_they_were_given():
    in_frames = ("flag", "depth", "version")

    def gain(arm):
        assert is_as_given(arm)
        return (arm["flag"] is False) + (arm["depth"] is None) + (arm["version"] == "1.10") + arm["count"]

    class Echo(mtbo.Method):
        def ask(self, request):
            assert all(is_as_given(arm, in_frames) for arm in self.observations.to_dict("records"))
            return self.problem.design(request.count, self.rng)

    own = mtbo.scenario(TYPED, gain, optimum=7)
    results = mtbo.run(scenario=own, methods=[Echo], seeds=1, threads=1, out="out", report=False)
    for frame in (results.observations, mtbo.load("out").observations, mtbo.suggest(TYPED, count=12)):
        assert all(is_as_given(arm, in_frames) for arm in frame.to_dict("records"))
    best = {"flag": False, "depth": None, "version": "1.10", "share": 1.0, "count": 4}
    world = mtbo.world(own)
    advice = mtbo.fit(own.problem, pd.concat([world.test(own.problem.design(40)), world.test(best)]))
    assert is_as_given(advice.recommendation.parameters) and gain(advice.recommendation.parameters) == 7
    assert advice.predict(best)["mean"][0] == pytest.approx(7, abs=0.01)


def test_an_index_counts_as_columns():
    world = mtbo.world("currin")
    data = pd.concat([world.test(world.problem.design(8)), world.test(world.problem.design(20, 1), "offline")])
    for levels in (["trial_type"], ["arm_name", "trial_type", "x1"]):
        assert repr(mtbo.fit(world.problem, data.set_index(levels))) == repr(mtbo.fit(world.problem, data))
    assert world.truth(data.set_index("x1")).to_numpy().tolist() == world.truth(data).to_numpy().tolist()


def test_a_problem_keeps_the_headers_of_its_data():
    keys = {
        "parameters": [{**X, "column": "x_used"}],
        "objective": {"metric": "f"},
        "columns": {"f": "HF"},
        "sources": ["online", {"name": "cheap", "columns": {"f": "LF"}}],
    }
    data = pd.DataFrame({"x_used": np.linspace(0, 1, 9)}).assign(HF=lambda d: d.x_used**2, LF=lambda d: d.x_used)
    advice = mtbo.fit(mtbo.Problem(mtbo.Problem(keys).to_dict()), data)
    assert repr(advice) == repr(mtbo.fit(keys, data)) == repr(mtbo.fit(advice.problem, data))
    for arms in (pd.DataFrame({"x": [0.3]}), pd.DataFrame({"x_used": [0.3]}), [{"x": 0.3}], [[0.3]]):
        assert advice.predict(arms)["mean"][0] == pytest.approx(0.09, abs=0.02)
        assert advice.suggest(1, pool=arms).x.tolist() == [0.3]
        assert mtbo.Model(keys, data).predict(arms).mean[0] == pytest.approx(0.09, abs=0.02)


@pytest.mark.parametrize("control", [0.0, np.nan])
def test_a_model_reads_a_drifting_control_and_an_outlier_as_fit_does(control):
    problem = {"parameters": [X], "objective": {"metric": "f"}, "status_quo": "control"}
    rows = [("control", trial, control, 10.0 * trial) for trial in (0, 1)]
    rows += [(f"a{i}", i % 2, i / 12, 10 * (i % 2) + i / 6 - 1e4 * (i == 4)) for i in range(1, 13)]
    data = pd.DataFrame(rows, columns=["arm_name", "trial_index", "x", "mean"]).assign(metric_name="f", sem=0.01)
    with pytest.warns(UserWarning, match="outlier"):
        model, advice = mtbo.Model(problem, data), mtbo.fit(problem, data)
    assert model.predict([[0.5]]).mean[0] == pytest.approx(11, abs=0.05)
    assert advice.predict([[0.5]])["mean"][0] == pytest.approx(11, abs=0.05)
    assert model.recommend() == "a12"


def test_everyday_forms_of_input_work():
    keys = {"parameters": [{"name": "c-d", "lower": 0, "upper": 9}, {**X, "upper": 9}], "objective": {"metric": "f"}}
    world = mtbo.world(mtbo.scenario(keys, lambda arm: arm["c-d"] - arm["x"], optimum=9))
    arms = pd.DataFrame({"c-d": [1, 5, 8, 3], "x": [4, 2, 0, 7]})
    for form in (arms, arms.to_numpy(), list(arms.itertuples()), list(arms.itertuples(index=False))):
        assert world.truth(form).f.tolist() == [-3, 3, 8, -4]
    data = pd.concat([arms.assign(f=world.truth(arms).f, run=1.0), arms.assign(f=0, run=2.0)])
    assert mtbo.fit(keys, data, where={"run": 1}).recommendation.parameters == {"c-d": 8, "x": 0}
    assert mtbo.suggest(keys, pool=arms).x.dtype == float
    seeds = pd.Series([3, 4], index=["a", "b"])
    assert mtbo.run(scenario="forrester", methods=["sobol"], seeds=seeds).final.seed.tolist() == [3, 4]


def test_a_parameter_in_a_mixture_keeps_its_log_scale():
    rate = {"name": "rate", "lower": 1e-6, "upper": 1, "scale": "log"}
    mixture = [{"weights": {"x": 1, "rate": 1}, "equals": 1}]
    problem = mtbo.Problem({"parameters": [X, rate], "objective": {"metric": "f"}, "parameter_constraints": mixture})
    quartiles = np.log10(problem.design(1000).rate).quantile([0.25, 0.5, 0.75])
    assert quartiles.tolist() == pytest.approx([-4.5, -3, -1.5], abs=0.3)


def constrained(factor, **more):
    keys = {"parameters": [X], "objective": {"metric": "f"}, "constraints": [{"metric": "c", "at_most": factor * 0.75}]}

    def truth(arm):
        return {"f": 10 * arm["x"], "c": factor * arm["x"]}

    return mtbo.scenario(keys, truth, truth, **more)


class Fixed(mtbo.Method):
    def ask(self, request):
        return [[0.7501]]

    def recommend(self):
        return self.observations.query("trial_type == 'online'").arm_name.iloc[-1]


def test_a_constraints_units_change_no_arm_and_no_score():
    first, second = (mtbo.run(scenario=constrained(f), methods=["auto", Fixed], seeds=3) for f in (2**-10, 1))
    assert first.observations.x.tolist() == second.observations.x.tolist()
    assert first.trace.normalized_score.tolist() == second.trace.normalized_score.tolist()
    assert first.final.normalized_score.between(0.9, 1.001).all()
    world = mtbo.world(constrained(2**-10))
    assert first.final.score.iloc[-1] == world.score([[0.7501]])[0] < world.best_score


def test_a_stated_penalty_is_in_the_metrics_own_units():
    world = mtbo.world(constrained(2, penalty=3, status_quo={"x": 0}))
    assert world.score([[1]])[0] == 10 - 3 * 0.5


def test_a_scenario_without_a_simulator_keeps_its_best_score():
    own = mtbo.scenario({"parameters": [X], "objective": {"metric": "f"}}, lambda arm: arm["x"], status_quo={"x": 0})
    for seeds in (1, 2):
        mtbo.run(scenario=own, methods=["sobol"], seeds=seeds, out="out", report=False)
        trace = mtbo.load("out").trace
        assert (trace.score + trace.regret).tolist() == pytest.approx([1] * len(trace))


@pytest.mark.parametrize("values", [["sqrt", 0.5, 1], [0.5, 1]])
def test_an_integer_among_floats_stays_an_integer(values):
    parameters = [{"name": "k", "type": "choice", "values": values}, {"name": "x", "lower": 0, "upper": 1}]
    problem = {"parameters": parameters, "objective": {"metric": "y", "goal": "maximize"}}
    batch = mtbo.suggest(problem, pool=[{"k": 0.5, "x": 0.25}, {"k": 1, "x": 0.75}], count=2)
    assert sorted(map(repr, batch.k)) == ["0.5", "1"]
    assert set(map(repr, mtbo.Problem(problem).design(8).k)) == set(map(repr, values))


@pytest.mark.parametrize("kind", ["functions", "table"])
@pytest.mark.parametrize("goal, sign", [("maximize", 1), ("minimize", -1)])
@pytest.mark.parametrize("bound", [0.2, 0.001])
def test_the_best_feasible_arm_scores_above_zero_and_above_infeasible_arms(kind, goal, sign, bound):
    problem = {
        "parameters": [{"name": "x", "lower": 0, "upper": 1}],
        "objective": {"metric": "y", "goal": goal},
        "constraints": [{"metric": "c", "at_most": bound}],
    }
    if kind == "table":
        rows = [(source, i / 10, sign * i / 10, i / 10) for source in ("online", "offline") for i in range(11)]
        pd.DataFrame(rows, columns=["trial_type", "x", "y", "c"]).to_csv("data.csv", index=False)
        pathlib.Path("problem.yaml").write_text(json.dumps(problem))
        world = mtbo.world("table", problem="problem.yaml", data="data.csv")
    else:
        world = mtbo.world(mtbo.scenario(problem, lambda arm: {"y": sign * arm["x"], "c": arm["x"]}))
    best, *infeasible = world.score([[bound], [0.3], [1]])
    assert best > max(infeasible) >= 0


def test_a_sum_of_whole_numbers_is_rounded_by_largest_remainders():
    names = list("abcdefgh")
    problem = {
        "parameters": [{"name": name, "type": "integer", "lower": 0, "upper": 100} for name in names],
        "parameter_constraints": [{"weights": dict.fromkeys(names, 1), "equals": 100}],
        "objective": {"metric": "y", "goal": "maximize"},
    }
    own = mtbo.scenario(problem, lambda arm: arm["a"], optimum=100)
    centre = mtbo.run(scenario=own, methods=["constant"], seeds=1).observations[names].iloc[-1]
    assert sorted(centre) == [12] * 4 + [13] * 4
