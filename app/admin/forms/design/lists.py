"""One block: its task, items, prompt, design, timing and media."""

from collections.abc import Iterable
from typing import Any

from wtforms import BooleanField, IntegerField, RadioField, SelectField
from wtforms.validators import InputRequired, NumberRange, Optional

from wordlikeness.admin.formats import options
from wordlikeness.admin.forms.design.block import BlockForm, pair_in, trials_as_text
from wordlikeness.admin.forms.design.item_filter import ItemFilter
from wordlikeness.admin.forms.design.task_settings import Setting, list_settings
from wordlikeness.admin.forms.fields import choices_from, lines_of, text_area, text_field
from wordlikeness.admin.forms.settings import Values
from wordlikeness.design.blocks import SHORTEST_MS, Audio, Timing
from wordlikeness.design.definition import MAX_PARTICIPANTS
from wordlikeness.design.mistakes import Place
from wordlikeness.design.new_blocks import list_default_questions, start_settings, suggest_prompt
from wordlikeness.design.tasks import TASKS, Task

# Each kind of design: its label, and the settings that it has.
DESIGNS = {
    "every_item": ("Everyone gets every item", ["orders"]),
    "subsets": ("Everyone gets a balanced subset", ["trials", "lists"]),
    "latin_square": (
        "A Latin square, so that nobody meets two versions of one item",
        ["orders", "set_column", "condition_column"],
    ),
    "every_pair": ("Every pair, shared out among the participants", []),
    "sampled_pairs": ("A balanced sample of pairs", ["trials", "lists"]),
    "given_pairs": ("Pairs that you give", ["orders", "pairs"]),
}
LAYOUTS = {
    "trial": "One at a time, with keys and response times",
    "page": "All on one page, as in the paper",
}
_DESIGN_FIELDS = ("kind", "orders", "trials", "lists", "set_column", "condition_column", "pairs")
_TEXTS = ("instructions", "prompt", "correct", "picture")
_AS_STORED = ("layout", "repeat", "feedback")
_OF_THE_STUDY = ("participants", "seed", "require_javascript", "headphone_check")
_NEVER_FROZEN = ("participants", "instructions", "prompt", "unanalysed", "require_javascript")


def _number(label: str, lowest: int = 1, description: str = "") -> Any:
    return IntegerField(label, [Optional(), NumberRange(lowest)], description=description)


