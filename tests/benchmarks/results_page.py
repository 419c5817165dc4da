#!/usr/bin/env python3
"""Runs the studies behind docs/results.md, and rewrites its marked tables and its figures.

Usage: PYTHONPATH=build/python results_page.py FOLDER [BLOCK...]. The studies resume in FOLDER.
No public table is shipped, so the block `tables` is kept unless FOLDER/tables.yaml has them as scenarios.
"""

import pathlib
import re
import shutil
import subprocess
import sys
from typing import Callable, Iterable, Iterator

import pandas as pd

import mtbo

SOURCE = pathlib.Path(__file__).resolve().parents[2]
PAGE = SOURCE / "docs/results.md"
FOLDER = pathlib.Path(sys.argv[1]).resolve()


def program(*words: str) -> None:
    subprocess.run([SOURCE / "build/mtbo", *words, "--quiet"], cwd=SOURCE, stdout=subprocess.DEVNULL, check=True)


def study(name: str, *settings: str, **figures: str) -> mtbo.Results:
    """Runs or resumes a study, and copies each named figure into the manual."""
    files = [SOURCE / f"examples/studies/{name}.yaml", FOLDER / f"{name}.yaml"]
    config = next((str(file) for file in files if file.exists()), name)
    flags = [word for setting in settings for word in ("--set", setting)]
    program("run", config, "--out", str(FOLDER / name), *flags)
    copy_figures(name, figures)
    return mtbo.load(FOLDER / name)


def copy_figures(name: str, figures: dict[str, str]) -> None:
    for target, source in figures.items():
        shutil.copy(FOLDER / name / f"figures/{source}.svg", SOURCE / f"docs/figures/{target}.svg")


