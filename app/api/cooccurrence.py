"""`wl.observed_expected`."""

from collections.abc import Iterable
from typing import Unpack

import pandas as pd

from wordlikeness.api.messages import with_notes
from wordlikeness.api.reading import Reader, ReadingOptions
from wordlikeness.api.sources import as_texts
from wordlikeness.csv_text import Rows, frame_of
from wordlikeness.models.cooccurrence import COLUMNS, count_pairs


@with_notes
def observed_expected(
    *,
    tier: str | None = None,
    first: str | Iterable[str] | None = None,
    second: str | Iterable[str] | None = None,
    **reading: Unpack[ReadingOptions],
) -> pd.DataFrame:
    """Count how often one segment or class follows another in a lexicon, against chance.

    tier     such as "vowels" or "[+strident]"; by default, segments are adjacent
    first    the classes that begin a pair, such as ["[+back]", "[-back]"]; by default each segment
    second   those that end it; by default the same
    reading  `language`, or `lexicon`, `features` and the commands' other options

    >>> pairs = wl.observed_expected(lexicon=["t i k i", "p u k u", "t u k i"], tier="vowels")
    >>> pairs[["first", "second", "observed", "expected"]].round(2)
      first second  observed  expected
    0     i      i         1      0.67
    1     i      u         0      0.33
    2     u      i         1      1.33
    3     u      u         1      0.67
    """
    language = Reader(**reading).language
    pairs = count_pairs(language, tier=tier or "", first=as_texts(first), second=as_texts(second))
    return frame_of(Rows(COLUMNS, list(pairs.rows())))