class ListsForm(BlockForm):
    task = SelectField("Task", choices=choices_from({n: t.title for n, t in TASKS.items()}))
    prompt = text_area(
        "Prompt",
        description="Left empty, the question under Texts. **Bold** works, and a name in braces "
        "is filled in from the item's row.",
    )
    instructions = text_area(
        "Instructions", description="A page of their own before this block, in Markdown."
    )
    unanalysed = BooleanField("Leave this block out of the results, as for practice")
    correct = text_field(
        "Right answer",
        description="The column that has it, in braces, or one answer for every item.",
    )
    feedback = BooleanField("Tell people whether they were right")

    kind = RadioField(
        "Design", choices=choices_from({kind: label for kind, (label, _) in DESIGNS.items()})
    )
    orders = _number("Random orders")
    trials = _number("Trials for each person")
    lists = _number("Lists", description="Left empty, one for each participant.")
    pairs = text_area(
        "Pairs",
        description="A pair of item names a line, as in blick / bnick. Two columns pasted from "
        "a spreadsheet will do.",
    )
    repeat = IntegerField("Times that each item comes", [InputRequired(), NumberRange(1)])
    layout = RadioField("Trials are shown", choices=choices_from(LAYOUTS))

    fixation_ms = _number("Fixation cross, in ms", 0)
    show_ms = _number("Word shown for, in ms")
    deadline_ms = _number("Deadline, in ms")
    gap_ms = _number("Gap between trials, in ms", 0)
    break_every = _number("Trials between breaks")

    audio = BooleanField("Play recordings in this block")
    show_text = BooleanField("Show the written words as well")
    autoplay = BooleanField("Play each trial by itself, after one first click")
    plays = _number("Most plays for a trial")
    recordings = text_area(
        "Recordings in a row",
        description="Left empty, the item's own. One a line: {a}, {b} and {item} make an ABX "
        "trial from the columns a and b.",
    )
    picture = text_field(
        "Picture", description="A file's name, or in braces the column that has it."
    )

    participants = IntegerField(
        "Usable participants wanted",
        [Optional(), NumberRange(1, MAX_PARTICIPANTS)],
        description="In the whole study. Left empty, one for each list. Those who drop out or are "
        "excluded are replaced.",
    )
    seed = IntegerField(
        "Seed",
        [InputRequired(), NumberRange(0)],
        description="The same seed always gives the same lists.",
    )
    require_javascript = BooleanField("Turn away browsers without JavaScript, which cannot time")
    headphone_check = BooleanField("Check for headphones, in place of the beeps")

    tasks = TASKS
    settings = {name: list_settings(task) for name, task in TASKS.items()}  # noqa: RUF012

    def stored_values(self) -> Values:
        block = self.block
        self.item_filter = ItemFilter(self.definition, block)
        values = {
            **{name: getattr(self.definition, name) for name in _OF_THE_STUDY},
            **{name: getattr(block, name) for name in (*_TEXTS, *_AS_STORED)},
            **{name: getattr(block.design, name) for name in _DESIGN_FIELDS},
            **block.timing.model_dump(),
            **(block.audio or Audio()).model_dump(),
            **self.item_filter.stored_values(),
            "task": block.task.name,
            "unanalysed": not block.analysed,
            "audio": block.audio is not None,
            "recordings": "\n".join(block.recordings),
            "pairs": trials_as_text(block.design.pairs),
        }
        for name, settings in self.settings.items():
            stored = self._stored_settings(TASKS[name])
            for setting in settings:
                values |= setting.show_all(stored[setting.key])
        return values

    def more_fields(self) -> dict[str, Any]:
        columns = choices_from(options(self.definition.attribute_names, "(choose)"))
        fields = {
            name: SelectField(
                f"Column that names the {role}", choices=columns, validate_choice=False
            )
            for name, role in (("set_column", "item set"), ("condition_column", "condition"))
        }
        for settings in self.settings.values():
            for setting in settings:
                fields |= setting.make_fields()
        return fields | self.item_filter.make_fields()

    def rows(self) -> Iterable[tuple[str, list[str]]]:
        """Settings typed for a task that someone has since replaced are not dropped unseen."""
        settings = (setting for of_task in self.settings.values() for setting in of_task)
        return [("task", [name for setting in settings for name in setting.conditions])]

    def frozen_fields(self) -> Iterable[str]:
        return [name for name in self.stored if name not in _NEVER_FROZEN]

    @property
    def names_on_offer(self) -> list[str]:
        """What can stand in braces."""
        group = ["group"] if self.definition.groups else []
        return list(dict.fromkeys(["item", *group, *self.definition.attribute_names]))

    def list_tasks_with(self, kind: str) -> list[str]:
        return [name for name, task in TASKS.items() if kind in task.designs]

    @property
    def chosen_task(self) -> type[Task]:
        """A design that was chosen on its own brings a task that it suits."""
        task = TASKS.get(self.task.data, type(self.block.task))
        if self.edited("task") or self.kind.data in task.designs or self.kind.data not in DESIGNS:
            return task
        return TASKS[self.list_tasks_with(self.kind.data)[0]]

    def problems(self) -> Iterable[tuple[str, str]]:
        for name, least in SHORTEST_MS.items():
            if self.edited(name) and (self[name].data or least) < least:
                yield name, f"Give at least {least}. These are milliseconds: a second is 1000."
        for setting in self.settings[self.chosen_task.name]:
            if problem := setting.find_problem(self):
                yield setting.name, problem

    def changes(self) -> Values:
        task = self.chosen_task
        changes = {name: self[name].data for name in (*_OF_THE_STUDY, *_AS_STORED)}
        changes |= {name: self[name].data or None for name in _TEXTS if self.edited(name)}
        changes |= {
            "task": task.name,
            "only": self.item_filter.read(self),
            "analysed": not self.unanalysed.data,
            "timing": {name: self[name].data for name in Timing.model_fields},
            "audio": self._read_audio(),
            "recordings": lines_of(self.recordings) if self.audio.data else [],
        }
        if self.edited("task", *_DESIGN_FIELDS):
            changes["design"] = self._read_design(task)
        if task.settings_key:
            changes[task.settings_key] = self._read_settings(task)
        if not task.column:
            changes |= {"correct": None, "feedback": False}
        is_default = self.prompt.data in ("", *list_default_questions(self.definition))
        if task is not type(self.block.task) and is_default and not self.edited("prompt"):
            changes["prompt"] = suggest_prompt(self.definition, task)
        return changes

    def field_in_block(self, place: Place) -> str | None:
        settings = self.settings[self.chosen_task.name]
        match place:
            case ("task", key, *_):
                return _find_control(settings, key) or "task"
            case ("options",):
                return _find_control(settings, self.chosen_task.worded[0])
            case ("timing" | "audio" | "design", name, *_):
                return str(name)
            case ("design",):
                return "pairs" if self.kind.data == "given_pairs" else "kind"
            case ("only", *_):
                columns = self.item_filter.read(self)
                names = [self.item_filter.names[column] for column in columns]
                return next(filter(self.edited, names), next(iter(names), None))
            case ("checks", *_):
                return "task"
        return super().field_in_block(place)

    def _stored_settings(self, task: type[Task]) -> Values:
        """The block's own, or else those that it would get with this task."""
        if type(self.block.task) is task:
            return self.block.task.model_dump()
        return start_settings(self.definition, task)

    def _read_settings(self, task: type[Task]) -> Values:
        """A setting that was left alone is not read again, since its text may not say it all."""
        settings, values = self.settings[task.name], self._stored_settings(task)
        for setting in settings:
            if self.edited(*setting.depends_on):
                values[setting.key] = setting.read(self)
        return {key: value for key, value in values.items() if value is not None}

    def _read_design(self, task: type[Task]) -> Values:
        kind = self.kind.data if self.kind.data in task.designs else task.designs[0]
        design = {name: self[name].data for name in DESIGNS[kind][1] if self[name].data}
        if "pairs" in design:
            design["pairs"] = [pair_in(line) for line in lines_of(self.pairs)]
        return design | {"kind": kind}

    def _read_audio(self) -> Values | None:
        typed = {name: self[name].data for name in Audio.model_fields}
        return {k: v for k, v in typed.items() if v is not None} if self.audio.data else None


def _find_control(settings: list[Setting], key: object) -> str | None:
    return next((next(iter(each.conditions)) for each in settings if each.key == key), None)
