"""One of a few options, which are fixed, built from the item, or recordings."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

from pydantic import Field, model_validator

from wordlikeness.design.frames import names_in
from wordlikeness.design.parts import KEY_SEPARATOR, MISSED, UNHEARD, Label, quote_names
from wordlikeness.design.tasks.base import MODELS_JUDGE_ITEMS, Impression, Task
from wordlikeness.design.texts import Phrase


class Choice(Task):
    """The option's key is stored, wherever the option stood."""

    name = "choice"
    title = "Choice: pick one of a few options"
    settings_key = "choice"
    worded = ("options",)
    question = "Which do you choose?"
    measure = "option"
    column = "chosen"
    methods = ("logistic",)
    scored_by_key = True

    options: dict[Label, Phrase] = Field(
        min_length=2,
        max_length=8,
        title="Options",
        description="Two to eight, one a line. With stored = shown, as in past = {irregular}, "
        "your data get what stands before the equals sign.",
    )
    shuffle: bool = Field(default=False, title="Vary the order of the options")
    play: bool = Field(default=False, title="The options name recordings, which are played")

    @model_validator(mode="after")
    def _keys_can_be_stored(self) -> Self:
        if taken := [key for key in self.options if key in (UNHEARD, MISSED)]:
            raise ValueError(f"an option cannot have the key {quote_names(taken)}")
        if any(KEY_SEPARATOR in key for key in self.options):
            raise ValueError(f"an option's key cannot have a {KEY_SEPARATOR} in it")
        return self

    @classmethod
    def draft_for_options(cls, options: Sequence[str]) -> dict[str, Any]:
        return {cls.settings_key: {"options": {option: option for option in options}}}

    @property
    def answers(self) -> tuple[str, ...]:
        return tuple(self.options)

    @property
    def option_frames(self) -> Mapping[str, str]:
        return self.options

    @property
    def shuffles_options(self) -> bool:
        return self.shuffle

    @property
    def plays_options(self) -> bool:
        return self.play

    def simulate(self, impression: Impression) -> str:
        favourite = impression.correct or self.answers[0]
        if impression.draw(impression.draw_liking() + (1.5 if impression.correct else 0)):
            return favourite
        return impression.random.choice([key for key in self.answers if key != favourite])

    def explain_no_models(self, has_key: bool) -> str:
        if has_key:
            return f"{MODELS_JUDGE_ITEMS}, but this score is how often people were right."
        if self.play or names_in(self.options.values()):
            return f"{MODELS_JUDGE_ITEMS}, but here people chose among other forms."
        return ""

    def describe_column(self) -> str:
        options = "; ".join(f"{key}: {frame}" for key, frame in self.options.items())
        return f"The key of the option that was chosen ({options})."

    def describe_procedure(self) -> str:
        order = ", whose order varied" if self.shuffle else ""
        return f"chose among {len(self.options)} {'recordings' if self.play else 'options'}{order}"
