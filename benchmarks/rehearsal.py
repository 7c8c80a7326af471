"""Rehearsals of each task: false findings, power against a closed form and lmer, and speed.

    python -m benchmarks.rehearsal null [RUNS] | closed | lmer | speed

Every study has 48 items of two kinds, and the usual variation.

benchmarks/results/error_rates.md has the results.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from wordlikeness.analysis.rehearsal.assumptions import Question, Variation, find_usual_variation
from wordlikeness.analysis.rehearsal.power import choose_term, find_p, rehearse
from wordlikeness.analysis.rehearsal.simulation import Simulator
from wordlikeness.analysis.rehearsal.stage import Stage
from wordlikeness.design.lists import build_lists
from wordlikeness.design.study_file import checked_definition

EVERY_ITEM = {"design": {"kind": "every_item"}}
SQUARE = {"kind": "latin_square", "set_column": "set", "condition_column": "kind"}
THREE = {"options": {"a": "A", "b": "B", "c": "C"}}
TASKS: dict[str, dict[str, Any]] = {
    "likert": {"task": "likert"},
    "slider": {"task": "slider"},
    "magnitude": {"task": "magnitude", "magnitude": {"reference": "poik"}},
    "yes_no": {"task": "yes_no"},
    "choice": {"task": "choice", "choice": THREE},
    "typed": {"task": "typed", "correct": "{item}s"},
    "pairs": {"task": "pairs", "design": {"kind": "every_pair"}},
}
DESIGNS: dict[str, tuple[str, dict[str, Any], dict[str, Any]]] = {
    "likert, ordinal": ("likert", {"method": "ordinal"}, {}),
    "likert, three levels": ("likert", {"fixed": "place"}, {}),
    "likert, a number": ("likert", {"fixed": "size"}, {}),
    "likert, Latin square": ("likert", {}, {"design": SQUARE}),
    "likert, groups": ("likert", {"fixed": "group"}, {"groups": ["x", "y"]}),
    "likert, kind by group": ("likert", {"fixed": "kind * group"}, {"groups": ["x", "y"]}),
}
LMER = """suppressMessages(library(lmerTest))
given <- commandArgs(TRUE); rows <- read.csv(given[1])
for (run in grep("^run", names(rows))) { rows$rating <- rows[[run]]
  cat(anova(suppressMessages(lmer(as.formula(given[2]), rows)))[1, "Pr(>F)"], "\\n") }"""


def make_stage(
    task: str,
    question: Question,
    groups: Any = (),
    size: int = 48,
    onsets: bool = False,
    **block: Any,
) -> Stage:
    def describe(n: int) -> dict[str, str]:
        if onsets:
            return {"kind": "abc"[3 * n // size], "onset": f"o{n // 2}", "tail": f"t{n % 6}"}
        sets = {"set": f"s{n // 2}"} if block.get("design") == SQUARE else {}
        return {"kind": "ab"[n % 2], "place": "ptk"[n % 3], "size": str(n * n / 100), **sets}

    items = [{"name": f"w{n:02}", "attributes": describe(n)} for n in range(size)]
    blocks = [{"name": "main"} | EVERY_ITEM | TASKS[task] | block]
    fields = {"title": "Simulated", "items": items, "groups": groups, "blocks": blocks}
    definition = checked_definition(fields)
    return Stage(definition, build_lists(definition), question)


def ask(effect: float, *people: int, **more: Any) -> Question:
    return Question(**{"fixed": "kind", "effect": effect, "participants": people} | more)


def compute_power(effect: float, people: int, items: int, given: Variation) -> float:
    """Noncentral t for items nested in two kinds, all of which everyone rates (Satterthwaite)."""
    assert given.item_sd is not None and given.slope_sd is not None
    noise = 4 / (people * items)
    of_items, of_people = 4 * given.item_sd**2 / items + noise, given.slope_sd**2 / people + noise
    variance = of_items + of_people - noise
    freedom = variance**2 / (of_items**2 / (items - 2) + of_people**2 / (people - 1))
    t, critical = stats.nct(freedom, effect / np.sqrt(variance)), stats.t.ppf(0.975, freedom)
    return float(t.sf(critical) + t.cdf(-critical))


def compare_with_lmer(runs: int) -> tuple[np.ndarray, np.ndarray]:
    """Our p-values and lmerTest's, for the same simulated Likert studies."""
    question = ask(0.4, 20)
    stage = make_stage("likert", question)
    fitter, term = stage.prepare(20), choose_term(stage, question)
    simulator = Simulator(fitter.model, term, stage.block.task, find_usual_variation(stage.block))
    answers = {f"run{run}": simulator.draw(0.4, 1, run) for run in range(runs)}
    rows = fitter.model.trials.responses.merge(stage.items, "left")[["participant", "item", "kind"]]
    with tempfile.TemporaryDirectory() as folder:
        rows.join(pd.DataFrame(answers)).to_csv(path := Path(folder, "rows.csv"), index=False)
        (script := Path(folder, "fit.R")).write_text(LMER)
        command = ["Rscript", str(script), str(path), fitter.formula]
        theirs = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    ours = [find_p(fitter, term, values) for values in answers.values()]
    return np.array(ours), np.array(theirs, dtype=float)


def show_null(runs: int = 1000) -> None:
    """Each row has a seed of its own, and a logit gets half the runs."""
    print("| Study | Runs | Found | 95% interval | Failed |\n|---|--:|--:|--:|--:|")
    studies = {task: (task, {}, {}) for task in TASKS} | DESIGNS
    for seed, (name, (task, asked, design)) in enumerate(studies.items(), 1):
        stage = make_stage(task, ask(0, **asked), **design)
        own = runs if stage.specification.method == "linear" else runs // 2
        (size,) = rehearse(stage, ask(0, 20, runs=own, seed=seed, **asked)).sizes
        interval = f"{size.low:.1%} to {size.high:.1%}"
        print(f"| {name} | {own} | {size.power:.1%} | {interval} | {size.failed} |", flush=True)


def show_closed() -> None:
    print("| Effect | People | Rehearsal (1,000 runs) | Closed form |\n|--:|--:|--:|--:|")
    for effect, people in [(0.2, 20), (0.4, 10), (0.4, 40)]:
        question = ask(effect, people, runs=1000, seed=people)
        found = rehearse(make_stage("magnitude", question), question)
        expected = compute_power(effect, people, 48, found.variation)
        print(f"| {effect} | {people} | {found.sizes[0].power:.1%} | {expected:.1%} |")


def show_lmer() -> None:
    ours, theirs = compare_with_lmer(200)
    print(f"Power {np.mean(ours < 0.05):.1%}, and by lmerTest {np.mean(theirs < 0.05):.1%}.")
    print(f"The largest difference in p is {np.abs(ours - theirs).max():.1g}.")


def show_speed() -> None:
    print("| Task | Onsets and tails | Sizes | Runs | CPU seconds |\n|---|---|---|--:|--:|")
    for onsets in (False, True):
        for task, effect in [("likert", 0.4), ("yes_no", 0.75), ("pairs", 0.7)]:
            question, start = ask(effect * (1.8 if onsets else 1)), time.process_time()
            sizes = rehearse(make_stage(task, question, onsets=onsets), question).sizes
            tried = ", ".join(str(size.participants) for size in sizes)
            seconds = time.process_time() - start
            print(f"| {task} | {onsets} | {tried} | {sizes[0].runs} | {seconds:.0f} |", flush=True)


if __name__ == "__main__":
    globals()[f"show_{sys.argv[1]}"](*map(int, sys.argv[2:]))
