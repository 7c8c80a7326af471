"""The small pieces that a study, its blocks and its tasks are all made of."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, StringConstraints

MAX_ITEMS = 20_000
MAX_PARTICIPANTS = 20_000
MAX_LIST_TRIALS = 2_000
MAX_STIMULUS_LENGTH = 200

# Stored in place of an answer: a trial's recording would not play, or its deadline passed.
UNHEARD, MISSED = "unheard", "missed"
ITEM_COLUMNS = ("item", "text", "transcription", "recording")
KEY_SEPARATOR = "|"  # between options' keys, where one cell holds several

# 1,000 and 1.000 are each a thousand to some and one to others.
_AMBIGUOUS = re.compile(r"[1-9][0-9]{0,2}[.,][0-9]00")

# No control characters: a stimulus is one line, and PostgreSQL cannot store a NUL.
Stimulus = Annotated[
    str, StringConstraints(max_length=MAX_STIMULUS_LENGTH, pattern=r"^[^\x00-\x1f]+$")
]
Label = Annotated[
    str, StringConstraints(strip_whitespace=True, max_length=40, pattern=r"^[^\x00-\x1f]+$")
]
Cell = Annotated[str, StringConstraints(max_length=1000)]
Name = Annotated[str, StringConstraints(pattern=r"^[A-Za-z][A-Za-z0-9_]{0,39}$")]
Stimuli = Annotated[tuple[Stimulus, ...], Field(min_length=1, max_length=2)]


class Part(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)


class Item(Part):
    name: Stimulus
    text: Cell = ""  # shown in place of the name
    transcription: Cell = ""
    recording: Cell = ""  # the file's name, if it is not the item's
    attributes: dict[Stimulus, Cell] = Field(default={}, max_length=100)

    @property
    def cells(self) -> dict[str, str]:
        """The item as a row of a table, without the empty ones of its own columns."""
        own = (self.name, self.text, self.transcription, self.recording)
        return {k: v for k, v in zip(ITEM_COLUMNS, own, strict=True) if v} | self.attributes


def nfc(text: str) -> str:
    """The form in which stimuli are compared. They are always shown as typed."""
    return unicodedata.normalize("NFC", text)


def read_number(text: str) -> float | None:
    """A number as someone types it, in any script's digits and with a decimal point or comma."""
    plain = text.strip().replace("−", "-").replace(",", ".").replace("٫", ".")
    if _AMBIGUOUS.fullmatch(plain.removeprefix("-")):
        return None
    digits = plain.removeprefix("-").replace(".", "", 1)
    return float(plain) if digits.isdecimal() and len(digits) <= 15 else None


def write_number(number: float) -> str:
    return f"{number:.15g}"


def find_repeats(names: Iterable[str]) -> list[str]:
    return [name for name, count in Counter(names).items() if count > 1]


def quote_names(names: Iterable[str]) -> str:
    listed = list(names)
    quoted = ", ".join(f"“{name}”" for name in listed[:10])
    return f"{quoted} and {len(listed) - 10:,} more" if listed[10:] else quoted
