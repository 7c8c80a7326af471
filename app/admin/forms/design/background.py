"""Background questions, and the rules that exclude people."""

from collections.abc import Iterable
from typing import Any

from wtforms import BooleanField, FloatField, IntegerField, SelectField, StringField, TextAreaField
from wtforms.validators import NumberRange, Optional, Regexp
from wtforms.widgets import NumberInput

from wordlikeness.admin.formats import options
from wordlikeness.admin.forms.base import tidy_text
from wordlikeness.admin.forms.settings import StudyForm, Values, choices_from, lines_of, row_numbers
from wordlikeness.design.definition import Question

OTHERWISE = choices_from(
    {
        "exclude": "finishes and is paid, but is excluded",
        "screen_out": "is screened out before the task",
    }
)
_NEW_QUESTION = {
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

    @property
    def numbers(self) -> range:
        return row_numbers("question", len(self.definition.background))

    def more_fields(self) -> dict[str, Any]:
        answers = choices_from(options(self._same_answers(), "any"))
        fields = {"same_answer": SelectField("The answer that this applies to", choices=answers)}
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
        if self.edited("same_answer_percent"):  # a study file's share may be finer than 1%
            percent = self.same_answer_percent.data
            rules["same_answer_share"] = percent and percent / 100
        questions = [self._question(n) for n in self.numbers if self[f"question-{n}"].data]
        return {"background": questions, "rules": rules}

    def _question(self, n: int) -> Values:
        kept: Values = {}  # what the form has no field for
        for stored in self.definition.background[n : n + 1]:
            kept = stored.model_dump(include={"when", "minimum", "maximum"})
            if stored.kind in ("several", "number"):
                kept["kind"] = stored.kind
        return kept | {
            "name": self[f"name-{n}"].data,
            "label": self[f"question-{n}"].data,
            "options": self._options(n),
            "required": self[f"required-{n}"].data,
            "accept": lines_of(self[f"accept-{n}"]),
            "otherwise": self[f"otherwise-{n}"].data,
        }

    def _options(self, n: int) -> dict[str, str]:
        """A line is an answer, or `stored value = what is shown`."""
        options = (line.partition(" = ") for line in lines_of(self[f"options-{n}"]))
        return {value.strip(): label or value for value, _, label in options}


def _question_fields(n: int, label: str) -> dict[str, Any]:
    one_word = Regexp(r"[A-Za-z]\w{0,39}$", message="Use a letter, then letters, digits or _.")
    return {
        f"question-{n}": StringField(label, filters=[tidy_text]),
        f"name-{n}": StringField(
            "Column name",
            [Optional(), one_word],
            [tidy_text],
            "For the data files: one word in Latin letters, such as proficiency.",
        ),
        f"options-{n}": TextAreaField(
            "Answers to choose from",
            description="One a line, perhaps as stored = shown. Left empty, people type.",
        ),
        f"accept-{n}": TextAreaField(
            "Usable answers",
            description="The stored answers that you can use, one a line. Left empty, any.",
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
        "options": "\n".join(options),
        "accept": "\n".join(question.accept),
        "otherwise": question.otherwise,
        "required": question.required,
    }
