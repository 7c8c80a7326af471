"""A block: a part of a study with one task, its own items and its own design."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BeforeValidator,
    Field,
    SerializeAsAny,
    SerializerFunctionWrapHandler,
    field_validator,
    model_serializer,
    model_validator,
)

from wordlikeness.design.frames import fill, names_in
from wordlikeness.design.mistakes import DefinitionError, Mistake, mistake_in
from wordlikeness.design.parts import (
    MAX_LIST_TRIALS,
    MAX_PARTICIPANTS,
    MISSED,
    UNHEARD,
    Cell,
    Item,
    Label,
    Part,
    Stimuli,
    Stimulus,
    nfc,
    quote_names,
)
from wordlikeness.design.tasks import TASKS, Task
from wordlikeness.design.texts import Markdown, Phrase

MAIN = "main"  # the block of a study that names none
MAX_RECORDINGS = 8  # in one trial
# Between 0 and these, seconds were meant. Only new input is held to them.
SHORTEST_MS = {"fixation_ms": 10, "show_ms": 10, "gap_ms": 10, "deadline_ms": 100}


def wrap_in_list(value: Any) -> Any:
    """Lets one value stand for a list of one."""
    return value if isinstance(value, list | tuple) else [value]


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
    def is_sampled(self) -> bool:
        """Whether its number of lists follows the participants wanted, unless `lists` is given."""
        return self.kind in ("subsets", "sampled_pairs")


class Check(Part):
    """An attention check: a trial with an instruction of its own and a right answer."""

    instruction: Phrase
    stimuli: Stimuli
    accept: tuple[str, ...] = Field(min_length=1)


class Audio(Part):
    plays: int = Field(default=2, ge=1, le=20)  # the most for one trial
    show_text: bool = False
    autoplay: bool = False


class Timing(Part):
    fixation_ms: int | None = Field(default=None, ge=0, le=60_000)
    show_ms: int | None = Field(default=None, ge=1, le=600_000)
    gap_ms: int | None = Field(default=None, ge=0, le=60_000)
    deadline_ms: int | None = Field(default=None, ge=1, le=600_000)
    break_every: int | None = Field(default=None, ge=1, le=MAX_LIST_TRIALS)

    @property
    def is_timed(self) -> bool:
        return any((self.fixation_ms, self.show_ms, self.gap_ms, self.deadline_ms))


class Block(Part):
    """It is read and dumped as a study file has it: `task` is a name, beside its settings."""

    name: Label
    task: SerializeAsAny[Task]
    design: Design
    # For each column, the values that an item may have in it.
    only: dict[Stimulus, Annotated[tuple[Cell, ...], BeforeValidator(wrap_in_list)]] = Field(
        default={}
    )
    groups: Annotated[tuple[Label, ...], BeforeValidator(wrap_in_list)] = ()  # empty: every group
    repeat: int = Field(default=1, ge=1, le=100)
    analysed: bool = True
    layout: Literal["page", "trial"] = "trial"
    instructions: Markdown | None = None
    prompt: Phrase | None = None  # in place of the study's question
    correct: Phrase | None = None
    feedback: bool = False
    timing: Timing = Timing()
    audio: Audio | None = None
    # Played in a row, in place of the item's own.
    recordings: tuple[Stimulus, ...] = Field(default=(), max_length=MAX_RECORDINGS)
    picture: Stimulus | None = None
    practice: tuple[Stimuli, ...] = Field(default=(), max_length=100)
    fillers: tuple[Stimuli, ...] = Field(default=(), max_length=MAX_LIST_TRIALS)
    checks: tuple[Check, ...] = Field(default=(), max_length=100)

    @model_validator(mode="before")
    @classmethod
    def _join_task_and_settings(cls, fields: Any) -> Any:
        if not isinstance(fields, dict) or isinstance(fields.get("task", Task()), Task):
            return fields
        name, rest = fields["task"], dict(fields)
        if not isinstance(name, str) or name not in TASKS:
            raise ValueError(f"the task must be one of {', '.join(TASKS)}")
        key = TASKS[name].settings_key
        return rest | {"task": (name, rest.pop(key, {}) if key else {})}

    @field_validator("task", mode="before")
    @classmethod
    def _make_task(cls, task: Any) -> Any:
        return TASKS[task[0]].model_validate(task[1]) if isinstance(task, tuple) else task

    @field_validator("audio", mode="before")
    @classmethod
    def _switch_audio(cls, audio: Any) -> Any:
        if isinstance(audio, bool):
            return {} if audio else None
        return audio

    @model_serializer(mode="wrap")
    def _part_task_and_settings(self, dump: SerializerFunctionWrapHandler) -> dict[str, Any]:
        fields: dict[str, Any] = dump(self)
        if "task" in fields:
            if self.task.settings_key:
                fields[self.task.settings_key] = fields["task"]
            fields["task"] = self.task.name
        return fields

    @property
    def extra_trials(self) -> tuple[tuple[str, ...], ...]:
        """The stimuli of the trials that enter no analysis."""
        return (*self.practice, *self.fillers, *(check.stimuli for check in self.checks))

    @property
    def gives_results(self) -> bool:
        return self.analysed and bool(self.task.column)

    @property
    def shown_frames(self) -> list[str]:
        """The frames that participants read."""
        options = () if self.task.plays_options else self.task.option_frames.values()
        return [*filter(None, [self.prompt]), *options]

    @property
    def media_frames(self) -> list[str]:
        """The frames that name a recording or a picture."""
        options = self.task.option_frames.values() if self.task.plays_options else ()
        return [*options, *self.recordings, *filter(None, [self.picture])]

    @property
    def fixed_columns(self) -> list[str]:
        """The items' columns on which its lists and the meaning of its answers rest."""
        filters = [value for values in self.only.values() for value in values]
        frames = [*filters, *self.media_frames, self.correct or ""]
        square = (self.design.set_column, self.design.condition_column)
        return list(dict.fromkeys([*filter(None, square), *self.only, *names_in(frames)]))

    def is_for(self, group: str) -> bool:
        return not self.groups or group in self.groups

    def takes(self, item: Item, group: str) -> bool:
        """Whether `only` lets this item through."""
        if not self.only:
            return True
        cells = item.cells
        values = cells | {"group": group} if group else cells
        return all(
            _comparable(cells.get(column, "")) in (_comparable(fill(v, values)) for v in allowed)
            for column, allowed in self.only.items()
        )

    def judge(self, stored: str, keys: Iterable[str], stimuli: tuple[str, ...]) -> bool:
        """Whether a stored answer is one of those that a researcher wrote as `keys`."""
        rights = (self.task.read_key(key, stimuli) for key in keys)
        return any(right and self.task.is_right(stored, right) for right in rights)

    def show_answer(self, stored: str, stimuli: tuple[str, ...]) -> str:
        """For a researcher to read."""
        if stored in (UNHEARD, MISSED):
            return stored
        return str(self.task.export_answer(stored, stimuli))

    def changed(self, changes: Mapping[str, Any]) -> dict[str, Any]:
        """Its fields with some replaced. Another task does not get this one's settings."""
        fields = self.model_dump()
        if changes.get("task", self.task.name) != self.task.name:
            fields.pop(self.task.settings_key, None)
        return fields | dict(changes)

    @model_validator(mode="after")
    def _parts_agree(self) -> Self:
        if mistakes := list(self._disagreements()):
            raise DefinitionError(mistakes)
        return self

    def _disagreements(self) -> Iterable[Mistake]:
        task, size = self.task, len(self.task.stimulus_columns)
        if self.design.kind not in task.designs:
            text = f"the design “{self.design.kind}” is not one for the task “{task.name}”"
            yield mistake_in("design", text)
        if wrong := [" / ".join(trial) for trial in self.extra_trials if len(trial) != size]:
            needed = "two stimuli" if size == 2 else "one stimulus"
            yield mistake_in(
                "task",
                f"practice trials, fillers and checks need {needed} each, "
                f"unlike {quote_names(wrong)}",
            )
        for row, check in enumerate(self.checks):
            if wrong := [key for key in check.accept if not task.read_key(key, check.stimuli)]:
                text = f"{quote_names(wrong)} is not a possible answer ({task.describe_answers()})"
                yield Mistake(("checks", row, "accept"), f"check {row + 1}: {text}")
        if not task.column and (self.correct or self.checks or self.timing.deadline_ms):
            text = "this task takes no answer, so it can have no right answer, checks or deadline"
            yield mistake_in("task", text)
        if self.feedback and not self.correct:
            yield mistake_in("feedback", "feedback needs a right answer")
        autoplay = self.audio and self.audio.autoplay
        if self.layout == "page" and (self.feedback or self.timing != Timing() or autoplay):
            yield mistake_in("layout", "timing, feedback and autoplay need one trial at a time")
        if (self.recordings or task.plays_options) and not self.audio:
            yield mistake_in("audio", "it names recordings, so its audio must be switched on")


def _comparable(cell: str) -> str:
    return nfc(cell.strip())
