"""The trials that so many people would have, laid out as the study's responses will be."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pandas as pd

from wordlikeness.analysis.regression.blocks import suit_to_block
from wordlikeness.analysis.regression.fitter import Fitter
from wordlikeness.analysis.regression.formula import is_whole_formula, parse
from wordlikeness.analysis.regression.model import Model
from wordlikeness.analysis.regression.specification import CannotFit, Specification
from wordlikeness.analysis.regression.trials import Trials
from wordlikeness.analysis.rehearsal.assumptions import Analysis
from wordlikeness.design.definition import StudyDefinition
from wordlikeness.design.group_column import rename_group_column
from wordlikeness.design.lists import slot_lists
from wordlikeness.design.presentation import Trial
from wordlikeness.models.errors import UserError
from wordlikeness.readers.items import items_frame

MAX_RESPONSES = 500_000


class Stage:
    """One block of a study, with its real lists and the regression that it would get."""

    def __init__(
        self, definition: StudyDefinition, lists: Sequence[Sequence[Trial]], analysis: Analysis
    ) -> None:
        definition = rename_group_column(definition)
        self.definition, self.lists, self.analysis = definition, lists, analysis
        self.block = block = definition.choose_block(analysis.block)
        if not block.task.column:
            raise UserError(f"The block “{block.name}” takes no answers, so it has no analysis.")
        self.items = items_frame(definition.items)
        own = [item.name for item in definition.items_in(block)]
        self.items = self.items[self.items["item"].isin(own)].reset_index(drop=True)

    @cached_property
    def specification(self) -> Specification:
        analysis, task, ordered = self.analysis, self.block.task, self.definition.levels
        methods = [name for name in task.methods or ["logistic"] if name != "split"]
        if analysis.method and analysis.method not in methods:
            raise UserError(f"The method for this task is {' or '.join(methods)}.")
        if is_whole_formula(analysis.fixed):
            raise UserError("Give only the predictors. The design decides the random effects.")
        formula = parse(analysis.fixed)
        if not formula.terms:
            raise UserError("Name at least one predictor.")
        specification = Specification.model_validate(
            {
                "method": analysis.method or methods[0],
                "fixed": analysis.fixed,
                "levels": {name: ordered[name] for name in formula.columns if name in ordered},
                "subset": analysis.only,
                "title": analysis.fixed,
            }
        )
        return suit_to_block(specification, self.definition, self.block)

    def has_room_for(self, people: int) -> bool:
        longest = max(len(self._list_trials(number)) for number in range(len(self.lists)))
        return people * longest <= MAX_RESPONSES

    def prepare(self, people: int) -> Fitter:
        """The regression of so many people, in the order in which the lists go out."""
        responses = self._lay_out(people)
        trials = Trials(responses, self.items, self._make_backgrounds(people))
        try:
            return Fitter(Model(trials, self.specification))
        except CannotFit as problem:
            raise UserError(
                f"With {people:,} participants there is no analysis. {problem}"
            ) from None

    def _lay_out(self, people: int) -> pd.DataFrame:
        """The answers are placeholders, which only show what kind of answer it is."""
        task, handed_out = self.block.task, slot_lists(self.definition, len(self.lists), people)
        own = {number: self._list_trials(number) for number in set(handed_out)}
        rows = [(_name(n), *row) for n, number in enumerate(handed_out) for row in own[number]]
        if not rows:
            raise UserError(f"None of {people:,} participants would get this block.")
        columns = ["participant", "list", "position", *task.stimulus_columns, "group"]
        responses = pd.DataFrame(rows, columns=columns)
        placeholders = np.resize(task.answers if task.measure == "option" else (1, 2), len(rows))
        responses[task.column] = responses["left"] if task.measure == "pair" else placeholders
        if task.measure != "rating" and (self.block.correct or task.is_free_text):
            responses["correct"] = np.resize((0, 1), len(rows))
        return responses if self.definition.groups else responses.drop(columns="group")

    def _list_trials(self, number: int) -> list[tuple[object, ...]]:
        counted = (trial for trial in self.lists[number] if trial.kind != "practice")
        return [
            (number + 1, position, *trial.stimuli, trial.group)
            for position, trial in enumerate(counted, 1)
            if (trial.kind, trial.block) == ("main", self.block.name)
        ]

    def _make_backgrounds(self, people: int) -> pd.DataFrame:
        """A question that the analysis names gets each accepted answer about equally often."""
        table = pd.DataFrame({"participant": [_name(number) for number in range(people)]})
        named = {*self.specification.parse().columns, *self.specification.subset}
        rng = np.random.default_rng(1)
        for asked in (asked for asked in self.definition.background if asked.name in named):
            answers = self.specification.subset.get(asked.name) or asked.accept or [*asked.options]
            if asked.kind == "number":
                table[asked.name] = rng.normal(size=people).round(3)
            elif asked.kind == "one":
                table[asked.name] = rng.permutation(np.resize(np.array(answers), people))
        return table


def _name(number: int) -> str:
    """Names sort in the order of arrival, so a larger sample begins with the same people."""
    return f"simulated{number + 1:05}"
