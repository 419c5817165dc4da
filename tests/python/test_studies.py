import importlib
import os
import pathlib
import pickle
import signal
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot
from conftest import QUICK, program, tables_of

import mtbo

MODULE = """
import mtbo

class Blind(mtbo.Method):
    def __init__(self, most=100):
        self.most = most

    def ask(self, request):
        print("asked in round", request.round)
        return self.problem.design(min(request.count, self.most), self.rng)
"""


class Blind(mtbo.Method):
    def ask(self, request):
        return self.rng.uniform(size=(request.count, len(self.problem.parameters)))

    def recommend(self):
        return self.observations.query("trial_type == 'online'").arm_name.iloc[-1]


def answering(arms=(), name=None):
    class Fixed(mtbo.Method):
        def ask(self, request):
            return arms

        def recommend(self):
            return name

    return Fixed


def test_built_in_methods_give_the_programs_tables():
    config = {**QUICK, "methods": ["mtbo", "online_only"]}
    program("run", "study.yaml", "--out", "program", "--no-report", config=config)
    results = mtbo.run(**config)
    for name in set(results.tables) - {"timings", "failures", "targets"}:
        written = pd.read_csv(f"program/{name}.csv", float_precision="round_trip", dtype={"arm_name": str})
        pd.testing.assert_frame_equal(getattr(results, name), written, check_dtype=False, check_exact=True)
    results.save("python", report=False)
    assert tables_of("python") == tables_of("program")
    assert mtbo.compare("program", results).verdict == "pass"


def test_each_door_adds_to_the_others_folder():
    config = {**QUICK, "methods": ["mtbo"]}
    mtbo.run(config, out="both", seeds=1, report=False)
    program("run", "study.yaml", "--out", "both", "--seeds", 2, "--no-report", config=config)
    mtbo.run("study.yaml", out="both", methods=["mtbo", Blind], threads=1)
    program("report", "both")
    assert mtbo.load("both").final.groupby("method").size().to_dict() == {"mtbo": 3, "Blind": 3}


def test_a_python_method_is_paired_and_the_same_in_any_process():
    here = mtbo.run(**QUICK, methods=["sobol", Blind], threads=1)
    start = here.observations.query("round == 0").drop(columns="method").to_numpy().tolist()
    half = len(start) // 2
    assert start[:half] == start[half:]
    pd.testing.assert_frame_equal(
        mtbo.run(**QUICK, methods=["sobol", Blind], threads=2).observations, here.observations
    )


def test_a_config_names_a_class_for_the_program_and_the_gate(monkeypatch):
    monkeypatch.setenv("MTBO_PYTHON", sys.executable)
    pathlib.Path("blind_module.py").write_text(MODULE)
    config = {**QUICK, "seeds": 2, "methods": [{"name": "blind_module:Blind", "options": {"most": 2}}]}
    program("run", "study.yaml", "--out", "child", "--no-report", config=config)
    results = mtbo.run("study.yaml", out="here", threads=1, report=False)
    assert tables_of("child") == tables_of("here")
    assert results.final.num_online.tolist() == [5 + 2 * 2] * 2
    assert "asked in round 2" in next(pathlib.Path("child/logs").glob("*/1.stderr.txt")).read_text()
    assert "pass" in program("compare", "child", "here", command=(sys.executable, "-m", "mtbo")).stdout
    assert "Absent" in program("run", "--set", "methods=[blind_module:Absent]", "--dry-run", status=2).stderr


def test_workers_run_a_module_as_it_is_after_an_edit(monkeypatch):
    monkeypatch.syspath_prepend(".")
    for most in (1, 2):
        pathlib.Path("edited.py").write_text(MODULE.replace("most=100", f"most={most}"))
        os.utime("edited.py", (most, most))
        module = importlib.reload(importlib.import_module("edited"))
        assert set(mtbo.run(**QUICK, methods=[module.Blind], threads=2).final.num_online) == {5 + 2 * most}


def test_a_quoted_option_stays_text(monkeypatch):
    monkeypatch.syspath_prepend(".")
    checked = "self.most = 1; assert most == '12'"
    pathlib.Path("quoted.py").write_text(MODULE.replace("self.most = most", checked))
    pathlib.Path("study.yaml").write_text("methods: [{name: 'quoted:Blind', options: {most: '12'}}]")
    assert len(mtbo.run("study.yaml", scenario="forrester", seeds=1).final) == 1


