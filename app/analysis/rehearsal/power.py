"""How often a study of each size finds an effect, and what that size gives and costs."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd
from pydantic import BaseModel

from wordlikeness.analysis.coding import Floats
from wordlikeness.analysis.intervals import ALPHA, wilson_interval
from wordlikeness.analysis.regression.fitter import Fitter
from wordlikeness.analysis.regression.formula import Term, parse, write_term
from wordlikeness.analysis.regression.hypotheses import run_term_tests
from wordlikeness.analysis.regression.specification import CannotFit
from wordlikeness.analysis.rehearsal.assumptions import (
    Question,
    Variation,
    check_baseline,
    find_usual_variation,
)
from wordlikeness.analysis.rehearsal.sentences import ENOUGH, describe_effect, describe_variation
from wordlikeness.analysis.rehearsal.simulation import Simulator
from wordlikeness.analysis.rehearsal.stage import MAX_RESPONSES, Stage
from wordlikeness.analysis.reliability import estimate_reliability
from wordlikeness.design.balance import estimate_minutes
from wordlikeness.models.base import Progress, no_progress
from wordlikeness.models.errors import UserError

MOST_RUNS, FEWEST_RUNS = 400, 50
# Fits times variances that take about a quarter of a minute, for 48 items.
LINEAR_BUDGET, LOGIT_BUDGET = 7200, 2400
RELIABILITY_RUNS, SCALE_RUNS = 4, 20
USUAL_SIZES = (10, 20, 40, 80)
FURTHER_SIZES = 2


class Size(BaseModel):
    participants: int
    power: float
    low: float  # the 95% interval of the power, which more runs narrow
    high: float
    reliability: float  # of the items' scores
    minutes: float  # of all the participants together
    cost: float
    runs: int
    failed: int  # runs without estimates, which count as finding nothing


class Rehearsal(BaseModel):
    sizes: list[Size]
    formula: str
    variation: Variation
    notes: list[str]  # what was assumed

    @property
    def table(self) -> pd.DataFrame:
        return pd.DataFrame([size.model_dump() for size in self.sizes])

    @property
    def enough(self) -> Size | None:
        """The smallest size that reaches 80%."""
        return next((size for size in self.sizes if size.power >= ENOUGH), None)

    @property
    def verdict(self) -> str:
        size = self.enough or self.sizes[-1]
        found = (
            f"{size.participants:,} participants found the effect in {size.power:.0%} of "
            f"{size.runs:,} simulated studies (95% interval {size.low:.0%} to {size.high:.0%})"
        )
        if not self.enough:
            return (
                f"No number tried reaches {ENOUGH:.0%}: {found}. Try more people or, where the "
                "curve has levelled off, more items."
            )
        doubt = " More runs would make that surer." if size.low < ENOUGH else ""
        return (
            f"The smallest number tried that reaches {ENOUGH:.0%} is {size.participants:,}: "
            f"{found}.{doubt}"
        )


@dataclass(frozen=True)
class Pilot:
    name: str
    people: int
    variation: Variation
    minutes: float | None


def rehearse(
    stage: Stage,
    question: Question,
    pilot: Pilot | None = None,
    progress: Progress = no_progress,
) -> Rehearsal:
    """Simulate and analyse the study many times at each size.

    Without sizes it tries 10, 20, 40 and 80, then 160 if need be, and closes in on 80% power.
    """
    variation = find_usual_variation(stage.block)
    if pilot:
        variation = pilot.variation.filled_from(variation)
    variation = question.variation.filled_from(variation)
    check_baseline(variation, stage.block)
    term = choose_term(stage, question)
    usual_minutes = estimate_minutes(stage.definition, stage.lists)
    minutes = question.minutes or (pilot and pilot.minutes) or usual_minutes
    sizes: list[Size] = []
    expected = len(set(question.participants)) or len(USUAL_SIZES) + FURTHER_SIZES
    for people in _choose_sizes(stage, question, sizes):
        fitter = stage.prepare(people)
        simulator = Simulator(fitter.model, term, stage.block.task, variation)
        runs = sizes[0].runs if sizes else question.runs or _choose_runs(fitter, expected)
        ps = np.empty(runs)
        for run in range(runs):
            progress((len(sizes) + run / runs) / expected, f"Simulating {people:,} participants")
            ps[run] = find_p(fitter, term, simulator.draw(question.effect, question.seed, run))
        share = np.mean(ps < ALPHA)
        power, low, high = wilson_interval(np.array(share), np.array(float(runs)))
        hours = people * minutes / 60
        sizes.append(
            Size(
                participants=people,
                power=float(power),
                low=float(low),
                high=float(high),
                reliability=_find_reliability(stage, fitter, simulator, question),
                minutes=round(people * minutes, 1),
                cost=round(hours * question.hourly_pay * (1 + question.fee / 100), 2),
                runs=runs,
                failed=int(np.isnan(ps).sum()),
            )
        )
    source = (pilot.name, pilot.people) if pilot else None
    notes = [
        describe_effect(fitter.model, term, question.effect, _scale_effect(simulator, question)),
        describe_variation(simulator, question.variation, source),
        f"A participant takes {minutes:.3g} minutes, at {question.hourly_pay:g} an hour and a fee "
        f"of {question.fee:g}%. Anyone who is excluded and replaced costs extra.",
    ]
    if failed := sum(size.failed for size in sizes):
        notes.append(f"Runs that gave no estimates, and count as finding nothing: {failed:,}.")
    sizes.sort(key=lambda size: size.participants)
    return Rehearsal(sizes=sizes, formula=fitter.formula, variation=variation, notes=notes)


def check_question(stage: Stage, question: Question) -> None:
    """Raise now what a rehearsal would raise later."""
    check_baseline(question.variation.filled_from(find_usual_variation(stage.block)), stage.block)
    choose_term(stage, question)
    if not stage.has_room_for(most := max(question.participants, default=USUAL_SIZES[-1])):
        raise UserError(
            f"A rehearsal has at most {MAX_RESPONSES:,} responses, and {most:,} participants "
            "would give more. Try smaller numbers."
        )
    stage.prepare(next(_choose_sizes(stage, question, [])))


def choose_term(stage: Stage, question: Question) -> Term:
    terms = stage.specification.parse().terms
    if not question.term:
        return max(terms, key=len)
    wanted = [set(term) for term in parse(question.term).terms]
    for term in terms:
        if [set(term)] == wanted:
            return term
    known = ", ".join(map(write_term, terms))
    raise UserError(f"“{question.term}” is not one of the terms, which are: {known}.")


def find_p(fitter: Fitter, term: Term, answers: Floats) -> float:
    """The p of the whole term, as the page of regressions gives it. NaN if there is no fit."""
    with suppress(CannotFit):
        for test in run_term_tests(fitter.fit(answers)):
            if test.term == write_term(term):
                return test.p
        raise UserError(
            f"This design gives no test of “{write_term(term)}”: some combinations of the "
            "predictors never occur, or always go together. "
            + " ".join(dict.fromkeys(fitter.model.notes))
        )
    return np.nan


def _choose_runs(fitter: Fitter, sizes: int) -> int:
    """Fewer for a long curve of a large model. Not by the clock, so that it can be repeated."""
    budget = LINEAR_BUDGET if fitter.model.spec.method == "linear" else LOGIT_BUDGET
    affordable = round(budget // (sizes * fitter.structure.theta_count), -1)
    return min(max(affordable, FEWEST_RUNS), MOST_RUNS)


def _choose_sizes(stage: Stage, question: Question, done: list[Size]) -> Iterator[int]:
    """`done` grows between one size and the next. Groups get equal numbers."""
    if question.participants:
        yield from sorted(set(question.participants))
        return
    step = len(stage.definition.groups) or 1
    yield from dict.fromkeys(step * max(-(-people // step), 3) for people in USUAL_SIZES)
    for _ in range(FURTHER_SIZES):
        enough = min((size.participants for size in done if size.power >= ENOUGH), default=None)
        fewer = [size.participants for size in done if size.participants < (enough or np.inf)]
        if enough is None:
            if len(done) > len(USUAL_SIZES) or not stage.has_room_for(2 * max(fewer)):
                return
            yield 2 * max(fewer)
            continue
        middle = (max(fewer, default=enough) + enough) // (2 * step) * step
        if middle not in (enough, *fewer):
            yield middle


def _find_reliability(
    stage: Stage, fitter: Fitter, simulator: Simulator, question: Question
) -> float:
    """What the page of scores would say, on average. Halves that do not agree count as 0."""
    trials, found = fitter.model.trials.responses[fitter.model.rows], []
    for run in range(RELIABILITY_RUNS):
        answers = simulator.draw(question.effect, question.seed, run)
        if stage.block.task.measure == "pair":
            responses = trials.assign(chosen=trials["left"].where(answers > 0, trials["right"]))
        else:
            responses = trials[["participant", "item"]].assign(rating=answers)
        table = estimate_reliability(responses, stage.items, stage.block.design.kind)
        found.append(table["reliability"].iloc[-1])
    return float(np.nan_to_num(found).mean())


def _scale_effect(simulator: Simulator, question: Question) -> float:
    """What the effect comes to in the answers: each run with it, less the same run without."""
    changes = [
        simulator.draw(question.effect, question.seed, run) - simulator.draw(0, question.seed, run)
        for run in range(SCALE_RUNS)
    ]
    contrast = simulator.contrast
    return float(np.mean(changes, axis=0) @ contrast / (contrast @ contrast))
