"""What every task says about itself."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from math import tanh
from random import Random
from typing import Any, ClassVar, Literal, Self

from wordlikeness.design.parts import Part

# What the analysis gets: a number for one item, the better of two items, one of a fixed set of
# options, free text, or nothing.
Measure = Literal["rating", "pair", "option", "text", "none"]

MODELS_JUDGE_ITEMS = "There is no comparison with models. They predict how good each item is"


@dataclass(frozen=True)
class Impression:
    """What a simulated participant makes of a trial."""

    goodness: Sequence[float]  # of each stimulus; about 0 on average, and rarely beyond ±3
    leniency: float
    stimuli: Sequence[str]
    correct: str | None
    random: Random

    def draw(self, log_odds: float) -> bool:
        return self.random.random() <= (1 + tanh(log_odds / 2)) / 2

    def draw_liking(self) -> float:
        """The goodness of the only stimulus, as this person finds it this time."""
        return self.goodness[0] + self.leniency + self.random.gauss(0, 1.2)


class Task(Part):
    """A kind of answer. Its fields are its settings, and its template is `survey/tasks/NAME.html`.

    The builder draws a control for each field, from its type, `title` and `description`.

    An answer is *posted* by a page, *stored* as `read_answer` returns it, and *exported* as
    `export_answer` returns that.
    """

    name: ClassVar[str]
    title: ClassVar[str]  # for a researcher who is choosing one
    settings_key: ClassVar[str] = ""  # the table of its settings in a study file, if it has any
    worded: ClassVar[tuple[str, ...]] = ()  # the settings that participants read

    stimulus_columns: ClassVar[tuple[str, ...]] = ("item",)  # one for each stimulus of a trial
    # First the design that has everything, then the one that has a sample.
    designs: ClassVar[tuple[str, ...]] = ("every_item", "subsets", "latin_square")
    question: ClassVar[str] = ""  # asked in a new study, where the usual question would not do
    written: ClassVar[bool] = False  # the answer is typed into a field, so it can be mistyped

    measure: ClassVar[Measure]
    column: ClassVar[str]  # of the answer in the responses; empty if there is none
    methods: ClassVar[tuple[str, ...]] = ()  # the regressions that suit it, the default first
    scored_by_key: ClassVar[bool] = False  # given a right answer, the score is the share correct
    scored_by_plain_mean: ClassVar[bool] = False  # even where raters saw different subsets
    upload_label: ClassVar[str] = ""  # what a trial is, if responses from elsewhere can be read

    @classmethod
    def draft_settings(cls, right_to_left: bool) -> dict[str, Any]:
        """The settings with which a new study begins."""
        return {}

    @classmethod
    def draft_for_options(cls, options: Sequence[str]) -> dict[str, Any]:
        """What a study file needs for uploaded responses that have these options."""
        return {}

    @property
    def answers(self) -> tuple[str, ...]:
        """Every stored answer, if they are few enough to list."""
        return ()

    @property
    def is_free_text(self) -> bool:
        """Such answers may say anything, so they are not published unseen."""
        return self.measure == "text"

    @property
    def option_frames(self) -> Mapping[str, str]:
        """By its key, each option that is built anew for each trial."""
        return {}

    @property
    def shuffles_options(self) -> bool:
        return False

    @property
    def plays_options(self) -> bool:
        """Whether the options name recordings."""
        return False

    @property
    def bounds(self) -> tuple[float, float] | None:
        """The lowest and highest possible rating."""
        return None

    @property
    def log_reference(self) -> float | None:
        """If given, a rating is analysed as ln(rating / this)."""
        return None

    def read_answer(self, posted: str) -> str | None:
        """The answer as it is stored; None if it is not a possible one."""
        return posted if posted in self.answers else None

    def export_answer(self, stored: str, stimuli: Sequence[str]) -> str | float:
        return stored

    def read_key(self, key: str, stimuli: Sequence[str]) -> str | None:
        """The stored answer that a researcher means by `key`; None if there is no such answer."""
        alike = [answer for answer in self.answers if answer.casefold() == key.strip().casefold()]
        return alike[0] if len(alike) == 1 else self.read_answer(key.strip())

    def is_right(self, stored: str, right: str) -> bool:
        """`right` comes from `read_key`."""
        return stored == right

    def simulate(self, impression: Impression) -> str:
        """A simulated participant's answer, as it would be posted."""
        raise NotImplementedError

    def explain_no_models(self, has_key: bool) -> str:
        """Why comparing its scores with phonotactic models has no meaning; empty if it has."""
        return ""

    def describe_answers(self) -> str:
        """What can be answered, for a message."""
        return ", ".join(self.answers)

    def describe_column(self) -> str:
        """For the codebook."""
        raise NotImplementedError

    def describe_procedure(self) -> str:
        """For the methods, after “participants”."""
        raise NotImplementedError

    def reworded(self, change: Callable[[str], str]) -> Self:
        """The same task, with `change` made to each text that participants read."""
        update: dict[str, Any] = {}
        for name in self.worded:
            text = getattr(self, name)
            is_table = isinstance(text, dict)
            update[name] = {k: change(v) for k, v in text.items()} if is_table else change(text)
        return self.model_copy(update=update)


def describe_range(lowest: int, highest: int, labels: Mapping[int, str]) -> str:
    labelled = "".join(f"; {point}: {text}" for point, text in labels.items())
    return f"The rating given, from {lowest} to {highest}{labelled}."
