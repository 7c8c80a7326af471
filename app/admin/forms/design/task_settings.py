"""Controls for a task's settings, drawn from the fields of its class."""

from typing import Any, Literal, get_args, get_origin

from wtforms import BooleanField, FloatField, IntegerField, SelectField
from wtforms.validators import Optional
from wtforms.widgets import NumberInput

from wordlikeness.admin.forms.fields import lines_of, text_area, text_field
from wordlikeness.admin.forms.settings import StudyForm, Values
from wordlikeness.design.tasks import Task

# Every other control is called TASK-SETTING.
_SHORT_NAMES = {"likert-points": "points", "likert-lowest": "lowest", "likert-labels": "label"}
MOST_CHOICES = 12  # whole numbers in a narrower range than this are offered as a menu


class Setting:
    """A setting that is typed as one line."""

    def __init__(self, task: type[Task], key: str) -> None:
        self.task, self.key, self.info = task, key, task.model_fields[key]
        self.name = _name_control(task, key)
        self.label = self.info.title or key.replace("_", " ").capitalize()
        self.hint = self.info.description or ""
        self.depends_on = [self.name]  # the controls from which it is read

    def make_field(self) -> Any:
        return text_field(self.label, description=self.hint)

    def show(self, value: Any) -> Any:
        return value

    def read(self, form: StudyForm) -> Any:
        """What was typed; None leaves the setting at its default."""
        typed = form[self.name].data
        return None if typed == "" else typed

    def find_problem(self, form: StudyForm) -> str | None:
        return None

    # A setting may have several controls.

    def make_fields(self) -> dict[str, Any]:
        return {self.name: self.make_field()}

    def show_all(self, value: Any) -> Values:
        return {self.name: self.show(value)}

    @property
    def conditions(self) -> dict[str, str]:
        """By each control's name, its `data-when`, which is empty if it always shows."""
        return {self.name: ""}


class Switch(Setting):
    def make_field(self) -> Any:
        return BooleanField(self.label, description=self.hint)


class OneOf(Setting):
    def make_field(self) -> Any:
        choices = list(get_args(self.info.annotation))
        return SelectField(self.label, choices=choices, description=self.hint)


class WholeNumber(Setting):
    def make_field(self) -> Any:
        if numbers := _list_range(self.task, self.key):
            choices = [str(number) for number in numbers]
            return SelectField(self.label, coerce=int, choices=choices, description=self.hint)
        return IntegerField(self.label, [Optional()], description=self.hint)


class Number(Setting):
    def make_field(self) -> Any:
        widget = NumberInput(step="any")
        return FloatField(self.label, [Optional()], description=self.hint, widget=widget)

    def show(self, value: Any) -> Any:
        return value if value is None or value % 1 else int(value)


class Words(Setting):
    def show(self, value: Any) -> str:
        return " ".join(value or ())

    def read(self, form: StudyForm) -> list[str]:
        return list(form[self.name].data.split())


class Table(Setting):
    """A line is `key = text`. A text alone is its own key."""

    def make_field(self) -> Any:
        return text_area(self.label, description=self.hint, render_kw={"rows": 3})

    def show(self, value: Any) -> str:
        entries = (value or {}).items()
        return "\n".join(text if key == text else f"{key} = {text}" for key, text in entries)

    def read(self, form: StudyForm) -> dict[str, str]:
        lines = (line.partition("=") for line in lines_of(form[self.name]))
        return {key.strip("{} \t"): text.strip() or key.strip() for key, _, text in lines}

    def find_problem(self, form: StudyForm) -> str | None:
        if form.edited(self.name) and len(self.read(form)) < len(lines_of(form[self.name])):
            return "Two lines begin with the same thing."
        return None


class NumberedTexts(Setting):
    """A control for each number from 1 to the setting that `one_for_each` names."""

    def __init__(self, task: type[Task], key: str, counted_by: str) -> None:
        super().__init__(task, key)
        self.counter = _name_control(task, counted_by)
        self.most = _list_range(task, counted_by)[-1]
        self.names = {number: f"{self.name}-{number}" for number in range(1, self.most + 1)}
        self.depends_on = [self.counter, *self.names.values()]

    def make_fields(self) -> dict[str, Any]:
        return {name: text_field(f"{self.label} {number}") for number, name in self.names.items()}

    def show_all(self, value: Any) -> Values:
        return {name: value.get(number) for number, name in self.names.items()}

    @property
    def conditions(self) -> dict[str, str]:
        return {
            name: f"{self.counter}={','.join(map(str, range(number, self.most + 1)))}"
            for number, name in self.names.items()
        }

    def read(self, form: StudyForm) -> dict[int, str]:
        """Each text stays with its point. Only that of a top point which is cut off moves."""
        top, old_top = form[self.counter].data, form.stored[self.counter]
        typed = {number: form[name].data for number, name in self.names.items()}
        if typed[old_top] and not typed[top]:
            if top < old_top:
                typed[top] = typed[old_top]
                form.remarks.append(f"“{typed[top]}” now labels point {top}, the highest.")
            else:
                form.remarks.append(
                    f"“{typed[old_top]}” still labels point {old_top}; point {top} has no label."
                )
        return {number: text for number, text in typed.items() if text and number <= top}


_BY_TYPE: dict[Any, type[Setting]] = {
    bool: Switch,
    Literal: OneOf,
    int: WholeNumber,
    float: Number,
    tuple: Words,
    dict: Table,
}


def list_settings(task: type[Task]) -> list[Setting]:
    settings: list[Setting] = []
    for key, info in task.model_fields.items():
        extra = info.json_schema_extra
        if isinstance(extra, dict) and "one_for_each" in extra:
            settings.append(NumberedTexts(task, key, str(extra["one_for_each"])))
        else:
            kind = get_origin(info.annotation) or info.annotation
            settings.append(_BY_TYPE.get(kind, Setting)(task, key))
    return settings


def _name_control(task: type[Task], key: str) -> str:
    name = f"{task.name}-{key}"
    return _SHORT_NAMES.get(name, name)


def _list_range(task: type[Task], key: str) -> range:
    """The values of a whole number, if they are few."""
    limits = {
        end: getattr(limit, end)
        for limit in task.model_fields[key].metadata
        for end in ("ge", "le")
        if hasattr(limit, end)
    }
    if len(limits) == 2 and limits["le"] - limits["ge"] < MOST_CHOICES:
        return range(limits["ge"], limits["le"] + 1)
    return range(0)
