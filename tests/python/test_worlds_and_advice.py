import json
import pathlib
import pickle

import numpy as np
import pandas as pd
import pytest
from conftest import SOURCE, program

import mtbo

PROBLEM = {
    "parameters": [
        {"name": "x", "lower": -1, "upper": 1},
        {"name": "kind", "type": "choice", "values": ["a", "b", "c"]},
        {"name": "mean", "type": "integer", "lower": 1, "upper": 4},
    ],
    "objective": {"metric": "loss", "goal": "minimize"},
    "constraints": [{"metric": "size", "at_most": 3.5}],
}


def truth(arm):
    return {"loss": (arm["x"] - 0.3) ** 2 + (arm["kind"] != "b") - arm["mean"] / 4, "size": arm["mean"]}


def simulator(arm):
    return {**truth(arm), "loss": 2 * truth(arm)["loss"] + 1}


def test_hartmann6_has_its_published_optimum():
    world = pickle.loads(pickle.dumps(mtbo.world("hartmann6")))
    best = [0.20169, 0.150011, 0.476874, 0.275332, 0.311652, 0.6573]
    named = dict(zip(world.problem.names, best))
    frame = pd.DataFrame([named]).iloc[:, ::-1]
    rows = [frame.iloc[0]], frame.itertuples(), frame.to_dict("list")
    for arms in (best, [best], np.array([best]), named, [named], frame, *rows):
        assert world.truth(arms)[world.problem.objective.metric].tolist() == pytest.approx([-3.32237], abs=1e-5)
    assert world.score([best, [1] * 6]) == pytest.approx([3.32237, 0], abs=1e-5)
    assert world.truth([]).shape == (0, 2)


def test_noise_has_its_stated_size_and_follows_the_seed():
    world = mtbo.world("hartmann6", noise_sd=0.2)
    arms = world.problem.design(500)
    rows = world.test(arms, source="offline", seed=1)
    errors = rows["mean"] - world.truth(arms, "offline").to_numpy().ravel()
    assert errors.std() == pytest.approx(0.2, rel=0.1)
    assert (
        len({round((world.test(arms[i:][:1])["mean"] - world.truth(arms[i:][:1]).values[0])[0], 9) for i in range(3)})
        == 3
    )
    assert rows.equals(world.test(arms, "offline", 1)) and not rows["mean"].equals(world.test(arms, "offline")["mean"])


