"""Several objectives and calendars, from Python."""

import time

import numpy as np
import pytest

import mtbo

PROBLEM = {
    "parameters": [{"name": "x", "lower": 0, "upper": 1}],
    "objectives": [{"metric": "up", "threshold": 0}, {"metric": "down", "goal": "minimize", "threshold": 1}],
}


def line(arm):
    return {"up": arm["x"], "down": arm["x"]}


class Grid(mtbo.Method):
    def ask(self, request):
        return [[0.25], [0.5], [0.75]] if request.source == "online" else []


class Single(Grid):
    def recommend(self):
        return "0_0"


def test_a_class_and_a_loop_are_scored_on_a_scenario_with_two_objectives():
    keys = {"scenario": mtbo.scenario(PROBLEM, line, line), "seeds": 1}
    budget = {"rounds": 1, "online_per_round": 3, "shortlist": 3}
    results = mtbo.run(methods=[Grid], budget=budget, **keys)
    # Three evenly spaced arms cover three quarters of the triangle under the line.
    assert results.final.score[0] == pytest.approx(0.375)
    assert results.final.regret[0] == pytest.approx(0, abs=1e-4)
    assert sorted(results.fronts.query("round == 1 and metric_name == 'up'").true_value) == [0.25, 0.5, 0.75]
    assert results.plot("front") is not None
    with pytest.raises(TypeError, match="list of arms"):
        mtbo.run(methods=[Single], budget=budget, **keys)
    runs = mtbo.runs(budget=budget, **keys)
    for run in runs:
        run.recommend(run.test([[0.5]]).arm_name.tail(1))
    assert runs.results.final.score[0] == 0.25


def test_advice_has_the_front():
    world = mtbo.world("branin_currin", online_noise=0.001)
    data = world.test(world.problem.design(30))
    advice = mtbo.fit(world.problem, data)
    values = data.pivot(index="arm_name", columns="metric_name", values="mean")
    dominated = [(values < own).all(axis=1).any() for _, own in values.iterrows()]
    assert {arm.arm_name for arm in advice.front} == set(values.index[~np.array(dominated)])
    with pytest.raises(ValueError, match="objectives"):
        world.problem.objective


class KeepsTwo(mtbo.Method):
    def ask(self, request):
        assert (self.budget.days, self.budget.slots) == (6, 3)
        if request.source == "online":
            assert self.observations.days_running.max() == request.running.days_running.max() == 2 * request.round - 2
        return request.running.head(2)


def test_a_class_keeps_arms_running():
    results = mtbo.run(scenario="currin", methods=[KeepsTwo], budget={"days": 6, "slots": 3}, seeds=1)
    assert results.spells.to_day.tolist() == [6, 6, 2]
    assert results.plot("spells") is not None


class Grows(Grid):
    def __init__(self):
        if not hasattr(np, "ballast"):
            np.ballast = np.ones(50_000_000)
            time.sleep(1.1)


def test_a_worker_that_grows_keeps_its_study():
    results = mtbo.run(scenario="forrester", methods=[Grows], budget={"online_per_round": 3}, seeds=5, threads=2)
    assert len(results.final) == 5
