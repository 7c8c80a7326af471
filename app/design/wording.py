"""What participants read in a study, part by part, so that two versions can be compared."""

from typing import Literal, NamedTuple

from wordlikeness.design.definition import StudyDefinition
from wordlikeness.design.frames import names_in
from wordlikeness.design.parts import Item
from wordlikeness.design.questions import Question


class Part(NamedTuple):
    kind: Literal["text", "setting", "background", "item", "prompt", "instructions"]
    name: str

    def __str__(self) -> str:
        return self.name if self.kind in ("text", "setting") else f"{self.kind} {self.name}"


def wording_of(definition: StudyDefinition) -> dict[Part, str]:
    settings = ("title", "language", "direction")
    framed = names_in(frame for block in definition.blocks for frame in block.shown_frames)
    return {
        **{Part("text", name): text for name, text in definition.texts},
        **{Part("setting", name): getattr(definition, name) for name in settings},
        **{Part("background", q.name): question_wording(q) for q in definition.background},
        **{Part("prompt", block.name): block.prompt or "" for block in definition.blocks},
        **{Part("instructions", b.name): b.instructions or "" for b in definition.blocks},
        **{Part("item", item.name): _item_wording(item, framed) for item in definition.items},
    }


def _item_wording(item: Item, framed: list[str]) -> str:
    """What is shown for it, with whatever else it fills into prompts and options."""
    shown = item.text or item.name
    filled = [f"{n} = {item.cells[n]}" for n in framed if n != "item" and item.cells.get(n)]
    return f"{shown} ({'; '.join(filled)})" if filled else shown


def question_wording(question: Question) -> str:
    """The label, with each stored answer and what was shown for it."""
    options = "; ".join(f"{value} = {label}" for value, label in question.options.items())
    return f"{question.label} ({options})" if options else question.label


def reworded_parts(old: StudyDefinition, new: StudyDefinition) -> list[Part]:
    before = wording_of(old)
    return [part for part, text in wording_of(new).items() if before.get(part) != text]
