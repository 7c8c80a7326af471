"""A specification applied to data: the trials that enter, and the fixed and random terms."""

from dataclasses import dataclass
from functools import cached_property
from math import prod

import numpy as np

from wordlikeness.analysis.coding import Floats, Mask, is_constant
from wordlikeness.analysis.regression import checks, matrices
from wordlikeness.analysis.regression.contrasts import code_predictor
from wordlikeness.analysis.regression.design_rule import derive_groups, derive_slopes
from wordlikeness.analysis.regression.formula import Term, parse, written
from wordlikeness.analysis.regression.matrices import Column
from wordlikeness.analysis.regression.outcome import read_binary
from wordlikeness.analysis.regression.specification import CannotFit, Counts, Specification
from wordlikeness.analysis.regression.trials import Trials, Variable
from wordlikeness.models.errors import UserError

MAX_RANDOM_TERMS = 80
TOO_MANY_TERMS = (
    f"A regression can have {MAX_RANDOM_TERMS} random terms at most. Use fewer predictors or "
    "levels, or choose the random effects yourself."
)


@dataclass(frozen=True)
class RandomStructure:
    intercepts: list[str]
    slopes: list[tuple[str, Term]]  # each with its group


class Model:
    """Raises UserError for a mistake in the specification. What it leaves out goes in `notes`."""

    def __init__(self, trials: Trials, spec: Specification) -> None:
        if trials.rated != (spec.method not in ("paired", "split")):
            use = "ratings: use linear or ordinal" if trials.rated else "pairs: use paired or split"
            raise UserError(f"The {spec.method} method does not suit {use}.")
        self.trials, self.spec, self.formula = trials, spec, parse(spec.fixed)
        self.predictors = {
            name: trials.predictor(name, spec.levels_of(name)) for name in self.formula.variables
        }
        named = [*(spec.random or ()), *(slope.group for slope in spec.slopes)]
        needed = [*self.predictors.values(), *map(self.group, named)]
        if trials.rated:
            usual = ["correct", "chosen"] if spec.method == "logistic" else []
            name = spec.response or next((n for n in usual if n in trials.responses), "rating")
            self.response = trials.predictor(name, spec.levels_of(name), is_response=True)
            needed.append(self.response)
        inside = trials.within(spec.subset)
        self.rows: Mask = inside & np.all([variable.known() for variable in needed], axis=0)
        self.counts = Counts(
            responses=int(self.rows.sum()),
            participants=len(np.unique(trials.person[self.rows])),
            items=len(np.unique([side[self.rows] for side in trials.sides])),
            outside_subset=int((~inside).sum()),
            incomplete=int((inside & ~self.rows).sum()) + trials.unanswered,
        )
        self.notes: list[str] = []
        if self.counts.incomplete:
            self._note_incomplete(needed, inside)

    def group(self, name: str) -> Variable:
        return self.trials.group(name, keep_blank=self.spec.is_safeguarded)

    def _note_incomplete(self, needed: list[Variable], inside: Mask) -> None:
        lacking = [
            "an answer" if self.trials.rated and variable is self.response else variable.name
            for variable in needed
            if not variable.known()[inside].all()
        ]
        if self.trials.unanswered:
            lacking.append("an answer")
        self.notes.append(
            f"Responses left out for lack of {' or '.join(dict.fromkeys(lacking))}: "
            f"{self.counts.incomplete:,}."
        )
        for name, predictor in self.predictors.items():
            if marks := sorted(predictor.missing.intersection(predictor.cells_in(inside)) - {""}):
                self.notes.append(
                    f"In {name}, “{'” and “'.join(marks)}” is read as a missing value. To keep "
                    "it as a level, name it when you give the levels."
                )

    def _check_not_empty(self) -> None:
        if not self.rows.any():
            subset = "; ".join(f"{n} is {' or '.join(v)}" for n, v in self.spec.subset.items())
            where = f" in the subset ({subset})" if subset else ""
            raise CannotFit("no_data", f"There are no complete responses{where}.")

    def outcome(self) -> Floats:
        self._check_not_empty()
        if not self.trials.rated:
            outcome = self.trials.left_won[self.rows]
        elif self.spec.method == "logistic":
            outcome = read_binary(self.response, self.rows).values
        elif self.response.numbers is None:
            raise UserError(f"The {self.spec.method} method needs numbers as its response.")
        else:
            outcome = self.response.numbers[self.response.sides[0][self.rows]]
        if is_constant(outcome):
            rating = f"rating is {outcome[0]:g}"
            same = rating if self.trials.rated else "choice is of the same side"
            raise CannotFit("constant", f"Every {same}, so there is nothing to explain.")
        if self.spec.method != "split":
            return outcome
        checks.check_round_robin(*(side[self.rows] for side in self.trials.sides))
        return np.concatenate([outcome, 1 - outcome])

    @cached_property
    def all_columns(self) -> list[Column]:
        """The formula's columns, whether or not they have an estimate."""
        self._check_not_empty()
        return matrices.fixed_columns(self.formula, self.predictors, self.rows, self.spec)

    def cancels(self, column: Column) -> bool:
        """Whether a column says nothing of the items, so that `paired` subtracts it away."""
        units = {self.predictors[name].unit for name in column.term}
        return self.spec.method == "paired" and "item" not in units

    @cached_property
    def fixed(self) -> tuple[list[Column], Floats]:
        """The columns that have an estimate, and their matrix."""
        self.notes += [
            f"“{column.name}” is the same for both items of a trial, so it cannot favour "
            "either and has no estimate. Its interactions with the items' attributes can."
            for column in filter(self.cancels, self.all_columns)
        ]
        candidates = [column for column in self.all_columns if not self.cancels(column)]
        size = self.counts.responses * (2 if self.spec.method == "split" else 1)
        columns, x = matrices.drop_redundant(candidates, self.spec.method, size, self.notes)
        if self.all_columns and not columns:
            raise CannotFit("too_little_data", "None of the predictors can be estimated.")
        return columns, x

    @cached_property
    def derived(self) -> RandomStructure:
        """The random effects that the design calls for."""
        trials, rows, method = self.trials, self.rows, self.spec.method
        names = derive_groups(trials, self.predictors, rows, self.fixed[1], method)
        slopes = [
            (name, term)
            for name in names
            for term in derive_slopes(
                trials, self.formula, self.predictors, trials.group(name, True), rows, method
            )
        ]
        return RandomStructure(names, slopes)

    @cached_property
    def structure(self) -> RandomStructure:
        """The random effects that are fitted."""
        spec, slopes = self.spec, []
        for slope in spec.slopes:
            for term in parse(slope.term).terms:
                holders = [fixed for fixed in self.formula.terms if set(term) <= set(fixed)]
                if not holders or not (spec.is_safeguarded or len(holders[0]) == len(term)):
                    raise UserError(
                        f"A random slope for “{written(term)}” needs it in the formula too."
                    )
                slopes.append((slope.group, tuple(name for name in holders[0] if name in term)))
        start = self.derived if spec.random is None else RandomStructure(list(spec.random), [])
        return RandomStructure(
            list(dict.fromkeys(start.intercepts)), list(dict.fromkeys(start.slopes + slopes))
        )

    @cached_property
    def random(self) -> list[tuple[Variable, Column | None]]:
        """Each random term's group, with the column of its slope or None for its intercept."""
        intercepts, slopes = self.structure.intercepts, self.structure.slopes
        groups = {name: self.group(name) for name in [*intercepts, *dict(slopes)]}
        terms: list[tuple[Variable, Column | None]] = [(groups[name], None) for name in intercepts]
        for name, term in slopes:
            terms += [(groups[name], column) for column in self._slope_columns(term, groups[name])]
            if len(terms) > MAX_RANDOM_TERMS:
                break
        if len(terms) > MAX_RANDOM_TERMS:
            raise UserError(TOO_MANY_TERMS)
        if not terms:
            raise UserError("Name at least one grouping factor, such as participant.")
        for group in groups.values():
            matrices.check_group_size(group, self.rows, self.spec.method, self.notes)
        return terms

    def _slope_columns(self, term: Term, group: Variable) -> list[Column]:
        if not self.spec.is_safeguarded:
            cancelled = filter(self.cancels, self.all_columns) if group.unit == "item" else ()
            return [column for column in [*self.fixed[0], *cancelled] if column.term == term]
        # Uncorrelated slopes make groups most alike where the predictor is 0. If that is off to
        # one side, the variation in slopes is underrated, and the standard error with it.
        codings = [code_predictor(self.predictors[n], self.rows, self.spec).centred() for n in term]
        if prod(len(coding.parts) for coding in codings) > MAX_RANDOM_TERMS:
            raise UserError(TOO_MANY_TERMS)
        return matrices.cross_codings(term, codings)

    def omitted_terms(self) -> list[str]:
        """What the design calls for and the specification leaves out, in words."""
        derived, fitted = self.derived, self.structure
        return [
            *(f"an intercept by {g}" for g in derived.intercepts if g not in fitted.intercepts),
            *(
                f"a slope of {written(term)} by {group}"
                for group, term in derived.slopes
                if (group, term) not in fitted.slopes
            ),
        ]


def suggest_structure(trials: Trials, spec: Specification) -> RandomStructure:
    """The random effects that the design calls for, as far as the answers so far show it."""
    try:
        return Model(trials, spec).derived
    except CannotFit:
        return RandomStructure(["participant", "item"], [])
