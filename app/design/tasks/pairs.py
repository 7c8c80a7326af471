"""Head to head: the better of two items."""

from collections.abc import Sequence

from wordlikeness.design.parts import nfc
from wordlikeness.design.tasks.base import Impression, Task

SIDES = ("left", "right")


class Pairs(Task):
    """The side is stored, as it was seen, and the item is exported."""

    name = "pairs"
    title = "Head to head: choose the better of two"
    stimulus_columns = SIDES
    designs = ("every_pair", "sampled_pairs", "given_pairs")
    question = "Which of these would make the better word?"
    measure = "pair"
    column = "chosen"
    methods = ("paired", "split")
    upload_label = "a choice between two"

    @property
    def answers(self) -> tuple[str, ...]:
        return SIDES

    def export_answer(self, stored: str, stimuli: Sequence[str]) -> str:
        return stimuli[SIDES.index(stored)]

    def read_key(self, key: str, stimuli: Sequence[str]) -> str | None:
        """A key names a side, or one of the two items."""
        sides = {nfc(stimulus): side for stimulus, side in zip(stimuli, SIDES, strict=False)}
        return super().read_key(key, stimuli) or sides.get(nfc(key))

    def simulate(self, impression: Impression) -> str:
        left, right = impression.goodness
        lead = left - right + impression.leniency / 3  # here, leniency is a liking for the left
        return "left" if impression.draw(lead) else "right"

    def describe_column(self) -> str:
        return "The item that was chosen."

    def describe_procedure(self) -> str:
        return "chose between two items at a time"
