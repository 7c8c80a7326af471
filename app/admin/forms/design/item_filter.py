"""Controls for a block's `only`: the values that its items may have in each column."""

from collections import Counter
from typing import Any

from wordlikeness.admin.forms.fields import lines_of, text_area, tick_boxes
from wordlikeness.admin.forms.settings import StudyForm, Values
from wordlikeness.design.definition import Block, StudyDefinition

MOST_BOXES = 30  # a column with more values has them typed
OWN_GROUP = "{group}"


class ItemFilter:
    def __init__(self, definition: StudyDefinition, block: Block) -> None:
        self.only, self.groups = block.only, definition.groups
        columns = dict.fromkeys([*definition.attribute_names, "item", *block.only])
        rows = [item.cells for item in definition.items]
        self.counts = {
            column: Counter(filter(None, (row.get(column, "").strip() for row in rows)))
            for column in columns
        }
        self.names = {column: f"only-{column}" for column in columns}

    def make_fields(self) -> dict[str, Any]:
        return {
            name: self._make_field(column, f"only-{number}")
            for number, (column, name) in enumerate(self.names.items())
        }

    def stored_values(self) -> Values:
        values: Values = {}
        for column, name in self.names.items():
            allowed = self.only.get(column, ())
            values[name] = list(allowed) if self._has_boxes(column) else "\n".join(allowed)
        return values

    def read(self, form: StudyForm) -> dict[str, Any]:
        only: dict[str, Any] = dict(self.only)
        for column, name in self.names.items():
            if form.edited(name):
                only[column] = self.read_column(form, column)
        return {column: values for column, values in only.items() if values}

    def read_column(self, form: StudyForm, column: str) -> list[str]:
        field = form[self.names[column]]
        return list(field.data or ()) if self._has_boxes(column) else lines_of(field)

    def _has_boxes(self, column: str) -> bool:
        return len(self.counts[column]) <= MOST_BOXES

    def _make_field(self, column: str, html_id: str) -> Any:
        label, counts = f"Items whose {column} is", self.counts[column]
        if not self._has_boxes(column):
            hint = f"One a line, such as {next(iter(counts))}."
            return text_area(label, description=hint, id=html_id, render_kw={"rows": 3})
        labels = {value: f"{value} ({count})" for value, count in counts.items()}
        if any(group in counts for group in self.groups):
            labels[OWN_GROUP] = "the name of the participant's group"
        others = {value: value for value in self.only.get(column, ()) if value not in labels}
        return tick_boxes(label, labels | others, id=html_id)
