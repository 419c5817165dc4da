"""Varied worlds, their control, and `auto`."""

import numpy as np
import pandas as pd
import pytest
from conftest import SOURCE

import mtbo

SMALL = {"users": 128, "training_sessions": 500}


def test_diverse_worlds_differ_even_without_the_shift_and_keep_their_names():
    def likeness(**keys):
        worlds = [mtbo.world("recommender", world_seed=seed, **SMALL, **keys) for seed in range(5)]
        assert len({(*world.problem.names, *world.metrics) for world in worlds}) == 1
        for world in worlds:
            assert np.abs(world.truth(world.status_quo).to_numpy()).max() < 1e-3
        values = pd.concat([world.truth(world.problem.design(64)).msi for world in worlds], axis=1)
        return np.median(values.corr("spearman").to_numpy()[np.triu_indices(5, 1)])

    assert likeness(diversity=1) < likeness(diversity=1, box_shift=0) < 0.85 < likeness(diversity=0)


def test_a_diverse_world_has_no_bias_but_that_of_its_mechanisms():
    world = mtbo.world("recommender", diversity=1, world_seed=2, strength=0, **SMALL)
    arms = world.problem.design(8)
    assert world.truth(arms, "offline").to_numpy() == pytest.approx(world.truth(arms).to_numpy(), abs=1e-4)


def test_constant_scores_what_its_arm_does():
    arm = {"x1": 0.2, "x2": 0.1}
    methods = [
        {"name": "constant", "parameters": arm},
        {"name": "constant", "label": "listed", "parameters": [0.2, 0.1]},
    ]
    final = mtbo.run(scenario="currin", methods=methods, seeds=2).final
    assert final.score.tolist() == [mtbo.world("currin").score(arm)[0]] * 4
    with pytest.warns(UserWarning, match="1 values for 2 parameters"):
        mtbo.run(scenario="currin", methods=[{"name": "constant", "parameters": [0]}], seeds=1)


def test_intervals_are_over_worlds():
    results = mtbo.run(scenario={"name": "gp_sample", "worlds": 3}, methods=["sobol"], seeds=12)
    means = results.worlds.score
    (row,) = results.summary.query("measure == 'score' and round == 3").itertuples()
    assert row.high == pytest.approx(means.mean() + 4.30265 * means.sem(), rel=1e-5)


def test_auto_gains_from_a_misleading_simulator():
    scenario = {"name": "gp_sample", "rho": -0.95, "worlds": 20}
    results = mtbo.run(scenario=scenario, methods=["auto", "online_only"], seeds=20, budget={"rounds": 1})
    assert results.comparisons.query("method == 'auto' and measure == 'score'").low.item() > 0


def test_auto_pays_for_the_simulator_that_tells():
    simulators = [{"name": "good", "cost": 0.1, "rho": 0.95}, {"name": "useless", "cost": 0.1, "rho": 0}]
    scenario = {"name": "gp_sample", "worlds": 6, "simulators": simulators}
    results = mtbo.run(scenario=scenario, methods=["auto"], seeds=6, budget={"cost": 22, "initial_offline": 20})
    runs = results.observations.query("round > 0").trial_type.value_counts()
    assert runs["good"] > 3 * runs.get("useless", 0)


@pytest.mark.filterwarnings("ignore:online trial")
def test_auto_suggests_and_best_follows_the_prices():
    problem = mtbo.Problem(SOURCE / "examples/own_data/problem.yaml").to_dict()
    data = SOURCE / "examples/own_data/results.csv"
    assert len(mtbo.suggest(problem, data, 40, "offline", method="auto").drop_duplicates()) == 40
    for method in ("adaptive", "auto"):
        for price, chosen in ((1e-4, "offline"), (100, "online")):
            problem["sources"] = [{"name": "online", "cost": 1}, {"name": "offline", "cost": price}]
            assert set(mtbo.suggest(problem, data, 2, "best", method=method).trial_type) == {chosen}
