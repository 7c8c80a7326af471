"""What participants read in a study, part by part, so that two versions can be compared."""

from typing import Literal, NamedTuple

from wordlikeness.design.definition import Question, StudyDefinition


class Part(NamedTuple):
    kind: Literal["text", "setting", "background", "item"]
    name: str

    def __str__(self) -> str:
        return f"{self.kind} {self.name}" if self.kind in ("background", "item") else self.name


def wording_of(definition: StudyDefinition) -> dict[Part, str]:
    settings = ("title", "language", "direction")
    return {
        **{Part("text", name): text for name, text in definition.texts},
        **{Part("setting", name): getattr(definition, name) for name in settings},
        **{Part("background", q.name): question_wording(q) for q in definition.background},
        **{Part("item", item.name): definition.shown(item.name) for item in definition.items},
    }


def question_wording(question: Question) -> str:
    """The label, with each stored answer and what was shown for it."""
    options = "; ".join(f"{value} = {label}" for value, label in question.options.items())
    return f"{question.label} ({options})" if options else question.label


def reworded_parts(old: StudyDefinition, new: StudyDefinition) -> list[Part]:
    before = wording_of(old)
    return [part for part, text in wording_of(new).items() if before.get(part) != text]
