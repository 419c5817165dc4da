"""A Python method records numbers, and a run or a model says what it saw."""

import numpy as np
import pandas as pd
import pytest

import mtbo


class Counting(mtbo.Method):
    def ask(self, request):
        self.record(asked=request.count, is_online=request.source == "online", unknown=np.nan)
        return self.problem.design(request.count, self.rng)


def test_recorded_numbers_reach_the_diagnostics_of_their_round():
    results = mtbo.run(scenario="currin", methods=[Counting], seeds=1)
    recorded = results.diagnostics.pivot(index="round", columns="name", values="value")
    assert list(recorded.index) == [1, 2, 3]
    assert (recorded.asked == 2).all() and (recorded.is_online == 1).all() and recorded.unknown.isna().all()
    assert results.explain("Counting", 0).figure("recorded_asked").get_ylabel() == "asked"


def test_record_refuses_what_is_no_number():
    class Wordy(mtbo.Method):
        def ask(self, request):
            self.record(mood="good")

    with pytest.raises(TypeError, match="mood"):
        mtbo.run(scenario="currin", methods=[Wordy], seeds=1)


def test_a_run_on_a_python_scenario_is_explained_with_its_model(tmp_path):
    problem = {"parameters": [{"name": "x", "lower": 0, "upper": 1}], "objective": {"metric": "y", "goal": "minimize"}}
    mine = mtbo.scenario(problem, lambda arm: {"y": (arm["x"] - 0.3) ** 2}, lambda arm: {"y": arm["x"]}, noise_sd=0.01)
    results = mtbo.run(scenario=mine, methods=["mtbo"], seeds=2)
    explanation = results.explain("mtbo", 1, out=tmp_path / "page")
    parts = explanation[["search_loss", "selection_loss", "penalty_loss"]].sum(axis=1)
    np.testing.assert_allclose(parts, results.trace.query("seed == 1").regret, atol=1e-12)
    np.testing.assert_allclose(explanation.arms["true.y"], (explanation.arms.x - 0.3) ** 2)
    assert (tmp_path / "page/figures/slice_x.svg").exists() and "Did its model predict" in explanation.text


@pytest.mark.parametrize("model", ["auto", "multi_task"])
def test_a_model_follows_the_simulator_and_finds_the_parameter_that_matters(model):
    names = ["matters", "idle"]
    problem = {"parameters": [{"name": name, "lower": 0, "upper": 1} for name in names], "objective": {"metric": "y"}}
    mine = mtbo.scenario(
        problem,
        lambda arm: {"y": np.sin(9 * arm["matters"])},
        lambda arm: {"y": 3 - 2 * np.sin(9 * arm["matters"])},
        noise_sd=0.02,
    )
    world = mtbo.world(mine)
    arms = world.problem.design(90)
    fitted = mtbo.Model(world.problem, pd.concat([world.test(arms[:6]), world.test(arms[:40], "offline")]), model=model)
    assert np.abs(fitted.predict(arms[40:]).mean - np.sin(9 * arms.matters[40:])).mean() < 0.1
    assert fitted.correlation < -0.9
    assert fitted.lengthscales.loc["y", "matters"] < 0.5 * fitted.lengthscales.loc["y", "idle"]
