"""A result folder never returns old results for changed code, and resumes for code that has not changed."""

import importlib
import os
import pathlib
import signal
import subprocess
import sys
import time

import joblib
import numpy as np
import pandas as pd
import pytest

import mtbo

PROBLEM = "{'parameters': [{'name': 'x1', 'lower': 0, 'upper': 1}], 'objective': {'metric': 'f'}}"
KEYS = "seeds=int(sys.argv[1]), out='out'"
METHOD = f"""
class Mine(mtbo.Method):
    def ask(self, request):
        BODY
mtbo.run(scenario='forrester', methods=[Mine], {KEYS}, report=False, threads=THREADS)
"""
LOOP = f"""
for run in mtbo.runs(scenario='forrester', {KEYS}):
    run.recommend(run.test([[ARM]]).arm_name.iloc[-1])
"""
USES = {
    "a method's module": "import helper\n" + METHOD.replace("BODY", "return [[helper.arm()]]").replace("THREADS", "1"),
    "a late import": METHOD.replace("BODY", "from helper import arm; return [[arm()]]").replace("THREADS", "2"),
    "a dynamic import": METHOD.replace("BODY", "return [[__import__('helper').arm()]]").replace("THREADS", "1"),
    "a loop's module": "from helper import arm\n" + LOOP.replace("ARM", "arm()"),
}


def script(text, seeds=1, status=0):
    pathlib.Path("script.py").write_text("import sys, mtbo\n" + text)
    done = subprocess.run([sys.executable, "-B", "script.py", str(seeds)], capture_output=True, text=True)
    assert done.returncode == status, done.stderr
    return done.stderr


def helper(value):
    pathlib.Path("helper.py").write_text("from deeper import arm")
    pathlib.Path("deeper.py").write_text(f"import random\ndef arm():\n    return {value}")


@pytest.mark.parametrize("use", USES)
def test_an_edited_module_must_repeat_a_stored_run(use):
    helper("0.25")
    script(USES[use])
    helper("1 / float(4)")
    script(USES[use], seeds=2)
    trace = pathlib.Path("out/trace.csv").read_text()
    assert pd.read_csv("out/trace.csv").seed.nunique() == 2
    helper("0.75")
    assert "other results" in script(USES[use], seeds=2, status=1)
    assert pathlib.Path("out/trace.csv").read_text() == trace


@pytest.mark.parametrize("use", ["a late import", "a loop's module"])
def test_unchanged_code_resumes_even_if_it_is_random(use):
    helper("random.random()")
    script(USES[use])
    script(USES[use], seeds=2)
    assert pd.read_csv("out/trace.csv").seed.nunique() == 2


def test_an_edited_loop_is_refused():
    script(LOOP.replace("ARM", "0.25"))
    assert "other results" in script(LOOP.replace("ARM", "0.75"), status=1)


def test_a_loop_is_known_by_the_values_that_it_reads():
    turns = []

    def loop(arm):
        for run in mtbo.runs(scenario="forrester", seeds=1, out="out"):
            turns.append(run.seed)
            run.recommend(run.test(arm).arm_name.iloc[-1])

    loop(np.array([[0.25]]))
    with pytest.warns(UserWarning, match="skipped"):
        loop(np.array([[0.25]]))
    assert turns == [0]
    with pytest.raises(ValueError, match="other results"):
        loop(np.array([[0.75]]))


def test_a_scenarios_helper_is_checked_by_a_run_and_by_the_best_score():
    text = f"""
import helper
own = mtbo.scenario({PROBLEM}, lambda arm: helper.gain(arm['x1']))
mtbo.run(scenario=own, methods=[{{'name': 'constant', 'parameters': [0.123]}}], {KEYS}, report=False)
"""

    def run_with(gain, status):
        pathlib.Path("helper.py").write_text(f"def gain(x):\n    return {gain}")
        return script(text, status=status)

    run_with("x", 0)
    run_with("x + 0", 0)
    assert "other results" in run_with("x - (x == 0.123)", 1)
    assert "best score" in run_with("x + (x > 0.9999)", 1)


def test_a_module_that_was_edited_and_not_reloaded_is_not_mixed(monkeypatch):
    monkeypatch.syspath_prepend(".")
    module = "import mtbo\nARM = [[float(%r)]]\nclass Mine(mtbo.Method):\n    def ask(self, request): return ARM"
    pathlib.Path("stale.py").write_text(module % "0.25")
    importlib.invalidate_caches()
    keys = {"scenario": "forrester", "seeds": 2, "methods": ["stale:Mine"], "threads": 2}
    mtbo.run(**keys)
    pathlib.Path("stale.py").write_text(module % "0.875")
    with pytest.raises(ValueError, match="reload"):
        mtbo.run(**keys)


