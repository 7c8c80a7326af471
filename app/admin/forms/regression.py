"""The two steps of adding a regression: its predictors, and then its random effects."""

from contextlib import suppress
from itertools import chain

import pandas as pd
from wtforms import (
    BooleanField,
    FieldList,
    RadioField,
    SelectField,
    SelectMultipleField,
    StringField,
    SubmitField,
    ValidationError,
)
from wtforms.widgets import CheckboxInput

from wordlikeness.admin.forms.base import Form
from wordlikeness.admin.forms.fields import choices_from, lines_of, text_area, text_field
from wordlikeness.analysis.regression.defaults import default_method
from wordlikeness.analysis.regression.expressions import Call, parse_expression, quote_name, write
from wordlikeness.analysis.regression.fitter import Fitter
from wordlikeness.analysis.regression.formula import parse, parse_model, write_term
from wordlikeness.analysis.regression.model import Model
from wordlikeness.analysis.regression.offer import RandomStructure, suggest_structure
from wordlikeness.analysis.regression.specification import CannotFit, Slope, Specification
from wordlikeness.analysis.regression.trials import Trials
from wordlikeness.analysis.regression.variables import sort_levels
from wordlikeness.models.errors import UserError
from wordlikeness.results.judgements import Judgements
from wordlikeness.results.regressions import add_predictions, read_responses_as_given, suit_to_block

METHODS = {
    "linear": "Linear: ratings, times or other numbers",
    "ordinal": "Ordinal: ratings as ordered categories",
    "logistic": "Logistic: two answers, such as yes and no or right and wrong",
    "paired": "Paired: the choice, from the difference between the two items",
    "split": "Split: each trial as two rows, as in the paper (complete round robins only)",
}
CODINGS = {
    "": "With the one before if there is an order, else with the first",
    "treatment": "Each with the first level (treatment coding)",
    "sum": "Each with the mean of all levels (sum coding)",
    "successive": "Each with the one before (successive differences)",
}
MOST_LEVELS_OFFERED = 30
MAX_TITLE = 200


