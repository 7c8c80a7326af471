"""The options that the commands for models share."""

from __future__ import annotations

import sys
import tomllib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from wordlikeness.cli.streams import FILE, assignments, say
from wordlikeness.models.errors import UserError

if TYPE_CHECKING:
    from wordlikeness.design.definition import Item
    from wordlikeness.models.phonology.language import Language
    from wordlikeness.models.phonology.lexicon import Word

Command = TypeVar("Command", bound=Callable[..., None])


def language_options(command: Command) -> Command:
    """They reach the command as keywords for `language_and_words`."""
    for option in (
        click.option(
            "--number",
            type=click.Choice(["frequency", "count"]),
            help="What the numbers are in a lexicon with no header.",
        ),
        click.option(
            "--map", "mapping", multiple=True, metavar="OLD=NEW", help="Replace a segment."
        ),
        click.option("--features", type=FILE, help="A feature chart."),
        click.option("--lexicon", type=FILE, help="A lexicon. Default: the bundled English one."),
    ):
        command = option(command)
    return command


def model_options(command: Command) -> Command:
    command = click.option(
        "--set", "settings", multiple=True, metavar="FAMILY.NAME=VALUE", help="A model's setting."
    )(command)
    return click.option("--model", "names", multiple=True, help="Default: all of them.")(command)


def language_and_words(
    items: Sequence[Item],
    lexicon: Path | None,
    features: Path | None,
    mapping: Sequence[str],
    number: Any,
) -> tuple[Language, list[Word]]:
    from wordlikeness.design.definition import nfc
    from wordlikeness.readers.language import read_language
    from wordlikeness.readers.segments import UnmappedSegments, words_of

    replacements = dict(assignments("--map", [nfc(text) for text in mapping]))
    files = [(path.read_bytes(), path.name) if path else None for path in (lexicon, features)]
    try:
        language = read_language(files[0], files[1], replacements, number)
        words = words_of(items, language, replacements)
    except UnmappedSegments as error:
        raise UserError(f"{error}\nReplace each with --map OLD=NEW, or add it there.") from None
    for note in language.notes:
        say(note)
    return language, words


def predictions_of(
    items: Sequence[Item], names: Sequence[str], settings: Sequence[str], **language_files: Any
) -> dict[str, list[float]]:
    from wordlikeness.models import registry

    names = registry.resolve_names(names)
    chosen: dict[str, dict[str, Any]] = {}
    for name, value in assignments("--set", settings):
        family, _, setting = name.rpartition(".")
        chosen.setdefault(family or name, {})[setting] = _value(value)
    language, words = language_and_words(items, **language_files)
    with progress_line() as progress:
        result = registry.predict(language, words, names, chosen, progress)
    for reason in dict.fromkeys(result.left_out.values()):
        models = [name for name in result.left_out if result.left_out[name] == reason]
        say(f"Left out: {', '.join(models)}. {reason}")
    if not result.predictions:
        raise UserError("None of the models asked for applies to this lexicon and chart.")
    record = result.provenance
    sources = [
        f"{s['name']} ({s['fingerprint'][:12]})" for s in (record["lexicon"], record["chart"]) if s
    ]
    say(f"Wordlikeness {record['version']}, trained on {' and '.join(sources)}.")
    for name, used in record["settings"].items():
        if used:
            say(f"{name}: {', '.join(f'{setting} {value}' for setting, value in used.items())}")
    return result.predictions


@contextmanager
def progress_line() -> Iterator[Callable[[float, str], None]]:
    """On a terminal, one line that is written over and then cleared."""

    def write(text: str) -> None:
        if sys.stderr.isatty():
            click.echo(f"\r\033[K{text}", err=True, nl=False)

    try:
        yield lambda share, activity: write(f"{share:4.0%} {activity}")
    finally:
        write("")


def _value(text: str) -> Any:
    """A number, true or false, several numbers between commas, or else a word."""
    try:
        return tomllib.loads(f"x = [{text}]" if "," in text else f"x = {text}")["x"]
    except tomllib.TOMLDecodeError:
        return text
