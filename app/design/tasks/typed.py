"""A short text, such as the past tense of a new verb."""

import re
from collections.abc import Sequence

from pydantic import Field

from wordlikeness.design.parts import Label, nfc
from wordlikeness.design.tasks.base import MODELS_JUDGE_ITEMS, Impression, Task

# Before each stored text, so that someone who types “missed” has not missed the trial.
_MARK = "text:"
_CONTROL = re.compile(r"[\x00-\x1f\x7f]")


class Typed(Task):
    name = "typed"
    title = "Typed: write a form of each word"
    settings_key = "typed"
    question = "Type your answer."
    written = True
    measure = "text"
    column = "typed"
    methods = ("logistic",)
    scored_by_key = True

    letters: tuple[Label, ...] = Field(
        default=(),
        max_length=60,
        title="Letters to tap",
        description="Those that a keyboard may lack, with spaces between, as in ʃ ŋ ə.",
    )
    max_length: int = Field(default=100, ge=1, le=1000, title="Most characters")

    def read_answer(self, posted: str) -> str | None:
        text = nfc(" ".join(posted.split()))
        if not 0 < len(text) <= self.max_length or _CONTROL.search(text):
            return None
        return _MARK + text

    def export_answer(self, stored: str, stimuli: Sequence[str]) -> str:
        return stored.removeprefix(_MARK)

    def is_right(self, stored: str, right: str) -> bool:
        """Capitals do not count, since phones put them in."""
        return stored.casefold() == right.casefold()

    def simulate(self, impression: Impression) -> str:
        usual, stem = impression.draw(impression.draw_liking() + 1), impression.stimuli[0]
        if usual and impression.correct:
            return impression.correct.removeprefix(_MARK)
        return (stem + "ed" if usual else stem)[: self.max_length]

    def explain_no_models(self, has_key: bool) -> str:
        return f"{MODELS_JUDGE_ITEMS}, but here people typed forms of their own."

    def describe_answers(self) -> str:
        return f"a text of at most {self.max_length} characters"

    def describe_column(self) -> str:
        return "What was typed, without spare spaces."

    def describe_procedure(self) -> str:
        return "typed an answer to each item"
