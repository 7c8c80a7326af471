"""What a study is: its items, design, texts, rules and recruiters. Checked whole, in one place."""

import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, model_validator

from wordlikeness.design.texts import Phrase, Texts

MAX_ITEMS = 20_000
MAX_PARTICIPANTS = 20_000
MAX_LIST_TRIALS = 2_000
MAX_STIMULUS_LENGTH = 200

SIDES = ("left", "right")
UNHEARD = "unheard"  # stored in place of an answer when a trial's recording would not play
ITEM_COLUMNS = ("item", "text", "transcription", "recording")

Task = Literal["likert", "pairs"]
Ending = Literal["completed", "declined", "screened_out", "sound_failed", "full"]

# No control characters: a stimulus is one line, and PostgreSQL cannot store a NUL.
Stimulus = Annotated[
    str, StringConstraints(max_length=MAX_STIMULUS_LENGTH, pattern=r"^[^\x00-\x1f]+$")
]
Cell = Annotated[str, StringConstraints(max_length=1000)]
Name = Annotated[str, StringConstraints(pattern=r"^[A-Za-z][A-Za-z0-9_]{0,39}$")]
Stimuli = Annotated[tuple[Stimulus, ...], Field(min_length=1, max_length=2)]


def nfc(text: str) -> str:
    """The form in which stimuli are compared. They are always shown as typed."""
    return unicodedata.normalize("NFC", text)


class Part(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)


class Item(Part):
    name: Stimulus
    text: Cell = ""  # shown in place of the name
    transcription: Cell = ""
    recording: Cell = ""  # the file's name, if it is not the item's
    attributes: dict[Stimulus, Cell] = Field(default={}, max_length=100)


class Scale(Part):
    points: int = Field(default=6, ge=2, le=11)
    labels: dict[int, Phrase] = {}
    # Stated apart from the page's direction, so that the side of point 1 is never a surprise.
    lowest: Literal["left", "right"] = "left"

    @model_validator(mode="after")
    def _labels_are_on_the_scale(self) -> Self:
        if any(not 1 <= point <= self.points for point in self.labels):
            raise ValueError(f"labels must be for the points 1 to {self.points}")
        return self


class Design(Part):
    kind: Literal[
        "every_item", "subsets", "latin_square", "every_pair", "sampled_pairs", "given_pairs"
    ]
    orders: int = Field(default=4, ge=1, le=1000)  # every_item, latin_square, given_pairs
    trials: int | None = Field(default=None, ge=1, le=MAX_LIST_TRIALS)  # subsets, sampled_pairs
    lists: int | None = Field(default=None, ge=1, le=MAX_PARTICIPANTS)  # subsets, sampled_pairs
    set_column: str = ""  # latin_square: items that share it are versions of one another
    condition_column: str = ""  # latin_square
    pairs: tuple[tuple[Stimulus, Stimulus], ...] = ()  # given_pairs

    @property
    def task(self) -> Task:
        return "pairs" if self.kind in ("every_pair", "sampled_pairs", "given_pairs") else "likert"


class Check(Part):
    """An attention check: a trial with an instruction of its own and a right answer."""

    instruction: Phrase
    stimuli: Stimuli
    accept: tuple[str, ...] = Field(min_length=1)


class Question(Part):
    """A background question: free text, or a choice among `options` (stored value to label)."""

    name: Name
    label: Phrase
    options: dict[Stimulus, Phrase] = Field(default={}, max_length=300)
    required: bool = True
    accept: tuple[str, ...] = ()  # empty: any answer will do
    otherwise: Literal["exclude", "screen_out"] = "exclude"

    @model_validator(mode="after")
    def _accepts_its_own_options(self) -> Self:
        if unknown := [value for value in self.accept if value not in self.options]:
            raise ValueError(f"{_quoted(unknown)} is accepted but is not among the options")
        return self


class Rules(Part):
    """Whom to leave out of the analysis once they have finished."""

    same_answer_share: float | None = Field(default=None, gt=0, lt=1)  # more than this share
    same_answer: str | None = None  # only this answer; otherwise whichever is commonest
    # This many or more. None: more than half of the checks. 0: the checks exclude nobody.
    failed_checks: int | None = Field(default=None, ge=0)
    seconds_per_trial: float | None = Field(default=None, gt=0, allow_inf_nan=False)  # faster


class Audio(Part):
    plays: int = Field(default=2, ge=1, le=20)  # the most for one trial
    show_text: bool = False


class Recruiter(Part):
    """A service that sends people with an ID in the link, and takes them back by URL or code."""

    name: Annotated[str, StringConstraints(min_length=1, max_length=40, pattern=r"^[^\x00-\x1f]+$")]
    parameter: Name
    exits: dict[Ending, Annotated[str, StringConstraints(min_length=1, max_length=2000)]] = {}

    @property
    def is_prolific(self) -> bool:
        return self.name.lower() == "prolific" or self.parameter == "PROLIFIC_PID"


