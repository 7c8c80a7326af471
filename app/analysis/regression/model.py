"""A specification applied to data: the trials that enter, the response and the fixed effects."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from wordlikeness.analysis.coding import Floats, Mask, is_constant
from wordlikeness.analysis.regression import checks, matrices
from wordlikeness.analysis.regression.contrasts import Coding, code_predictor
from wordlikeness.analysis.regression.expressions import Call, Expression, list_columns, write
from wordlikeness.analysis.regression.formula import Bar, Formula, write_bar
from wordlikeness.analysis.regression.matrices import Column, FixedEffects
from wordlikeness.analysis.regression.outcome import Outcome, read_outcome
from wordlikeness.analysis.regression.random_effects import RandomTerm
from wordlikeness.analysis.regression.specification import (
    CannotFit,
    Contrasts,
    Counts,
    Method,
    Specification,
)
from wordlikeness.analysis.regression.transforms import Transforms, check_finite, find_poly_columns
from wordlikeness.analysis.regression.trials import Trials
from wordlikeness.analysis.regression.variables import NUMBER, Variable, cross_groups
from wordlikeness.models.errors import UserError

OF_PAIRS: tuple[Method, ...] = ("paired", "split")
CHOICE_NAMES = ("chosen", "left_chosen", "choice", "winner", "won")


class Model:
    """Raises UserError for a mistake in the specification. What it leaves out goes in `notes`.

    With `among`, only those trials enter.
    """

    def __init__(self, trials: Trials, spec: Specification, among: Mask | None = None) -> None:
        self.spec, self.formula = spec, spec.parse()
        self.trials = trials = _suit_trials(trials, spec.method, self.formula.response)
        self.side = _find_unused("side", trials) if spec.method == "split" else None
        self.response = self._find_response()
        self.notes: list[str] = []
        self.missing_codes: list[str] = []
        inside = trials.within(spec.subset)
        self.columns = {name: self._read_predictor(name, inside) for name in self.formula.columns}
        self.answers = {
            name: trials.predictor(name, spec.levels_of(name), is_response=True)
            for name in (list_columns(self.response) if trials.rated else ())
        }
        needed = [*self.columns.values(), *map(self.group, spec.groups), *self.answers.values()]
        self.rows: Mask = np.all([inside, *(variable.known() for variable in needed)], axis=0)
        if among is not None:
            self.rows &= among
        self.counts = Counts(
            responses=int(self.rows.sum()),
            participants=len(np.unique(trials.person[self.rows])),
            items=len(np.unique([side[self.rows] for side in trials.sides])),
            incomplete=int((inside & ~self.rows).sum()) + trials.unanswered,
        )
        if self.counts.incomplete:
            self._note_incomplete(needed, inside)
        known = [self.columns[name].known() for name in find_poly_columns(self.formula)]
        self.transforms = Transforms(self.columns, np.all([inside, *known], axis=0))
        self._variables: dict[Expression, Variable] = {}

    def _read_predictor(self, name: str, inside: Mask) -> Variable:
        """A column without its 999 or -99, unless the specification says that those are true."""
        column = self.trials.predictor(name, self.spec.levels_of(name))
        codes = column.guess_missing_codes()
        if not (found := sorted(codes.intersection(column.cells_in(inside)))):
            return column
        listed = ", ".join(dict.fromkeys(code.removesuffix(".0") for code in found))
        if self.spec.keep_codes:
            self.notes.append(
                f"In {name}, {listed} lies far from the other values and is fitted as it stands."
            )
            return column
        self.notes.append(f"In “{name}”, taken as codes for a missing answer: {listed}.")
        self.missing_codes.append(listed)
        return column.without(codes)

    def _find_response(self) -> Expression:
        response, method = self.formula.response, self.spec.method
        if method in OF_PAIRS:
            return response or ("left_chosen" if method == "paired" else "chosen")
        if response is None:
            usual = ("correct", "chosen") if method == "logistic" else ()
            return next((name for name in usual if name in self.trials.responses), "rating")
        if response in self.formula.variables:
            raise UserError(f"“{write(response)}” is the response, so it cannot be a predictor.")
        return response

    def name_response(self) -> Expression:
        """The response as a formula shows it, apart from any attribute of the same name."""
        name = self.response
        while isinstance(name, str) and name in self.columns:
            name += "_"
        return name

    def _note_incomplete(self, needed: list[Variable], inside: Mask) -> None:
        lacking = [variable.name for variable in needed if not variable.known()[inside].all()]
        if self.trials.unanswered:
            lacking.append("an answer")
        if lacking:
            self.notes.append(
                f"Responses left out for lack of {' or '.join(dict.fromkeys(lacking))}: "
                f"{self.counts.incomplete:,}."
            )
        for name, column in self.columns.items():
            marks = sorted(column.missing.intersection(column.cells_in(inside)) - {""})
            if marks := [mark for mark in marks if not NUMBER.fullmatch(mark)]:  # not a 999
                self.notes.append(
                    f"In {name}, “{'” and “'.join(marks)}” is read as a missing value. To keep "
                    "it as a level, name it when you give the levels."
                )

    def _check_not_empty(self) -> None:
        if not self.rows.any():
            subset = "; ".join(f"{n} is {' or '.join(v)}" for n, v in self.spec.subset.items())
            where = f" in the subset ({subset})" if subset else ""
            raise CannotFit("no_data", f"There are no complete responses{where}.")

    def group(self, name: str) -> Variable:
        if name == self.side:
            sides = [np.full(self.trials.size, code) for code in range(2)]
            return Variable(name, "trial", ["left", "right"], None, sides)
        return self.trials.group(name, keep_blank=self.spec.is_safeguarded)

    def variable(self, expression: Expression) -> Variable:
        if expression not in self._variables:
            self._check_not_empty()
            self._variables[expression] = self.transforms.apply(expression)
            check_finite(self._variables[expression], self.rows)
        return self._variables[expression]

    def compute(self, expression: Expression) -> Floats:
        """An expression's value on each side of each trial that enters."""
        return self.transforms.compute(expression)[np.tile(self.rows, len(self.trials.sides))]

    @cached_property
    def predictors(self) -> dict[Expression, Variable]:
        """The variables of the fixed effects."""
        return {expression: self.variable(expression) for expression in self.formula.variables}

    def find_contrasts(self, expression: Expression) -> Contrasts:
        """A column's coding holds for `factor()` of it too."""
        match expression:
            case str(name) | Call("factor" | "as.factor", (str(name),)):
                return self.spec.contrasts_of(name)
        return "treatment"

    def code(self, expression: Expression, contrast: bool = True) -> Coding:
        if isinstance(expression, Call) and expression.name == "ordered":
            raise UserError("ordered() is for the response. Use factor(), and choose its coding.")
        contrasts = self.find_contrasts(expression) if contrast else None
        return code_predictor(expression, self.variable(expression), self.rows, contrasts)

    def make_columns(self, formula: Formula) -> list[Column]:
        intercept = matrices.make_intercept(self.counts.responses, len(self.trials.sides))
        return matrices.make_columns(formula, self.code, intercept)

    @cached_property
    def outcome(self) -> Outcome:
        self._check_not_empty()
        if self.trials.rated:
            variable = Transforms(self.answers, self.transforms.base).apply(self.response)
            check_finite(variable, self.rows)
            return read_outcome(variable, self.rows, self.spec.method, self.notes)
        won = self.trials.left_won[self.rows]
        if is_constant(won):
            raise CannotFit(
                "constant", "Every choice is of the same side, so there is nothing to explain."
            )
        if self.spec.method == "paired":
            return Outcome(won)
        checks.check_round_robin(*(side[self.rows] for side in self.trials.sides))
        return Outcome(np.concatenate([won, 1 - won]))

    @cached_property
    def all_columns(self) -> list[Column]:
        """The formula's columns, whether or not they have an estimate."""
        self._check_not_empty()
        if not self.formula.intercept and (self.spec.method == "ordinal" or not self.formula.terms):
            raise UserError("This model needs its intercept. Take out the 0 or the - 1.")
        return self.make_columns(self.formula)

    def cancels(self, column: Column) -> bool:
        """Whether a column says nothing of the items, so that `paired` subtracts it away."""
        units = {self.variable(expression).unit for expression in column.term}
        return self.spec.method == "paired" and bool(units) and "item" not in units

    @cached_property
    def fixed(self) -> FixedEffects:
        self.notes += [
            f"“{column.name}” is the same for both items of a trial, so it cannot favour "
            "either and has no estimate. Its interactions with the items' attributes can."
            for column in filter(self.cancels, self.all_columns)
        ]
        candidates = [column for column in self.all_columns if not self.cancels(column)]
        fixed = matrices.drop_redundant(candidates, self.spec.method, self.notes)
        if self.formula.terms and not any(column.term for column in fixed.columns):
            raise CannotFit("too_little_data", "None of the predictors can be estimated.")
        return fixed

    def make_random_term(self, bar: Bar) -> RandomTerm:
        group = cross_groups([self.group(name) for name in bar.group])
        columns = self.make_columns(bar.effects)
        term = matrices.make_random_term(group, columns, self.rows, self.spec.method)
        if self.spec.formula and not any(values.any() for _, values in term.entries):
            raise UserError(
                f"{write_bar(bar)} is 0 in every response, or the same for both items of every "
                "pair, so it cannot be estimated. Take it out."
            )
        return replace(term, names=[bar.label]) if bar.label and len(columns) == 1 else term


def is_choice(response: Expression | None) -> bool:
    """Whether, among pairs, this response stands for the choice itself."""
    return response is None or (isinstance(response, str) and response.rstrip("_") in CHOICE_NAMES)


def _suit_trials(trials: Trials, method: Method, response: Expression | None) -> Trials:
    if trials.rated:
        if method in OF_PAIRS:
            raise UserError(
                f"The {method} method does not suit ratings: use linear or ordinal, or logistic "
                "for two answers."
            )
        return trials
    if is_choice(response) != (method in OF_PAIRS):
        raise UserError(
            f"The {method} method does not suit this response to pairs: use paired or split for "
            "“chosen”, and linear for a column such as the time taken."
        )
    return trials if method in OF_PAIRS else trials.without_sides()


def _find_unused(name: str, trials: Trials) -> str:
    while trials.has_column(name):
        name += "_"
    return name
