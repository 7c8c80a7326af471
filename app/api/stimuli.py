"""`wl.audit` and `wl.construct`. An audit by the command loads neither pandas nor the solver."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Unpack

from wordlikeness.api.messages import say, with_notes
from wordlikeness.api.progress import progress_line
from wordlikeness.api.reading import Reader, ReadingOptions
from wordlikeness.api.sources import Source, as_plain, as_texts
from wordlikeness.csv_text import Rows, frame_of
from wordlikeness.design.definition import Item
from wordlikeness.models.errors import UserError
from wordlikeness.models.phonology.lexicon import Word
from wordlikeness.readers.items import items_frame
from wordlikeness.readers.words import distinct_items
from wordlikeness.stimuli.audit import COLUMNS, audit_items, list_shortcomings
from wordlikeness.stimuli.real_words import real_words_of
from wordlikeness.stimuli.templates import COUNT, SEED, Filling, fill_template

if TYPE_CHECKING:
    import pandas as pd

SONORITY, EACH = "paper", 2


@with_notes
def audit(
    items: Source, *, sonority: str = SONORITY, **reading: Unpack[ReadingOptions]
) -> pd.DataFrame:
    """Check items against a lexicon: neighbours, embedded words, onset count, sonority, flags.

    items     a frame, a file's path, or a list of transcriptions; a frame's index is kept
    sonority  "paper", "liquids", "fine", or segments in steps, as in "P T K < M N < L"
    reading   `lexicon`, `features`, `transcription` and the command's other options

    >>> wl.audit(["B L IH1 K", "L B IH1 K"])[["onset", "suggested_class", "sonority"]]
      onset suggested_class  sonority
    0   B L        attested         2
    1   L B      unattested        -2
    """
    frame = frame_of(*audit_rows(items, sonority, **reading))
    return frame.assign(sonority=frame["sonority"].astype("Int64"))


def audit_rows(
    items: Source, sonority: str, **reading: Unpack[ReadingOptions]
) -> tuple[Rows, pd.Index | None]:
    reader = Reader(**reading)
    listed, words, labels = reader.read(items)
    with progress_line() as progress:
        findings = audit_items(listed.items, words, reader.language, sonority, progress)
    say(
        real_words_of(reader.language).sources,
        *list_shortcomings(findings) or ["Nothing is flagged."],
    )
    return Rows(COLUMNS, [finding.row for finding in findings]), labels


@with_notes
def construct(
    onsets: Source | None = None,
    tails: Source | None = None,
    *,
    each: int = EACH,
    template: str | None = None,
    count: int = COUNT,
    seed: int = SEED,
    drop: str | Iterable[str] | None = None,
    sonority: str = SONORITY,
    **reading: Unpack[ReadingOptions],
) -> pd.DataFrame:
    """Make a balanced set of items, from onsets and tails or from a template.

    each      how many tails each onset gets
    template  in place of onsets and tails: such as "CVCVC", or "[+nasal] V {p t k} a"
    count     how many items to make from the template
    seed      another gives other items from the template
    drop      items never to choose

    The rest is as for `audit`.

    >>> onsets = {"onset": ["bl", "bn"], "transcription": ["B L", "B N"]}
    >>> tails = {"tail": ["ossip", "ezzig"], "transcription": ["AA1 S IH0 P", "EH1 Z IH0 G"]}
    >>> sorted(wl.construct(onsets, tails, each=2)["item"])
    ['blezzig', 'blossip', 'bnezzig', 'bnossip']
    """
    # Imported here because they take a second to load, which an audit need not pay.
    from wordlikeness.api.frames import with_whole_numbers
    from wordlikeness.stimuli import construct as construction

    each, count, seed = (
        _check_whole_number("each", each),
        _check_whole_number("count", count),
        _check_whole_number("seed", seed),
    )
    if [onsets is None, tails is None] != [template is not None] * 2:
        raise UserError("Give either onsets and tails, or a template such as CVCVC.")
    reader = Reader(**reading)
    language, dropped = reader.language, as_texts(drop)
    made: construction.Construction | Filling
    if onsets is None or tails is None:
        with progress_line("Filling the template"):
            made = fill_template(
                language, str(template), count=count, seed=seed, dropped=dropped, scale=sonority
            )
    else:
        parts = _read_parts(reader, onsets, "onset"), _read_parts(reader, tails, "tail")
        with progress_line("Auditing the candidates"):
            candidates = construction.audit_candidates(*parts, language, sonority)
        with progress_line("Balancing the items"):
            made = construction.construct(candidates, each, dropped)
    say(real_words_of(language).sources, made.verdict, *list_shortcomings(made.findings))
    return with_whole_numbers(items_frame([finding.item for finding in made.findings]))


def _check_whole_number(name: str, value: object) -> int:
    if not isinstance(number := as_plain(value), int):
        raise UserError(f"`{name}` must be a whole number, not {number!r}.")
    return number


def _read_parts(reader: Reader, source: Source, called: str) -> list[tuple[Item, Word]]:
    read = reader.read(source, called)
    by_name = dict(zip(read.names, read.words, strict=True))
    return [(item, by_name[item.name]) for item in distinct_items(read.listed)]