class Failing(mtbo.Method):
    def __init__(self, how):
        self.how = how if self.rng.bit_generator.state == np.random.default_rng(1).bit_generator.state else ""

    def ask(self, request):
        if self.how == "kill" and request.round == 2:
            os.kill(os.getpid(), signal.SIGKILL)
        if self.how == "hang" and request.round == 2:
            sum(range(10**15))
        if self.how == "exit" and request.round == 2:
            sys.exit(3)
        if self.how == "child":
            child = subprocess.Popen(["sleep", "100"])
            pathlib.Path(f"{child.pid}.pid").touch()
            child.wait()
        return self.problem.design(1, self.rng)


@pytest.mark.parametrize("how, cause", [("kill", "SIGKILL"), ("hang", "timeout of 3 seconds")])
def test_a_dead_or_late_worker_fails_one_run(how, cause):
    method = {"name": Failing, "options": {"how": how}, "timeout": 3}
    with pytest.warns(UserWarning, match="1 failed"):
        results = mtbo.run(scenario="forrester", seeds=4, methods=[method, "sobol"], threads=2)
    assert results.failures[["seed", "round"]].to_numpy().tolist() == [[1, 2]]
    assert cause in results.failures.message[0] and len(results.final) == 7


def test_a_timeout_that_nothing_could_enforce_is_refused():
    with pytest.raises(ValueError, match="threads=1"):
        mtbo.run(methods=[{"name": Failing, "timeout": 600}], threads=1)


def test_workers_end_with_their_parent():
    hang = "open(f'{__import__(\"os\").getpid()}.pid', 'w').close(); sum(range(10**15))"
    pathlib.Path("script.py").write_text("import sys, mtbo" + METHOD.replace("BODY", hang).replace("THREADS", "2"))
    parent = subprocess.Popen([sys.executable, "script.py", "2"], stderr=subprocess.DEVNULL)
    while parent.poll() is None and len(list(pathlib.Path().glob("*.pid"))) < 2:
        time.sleep(0.05)
    parent.terminate()
    assert parent.wait() == -signal.SIGTERM
    wait_for_the_end_of_each_pid()


def wait_for_the_end_of_each_pid():
    def is_running(path):
        state = subprocess.run(["cat", f"/proc/{path.stem}/stat"], capture_output=True, text=True).stdout
        return bool(state) and state.rpartition(")")[2].split()[0] != "Z"

    deadline = time.monotonic() + 60
    while any(map(is_running, pathlib.Path().glob("*.pid"))):
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_dask_workers_run_the_present_code_at_the_leaders_width(monkeypatch, tmp_path):
    distributed = pytest.importorskip("distributed")
    monkeypatch.syspath_prepend(tmp_path)
    module = "import mtbo\nclass Mine(mtbo.Method):\n    def ask(self, request): return [[%r] * 10]"
    world = {"name": "recommender", "users": 64, "training_sessions": 200}
    keys = {"scenario": world, "seeds": 2, "budget": {"initial_online": 4, "initial_offline": 5, "rounds": 1}}
    with distributed.Client(n_workers=1, threads_per_worker=2, dashboard_address=None) as client:
        for value in (0.25, 0.875):
            pathlib.Path("on_dask.py").write_text(module % value)
            importlib.invalidate_caches()
            kind = importlib.reload(importlib.import_module("on_dask")).Mine
            with joblib.parallel_backend("dask"):
                assert mtbo.run(**keys, methods=[kind]).observations.iloc[-1, -1] == value
        alone = mtbo.run(**keys, methods=[kind], threads=1).observations
        client.run(lambda: os.environ.update(MTBO_VECTOR_BITS="128"))
        try:
            with joblib.parallel_backend("dask"):
                pd.testing.assert_frame_equal(mtbo.run(**keys, methods=[kind]).observations, alone, check_exact=True)
        except ValueError as error:
            assert "width of vectors" in str(error)


SETTINGS = {
    "an argument": ("", "float(sys.argv[2])"),
    "a name like the clock's": ("time_weight = float(sys.argv[2]); ARM = time_weight", "ARM"),
    "the environment": ("import os; os.environ['ARM'] = sys.argv[2]", "float(os.environ['ARM'])"),
    "a file": ("open('arm', 'w').write(sys.argv[2])", "float(open('arm').read())"),
    "slots": ("class C: __slots__ = ['arm']\nc = C(); c.arm = float(sys.argv[2])", "c.arm"),
}


