"""The columns that the questions before and after the task give the participants' table."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial

from wordlikeness.design.definition import StudyDefinition
from wordlikeness.design.parts import KEY_SEPARATOR
from wordlikeness.design.questions import Question
from wordlikeness.studies.coding import Coding, TypedForm, name_question

STANDING_COLUMNS = ["status", "reason", "list", "answered", "seconds", "failed_checks"]


@dataclass(frozen=True)
class AnswerColumn:
    name: str
    question: Question
    convert: Callable[[str], str] = str
    meaning: str = ""  # for the codebook, if the cell is not the answer itself

    def read(self, background: Mapping[str, str]) -> str:
        answer = background.get(self.question.name, "")
        return answer and self.convert(answer)


def list_answer_columns(
    definition: StudyDefinition, coding: Coding, with_text: bool = False
) -> list[AnswerColumn]:
    """Each answer, then what makes it a predictor: 1 or 0 for each of several, or a category."""
    taken = {"participant", "background_version", "after_version", *STANDING_COLUMNS}
    taken |= {"group"} if definition.groups else set()
    answers = [AnswerColumn(question.name, question) for question in definition.background]
    derived = [column for each in definition.background for column in _derive(each, coding)]
    columns = []
    for column in [*answers, *derived]:
        name = column.name
        while name in taken:
            name += "_answer"
        taken.add(name)
        if with_text or column.meaning or column.question.kind != "text":
            columns.append(replace(column, name=name))
    return columns


def _derive(question: Question, coding: Coding) -> Iterator[AnswerColumn]:
    if question.kind == "several":
        for option in question.options:
            meaning = f"1 if “{option}” was chosen, else 0, in the answer to"
            name = f"{question.name}_{option}"
            yield AnswerColumn(name, question, partial(_mark_option, option), meaning)
    elif question.kind == "text" and coding.is_coded(source := name_question(question.name)):
        yield AnswerColumn(
            f"{question.name}_category",
            question,
            lambda text: coding.category_of(TypedForm(source, "", text)),
            "The researcher's category for the answer to",
        )


def _mark_option(option: str, answer: str) -> str:
    return str(int(option in answer.split(KEY_SEPARATOR)))
