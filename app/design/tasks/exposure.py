"""Items to read or hear, with nothing to answer."""

from wordlikeness.design.tasks.base import Impression, Task

SEEN = "seen"


class Exposure(Task):
    """That a trial was seen is stored like an answer, so that a reload goes on from there."""

    name = "exposure"
    title = "Exposure: read or hear each word, with nothing to answer"
    measure = "none"
    column = ""

    @property
    def answers(self) -> tuple[str, ...]:
        return (SEEN,)

    def simulate(self, impression: Impression) -> str:
        return SEEN

    def describe_column(self) -> str:
        return ""

    def describe_procedure(self) -> str:
        return "were presented with items, and gave no answer"
