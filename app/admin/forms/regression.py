"""The two steps of adding a regression: its predictors, and then its random effects."""

import pandas as pd
from wtforms import (
    BooleanField,
    FieldList,
    RadioField,
    SelectField,
    SelectMultipleField,
    StringField,
    SubmitField,
    TextAreaField,
    ValidationError,
)
from wtforms.widgets import CheckboxInput

from wordlikeness.admin.forms.base import Form, tidy_text
from wordlikeness.analysis.regression.defaults import default_method
from wordlikeness.analysis.regression.expressions import quoted
from wordlikeness.analysis.regression.formula import parse, written
from wordlikeness.analysis.regression.offer import suggest_structure
from wordlikeness.analysis.regression.specification import Slope, Specification
from wordlikeness.analysis.regression.trials import Trials, sort_levels
from wordlikeness.models.errors import UserError
from wordlikeness.results.judgements import Judgements
from wordlikeness.results.regressions import add_predictions

METHODS = {  # each default, with the methods that suit the same responses
    "linear": [
        ("linear", "Linear: ratings as numbers"),
        ("ordinal", "Ordinal: ratings as ordered categories"),
    ],
    "paired": [
        ("paired", "Paired: the choice, from the difference between the two items"),
        ("split", "Split: each trial as two rows, as in the paper (complete round robins only)"),
    ],
}
MOST_LEVELS_OFFERED = 30
MAX_TITLE = 200


class PredictorsForm(Form):
    predictor = SelectMultipleField(option_widget=CheckboxInput())
    interactions = BooleanField("Add the interactions of the ticked predictors")
    formula = StringField(
        "Or write a formula",
        filters=[tidy_text],
        description="Names joined by + * and : as in R, such as sonority * proficiency. "
        "Put a model's name in backticks: `bigram:syl`.",
    )
    method = RadioField("Method")
    subset = SelectField("Trials to use", default="")
    fit = SubmitField()  # pressed in the second step, which sends this one's answers again

    def __init__(self, judgements: Judgements, predictions: pd.DataFrame) -> None:
        assert judgements.responses is not None
        method = default_method(judgements.responses)
        super().__init__(method=method)
        items = add_predictions(judgements.items, predictions)
        self.judgements = judgements
        self.trials = Trials(judgements.responses, items, judgements.participants)
        self.background = [n for n in self.trials.names("participant") if n != "participant"]
        own = [*judgements.definition.attribute_names, *self.background]
        self.sections = {
            "Attributes of the items": judgements.definition.attribute_names,
            "Background answers": self.background,
            "Columns of the trials": self.trials.names("trial"),
            "Models' predictions": [name for name in items if name not in judgements.items],
        }
        self.subsets = {
            f"{name} is {value}": {name: (value,)}
            for name in own
            for value in self.list_levels(name)
        }
        self.predictor.choices = [name for names in self.sections.values() for name in names]
        self.method.choices = METHODS[method]
        self.subset.choices = [("", "All"), *((label, label) for label in self.subsets)]
        if not self.trials.rated:
            self.subset.description = "In a pair, both items must match."

    def list_levels(self, name: str) -> list[str]:
        """A column's values, if it has few enough to choose among."""
        try:
            values = set(self.trials.group(name, keep_blank=True).cells) - {""}
        except UserError:  # both items and participants have it: said if it is used
            return []
        return sort_levels(values) if 1 < len(values) <= MOST_LEVELS_OFFERED else []

    def validate_formula(self, field: StringField) -> None:
        if not (field.data or self.predictor.data):
            raise ValidationError("Tick at least one predictor, or write a formula.")

    def specification(self) -> Specification:
        """With the random effects that the design calls for, and no order of levels yet."""
        sign = " * " if self.interactions.data else " + "
        fixed = self.formula.data or sign.join(map(quoted, self.predictor.data))
        ordered = self.judgements.definition.levels
        return Specification(
            method=self.method.data,
            fixed=fixed,
            factors={name: () for name in parse(fixed).columns if name in ordered},
            subset=self.subsets.get(self.subset.data, {}),
        )


class RandomEffectsForm(Form):
    """Starts from what the design calls for. Raises UserError if the predictors will not do."""

    random = SelectMultipleField("Random intercepts", option_widget=CheckboxInput())
    slope = SelectMultipleField("Random slopes (uncorrelated)", option_widget=CheckboxInput())
    factor = SelectMultipleField(
        "Numbers to treat as factors",
        option_widget=CheckboxInput(),
        description="Otherwise they are fitted as a line.",
    )
    order = FieldList(TextAreaField(filters=[tidy_text]))
    title = StringField("Title (optional)", filters=[tidy_text])

    def __init__(self, first: PredictorsForm) -> None:
        self.start, self.trials = first.specification(), first.trials
        formula, saved_orders = parse(self.start.fixed), first.judgements.definition.levels
        self.suggested = suggest_structure(self.trials, self.start)
        usual = [(group, term) for group in ("participant", "item") for term in formula.terms]
        self.slopes = {
            f"{written(term)} by {group}": Slope(group=group, term=written(term))
            for group, term in [*self.suggested.slopes, *usual]
        }
        self.orderable = [name for name in formula.columns if first.list_levels(name)]
        self.defaults = {
            "random": self.suggested.intercepts,
            "slope": list(self.slopes)[: len(self.suggested.slopes)],
            "order": ["\n".join(saved_orders.get(name, ())) for name in self.orderable],
            "factor": list(self.start.factors),
        }
        if first.fit.data:
            super().__init__()
        else:
            super().__init__(formdata=None, data=self.defaults)
        groups = [*self.suggested.intercepts, *first.judgements.groupings, *first.background]
        self.random.choices = list(dict.fromkeys(["participant", "item", *groups]))
        self.slope.choices = list(self.slopes)
        self.factor.choices = [
            name
            for name in formula.columns
            if name in (*self.orderable, *self.start.factors)
            and self.trials.predictor(name).numbers is not None
        ]
        for name, field in zip(self.orderable, self.order, strict=False):
            field.label.text = f"Order of {name}"
            field.description = (
                "A level a line, lowest first, to compare each level with the one before. Left "
                "empty, a factor's levels are each compared with the first. The values: "
                f"{', '.join(first.list_levels(name))}."
            )

    def validate_random(self, field: SelectMultipleField) -> None:
        if not field.data:
            raise ValidationError("Tick at least one grouping factor, such as participant.")

    def validate_order(self, fields: FieldList) -> None:
        for name, field in zip(self.orderable, fields, strict=False):
            with self.errors_shown(field):
                predictor = self.trials.predictor(name, _lines_of(field))
                predictor.factor(predictor.known() & self.trials.within(self.start.subset))
            fields.errors.extend(field.errors)

    def specification(self) -> Specification:
        orders = zip(self.orderable, map(_lines_of, self.order), strict=False)
        changes: dict[str, object] = {
            "levels": {name: order for name, order in orders if order},
            "factors": dict.fromkeys(self.factor.data, ()),
            "title": " ".join(self.title.data.split())[:MAX_TITLE] or self.start.fixed,
        }
        # Ticks left as they came stay with the design, and follow it as more answers come in.
        if any(set(self[name].data) != set(self.defaults[name]) for name in ("random", "slope")):
            changes["random"] = tuple(self.random.data)
            changes["slopes"] = tuple(self.slopes[label] for label in self.slope.data)
            changes["safeguards"] = True
        return self.start.model_copy(update=changes)


def _lines_of(field: TextAreaField) -> tuple[str, ...]:
    return tuple(line.strip() for line in field.data.splitlines() if line.strip())
