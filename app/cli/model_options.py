"""The options that the commands for models share."""

import sys
import tomllib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import click

from wordlikeness.cli.reading import Command
from wordlikeness.cli.streams import assignments, say
from wordlikeness.models import registry
from wordlikeness.models.errors import UserError
from wordlikeness.models.phonology.language import Language
from wordlikeness.models.phonology.lexicon import Word


def model_options(command: Command) -> Command:
    command = click.option(
        "--set", "settings", multiple=True, metavar="FAMILY.NAME=VALUE", help="A model's setting."
    )(command)
    return click.option("--model", "names", multiple=True, help="Default: all of them.")(command)


def predictions_of(
    language: Language, words: Sequence[Word], names: Sequence[str], settings: Sequence[str]
) -> dict[str, list[float]]:
    chosen: dict[str, dict[str, Any]] = {}
    for name, value in assignments("--set", settings):
        family, _, setting = name.rpartition(".")
        chosen.setdefault(family or name, {})[setting] = _value(value)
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
