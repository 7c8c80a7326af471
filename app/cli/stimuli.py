"""`wordlikeness stimuli`."""

from pathlib import Path
from typing import Any

import click

from wordlikeness.cli.reading import Reader, reading_options
from wordlikeness.cli.streams import FILE, print_csv, say
from wordlikeness.design.definition import Item
from wordlikeness.models.phonology.lexicon import Word
from wordlikeness.readers.items import items_frame
from wordlikeness.readers.words import distinct_items
from wordlikeness.stimuli.audit import COLUMNS, audit_items, shortcomings
from wordlikeness.stimuli.real_words import real_words_of

sonority_option = click.option(
    "--sonority",
    default="paper",
    show_default=True,
    help="paper, liquids, fine, or segments in steps, as in 'P T K < M N < L'.",
)


@click.group()
def stimuli() -> None:
    """Audit items against a lexicon, or construct them."""


@stimuli.command()
@click.argument("items_file", metavar="ITEMS", type=FILE)
@sonority_option
@reading_options
def audit(items_file: Path, sonority: str, **options: Any) -> None:
    """Print each item's neighbours, embedded words, onset count, sonority rise and flags."""
    reader = Reader(**options)
    listed, words = reader.read(items_file)
    items, language = listed.items, reader.language
    findings = audit_items(items, words, language, sonority)
    print_csv(COLUMNS, (finding.row for finding in findings))
    say(real_words_of(language).sources)
    say("\n".join(shortcomings(findings)) or "Nothing is flagged.")


@stimuli.command()
@click.argument("onsets_file", metavar="ONSETS", type=FILE)
@click.argument("tails_file", metavar="TAILS", type=FILE)
@click.option("--each", default=2, show_default=True, help="How many tails each onset gets.")
@click.option("--drop", multiple=True, metavar="ITEM", help="Never choose it. Repeatable.")
@sonority_option
@reading_options
def construct(
    onsets_file: Path,
    tails_file: Path,
    each: int,
    drop: tuple[str, ...],
    sonority: str,
    **options: Any,
) -> None:
    """Print a balanced set of items, from the spellings and transcriptions of their parts."""
    # Imported here because the solver takes half a second to load, which an audit need not pay.
    from wordlikeness.stimuli import construct as construction

    reader = Reader(**options)
    language = reader.language
    onsets = _read_parts(reader, onsets_file, "onset")
    tails = _read_parts(reader, tails_file, "tail")
    candidates = construction.audit_candidates(onsets, tails, language, sonority)
    made = construction.construct(candidates, each, drop)
    frame = items_frame([finding.item for finding in made.findings])
    print_csv(frame.columns, frame.itertuples(index=False, name=None))
    say("\n".join([real_words_of(language).sources, made.verdict, *shortcomings(made.findings)]))


def _read_parts(reader: Reader, path: Path, called: str) -> list[tuple[Item, Word]]:
    listed, words = reader.read(path, called)
    by_name = {item.name: word for item, word in zip(listed.items, words, strict=True)}
    return [(item, by_name[item.name]) for item in distinct_items(listed)]
