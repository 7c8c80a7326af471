"""The analysis that a study will get, and what to assume in rehearsing it."""

import re
from typing import Any

import wtforms
from wtforms import FloatField, IntegerField, SelectField, StringField, ValidationError
from wtforms.validators import InputRequired, NumberRange, Optional

from wordlikeness.admin.formats import options
from wordlikeness.admin.forms.base import Form
from wordlikeness.admin.forms.fields import choices_from, text_field
from wordlikeness.analysis.regression.expressions import quote_name
from wordlikeness.analysis.rehearsal.assumptions import (
    Analysis,
    Question,
    find_usual_variation,
    read_question,
)
from wordlikeness.db.tables import Study
from wordlikeness.design.definition import StudyDefinition
from wordlikeness.design.group_column import rename_group_column
from wordlikeness.results.rehearsals import LastRehearsal

MOST_LEVELS_OFFERED = 12
METHODS = {"": "The task's own", "ordinal": "Ordinal, for a Likert scale"}


class AnalysisFields(wtforms.Form):  # type: ignore[misc]
    fixed = text_field("Predictors")
    block = SelectField("Block", default="")
    method = SelectField("Method", default="")
    subset = SelectField("Trials to use", default="")

    def offer(self, definition: StudyDefinition) -> None:
        """Fill the menus, and leave out those with nothing to choose."""
        definition = rename_group_column(definition)
        blocks = definition.analysed_blocks
        judged = [item for block in blocks for item in definition.items_in(block)]
        levels = {"group": list(definition.groups)} | {
            name: sorted({item.attributes.get(name, "") for item in judged} - {""})
            for name in definition.attribute_names
        }
        self.subsets = {
            f"{name} is {value}": {name: (value,)}
            for name, values in levels.items()
            if 1 < len(values) <= MOST_LEVELS_OFFERED
            for value in values
        }
        self.subset.choices = choices_from(options(self.subsets, "All"))
        asked = [each.name for each in definition.background if each.kind in ("one", "number")]
        names = [name for name, values in levels.items() if len(values) > 1] + asked
        self.fixed.description = (
            f"Names joined by + or *, from: {', '.join(map(quote_name, names))}."
            if names
            else "Give the items an attribute first, such as their condition."
        )
        self.method.choices = choices_from(METHODS)
        self.block.choices = [block.name for block in blocks]
        if len(blocks) < 2:
            del self.block
        if not any("ordinal" in block.task.methods for block in blocks):
            del self.method

    def read_analysis(self) -> Analysis:
        chosen = {name: self.data.get(name) or None for name in ("block", "method")}
        return Analysis(
            fixed=self.fixed.data, only=self.subsets.get(self.subset.data, {}), **chosen
        )


def show_analysis(analysis: Analysis) -> dict[str, Any]:
    """As the data of `AnalysisFields`."""
    subset = "".join(f"{name} is {values[0]}" for name, values in analysis.only.items())
    return analysis.model_dump(exclude_none=True) | {"subset": subset}


def _number(label: str, description: str = "") -> FloatField:
    return FloatField(label, [Optional(), NumberRange(0)], description=description)


class RehearsalForm(Form, AnalysisFields):
    effect = FloatField(
        "Effect to look for",
        [InputRequired()],
        description="The smallest that would matter: from the first level to the last, or for one "
        "SD of a number. In residual SDs for ratings, and logits for choices. As a rough guide, "
        "0.2 is small and 0.8 large.",
    )
    sizes = text_field(
        "Numbers of participants",
        description="Such as 20 40 60. Left empty, it looks for the number that reaches 80%.",
    )
    term = text_field(
        "Term that has the effect",
        description="By default the highest interaction, or else the first predictor.",
    )
    pilot = SelectField("Take the variation from", coerce=int, default=0)
    participant_sd = _number("SD of participants")
    item_sd = _number("SD of items")
    cluster_sd = _number("SD of onsets, tails or sets")
    slope_sd = _number("SD of the effect among participants")
    item_slope_sd = _number("SD of the effect among items")
    baseline = FloatField("Typical rating, or share of successes", [Optional()])
    residual_sd = _number("Residual SD, in points of the scale")
    minutes = _number("Minutes for one person")
    hourly_pay = _number("Pay for an hour")
    fee = _number("Recruiter's fee, in percent")
    runs = IntegerField("Simulated studies for each number", [Optional()])

    def __init__(
        self, definition: StudyDefinition, pilots: list[Study], last: LastRehearsal | None
    ) -> None:
        data = {name: Question.model_fields[name].default for name in ("hourly_pay", "fee")}
        if last:
            data = show_analysis(last.question) | last.question.variation.model_dump()
            data |= {"sizes": " ".join(map(str, last.question.participants))}
            data |= {"pilot": last.pilot_id or 0}
        super().__init__(data=data)
        self.offer(definition)
        if len(definition.analysed_blocks) == 1:
            for name, usual in find_usual_variation(definition.analysed_blocks[0]):
                self[name].render_kw = {"placeholder": "" if usual is None else f"{usual:.3g}"}
        self.pilots = {pilot.id: pilot for pilot in pilots}
        self.pilot.choices = choices_from({0: "The usual values"} | {p.id: p.slug for p in pilots})

    def validate_fixed(self, field: StringField) -> None:
        if not field.data:
            raise ValidationError("Name at least one predictor.")

    def validate_sizes(self, field: StringField) -> None:
        if not re.fullmatch(r"[0-9,;\s]{0,100}", field.data):
            raise ValidationError("Give whole numbers, with spaces between them.")

    def read_question(self) -> Question:
        others = self.data.keys() - {"sizes", "subset", "pilot"}
        sizes = {"participants": re.findall(r"[0-9]+", self.sizes.data)}
        analysis = self.read_analysis().model_dump()
        return read_question({name: self.data[name] for name in others} | sizes | analysis)
