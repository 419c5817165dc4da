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
from typing import Callable, Iterable

import pandas as pd

import mtbo

SOURCE = pathlib.Path(__file__).resolve().parents[2]
PAGE = SOURCE / "docs/results.md"
FOLDER = pathlib.Path(sys.argv[1]).resolve()


def program(*words: str) -> None:
    subprocess.run([SOURCE / "build/mtbo", *words, "--quiet"], cwd=SOURCE, stdout=subprocess.DEVNULL, check=True)


def study(name: str, *settings: str, folder: str = "", **figures: str) -> mtbo.Results:
    """Copies each named figure into the manual."""
    files = [SOURCE / f"examples/studies/{name}.yaml", FOLDER / f"{name}.yaml"]
    config = next((str(file) for file in files if file.exists()), name)
    flags = [word for setting in settings for word in ("--set", setting)]
    program("run", config, "--out", str(FOLDER / (folder or name)), *flags)
    copy_figures(name, figures)
    return mtbo.load(FOLDER / (folder or name))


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


def scores(*all_results: mtbo.Results) -> str:
    """Mean scores, with a star where the paired difference to auto excludes 0."""
    rows = []
    methods = list(all_results[0].final.method.unique())
    for results in all_results:
        leads = results.comparisons.query("measure == 'score' and method == 'auto'").set_index(["scenario", "versus"])
        for scenario, runs in results.final.groupby("scenario", sort=False):
            means = runs.groupby("method").score.mean()
            best = (runs.score + runs.regret).mean()
            digits = 3 if best < 1 else 2
            cells = [scenario, f"{best:.{digits}f}"]
            for method in methods:
                lead = leads.loc[scenario, method] if (scenario, method) in leads.index else None
                star = "\\*" if lead is not None and lead.low * lead.high > 0 else ""
                text = f"{means[method]:.{digits}f}{star}" if method in means else ""
                cells.append(f"**{text}**" if means.idxmax() == method else text)
            rows.append(cells)
    return markdown(["Scenario", "Best known", *(f"`{method}`" for method in methods)], rows)


def suite() -> str:
    """Strict shares of the best known gain, with the paired lead of auto on the same schedule over worlds."""
    results = study("fresh_suite")
    summary = results.summary.query("measure == 'strict_score'").groupby("method", sort=False).last()
    final = results.final
    best = (final.score + final.regret).mean()
    by_world = final.assign(world=final.seed % 20).pivot_table("strict_score", "world", "method") / best
    rows = []
    for method, runs in final.groupby("method", sort=False):
        leads = by_world["auto_planned" if "_rounds" in method or "planned" in method else "auto"] - by_world[method]
        reach = 2.093 * leads.sem()  # This is Student's quantile for 20 worlds.
        rows.append(
            [
                f"`{method}`",
                interval(*summary.loc[method, ["mean", "low", "high"]]),
                f"{runs.strict_score.mean() / best:.1%}",
                f"{100 * leads.mean():.1f} ± {100 * reach:.1f}" if reach else "",
                f"{runs.best_tested.mean() / best:.1%}",
                f"{(runs.recommended_feasible == 0).mean():.1%}",
                f"{runs.online_regret.mean() / best:.1f}",
            ]
        )
    header = ["Method", "Strict score", "Of the best", "Points behind", "Best tested", "Infeasible", "Online regret"]
    return markdown(header, rows)


def claims() -> str:
    program("reproduce", "--full", "--out", str(FOLDER / "paper"))
    rows = pd.read_csv(FOLDER / "paper/claims.csv").query("kind == 'paper'").fillna({"paper_value": ""})
    words = {"reproduced": "yes", "not_reproduced": "**no**", "inconclusive": "unclear"}
    table = markdown(
        ["The paper finds", "Its value", "Ours", "Holds if", "Reproduced"],
        (
            [row.paper, row.paper_value, interval(row.measured, row.low, row.high), row.rule, words[row.verdict]]
            for row in rows.itertuples()
        ),
    )
    yes, no = ((rows.verdict == verdict).sum() for verdict in ("reproduced", "not_reproduced"))
    wrong = (rows.control == "reproduced").sum()
    return f"{table}\n\nOf {len(rows)}, {yes} reproduce and {no} do not. Controls that wrongly reproduce: {wrong}."


def ranks() -> str:
    found = study("unseen_benchmark", critical_difference="critical_difference").ranks.query("solved_by_sobol == 0")
    means = found.groupby("method").mean_rank.mean().sort_values()
    return "Mean ranks within seeds: " + ", ".join(f"`{method}` {rank:.1f}" for method, rank in means.items()) + "."


def figures() -> str:
    study("default", default="score_recommender")
    study("bias_sweep", "scenario.world_seed=200", "seeds=1000-1039", bias_sweep="gain_recommender")
    study("cost_sweep", cost_sweep="gain_map_mf_mes_on_hartmann6")
    return (
        "![Gain over online_only against rho squared](figures/bias_sweep.svg)\n"
        "![Gain of mf_mes against rho squared and the simulator's price](figures/cost_sweep.svg)"
    )


BLOCKS: dict[str, Callable[[], str]] = {
    "suite": suite,
    "schedules": lambda: scores(study("schedule_sweep", schedules="gains")),
    "held_out": lambda: scores(study("held_out"), study("varied_cases"), study("no_harm")),
    "tables": lambda: scores(study("tables")),
    "benchmark": ranks,
    "figures": figures,
    "costs": lambda: scores(study("cost_benchmark")),
    "claims": claims,
}


def main() -> None:
    has_tables = (FOLDER / "tables.yaml").exists()
    for name in sys.argv[2:] or [name for name in BLOCKS if has_tables or name != "tables"]:
        block = f"<!--{name}-->\n{BLOCKS[name]()}\n<!--end-->"
        PAGE.write_text(re.sub(f"<!--{name}-->.*?<!--end-->", lambda _: block, PAGE.read_text(), flags=re.DOTALL))


if __name__ == "__main__":
    main()