@pytest.mark.parametrize(
    "call, cause",
    [
        (lambda world: world.truth(np.zeros((2, 3))), "shape"),
        (lambda world: world.truth([[0.5], [0.5, 0.5]]), "shape"),
        (lambda world: world.score([[np.inf, 0]]), "finite"),
        (lambda world: world.test([[0, 1.5]]), "out of bounds"),
        (lambda world: world.truth([{"x1": 0}]), "x2"),
        (lambda world: world.truth([["a", 0]]), "must be a number"),
        (lambda world: world.truth(None), "NoneType"),
        (lambda world: world.truth([[0, 0]], source="ofline"), "ofline"),
        (lambda world: world.test([[0, 0]], seed=-1), "seed"),
        (lambda world: mtbo.world("currin", rho=1), "unknown key 'rho'"),
        (lambda world: mtbo.fit(world.problem, [1]), "DataFrame"),
        (lambda world: mtbo.fit("absent.yaml", "absent.csv"), "absent.yaml"),
        (lambda world: mtbo.load("."), "not a result folder"),
        (lambda world: mtbo.Model(world.problem, world.test([[0, 0]], "offline")), "no online"),
        (lambda world: mtbo.Model(world.problem, world.test([[0, 0]]), kernal="rbf"), "kernal"),
        (lambda world: mtbo.scenario(PROBLEM, online=3), "function"),
        (lambda world: mtbo.scenario(PROBLEM, truth, noise_sd=-1), "noise_sd"),
        (lambda world: mtbo.world(mtbo.scenario(PROBLEM, lambda arm: 1.0)), "no 'size'"),
        (lambda world: mtbo.world(mtbo.scenario(PROBLEM, lambda arm: {"loss": np.nan, "size": 1})), "finite"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        call(mtbo.world("currin"))


def test_functions_are_a_scenario():
    mine = mtbo.scenario(PROBLEM, truth, simulator, noise_sd=0.01, status_quo={"x": 0.3, "kind": "a", "mean": 3})
    assert mtbo.world(mine).best_score == pytest.approx(1, abs=1e-4)

    class Blind(mtbo.Method):
        def ask(self, request):
            return self.problem.design(request.count, self.rng)

    results = mtbo.run(scenario=mine, methods=["mtbo", Blind], seeds=3, threads=2, out="out", report=False)
    assert results.final.query("method == 'mtbo'").score.min() > 0.9
    assert results.final.num_online.tolist() == [4 + 3 * 2] * 6
    with pytest.raises(ValueError, match="fingerprint"):
        mtbo.run(scenario=mtbo.scenario(PROBLEM, truth, truth, 0.01, status_quo=mtbo.world(mine).status_quo), out="out")


def test_a_scenario_needs_no_simulator():
    results = mtbo.run(scenario=mtbo.scenario(PROBLEM, truth, optimum=-0.75), methods=["auto", "online_only"], seeds=2)
    results.save("out")
    assert mtbo.load("out").final.num_offline.tolist() == [0] * 4


def test_an_exception_in_a_function_comes_back_from_any_thread():
    calls = []

    def failing(arm):
        calls.append(arm)
        if len(calls) > 100:
            raise KeyError("mine")
        return truth(arm)

    with pytest.raises(KeyError, match="mine"):
        mtbo.run(scenario=mtbo.scenario(PROBLEM, failing, simulator), seeds=4, threads=2)


def test_fit_and_suggest_give_the_programs_numbers():
    problem, data = SOURCE / "examples/own_data/problem.yaml", SOURCE / "examples/own_data/two_rounds.csv"
    program("fit", problem, data, "--out", "fit")
    stored = json.loads(pathlib.Path("fit/fit.json").read_text())
    frame = pd.read_csv(data, float_precision="round_trip", dtype={"arm_name": str})
    for advice in (
        mtbo.fit(problem, data),
        pickle.loads(pickle.dumps(mtbo.fit(mtbo.Problem(problem).to_dict(), frame))),
    ):
        assert vars(advice.recommendation) == stored["recommendation"]
    predicted = advice.predict(advice.recommendation.parameters)
    assert predicted["mean"][0] == pytest.approx(stored["recommendation"]["metrics"]["msi"]["mean"])
    pathlib.Path("next.csv").write_text(program("suggest", problem, data, "--for", "online", "-n", 3).stdout)
    printed = pd.read_csv("next.csv").drop_duplicates("arm_name")
    names = advice.problem.names
    assert advice.suggest(3, source="online")[names].to_numpy() == pytest.approx(printed[names].to_numpy())


def test_tests_of_a_world_go_into_fit():
    world = mtbo.world("recommender", users=64, training_sessions=200)
    arms = world.problem.design(30)
    data = pd.concat([world.test(arms[:10]), world.test(arms, "offline")])
    assert mtbo.fit(world.problem, data).predict(arms[:2]).shape[0] == 2 * 3
    assert len(mtbo.suggest(world.problem, data, 2, pool=arms)) == 2


def test_the_model_interpolates_exact_results_and_learns_from_the_simulator():
    world = mtbo.world("currin", online_noise=0, offline_noise=0)
    arms, fresh = world.problem.design(40), world.problem.design(50, seed=1)
    online = world.test(arms[:5])
    model = pickle.loads(pickle.dumps(mtbo.Model(world.problem, pd.concat([online, world.test(arms, "offline")]))))
    assert model.predict(arms[:5]).mean == pytest.approx(online["mean"], abs=0.05)
    assert np.diag(model.covariance(fresh)) == pytest.approx(model.predict(fresh).sd ** 2)
    errors = [
        np.abs(fitted.predict(fresh).mean - world.truth(fresh).iloc[:, 0]).mean()
        for fitted in (model, mtbo.Model(world.problem, online))
    ]
    assert errors[0] < errors[1] / 2 and model.correlation > 0.9
