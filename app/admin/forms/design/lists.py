"""The design of the lists, the scale and the layout."""

from typing import Any

from wtforms import IntegerField, RadioField, SelectField, StringField, TextAreaField
from wtforms.validators import InputRequired, NumberRange, Optional

from wordlikeness.admin.formats import options
from wordlikeness.admin.forms.base import tidy_text
from wordlikeness.admin.forms.design.extras import pair_in, trials_as_text
from wordlikeness.admin.forms.settings import StudyForm, Values, choices_from, lines_of
from wordlikeness.design.definition import MAX_PARTICIPANTS
from wordlikeness.design.tasks import TASKS, Task
from wordlikeness.design.tasks.likert import Likert

# Each kind of design: its label, and the settings that it has.
DESIGNS = {
    "every_item": ("Likert: everyone rates every item", ["orders"]),
    "subsets": ("Likert: everyone rates a balanced subset", ["trials", "lists"]),
    "latin_square": (
        "Likert: a Latin square, so that nobody meets two versions of one item",
        ["orders", "set_column", "condition_column"],
    ),
    "every_pair": ("Head to head: every pair, shared out among the participants", []),
    "sampled_pairs": ("Head to head: a balanced sample of pairs", ["trials", "lists"]),
    "given_pairs": ("Head to head: pairs that you give", ["orders", "pairs"]),
}
LAYOUTS = choices_from(
    {
        "trial": "One at a time, with keys and response times",
        "page": "All on one page, as in the paper",
    }
)
POINTS = range(1, 12)
_DESIGN_FIELDS = ("kind", "orders", "trials", "lists", "set_column", "condition_column", "pairs")
_LABEL_FIELDS = {point: f"label-{point}" for point in POINTS}


class ListsForm(StudyForm):
    participants = IntegerField(
        "Usable participants wanted",
        [Optional(), NumberRange(1, MAX_PARTICIPANTS)],
        description="Left empty, one for each list. Those who drop out or are excluded are "
        "replaced.",
    )
    kind = RadioField(
        "Design", choices=choices_from({kind: label for kind, (label, _) in DESIGNS.items()})
    )
    orders = IntegerField("Random orders", [Optional(), NumberRange(1)])
    trials = IntegerField("Trials for each person", [Optional(), NumberRange(1)])
    lists = IntegerField(
        "Lists", [Optional(), NumberRange(1)], description="Left empty, one for each participant."
    )
    pairs = TextAreaField(
        "Pairs",
        description="A pair of item names a line, as in blick / bnick. Two columns pasted from a "
        "spreadsheet will do.",
    )
    points = SelectField("Points", coerce=int, choices=[str(n) for n in POINTS[1:]])
    lowest = SelectField("Point 1 stands on the", choices=["left", "right"])
    layout = RadioField("Trials are shown", choices=LAYOUTS)
    seed = IntegerField(
        "Seed",
        [InputRequired(), NumberRange(0)],
        description="The same seed always gives the same lists.",
    )

    def more_fields(self) -> dict[str, Any]:
        columns = choices_from(options(self.definition.attribute_names, "(choose)"))
        fields = {
            name: SelectField(
                f"Column that names the {role}", choices=columns, validate_choice=False
            )
            for name, role in (("set_column", "item set"), ("condition_column", "condition"))
        }
        for point, name in _LABEL_FIELDS.items():
            fields[name] = StringField(f"Label for {point}", filters=[tidy_text])
        return fields

    @property
    def scale(self) -> Likert:
        """The block's own, or else the one that it would get."""
        fresh = Likert.draft_settings(self.definition.direction == "rtl")
        return Likert.model_validate(self.block.model_dump().get(Likert.settings_key, fresh))

    @property
    def kinds_with_scale(self) -> list[str]:
        return [kind for kind in DESIGNS if self._task_for(kind).settings_key == "scale"]

    def _task_for(self, kind: str) -> type[Task]:
        """The block's own task if the design suits it, or else the first that it does."""
        return next(t for t in (type(self.block.task), *TASKS.values()) if kind in t.designs)

    def stored_values(self) -> Values:
        design, scale = self.block.design, self.scale
        return {
            **{name: getattr(self.definition, name) for name in ("participants", "seed")},
            "layout": self.block.layout,
            **{name: getattr(design, name) for name in _DESIGN_FIELDS},
            "pairs": trials_as_text(design.pairs),
            "points": scale.points,
            "lowest": scale.lowest,
            **{name: scale.labels.get(point) for point, name in _LABEL_FIELDS.items()},
        }

    def changes(self) -> Values:
        changes = {name: self[name].data for name in ("participants", "layout", "seed")}
        if self.edited(*_DESIGN_FIELDS):
            changes |= {"design": self._design(), "task": self._task_for(self.kind.data).name}
        has_scale = self.kind.data in self.kinds_with_scale
        if has_scale and self.edited("kind", "points", "lowest", *_LABEL_FIELDS.values()):
            scale = {"points": self.points.data, "lowest": self.lowest.data}
            changes["scale"] = scale | {"labels": self._labels()}
        return changes

    def _design(self) -> Values:
        _, settings = DESIGNS[self.kind.data]
        design = {name: self[name].data for name in ("kind", *settings) if self[name].data}
        if "pairs" in design:
            design["pairs"] = [pair_in(line) for line in lines_of(self.pairs)]
        return design

    def _labels(self) -> dict[int, str]:
        """Each label stays with its point. Only that of a top point which is cut off moves."""
        top, old_top = self.points.data, self.scale.points
        typed = {point: self[name].data for point, name in _LABEL_FIELDS.items()}
        if typed[old_top] and not typed[top]:
            if top < old_top:
                typed[top] = typed[old_top]
                self.remarks.append(f"“{typed[top]}” now labels point {top}, the highest.")
            else:
                self.remarks.append(
                    f"“{typed[old_top]}” still labels point {old_top}; point {top} has no label."
                )
        return {point: label for point, label in typed.items() if label and point <= top}
