"""The forms that change a study's items."""

import hashlib
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from wtforms import BooleanField, FileField, HiddenField, SubmitField, TextAreaField
from wtforms.validators import DataRequired, Length

from wordlikeness.admin.forms.base import Form
from wordlikeness.admin.forms.fields import lines_of, text_field
from wordlikeness.admin.forms.settings import StudyForm, Values
from wordlikeness.design.definition import Item, StudyDefinition, nfc
from wordlikeness.design.drafts import orderable_levels
from wordlikeness.design.item_updates import ItemUpdate, plan_item_update
from wordlikeness.models.errors import UserError


class ItemsFileForm(Form):
    items = FileField("Items", description="A spreadsheet (.xlsx), or a CSV or TSV file.")
    items_text = TextAreaField("Or paste them")


class LevelsForm(StudyForm):
    """The order of each attribute's levels."""

    order = SubmitField("Save the order")

    def __init__(self, definition: StudyDefinition) -> None:
        self.levels = orderable_levels(definition)
        super().__init__(definition)

    @property
    def attributes(self) -> dict[str, str]:
        """The attribute that each field puts in order."""
        return {f"order-{number}": name for number, name in enumerate(self.levels)}

    def more_fields(self) -> dict[str, Any]:
        fields = {
            field: TextAreaField(f"Order of {name}", description=", ".join(self.levels[name]))
            for field, name in self.attributes.items()
        }
        return fields | {f"{field}-of": HiddenField() for field in self.attributes}

    def stored_values(self) -> Values:
        orders = self.definition.levels
        values = {field: "\n".join(orders.get(name, ())) for field, name in self.attributes.items()}
        return values | {f"{field}-of": name for field, name in self.attributes.items()}

    def rows(self) -> Iterable[tuple[str, list[str]]]:
        return [(f"{field}-of", [field]) for field in self.attributes]

    def problems(self) -> Iterable[tuple[str, str]]:
        for field, name in self.attributes.items():
            order, values = lines_of(self[field]), self.levels[name]
            if self.edited(field) and order and sorted(map(nfc, order)) != sorted(values):
                wanted = f"each of these on a line of its own: {', '.join(values)}"
                yield field, f"The order of {name} must have {wanted}."

    def changes(self) -> Values:
        orders = {name: lines_of(self[field]) for field, name in self.attributes.items()}
        return {"levels": {name: list(map(nfc, order)) for name, order in orders.items() if order}}


class ShownTextForm(StudyForm):
    """Corrects what one item shows. Its name stays, since the answers are stored under it."""

    text = text_field("Show it as", [DataRequired(), Length(max=1000)])

    def __init__(self, definition: StudyDefinition, name: str) -> None:
        self.name = name
        super().__init__(definition)

    def stored_values(self) -> Values:
        return {"text": self.definition.shown(self.name)}

    def changes(self) -> Values:
        text = "" if self.text.data == self.name else self.text.data
        items = [
            item.model_copy(update={"text": text}) if item.name == self.name else item
            for item in self.definition.items
        ]
        return {"items": items}


class ItemUpdateForm(Form):
    """Confirms what an uploaded table will do to the items."""

    items_seen = HiddenField()
    skip_others = BooleanField("Leave out the rows that are not among this study's items")
    review = SubmitField("Show the changes")

    def __init__(self, definition: StudyDefinition, judged: bool) -> None:
        super().__init__()
        self.definition, self.judged = definition, judged
        now = hashlib.sha256(repr((definition.items, definition.levels)).encode()).hexdigest()
        self._outdated = self.items_seen.data not in (None, "", now)
        self.items_seen.data = now

    def plan(self, items: Sequence[Item], columns: Collection[str]) -> ItemUpdate:
        if self.judged and self.skip_others.data:
            known = {nfc(item.name) for item in self.definition.items}
            items = [item for item in items if nfc(item.name) in known]
        return plan_item_update(self.definition, items, columns, self.judged)

    def confirm(self, update: ItemUpdate) -> None:
        if self._outdated:
            raise UserError(
                "Nothing was saved: someone else has changed the items since this page was shown. "
                "Check the changes below, then save again."
            )
        if update.obstacles:
            raise UserError(" ".join(["Nothing was saved.", *update.obstacles]))
