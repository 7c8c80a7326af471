"""Yes or no."""

from wordlikeness.design.tasks.base import Impression, Task


class YesNo(Task):
    name = "yes_no"
    title = "Yes or no: accept or reject each word"
    question = "Could this be a word?"
    measure = "option"
    column = "chosen"
    methods = ("logistic",)

    @property
    def answers(self) -> tuple[str, ...]:
        return ("yes", "no")

    def simulate(self, impression: Impression) -> str:
        lean = {"yes": 1.5, "no": -1.5}.get(impression.correct or "", 0)
        return "yes" if impression.draw(impression.draw_liking() + lean) else "no"

    def describe_column(self) -> str:
        return "The answer: yes or no."

    def describe_procedure(self) -> str:
        return "answered yes or no to each item"
