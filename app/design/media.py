"""The recordings and pictures that a study calls for, in its trials and in its texts."""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import PurePosixPath
from urllib.parse import unquote

from markdown_it import MarkdownIt

from wordlikeness.design.definition import Block, StudyDefinition, nfc
from wordlikeness.design.presentation import Presentation, Trial, present_trial

SOUND_ENDINGS = (".wav", ".mp3", ".m4a", ".flac", ".ogg", ".opus", ".webm", ".aif", ".aiff")
PICTURE_ENDINGS = (".png", ".jpg", ".jpeg", ".webp", ".gif")

_MARKDOWN = MarkdownIt("js-default")


def without_ending(name: str, endings: tuple[str, ...] = SOUND_ENDINGS) -> str:
    """What a file and its replacement share: `blick.mp3` replaces `blick.wav`."""
    path = PurePosixPath(nfc(name))
    return path.stem if path.suffix.lower() in endings else nfc(name)


def is_sound(name: str) -> bool:
    return name.lower().endswith(SOUND_ENDINGS)


def read_file_name(source: str) -> str | None:
    """The uploaded file that `![label](source)` names; None if it is an address elsewhere."""
    name = nfc(unquote(source))
    return None if not name or re.search(r"[/:\\\x00-\x1f]", name) else name


def list_files_in(text: str) -> list[str]:
    """The pictures and recordings in a text of Markdown."""
    if "![" not in text:
        return []
    tokens = (token for line in _MARKDOWN.parse(text) for token in line.children or ())
    sources = (str(token.attrs["src"]) for token in tokens if token.type == "image")
    return list(filter(None, map(read_file_name, sources)))


def list_text_files(definition: StudyDefinition) -> list[str]:
    texts = definition.texts
    pages = [texts.consent, texts.instructions, texts.debriefing]
    pages += [block.instructions or "" for block in definition.blocks]
    return list(dict.fromkeys(name for page in pages for name in list_files_in(page)))


def list_played(definition: StudyDefinition) -> list[str]:
    """What the trials play. Before any block plays sound, it is as though all did."""
    played: list[str] = []
    for block in definition.blocks:
        if block.recordings or block.task.plays_options:
            played += [name for each in _present_all(definition, block) for name in each.recordings]
        elif block.audio or not definition.audio:
            played += [name for trial in block.extra_trials for name in trial]
            played += [item.name for item in definition.items_in(block)]
    return list(dict.fromkeys(played))


def list_trial_pictures(definition: StudyDefinition) -> list[str]:
    blocks = (block for block in definition.blocks if block.picture)
    shown = (each.picture or "" for block in blocks for each in _present_all(definition, block))
    return list(dict.fromkeys(shown))


def _present_all(definition: StudyDefinition, block: Block) -> Iterator[Presentation]:
    for group in definition.groups_of(block):
        names = [item.name for item in definition.items_in(block, group)]
        trials: list[tuple[str, ...]] = [(name,) for name in names]
        if block.task.stimulus_columns[1:]:  # what all neighbours share, all pairs share
            trials = list(block.design.pairs or pairwise(names))
        for stimuli in (*trials, *block.extra_trials):
            yield present_trial(definition, Trial("main", stimuli, None, block.name, group))