def cell(text, **variables):
    """Runs a notebook's cell, and returns its variables."""
    variables = {"__name__": "__main__", "mtbo": mtbo, "np": np, "time": time, **variables}
    exec(text, variables)
    return variables


@pytest.mark.parametrize("setting", SETTINGS)
@pytest.mark.parametrize("kind", ["class", "loop"])
def test_a_changed_setting_is_refused_wherever_it_is_kept(setting, kind, monkeypatch):
    monkeypatch.setenv("ARM", "")
    start, arm = SETTINGS[setting]
    method = METHOD.replace("BODY", f"return [[{arm}]]").replace("THREADS", "1")
    text = start + (method if kind == "class" else LOOP.replace("ARM", arm))

    def run_with(seeds, value):
        monkeypatch.setattr(sys, "argv", ["", seeds, value])
        cell(text, sys=sys)

    run_with("1", "0.25")
    run_with("2", "0.25")
    for seeds in ("2", "3") if kind == "class" else ("3",):
        with pytest.raises(ValueError, match="other results"):
            run_with(seeds, "0.75")


@pytest.mark.parametrize("arm", ["step", "step * rng.random()"])
def test_a_loop_that_carries_state_is_not_taken_for_a_random_one(arm):
    text = LOOP.replace("ARM", arm).replace("int(sys.argv[1])", "seeds") + "    step *= 0.99"
    cell(text, step=0.25, seeds=1, rng=np.random.default_rng(0))
    cell(text, step=0.25, seeds=2, rng=np.random.default_rng(0))
    with pytest.raises(ValueError, match="other results"):
        cell(text, step=0.75, seeds=2, rng=np.random.default_rng(0))


RANDOM = METHOD.replace("THREADS", "1").replace("    def", "    calls, started = 0, time.time()\n    def")


@pytest.mark.parametrize(
    "text",
    [
        RANDOM.replace("BODY", "Mine.calls += 1; cache[len(cache)] = 1; return np.random.rand(1, 1)"),
        RANDOM.replace("BODY", "return np.random.default_rng().random((1, 1))"),
        "t0 = time.time()" + LOOP.replace("ARM", "np.random.rand()") + "    cache[run.seed] = time.time() - t0",
        "rng = np.random.default_rng()" + LOOP.replace("ARM", "rng.random()") + "    cache[len(cache)] = 1",
    ],
)
def test_random_code_resumes_although_its_clocks_and_caches_have_moved(text):
    text, cache = text.replace("int(sys.argv[1])", "seeds"), {}
    cell(text, seeds=1, cache=cache)
    with pytest.warns(UserWarning, match="cannot check"):
        cell(text, seeds=2, cache=cache)
    assert mtbo.load("out").final.seed.tolist() == [0, 1]
    with pytest.raises(ValueError, match="other results"):
        cell(text.replace("np.random.", "np.random.__name__ and np.random."), seeds=3, cache=cache)


def test_random_code_resumes_in_a_folder_that_has_no_digest_of_its_source():
    text = RANDOM.replace("BODY", "return np.random.rand(1, 1)").replace("int(sys.argv[1])", "seeds")
    cell(text, seeds=1)
    path = pathlib.Path("out/manifest.json")
    path.write_text(path.read_text().replace("a function or class of yours", "__main__:Mine"))
    with pytest.warns(UserWarning, match="cannot check"):
        cell(text, seeds=2)


@pytest.mark.parametrize("threads, errors", [(1, "record"), (2, "record"), (2, "raise")])
def test_an_exit_fails_one_run(threads, errors):
    method = {"name": Failing, "options": {"how": "exit"}}
    with pytest.warns(UserWarning, match="1 failed"):
        results = mtbo.run(scenario="forrester", seeds=3, methods=[method], threads=threads, errors=errors)
    assert results.failures[["seed", "round"]].to_numpy().tolist() == [[1, 2]]
    assert "SystemExit(3)" in results.failures.message[0] and len(results.final) == 2


def test_a_timeout_ends_the_processes_that_a_method_started():
    method = {"name": Failing, "options": {"how": "child"}, "timeout": 2}
    with pytest.warns(UserWarning, match="1 failed"):
        mtbo.run(scenario="forrester", seeds=2, methods=[method], threads=2)
    assert list(pathlib.Path().glob("*.pid"))
    wait_for_the_end_of_each_pid()