def test_options_keep_their_types():
    seen = []

    class Noting(Blind):
        def __init__(self, **options):
            seen.append(options)

    options = {"a": "12", "b": "no", "c": False, "d": 0.5, "e": [1, "x"], "f": None}
    mtbo.run(scenario="forrester", seeds=1, methods=[{"name": Noting, "options": options}])
    assert seen == [options]


def test_a_changed_class_is_refused_by_its_folder():
    mtbo.run(**QUICK, methods=[answering([[0.1] * 6])], out="out", threads=1, report=False)
    mtbo.run(**QUICK, methods=[answering([[0.1] * 6])], out="out", threads=1, report=False)
    with pytest.raises(ValueError, match="other results"):
        mtbo.run(**QUICK, methods=[answering([[0.2] * 6])], out="out", threads=1, report=False)


def test_a_method_may_choose_its_sources():
    class Chooser(Blind):
        def choose(self, offer):
            return [(self.problem.design(1, self.rng), "b")] if offer.remaining >= 0.5 else []

    class Unaware(Blind):
        def tell(self, observations):
            assert set(observations.trial_type) <= {"online", "offline"}

    scenario = {"name": "gp_sample", "simulators": [{"name": "a", "cost": 0.1}, {"name": "b", "cost": 0.5}]}
    budget = {"cost": 8, "initial_online": 2, "initial_offline": 5}
    results = mtbo.run(scenario=scenario, budget=budget, methods=[Chooser, Unaware], seeds=1, threads=1)
    assert results.spending.query("method == 'Chooser'").cost.tolist() == [2, 0.5, 5.5]
    assert results.final.num_online.tolist() == [2, 7]


