"""Background questions, and the rules that exclude people."""

from collections.abc import Iterable
from typing import Any

from wtforms import BooleanField, FloatField, IntegerField, SelectField, TextAreaField
from wtforms.validators import NumberRange, Optional, Regexp
from wtforms.widgets import NumberInput

from wordlikeness.admin.formats import options
from wordlikeness.admin.forms.fields import (
    choices_from,
    lines_of,
    row_numbers,
    text_field,
    tick_boxes,
)
from wordlikeness.admin.forms.settings import StudyForm, Values
from wordlikeness.design.definition import Question
from wordlikeness.design.mistakes import Place
from wordlikeness.design.parts import write_number

OTHERWISE = choices_from(
    {
        "exclude": "finishes and is paid, but is excluded",
        "screen_out": "is screened out before the task",
    }
)
KINDS = choices_from(
    {"one": "one option", "several": "several options", "number": "a number", "text": "a text"}
)
WHEN = choices_from({"before": "before the task", "after": "after the task"})
_NEW_QUESTION = {
    "answer": "one",
    "when": "before",
    "minimum": None,
    "maximum": None,
    "question": "",
    "name": "",
    "options": "",
    "accept": "",
    "otherwise": "exclude",
    "required": True,
}
_RULES = ("same_answer", "failed_checks", "seconds_per_trial")


class BackgroundForm(StudyForm):
    same_answer_percent = IntegerField(
        "Gives one answer on more than this % of trials", [Optional(), NumberRange(1, 99)]
    )
    failed_checks = IntegerField(
        "Fails this many attention checks",
        [Optional(), NumberRange(0)],
        description="Empty: more than half of the checks. 0: the checks exclude nobody.",
    )
    seconds_per_trial = FloatField(
        "Takes fewer seconds a trial than this, on average",
        [Optional(), NumberRange(0)],
        widget=NumberInput(step="any"),
    )
    accuracy_percent = IntegerField(
        "Gets fewer than this % right",
        [Optional(), NumberRange(1, 100)],
        description="In blocks that have a right answer. A missed deadline is wrong.",
    )

    @property
    def numbers(self) -> range:
        return row_numbers("question", len(self.definition.background))

    def more_fields(self) -> dict[str, Any]:
        answers = choices_from(options(self._same_answers(), "any"))
        fields = {"same_answer": SelectField("The answer that this applies to", choices=answers)}
        fields["accuracy_blocks"] = tick_boxes(
            "Counting these blocks",
            {block.name: block.name for block in self.definition.blocks if block.correct},
            description="With none ticked, those that enter the results.",
        )
        for n in self.numbers:
            is_new = n >= len(self.definition.background)
            fields |= _question_fields(n, f"Question {n + 1}{' (new)' if is_new else ''}")
        return fields

    def _same_answers(self) -> list[str]:
        stored = filter(None, [self.definition.rules.same_answer])
        return list(dict.fromkeys([*self.definition.answers, *stored]))

    def stored_values(self) -> Values:
        rules, questions = self.definition.rules, self.definition.background
        values = {name: getattr(rules, name) for name in _RULES}
        share = rules.same_answer_share
        values["same_answer_percent"] = share and min(max(round(100 * share), 1), 99)
        values["accuracy_percent"] = rules.accuracy and max(round(100 * rules.accuracy), 1)
        values["accuracy_blocks"] = list(rules.accuracy_blocks)
        for n in self.numbers:
            row = _question_values(questions[n]) if n < len(questions) else _NEW_QUESTION
            values |= {f"{name}-{n}": value for name, value in row.items()}
        return values

    def rows(self) -> Iterable[tuple[str, list[str]]]:
        return [(f"name-{n}", [f"{name}-{n}" for name in _NEW_QUESTION]) for n in self.numbers]

    def problems(self) -> Iterable[tuple[str, str]]:
        for n in self.numbers:
            question, name, options = (f"{field}-{n}" for field in ("question", "name", "options"))
            if self[question].data and not self[name].data:
                yield name, "A question needs a column name."
            if not self[question].data and self[name].data and self.edited(name):
                yield question, "Type the question."
            if len(self._options(n)) < len(lines_of(self[options])):
                yield options, "Each answer needs a stored value of its own."

    def changes(self) -> Values:
        rules = self.definition.rules.model_dump()
        rules |= {name: self[name].data or None for name in _RULES}
        rules["failed_checks"] = self.failed_checks.data  # here 0 differs from empty
        shares = {"same_answer_share": "same_answer_percent", "accuracy": "accuracy_percent"}
        for rule, name in shares.items():
            if self.edited(name):  # a study file's share may be finer than 1%
                rules[rule] = self[name].data and self[name].data / 100
        if self.edited("accuracy_blocks"):
            rules["accuracy_blocks"] = self.accuracy_blocks.data or []
        return {"background": [self._question(n) for n in self._list_kept()], "rules": rules}

    def frozen_fields(self) -> Iterable[str]:
        asked = range(len(self.definition.background))
        return [f"{name}-{n}" for n in asked for name in ("name", "answer", "when")]

    def field_at(self, place: Place) -> str | None:
        match place:
            case ("background", int(row), *keys):
                key = keys[0] if keys else "label"
                return f"{'question' if key == 'label' else key}-{self._list_kept()[row]}"
            case ("background",):
                return next(filter(self.edited, (f"name-{n}" for n in self.numbers)), None)
            case ("rules", name, *_):
                return "accuracy_percent" if name == "accuracy" else str(name)
        return None

    def _list_kept(self) -> list[int]:
        return [n for n in self.numbers if self[f"question-{n}"].data]

    def _question(self, n: int) -> Values:
        kind = self[f"answer-{n}"].data
        if kind in ("one", "text") and not self.edited(f"answer-{n}"):
            kind = "one" if self._options(n) else "text"
        question = {key: self[f"{key}-{n}"].data for key in ("name", "when", "required")}
        question |= {"label": self[f"question-{n}"].data, "kind": kind}
        if kind == "number":
            question |= {key: self[f"{key}-{n}"].data for key in ("minimum", "maximum")}
        elif kind != "text":
            question |= {"options": self._options(n), "accept": self._read_usable(n)}
        return question | {"otherwise": self[f"otherwise-{n}"].data}

    def _read_usable(self, n: int) -> list[str]:
        """As stored values, also where they were typed as shown, or in another case."""
        offered, usable = self._options(n), []
        for line in lines_of(self[f"accept-{n}"]):
            alike = [
                value
                for value, label in offered.items()
                if line.casefold() in (value.casefold(), label.casefold())
            ]
            usable.append(alike[0] if len(alike) == 1 and line not in offered else line)
        return usable

    def _options(self, n: int) -> dict[str, str]:
        """A line is an answer, or `stored value = what is shown`."""
        options = (line.partition(" = ") for line in lines_of(self[f"options-{n}"]))
        return {value.strip(): label or value for value, _, label in options}