def markdown(header: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    names = list(header)
    lines = ["| " + " | ".join(cells) + " |" for cells in (names, *rows)]
    return "\n".join([lines[0], "|" + "---|" * len(names), *lines[1:]])


def interval(value: float, low: float, high: float) -> str:
    digits = 3 if high - low < 0.05 else 2
    return f"{value:.{digits}f} [{low:.{digits}f},{high:.{digits}f}]"


def paired_lead(runs: pd.DataFrame, first: str, second: str, worlds: int) -> tuple[float, float]:
    """Returns the mean lead in strict score, and the reach of its 95% interval over worlds, or else over seeds."""
    units = runs.seed % worlds if worlds > 1 else runs.seed
    means = runs.assign(unit=units).pivot_table("strict_score", "unit", "method")
    leads = means[first] - means[second]
    # This expansion of Student's quantile is right to three digits from ten units on.
    quantile = 1.96 + 2.372 / (len(leads) - 1) + 2.82 / (len(leads) - 1) ** 2
    return leads.mean(), quantile * leads.sem()


def cells_of(results: mtbo.Results) -> Iterator[tuple[str, pd.DataFrame, int]]:
    """Gives each cell's title, the last rounds of its runs, and its number of worlds."""
    final = results.final
    keys = list(final.columns[: final.columns.get_loc("method")])
    titles, world_titles = (table[keys].astype(str).agg(", ".join, axis=1) for table in (final, results.worlds))
    for title, runs in final.groupby(titles, sort=False):
        yield title, runs, results.worlds[world_titles == title].world_seed.nunique()


def scores(results: mtbo.Results) -> str:
    """Returns each method's share of the best known score, with a star where it differs from the first method's."""
    methods = list(results.final.method.unique())
    rows = []
    for title, runs, worlds in cells_of(results):
        shares = runs.groupby("method").strict_score.mean() / (runs.score + runs.regret).mean()
        cells = [title]
        for method in methods:
            lead, reach = paired_lead(runs, methods[0], method, worlds)
            text = f"{shares[method]:.1%}" + ("\\*" if abs(lead) > reach else "")
            cells.append(f"**{text}**" if shares.idxmax() == method else text)
        rows.append(cells)
    return markdown(["Scenario", *(f"`{method}`" for method in methods)], rows)


def standings(results: mtbo.Results, scenario: str = "") -> str:
    """Returns a row for each method of one cell. A method with a schedule in its label is paired with planned auto."""
    runs, worlds = next((runs, worlds) for title, runs, worlds in cells_of(results) if title.startswith(scenario))
    best = (runs.score + runs.regret).mean()
    losses = results.losses[results.losses.scenario == runs.scenario.iloc[0]].set_index(["method", "measure"])["mean"]
    rows = []
    for method, own in runs.groupby("method", sort=False):
        leader = "auto planned" if " rounds" in method or "planned" in method else "auto"
        lead, reach = paired_lead(runs, leader, method, worlds)
        name, _, variant = ("auto " * method.startswith("without") + method).partition(" ")
        share, search_loss = own.strict_score.mean() / best, losses[method, "search_loss"] / best
        rows.append(
            [
                f"`{name}` {variant}".strip(),
                f"{share:.1%}",
                f"{100 * lead / best:.1f} ± {100 * reach / best:.1f}" if method != leader else "",
                f"{100 * search_loss:.1f}",
                f"{100 * (1 - share - search_loss):.1f}",
                f"{(own.recommended_feasible == 0).mean():.1%}",
                f"{own.online_regret.mean() / best:.1f}",
            ]
        )
    header = ["Method", "Share", "Points behind", "Search loss", "Other loss", "Infeasible", "Online regret"]
    return markdown(header, rows)


def claims() -> str:
    profiled = ["--set", "scenario.profile=kuairand", "--set", "scenario.online_users=200000"]
    words = {"reproduced": "yes", "not_reproduced": "**no**", "inconclusive": "unclear"}
    columns = []
    families = {"full": ["--full"], "full_kuairand": ["--full", *profiled]}
    for name, keys in families.items():
        program("reproduce", "--out", str(FOLDER / name), *keys)
        rows = pd.read_csv(FOLDER / name / "claims.csv").query("kind == 'paper'").fillna("")
        columns.append(
            [f"{words[row.verdict]}, {interval(row.measured, row.low, row.high)}" for row in rows.itertuples()]
        )
    findings = [row.paper + (" †" if row.caveat else "") for row in rows.itertuples()]
    return markdown(["The paper finds", "Holds if", "Invented feed", "KuaiRand"], zip(findings, rows.rule, *columns))


def ranks() -> str:
    found = study("unseen_benchmark", critical_difference="critical_difference").ranks.query("solved_by_sobol == 0")
    means = found.groupby("method").mean_rank.mean().sort_values()
    return "The mean ranks are " + ", ".join(f"`{method}` {rank:.1f}" for method, rank in means.items()) + "."


def figures() -> str:
    study("default", default="score_recommender", simulator="effects_recommender")
    study("bias_sweep", "scenario.world_seed=200", "seeds=1000-1039", bias_sweep="gain_recommender")
    study("cost_sweep", cost_sweep="gain_map_mf_mes_on_hartmann6")
    return (
        "![Gain over online_only against rho squared](figures/bias_sweep.svg)\n"
        "![Gain of mf_mes against rho squared and the simulator's price](figures/cost_sweep.svg)"
    )


BLOCKS: dict[str, Callable[[], str]] = {
    "suite": lambda: standings(study("fresh_suite")),
    "ablation": lambda: standings(study("ablation")) + "\n\n" + standings(study("ablation_planned")),
    "no_harm": lambda: scores(study("no_harm")),
    "benchmark": ranks,
    "figures": figures,
    "costs": lambda: scores(study("cost_benchmark", "seeds=6000-6019")),
    "tables": lambda: scores(study("tables")),
    "fronts": lambda: standings(study("fresh_fronts"), "recommender"),
    "front_sweep": lambda: scores(study("front_sweep", "seeds=20")),
    "calendar": lambda: scores(study("fresh_calendar")),
    "days_sweep": lambda: scores(study("days_sweep", "seeds=10")),
    "suite_2": lambda: standings(study("every_method_on_suite_2")),
    "claims": claims,
}


def main() -> None:
    has_tables = (FOLDER / "tables.yaml").exists()
    for name in sys.argv[2:] or [name for name in BLOCKS if has_tables or name != "tables"]:
        block = f"<!--{name}-->\n{BLOCKS[name]()}\n<!--end-->"
        PAGE.write_text(re.sub(f"<!--{name}-->.*?<!--end-->", lambda _: block, PAGE.read_text(), flags=re.DOTALL))


if __name__ == "__main__":
    main()