class PredictorsForm(Form):
    predictor = SelectMultipleField(option_widget=CheckboxInput())
    interactions = BooleanField("Add the interactions of the ticked predictors")
    formula = text_field(
        "Or write a formula",
        description="Names joined by + * and : as in R, such as sonority * proficiency. Or a whole "
        "model for lme4: log(rating) ~ sonority + (1 + sonority | participant) + (1 | item). "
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
        self.trials = Trials(read_responses_as_given(judgements), items, judgements.participants)
        self.background = [n for n in self.trials.names("participant") if n != "participant"]
        own = [*judgements.definition.attribute_names, *self.background]
        self.sections = {
            "Attributes of the items": judgements.definition.attribute_names,
            "Background answers": self.background,
            "Columns of the trials": self.trials.names("trial"),
        }
        self.models = [name for name in items if name not in judgements.items]
        self.subsets = {
            f"{name} is {value}": {name: (value,)}
            for name in own
            for value in self.list_levels(name)
        }
        self.predictor.choices = [*chain(*self.sections.values()), *self.models]
        others = ("linear", "ordinal", "logistic") if self.trials.rated else ("split", "linear")
        self.method.choices = choices_from({name: METHODS[name] for name in (method, *others)})
        self.subset.choices = choices_from({"": "All"} | {label: label for label in self.subsets})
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

    @property
    def text(self) -> str:
        sign = " * " if self.interactions.data else " + "
        return str(self.formula.data or sign.join(map(quote_name, self.predictor.data)))

    def specification(self) -> Specification:
        """With no order of levels yet. Without random terms, it gets those of the design."""
        start = Specification(
            method=self.method.data, subset=self.subsets.get(self.subset.data, {})
        )
        match parse_expression(self.text):
            case Call("~") if parse_model(self.text).bars:
                changes: dict[str, object] = {"formula": self.text}
            case Call("~", (response, fixed)):
                changes = {"response": write(response), "fixed": write(fixed)}
            case _:
                ordered = self.judgements.definition.levels
                names = [name for name in parse(self.text).columns if name in ordered]
                changes = {"fixed": self.text, "factors": dict.fromkeys(names, ())}
        return suit_to_block(start.model_copy(update=changes), self.judgements)


class RandomEffectsForm(Form):
    """Starts from what the design calls for. Raises UserError if the predictors will not do."""

    random = SelectMultipleField("Random intercepts", option_widget=CheckboxInput())
    slope = SelectMultipleField("Random slopes (uncorrelated)", option_widget=CheckboxInput())
    factor = SelectMultipleField(
        "Numbers to treat as factors",
        option_widget=CheckboxInput(),
        description="Otherwise they are fitted as a line.",
    )
    order = FieldList(text_area())
    coding = FieldList(SelectField(choices=choices_from(CODINGS), default=""))
    title = text_field("Title (optional)")

    def __init__(self, first: PredictorsForm) -> None:
        self.start, self.trials = first.specification(), first.trials
        formula, saved_orders = self.start.parse(), first.judgements.definition.levels
        self.text, is_written = first.text, bool(self.start.formula)
        _check_model(self.trials, self.start)
        if is_written:
            self.suggested, saved_orders, usual = RandomStructure([], []), {}, []
        else:
            self.suggested = suggest_structure(self.trials, self.start)
            usual = [(group, term) for group in ("participant", "item") for term in formula.terms]
        self.slopes = {
            f"{write_term(term)} by {group}": Slope(group=group, term=write_term(term))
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
        self.random.choices = (
            [] if is_written else list(dict.fromkeys(["participant", "item", *groups]))
        )
        self.slope.choices = list(self.slopes)
        self.factor.choices = [
            name
            for name in formula.columns
            if name in (*self.orderable, *self.start.factors)
            and self.trials.predictor(name).numbers is not None
        ]
        while len(self.coding) < len(self.order):
            self.coding.append_entry()
        for name, field, coding in zip(self.orderable, self.order, self.coding, strict=False):
            field.label.text = f"Order of {name}"
            field.description = (
                "Optional: a level a line, the lowest or the baseline first. The values: "
                f"{', '.join(first.list_levels(name))}."
            )
            coding.label.text = f"Compare the levels of {name}"
            if name in self.factor.choices:
                coding.description = "Only if it is a factor. Choosing a coding makes it one."

    def validate_random(self, field: SelectMultipleField) -> None:
        if field.choices and not field.data:
            raise ValidationError("Tick at least one grouping factor, such as participant.")

    def validate_order(self, fields: FieldList) -> None:
        for name, field in zip(self.orderable, fields, strict=False):
            with self.errors_shown(field):
                predictor = self.trials.predictor(name, tuple(lines_of(field)))
                predictor.factor(predictor.known() & self.trials.within(self.start.subset))
            fields.errors.extend(field.errors)

    def specification(self) -> Specification:
        coded: dict[str, dict[str, tuple[str, ...]]] = {"successive": {}, "sum": {}}
        coded["treatment"] = dict.fromkeys(self.factor.data or (), ())
        for name, field, coding in zip(self.orderable, self.order, self.coding, strict=False):
            order = tuple(lines_of(field))
            if coding.data == "successive" and not order:
                column = self.trials.predictor(name, ())
                order = tuple(column.factor(column.known())[0])
            if coding.data or order:
                coded[coding.data or "successive"][name] = order
        changes: dict[str, object] = {
            "levels": coded["successive"],
            "factors": coded["treatment"],
            "sums": coded["sum"],
            "title": " ".join((self.title.data or self.text).split())[:MAX_TITLE],
        }
        # Ticks left as they came stay with the design, and follow it as more answers come in.
        if any(
            set(self[name].data or ()) != set(self.defaults[name]) for name in ("random", "slope")
        ):
            changes["random"] = tuple(self.random.data)
            changes["slopes"] = tuple(self.slopes[label] for label in self.slope.data)
            changes["safeguards"] = True
        return self.start.model_copy(update=changes)


class ControlForm(Form):
    model = SelectField()

    def __init__(self, models: list[str]) -> None:
        super().__init__()
        self.model.choices = models


def _check_model(trials: Trials, specification: Specification) -> None:
    """A mistake is said now. Too few answers are not one, since more may come."""
    with suppress(CannotFit):
        model = Model(trials, specification)
        _ = model.outcome
        if specification.formula:
            Fitter(model)