class StudyDefinition(Part):
    title: Annotated[
        str, StringConstraints(strip_whitespace=True, max_length=200, pattern=r"^[^\x00-\x1f]+$")
    ]
    description: Cell = ""  # for researchers and the published data set
    language: Annotated[str, StringConstraints(pattern=r"^[A-Za-z]{2,3}(-\w{2,8}){0,3}$")] = "en"
    direction: Literal["ltr", "rtl"] = "ltr"
    task: Task
    layout: Literal["page", "trial"] = "trial"
    seed: int = Field(default=1, ge=0, lt=2**63)
    # The usable participants wanted; by default, one for each list.
    participants: int | None = Field(default=None, ge=1, le=MAX_PARTICIPANTS)
    open_link: bool = True  # whether people may come without a recruiter's ID
    practice: tuple[Stimuli, ...] = Field(default=(), max_length=100)
    fillers: tuple[Stimuli, ...] = Field(default=(), max_length=MAX_LIST_TRIALS)
    items: tuple[Item, ...] = Field(min_length=2, max_length=MAX_ITEMS)
    design: Design
    scale: Scale = Scale()
    # The order of an attribute's levels, lowest first, for tables and regressions.
    levels: dict[str, tuple[Cell, ...]] = {}
    audio: Audio | None = None
    checks: tuple[Check, ...] = Field(default=(), max_length=100)
    background: tuple[Question, ...] = Field(default=(), max_length=50)
    rules: Rules = Rules()
    recruiters: tuple[Recruiter, ...] = Field(default=(), max_length=20)
    texts: Texts = Texts()

    @cached_property
    def answers(self) -> tuple[str, ...]:
        """Every answer that a trial allows."""
        if self.task == "pairs":
            return SIDES
        return tuple(str(point) for point in range(1, self.scale.points + 1))

    @cached_property
    def attribute_names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for item in self.items for name in item.attributes))

    @cached_property
    def items_by_name(self) -> dict[str, Item]:
        return {item.name: item for item in self.items}

    @property
    def extra_trials(self) -> tuple[tuple[str, ...], ...]:
        """The stimuli of the trials that enter no analysis."""
        return (*self.practice, *self.fillers, *(check.stimuli for check in self.checks))

    @property
    def failed_checks_limit(self) -> int:
        """How many failed attention checks exclude someone; 0 if none do."""
        asked = self.rules.failed_checks
        return min(len(self.checks), len(self.checks) // 2 + 1 if asked is None else asked)

    def recruiter_named(self, name: str | None) -> Recruiter | None:
        return next((each for each in self.recruiters if each.name == name), None)

    def shown(self, stimulus: str) -> str:
        item = self.items_by_name.get(stimulus)
        return item.text if item and item.text else stimulus

    @model_validator(mode="after")
    def _parts_agree(self) -> Self:
        if problems := list(self._disagreements()):
            raise ValueError("; ".join(problems))
        return self

    def _disagreements(self) -> Iterable[str]:
        for what, names in [
            ("item", [nfc(item.name) for item in self.items]),
            ("background question", [question.name for question in self.background]),
            ("recruiter", [recruiter.name for recruiter in self.recruiters]),
            ("ID parameter", [recruiter.parameter for recruiter in self.recruiters]),
        ]:
            if repeated := [name for name, count in Counter(names).items() if count > 1]:
                yield f"each {what} needs a name of its own, but {_quoted(repeated)} is repeated"
        if taken := [name for name in self.attribute_names if name in ITEM_COLUMNS]:
            yield f"an attribute cannot be called {_quoted(taken)}"
        if self.design.task != self.task:
            yield f"the design “{self.design.kind}” is not one for the task “{self.task}”"
        size = 2 if self.task == "pairs" else 1
        if wrong := [" / ".join(trial) for trial in self.extra_trials if len(trial) != size]:
            needed = "two stimuli" if size == 2 else "one stimulus"
            yield f"practice trials, fillers and checks need {needed} each, unlike {_quoted(wrong)}"
        named = [answer for check in self.checks for answer in check.accept]
        named += [] if self.rules.same_answer is None else [self.rules.same_answer]
        if impossible := [answer for answer in named if answer not in self.answers]:
            yield f"{_quoted(impossible)} is not a possible answer ({', '.join(self.answers)})"
        if not self.open_link and not self.recruiters:
            yield "nobody could take part: allow the open link or add a recruiter"


def _quoted(names: list[str]) -> str:
    return ", ".join(f"“{name}”" for name in names[:10]) + (" and more" if names[10:] else "")