def _question_fields(n: int, label: str) -> dict[str, Any]:
    one_word = Regexp(r"[A-Za-z]\w{0,39}$", message="Use a letter, then letters, digits or _.")
    return {
        f"question-{n}": text_field(label),
        f"name-{n}": text_field(
            "Column name",
            [Optional(), one_word],
            description="For the data files: one word in Latin letters, such as proficiency.",
        ),
        f"answer-{n}": SelectField("The answer is", choices=KINDS),
        f"when-{n}": SelectField("It is asked", choices=WHEN),
        f"minimum-{n}": FloatField("At least", [Optional()], widget=NumberInput(step="any")),
        f"maximum-{n}": FloatField("At most", [Optional()], widget=NumberInput(step="any")),
        f"options-{n}": TextAreaField(
            "Answers to choose from",
            description="One a line, perhaps as stored = shown. Left empty, people type.",
        ),
        f"accept-{n}": TextAreaField(
            "Usable answers",
            description="The answers that you can use, one a line. Left empty, any.",
        ),
        f"otherwise-{n}": SelectField("Someone who gives another answer", choices=OTHERWISE),
        f"required-{n}": BooleanField("An answer is required"),
    }


def _question_values(question: Question) -> Values:
    options = (
        value if label == value else f"{value} = {label}"
        for value, label in question.options.items()
    )
    return {
        "question": question.label,
        "name": question.name,
        "answer": question.kind,
        "when": question.when,
        "minimum": None if question.minimum is None else write_number(question.minimum),
        "maximum": None if question.maximum is None else write_number(question.maximum),
        "options": "\n".join(options),
        "accept": "\n".join(question.accept),
        "otherwise": question.otherwise,
        "required": question.required,
    }
