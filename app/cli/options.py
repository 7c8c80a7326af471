"""The options that commands share. Each reaches the Python interface as a keyword."""

import tomllib
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import click

from wordlikeness.cli.streams import FILE, as_dict
from wordlikeness.readers.english_ipa import NOTATIONS
from wordlikeness.readers.lexicon import HEADINGS, NUMBERS

Command = TypeVar("Command", bound=Callable[..., None])

_ROW = click.IntRange(0)
_OPTIONS = (
    click.option("--sheet", metavar="NAME", help="The items' sheet in a workbook."),
    click.option("--header-row", type=_ROW, metavar="N", help="The items' header; 0 for none."),
    click.option("--item", metavar="COLUMN", help="The items' names: a heading or a number."),
    click.option("--transcription", metavar="COLUMN", help="The items' transcriptions."),
    click.option("--notation", type=click.Choice(list(NOTATIONS)), help="Of English in IPA."),
    click.option("--language", metavar="CODE", help="One that `wordlikeness languages` lists."),
    click.option("--orthography", type=FILE, help="Rules that read a spelled lexicon and items."),
    click.option("--lexicon", type=FILE, help="A lexicon. Default: the bundled English one."),
    click.option("--lexicon-sheet", metavar="NAME", help="Its sheet in a workbook."),
    click.option("--lexicon-header-row", type=_ROW, metavar="N", help="Its header; 0 for none."),
    click.option(
        "--lexicon-column",
        multiple=True,
        callback=as_dict,
        metavar="ROLE=COLUMN",
        help=f"Its column for one of: {', '.join(HEADINGS)}.",
    ),
    click.option("--number", type=click.Choice(list(NUMBERS)), help="What its numbers are."),
    click.option("--features", type=FILE, help="A feature chart."),
    click.option("--features-sheet", metavar="NAME", help="Its sheet in a workbook."),
    click.option(
        "--map", multiple=True, callback=as_dict, metavar="OLD=NEW", help="Replace a segment."
    ),
)


def reading_options(command: Command) -> Command:
    """Those of `api.reading.ReadingOptions`."""
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


tier_option = click.option(
    "--tier", multiple=True, metavar="CLASS", help="A tier, such as '[+syllabic]'. Repeatable."
)


def model_options(command: Command) -> Command:
    command = tier_option(command)
    command = click.option(
        "--set",
        "settings",
        multiple=True,
        callback=_as_settings,
        metavar="FAMILY.NAME=VALUE",
        help="A model's setting.",
    )(command)
    return click.option("--model", "models", multiple=True, help="Default: all of them.")(command)


def _as_settings(
    context: click.Context, option: click.Parameter, texts: Iterable[str]
) -> dict[str, Any]:
    return {name: _parse_value(text) for name, text in as_dict(context, option, texts).items()}


def _parse_value(text: str) -> Any:
    """A number, true or false, several numbers between commas, or else a word."""
    try:
        return tomllib.loads(f"x = [{text}]" if "," in text else f"x = {text}")["x"]
    except tomllib.TOMLDecodeError:
        return text
