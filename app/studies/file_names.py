"""Which word an uploaded file is meant for, when a phone or a hand has changed its name."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from wordlikeness.design.media import without_ending
from wordlikeness.design.parts import nfc, quote_names

MOST_SHOWN = 10
# A program that will not save an apostrophe writes _. One that is dropped may make another word.
_APOSTROPHES = str.maketrans(dict.fromkeys("’‘ʼʻꞌ`´_", "'"))
_NUMBERING = re.compile(r"^\d+[ _.-]+| ?\(\d+\)$")


@dataclass(frozen=True)
class FileNames:
    renamed: dict[str, str]  # the name to store a file under, where it is not its own
    unwanted: list[str]

    @property
    def remarks(self) -> list[str]:
        remarks = []
        if self.renamed:
            shown = [f"{old} as {new}" for old, new in self.renamed.items()][:MOST_SHOWN]
            more = len(self.renamed) - len(shown)
            remarks.append(f"Stored {', '.join(shown)}{f' and {more:,} more' if more else ''}.")
        if self.unwanted:
            remarks.append(f"Nothing in the study calls for {quote_names(self.unwanted)} yet.")
        return remarks


def match_file_names(
    names: Sequence[str], wanted: Iterable[str], endings: tuple[str, ...]
) -> FileNames:
    """Overlook capitals, the shape of an apostrophe, and numbering as in `03 blick (1).m4a`.

    Only where one file and one word remain for each other: `tAk` and `tak` may be two words.
    """
    stems = {name: without_ending(PurePosixPath(name).name, endings) for name in names}
    words = {without_ending(name, endings) for name in wanted}
    alike = defaultdict(list)
    for word in words:
        alike[_fold(word)].append(word)
    claims = defaultdict(list)
    for name, stem in stems.items():
        loose = alike.get(_fold(stem)) or alike.get(_fold(_NUMBERING.sub("", stem)), [])
        fitting = [stem] if stem in words else loose
        if len(fitting) == 1:
            claims[fitting[0]].append(name)
    renamed = {
        name: word + PurePosixPath(name).suffix
        for word, (name, *rivals) in claims.items()
        if not rivals and stems[name] != word
    }
    unwanted = [name for name in names if stems[name] not in words and name not in renamed]
    return FileNames(renamed, unwanted)


def _fold(name: str) -> str:
    return nfc(name).strip().lower().translate(_APOSTROPHES)
