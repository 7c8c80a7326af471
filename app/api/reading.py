"""Reading a call's items, lexicon and chart, and the keywords that change what was guessed."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple, TypedDict, Unpack, get_args

from wordlikeness.api.messages import choose_wording, say, say_of_each_item
from wordlikeness.api.progress import progress_line
from wordlikeness.api.sources import (
    Source,
    as_dict,
    as_text,
    check_choice,
    check_keywords,
    load,
)
from wordlikeness.csv_text import csv_text
from wordlikeness.design.definition import nfc
from wordlikeness.models.errors import UserError
from wordlikeness.models.phonology.language import Language
from wordlikeness.models.phonology.lexicon import Word
from wordlikeness.readers.english_ipa import NOTATIONS
from wordlikeness.readers.language import File, read_language
from wordlikeness.readers.lexicon import HEADINGS, Number
from wordlikeness.readers.segments import SomeUntranscribed, UnmappedSegments, read_transcriptions
from wordlikeness.readers.table import GUESSED
from wordlikeness.readers.words import (
    Choices,
    OnlySpelling,
    UnclearColumns,
    WordList,
    read_word_list,
)

if TYPE_CHECKING:
    import pandas as pd


class ReadingOptions(TypedDict, total=False):
    """Each is the command's option of that name, in `cli/options.py`. None asks for a guess."""

    sheet: str | int | None
    header_row: int | None
    item: str | int | None
    transcription: str | int | None
    notation: str | None
    language: str | None
    orthography: Source | Mapping[str, str] | None
    lexicon: Source | None
    lexicon_sheet: str | int | None
    lexicon_header_row: int | None
    lexicon_column: Mapping[str, str] | None
    number: Number | None
    features: Source | None
    features_sheet: str | int | None
    map: Mapping[str, str] | None


class Items(NamedTuple):
    listed: WordList
    words: list[Word]  # each item's segments
    labels: pd.Index | None  # each item's, in the index of the caller's frame

    @property
    def names(self) -> list[str]:
        return [item.name for item in self.listed.items]

    @property
    def transcriptions(self) -> dict[str, list[str]]:
        """The columns that say how each item was read."""
        origins = ["given" if item.transcription else "automatic" for item in self.listed.items]
        return {"transcription": [" ".join(word) for word in self.words], "origin": origins}


class Reader:
    """Reads the language at once, and items on request. It says how it read them."""

    def __init__(self, **options: Unpack[ReadingOptions]) -> None:
        check_keywords(options, ReadingOptions.__annotations__)
        check_choice("notation", options.get("notation"), list(NOTATIONS))
        check_choice("number", options.get("number"), get_args(Number))
        self.options = options
        given = as_dict("map", options.get("map"))
        self.mapping = {nfc(old): nfc(str(new)) for old, new in given.items()}
        try:
            self.language = self._read_language()
        except UnmappedSegments as error:
            raise UserError(f"{error}\n{_how_to_map()}") from None
        say(*self.language.notes)

    @progress_line("Reading the items")
    def read(self, source: Source, called: str = "item", show_readings: bool = True) -> Items:
        """`called` is a further heading for the items' names."""
        given, options = load(source, f"{called}s"), self.options
        choices = Choices(
            given.layout(options.get("sheet"), options.get("header_row")),
            {role: as_text(options.get(role)) or "" for role in ("item", "transcription")},
            options.get("notation"),
        )
        inventory, orthography = self.language.segments, self.language.orthography
        try:
            listed = read_word_list(*given.file, choices, inventory, called, orthography)
        except OnlySpelling as error:
            raise UserError(f"{error}\n{_how_to_choose()} {_how_to_name_language()}") from None
        except UnclearColumns as error:
            raise UserError(f"{error}\n{_how_to_choose()}") from None
        say(*listed.notes)
        try:
            words, notes = read_transcriptions(listed.items, self.language, self.mapping)
        except UserError as error:
            advice = [_how_to_map()] if isinstance(error, UnmappedSegments) else []
            few_lack_one = isinstance(error, SomeUntranscribed)  # so the column is the right one
            advice += [_how_to_choose()] if listed.table.columns[1:] and not few_lack_one else []
            raise UserError("\n".join([str(error), *advice])) from None
        readings = [
            f"{item.name} is read as {' '.join(word)}"
            for item, word in zip(listed.items, words, strict=True)
            if item.transcription != " ".join(word)
        ]
        say(*notes)
        if show_readings:
            say_of_each_item(list(dict.fromkeys(readings)))
        return Items(listed, words, given.index_of(listed.table))

    @progress_line("Reading the lexicon")
    def _read_language(self) -> Language:
        options = self.options
        columns = as_dict("lexicon_column", options.get("lexicon_column"))
        if not columns.keys() <= HEADINGS.keys():
            name = choose_wording(call="`lexicon_column`", command="--lexicon-column")
            raise UserError(f"The roles of {name} are: {', '.join(HEADINGS)}.")
        lexicon, chart = (
            None if source is None else load(source, name)
            for name, source in [
                ("lexicon", options.get("lexicon")),
                ("features", options.get("features")),
            ]
        )
        where = options.get("lexicon_sheet"), options.get("lexicon_header_row")
        layout = lexicon.layout(*where) if lexicon else GUESSED
        return read_language(
            lexicon.file if lexicon else None,
            chart.file if chart else None,
            self.mapping,
            options.get("number"),
            language=as_text(options.get("language")),
            orthography_file=_load_orthography(options.get("orthography")),
            sheet=layout.sheet,
            header=layout.header,
            columns={role: str(column) for role, column in columns.items()},
            chart_sheet=as_text(options.get("features_sheet")),
        )


def _load_orthography(source: Source | Mapping[str, str] | None) -> File | None:
    """A dict gives each spelling's segments."""
    if isinstance(source, Mapping):
        return csv_text(["spelling", "segments"], source.items()).encode(), "`orthography`"
    return None if source is None else load(source, "orthography").file


def _how_to_name_language() -> str:
    how = choose_wording(call='language="en"', command="--language en")
    check = choose_wording(call="wl.transcribe", command="wordlikeness transcribe")
    return f"{how} names a language, and {check} shows how it reads them."


def _how_to_map() -> str:
    how = choose_wording(call='map={"OLD": "NEW"}', command="--map OLD=NEW")
    return f"Replace each with {how}, or add it there."


def _how_to_choose() -> str:
    how = choose_wording(call='transcription="COLUMN"', command="--transcription COLUMN")
    return f"{how} chooses the column of transcriptions."
