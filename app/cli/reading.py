"""Reading a command's items, lexicon and chart, and the options that change what was guessed."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import click

from wordlikeness.cli.streams import FILE, assignments, say
from wordlikeness.design.definition import nfc
from wordlikeness.models.errors import UserError
from wordlikeness.models.phonology.lexicon import Word
from wordlikeness.readers.english_ipa import NOTATIONS
from wordlikeness.readers.language import read_language
from wordlikeness.readers.lexicon import HEADINGS, NUMBERS
from wordlikeness.readers.segments import UnmappedSegments, read_transcriptions
from wordlikeness.readers.table import Layout
from wordlikeness.readers.words import Choices, UnclearColumns, WordList, read_word_list

Command = TypeVar("Command", bound=Callable[..., None])

_ROW = click.IntRange(0)
_OPTIONS = (
    click.option("--sheet", metavar="NAME", help="The items' sheet in a workbook."),
    click.option("--header-row", type=_ROW, metavar="N", help="The items' header; 0 for none."),
    click.option("--item", metavar="COLUMN", help="The items' names: a heading or a number."),
    click.option("--transcription", metavar="COLUMN", help="The items' transcriptions."),
    click.option("--notation", type=click.Choice(list(NOTATIONS)), help="Of English in IPA."),
    click.option("--lexicon", type=FILE, help="A lexicon. Default: the bundled English one."),
    click.option("--lexicon-sheet", metavar="NAME", help="Its sheet in a workbook."),
    click.option("--lexicon-header-row", type=_ROW, metavar="N", help="Its header; 0 for none."),
    click.option(
        "--lexicon-column",
        multiple=True,
        metavar="ROLE=COLUMN",
        help=f"Its column for one of: {', '.join(HEADINGS)}.",
    ),
    click.option("--number", type=click.Choice(list(NUMBERS)), help="What its numbers are."),
    click.option("--features", type=FILE, help="A feature chart."),
    click.option("--features-sheet", metavar="NAME", help="Its sheet in a workbook."),
    click.option("--map", "mapping", multiple=True, metavar="OLD=NEW", help="Replace a segment."),
)
_HOW_TO_MAP = "Replace each with --map OLD=NEW, or add it there."
_HOW_TO_CHOOSE = "--transcription COLUMN chooses the column of transcriptions."


def reading_options(command: Command) -> Command:
    """They reach the command as keywords for `Reader`."""
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


class Reader:
    """Reads the language at once, and items on request. It says on stderr how it read them."""

    def __init__(self, **options: Any) -> None:
        self.mapping = dict(assignments("--map", map(nfc, options["mapping"])))
        self.choices = Choices(
            Layout(options["sheet"], options["header_row"]),
            {role: options[role] for role in ("item", "transcription")},
            options["notation"],
        )
        columns = dict(assignments("--lexicon-column", options["lexicon_column"]))
        if not columns.keys() <= HEADINGS.keys():
            raise UserError(f"The roles of --lexicon-column are: {', '.join(HEADINGS)}.")
        lexicon, chart = (
            (path.read_bytes(), path.name) if path else None
            for path in (options["lexicon"], options["features"])
        )
        try:
            self.language = read_language(
                lexicon,
                chart,
                self.mapping,
                options["number"],
                sheet=options["lexicon_sheet"],
                header=options["lexicon_header_row"],
                columns=columns,
                chart_sheet=options["features_sheet"],
            )
        except UnmappedSegments as error:
            raise UserError(f"{error}\n{_HOW_TO_MAP}") from None
        _say_all(self.language.notes)

    def read(self, path: Path, called: str = "item") -> tuple[WordList, list[Word]]:
        """A file's items, and each one's segments. `called` is a further heading for names."""
        try:
            listed = read_word_list(
                path.read_bytes(), path.name, self.choices, self.language.segments, called
            )
        except UnclearColumns as error:
            raise UserError(f"{error}\n{_HOW_TO_CHOOSE}") from None
        _say_all(listed.notes)
        try:
            words, notes = read_transcriptions(listed.items, self.language, self.mapping)
        except UserError as error:
            advice = [_HOW_TO_MAP] if isinstance(error, UnmappedSegments) else []
            advice += [_HOW_TO_CHOOSE] if listed.table.columns[1:] else []
            raise UserError("\n".join([str(error), *advice])) from None
        readings = [
            f"{item.name} is read as {' '.join(word)}"
            for item, word in zip(listed.items, words, strict=True)
            if item.transcription != " ".join(word)
        ]
        _say_all([*notes, *dict.fromkeys(readings)])
        return listed, words


def _say_all(lines: Sequence[str]) -> None:
    if lines:
        say("\n".join(lines))
