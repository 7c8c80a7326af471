"""What a trial showed, played and took for right, rebuilt from the definition and the list."""

from dataclasses import dataclass
from typing import Literal

from wordlikeness.design.blocks import MAIN
from wordlikeness.design.definition import StudyDefinition
from wordlikeness.design.frames import can_fill, fill, names_in


@dataclass(frozen=True, slots=True)
class Trial:
    kind: Literal["practice", "main", "filler", "check"]
    stimuli: tuple[str, ...]
    check: int | None = None  # the position in its block's checks
    block: str = MAIN
    group: str = ""  # that of its list
    options: tuple[str, ...] = ()  # their keys as they are shown, if they are shuffled


@dataclass(frozen=True)
class Presentation:
    question: str | None  # plain text: a check's instruction
    prompt: str | None  # a frame in Markdown, to be filled with `values` once it is HTML
    values: dict[str, str]
    words: list[str]  # the stimuli as written; empty strings where they are not to be shown
    options: dict[str, str]  # by key, in the order shown
    recordings: list[str]  # in the order played
    picture: str | None


def present_trial(definition: StudyDefinition, trial: Trial) -> Presentation:
    """For what someone saw earlier, give the definition of their response's version."""
    block = definition.block_named(trial.block)
    task, is_check = block.task, trial.check is not None
    words = [definition.shown(stimulus) for stimulus in trial.stimuli]
    is_framed = block.shown_frames or block.media_frames
    named = definition.values_for(trial.stimuli, trial.group) if is_framed else {}
    values = named | {"item": words[0]} if "item" in named else named
    prompt = None if is_check else block.prompt
    only_heard = block.audio and not block.audio.show_text
    if only_heard or "item" in names_in([prompt or ""]):
        words = [""] * len(words)
    frames = {key: task.option_frames[key] for key in trial.options or task.option_frames}
    options = {key: fill(frame, values) for key, frame in frames.items()}
    recordings = [fill(frame, named) for frame in block.recordings]
    if task.plays_options:
        recordings = [fill(frame, named) for frame in frames.values()] + recordings
        if only_heard:
            options = {key: str(place) for place, key in enumerate(options, 1)}
    return Presentation(
        question=None if trial.check is None else block.checks[trial.check].instruction,
        prompt=prompt,
        values=values,
        words=words,
        options=options,
        recordings=(recordings or list(trial.stimuli)) if block.audio else [],
        picture=block.picture and fill(block.picture, named),
    )


def find_right_answer(definition: StudyDefinition, trial: Trial) -> str | None:
    """As it would be stored. Checks and fillers have none, nor has practice that lacks the key."""
    block = definition.block_named(trial.block)
    if not block.correct or trial.kind in ("check", "filler"):
        return None
    values = definition.values_for(trial.stimuli, trial.group)
    if not can_fill(block.correct, values):
        return None
    return block.task.read_key(fill(block.correct, values), trial.stimuli)