@pytest.mark.parametrize(
    "keys, cause",
    [
        ({"methods": [answering([[0.5] * 5])]}, r"shape \(n, 6\)"),
        ({"methods": [answering([[np.nan] * 6])]}, "NaN"),
        ({"methods": [answering([[2] * 6])]}, "out of bounds"),
        ({"methods": [answering([[0.5] * 6] * 99)]}, "too many arms"),
        ({"methods": [answering([{"x9": 1}])]}, "x9"),
        ({"methods": [answering("arms")]}, "not str"),
        ({"methods": [answering(name="unseen")]}, "not tested online"),
        ({"methods": [answering(name=3)]}, "arm's name"),
        ({"methods": [Blind()]}, "instance"),
        ({"methods": [mtbo.Method]}, "needs an ask"),
        ({"methods": ["mtbbo"]}, "did you mean"),
        ({"methods": ["no_module:Mine"]}, "cannot be loaded"),
        ({"sedes": 2}, "sedes"),
        ({"seeds": [1, 3]}, "consecutive"),
        ({"budget": {"cost": float("nan")}}, "finite"),
        ({"scenario": object()}, "cannot be part of a config"),
    ],
)
def test_bad_input_names_its_cause(keys, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        mtbo.run(**{**QUICK, **keys}, threads=1)


@pytest.mark.parametrize("threads", [1, 2])
def test_the_users_exception_comes_back(threads):
    class Broken(Blind):
        def ask(self, request):
            return 1 / 0

    with pytest.raises(ZeroDivisionError) as caught:
        mtbo.run(**QUICK, methods=[Broken], threads=threads)
    assert "1 / 0" in str(caught.getrepr())
    with pytest.warns(UserWarning, match="3 failed"):
        results = mtbo.run(**QUICK, methods=[Broken, "sobol"], threads=threads, errors="record")
    assert results.failures.message.str.contains("ZeroDivisionError").all() and len(results.final) == 3


@pytest.mark.parametrize("method, threads", [("'mtbo'", 2), ("Blind", 1), ("Blind", 2)])
def test_ctrl_c_keeps_the_finished_runs(method, threads):
    call = f"mtbo.run(scenario='hartmann6', methods=[{method}], seeds=50000, out='out', threads={threads})"
    # A job that a shell started in the background would otherwise ignore the signal.
    text = MODULE + "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n" + call
    script = subprocess.Popen([sys.executable, "-c", text], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    while script.poll() is None and len(list(pathlib.Path("out").glob("runs/*/*.json"))) < 3:
        os.sched_yield()
    script.send_signal(signal.SIGINT)
    assert b"KeyboardInterrupt" in script.communicate(timeout=300)[1]
    assert 3 <= pd.read_csv("out/trace.csv").seed.nunique() < 50000


def test_a_breakpoint_stops_in_the_method():
    script = MODULE.replace('print("asked in round", request.round)', "breakpoint()")
    script += "mtbo.run(scenario='forrester', methods=[Blind], seeds=1, threads=1, budget={'rounds': 1})"
    done = subprocess.run([sys.executable, "-c", script], input="p request\nc\nc\n", capture_output=True, text=True)
    assert done.returncode == 0 and "Request(source='offline', count=6, round=1)" in done.stdout


def test_results_pickle_and_draw():
    results = mtbo.run(scenarios=["forrester", "currin"], methods=["sobol", {"name": "mtbo", "label": "_$x$"}], seeds=3)
    copy = pickle.loads(pickle.dumps(results))
    pd.testing.assert_frame_equal(copy.summary, results.summary)
    assert repr(copy) == repr(results) and "<img" in copy._repr_html_()
    first, _ = copy.plot()
    scores = results.summary.query("scenario == 'forrester' and method == 'sobol' and measure == 'score'")
    assert first.lines[0].get_ydata().tolist() == scores["mean"].tolist() and len(first.get_legend().texts) == 2


def test_matplotlib_draws_every_figure_of_the_report():
    sweep = {"scenario.target_rho2": [0.3, 0.9], "scenario.offline_cost": [0.1, 0.5]}
    results = mtbo.run(scenario="currin", methods=["sobol", "online_only"], seeds=2, budget={"cost": 12}, sweep=sweep)
    results.save("out")
    names = [path.stem for path in pathlib.Path("out/figures").glob("*.svg")]
    maps = 0
    for name in names:
        drawn = np.ravel(results.plot(name))
        assert len(drawn) == sum(other.startswith(name) for other in names)
        maps += len(drawn[0].images)
        pyplot.close(drawn[0].figure)
    assert maps > 0


def test_a_kept_loop_scores_as_a_method_with_its_choices():
    arms = np.full((1, 6), 0.3)
    keys = {"scenario": "hartmann6", "seeds": 2, "budget": {"cost": 8, "online_per_round": 1}, "out": "out"}
    for run in mtbo.runs(**keys, label="mine"):
        data = run.observations
        run.recommend(data.arm_name[0])
        while run.remaining >= 1:
            data = run.test(arms, source="online")
            run.recommend(data.arm_name.iloc[-1])
        with pytest.raises(ValueError, match="remaining budget"):
            run.test(arms)
        with pytest.raises(ValueError, match="not tested online"):
            run.recommend("unseen")
    with pytest.raises(ValueError, match="has ended"):
        run.test(arms)

    class Same(Blind):
        def ask(self, request):
            return arms if request.source == "online" else []

    results = mtbo.run(**keys, methods=[Same], threads=1)
    for table in (results.observations, results.trace.query("round > 0")):
        mine, same = (rows.drop(columns="method").to_numpy() for _, rows in table.groupby("method"))
        assert mine.tolist() == same.tolist()


def test_a_loop_without_a_cost_has_that_of_its_rounds():
    for run in mtbo.runs(scenario="hartmann6", seeds=3, out="out"):
        assert run.remaining == pytest.approx(3 * (5 + 20 * 0.02))
        run.recommend(None)
        if run.seed == 1:
            break
    assert pd.read_csv("out/trace.csv").seed.tolist() == [0]


class Planner(mtbo.Method):
    def plan(self, left):
        assert len(self.observations) == 2 * (10 - left.tests + 9 - left.simulations)
        return (left.tests if left.rounds == 1 else 1), [2, np.int64(1)]

    def ask(self, request):
        return self.rng.random((request.count, 6))


def test_a_class_plans_its_rounds():
    budget = {"tests": 10, "rounds": 3, "simulations": 9}
    trace = mtbo.run(scenario="hartmann6", methods=[Planner], seeds=1, threads=1, budget=budget).trace
    assert trace.num_online.tolist() == [0, 1, 2, 10] and trace.num_offline.tolist() == [0, 3, 6, 9]


def test_tables_that_are_read_on_first_use_are_those_of_the_runs():
    made = mtbo.run(scenario="hartmann6", methods=["sobol", "online_only"], seeds=3, out="out", report=False)
    opened = mtbo.load("out")
    pd.testing.assert_frame_equal(opened.trace, made.trace)
    assert "_runs" not in vars(opened) and "observations" not in vars(opened)
    # What was opened stays as it was, whatever happens to the folder later.
    mtbo.run(scenario="hartmann6", methods=["sobol", "online_only"], seeds=5, out="out", report=False)
    for name in ("observations", "summary", "comparisons"):
        pd.testing.assert_frame_equal(getattr(opened, name), getattr(made, name))
    assert mtbo.load("out").final.seed.nunique() == 5
