"""From the form for a new regression to its specification."""

from functools import cached_property

import pandas as pd
from werkzeug.datastructures import MultiDict

from wordlikeness.analysis.regression.defaults import default_method
from wordlikeness.analysis.regression.formula import parse, quoted, written
from wordlikeness.analysis.regression.model import RandomStructure, suggest_structure
from wordlikeness.analysis.regression.specification import Method, Slope, Specification
from wordlikeness.analysis.regression.trials import Trials
from wordlikeness.models.errors import UserError
from wordlikeness.results.judgements import Judgements
from wordlikeness.results.regressions import with_predictions

METHODS: dict[str, dict[Method, str]] = {
    "likert": {
        "linear": "Linear: ratings as numbers",
        "ordinal": "Ordinal: ratings as ordered categories",
    },
    "pairs": {
        "paired": "Paired: the choice, from the difference between the two items",
        "split": "Split: each trial as two rows, as in the paper (complete round robins only)",
    },
}
MOST_LEVELS_OFFERED = 30


class RegressionForm:
    def __init__(
        self, judgements: Judgements, predictions: pd.DataFrame, fields: MultiDict[str, str]
    ) -> None:
        self.judgements, self.fields = judgements, fields
        self.items = with_predictions(judgements.items, predictions)
        self.methods = METHODS[judgements.definition.task]
        people = judgements.participants
        self.attributes = list(judgements.definition.attribute_names)
        self.background = [] if people is None else list(people.columns[1:])
        self.models = [name for name in self.items if name not in judgements.items]
        self.trials = Trials(judgements.responses, self.items, people)
        self.trial_columns = self.trials.names("trial")

    @cached_property
    def values(self) -> dict[str, list[str]]:
        """The values of each column that has few enough to choose among."""
        people = self.judgements.participants
        columns = {name: self.items[name] for name in self.attributes}
        columns |= {name: people[name] for name in self.background if people is not None}
        found = {name: sorted(set(column) - {""}) for name, column in columns.items()}
        return {name: v for name, v in found.items() if 1 < len(v) <= MOST_LEVELS_OFFERED}

    @cached_property
    def subsets(self) -> dict[str, tuple[str, str]]:
        pairs = [(name, value) for name, values in self.values.items() for value in values]
        return {f"{name} is {value}": (name, value) for name, value in pairs}

    @property
    def formula(self) -> str:
        if typed := self.fields.get("formula", "").strip():
            return typed
        if not (ticked := self.fields.getlist("predictor")):
            raise UserError("Tick at least one predictor, or write a formula.")
        return (" * " if "interactions" in self.fields else " + ").join(map(quoted, ticked))

    def safe_default(self) -> Specification:
        judgements, method = self.judgements, self.fields.get("method")
        name, value = self.subsets.get(self.fields.get("subset", ""), ("", ""))
        variables = parse(self.formula).variables
        default = Specification(
            method=next(
                (known for known in self.methods if known == method),
                default_method(judgements.responses),
            ),
            fixed=self.formula,
            factors={name: () for name in judgements.definition.levels if name in variables},
            subset={name: (value,)} if name else {},
        )
        self.suggested: RandomStructure = suggest_structure(self.trials, default)
        offered = [*self.suggested.intercepts, *judgements.groupings, *self.background]
        self.groups = list(dict.fromkeys(["participant", "item", *offered]))
        return default

    @cached_property
    def factors(self) -> list[str]:
        """The formula's predictors that can be factors."""
        return [name for name in parse(self.formula).variables if name in self.values]

    @cached_property
    def slopes(self) -> dict[str, tuple[str, tuple[str, ...]]]:
        terms = parse(self.formula).terms
        usual = [(group, term) for group in ("participant", "item") for term in terms]
        return {f"{written(t)} by {g}": (g, t) for g, t in [*self.suggested.slopes, *usual]}

    def specification(self, default: Specification) -> Specification:
        random = tuple(name for name in self.groups if name in self.fields.getlist("random"))
        if not random:
            raise UserError("Tick at least one grouping factor, such as participant.")
        levels = {}
        for number, name in enumerate(self.factors):
            lines = self.fields.get(f"order-{number}", "").splitlines()
            if order := tuple(line.strip() for line in lines if line.strip()):
                variable = self.trials.predictor(name, order)
                variable.factor(variable.known())
                levels[name] = order
        slopes = [s for label, s in self.slopes.items() if label in self.fields.getlist("slope")]
        changes = {
            "levels": levels,
            "factors": {n: () for n in self.factors if n in self.fields.getlist("factor")},
            "title": " ".join(self.fields.get("title", "").split())[:200] or default.fixed,
        }
        if (set(random), slopes) != (set(self.suggested.intercepts), self.suggested.slopes):
            chosen = tuple(Slope(group=group, term=written(term)) for group, term in slopes)
            changes |= {"random": random, "slopes": chosen, "safeguards": True}
        return default.model_copy(update=changes)
